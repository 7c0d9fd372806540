//! Moves that are given on request, whether they are worked out then or were listed before.

use std::panic::RefUnwindSafe;

use super::moves::{EndLists, Moves};
use super::moves_builder::MovesBuilder;
use crate::error::Result;
pub(crate) use crate::format::Direction;
use crate::memory;

/// Who is next to whom. It is asked of many states at once, so that waits for memory overlap.
pub(crate) trait Neighbours {
    /// Appends the other end of each move of each of `states`. Forward, they are in move order.
    fn gather(&self, direction: Direction, states: &[u32], ends: &mut Vec<u32>) -> Result<()>;

    /// The moves, if they are those of a graph.
    fn listed(&self) -> Option<&Moves> {
        None
    }
}

/// All the moves of a puzzle.
pub(crate) trait Rules: Neighbours + Send + Sync + RefUnwindSafe {
    fn states(&self) -> usize;

    /// The name of the move at `rank` in the move order of `state`, or 0 if moves have none.
    fn name(&self, state: u32, rank: usize) -> u32;

    /// Whether the ends are known to be the same in both directions.
    fn is_symmetric(&self) -> bool {
        false
    }

    /// Whether a list of the moves would be no faster.
    fn is_cheap(&self) -> bool {
        false
    }
}

impl EndLists {
    pub(crate) fn of_rules(rules: &dyn Rules, direction: Direction) -> Result<Self> {
        let (mut first, mut ends) = (memory::filled(rules.states() + 1, 0)?, Vec::new());
        for (state, end) in (0..).zip(&mut first[1..]) {
            rules.gather(direction, &[state], &mut ends)?;
            *end = ends.len() as u32;
        }
        Ok(Self { first, entries: ends })
    }
}

impl Moves {
    /// All that `rules` allow.
    pub(crate) fn of_rules(rules: &dyn Rules) -> Result<Self> {
        let (mut builder, mut ends) = (MovesBuilder::new(), Vec::new());
        for state in 0..rules.states() as u32 {
            rules.gather(Direction::Forward, &[state], &mut ends)?;
            for (rank, to) in ends.drain(..).enumerate() {
                builder.add(to, rules.name(state, rank))?;
            }
            builder.end_state()?;
        }
        builder.finish()
    }
}

impl Neighbours for Moves {
    fn gather(&self, direction: Direction, states: &[u32], ends: &mut Vec<u32>) -> Result<()> {
        self.lists(direction).gather(states, ends)
    }

    fn listed(&self) -> Option<&Moves> {
        Some(self)
    }
}

impl Rules for Moves {
    fn states(&self) -> usize {
        self.states()
    }

    fn name(&self, state: u32, rank: usize) -> u32 {
        self.name_of(
            Direction::Forward,
            self.lists(Direction::Forward).numbers(state as usize).start + rank,
        )
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

/// The moves of a built-in puzzle, listed so that they need not be worked out again.
pub(crate) struct ListedRules {
    forward: EndLists,
    /// `None` if it is the same.
    backward: Option<EndLists>,
}

impl ListedRules {
    pub(crate) fn new(rules: &dyn Rules) -> Result<Self> {
        let list = |direction| EndLists::of_rules(rules, direction);
        let backward = (!rules.is_symmetric()).then(|| list(Direction::Backward)).transpose()?;
        Ok(Self { forward: list(Direction::Forward)?, backward })
    }
}

impl Neighbours for ListedRules {
    fn gather(&self, direction: Direction, states: &[u32], ends: &mut Vec<u32>) -> Result<()> {
        match (direction, &self.backward) {
            (Direction::Backward, Some(backward)) => backward.gather(states, ends),
            _ => self.forward.gather(states, ends),
        }
    }
}
