//! Answers many pairs: grouped by the end that they share, and spread over rayon's current pool.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;

use super::pairs::{PairSearch, PairSolver};
use crate::Progress;
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::label::{Pair, Texts};
use crate::parallel::for_each;
use crate::route::{NO_COST, NO_PATH, Routes};
use crate::search::lanes::LANES;
use crate::search::plan::{Method, Plan, Purpose, Searching, lanes_cost};
use crate::search::trial::spread;

/// Pairs that are grouped together. More share more searches, and take more memory.
pub(super) const BATCH_PAIRS: usize = 1 << 15;
/// Places that the paths of a batch may take, unless it is one pair.
pub(super) const BATCH_PLACES: usize = 1 << 19;
/// Shares that a batch is cut into for each thread, so that they end at about the same time.
const SHARES: usize = 16;
/// Look-ups in hub lists that repay handing them to another thread.
const SHARED_LOOK_UPS: usize = 1 << 11;
/// With fewer roots, the trial searches cost more than lanes could save.
const LEAST_LANE_ROOTS: usize = 64;

/// A pair's place in its batch, after the end of it that more of the batch's pairs have.
struct RootedPair {
    root: (Direction, u32),
    place: u32,
}

/// The queries of `pairs`, in order of root.
fn group(pairs: &[Pair]) -> Vec<RootedPair> {
    let mut uses = HashMap::<u32, [u16; 2]>::with_capacity(2 * pairs.len());
    for (source, target) in pairs {
        uses.entry(source.0).or_default()[0] += 1;
        uses.entry(target.0).or_default()[1] += 1;
    }
    let query = |(place, (source, target)): (u32, &Pair)| {
        let by_source = uses[&source.0][0] >= uses[&target.0][1];
        RootedPair {
            root: if by_source { (Forward, source.0) } else { (Backward, target.0) },
            place,
        }
    };
    let mut queries: Vec<RootedPair> = (0..).zip(pairs).map(query).collect();
    queries.sort_unstable_by_key(|query| (query.root.1, query.root.0 as u8, query.place));
    queries
}

impl PairSolver {
    /// Gives each of `pairs`, of which there are at most `BATCH_PAIRS`, its cost or `NO_COST`.
    pub(super) fn find_costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        if let Some(lists) = self.hub_lists.get() {
            if pairs.len() <= SHARED_LOOK_UPS {
                lists.costs(pairs, costs);
                return Ok(());
            }
            let shares = pairs.chunks(SHARED_LOOK_UPS).zip(costs.chunks_mut(SHARED_LOOK_UPS));
            return for_each(shares, |(pairs, costs)| {
                lists.costs(pairs, costs);
                Ok(())
            });
        } else if self.try_sweeps(pairs, costs)? {
            return Ok(());
        }
        let queries = group(pairs);
        let found = self.search_all(pairs, &queries, |found: &mut Vec<u64>, search, pair| {
            found.push(self.cost(search, pair)?);
            Ok(true)
        })?;
        for (query, cost) in queries.iter().zip(found.into_iter().flatten()) {
            costs[query.place as usize] = cost;
        }
        Ok(())
    }

    /// Replaces `routes` with those of all of `pairs`, unless they are too long together. Gives the
    /// places that a path took on average, and whether they fitted.
    pub(super) fn find_routes(
        &self,
        pairs: &[Pair],
        names: Texts,
        routes: &mut Routes,
    ) -> Result<(usize, bool)> {
        let (queries, places) = (group(pairs), AtomicUsize::new(0));
        let fits = || pairs.len() == 1 || places.load(Relaxed) <= BATCH_PLACES;
        let shares = self.search_all(pairs, &queries, |found: &mut Routes, search, pair| {
            let before = found.used;
            self.push_route(search, pair, found)?;
            places.fetch_add(found.used - before, Relaxed);
            Ok(fits())
        })?;
        let traced: usize = shares.iter().map(|share| share.steps.len()).sum();
        let usual_places = places.load(Relaxed).div_ceil(traced);
        if !fits() {
            return Ok((usual_places, false));
        }
        let mut found = vec![None; pairs.len()];
        let each = shares.iter().flat_map(|share| share.iter(names));
        queries.iter().zip(each).for_each(|(query, route)| found[query.place as usize] = route);
        routes.clear();
        for route in found {
            let (states, moves) = routes.push(route.map_or(NO_PATH, |r| r.steps()))?;
            if let Some(route) = route {
                states.copy_from_slice(route.states);
                moves[..route.names.len()].copy_from_slice(route.names);
            }
        }
        Ok((usual_places, true))
    }

    /// Calls `answer` with the pair of each of `queries`, for as long as it gives true. Each share
    /// of them has its own `T`, and they come back in order.
    fn search_all<T: Default + Send>(
        &self,
        pairs: &[Pair],
        queries: &[RootedPair],
        answer: impl Fn(&mut T, &mut PairSearch, Pair) -> Result<bool> + Sync,
    ) -> Result<Vec<T>> {
        let search_share = |share: &[RootedPair], search: &mut PairSearch, found: &mut T| {
            for group in share.chunk_by(|a, b| a.root == b.root) {
                let start = search.work();
                for (done, query) in (0..).zip(group) {
                    let (before, left) = (search.work(), group.len() as u64 - done);
                    // The rest would cost more one by one than a search of everything does.
                    if let PairSearch::Steps(search) = search
                        && (before - start) * left > done * search.marks.len() as u64
                        && self.hub_lists.get().is_none()
                    {
                        let (direction, root) = query.root;
                        let root = if direction == Forward { root } else { self.entrance(root) };
                        search.flood(self.neighbours(), (direction, root))?;
                    }
                    let goes_on = answer(found, search, pairs[query.place as usize])?;
                    self.note_work(search.work() - before, 1);
                    if !goes_on {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        let run =
            |share, found: &mut T| self.with_search(|search| search_share(share, search, found));
        // One pair starts no thread.
        if queries.len() == 1 {
            let mut found = T::default();
            return run(queries, &mut found).map(|()| vec![found]);
        }
        let threads = rayon::current_num_threads();
        let least = queries.len().div_ceil(SHARES * threads);
        let (mut shares, mut rest) = (Vec::new(), queries);
        while let Some(last) = rest.get(least - 1).or(rest.last()) {
            let share;
            (share, rest) =
                rest.split_at(rest.partition_point(|query| query.root.1 <= last.root.1));
            shares.push(share);
        }
        let mut found: Vec<T> = shares.iter().map(|_| T::default()).collect();
        let tasks = shares.into_iter().zip(&mut found);
        for_each(tasks, |(share, found)| run(share, found))?;
        Ok(found)
    }

    /// Fills `costs` by lanes, 512 roots to a sweep, and gives true. It does not where moves have
    /// weights, where lanes would be the slower, or where memory is short.
    pub(super) fn try_sweeps(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<bool> {
        if pairs.len() < LEAST_LANE_ROOTS || self.weights().is_some() {
            return Ok(false);
        }
        let ((work, farthest), states) = (self.sample(pairs)?, self.rules().states());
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
        if roots.len() < LEAST_LANE_ROOTS || !repays(farthest) {
            return Ok(false);
        }
        let plan =
            |moves| Plan::new(Purpose::Distances, moves, direction, roots.iter().copied()).ok();
        let Some(plan) = self.whole_moves().and_then(plan) else { return Ok(false) };
        let is_swept = plan.method != Method::Plain
            && repays(plan.farthest)
            && sweep(&plan, &entries, costs).is_ok();
        if is_swept {
            self.note_work(lanes_cost(states, roots.len(), plan.farthest), pairs.len());
        }
        Ok(is_swept)
    }

    /// The mean work of a search for a few of `pairs`, and the greatest of their distances.
    fn sample(&self, pairs: &[Pair]) -> Result<(u64, u32)> {
        self.with_search(|search| {
            let (start, mut tried, mut farthest) = (search.work(), 0, 0);
            for place in spread(pairs.len()) {
                let cost = self.cost(search, pairs[place])?;
                farthest = farthest.max(if cost == NO_COST { 0 } else { cost as u32 });
                tried += 1;
                // One dear search tells enough.
                if search.work() - start > self.rules().states() as u64 {
                    break;
                }
            }
            Ok(((search.work() - start).div_ceil(tried), farthest))
        })
    }
}

/// A pair's root, its other end, and its place in the batch.
type SweptPair = (u32, u32, u32);

/// The entries of `pairs` and their distinct roots, both ascending.
fn by_root(pairs: &[Pair], direction: Direction) -> (Direction, Vec<SweptPair>, Vec<u32>) {
    let entry = |(place, pair): (u32, &Pair)| {
        let (root, end) = direction.orient(*pair);
        (root.0, end.0, place)
    };
    let mut entries: Vec<SweptPair> = (0..).zip(pairs).map(entry).collect();
    entries.sort_unstable_by_key(|entry| entry.0);
    let roots = entries.chunk_by(|a, b| a.0 == b.0).map(|group| group[0].0).collect();
    (direction, entries, roots)
}

fn sweep(plan: &Plan, entries: &[SweptPair], costs: &mut [u64]) -> Result<()> {
    let far_end = |state| plan.moves.near_end(plan.direction.reversed(), state);
    let mut found = vec![Vec::new(); plan.roots.len().div_ceil(LANES)];
    plan.each_batch(&Progress::default(), found.iter_mut(), |worker, roots, found| {
        let Searching::Lanes(isa, levels, lanes) = worker else {
            unreachable!("the plan is for lanes")
        };
        lanes.search(*isa, levels, plan.direction, roots)?;
        for (lane, &root) in roots.iter().enumerate() {
            let later = &entries[entries.partition_point(|entry| entry.0 < root)..];
            let own = later.iter().take_while(|entry| entry.0 == root);
            found.extend(
                own.map(|&(_, end, place)| (place, lanes.get(lane, far_end(end) as usize))),
            );
        }
        Ok(())
    })?;
    for (place, distance) in found.into_iter().flatten() {
        costs[place as usize] = distance.map_or(NO_COST, u64::from);
    }
    Ok(())
}
