//! Answers many pairs: grouped by the end that they share, and spread over rayon's current pool.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;

use super::Solver;
use super::meet::{Goal, Meeting, PairSearch};
use crate::error::Result;
use crate::graph::rules::Direction::{self, Backward, Forward};
use crate::label::{Label, Labels, Pair, State};
use crate::memory;
use crate::parallel::share_out;
use crate::pathfinder::{Description, Pathfinder, Successor, walk_to_steps};
use crate::route::{NO_COST, NO_PATH, Routes, ShortestPaths};

/// Pairs that are grouped together. More share more searches, and take more memory.
pub(super) const BATCH_PAIRS: usize = 1 << 15;
/// Places that the paths of a batch may take, unless it is one pair.
const BATCH_PLACES: usize = 1 << 19;
/// Shares that a batch is cut into for each thread, so that they end at about the same time.
const SHARES: usize = 16;

/// A pair's place in its batch, after the end of it that more of the batch's pairs have.
pub(super) struct RootedPair {
    pub root: (Direction, u32),
    pub place: u32,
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

impl Solver {
    /// Calls `note` with the meeting of each of `queries`, for as long as it gives true. Each share
    /// of them has its own `T`, and they come back in order.
    fn search_all<T: Default + Send>(
        &self,
        pairs: &[Pair],
        queries: &[RootedPair],
        goal: Goal,
        note: impl Fn(&mut T, &mut PairSearch, Option<Meeting>) -> Result<bool> + Sync,
    ) -> Result<Vec<T>> {
        let search_share = |share: &[RootedPair], search: &mut PairSearch, found: &mut T| {
            for group in share.chunk_by(|a, b| a.root == b.root) {
                let start = search.work;
                for (done, query) in (0..).zip(group) {
                    let moves = self.neighbours_after(search);
                    // The rest would cost more one by one than a search of everything does.
                    let (spent, left) = (search.work - start, group.len() as u64 - done);
                    if spent * left > done * search.marks.len() as u64 {
                        search.flood(moves, query.root)?;
                    }
                    let meeting = search.meet(moves, pairs[query.place as usize], goal)?;
                    if !note(found, search, meeting)? {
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
        share_out(threads, tasks, || Ok(()), |(), (share, found)| run(share, found))?;
        Ok(found)
    }

    /// Replaces `routes` with those of all of `pairs`, or gives false if they are too long.
    fn route_all(&self, pairs: &[Pair], routes: &mut Routes) -> Result<bool> {
        if let Some(finder) = self.weighted() {
            let most = if pairs.len() == 1 { usize::MAX } else { BATCH_PLACES };
            let (usual_places, fitted) = finder.find_routes(pairs, most, routes)?;
            self.usual_places.store(usual_places, Relaxed);
            return Ok(fitted);
        }
        let (queries, places) = (group(pairs), AtomicUsize::new(0));
        let named = (self.names().len() > 0).then(|| self.rules());
        let fits = || pairs.len() == 1 || places.load(Relaxed) <= BATCH_PLACES;
        let note = |found: &mut Routes, search: &mut PairSearch, meeting| {
            let path = found.push(Meeting::distance(meeting))?;
            places.fetch_add(path.0.len(), Relaxed);
            if let Some(meeting) = meeting {
                search.trace(self.neighbours(), named, meeting, path)?;
            }
            Ok(fits())
        };
        let shares = self.search_all(pairs, &queries, Goal::FirstPath, note)?;
        let traced: usize = shares.iter().map(|share| share.steps.len()).sum();
        self.usual_places.store(places.load(Relaxed).div_ceil(traced), Relaxed);
        if !fits() {
            return Ok(false);
        }
        let mut found = vec![None; pairs.len()];
        let each = shares.iter().flat_map(|share| share.iter(self.names()));
        queries.iter().zip(each).for_each(|(query, route)| found[query.place as usize] = route);
        routes.clear();
        for route in found {
            let (states, names) = routes.push(route.map_or(NO_PATH, |r| r.steps()))?;
            if let Some(route) = route {
                states.copy_from_slice(route.states);
                names[..route.names.len()].copy_from_slice(route.names);
            }
        }
        Ok(true)
    }
}

#[allow(private_interfaces)]
impl Pathfinder for Solver {
    fn description(&self) -> &Description {
        &self.description
    }

    fn find(&self, label: Label) -> Result<Option<State>> {
        Ok(self.labels().find(label))
    }

    fn spell<'a>(&'a self, state: State, _: &'a mut String) -> Result<Label<'a>> {
        Ok(self.labels().at(state.index()))
    }

    fn successors(&self, state: State, moves: &mut Vec<Successor>) -> Result<()> {
        let edges = self.weights.as_ref().map(|weights| weights.lists(Forward).of(state.index()));
        let first = self.rules().listed().map_or(0, |all| all.lists(Forward).first[state.index()]);
        let mut ends = Vec::new();
        self.rules().gather(Forward, &[state.0], &mut ends)?;
        moves.clear();
        moves.extend(ends.into_iter().enumerate().map(|(rank, to)| Successor {
            to: State(to),
            name: self.rules().name(state.0, rank),
            cost: edges.map_or(1, |edges| edges[rank].cost),
            number: first + rank as u32,
        }));
        Ok(())
    }

    fn stored_labels(&self) -> Result<Option<Labels<'_>>> {
        Ok(Some(self.labels()))
    }

    fn find_steps(&self, pairs: &[Pair], distances: &mut [u32]) -> Result<()> {
        if self.weights.is_some() {
            return walk_to_steps(self, pairs, distances);
        }
        for (pairs, distances) in pairs.chunks(BATCH_PAIRS).zip(distances.chunks_mut(BATCH_PAIRS)) {
            if self.try_sweeps(pairs, distances)? {
                continue;
            }
            let queries = group(pairs);
            let note = |found: &mut Vec<u32>, _: &mut PairSearch, meeting| {
                found.push(Meeting::distance(meeting));
                Ok(true)
            };
            let found = self.search_all(pairs, &queries, Goal::Distance, note)?;
            for (query, distance) in queries.iter().zip(found.into_iter().flatten()) {
                distances[query.place as usize] = distance;
            }
        }
        Ok(())
    }

    fn costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        if let Some(finder) = self.weighted() {
            return finder.find_costs(pairs, costs);
        }
        let mut distances = memory::filled(pairs.len(), 0)?;
        self.find_steps(pairs, &mut distances)?;
        for (cost, distance) in costs.iter_mut().zip(distances) {
            *cost = if distance == NO_PATH { NO_COST } else { distance.into() };
        }
        Ok(())
    }

    fn find_routes(&self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        routes.clear();
        let mut count = pairs.len().min(BATCH_PAIRS);
        while count > 0 {
            count = count.min(BATCH_PLACES / 2 / self.usual_places.load(Relaxed).max(1)).max(1);
            if self.route_all(&pairs[..count], routes)? {
                break;
            }
            count /= 2;
        }
        Ok(())
    }

    fn find_all_paths(&self, pair: Pair, paths: &mut ShortestPaths) -> Result<()> {
        if let Some(finder) = self.weighted() {
            return finder.find_all(pair, paths);
        }
        self.with_search(|search| {
            let moves = self.neighbours_after(search);
            let meeting = search.meet(moves, pair, Goal::AllPaths)?;
            paths.reset(pair.0.0, meeting.is_some());
            if let Some(meeting) = meeting {
                search.trace_all(moves, self.rules(), meeting, paths)?;
            }
            paths.finish();
            Ok(())
        })
    }
}
