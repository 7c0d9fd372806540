//! Reads paths off the marks that a search has left, from its junctions out to both ends.

use super::meet::{HUB_MOVES, Meeting, StepSearch};
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::graph::moves::Moves;
use crate::graph::rules::{Neighbours, Rules};

impl StepSearch {
    /// Fills `states` with the first shortest path, and `names` with its moves' if `named` has any.
    pub(super) fn trace(
        &mut self,
        moves: &dyn Neighbours,
        named: Option<&dyn Rules>,
        meeting: Meeting,
        (states, names): (&mut [u32], &mut [u32]),
    ) -> Result<()> {
        let (middle, last) = (meeting.before as usize, states.len() - 1);
        states[middle] = self.junctions[0];
        // A state was queued by the earliest in the queue of those that lead to it.
        for at in (0..middle).rev() {
            self.fetch_nearer(moves, Forward, &[states[at + 1]], at as u32 + 1)?;
            let earliest = self.ends.iter().min_by_key(|&&state| self.place(Forward, state));
            states[at] = earliest.copied().unwrap_or_default();
        }
        for at in middle..last {
            let left = (last - at) as u32;
            self.fetch_nearer(moves, Backward, &[states[at]], left)?;
            let first = self.ends.iter().find(|&&state| self.is_nearer(Backward, state, left));
            states[at + 1] = first.copied().unwrap_or_default();
        }
        let Some(rules) = named else { return Ok(()) };
        for (name, step) in names.iter_mut().zip(states.windows(2)) {
            let rank = match moves.listed() {
                Some(listed) => listed.ranks(step[0], step[1]).next().map(|rank| rank as usize),
                None => {
                    self.fetch(moves, Forward, &step[..1])?;
                    self.ends.iter().position(|&state| state == step[1])
                }
            };
            *name = rules.name(step[0], rank.unwrap_or_default());
        }
        Ok(())
    }

    /// Calls `add` with the origin, the rank and the end of each move that lies on a shortest path.
    pub(super) fn trace_all(
        &mut self,
        moves: &dyn Neighbours,
        Meeting { before, after }: Meeting,
        add: &mut dyn FnMut(u32, usize, u32) -> Result<()>,
    ) -> Result<()> {
        let mut link = |search: &mut Self, froms: &[u32], tos: &[u32]| {
            for &from in froms {
                if let Some(listed) = with_hub(moves, Forward, &[from], tos.len()) {
                    for &to in tos {
                        for rank in listed.ranks(from, to) {
                            add(from, rank as usize, to)?;
                        }
                    }
                    continue;
                }
                search.fetch(moves, Forward, &[from])?;
                for (rank, &to) in search.ends.iter().enumerate() {
                    if tos.binary_search(&to).is_ok() {
                        add(from, rank, to)?;
                    }
                }
            }
            Result::<()>::Ok(())
        };
        let junctions = std::mem::take(&mut self.junctions);
        let mut outer = None;
        for level in (0..before).rev() {
            let tos = outer.as_ref().unwrap_or(&junctions);
            let froms = self.layer(moves, Forward, tos, level + 1)?;
            link(self, &froms, tos)?;
            outer = Some(froms);
        }
        let mut froms = junctions;
        for done in 0..after {
            let tos = self.layer(moves, Backward, &froms, after - done)?;
            link(self, &froms, &tos)?;
            froms = tos;
        }
        Ok(())
    }

    /// The neighbours of `states`, which are at `level` of `side`, that are one nearer to its end.
    fn layer(
        &mut self,
        moves: &dyn Neighbours,
        side: Direction,
        states: &[u32],
        level: u32,
    ) -> Result<Vec<u32>> {
        self.fetch_nearer(moves, side, states, level)?;
        let mut layer = std::mem::take(&mut self.ends);
        layer.retain(|&state| self.is_nearer(side, state, level));
        layer.sort_unstable();
        layer.dedup();
        Ok(layer)
    }

    /// Fetches neighbours of `states`, which are at `level` of `side`: at least those that are one
    /// nearer to its end. On the backward side, those of each state are in move order.
    fn fetch_nearer(
        &mut self,
        moves: &dyn Neighbours,
        side: Direction,
        states: &[u32],
        level: u32,
    ) -> Result<()> {
        let nearer = self.sides[side as usize].level(level - 1);
        let Some(listed) = with_hub(moves, side.reversed(), states, states.len() * nearer.len())
        else {
            return self.fetch(moves, side.reversed(), states);
        };
        self.ends.clear();
        for &state in states {
            let ranked = nearer.iter().filter_map(|&other| {
                let (from, to) = side.orient((other, state));
                Some((listed.ranks(from, to).next()?, other))
            });
            let mut ranked: Vec<_> = ranked.collect();
            ranked.sort_unstable();
            self.ends.extend(ranked.into_iter().map(|(_, other)| other));
        }
        Ok(())
    }

    fn fetch(&mut self, moves: &dyn Neighbours, way: Direction, states: &[u32]) -> Result<()> {
        self.ends.clear();
        moves.gather(way, states, &mut self.ends)
    }

    fn place(&self, side: Direction, state: u32) -> u32 {
        self.sides[side as usize].place(self.marks[state as usize])
    }

    fn is_nearer(&self, side: Direction, state: u32, level: u32) -> bool {
        self.place(side, state) < self.sides[side as usize].nearer_than(level)
    }
}

/// The listed moves, if looking up so many `pairs` is cheaper than reading the lists of `states`.
fn with_hub<'a>(
    moves: &'a dyn Neighbours,
    way: Direction,
    states: &[u32],
    pairs: usize,
) -> Option<&'a Moves> {
    moves.listed().filter(|listed| listed.lists(way).count(states) / HUB_MOVES > pairs)
}
