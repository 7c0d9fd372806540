//! Answers one pair after another, by the quickest way that there is so far.
//!
//! Searching comes first. Once it has taken about as long as an index would, one is made: a list of
//! a built-in puzzle's moves, or a graph's hub lists, after which no pair needs a search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use hashbrown::HashSet;

use super::meet::{Goal, Meeting, StepSearch};
use super::weighted::CostSearch;
use crate::error::Result;
use crate::format::Direction::Forward;
use crate::graph::Graph;
use crate::graph::moves::Moves;
use crate::graph::rules::{ListedRules, Neighbours, Rules};
use crate::graph::weights::Weights;
use crate::label::{Pair, State};
use crate::parallel::Spares;
use crate::route::{NO_COST, NO_PATH, Routes, ShortestPaths};
use crate::search::hubs::{HubBudget, HubLists, HubPlan};
use crate::search::plan::MEMORY_BUDGET;
use crate::{Progress, memory};

/// Work is counted in the moves that Dijkstra's search tries in the same time. The hub lists of
/// roads take about as long as this many searches of the whole graph, so they are first tried then.
const HUB_LISTS_SEARCHES: u64 = 40;
/// With longer lists on average, a look-up would gain little on a search.
const MOST_HUBS: u64 = 1024;
/// The work of a look-up in hub lists. A search that takes less is no reason to make them.
const LOOK_UP_WORK: u64 = 16;
/// How many times the work must grow before hub lists are tried again.
const PATIENCE: u64 = 2;

/// Where the moves come from.
pub(super) enum MoveSource {
    Graph(Arc<Graph>),
    Rules(Box<dyn Rules>),
}

/// One thread's working memory.
pub(super) enum PairSearch {
    Steps(StepSearch),
    Costs(CostSearch),
}

impl PairSearch {
    pub(super) fn work(&self) -> u64 {
        match self {
            Self::Steps(search) => search.work,
            Self::Costs(search) => search.work,
        }
    }
}

pub(super) struct PairSolver {
    source: MoveSource,
    has_names: bool,
    pub searches: Spares<PairSearch>,
    /// The work so far, and that at which an index is next tried.
    work: AtomicU64,
    enough: AtomicU64,
    pub listed_rules: OnceLock<ListedRules>,
    pub hub_lists: OnceLock<HubLists>,
    /// Made when lanes first need them, if the rules have none. `None` if memory was refused.
    moves: OnceLock<Option<Moves>>,
}

impl PairSolver {
    pub(super) fn new(source: MoveSource, has_names: bool) -> Self {
        let enough = match &source {
            MoveSource::Graph(graph) => HUB_LISTS_SEARCHES * whole_search(graph),
            // Listing follows the moves of every state once.
            MoveSource::Rules(rules) if !rules.is_cheap() => rules.states() as u64 / 2,
            MoveSource::Rules(_) => u64::MAX,
        };
        let (work, listed_rules, hub_lists, moves) = Default::default();
        let (searches, enough) = (Spares::new(), enough.into());
        Self { source, has_names, searches, work, enough, listed_rules, hub_lists, moves }
    }

    pub(super) fn graph(&self) -> Option<&Graph> {
        match &self.source {
            MoveSource::Graph(graph) => Some(graph),
            MoveSource::Rules(_) => None,
        }
    }

    /// The split moves, and their weights.
    pub(super) fn rules(&self) -> &dyn Rules {
        match &self.source {
            MoveSource::Graph(graph) => graph.moves.split(),
            MoveSource::Rules(rules) => &**rules,
        }
    }

    pub(super) fn weights(&self) -> Option<&Weights> {
        Some(self.graph()?.weights.as_ref()?.split())
    }

    /// The fastest way to the split moves that there is so far.
    pub(super) fn neighbours(&self) -> &dyn Neighbours {
        self.listed_rules.get().map_or(self.rules() as &dyn Neighbours, |lists| lists)
    }

    /// The moves as the lane engine takes them, if there is memory.
    pub(super) fn whole_moves(&self) -> Option<&Moves> {
        let list = || self.moves.get_or_init(|| Moves::of_rules(self.rules()).ok()).as_ref();
        self.graph().map(|graph| &graph.moves).or_else(list)
    }

    /// The split state at which the paths to `state` end.
    pub(super) fn entrance(&self, state: u32) -> u32 {
        self.graph().map_or(state, |graph| graph.moves.entrance(state))
    }

    pub(super) fn unsplit(&self, state: u32) -> u32 {
        self.graph().map_or(state, |graph| graph.moves.unsplit(state))
    }

    /// The ends of `pair` among the split states.
    fn ends(&self, (source, target): Pair) -> [u32; 2] {
        [source.0, if source == target { source.0 } else { self.entrance(target.0) }]
    }

    /// Lends `work` a search's memory, which is kept for the next.
    pub(super) fn with_search<T>(
        &self,
        work: impl FnOnce(&mut PairSearch) -> Result<T>,
    ) -> Result<T> {
        let make = || match self.weights() {
            Some(weights) => CostSearch::new(weights.states()).map(PairSearch::Costs),
            None => StepSearch::new(self.rules().states()).map(PairSearch::Steps),
        };
        self.searches.lend(make, work)
    }

    /// Notes the `work` that so many `pairs` took. The thread that finds it enough makes an index,
    /// and the others search on meanwhile.
    pub(super) fn note_work(&self, work: u64, pairs: usize) {
        let enough = self.enough.load(Relaxed);
        if enough == u64::MAX {
            return;
        }
        let work = work.saturating_sub(self.graph().map_or(0, |_| LOOK_UP_WORK * pairs as u64));
        let total = self.work.fetch_add(work, Relaxed) + work;
        if total < enough || self.enough.swap(u64::MAX, Relaxed) == u64::MAX {
            return;
        }
        // With no memory for an index, searches still give the answers.
        match &self.source {
            MoveSource::Rules(rules) => {
                drop(ListedRules::new(&**rules).map(|l| self.listed_rules.set(l)))
            }
            MoveSource::Graph(graph) => match hub_lists(graph, total / whole_search(graph)) {
                Ok(Some(lists)) => drop(self.hub_lists.set(lists)),
                Ok(None) => self.enough.store(PATIENCE * self.work.load(Relaxed), Relaxed),
                Err(_) => {}
            },
        }
    }

    /// The cost of the shortest paths of `pair`, or `NO_COST`.
    pub(super) fn cost(&self, search: &mut PairSearch, pair: Pair) -> Result<u64> {
        if let Some(lists) = self.hub_lists.get() {
            let mut cost = [NO_COST];
            lists.costs(&[pair], &mut cost);
            return Ok(cost[0]);
        }
        Ok(match search {
            PairSearch::Costs(search) => {
                search.meet(self.weights().expect("it has weights"), self.ends(pair))?
            }
            PairSearch::Steps(search) => {
                let meeting = search.meet(self.neighbours(), self.ends(pair), Goal::Distance)?;
                meeting.map_or(NO_COST, |_| Meeting::distance(meeting).into())
            }
        })
    }

    /// Adds the first shortest path of `pair` to `routes`.
    pub(super) fn push_route(
        &self,
        search: &mut PairSearch,
        pair: Pair,
        routes: &mut Routes,
    ) -> Result<()> {
        let states = match search {
            PairSearch::Steps(search) if self.hub_lists.get().is_none() => {
                let meeting = search.meet(self.neighbours(), self.ends(pair), Goal::FirstPath)?;
                let (states, names) = routes.push(Meeting::distance(meeting))?;
                if let Some(meeting) = meeting {
                    let named = self.has_names.then(|| self.rules());
                    search.trace(self.neighbours(), named, meeting, (states, names))?;
                }
                states
            }
            _ => {
                let mut steps = Vec::new();
                let mut add = |from, rank, _| memory::push(&mut steps, (from, rank));
                let has_path = self.follow(search, pair, Goal::FirstPath, &mut add)?;
                let (states, names) =
                    routes.push(if has_path { steps.len() as u32 } else { NO_PATH })?;
                for (place, (from, rank)) in steps.into_iter().enumerate() {
                    (states[place], names[place]) = (from, self.rules().name(from, rank));
                }
                states
            }
        };
        if let Some(last) = states.last_mut() {
            *last = pair.1.0;
        }
        Ok(())
    }

    /// Replaces `paths` with every shortest path of `pair`.
    pub(super) fn find_all(
        &self,
        search: &mut PairSearch,
        pair: Pair,
        paths: &mut ShortestPaths,
    ) -> Result<()> {
        paths.reset(pair.0.0, true);
        let mut add = |from, rank, to| {
            paths.add_move(from, rank as u32, self.unsplit(to), self.rules().name(from, rank))
        };
        let has_path = match search {
            PairSearch::Steps(search) if self.hub_lists.get().is_none() => {
                let meeting = search.meet(self.neighbours(), self.ends(pair), Goal::AllPaths)?;
                let trace = |meeting| search.trace_all(self.neighbours(), meeting, &mut add);
                meeting.map(trace).transpose()?.is_some()
            }
            _ => self.follow(search, pair, Goal::AllPaths, &mut add)?,
        };
        if has_path {
            paths.finish()
        } else {
            paths.reset(pair.0.0, false)
        }
        Ok(())
    }

    /// Calls `add` with the origin, the rank and the end of each move of the first shortest path in
    /// turn, or of them all. Says whether there is a path. It is for weights or hub lists.
    fn follow(
        &self,
        search: &mut PairSearch,
        pair: Pair,
        goal: Goal,
        add: &mut dyn FnMut(u32, usize, u32) -> Result<()>,
    ) -> Result<bool> {
        let ends = self.ends(pair);
        if let (PairSearch::Costs(search), Some(weights), None) =
            (&mut *search, self.weights(), self.hub_lists.get())
        {
            if search.meet(weights, ends)? == NO_COST {
                return Ok(false);
            }
            search.mark_paths(weights)?;
            self.walk(ends, goal, |state, spent| Ok(search.is_on_path(state, spent)), add)?;
            return Ok(true);
        }
        let least = self.cost(search, pair)?;
        let is_on_path = |state, spent: u64| match state {
            _ if state == ends[1] => Ok(spent == least),
            _ if spent >= least || self.unsplit(state) != state => Ok(false),
            _ => Ok(self.cost(search, (State(state), pair.1))? == least - spent),
        };
        if least != NO_COST {
            self.walk(ends, goal, is_on_path, add)?;
        }
        Ok(least != NO_COST)
    }

    /// Goes from `source` along the moves that `is_on_path` passes, given their end and the cost so far.
    fn walk(
        &self,
        [source, target]: [u32; 2],
        goal: Goal,
        mut is_on_path: impl FnMut(u32, u64) -> Result<bool>,
        add: &mut dyn FnMut(u32, usize, u32) -> Result<()>,
    ) -> Result<()> {
        let departures = self.rules().listed().expect("a graph's moves are listed").lists(Forward);
        let edges = self.weights().map(|weights| &weights.lists(Forward).entries);
        let (mut waiting, mut met) = (vec![(source, 0)], HashSet::new());
        while let Some((from, spent)) = waiting.pop() {
            if from == target {
                continue;
            }
            for (rank, number) in departures.numbers(from as usize).enumerate() {
                let to = departures.entries[number];
                let spent = spent + edges.map_or(1, |edges| edges[number].cost);
                if !is_on_path(to, spent)? {
                    continue;
                }
                add(from, rank, to)?;
                if goal == Goal::FirstPath {
                    waiting.push((to, spent));
                    break;
                } else if met.insert(to) {
                    memory::push(&mut waiting, (to, spent))?;
                }
            }
        }
        Ok(())
    }
}

/// The work of a search of all of `graph`.
fn whole_search(graph: &Graph) -> u64 {
    (graph.moves.states() + graph.moves.len()) as u64
}

/// The hub lists of `graph`, unless they would take longer than so many `searches` of it all.
pub(super) fn hub_lists(graph: &Graph, searches: u64) -> Result<Option<HubLists>> {
    let (mean_length, progress) = (MOST_HUBS.min(2 * searches), Progress::default());
    let budget = HubBudget { mean_length, bytes: MEMORY_BUDGET as u64, searches };
    let plan = HubPlan::new(&graph.moves, graph.weights.as_ref(), budget, &progress)?;
    plan.map_or(Ok(None), |plan| plan.build(&progress))
}
