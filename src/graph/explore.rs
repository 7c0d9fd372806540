//! Builds a graph from start states and a successor function.

use std::collections::VecDeque;
use std::fmt::{self, Display, Write};
use std::hash::Hash;

use super::Graph;
use super::labels::{LabelStore, normalised};
use super::move_details::{GivenMoves, MoveDetails, check_states};
use super::moves_builder::MovesBuilder;
use super::state_numbers::StateNumbers;
use crate::error::{Error, Result};
use crate::{Progress, Weight};

/// States and moves between two reports of progress.
const REPORTED: u64 = 1 << 12;
/// Moves whose ends are looked up together, so that their waits for memory overlap.
const LOOKED_UP: usize = 256;

/// Makes the [`Graph`] of all that can be reached from some states, up to the
/// [limits](crate::limits).
///
/// A state's label is what it displays, read as by [`GraphBuilder`](super::GraphBuilder). Two states may not display
/// alike.
///
/// ```
/// use hoptable::graph::Explorer;
///
/// let line = Explorer::new().explore([0u32], |&at, moves| {
///     let near = [at.wrapping_sub(1), at + 1, 2 * at];
///     near.into_iter().filter(|&to| to <= 300_000).try_for_each(|to| moves.add(to))
/// })?;
/// assert_eq!(line.states().len(), 300_001);
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Explorer {
    decimals: Option<u32>,
    progress: Progress,
}

impl Explorer {
    /// An explorer that reports to nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the decimals of weights, as [`GraphBuilder::decimals`](super::GraphBuilder::decimals) does.
    #[must_use]
    pub fn decimals(self, decimals: impl Into<Option<u32>>) -> Self {
        Self { decimals: decimals.into(), ..self }
    }

    /// Sets who hears how many states have been explored, and may cancel. The total is unknown.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Calls `successors` once for each state that can be reached from `starts`, to add its moves.
    /// Their order breaks ties between shortest paths. Its first error ends the work.
    pub fn explore<S, E>(
        &self,
        starts: impl IntoIterator<Item = S>,
        mut successors: impl FnMut(&S, &mut Successors<S>) -> Result<(), E>,
    ) -> Result<Graph, E>
    where
        S: Clone + Eq + Hash + Display,
        E: From<Error>,
    {
        let mut details = MoveDetails::default();
        details.decimals = self.decimals;
        let mut found = Successors {
            numbers: StateNumbers::new()?,
            labels: LabelStore::default(),
            label: String::new(),
            details,
            moves: MovesBuilder::new(),
            waiting: VecDeque::new(),
            from: 0,
            ended: 0,
            added: 0,
        };
        for start in starts {
            let hash = found.numbers.hash(&start);
            if found.numbers.find(hash, &start).is_none() {
                found.add_state(hash, start)?;
            }
        }
        let (meter, mut unreported) = (self.progress.start(0), 0);
        while let Some(state) = found.numbers.states.get(found.from).cloned() {
            successors(&state, &mut found)?;
            (found.from, unreported) = (found.from + 1, unreported + 1);
            if found.from == found.labels.len() {
                found.look_up()?;
            }
            if unreported + found.added >= REPORTED || found.from == found.labels.len() {
                meter.add(unreported)?;
                (unreported, found.added) = (0, 0);
            }
        }
        found.end_states(found.from)?;
        drop(found.numbers);
        let labels = found.labels.into_sorted(false)?;
        Ok(Graph::of_parts(found.details.finish(labels, GivenMoves::ByState(found.moves))?))
    }
}

/// A move whose end has not been looked up.
struct WaitingMove<S> {
    from: usize,
    to: S,
    hash: u64,
    name: u32,
}

/// Takes the moves of the state that an [`Explorer`] is at. Every move has a name or none has,
/// and likewise a weight.
///
/// Moves are looked up a few hundred at a time, so the error for a bad label or for too many states
/// may come from a later call than the one that added the state.
pub struct Successors<S> {
    /// A state's number is its turn to be explored.
    numbers: StateNumbers<S>,
    labels: LabelStore,
    label: String,
    details: MoveDetails,
    moves: MovesBuilder,
    waiting: VecDeque<WaitingMove<S>>,
    /// The state at hand, and how many states `moves` has gone past.
    from: usize,
    ended: usize,
    /// Moves since the last report.
    added: u64,
}

impl<S: Clone + Eq + Hash + Display> Successors<S> {
    /// Adds a move with no name.
    pub fn add(&mut self, next: S) -> Result<()> {
        self.link(next, None, None)
    }

    /// Adds a named move.
    pub fn add_named(&mut self, name: &str, next: S) -> Result<()> {
        self.link(next, Some(name), None)
    }

    /// Adds a move with a weight and no name. One that weighs [`Weight::INFINITY`] is no move.
    pub fn add_weighted(&mut self, next: S, weight: Weight) -> Result<()> {
        self.link(next, None, Some(weight))
    }

    /// Adds a named move with a weight.
    pub fn add_named_weighted(&mut self, name: &str, next: S, weight: Weight) -> Result<()> {
        self.link(next, Some(name), Some(weight))
    }

    #[inline]
    fn link(&mut self, to: S, name: Option<&str>, weight: Option<Weight>) -> Result<()> {
        self.added += 1;
        // What only a closed move leads to is not reached.
        let Some(name) = self.details.admit(name, weight, &[])? else { return Ok(()) };
        self.waiting.push_back(WaitingMove {
            from: self.from,
            hash: self.numbers.hash(&to),
            to,
            name,
        });
        if self.waiting.len() < LOOKED_UP { Ok(()) } else { self.look_up() }
    }

    /// A move that fails stays waiting, so that no graph is made without it.
    fn look_up(&mut self) -> Result<()> {
        self.numbers.fetch(self.waiting.iter().map(|step| step.hash));
        while let Some(&WaitingMove { from, ref to, hash, name }) = self.waiting.front() {
            let to = match self.numbers.find(hash, to) {
                Some(known) => known,
                None => self.add_state(hash, to.clone())?,
            };
            self.end_states(from)?;
            self.moves.add(to, name)?;
            self.waiting.pop_front();
        }
        Ok(())
    }

    /// Notes that the first `count` states have all their moves.
    #[inline]
    fn end_states(&mut self, count: usize) -> Result<()> {
        while self.ended < count {
            self.moves.end_state()?;
            self.ended += 1;
        }
        Ok(())
    }

    /// Labels that are alike are found when all are sorted, which spares a second table.
    fn add_state(&mut self, hash: u64, state: S) -> Result<u32> {
        if let Err(too_many) = check_states(self.labels.len() + 1) {
            return Err(self.labels.clone().into_sorted(false).err().unwrap_or(too_many));
        }
        self.label.clear();
        // A state that fails to display is left with no label, which is refused.
        write!(self.label, "{state}").unwrap_or_else(|_| self.label.clear());
        normalised((*self.label).into(), |label| self.labels.push(label, "label"))?;
        self.numbers.insert(hash, state)
    }
}

impl<S> fmt::Debug for Successors<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Successors").field("states", &self.labels.len()).finish_non_exhaustive()
    }
}

impl Graph {
    /// The graph of all that can be reached from `start`.
    ///
    /// `successors` gives a state's moves, each a name and the state that it leads to. Their order
    /// breaks ties between shortest paths. A state's label is what it displays: numbers if all are
    /// plain digits with no leading zero, and otherwise text.
    ///
    /// It fails past 16,777,216 states, if two states display alike, or if a label or name is empty,
    /// over 1,024 bytes, padded with spaces or has a control character. An [`Explorer`] has more choices.
    ///
    /// ```
    /// use hoptable::{Generator, Graph, Table};
    ///
    /// let clock = Graph::explore(0, |&hour| [("+1", (hour + 1) % 12), ("+5", (hour + 5) % 12)])?;
    /// let table = Table::from_bytes(Generator::new().build(&clock)?)?;
    /// let moves = table.moves(table.state(0)?, table.state(11)?)?;
    /// assert_eq!(moves, Some(vec!["+1", "+5", "+5"]));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn explore<S, N, I>(start: S, mut successors: impl FnMut(&S) -> I) -> Result<Self>
    where
        S: Clone + Eq + Hash + Display,
        N: AsRef<str>,
        I: IntoIterator<Item = (N, S)>,
    {
        Explorer::new().explore([start], |state, moves| {
            let mut named = successors(state).into_iter();
            named.try_for_each(|(name, next)| moves.add_named(name.as_ref(), next))
        })
    }
}
