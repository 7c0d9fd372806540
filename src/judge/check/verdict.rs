//! A case, what can be wrong with its answer, and what a contestant is told.

use std::fmt;

use crate::label::Pair;
use crate::message::counted;
use crate::route::NO_COST;

/// The most bytes in a [`Rejection::reason`]. A longer one is cut, and ends with `...`.
pub(super) const MAX_REASON_BYTES: usize = 1000;

/// The judgement of an output. It displays as testlib's checkers word theirs.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every answer is right.
    #[non_exhaustive]
    Accepted {
        /// How many there are.
        cases: u64,
    },
    /// An answer can be read, and is not right.
    WrongAnswer(Rejection),
    /// An answer cannot be read, is missing, or is one too many.
    PresentationError(Rejection),
}

/// The first fault of an output.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// The case, counted from 1. `None` if the fault is after the last.
    pub case: Option<u64>,
    /// The case, what is wrong and a right answer, in one line of at most 1,000 bytes that is safe
    /// for a terminal.
    pub reason: String,
}

impl Rejection {
    pub(super) fn new(case: Option<u64>, mut reason: String) -> Self {
        if reason.len() > MAX_REASON_BYTES {
            reason.truncate(reason.floor_char_boundary(MAX_REASON_BYTES - "...".len()));
            reason.push_str("...");
        }
        Self { case, reason }
    }
}

impl Verdict {
    /// Whether every answer is right.
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted { .. })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted { cases } => write!(f, "ok {}", counted(*cases, "case")),
            Self::WrongAnswer(rejection) => write!(f, "wrong answer {}", rejection.reason),
            Self::PresentationError(rejection) => {
                write!(f, "wrong output format {}", rejection.reason)
            }
        }
    }
}

/// One pair of the input.
#[derive(Clone, Copy)]
pub(super) struct Case {
    /// Counted from 1.
    pub number: u64,
    pub pair: Pair,
    /// That of a shortest path, or `NO_COST`.
    pub cost: u64,
    /// The moves in the answer. With weights, that is not known until the answer says.
    pub steps: Option<usize>,
}

impl Case {
    pub(super) fn has_path(self) -> bool {
        self.cost != NO_COST
    }
}

/// What is wrong with an answer.
#[derive(Debug, Clone)]
pub(super) struct Fault {
    /// Whether it can be read as an answer at all.
    pub is_readable: bool,
    pub why: String,
}

impl Fault {
    pub(super) fn wrong(why: impl Into<String>) -> Self {
        Self { is_readable: true, why: why.into() }
    }

    pub(super) fn unreadable(why: impl Into<String>) -> Self {
        Self { is_readable: false, why: why.into() }
    }
}
