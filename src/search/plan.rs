//! The planner: which engine searches from some roots, on how many threads, with how much memory.

use std::iter::repeat;

use super::lanes::{self, DistancePlanes, LANES, Levels};
use super::searcher::Searcher;
use super::trial::{Trial, dearest_between, whole_searches};
use super::weighted::{
    Dijkstra, Hierarchy, LANES as WEIGHTED_LANES, RowKind, RowSearch, contract, without_detours,
};
use crate::error::Result;
use crate::format::Direction;
use crate::format::layout::{BLOCK_BYTES, Striping};
use crate::graph::moves::Moves;
use crate::graph::weights::Weights;
use crate::parallel::share_out;
use crate::simd::Isa;
use crate::weight::NO_COST;
use crate::{Progress, State, memory};

/// The working memory of all threads together. Fewer threads take part where more would pass it.
pub(super) const MEMORY_BUDGET: usize = 3 << 29;
/// The time of the lanes' visit to a state, in visits of the plain engine: for distances alone,
/// with first moves, and with predecessors. They are fitted to the graphs of the benchmark.
const LANE_VISIT_COST: usize = 3;
const ROW_VISIT_COST: usize = 4;
const COLUMN_VISIT_COST: usize = 6;
/// With fewer rows than this, clearing and transposing 512 lanes costs more than they save.
const LEAST_LANE_ROWS: usize = 32;
/// The time of the lanes' visit for distances alone, in visits of a search for one pair.
const PAIR_VISIT_COST: u64 = 2;
/// Past this distance, roots that lie together share enough more visits to repay finding them.
const DEEP: u32 = 32;
/// The most cells, unless one row has more, and the most roots in a task of the plain engine. More
/// make fewer and larger writes, but take more memory, and a cancellation is heard later.
const PLAIN_CELLS: usize = 1 << 22;
const PLAIN_ROOTS: usize = 64;
/// Preparing the weighted lanes repays once each thread would make this many whole searches instead.
const LEAST_SEARCHES: usize = 24;
/// Contraction may try each edge once for so many of those searches, which takes about a third of
/// their time. It leaves the rest of the graph as a core.
const SEARCHES_PER_TRY: u64 = 6;
/// The time of Dijkstra's search for each state and for each move, in the time that a pass over a
/// core takes for an edge.
const STATE_COST: u64 = 24;
const MOVE_COST: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// One search from each root.
    Plain,
    Lanes(Isa),
}

/// What a search must find.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// How many pairs are at each distance.
    Counts,
    Distances,
    /// A table's rows, which hold moves too.
    Cells,
}

pub(crate) struct Plan<'a> {
    pub moves: &'a Moves,
    pub direction: Direction,
    pub method: Method,
    /// In batches of `LANES`, each ascending. For cells, all are ascending.
    pub roots: Vec<u32>,
    /// The greatest distance that the trial searches met.
    pub farthest: u32,
    purpose: Purpose,
    pub(super) weights: Option<&'a Weights>,
    /// What the lanes sweep, where there are weights.
    hierarchy: Option<Hierarchy>,
    /// The costs of a lone weighted root, for which the trial search is the whole search.
    only_row: Option<Vec<u64>>,
}

/// One thread's working memory.
pub(super) enum Searching<'a> {
    Plain(Searcher<'a>),
    Lanes(Isa, Box<Levels<'a>>, DistancePlanes),
}

impl<'a> Plan<'a> {
    /// `roots` may come in any order, and more than once.
    pub(crate) fn new(
        purpose: Purpose,
        moves: &'a Moves,
        direction: Direction,
        roots: impl ExactSizeIterator<Item = u32>,
    ) -> Result<Self> {
        let mut plan = Self::plain(purpose, moves, direction, roots)?;
        if plan.roots.len() > 2 * LANE_VISIT_COST && plan.lanes_repay()? {
            plan.method = Method::Lanes(Isa::best());
        }
        Ok(plan)
    }

    fn plain(
        purpose: Purpose,
        moves: &'a Moves,
        direction: Direction,
        roots: impl ExactSizeIterator<Item = u32>,
    ) -> Result<Self> {
        let mut roots = memory::collect(roots)?;
        roots.sort_unstable();
        roots.dedup();
        let (method, weights, hierarchy, only_row) = (Method::Plain, None, None, None);
        Ok(Self {
            moves,
            direction,
            method,
            roots,
            farthest: 0,
            purpose,
            weights,
            hierarchy,
            only_row,
        })
    }

    /// Takes `method` for the cells of an unweighted table, if it can find them.
    pub(crate) fn prefer(&mut self, method: Method) {
        if method == Method::Plain || self.lanes_can_find_cells() {
            self.method = method;
        }
    }

    /// Which path from a source comes first follows from the order of its own queue, which lanes
    /// lack. So they start from targets: the roots, or every state.
    fn lanes_can_find_cells(&self) -> bool {
        self.direction == Direction::Backward || self.roots.len() == self.moves.states()
    }

    fn lanes_repay(&mut self) -> Result<bool> {
        if self.purpose == Purpose::Cells {
            if self.roots.len() < LEAST_LANE_ROWS || !self.lanes_can_find_cells() {
                return Ok(false);
            }
            // Lanes are targets, whichever way the rows run.
            let trial = Trial::of(self.moves, Direction::Backward, &self.roots)?;
            self.farthest = trial.farthest;
            let is_columns = self.direction == Direction::Forward;
            let cost = if is_columns { COLUMN_VISIT_COST } else { ROW_VISIT_COST };
            let fits = is_columns || self.lanes_bytes() <= MEMORY_BUDGET;
            return Ok(fits && trial.lane_visits * cost < trial.plain_visits);
        }
        let mut trial = Trial::of(self.moves, self.direction, &self.roots)?;
        self.farthest = trial.farthest;
        if self.farthest > DEEP && self.roots.len() > LANES {
            group_neighbours(self.moves, &mut self.roots)?;
            trial = Trial::of(self.moves, self.direction, &self.roots)?;
        }
        let fits = self.lanes_bytes() <= MEMORY_BUDGET;
        Ok(fits && trial.lane_visits * LANE_VISIT_COST < trial.plain_visits)
    }

    /// The roots that a thread takes at a time.
    pub(super) fn batch_size(&self) -> usize {
        let share = self.roots.len().div_ceil(rayon::current_num_threads());
        match self.method {
            Method::Plain => (PLAIN_CELLS / self.moves.states()).clamp(1, PLAIN_ROOTS).min(share),
            Method::Lanes(_) if self.weights.is_some() => WEIGHTED_LANES,
            Method::Lanes(_) => LANES,
        }
    }

    /// The memory of one thread's search by lanes.
    fn lanes_bytes(&self) -> usize {
        let states = self.moves.split().states();
        let distances = || DistancePlanes::bytes(states, self.farthest);
        Levels::bytes(states)
            + match self.purpose {
                Purpose::Counts => 0,
                Purpose::Distances => distances(),
                Purpose::Cells => distances() + lanes::rows_bytes(self.moves),
            }
    }

    fn worker_bytes(&self) -> usize {
        if let Some(weights) = self.weights {
            return RowSearch::bytes(weights, self.hierarchy.is_some());
        }
        match self.method {
            Method::Plain => Searcher::bytes(self.moves.states()),
            Method::Lanes(_) => self.lanes_bytes(),
        }
    }

    /// The threads that may work when each needs `more` bytes beside its search. One always may.
    pub(super) fn threads(&self, more: usize) -> usize {
        let batches = self.roots.len().div_ceil(self.batch_size());
        let affordable = MEMORY_BUDGET / (self.worker_bytes() + more);
        rayon::current_num_threads().min(batches).min(affordable).max(1)
    }

    /// The most memory that finding the cells of `striping` takes.
    pub(crate) fn bytes_for(&self, striping: &Striping) -> u64 {
        if self.method != Method::Plain && self.weights.is_none() {
            return match self.direction {
                Direction::Forward => lanes::stripes_bytes(striping, batches_held(striping)),
                Direction::Backward => self.threads(0) as u64 * self.lanes_bytes() as u64,
            };
        }
        let tiles = self.batch_size() * striping.stripes * BLOCK_BYTES;
        let searching = self.threads(tiles) as u64 * (self.worker_bytes() + tiles) as u64;
        // What the contraction frees is mostly too scattered to be given back.
        let contracting = self.hierarchy.as_ref().map_or(0, Hierarchy::peak_bytes);
        searching + contracting
    }

    /// Runs `search` on each batch of roots, with the next of `tasks`. Progress counts roots.
    pub(super) fn each_batch<T>(
        &self,
        progress: &Progress,
        tasks: impl Iterator<Item = T> + Send,
        search: impl Fn(&mut Searching, &[u32], T) -> Result<()> + Sync,
    ) -> Result<()> {
        let worker = || match self.method {
            Method::Plain => Searcher::new(self.moves).map(Searching::Plain),
            Method::Lanes(isa) => {
                let distances =
                    DistancePlanes::new(self.moves.split().states(), 2 * self.farthest)?;
                Ok(Searching::Lanes(isa, Box::new(Levels::new(self.moves)?), distances))
            }
        };
        self.share_batches(progress, tasks, worker, search)
    }

    fn share_batches<T, W>(
        &self,
        progress: &Progress,
        tasks: impl Iterator<Item = T> + Send,
        worker: impl Fn() -> Result<W> + Sync,
        search: impl Fn(&mut W, &[u32], T) -> Result<()> + Sync,
    ) -> Result<()> {
        let meter = progress.start(self.roots.len() as u64);
        let batches = self.roots.chunks(self.batch_size()).zip(tasks);
        share_out(self.threads(0), batches, worker, |worker, (roots, task)| {
            search(worker, roots, task)?;
            meter.add(roots.len() as u64)
        })
    }
}

impl<'a> Plan<'a> {
    /// As `new`, for a weighted graph. It takes `method` if one is given. The lanes need the graph
    /// contracted, which is done here, and which `progress` may cancel.
    pub(crate) fn weighted(
        moves: &'a Moves,
        weights: &'a Weights,
        direction: Direction,
        roots: impl ExactSizeIterator<Item = u32>,
        method: Option<Method>,
        progress: &Progress,
    ) -> Result<Self> {
        let plain = Self::plain(Purpose::Cells, moves, direction, roots)?;
        let mut plan = Self { weights: Some(weights), ..plain };
        let (lists, threads) = (weights.split().lists(direction), rayon::current_num_threads());
        let may_repay = || -> Result<bool> {
            let least = LEAST_SEARCHES * threads;
            Ok(plan.roots.len() >= least
                && RowSearch::bytes(weights, true) <= MEMORY_BUDGET
                && whole_searches(moves, direction, &plan.roots)? >= least)
        };
        plan.method = match method {
            None if may_repay()? => Method::Lanes(Isa::best()),
            _ => method.unwrap_or(Method::Plain),
        };
        if plan.method == Method::Plain {
            return Ok(plan);
        }
        let (states, meter) = (moves.states() as u64, progress.start(0));
        let tries = (plan.roots.len() / threads) as u64 / SEARCHES_PER_TRY + 1;
        let most_work = tries * (states + moves.len() as u64);
        let hierarchy =
            contract(&without_detours(lists, &meter)?, weights.bound, most_work, &meter)?;
        let core = hierarchy.core_size();
        plan.hierarchy = Some(hierarchy);
        // A core with long paths takes too many passes, which one batch shows.
        if method.is_none() && core > 0 {
            let batch = &plan.roots[..WEIGHTED_LANES.min(plan.roots.len())];
            let search_cost = STATE_COST * states + MOVE_COST * moves.len() as u64;
            let most_passes = batch.len() as u64 * search_cost / core;
            if !plan.row_search(weights)?.settles(batch, most_passes) {
                (plan.method, plan.hierarchy) = (Method::Plain, None);
            }
        }
        Ok(plan)
    }

    /// The greatest cost that trial searches find, for a plan that `weighted` made.
    pub(crate) fn try_costs(&mut self, weights: &Weights) -> Result<u64> {
        let [root] = self.roots[..] else {
            let all = 0..weights.states() as u32;
            return dearest_between((self.moves, weights), self.direction, &self.roots, all);
        };
        let (mut search, direction) = (Dijkstra::new(weights.split().states())?, self.direction);
        search.row(weights.split().lists(direction), self.moves.near_end(direction, root))?;
        // A zone's way round to itself is no path.
        let costs = search.costs;
        let round_trip = self.moves.near_end(direction.reversed(), root) as usize;
        let others = costs.iter().enumerate().filter(|&(state, _)| state != round_trip);
        let dearest = others.map(|(_, &cost)| cost).filter(|&cost| cost != NO_COST).max();
        self.only_row = Some(costs);
        Ok(dearest.unwrap_or(0))
    }

    /// As `each_batch`, for a plan that `weighted` made.
    pub(super) fn each_weighted_batch<T>(
        &self,
        progress: &Progress,
        tasks: impl Iterator<Item = T> + Send,
        search: impl Fn(&mut RowSearch, &[u32], T) -> Result<()> + Sync,
    ) -> Result<()> {
        let weights = self.weights.expect("the plan is a weighted one");
        self.share_batches(progress, tasks, || self.row_search(weights), |w, r, t| search(w, r, t))
    }

    pub(super) fn row_search(&self, weights: &'a Weights) -> Result<RowSearch<'_>> {
        let lanes = match (&self.hierarchy, self.method) {
            (Some(hierarchy), Method::Lanes(isa)) => Some((hierarchy, isa)),
            _ => None,
        };
        RowSearch::new((self.moves, weights), self.direction, lanes, self.only_row.as_deref())
    }
}

/// Calls `visit`, from any thread and in no set order, with each of `roots` and its row: the cost
/// of each state from the root, or going backward to it. Progress counts distinct roots.
pub(crate) fn each_row(
    (moves, weights): (&Moves, &Weights),
    direction: Direction,
    roots: impl ExactSizeIterator<Item = u32>,
    progress: &Progress,
    visit: impl Fn(State, &[u64]) -> Result<()> + Sync,
) -> Result<()> {
    let plan = Plan::weighted(moves, weights, direction, roots, None, progress)?;
    plan.each_weighted_batch(progress, repeat(()), |search, roots, ()| {
        search.rows(roots, RowKind::Costs, &mut |place, row| visit(State(roots[place]), row))
    })
}

/// The batches of columns that may exist at once: a stripe that is being written, and meanwhile
/// another stripe or, if the budget allows, a batch for each thread.
pub(super) fn batches_held(striping: &Striping) -> usize {
    let per_stripe = striping.columns(0).len().div_ceil(LANES);
    let affordable = |&held: &usize| lanes::stripes_bytes(striping, held) <= MEMORY_BUDGET as u64;
    let held = (2 * per_stripe..=per_stripe + rayon::current_num_threads()).rfind(affordable);
    held.unwrap_or(2 * per_stripe).min(striping.states.div_ceil(LANES))
}

/// The most time that lanes take for the distances of `roots`, in visits of a search for one pair.
pub(super) fn lanes_cost(states: usize, roots: usize, farthest: u32) -> u64 {
    let levels = u64::from(farthest + 1).min(LANES as u64);
    roots.div_ceil(LANES) as u64 * states as u64 * levels * PAIR_VISIT_COST
}

/// Makes each batch the roots nearest to one of them, whichever way the moves go.
fn group_neighbours(moves: &Moves, roots: &mut [u32]) -> Result<()> {
    let seeds = memory::collect(roots.iter().copied())?;
    let mut waiting = memory::filled(moves.states(), false)?;
    seeds.iter().for_each(|&root| waiting[root as usize] = true);
    // By state: the last batch, counted from 1, whose search met it.
    let mut met = memory::filled(moves.states(), 0)?;
    let mut queue = memory::filled(moves.states(), 0)?;
    let mut seeds = seeds.into_iter();
    for (number, batch) in (1u32..).zip(roots.chunks_mut(LANES)) {
        let (mut head, mut tail, mut filled) = (0, 0, 0);
        while filled < batch.len() {
            if head == tail {
                let Some(seed) = seeds.find(|&root| waiting[root as usize]) else { break };
                (queue[tail], met[seed as usize]) = (seed, number);
                tail += 1;
            }
            let state = queue[head];
            head += 1;
            if std::mem::take(&mut waiting[state as usize]) {
                batch[filled] = state;
                filled += 1;
            }
            for direction in [Direction::Forward, Direction::Backward] {
                for &neighbour in moves.lists(direction).of(state as usize) {
                    if std::mem::replace(&mut met[neighbour as usize], number) != number {
                        queue[tail] = neighbour;
                        tail += 1;
                    }
                }
            }
        }
        batch.sort_unstable();
    }
    Ok(())
}
