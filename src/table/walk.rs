//! Follows cells from the far end of a path to its root, many walks at a time.

use super::cells::{Cells, Spot};
use super::guard::Guarded;
use crate::error::Damage;
use crate::format::Coverage;
use crate::format::index::{BAD_SLOT, require};
use crate::label::State;
use crate::simd::in_fours;
use crate::route::{NO_PATH, Routes};

pub(super) const BROKEN_PATH: Damage = Damage::Malformed("a path does not lead to its root");

/// What one cell says of a pair that has a path.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub distance: u32,
    /// The state one move nearer to the root: the predecessor, or under targets the next state.
    pub nearer: Option<State>,
}

impl Hop {
    /// Unpacks the `cell` at `spot`.
    #[inline(always)]
    pub(crate) fn of(
        cells: &Cells,
        index: &Guarded,
        spot: Spot,
        cell: u32,
    ) -> Result<Option<Self>, Damage> {
        let at_root = cells.root(spot.row as usize).0 == spot.column;
        let Some(distance) = cells.distance(cell, at_root)? else { return Ok(None) };
        let mut nearer = None;
        if !at_root {
            let number = index.list(spot.column)?.nth(cells.striping.packing.slot(cell) as usize);
            nearer = Some(State(index.listed(number.ok_or(BAD_SLOT)?)?.end));
        }
        Ok(Some(Self { distance, nearer }))
    }
}

/// Where walks find their cells and moves, and where they leave their paths.
pub(super) trait Terrain {
    /// Moves each of `spots` one step towards its root. Its cell must be `least` plus a slot of its
    /// state's list. The move goes at its one of `places`, plus `offset`.
    fn advance(&mut self, spots: &mut [Spot], least: u32, places: &[u32], offset: u32) -> Result<(), Damage>;

    /// The state at which the walks of `row` must end.
    fn root(&self, row: u32) -> u32;
}

/// The working memory for walking paths, kept from one batch to the next.
///
/// Each step of one walk waits for memory, so all take a step together. They are ordered longest
/// first and join in when their distance comes up, so a round has no branch on which are finished.
/// The distance must fall by one a step, so a false table cannot loop.
#[derive(Default)]
pub(super) struct Walker {
    /// For each pair, its place in the order of walks.
    ranks: Vec<u32>,
    spots: Vec<Spot>,
    /// For each walk, where its move at distance 0 from the root would go.
    places: Vec<u32>,
    /// By distance plus one: the walks that are at least that long.
    longer: Vec<u32>,
}

impl Walker {
    /// Walks from `spots`, which are at `distances` from their roots. Each path takes its places as
    /// in `Routes`, from 0, and a pair with no path takes `pathless` of them.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        terrain: &mut impl Terrain,
        cells: &Cells,
        (spots, distances): (&[Spot], &[u32]),
        pathless: u32,
    ) -> Result<(), Damage> {
        let forwards = cells.coverage == Coverage::Targets;
        self.line_up(spots, distances, forwards, pathless);
        for left in (1..self.longer.len() as u32 - 1).rev() {
            let count = self.longer[left as usize + 1] as usize;
            let least = left << cells.striping.packing.slot_bits;
            let offset = if forwards { left.wrapping_neg() } else { left };
            terrain.advance(&mut self.spots[..count], least, &self.places[..count], offset)?;
        }
        let ended = &self.spots[..self.longer[1] as usize];
        let astray =
            ended.iter().fold(0, |astray, spot| astray | terrain.root(spot.row) ^ spot.column);
        require(astray == 0, BROKEN_PATH)
    }

    /// A counting sort.
    #[inline(never)]
    fn line_up(&mut self, spots: &[Spot], distances: &[u32], forwards: bool, pathless: u32) {
        let farthest =
            distances.iter().map(|&distance| Routes::places(distance) as u32).fold(1, u32::max);
        self.longer.clear();
        self.longer.resize(farthest as usize + 1, 0);
        self.spots.resize(spots.len(), Spot::default());
        self.places.resize(spots.len(), 0);
        self.ranks.resize(spots.len(), 0);
        let (longer, ordered, places) = (&mut self.longer[..], &mut self.spots[..], &mut self.places[..]);
        let mut ranks = self.ranks.iter_mut();
        in_fours(distances, |&distance| Routes::places(distance), #[inline(always)] |length| {
            let rank = longer[length];
            longer[length] = rank + 1;
            ranks.next().into_iter().for_each(|place| *place = rank);
        });
        // Each walk so far has its rank among those of its length, and is now put after the longer.
        longer.iter_mut().rev().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        let (mut start, mut ranked) = (0u32, self.ranks.iter().zip(spots));
        in_fours(distances, #[inline(always)] |&distance| {
            let (rank, spot) = ranked.next().map_or_else(Default::default, |(rank, spot)| (*rank, *spot));
            let place = start.wrapping_add(if forwards { distance } else { u32::MAX });
            start += if distance == NO_PATH { pathless } else { distance + 1 };
            ((longer[Routes::places(distance)] - 1 - rank) as usize, spot, place)
        }, #[inline(always)] |(walk, spot, place)| (ordered[walk], places[walk]) = (spot, place));
    }
}

/// The table as it lies in memory, for up to a batch of walks in any rows.
struct Scattered<'a> {
    cells: Cells<'a>,
    index: Guarded<'a>,
    fetched: Vec<u32>,
    /// Shifted so that a move's place is that of the state at its end nearer the root.
    states: &'a mut [u32],
    names: &'a mut [u32],
}

impl Terrain for Scattered<'_> {
    fn advance(&mut self, spots: &mut [Spot], least: u32, places: &[u32], offset: u32) -> Result<(), Damage> {
        let (index, fetched) = (self.index, &mut self.fetched[..spots.len()]);
        self.cells.gather(spots, fetched)?;
        // Each cell gives way to the name of its move.
        for (spot, found) in spots.iter_mut().zip(&mut *fetched) {
            let number = index.list(spot.column)?.nth(found.wrapping_sub(least) as usize);
            let listed = index.listed(number.ok_or(BROKEN_PATH)?)?;
            (spot.column, *found) = (listed.end, listed.name);
        }
        let (states, names, mut moves) = (&mut *self.states, &mut *self.names, spots.iter().zip(&*fetched));
        in_fours(places, |place| place.wrapping_add(offset) as usize, |place| {
            if let Some((spot, &name)) = moves.next() {
                (states[place], names[place]) = (spot.column, name);
            }
        });
        Ok(())
    }

    #[inline(always)]
    fn root(&self, row: u32) -> u32 {
        self.cells.root(row as usize).0
    }
}

/// Fills `routes`, which has the distances of `spots` and room for their paths.
pub(super) fn walk_scattered(
    cells: Cells,
    index: Guarded,
    spots: &[Spot],
    routes: &mut Routes,
) -> Result<(), Damage> {
    let Routes { distances, states, names, .. } = routes;
    let (forwards, mut start) = (cells.coverage == Coverage::Targets, 0);
    for (spot, &distance) in
        spots.iter().zip(&*distances).filter(|(_, distance)| **distance != NO_PATH)
    {
        states[if forwards { start } else { start + distance as usize }] = spot.column;
        start += Routes::places(distance);
    }
    let states = states.get_mut(usize::from(forwards)..).unwrap_or_default();
    let fetched = vec![0; spots.len()];
    let mut terrain = Scattered { cells, index, fetched, states, names };
    Walker::default().walk(&mut terrain, &cells, (spots, distances), 0)
}
