//! Answers with no table, by a search for each pair or for each group of pairs.

mod batch;
mod meet;
mod pairs;
mod trace;
mod weighted;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::Result;
use crate::format::Direction::Forward;
use crate::format::header::DefaultAnswer;
use crate::graph::Graph;
use crate::graph::moves::CostColumn;
use crate::label::{Label, LabelKind, LabelList, Labels, Pair, State, TextList};
use crate::pathfinder::{Description, Pathfinder, SecondCost, Successor};
use crate::puzzle::{Puzzle, RuledStates};
use crate::route::{Routes, ShortestPaths};
use batch::{BATCH_PAIRS, BATCH_PLACES};
use pairs::{MoveSource, PairSolver};

/// Finds by search what the whole table of a graph would hold, ties included.
///
/// It suits a graph that is too large for a whole table, or too few queries to pay for one. It
/// dereferences to a [`Pathfinder`], which has the questions. Once its searches have taken about
/// as long as hub lists would, it makes those in memory, if the graph has small ones.
///
/// ```
/// use hoptable::search::Solver;
///
/// let solver = Solver::for_puzzle("primes-6".parse()?)?;
/// let (source, target) = (solver.state(440497)?, solver.state(995833)?);
/// assert_eq!(solver.distance(source, target)?, Some(12));
/// # Ok::<(), hoptable::Error>(())
/// ```
pub struct Solver {
    description: Description,
    /// Those of a built-in puzzle. A graph has its own.
    labels: LabelList,
    pairs: PairSolver,
    /// The places that a path of the last batch took on average.
    usual_places: AtomicUsize,
}

impl Solver {
    /// A solver of `graph`, which it may share with others.
    pub fn new(graph: impl Into<Arc<Graph>>) -> Self {
        let graph = graph.into();
        let second_cost = |column: &CostColumn| SecondCost {
            name: column.name.clone(),
            decimals: column.decimals,
        };
        let description = Description {
            moves: graph.moves.len() as u64,
            weights: graph.weights.as_ref().map(|weights| weights.scale),
            zones: graph.zones().collect(),
            second_costs: graph.moves.second_costs.iter().map(second_cost).collect(),
            ..describe(&graph.puzzle, &graph.labels, graph.names.clone(), graph.default_answer)
        };
        Self::of(description, LabelList::Numbers(Vec::new()), MoveSource::Graph(graph))
    }

    /// A solver of a built-in puzzle. It works moves out as it needs them, so it starts far sooner
    /// than a solver of the puzzle's graph.
    pub fn for_puzzle(puzzle: Puzzle) -> Result<Self> {
        let RuledStates { labels, names, default_answer, rules } = puzzle.definition()?;
        let description = describe(&puzzle.to_string(), &labels, names, default_answer);
        Ok(Self::of(description, labels, MoveSource::Rules(rules)))
    }

    fn of(description: Description, labels: LabelList, source: MoveSource) -> Self {
        let pairs = PairSolver::new(source, description.names().len() > 0);
        Self { description, labels, pairs, usual_places: AtomicUsize::new(0) }
    }

    fn labels(&self) -> Labels<'_> {
        self.pairs.graph().map_or(&self.labels, |graph| &graph.labels).view()
    }

    /// The move at `rank` among those of `from`, which leads to the split state `to`.
    fn successor(&self, from: u32, rank: usize, to: u32) -> Successor {
        let first =
            self.pairs.graph().map_or(0, |graph| graph.moves.lists(Forward).first[from as usize]);
        let number = first + rank as u32;
        let edges = self.pairs.weights().map(|weights| &weights.lists(Forward).entries);
        Successor {
            to: State(self.pairs.unsplit(to)),
            name: self.pairs.rules().name(from, rank),
            cost: edges.map_or(1, |edges| edges[number as usize].cost),
            number,
        }
    }
}

fn describe(
    name: &str,
    labels: &LabelList,
    move_names: TextList,
    default_answer: DefaultAnswer,
) -> Description {
    Description {
        name: name.into(),
        states: labels.view().len() as u32,
        has_number_labels: labels.view().kind() == LabelKind::Number,
        move_names,
        default_answer,
        most_steps: labels.view().len() - 1,
        batch_pairs: BATCH_PAIRS,
        ..Description::default()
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
        let mut ends = Vec::new();
        self.pairs.neighbours().gather(Forward, &[state.0], &mut ends)?;
        moves.clear();
        moves.extend(
            ends.into_iter().enumerate().map(|(rank, to)| self.successor(state.0, rank, to)),
        );
        Ok(())
    }

    fn costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        let mut batches = pairs.chunks(BATCH_PAIRS).zip(costs.chunks_mut(BATCH_PAIRS));
        batches.try_for_each(|(pairs, costs)| self.pairs.find_costs(pairs, costs))
    }

    fn stored_labels(&self) -> Result<Option<Labels<'_>>> {
        Ok(Some(self.labels()))
    }

    fn second_cost(&self, column: usize, number: u32) -> Result<u64> {
        let units = |graph: &Graph| graph.moves.second_costs[column].units[number as usize];
        Ok(self.pairs.graph().map_or(0, units))
    }

    fn find_routes(&self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        routes.clear();
        let mut count = pairs.len().min(BATCH_PAIRS);
        while count > 0 {
            count = count.min(BATCH_PLACES / 2 / self.usual_places.load(Relaxed).max(1)).max(1);
            let (usual_places, fitted) =
                self.pairs.find_routes(&pairs[..count], self.description.names(), routes)?;
            self.usual_places.store(usual_places, Relaxed);
            count = if fitted { 0 } else { count / 2 };
        }
        Ok(())
    }

    fn find_all_paths(&self, pair: Pair, paths: &mut ShortestPaths) -> Result<()> {
        self.pairs.with_search(|search| {
            let before = search.work();
            self.pairs.find_all(search, pair, paths)?;
            self.pairs.note_work(search.work() - before, 1);
            Ok(())
        })
    }

    fn move_between(
        &self,
        (from, to): Pair,
        moves: &mut Vec<Successor>,
    ) -> Result<Option<Successor>> {
        // A graph finds those moves without reading all that leave a state.
        if let Some(graph) = self.pairs.graph() {
            let ranks = graph.moves.ranks(from.0, to.0);
            moves.clear();
            moves.extend(ranks.map(|rank| self.successor(from.0, rank as usize, to.0)));
        } else {
            self.successors(from, moves)?;
        }
        Ok(moves.iter().filter(|step| step.to == to).min_by_key(|step| step.cost).copied())
    }
}

impl Deref for Solver {
    type Target = dyn Pathfinder;

    fn deref(&self) -> &dyn Pathfinder {
        self
    }
}

impl AsRef<dyn Pathfinder> for Solver {
    fn as_ref(&self) -> &dyn Pathfinder {
        self
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests;
