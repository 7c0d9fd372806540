//! Answers with no table, by a search for each pair or for each group of pairs.

mod batch;
mod lists;
mod meet;
mod sweeps;
mod trace;

use std::fmt;
use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::error::Result;
use crate::graph::Graph;
use crate::graph::moves::Moves;
use crate::graph::rules::{Neighbours, Rules};
use crate::graph::weights::Weights;
use crate::label::{LabelKind, Labels, Texts};
use crate::parallel::Spares;
use crate::pathfinder::{Description, Pathfinder};
use crate::puzzle::{Definition, Puzzle};
use crate::search::weighted::pairs::PairFinder;
use lists::ListedRules;
use meet::PairSearch;

/// Finds by search what the whole table of a graph would hold, ties included.
///
/// It suits a graph that is too large for a whole table, or too few queries to pay for one. It
/// dereferences to a [`Pathfinder`], which has the questions.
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
    definition: Definition,
    weights: Option<Weights>,
    /// Made once searching has cost a fair part of what they do. `None` if memory was refused.
    lists: OnceLock<Option<ListedRules>>,
    /// Made when lanes first need them, if the rules have none. `None` likewise.
    listed: OnceLock<Option<Moves>>,
    /// States whose moves have been followed.
    work: AtomicU64,
    /// The places that a path of the last batch took on average.
    usual_places: AtomicUsize,
    searches: Spares<PairSearch>,
}

impl Solver {
    /// A solver of `graph`.
    pub fn new(graph: Graph) -> Self {
        let Graph { puzzle, labels, names, moves, weights, default_answer } = graph;
        let definition = Definition { labels, names, default_answer, rules: Box::new(moves) };
        Self::of(puzzle, definition, weights)
    }

    /// A solver of a built-in puzzle. It works moves out as it needs them, so it starts far sooner
    /// than a solver of the puzzle's graph.
    pub fn for_puzzle(puzzle: Puzzle) -> Result<Self> {
        Ok(Self::of(puzzle.to_string(), puzzle.definition()?, None))
    }

    fn of(name: String, definition: Definition, weights: Option<Weights>) -> Self {
        let labels = definition.labels.view();
        let description = Description {
            name,
            states: labels.len() as u32,
            moves: definition.rules.listed().map_or(0, |moves| moves.len() as u64),
            has_number_labels: labels.kind() == LabelKind::Number,
            move_names: definition.names.clone(),
            default_answer: definition.default_answer,
            weights: weights.as_ref().map(|weights| weights.scale),
            rows_are_targets: weights.is_some(),
            most_steps: labels.len() - 1,
            batch_pairs: batch::BATCH_PAIRS,
            ..Description::default()
        };
        let (lists, listed, work, usual_places) = Default::default();
        let searches = Spares::new();
        Self { description, definition, weights, lists, listed, work, usual_places, searches }
    }

    fn labels(&self) -> Labels<'_> {
        self.definition.labels.view()
    }

    /// Empty if moves have no names.
    fn names(&self) -> Texts<'_> {
        self.definition.names.view()
    }

    /// What finds its paths, if its moves have weights.
    fn weighted(&self) -> Option<PairFinder<'_>> {
        Some(PairFinder { weights: self.weights.as_ref()?, moves: self.rules().listed()? })
    }

    fn rules(&self) -> &dyn Rules {
        &*self.definition.rules
    }

    /// The fastest way to the moves that there is so far.
    fn neighbours(&self) -> &dyn Neighbours {
        match self.lists.get() {
            Some(Some(lists)) => lists,
            _ => self.rules(),
        }
    }

    /// The moves for the next search. Listing follows those of every state once, so it waits until
    /// searches have followed half as many.
    fn neighbours_after(&self, search: &mut PairSearch) -> &dyn Neighbours {
        let (rules, work) = (self.rules(), search.work - search.reported);
        if self.lists.get().is_none() && !rules.is_cheap() {
            search.reported = search.work;
            let (before, enough) = (self.work.fetch_add(work, Relaxed), rules.states() as u64 / 2);
            // One thread lists, and the others search on.
            if before <= enough && enough < before + work {
                self.lists.get_or_init(|| ListedRules::new(rules).ok());
            }
        }
        self.neighbours()
    }

    /// Lends `work` a search's memory, which is kept for the next.
    fn with_search<T>(&self, work: impl FnOnce(&mut PairSearch) -> Result<T>) -> Result<T> {
        self.searches.lend(|| PairSearch::new(self.labels().len()), work)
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
