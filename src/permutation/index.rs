//! Numbers the positions that can be reached, from 0 and with no gap.
//!
//! The number has a digit for each level. A level asks where one piece is, or one kind of piece, and
//! then takes it home by a transversal that keeps the earlier levels' pieces at home. The last
//! level has no transversals, and looks at every point.

use super::position::{Points, then_into};

/// The ends of a decision diagram. Other nodes are numbered from 2.
pub(crate) const REJECT: u32 = 0;
pub(crate) const ACCEPT: u32 = 1;

/// A test in a decision diagram: whether `point` has `colour`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Decision {
    pub point: u16,
    pub colour: u16,
    pub no: u32,
    pub yes: u32,
    /// The digits that lie behind `no`, which come first.
    pub skip: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct IndexLevel {
    pub radix: u32,
    pub root: u32,
    /// A permutation for each digit, end to end.
    pub transversals: Points,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct StateIndex {
    pub points: usize,
    pub levels: Vec<IndexLevel>,
    /// Each leads only to earlier ones.
    pub decisions: Vec<Decision>,
    /// From this level on, a permutation's effect on the digits follows from its effect on the
    /// solved position.
    pub regular_from: usize,
}

impl StateIndex {
    /// The product of the radices of `levels`.
    pub(crate) fn span(&self, levels: impl std::ops::RangeBounds<usize>) -> u64 {
        let levels = &self.levels[(levels.start_bound().cloned(), levels.end_bound().cloned())];
        levels.iter().fold(1, |span, level| span.saturating_mul(level.radix.into()))
    }

    #[inline]
    pub(crate) fn transversal<'a>(&self, level: &'a IndexLevel, digit: u32) -> &'a [u16] {
        &level.transversals[digit as usize * self.points..][..self.points]
    }

    /// The digit of the position that `colour_at` describes, if it has one.
    #[inline]
    pub(crate) fn digit(
        &self,
        level: &IndexLevel,
        colour_at: impl Fn(usize) -> u16,
    ) -> Option<u32> {
        let (mut node, mut digit) = (level.root, 0u64);
        while node > ACCEPT {
            let decision = &self.decisions[node as usize - 2];
            if colour_at(decision.point.into()) == decision.colour {
                (node, digit) = (decision.yes, digit + u64::from(decision.skip));
            } else {
                node = decision.no;
            }
        }
        (node == ACCEPT && digit < level.radix.into()).then_some(digit as u32)
    }

    /// Gives the points that the diagram at `root` looks for the colours that they have at `digit`.
    pub(crate) fn paint(&self, root: u32, mut digit: u32, position: &mut [u16]) {
        let mut node = root;
        while node > ACCEPT {
            let decision = &self.decisions[node as usize - 2];
            node = decision.no;
            if digit >= decision.skip {
                position[usize::from(decision.point)] = decision.colour;
                (node, digit) = (decision.yes, digit - decision.skip);
            }
        }
    }

    /// The number of `position`, if it can be reached. `scratch` is twice as long.
    pub(crate) fn rank(&self, position: &[u16], scratch: &mut [u16]) -> Option<u64> {
        let (mut current, mut spare) = scratch.split_at_mut(self.points);
        current.copy_from_slice(position);
        let mut state = 0;
        for level in &self.levels {
            let digit = self.digit(level, |point| current[point])?;
            state = state * u64::from(level.radix) + u64::from(digit);
            if !level.transversals.is_empty() {
                then_into(current, self.transversal(level, digit), spare);
                std::mem::swap(&mut current, &mut spare);
            }
        }
        Some(state)
    }

    /// The position that has the number `state`.
    pub(crate) fn unrank(&self, mut state: u64) -> Points {
        let (mut position, mut spare) = (vec![0; self.points], vec![0; self.points]);
        for level in self.levels.iter().rev() {
            let digit = (state % u64::from(level.radix)) as u32;
            state /= u64::from(level.radix);
            if level.transversals.is_empty() {
                self.paint(level.root, digit, &mut position);
            } else {
                let moved = self.transversal(level, digit).iter().zip(&position);
                moved.for_each(|(&point, &colour)| spare[usize::from(point)] = colour);
                std::mem::swap(&mut position, &mut spare);
            }
        }
        position
    }

    pub(crate) fn scratch(&self) -> Points {
        vec![0; 2 * self.points]
    }
}
