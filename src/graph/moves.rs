//! The moves of a graph, listed both by the state that they leave and by the one that they reach.

use crate::format::Coverage;
use crate::format::cell::Packing;
use crate::format::index::Index;

/// A move between two states' indices. `name` is 0 where moves have no names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move {
    pub from: u32,
    pub to: u32,
    pub name: u32,
}

/// A move as the state that it leaves lists it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Departure {
    pub to: u32,
    /// Its place in the list of arrivals of `to`.
    pub slot: u32,
}

/// A move as the state that it reaches lists it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Arrival {
    pub origin: u32,
    /// Its place in the list of departures of `origin`.
    pub rank: u32,
    pub name: u32,
}

/// Departures are in move order, and arrivals in order of origin and then of rank.
#[derive(Clone)]
pub(crate) struct Moves {
    first_outgoing: Vec<u32>,
    outgoing: Vec<Departure>,
    first_incoming: Vec<u32>,
    incoming: Vec<Arrival>,
}

impl Moves {
    /// `list` is ordered by `from`, and then in move order.
    pub(crate) fn new(states: usize, list: &[Move]) -> Self {
        let first_outgoing = bounds(states, list.iter().map(|step| step.from));
        let first_incoming = bounds(states, list.iter().map(|step| step.to));
        let mut incoming = vec![Arrival::default(); list.len()];
        let mut filled = vec![0; states];
        let depart = |(number, &Move { from, to, name }): (usize, &Move)| {
            let slot = filled[to as usize];
            filled[to as usize] += 1;
            let rank = number as u32 - first_outgoing[from as usize];
            incoming[(first_incoming[to as usize] + slot) as usize] =
                Arrival { origin: from, rank, name };
            Departure { to, slot }
        };
        let outgoing = list.iter().enumerate().map(depart).collect();
        Self { first_outgoing, outgoing, first_incoming, incoming }
    }

    /// The moves that a table's index lists.
    pub(crate) fn of_index(index: &Index) -> Self {
        let (lists, states) = (index.lists, index.labels.len());
        let mut ranked = Vec::new();
        for state in 0..states {
            ranked.extend(lists.of(state).map(|number| {
                let (to, from) = index.coverage.orient((state as u32, lists.ends.at(number)));
                (index.ranks.at(number), Move { from, to, name: lists.names.at(number) })
            }));
        }
        ranked.sort_by_key(|&(rank, step)| (step.from, rank));
        Self::new(states, &ranked.into_iter().map(|(_, step)| step).collect::<Vec<_>>())
    }

    pub(crate) fn states(&self) -> usize {
        self.first_outgoing.len() - 1
    }

    pub(crate) fn len(&self) -> usize {
        self.outgoing.len()
    }

    #[inline(always)]
    pub(crate) fn outgoing(&self, state: usize) -> &[Departure] {
        &self.outgoing[self.first_outgoing[state] as usize..self.first_outgoing[state + 1] as usize]
    }

    #[inline(always)]
    pub(crate) fn incoming(&self, state: usize) -> &[Arrival] {
        &self.incoming[self.first_incoming[state] as usize..self.first_incoming[state + 1] as usize]
    }

    /// The bounds of the lists that a table of `coverage` stores.
    pub(crate) fn bounds(&self, coverage: Coverage) -> &[u32] {
        if coverage == Coverage::Targets { &self.first_outgoing } else { &self.first_incoming }
    }

    pub(crate) fn all_outgoing(&self) -> &[Departure] {
        &self.outgoing
    }

    pub(crate) fn all_incoming(&self) -> &[Arrival] {
        &self.incoming
    }

    pub(crate) fn slot_bits(&self, coverage: Coverage) -> u32 {
        let counts = self.bounds(coverage).windows(2).map(|pair| pair[1] - pair[0]);
        Packing::slot_bits_for(counts.max().unwrap_or(0))
    }
}

/// Where each state's run starts once `owners` is sorted, and where the last one ends.
fn bounds(states: usize, owners: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut bounds = vec![0; states + 1];
    owners.for_each(|owner| bounds[owner as usize + 1] += 1);
    for state in 0..states {
        bounds[state + 1] += bounds[state];
    }
    bounds
}
