//! Makes the hub lists of a ranked graph, from the highest rank down.
//!
//! The core gets its lists by pruned searches (Akiba, Iwata and Yoshida, 2013). Each state below
//! merges those of its higher neighbours (Abraham, Delling, Goldberg and Werneck, 2012).

use std::ops::Range;

use super::order::Ranked;
use crate::error::{Error, Result};
use crate::format::hubs::EntryPacking;
use crate::memory;
use crate::parallel::{self, Spares};
use crate::progress::Meter;
use crate::search::weighted::Dijkstra;

/// The states that a thread takes at a time, and those whose lists may wait to join the others.
const TASK_STATES: usize = 64;
const ROUND_STATES: usize = 1 << 13;
/// The cost of a hub that a list lacks. Adding a cost to it does not overflow.
const ABSENT: u64 = 1 << 63;

/// One direction's lists, by rank.
pub(super) struct OneWayLists {
    /// The first entry of each list, and the end of the last.
    first: Vec<u32>,
    pub bytes: Vec<u8>,
    width: usize,
}

impl OneWayLists {
    fn new(width: usize) -> Self {
        Self { first: vec![0], bytes: Vec::new(), width }
    }

    #[inline(always)]
    pub(super) fn of(&self, rank: usize) -> &[u8] {
        let [start, end] = [rank, rank + 1].map(|at| self.first[at] as usize * self.width);
        &self.bytes[start..end]
    }

    /// The entries are most of the memory, so they grow by an eighth and do not double.
    fn reserve(&mut self, bytes: usize) -> Result<()> {
        if self.bytes.capacity() - self.bytes.len() >= bytes {
            return Ok(());
        }
        let more = bytes + (self.bytes.len() / 8).max(1 << 14);
        let total = self.bytes.len().saturating_add(more);
        self.bytes.try_reserve_exact(more).map_err(|_| memory::refused(total as u64))
    }

    fn end_list(&mut self) -> Result<()> {
        memory::push(&mut self.first, (self.bytes.len() / self.width) as u32)
    }

    fn push(&mut self, list: &[u8]) -> Result<()> {
        self.reserve(list.len())?;
        self.bytes.extend_from_slice(list);
        self.end_list()
    }
}

/// Why the lists were not finished.
pub(super) enum Abandoned {
    /// An entry does not hold this cost.
    TooDear(u64),
    TooLong,
    Failed(Error),
}

impl From<Error> for Abandoned {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct ListBuilder<'a, const WIDTH: usize> {
    pub graph: &'a Ranked,
    pub packing: EntryPacking,
    /// The lists out and the lists in, or 1 if they are the same.
    pub sides: usize,
    pub most_entries: u64,
    /// Counts states.
    pub meter: &'a Meter<'a>,
}

impl<const WIDTH: usize> ListBuilder<'_, WIDTH> {
    /// Each side's lists, which have about `expected` entries.
    pub(super) fn build(&self, expected: usize) -> Result<Vec<OneWayLists>, Abandoned> {
        let (mut sides, spares) = (self.search_core(expected)?, Spares::new());
        let levels = self.graph.level_starts[1..].windows(2);
        for round in
            levels.flat_map(|ends| pieces(ends[0] as usize..ends[1] as usize, ROUND_STATES))
        {
            let tasks: Vec<_> = (0..self.sides)
                .flat_map(|side| pieces(round.clone(), TASK_STATES).map(move |ranks| (side, ranks)))
                .collect();
            let merged = parallel::map(tasks.len(), |task| {
                let (side, ranks) = &tasks[task];
                let make = || ListMerger::new(self.graph.states());
                spares.lend(make, |candidates| self.merge(candidates, &sides, *side, ranks.clone()))
            });
            for ((lists, dearest), (side, ranks)) in merged?.into_iter().zip(tasks) {
                let bytes: usize = sides.iter().chain([&lists]).map(|side| side.bytes.len()).sum();
                self.require_fit((bytes / WIDTH) as u64, dearest)?;
                (0..ranks.len()).try_for_each(|place| sides[side].push(lists.of(place)))?;
            }
            self.meter.add(round.len() as u64)?;
        }
        Ok(sides)
    }

    fn require_fit(&self, entries: u64, cost: u64) -> Result<(), Abandoned> {
        if cost > self.packing.max_cost() {
            return Err(Abandoned::TooDear(cost));
        }
        if entries > self.most_entries { Err(Abandoned::TooLong) } else { Ok(()) }
    }

    /// Searches from each hub of the core in turn, but not past a state for which the lists so far
    /// already give the cost. Each other state that it reaches gets the hub.
    fn search_core(&self, expected: usize) -> Result<Vec<OneWayLists>, Abandoned> {
        let core = self.graph.level_starts[1] as usize;
        let mut lists = memory::filled(self.sides * core, Vec::new())?;
        let (mut search, mut own) = (Dijkstra::new(core)?, memory::filled(core, ABSENT)?);
        let mut entries = 0;
        for hub in 0..core {
            for side in 0..self.sides {
                let (own_list, far_side) = (side * core + hub, (self.sides - 1 - side) * core);
                self.entries(&lists[own_list]).for_each(|(hub, cost)| own[hub] = cost);
                search.start(hub as u32);
                while let Some((state, cost)) = search.settle() {
                    let list = &mut lists[far_side + state as usize];
                    if (state as usize) < hub || self.is_beaten(list, &own, cost) {
                        continue;
                    }
                    entries += 1;
                    self.require_fit(entries, cost)?;
                    memory::reserve(list, WIDTH)?;
                    list.extend(self.packing.pack::<WIDTH>(hub as u32, cost));
                    search.relax(cost, self.graph.edges[side].of(state as usize));
                }
                self.entries(&lists[own_list]).for_each(|(hub, _)| own[hub] = ABSENT);
            }
            self.meter.add(1)?;
        }
        let mut lists = lists.into_iter();
        let sides = (0..self.sides).map(|_| {
            let mut side = OneWayLists::new(WIDTH);
            side.reserve(expected.saturating_mul(WIDTH))?;
            lists.by_ref().take(core).try_for_each(|list| side.push(&list)).map(|()| side)
        });
        Ok(sides.collect::<Result<_>>()?)
    }

    /// The lists of `ranks` on one `side`, and their greatest cost. Those of all higher levels are in `sides`.
    fn merge(
        &self,
        candidates: &mut ListMerger,
        sides: &[OneWayLists],
        side: usize,
        ranks: Range<usize>,
    ) -> Result<(OneWayLists, u64)> {
        let (near, far) = (&sides[side], &sides[self.sides - 1 - side]);
        let (mut lists, mut dearest) = (OneWayLists::new(WIDTH), 0);
        let ListMerger { offers, merged, costs } = candidates;
        for rank in ranks {
            let edges = self.graph.edges[side].of(rank);
            offers.clear();
            for edge in edges {
                self.add_offers(offers, near.of(edge.end as usize), edge.cost, merged)?;
                std::mem::swap(offers, merged);
            }
            // A hub that every neighbour offers outranks all on the way, whichever comes first.
            let is_sure = |offer: &Offer| offer.count as usize == edges.len();
            let spread = if offers.iter().all(is_sure) { &[] } else { &offers[..] };
            spread.iter().for_each(|offer| costs[offer.hub as usize] = offer.cost);
            lists.reserve((offers.len() + 1) * WIDTH)?;
            for offer @ &Offer { hub, cost, .. } in &*offers {
                // A hub's own list ends with itself, which must not count against it.
                let higher = || {
                    far.of(hub as usize)
                        .split_last_chunk::<WIDTH>()
                        .map_or(&[][..], |(rest, _)| rest)
                };
                if is_sure(offer) || !self.is_beaten(higher(), costs, cost) {
                    lists.bytes.extend_from_slice(&self.packing.pack::<WIDTH>(hub, cost));
                    dearest = cost.max(dearest);
                }
            }
            spread.iter().for_each(|offer| costs[offer.hub as usize] = ABSENT);
            lists.bytes.extend(self.packing.pack::<WIDTH>(rank as u32, 0));
            lists.end_list()?;
        }
        Ok((lists, dearest))
    }

    /// Merges `offers` and the `list` of a neighbour that is `step` away.
    #[inline]
    fn add_offers(
        &self,
        offers: &[Offer],
        list: &[u8],
        step: u64,
        merged: &mut Vec<Offer>,
    ) -> Result<()> {
        merged.clear();
        memory::reserve(merged, offers.len() + list.len() / WIDTH)?;
        let new = self.entries(list).map(|(hub, cost)| Offer {
            hub: hub as u32,
            count: 1,
            cost: step + cost,
        });
        if offers.is_empty() {
            merged.extend(new);
            return Ok(());
        }
        let mut old = offers.iter().peekable();
        for mut offer in new {
            while let Some(&earlier) = old.next_if(|old| old.hub < offer.hub) {
                merged.push(earlier);
            }
            if let Some(same) = old.next_if(|old| old.hub == offer.hub) {
                (offer.count, offer.cost) = (same.count + 1, same.cost.min(offer.cost));
            }
            merged.push(offer);
        }
        merged.extend(old);
        Ok(())
    }

    /// Whether some hub of `list` gives a way that is no dearer than `cost`, with the `costs` by hub
    /// of the way's other part.
    #[inline]
    fn is_beaten(&self, list: &[u8], costs: &[u64], cost: u64) -> bool {
        self.entries(list).any(|(hub, part)| costs[hub] + part <= cost)
    }

    #[inline(always)]
    fn entries(&self, list: &[u8]) -> impl Iterator<Item = (usize, u64)> {
        let packing = EntryPacking { bytes: WIDTH, ..self.packing };
        list.as_chunks::<WIDTH>()
            .0
            .iter()
            .map(move |entry| packing.unpack(entry))
            .map(|(hub, cost)| (hub as usize, cost))
    }
}

/// A hub that `count` of a state's higher neighbours have, and the least cost through them.
#[derive(Clone, Copy)]
struct Offer {
    hub: u32,
    count: u32,
    cost: u64,
}

/// One thread's working memory.
struct ListMerger {
    /// Ascending by hub.
    offers: Vec<Offer>,
    merged: Vec<Offer>,
    /// By hub: the cost of its offer, or `ABSENT`.
    costs: Vec<u64>,
}

impl ListMerger {
    fn new(hubs: usize) -> Result<Self> {
        Ok(Self { offers: Vec::new(), merged: Vec::new(), costs: memory::filled(hubs, ABSENT)? })
    }
}

fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}
