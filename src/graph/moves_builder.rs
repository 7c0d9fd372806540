//! Moves as they are written down, state after state, and their turning into `Moves`.
//!
//! On a large graph each pass here jumps about in memory, so each fetches ahead.

use std::collections::HashSet;

use super::moves::{AHEAD, EndLists, Move, Moves, SmallNumbers};
use crate::adjacency::Adjacency;
use crate::error::Result;
use crate::memory;
use crate::simd::prefetch;

pub(crate) struct MovesBuilder {
    departures: EndLists,
    names: SmallNumbers,
}

impl MovesBuilder {
    pub(crate) fn new() -> Self {
        let departures = EndLists { first: vec![0], entries: Vec::new() };
        Self { departures, names: SmallNumbers::Bytes(Vec::new()) }
    }

    /// The moves of each state keep the order that they have in `list`.
    pub(crate) fn of_list(states: usize, mut list: Vec<Move>) -> Result<Self> {
        if !list.is_sorted_by_key(|step| step.from) {
            list = Adjacency::new(states, list.iter().map(|&step| (step.from, step)))?.entries;
        }
        let mut builder = Self::new();
        memory::reserve(&mut builder.departures.entries, list.len())?;
        let mut rest = list.into_iter().peekable();
        for state in 0..states as u32 {
            while let Some(step) = rest.next_if(|step| step.from == state) {
                builder.add(step.to, step.name)?;
            }
            builder.end_state()?;
        }
        Ok(builder)
    }

    /// The moves in the order in which they were added.
    pub(super) fn into_list(self) -> Result<Vec<Move>> {
        let mut list = Vec::new();
        memory::reserve(&mut list, self.len())?;
        for from in 0..self.departures.states() {
            for number in self.departures.numbers(from) {
                let (to, name) = (self.departures.entries[number], self.names.at(number));
                list.push(Move { from: from as u32, to, name });
            }
        }
        Ok(list)
    }

    pub(crate) fn len(&self) -> usize {
        self.departures.entries.len()
    }

    /// Adds the next move of the state at hand.
    #[inline]
    pub(crate) fn add(&mut self, to: u32, name: u32) -> Result<()> {
        memory::push(&mut self.departures.entries, to)?;
        self.names.push(name)
    }

    /// Goes on to the next state.
    #[inline]
    pub(crate) fn end_state(&mut self) -> Result<()> {
        memory::push(&mut self.departures.first, self.departures.entries.len() as u32)
    }

    /// The same moves, with a new number for each state and, if there are names, for each name.
    pub(super) fn renumbered(mut self, states: &[u32], names: &[u32]) -> Result<Self> {
        self.departures.entries.iter_mut().for_each(|end| *end = states[*end as usize]);
        let mut first = memory::filled(states.len() + 1, 0)?;
        for (old, &new) in states.iter().enumerate() {
            first[new as usize + 1] = self.departures.numbers(old).len() as u32;
        }
        (0..states.len()).for_each(|state| first[state + 1] += first[state]);
        let mut ends = memory::filled(self.len(), 0)?;
        let mut new_names = SmallNumbers::zeros(self.len(), names.len())?;
        for (old, &new) in states.iter().enumerate() {
            if let Some(&[near, .., far]) = states.get(old + AHEAD / 2..old + AHEAD) {
                prefetch(&first, far as usize);
                prefetch(&ends, first[near as usize] as usize);
                prefetch(&ends, (first[near as usize + 1] as usize).wrapping_sub(1));
                new_names.prefetch(first[near as usize] as usize);
            }
            for (place, number) in
                (first[new as usize] as usize..).zip(self.departures.numbers(old))
            {
                ends[place] = self.departures.entries[number];
                new_names
                    .set(place, names.get(self.names.at(number) as usize).copied().unwrap_or(0));
            }
        }
        Ok(Self { departures: EndLists { first, entries: ends }, names: new_names })
    }

    /// A move that is listed again changes no answer, but would widen the slots.
    pub(super) fn without_repeats(mut self) -> Result<Self> {
        let EndLists { first, entries: ends } = &mut self.departures;
        // By target: one more than the number of the first move to it from the latest source.
        let mut first_moves = memory::filled(first.len(), 0u32)?;
        let (mut other_names, mut kept, mut start) = (HashSet::new(), 0, 0);
        for (from, end) in first[1..].iter_mut().enumerate() {
            let own = kept;
            for number in start..*end as usize {
                prefetch(&first_moves, ends.get(number + AHEAD).map_or(0, |&soon| soon as usize));
                let (to, name) = (ends[number], self.names.at(number));
                let earlier = first_moves[to as usize] as usize;
                if earlier <= own {
                    first_moves[to as usize] = kept as u32 + 1;
                } else {
                    other_names.try_reserve(1).map_err(|_| memory::refused(32 * kept as u64))?;
                    if self.names.at(earlier - 1) == name || !other_names.insert((from, to, name)) {
                        continue;
                    }
                }
                ends[kept] = to;
                self.names.set(kept, name);
                kept += 1;
            }
            start = std::mem::replace(end, kept as u32) as usize;
        }
        ends.truncate(kept);
        self.names.truncate(kept);
        Ok(self)
    }

    /// Every move leads to a state that has been ended.
    pub(crate) fn finish(self) -> Result<Moves> {
        Moves::new(self.departures, self.names)
    }
}
