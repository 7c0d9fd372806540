//! The bytes of a table's file, as `docs/format.md` describes them. There is no I/O here.

pub(crate) mod cell;
pub(crate) mod header;
pub(crate) mod hubs;
pub(crate) mod index;
pub(crate) mod layout;
pub(crate) mod packed;

/// Which pairs a table holds. A partial table holds only those that start or end at its roots.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// Every pair.
    #[default]
    Whole,
    /// The pairs from a root to any state.
    Sources,
    /// The pairs from any state to a root.
    Targets,
}

impl Coverage {
    /// Which way the rows of such a table run. With weights, a target's row is the cheaper to find.
    pub(crate) fn direction(self, is_weighted: bool) -> Direction {
        match self {
            Self::Whole if is_weighted => Direction::Backward,
            Self::Whole | Self::Sources => Direction::Forward,
            Self::Targets => Direction::Backward,
        }
    }
}

/// Which way the paths of a row run, and so which way a search from its root follows the moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Direction {
    /// The root is their source, and a cell's slot names the last move.
    Forward,
    /// The root is their target, and a cell's slot names the first move.
    Backward,
}

impl Direction {
    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }

    /// A source and a target as the root of their row and the state of their column, or the
    /// other way about.
    #[inline(always)]
    pub(crate) fn orient<T>(self, (first, second): (T, T)) -> (T, T) {
        if self == Self::Backward { (second, first) } else { (first, second) }
    }
}
