//! Where the distances that cases are chosen by come from: a table, or a graph that has none.

use crate::error::{JudgeError, Result};
use crate::format::Coverage;
use crate::label::{Labels, State};
use crate::limits::MAX_WHOLE_STATES;
use crate::table::{Table, TableRef};
use crate::weight::Scale;
use crate::{Generator, Graph};

/// A graph's rows are worked out in partial tables of about this many pairs. Larger ones take more
/// memory, and smaller ones repeat the generator's preparation more often.
const PAIRS_AT_ONCE: usize = 1 << 25;
/// No more of a graph's pairs are searched than a whole table may have.
const MOST_PAIRS: u64 = (MAX_WHOLE_STATES as u64).pow(2);

#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    Table(&'a TableRef<'a>),
    Graph(&'a Graph),
}

impl<'a> Origin<'a> {
    pub(super) fn labels(self) -> Result<Labels<'a>> {
        match self {
            Self::Table(table) => table.all_labels(),
            Self::Graph(graph) => Ok(graph.labels.view()),
        }
    }

    /// What costs mean, if moves have weights.
    pub(super) fn weights(self) -> Option<Scale> {
        match self {
            Self::Table(table) => table.is_weighted().then(|| table.scale()),
            Self::Graph(graph) => graph.weights.as_ref().map(|weights| weights.scale),
        }
    }

    /// Whether `state` may be a source, if `end` is `Sources`, or else a target.
    pub(super) fn allows(self, state: State, end: Coverage) -> bool {
        match self {
            Self::Table(table) => table.coverage() != end || table.holds(state, state),
            Self::Graph(_) => true,
        }
    }

    pub(super) fn is_too_large_for_a_table(self) -> bool {
        matches!(self, Self::Graph(graph) if graph.states().len() > MAX_WHOLE_STATES)
    }

    /// Whether pairs are listed by target first. A graph follows its whole table if it can have
    /// one, so that both give the same cases.
    pub(super) fn lists_by_target(self, sources: usize, targets: usize) -> bool {
        match self {
            Self::Table(table) => table.rows().by_target(),
            Self::Graph(_) if self.is_too_large_for_a_table() => targets < sources,
            Self::Graph(graph) => graph.is_weighted(),
        }
    }

    /// Calls `visit` with `roots`, some at a time, and with a table that has their rows.
    pub(super) fn each_table(
        self,
        roots: &[State],
        by_target: bool,
        mut visit: impl FnMut(&TableRef, &[State]) -> Result<()>,
    ) -> Result<()> {
        let graph = match self {
            Self::Table(table) => return visit(table, roots),
            Self::Graph(graph) => graph,
        };
        let states = graph.states().len();
        let pairs = roots.len() as u64 * states as u64;
        if pairs > MOST_PAIRS {
            return Err(JudgeError::TooManyPairs { pairs, limit: MOST_PAIRS }.into());
        }
        for roots in roots.chunks(PAIRS_AT_ONCE.div_ceil(states)) {
            let (generator, chosen) = (Generator::new(), roots.iter().copied());
            let partial =
                if by_target { generator.targets(chosen) } else { generator.sources(chosen) };
            visit(&Table::from_bytes(partial.build(graph)?)?, roots)?;
        }
        Ok(())
    }
}
