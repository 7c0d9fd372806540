//! A puzzle with its rules worked out: labelled states, and the moves between them in order.

pub(crate) mod builder;
mod explore;
pub(crate) mod moves;

use std::fmt;

use crate::table::header::{DefaultAnswer, LabelKind};
use moves::{Move, Moves};

/// The states of a puzzle and the moves between them: what a table is generated from.
///
/// [`Puzzle::graph`](crate::Puzzle::graph) gives a built-in one, and [`Graph::explore`] your own.
#[derive(Clone)]
pub struct Graph {
    pub(crate) puzzle: String,
    pub(crate) labels: LabelList,
    /// Distinct and ascending. Empty if moves have no names.
    pub(crate) names: Vec<String>,
    pub(crate) moves: Moves,
    pub(crate) default_answer: DefaultAnswer,
}

/// Distinct and ascending.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum LabelList {
    Numbers(Vec<u64>),
    Texts(Vec<String>),
    Folded(Vec<String>),
}

impl LabelList {
    pub(crate) fn kind(&self) -> LabelKind {
        match self {
            Self::Numbers(_) => LabelKind::Number,
            Self::Texts(_) => LabelKind::Text,
            Self::Folded(_) => LabelKind::Folded,
        }
    }

    pub(crate) fn texts(&self) -> &[String] {
        match self {
            Self::Numbers(_) => &[],
            Self::Texts(texts) | Self::Folded(texts) => texts,
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) | Self::Folded(texts) => texts.len(),
        }
    }
}

impl Graph {
    /// `list` is ordered by `from`, and then in move order. All is within the limits.
    pub(crate) fn new(puzzle: &str, labels: LabelList, names: Vec<String>, list: &[Move]) -> Self {
        let moves = Moves::new(labels.len(), list);
        Self {
            puzzle: puzzle.into(),
            labels,
            names,
            moves,
            default_answer: DefaultAnswer::Distance,
        }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("puzzle", &self.puzzle)
            .field("states", &self.moves.states())
            .field("moves", &self.moves.len())
            .finish_non_exhaustive()
    }
}
