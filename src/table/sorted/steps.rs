//! The moves of a table, copied into the form that a walk reads fastest.

use crate::format::index::Lists;

/// Past this many places, most would stay empty and the rest would not fit the cache.
const MOST_IN_GRID: u64 = 1 << 19;
/// Where a slot names no move. It leads to a state that no row has, so that walk fails.
const NOWHERE: u32 = u32::MAX;

/// Each move as one word, to be found by state and slot.
pub(super) enum Steps<'a> {
    Grid(Grid),
    Lists(Listed<'a>),
}

/// By slot and then by state, so that slots which few states have take no room in the cache.
pub(super) struct Grid {
    words: Vec<u32>,
    states: usize,
}

/// As the table has them, which takes one more read.
pub(super) struct Listed<'a> {
    words: Vec<u32>,
    first: &'a [[u8; 4]],
}

impl<'a> Steps<'a> {
    /// `word` is given a move's other end and its name.
    pub(super) fn new(lists: Lists<'a>, slot_bits: u32, word: impl Fn(u32, u32) -> u32) -> Self {
        let states = lists.first.len() - 1;
        let word = |number| word(lists.ends.at(number), lists.names.at(number));
        if (states as u64) << slot_bits > MOST_IN_GRID {
            return Self::Lists(Listed {
                words: (0..lists.ends.len()).map(word).collect(),
                first: lists.first,
            });
        }
        let mut words = vec![NOWHERE; states << slot_bits];
        for state in 0..states {
            let places = words[state..].iter_mut().step_by(states);
            places.zip(lists.of(state)).for_each(|(place, number)| *place = word(number));
        }
        Self::Grid(Grid { words, states })
    }
}

impl Grid {
    #[inline(always)]
    pub(super) fn reader(&self) -> impl Fn(u32, u32) -> Option<u32> {
        let (words, states) = (&self.words[..], self.states as u64);
        move |state, slot| {
            words.get(usize::try_from(u64::from(slot) * states + u64::from(state)).ok()?).copied()
        }
    }
}

impl Listed<'_> {
    #[inline(always)]
    pub(super) fn reader(&self) -> impl Fn(u32, u32) -> Option<u32> {
        let (words, first) = (&self.words[..], self.first);
        move |state, slot| {
            let [end, start] = [first.get(state as usize + 1)?, first.get(state as usize)?]
                .map(|at| u32::from_le_bytes(*at));
            words
                .get(start as usize + Some(slot).filter(|&slot| slot < end - start)? as usize)
                .copied()
        }
    }
}
