//! A puzzle with its rules worked out: labelled states, and the moves between them in order.

pub(crate) mod bound;
pub(crate) mod builder;
mod bytes;
mod explore;
pub(crate) mod huge_array;
mod labels;
pub(crate) mod move_details;
pub(crate) mod moves;
mod moves_builder;
pub(crate) mod rules;
mod state_numbers;
pub(crate) mod weights;

use std::fmt;

use crate::error::{Error, Result};
use crate::format::header::DefaultAnswer;
use crate::label::{self, Label, LabelList, Labels, State, TextList, Texts};
use crate::limits::{MAX_PUZZLE_NAME_BYTES, MAX_STATES};
use crate::message::quoted;
use crate::{Step, Weight, memory};
pub use builder::GraphBuilder;
pub use explore::{Explorer, Successors};
use moves::{Move, Moves};
use moves_builder::MovesBuilder;
use rules::{Direction, Rules};
use weights::Weights;

/// The states of a puzzle and the moves between them: what a table is generated from.
///
/// [`Puzzle::graph`](crate::Puzzle::graph) gives a built-in one, and an [`Explorer`] or a
/// [`GraphBuilder`] your own.
#[derive(Clone)]
pub struct Graph {
    pub(crate) puzzle: String,
    pub(crate) labels: LabelList,
    /// Distinct and ascending. Empty if moves have no names.
    pub(crate) names: TextList,
    pub(crate) moves: Moves,
    pub(crate) weights: Option<Weights>,
    pub(crate) default_answer: DefaultAnswer,
}

impl Graph {
    /// `list` has each state's moves in move order. All is within the limits.
    pub(crate) fn new(
        puzzle: &str,
        labels: LabelList,
        names: Vec<String>,
        list: Vec<Move>,
    ) -> Result<Self> {
        let moves = MovesBuilder::of_list(labels.view().len(), list)?.finish()?;
        Ok(Self {
            puzzle: puzzle.into(),
            ..Self::of_parts((labels, names.into_iter().collect(), moves, None))
        })
    }

    fn of_parts(
        (labels, names, moves, weights): (LabelList, TextList, Moves, Option<Weights>),
    ) -> Self {
        let (puzzle, default_answer) = ("custom".into(), DefaultAnswer::Distance);
        Self { puzzle, labels, names, moves, weights, default_answer }
    }

    /// A copy, which unlike [`Clone`] gives an error if there is no memory for it.
    pub fn try_clone(&self) -> Result<Self> {
        // Memory that could be had a moment ago is all but sure to be there.
        let bytes = usize::try_from(self.memory_bytes()).unwrap_or(usize::MAX);
        let mut room = Vec::<u8>::new();
        memory::reserve(&mut room, bytes)?;
        drop(std::hint::black_box(room));
        Ok(self.clone())
    }

    /// The puzzle's name, which its table takes.
    pub fn name(&self) -> &str {
        &self.puzzle
    }

    /// The same graph under another name, of up to 128 bytes.
    pub fn with_name(self, name: &str) -> Result<Self> {
        if name.len() > MAX_PUZZLE_NAME_BYTES || label::flaw(name).is_some() {
            return Err(Error::bad(format!(
                "{} cannot name a table: a name has 1 to {MAX_PUZZLE_NAME_BYTES} bytes, with no \
                 control character and no space at either end",
                quoted(name)
            )));
        }
        Ok(Self { puzzle: name.into(), ..self })
    }

    /// The same graph, in which `states` are the zones: a path may start or end at one, and never
    /// passes through it. They may come in any order, and take the place of any earlier zones.
    ///
    /// ```
    /// let graph = "dslr-2".parse::<hoptable::Puzzle>()?.graph();
    /// let zone = graph.state(2)?;
    /// assert!(graph.with_zones([zone])?.zones().eq([zone]));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn with_zones(mut self, states: impl IntoIterator<Item = State>) -> Result<Self> {
        let mut zones = Vec::new();
        for state in states {
            self.own(&[state])?;
            memory::push(&mut zones, state.0)?;
        }
        zones.sort_unstable();
        zones.dedup();
        if self.moves.states() + zones.len() > MAX_STATES {
            return Err(labels::too_many("states, with each zone counted twice,", MAX_STATES));
        }
        if zones != self.moves.zones {
            self.moves.set_zones(zones)?;
            self.weights =
                self.weights.map(|weights| weights.for_zones(&self.moves)).transpose()?;
        }
        Ok(self)
    }

    /// Its zones, in ascending order.
    pub fn zones(&self) -> impl ExactSizeIterator<Item = State> {
        self.moves.zones.iter().map(|&zone| State(zone))
    }

    /// The names of its second costs, in the order in which they were given.
    pub fn second_costs(&self) -> impl ExactSizeIterator<Item = &str> {
        self.moves.second_costs.iter().map(|column| column.name.as_str())
    }

    /// Every state, in ascending order of label.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + DoubleEndedIterator + use<> {
        (0..self.moves.states() as u32).map(State)
    }

    /// The state that has `label`, found as a table finds it.
    pub fn state<'a>(&self, label: impl Into<Label<'a>>) -> Result<State> {
        let (label, labels) = (label.into(), self.labels.view());
        labels.find(label).ok_or_else(|| labels.unknown(&self.puzzle, label.to_string()))
    }

    /// What `state` is called.
    pub fn label(&self, state: State) -> Result<Label<'_>> {
        self.own(&[state]).map(|()| self.labels.view().at(state.index()))
    }

    /// The moves that leave `state`, in move order.
    ///
    /// ```
    /// let graph = "dslr".parse::<hoptable::Puzzle>()?.graph();
    /// let first = graph.successors(graph.state(21)?)?.next().expect("it has a move");
    /// assert_eq!((first.name, graph.label(first.to)?), (Some("D"), 42.into()));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn successors(
        &self,
        state: State,
    ) -> Result<impl ExactSizeIterator<Item = Step<'_>> + use<'_>> {
        self.own(&[state])?;
        let (names, departures) =
            (self.names.view(), self.moves.lists(Direction::Forward).of(state.index()));
        let weight = move |rank: usize| match &self.weights {
            Some(weights) => {
                weights.scale.weight(weights.lists(Direction::Forward).of(state.index())[rank].cost)
            }
            None => Weight::from(1),
        };
        Ok(departures.iter().enumerate().map(move |(rank, &to)| Step {
            name: (names.len() > 0).then(|| names.text(self.moves.name(state.0, rank) as usize)),
            to: State(to),
            weight: weight(rank),
        }))
    }

    /// The number of moves, all states together.
    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// Whether its moves have weights. If not, each counts as 1.
    pub(crate) fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The decimals that its weights are held to, if it has weights.
    pub fn decimals(&self) -> Option<u32> {
        self.weights.as_ref().map(|weights| weights.scale.decimals)
    }

    /// How many of the moves that it was built from had their weights rounded to those decimals.
    pub fn rounded_weights(&self) -> u64 {
        self.weights.as_ref().map_or(0, |weights| weights.rounded)
    }

    /// About the memory that it takes.
    pub fn memory_bytes(&self) -> u64 {
        let texts = |texts: Texts| size_of_val(texts.bounds) + texts.joined.len();
        let labels = match self.labels.view() {
            Labels::Numbers(numbers) => size_of_val(numbers),
            Labels::Texts(labels) => texts(labels),
        };
        let weights = self.weights.as_ref().map_or(0, Weights::memory_bytes);
        (labels + texts(self.names.view()) + self.moves.memory_bytes() + weights) as u64
    }

    pub(crate) fn own(&self, states: &[State]) -> Result<()> {
        let known = states.iter().all(|state| state.index() < self.moves.states());
        if known { Ok(()) } else { Err(Error::ForeignState) }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("puzzle", &self.puzzle)
            .field("states", &self.moves.states())
            .field("moves", &self.moves.len())
            .finish_non_exhaustive()
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests;
