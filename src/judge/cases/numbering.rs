//! Numbers the pairs that qualify without holding them, and draws such numbers.
//!
//! A seed gives the same cases in every release, so none of the draws may change.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use hashbrown::HashMap;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rayon::prelude::*;

use super::candidates::{Candidates, Run, Selected};
use crate::error::{Damage, Result};
use crate::label::{Pair, State};
use crate::memory;
use crate::parallel::lock;
use crate::route::NO_COST;

/// Pairs are numbered by root, and then by their other end.
pub(super) struct Numbering<'a> {
    candidates: &'a Candidates<'a>,
    runs: Vec<Run>,
    distances: RangeInclusive<u64>,
    /// The number of each run's first pair, and then the number of pairs.
    starts: Vec<u64>,
}

impl<'a> Numbering<'a> {
    /// Numbers the pairs of `runs` that have one of `distances`.
    pub(super) fn new(
        candidates: &'a Candidates<'a>,
        runs: Vec<Run>,
        distances: RangeInclusive<u64>,
    ) -> Result<Self> {
        let mut starts = vec![0];
        for count in candidates.map_runs(&runs, || distances.clone(), |_, found| Ok(found.len()))? {
            starts.push(starts[starts.len() - 1] + count as u64);
        }
        Ok(Self { candidates, runs, distances, starts })
    }

    pub(super) fn total(&self) -> u64 {
        self.starts[self.runs.len()]
    }

    /// The pair that has each of `numbers`. Only their runs are read again.
    pub(super) fn pairs(&self, numbers: &[u64]) -> Result<Vec<Pair>> {
        let mut wanted = memory::collect(numbers.iter().copied().enumerate())?;
        wanted.par_sort_unstable_by_key(|&(_, number)| number);
        let wanted_in = |run: usize| {
            let first = |run: usize| wanted.partition_point(|entry| entry.1 < self.starts[run]);
            &wanted[first(run)..first(run + 1)]
        };
        let needed = Vec::from_iter((0..self.runs.len()).filter(|&run| !wanted_in(run).is_empty()));
        let runs = Vec::from_iter(needed.iter().map(|&run| self.runs[run].clone()));
        let pairs = Mutex::new(memory::filled(numbers.len(), (State(0), State(0)))?);
        // Only a file that was changed in place can have fewer pairs than were counted.
        let changed = || self.candidates.table.description().damaged()(Damage::Overwritten);
        let fill = |at: usize, found: &Selected| {
            let mut pairs = lock(&pairs);
            for &(place, number) in wanted_in(needed[at]) {
                let (other, _) =
                    *found.get((number - self.starts[needed[at]]) as usize).ok_or_else(changed)?;
                pairs[place] = self.candidates.direction.orient((runs[at].root, other));
            }
            Ok(())
        };
        self.candidates.map_runs(&runs, || self.distances.clone(), fill)?;
        Ok(std::mem::take(&mut lock(&pairs)))
    }
}

/// The distance, the root and the other end of each pair of `runs` that qualifies and has a path
/// longer than `distance`, in no fixed order.
pub(super) fn beyond(
    candidates: &Candidates,
    runs: &[Run],
    distance: u64,
) -> Result<Vec<(u64, State, State)>> {
    let listed = Mutex::new(Vec::new());
    let append = |at: usize, found: &Selected| {
        let mut listed = lock(&listed);
        memory::reserve(&mut listed, found.len())?;
        listed.extend(found.iter().map(|&(other, distance)| (distance, runs[at].root, other)));
        Ok(())
    };
    candidates.map_runs(runs, || distance + 1..=NO_COST - 1, append)?;
    Ok(std::mem::take(&mut lock(&listed)))
}

/// Of the distances that pairs which qualify have, the nearest to `wanted`.
pub(super) fn nearest(candidates: &Candidates, wanted: u64) -> Result<Option<u64>> {
    let gap = |distance: &u64| (distance.abs_diff(wanted), *distance);
    let in_run = |_, found: &Selected| Ok(found.iter().map(|pair| pair.1).min_by_key(gap));
    let runs = candidates.map_runs(&candidates.runs()?, || 0..=NO_COST - 1, in_run)?;
    Ok(runs.into_iter().flatten().min_by_key(gap))
}

/// The least distance among the `count` farthest pairs, and the runs that have pairs so far off.
/// `None` if fewer pairs have a path.
pub(super) fn farthest(candidates: &Candidates, count: u64) -> Result<Option<(u64, Vec<Run>)>> {
    let (shared, runs) = (Mutex::new(Greatest::default()), candidates.runs()?);
    let farthest = || lock(&shared);
    let distances = || farthest().cutoff.unwrap_or(0)..=NO_COST - 1;
    let note = |_, found: &Selected| {
        let mut farthest = farthest();
        found.iter().for_each(|&(_, distance)| farthest.add(distance, count));
        Ok(found.iter().map(|&(_, distance)| distance).max())
    };
    // The first run alone mostly gives a cutoff, which spares listing all the pairs of many.
    let (first, rest) = runs.split_at(usize::from(!runs.is_empty() && candidates.graph.is_none()));
    let mut greatest = candidates.map_runs(first, distances, note)?;
    greatest.extend(candidates.map_runs(rest, distances, note)?);
    let Some(cutoff) = farthest().cutoff else { return Ok(None) };
    let runs = runs.into_iter().zip(greatest).filter(|run| run.1 >= Some(cutoff));
    Ok(Some((cutoff, runs.map(|run| run.0).collect())))
}

/// Finds the greatest distances of those that it is given.
#[derive(Default)]
struct Greatest {
    /// The least of them so far, once there are enough.
    cutoff: Option<u64>,
    /// How many there are of each distance above that, and in all.
    above: BTreeMap<u64, u64>,
    total: u64,
}

impl Greatest {
    fn add(&mut self, distance: u64, wanted: u64) {
        if Some(distance) <= self.cutoff {
            return;
        }
        *self.above.entry(distance).or_default() += 1;
        self.total += 1;
        if self.total >= wanted
            && let Some((least, count)) = self.above.pop_first()
        {
            (self.cutoff, self.total) = (Some(least), self.total - count);
        }
    }
}

pub(super) struct Random(SplitMix64);

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    /// Uniform below `bound`, by rejecting the draws past its last whole multiple.
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        loop {
            let draw = self.0.next_u64();
            // The first test spares nearly every draw a second division.
            if draw < u64::MAX - bound || draw < u64::MAX - u64::MAX % bound {
                return draw % bound;
            }
        }
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in 0..items.len() {
            items.swap(place, place + self.below((items.len() - place) as u64) as usize);
        }
    }

    /// The first `count` numbers of shuffles, one after another, of those below `total`. Only the
    /// numbers that move are stored.
    pub(super) fn shuffled(&mut self, total: u64, count: u64) -> Result<Vec<u64>> {
        let (mut numbers, mut moved) = (memory::filled(count as usize, 0)?, HashMap::new());
        let refused = |_| memory::refused(count * size_of::<(u64, u64)>() as u64);
        moved.try_reserve(count.min(total) as usize).map_err(refused)?;
        for round in numbers.chunks_mut(total.min(count).max(1) as usize) {
            moved.clear();
            for (place, number) in (0..total).zip(round) {
                let other = place + self.below(total - place);
                let own = moved.get(&place).copied().unwrap_or(place);
                *number = moved.insert(other, own).unwrap_or(other);
            }
        }
        Ok(numbers)
    }
}
