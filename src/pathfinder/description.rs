//! What is known of a table or a solver without looking anything up.

use std::sync::{Arc, OnceLock};

use crate::error::{Damage, Error, Result};
use crate::format::header::DefaultAnswer;
use crate::format::{Coverage, Direction};
use crate::label::finder::Finder;
use crate::label::{Pair, State, TextList, Texts};
use crate::table_file::TableFile;
use crate::weight::Scale;

/// How a table is stored.
pub(crate) struct Storage {
    pub file: Arc<TableFile>,
    pub version: u32,
    /// `cells`, `hubs` or `distances`.
    pub layout: &'static str,
    pub cell_bytes: Option<usize>,
}

/// A cost that each move has beside its weight, such as a length or a toll.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SecondCost {
    pub name: String,
    /// Its values are in units of 10^-`decimals`.
    pub decimals: u32,
}

#[derive(Default)]
pub(crate) struct Description {
    pub name: String,
    pub states: u32,
    /// All states' moves together, or 0 where they are worked out only as needed.
    pub moves: u64,
    pub has_number_labels: bool,
    /// Distinct, and empty if moves have no names.
    pub move_names: TextList,
    pub default_answer: DefaultAnswer,
    /// What costs stand for, if moves have weights.
    pub weights: Option<Scale>,
    pub coverage: Coverage,
    /// Ascending. Empty if the coverage is whole.
    pub roots: Vec<State>,
    /// Whether the pairs of one target are quicker to read together than those of one source.
    pub rows_are_targets: bool,
    /// No path has more moves than this.
    pub most_steps: usize,
    /// The states that a path may start or end at, and never passes through. Ascending.
    pub zones: Vec<State>,
    pub second_costs: Vec<SecondCost>,
    /// The target of a query that names only one state. Where there is one, states are positions
    /// and scrambles, which are parsed and not stored, and [`State::UNREACHABLE`] is a state too.
    pub goal: Option<State>,
    /// `None` where answers are searched for.
    pub storage: Option<Storage>,
    /// The pairs that are best asked for together: few where they must stay in the cache, and many
    /// where they can share a search.
    pub batch_pairs: usize,
    /// Whether `Pathfinder::walk_rows` does its job.
    pub walks_rows: bool,
    /// Left empty. It is built when many labels are first looked up.
    pub finder: OnceLock<Finder>,
}

impl Description {
    #[inline]
    pub(crate) fn scale(&self) -> Scale {
        self.weights.unwrap_or(Scale::STEPS)
    }

    #[inline]
    pub(crate) fn names(&self) -> Texts<'_> {
        self.move_names.view()
    }

    /// What stands between the moves of an answer.
    pub(crate) fn move_gap(&self) -> &'static str {
        let are_letters = self.names().iter().all(|name| name.chars().nth(1).is_none());
        if are_letters && self.goal.is_none() { "" } else { " " }
    }

    #[inline]
    pub(crate) fn direction(&self) -> Direction {
        if self.rows_are_targets { Direction::Backward } else { Direction::Forward }
    }

    /// The states that have a row.
    pub(crate) fn rows(&self) -> usize {
        if self.roots.is_empty() { self.states as usize } else { self.roots.len() }
    }

    /// The row of `pair` and the state at its other end, unless no row has it.
    #[inline(always)]
    pub(crate) fn locate(&self, pair: Pair) -> Option<(usize, State)> {
        let (root, other) = self.direction().orient(pair);
        if self.roots.is_empty() {
            return Some((root.index(), other));
        }
        Some((self.roots.binary_search(&root).ok()?, other))
    }

    /// Whether a path that ends at `end` may come to `state`.
    #[inline]
    pub(crate) fn may_enter(&self, state: State, end: State) -> bool {
        self.zones.is_empty() || state == end || self.zones.binary_search(&state).is_err()
    }

    /// Fails unless all the states of `pairs` are its own.
    #[inline]
    pub(crate) fn own(&self, pairs: &[Pair]) -> Result<()> {
        // Adding one takes `State::UNREACHABLE` round to 0.
        let shift = u32::from(self.goal.is_some());
        let shifted = |state: State| state.0.wrapping_add(shift);
        let last =
            pairs.iter().fold(0, |last, pair| last.max(shifted(pair.0)).max(shifted(pair.1)));
        if last <= self.states - 1 + shift { Ok(()) } else { Err(Error::ForeignState) }
    }

    /// For `map_err`: says which table has the damage.
    pub(crate) fn damaged(&self) -> impl Fn(Damage) -> Error {
        let table = self.file().map_or(&self.name, |file| &file.name);
        |damage| Error::Damaged { table: table.clone(), damage }
    }

    #[inline]
    pub(crate) fn file(&self) -> Option<&TableFile> {
        self.storage.as_ref().map(|storage| &*storage.file)
    }

    /// Says that much of the table is about to be read.
    pub(crate) fn expect_bulk(&self) {
        self.file().inspect(|file| file.expect_bulk());
    }

    /// Runs `read`, and fails if the table's file is overwritten before it ends.
    #[inline]
    pub(crate) fn guarded<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(file) = self.file() else { return read() };
        file.check_length()?;
        file.check_header()?;
        let outcome = read();
        file.check_header().and(outcome)
    }
}
