//! Paths that are walked row by row ahead of their turn, and kept in records of a few bytes.
//!
//! Walking pairs as they come costs a cache miss a step. With enough pairs for each row, it is
//! cheaper to load each row into the cache once and walk all of its pairs there.

use super::NO_PATH;
use crate::simd;

/// In place of the steps of a path that is too long for its record, or whose row is damaged.
pub(crate) const NOT_WALKED: u32 = NO_PATH - 1;

/// What a record keeps of its path.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PathParts {
    Names,
    States,
    Both,
    /// Only the state beside the root.
    Neighbour,
}

/// A record has a token for each move, from its low bits up. A token is the move's name, or the
/// state that it reaches, or the first above the second. The record's top bits are the number of
/// moves plus two, so that zeros are `NOT_WALKED` and one is `NO_PATH`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RecordFormat {
    pub parts: PathParts,
    /// 0 if states are not kept.
    pub state_bits: u32,
    /// 0 if names are not kept.
    pub name_bits: u32,
    /// A power of two, from 2 to 32.
    pub token_bits: u32,
    pub steps_bits: u32,
    /// A multiple of four.
    pub bytes: usize,
}

impl RecordFormat {
    /// The smallest that holds the `parts` of a path of `longest` moves, among so many `states` and
    /// `names`.
    pub(crate) fn new(parts: PathParts, [states, names]: [usize; 2], longest: u32) -> Self {
        let state_bits = if parts == PathParts::Names { 0 } else { state_bits(states) };
        let keeps_names = matches!(parts, PathParts::Names | PathParts::Both);
        let name_bits = if keeps_names { bits_for(names) } else { 0 };
        let least_bits = if state_bits > 0 { 8 } else { 2 };
        let token_bits = (state_bits + name_bits).next_power_of_two().max(least_bits);
        let (steps_bits, bits) = match bits_for(longest as usize + 3).next_multiple_of(token_bits) {
            _ if parts == PathParts::Neighbour => (u32::BITS - state_bits, 32),
            steps_bits => {
                (steps_bits, longest as usize * token_bits as usize + steps_bits as usize)
            }
        };
        Self { parts, state_bits, name_bits, token_bits, steps_bits, bytes: 4 * bits.div_ceil(32) }
    }

    /// The most moves that a record holds.
    pub(crate) fn longest(self) -> u32 {
        let tokens = match self.parts {
            PathParts::Neighbour => u32::MAX,
            _ => (8 * self.bytes as u32 - self.steps_bits) / self.token_bits,
        };
        tokens.min((u32::MAX >> (32 - self.steps_bits)) - 2)
    }
}

/// Consecutive records that are in order of row.
pub(crate) struct Section<'a> {
    pub records: &'a mut [u8],
    /// How many there are for each row.
    pub counts: &'a [u32],
}

impl Section<'_> {
    /// Takes its first `rows` off.
    #[inline(always)]
    pub(crate) fn take(&mut self, rows: usize, format: RecordFormat) -> Self {
        let (counts, records);
        (counts, self.counts) = self.counts.split_at(rows);
        let bytes = counts.iter().sum::<u32>() as usize * format.bytes;
        (records, self.records) = std::mem::take(&mut self.records).split_at_mut(bytes);
        simd::prefetch(self.records, 64);
        Self { records, counts }
    }
}

/// The bits that hold every number below `count`.
pub(crate) fn bits_for(count: usize) -> u32 {
    usize::BITS - count.saturating_sub(1).leading_zeros()
}

/// All ones are no state, so a walk that takes a missing move fails at its next step.
pub(crate) fn state_bits(states: usize) -> u32 {
    bits_for(states + 1)
}

#[inline(always)]
pub(crate) fn word(bytes: &[u8], start: usize) -> u32 {
    bytes[start..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
}
