//! Collects a user's states and moves in any order, within the limits, and puts them in order.

use std::fmt;

use super::Graph;
use super::labels::{Interner, normalised};
use super::move_details::{GivenMoves, MoveDetails};
pub(crate) use super::move_details::{check_moves, check_states};
use super::moves::Move;
use crate::error::{Error, Result};
use crate::label::Label;
use crate::{Weight, memory};

/// Makes a [`Graph`] from edges, named moves and states.
///
/// A state's moves keep the order in which they were added, which breaks ties between shortest
/// paths. An exact repeat is dropped. Labels are numbers if all are numbers or plain digits with no
/// leading zero, and otherwise text, with its accents composed (NFC).
///
/// ```
/// use hoptable::graph::GraphBuilder;
/// use hoptable::{Generator, Table};
///
/// let mut builder = GraphBuilder::new();
/// builder.add_move("hall", "attic", "ladder")?;
/// builder.add_move("attic", "roof", "skylight")?;
/// builder.add_state("shed")?;
/// let table = Table::from_bytes(Generator::new().build(&builder.build()?)?)?;
///
/// let hall = table.state("hall")?;
/// assert_eq!(table.moves(hall, table.state("roof")?)?, Some(vec!["ladder", "skylight"]));
/// assert_eq!(table.distance(hall, table.state("shed")?)?, None);
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct GraphBuilder {
    labels: Interner,
    list: Vec<Move>,
    details: MoveDetails,
    text_labels: bool,
}

impl GraphBuilder {
    /// A builder with no state.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether labels are text even if all of them spell numbers.
    #[must_use]
    pub fn text_labels(self, text_labels: bool) -> Self {
        Self { text_labels, ..self }
    }

    /// Sets the decimals that each weight is rounded to, with halves rounded up. Unless told, they
    /// are the fewest that hold every weight, or else enough to keep 12 digits of the largest and to
    /// move none by more than a millionth of itself. A weight that rounds to 0 is a free move.
    #[must_use]
    pub fn decimals(mut self, decimals: impl Into<Option<u32>>) -> Self {
        self.details.decimals = decimals.into();
        self
    }

    /// Names the second costs, such as a length and a toll, before any move is added. Each move
    /// then gives a value for each, by [`link`](Self::link).
    pub fn along(&mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<()> {
        names.into_iter().try_for_each(|name| self.details.add_second_cost(name.as_ref()))
    }

    /// Adds a state unless it is there, and gives its number: how many were added before it.
    ///
    /// That number is for [`link`](Self::link). The graph's own order is that of the labels.
    #[inline]
    pub fn add_state<'a>(&mut self, label: impl Into<Label<'a>>) -> Result<usize> {
        let label = label.into();
        self.labels.find(label).map_or_else(|| self.new_state(label), |known| Ok(known as usize))
    }

    fn new_state(&mut self, label: Label) -> Result<usize> {
        check_states(self.labels.len() + 1)?;
        Ok(self.labels.intern(label, "label")? as usize)
    }

    /// Adds a move with no name, one way, and any end of it that is new.
    pub fn add_edge<'a>(
        &mut self,
        source: impl Into<Label<'a>>,
        target: impl Into<Label<'a>>,
    ) -> Result<()> {
        let (source, target) = (self.add_state(source)?, self.add_state(target)?);
        self.link(source, target, None, None, &[])
    }

    /// Adds a named move, and any end of it that is new. Either every move has a name or none has.
    pub fn add_move<'a>(
        &mut self,
        source: impl Into<Label<'a>>,
        target: impl Into<Label<'a>>,
        name: &str,
    ) -> Result<()> {
        let (source, target) = (self.add_state(source)?, self.add_state(target)?);
        self.link(source, target, Some(name), None, &[])
    }

    /// As [`add_edge`](Self::add_edge), with a weight. Either every move has one or none has.
    ///
    /// Of moves with the same ends and name only the cheapest is kept, and one that weighs
    /// [`Weight::INFINITY`] is no move.
    ///
    /// ```
    /// use hoptable::{Weight, graph::GraphBuilder};
    ///
    /// let mut builder = GraphBuilder::new();
    /// builder.add_weighted_edge("mill", "quay", Weight::from(4))?;
    /// builder.add_weighted_edge("quay", "park", "2.25".parse()?)?;
    /// assert_eq!(builder.build()?.decimals(), Some(2));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn add_weighted_edge<'a>(
        &mut self,
        source: impl Into<Label<'a>>,
        target: impl Into<Label<'a>>,
        weight: Weight,
    ) -> Result<()> {
        let (source, target) = (self.add_state(source)?, self.add_state(target)?);
        self.link(source, target, None, Some(weight), &[])
    }

    /// As [`add_weighted_edge`](Self::add_weighted_edge), for a named move.
    pub fn add_weighted_move<'a>(
        &mut self,
        source: impl Into<Label<'a>>,
        target: impl Into<Label<'a>>,
        name: &str,
        weight: Weight,
    ) -> Result<()> {
        let (source, target) = (self.add_state(source)?, self.add_state(target)?);
        self.link(source, target, Some(name), Some(weight), &[])
    }

    /// Adds a move between two numbers that [`add_state`](Self::add_state) gave, with a value for
    /// each second cost. It looks no label up, so it suits edges that are pairs of indices.
    ///
    /// Second costs never decide a path. Of moves that differ in nothing else, the first is kept.
    ///
    /// ```
    /// let mut builder = hoptable::graph::GraphBuilder::new();
    /// builder.along(["km"])?;
    /// let (mill, quay) = (builder.add_state("mill")?, builder.add_state("quay")?);
    /// builder.link(mill, quay, None, Some(4.into()), &["2.5".parse()?])?;
    /// assert!(builder.build()?.second_costs().eq(["km"]));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    #[inline]
    pub fn link(
        &mut self,
        source: usize,
        target: usize,
        name: Option<&str>,
        weight: Option<Weight>,
        along: &[Weight],
    ) -> Result<()> {
        if source.max(target) >= self.labels.len() {
            return Err(Error::ForeignState);
        }
        memory::reserve(&mut self.list, 1)?;
        if let Some(name) = self.details.admit(name, weight, along)? {
            self.list.push(Move { from: source as u32, to: target as u32, name });
        }
        Ok(())
    }

    /// How many states have been added.
    pub fn state_count(&self) -> usize {
        self.labels.len()
    }

    /// The label of the state with this number.
    pub(crate) fn label(&self, number: usize) -> Label<'_> {
        self.labels.store.at(number)
    }

    /// Whether a state has the label that `text` spells.
    pub(crate) fn has(&self, text: &str) -> bool {
        normalised(Label::Text(text), |label| self.labels.find(label).is_some())
    }

    /// The graph, which is called `custom` until [`Graph::with_name`] says otherwise.
    pub fn build(self) -> Result<Graph> {
        let labels = self.labels.into_store().into_sorted(self.text_labels)?;
        self.details.finish(labels, GivenMoves::List(self.list)).map(Graph::of_parts)
    }
}

impl fmt::Debug for GraphBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphBuilder")
            .field("states", &self.labels.len())
            .field("moves", &self.list.len())
            .finish_non_exhaustive()
    }
}
