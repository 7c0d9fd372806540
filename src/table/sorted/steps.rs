//! The moves of a table, copied into the form that a walk reads fastest.

use crate::format::index::Lists;
use crate::table::cells::Spot;

/// Past this many places, most would stay empty and the rest would not fit the cache.
const MOST_IN_GRID: usize = 1 << 19;
/// Where a slot names no move.
const NOWHERE: u32 = u32::MAX;

/// Each move as one word, which is not all ones.
pub(super) struct Steps<'a> {
    words: Vec<u32>,
    /// The bounds of each state's list, as in the table. Where there are few slots, this read is
    /// spared: the words lie in a grid, by slot and then by state, so that slots which few states
    /// have take no room in the cache.
    first: Option<&'a [[u8; 4]]>,
    states: usize,
}

impl<'a> Steps<'a> {
    /// `word` is given a move's other end and its name.
    pub(super) fn new(lists: Lists<'a>, slot_bits: u32, word: impl Fn(u32, u32) -> u32) -> Self {
        let states = lists.first.len() - 1;
        let word = |number| word(lists.ends.at(number), lists.names.at(number));
        if (states as u64) << slot_bits > MOST_IN_GRID as u64 {
            return Self { words: (0..lists.ends.len()).map(word).collect(), first: Some(lists.first), states };
        }
        let mut words = vec![NOWHERE; states << slot_bits];
        for state in 0..states {
            let places = words[state..].iter_mut().step_by(states);
            places.zip(lists.of(state)).for_each(|(place, number)| *place = word(number));
        }
        Self { words, first: None, states }
    }

    /// Replaces the slot of each of `spots` with its move's word, and moves the spot to the state in
    /// the bits of `mask`. Fails if a slot names no move.
    #[inline(never)]
    pub(super) fn follow(&self, spots: &mut [Spot], slots: &mut [u32], mask: u32) -> Option<()> {
        let (words, states, walks) = (&self.words[..], self.states as u64, spots.iter_mut().zip(slots));
        match self.first {
            None => {
                for (spot, slot) in walks {
                    let word = *words.get(usize::try_from(u64::from(*slot) * states + u64::from(spot.column)).ok()?)?;
                    if word == NOWHERE {
                        return None;
                    }
                    (spot.column, *slot) = (word & mask, word);
                }
            }
            Some(first) => {
                for (spot, slot) in walks {
                    let state = spot.column as usize;
                    let [end, start] = [first.get(state + 1)?, first.get(state)?].map(|at| u32::from_le_bytes(*at));
                    let word = *words.get(start as usize + Some(*slot).filter(|&slot| slot < end - start)? as usize)?;
                    (spot.column, *slot) = (word & mask, word);
                }
            }
        }
        Some(())
    }
}
