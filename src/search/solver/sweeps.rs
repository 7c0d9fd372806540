//! Distances by lanes, 512 roots to a sweep, for batches whose pairs would cost more one by one.

use super::Solver;
use super::meet::{Goal, Meeting};
use crate::Progress;
use crate::error::Result;
use crate::graph::moves::Moves;
use crate::graph::rules::Direction::{self, Backward, Forward};
use crate::label::Pair;
use crate::route::NO_PATH;
use crate::search::lanes::LANES;
use crate::search::plan::{Searching, lanes_cost};
use crate::search::trial::spread;
use crate::search::{Method, Plan, Purpose};

/// With fewer roots, the trial searches cost more than lanes could save.
const LEAST_ROOTS: usize = 64;

/// A pair's root, its other end, and its place in the batch.
type Entry = (u32, u32, u32);

impl Solver {
    /// Fills `distances` and gives true, unless lanes would be the slower or memory is short.
    pub(super) fn try_sweeps(&self, pairs: &[Pair], distances: &mut [u32]) -> Result<bool> {
        if pairs.len() < LEAST_ROOTS {
            return Ok(false);
        }
        let ((work, farthest), states) = (self.sample(pairs)?, self.labels().len());
        if lanes_cost(states, 1, farthest) >= work * pairs.len() as u64 {
            return Ok(false);
        }
        let [ahead, behind] = [Forward, Backward].map(|direction| by_root(pairs, direction));
        let (direction, entries, roots) =
            if ahead.2.len() <= behind.2.len() { ahead } else { behind };
        let groups = entries.chunk_by(|a, b| a.0 == b.0);
        let searches_cost =
            groups.map(|group| (work * group.len() as u64).min(states as u64)).sum();
        let repays = |farthest| lanes_cost(states, roots.len(), farthest) < searches_cost;
        if roots.len() < LEAST_ROOTS || !repays(farthest) {
            return Ok(false);
        }
        let plan =
            |moves| Plan::new(Purpose::Distances, moves, direction, roots.iter().copied()).ok();
        let Some(plan) = self.whole_moves().and_then(plan) else { return Ok(false) };
        Ok(plan.method != Method::Plain
            && repays(plan.farthest)
            && sweep(&plan, &entries, distances).is_ok())
    }

    /// The mean work of a search for a few of `pairs`, and the greatest of their distances.
    fn sample(&self, pairs: &[Pair]) -> Result<(u64, u32)> {
        self.with_search(|search| {
            let (start, mut tried, mut farthest) = (search.work, 0, 0);
            for place in spread(pairs.len()) {
                let meeting = search.meet(self.neighbours(), pairs[place], Goal::Distance)?;
                farthest = farthest.max(meeting.map_or(0, |_| Meeting::distance(meeting)));
                tried += 1;
                // One dear search tells enough.
                if search.work - start > search.marks.len() as u64 {
                    break;
                }
            }
            Ok(((search.work - start).div_ceil(tried), farthest))
        })
    }

    /// The moves as the lane engine takes them, if there is memory.
    fn whole_moves(&self) -> Option<&Moves> {
        let list = || self.listed.get_or_init(|| Moves::of_rules(self.rules()).ok()).as_ref();
        self.rules().listed().or_else(list)
    }
}

/// The entries of `pairs` and their distinct roots, both ascending.
fn by_root(pairs: &[Pair], direction: Direction) -> (Direction, Vec<Entry>, Vec<u32>) {
    let entry = |(place, pair): (u32, &Pair)| {
        let (root, end) = direction.orient(*pair);
        (root.0, end.0, place)
    };
    let mut entries: Vec<Entry> = (0..).zip(pairs).map(entry).collect();
    entries.sort_unstable_by_key(|entry| entry.0);
    let roots = entries.chunk_by(|a, b| a.0 == b.0).map(|group| group[0].0).collect();
    (direction, entries, roots)
}

fn sweep(plan: &Plan, entries: &[Entry], distances: &mut [u32]) -> Result<()> {
    let mut found = vec![Vec::new(); plan.roots.len().div_ceil(LANES)];
    plan.each_batch(&Progress::default(), found.iter_mut(), |worker, roots, found| {
        let Searching::Lanes(isa, levels, lanes) = worker else {
            unreachable!("the plan is for lanes")
        };
        lanes.search(*isa, levels, plan.direction, roots)?;
        for (lane, &root) in roots.iter().enumerate() {
            let later = &entries[entries.partition_point(|entry| entry.0 < root)..];
            let own = later.iter().take_while(|entry| entry.0 == root);
            found.extend(own.map(|&(_, end, place)| (place, lanes.get(lane, end as usize))));
        }
        Ok(())
    })?;
    for (place, distance) in found.into_iter().flatten() {
        distances[place as usize] = distance.unwrap_or(NO_PATH);
    }
    Ok(())
}
