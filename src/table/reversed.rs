//! A table's moves, each listed under the state at its other end, so that they lead away from a
//! row's root. They are built in memory when first needed.

use crate::adjacency::Adjacency;
use crate::error::Result;
use crate::format::index::{Index, MoveLists};
use crate::format::packed::Packed;
use crate::memory;
use crate::weight::Scale;

pub(super) struct Reversed {
    first: Vec<[u8; 4]>,
    ends: Vec<[u8; 4]>,
    names: Vec<[u8; 4]>,
    weights: Vec<[u8; 8]>,
    /// Each move's number in the table's own lists.
    pub numbers: Vec<u32>,
}

impl Reversed {
    pub(super) fn of(index: &Index) -> Result<Self> {
        let (stored, states) = (index.lists, index.labels.len());
        // Each move's rank, its number, and the state that lists it.
        let listed = (0..states).flat_map(|state| {
            let entry = move |number| (index.ranks.at(number), number as u32, state as u32);
            stored.of(state).map(move |number| (stored.ends.at(number), entry(number)))
        });
        let Adjacency { first, entries: mut moves } = Adjacency::new(states, listed)?;
        first.windows(2).for_each(|list| moves[list[0] as usize..list[1] as usize].sort_unstable());
        let first = memory::collect(first.into_iter().map(u32::to_le_bytes))?;
        // One more of each is the slack that `Packed` needs.
        let mut ends = memory::filled(moves.len() + 1, [0; 4])?;
        let mut names = memory::filled(moves.len() + 1, [0; 4])?;
        let mut weights = memory::filled(stored.weights.len(), [0; 8])?;
        let mut numbers = memory::filled(moves.len(), 0)?;
        for (place, (_, number, state)) in moves.into_iter().enumerate() {
            (numbers[place], ends[place]) = (number, state.to_le_bytes());
            names[place] = stored.names.at(number as usize).to_le_bytes();
            if let Some(&weight) = stored.weights.get(number as usize) {
                weights[place] = weight;
            }
        }
        Ok(Self { first, ends, names, weights, numbers })
    }

    pub(super) fn lists(&self, scale: Scale) -> MoveLists<'_> {
        let [ends, names] = [&self.ends, &self.names]
            .map(|list| Packed::new(list.as_flattened(), 4, list.len() - 1));
        MoveLists { first: &self.first, ends, names, weights: &self.weights, scale }
    }
}
