//! A table's states, and its answers for one pair at a time.

use super::header::LabelKind;
use super::{Route, Table};
use crate::error::{Error, Result};
use crate::label::{self, Label};
use crate::message::{counted, quoted};

/// A state of one table: its place in the ascending order of labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub(crate) u32);

impl State {
    /// The state's row and column in the table, counted from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Table {
    /// Every state, in ascending order of label.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + DoubleEndedIterator + use<> {
        (0..self.header.states).map(State)
    }

    /// The state that has `label`, found by binary search.
    ///
    /// Text finds a numeric state if it is plain digits, and a number finds a text label that
    /// spells it. Text is composed (NFC), and folded if the table's labels are.
    pub fn state<'a>(&self, label: impl Into<Label<'a>>) -> Result<State> {
        let label = label.into();
        let found = match (label, self.header.label_kind) {
            (Label::Number(_), LabelKind::Number) => self.search(label),
            (Label::Text(text), LabelKind::Number) => {
                text.parse().ok().and_then(|number| self.search(Label::Number(number)))
            }
            (Label::Number(number), _) => self.search(Label::Text(&number.to_string())),
            (Label::Text(text), _) => self.search_text(text),
        };
        found.ok_or_else(|| self.unknown(label.to_string()))
    }

    /// What `state` is called.
    pub fn label(&self, state: State) -> Result<Label<'_>> {
        self.own(&[(state, state)])?;
        Ok(self.index().labels.at(state.index()))
    }

    /// The fewest moves from `source` to `target`, or `None` if there is no path. One read.
    pub fn distance(&self, source: State, target: State) -> Result<Option<u32>> {
        self.own(&[(source, target)])?;
        let cells = self.cells();
        let cell = cells.get(source.0, target.0);
        cell.and_then(|cell| cells.distance(cell, source == target)).map_err(self.blame())
    }

    /// The state before `target` on the path from `source`, or `None` if there is no path or they
    /// are the same state. One read.
    pub fn predecessor(&self, source: State, target: State) -> Result<Option<State>> {
        self.own(&[(source, target)])?;
        let (cells, index) = (self.cells(), self.index());
        let cell = cells.get(source.0, target.0);
        let hop = cell.and_then(|cell| super::walk::last_hop(&cells, &index, source, target, cell));
        Ok(hop.map_err(self.blame())?.and_then(|hop| hop.predecessor))
    }

    /// The states from `source` to `target`, both included, or `None` if there is no path. Of the
    /// shortest paths it is the first in move order. One read a step.
    pub fn path(&self, source: State, target: State) -> Result<Option<Vec<State>>> {
        let mut path = None;
        self.routes(&[(source, target)], |route| path = route.map(|r| r.states().collect()))?;
        Ok(path)
    }

    /// The names of the moves along [`path`](Self::path).
    pub fn moves(&self, source: State, target: State) -> Result<Option<Vec<&str>>> {
        self.require_names()?;
        let mut moves = None;
        self.routes(&[(source, target)], |route| {
            moves = route.as_ref().and_then(Route::moves).map(Iterator::collect);
        })?;
        Ok(moves)
    }

    pub(crate) fn require_names(&self) -> Result<()> {
        if self.header.names > 0 { Ok(()) } else { Err(Error::NoMoveNames) }
    }

    #[inline]
    pub(super) fn own(&self, pairs: &[(State, State)]) -> Result<()> {
        let last = pairs.iter().fold(0, |last, pair| last.max(pair.0.0).max(pair.1.0));
        if last < self.header.states { Ok(()) } else { Err(Error::ForeignState) }
    }

    pub(crate) fn unknown(&self, label: String) -> Error {
        let (labels, states) = (self.index().labels, self.header.states);
        let [first, last] = [0, states - 1].map(|at| quoted(labels.at(at as usize).to_string()));
        let count = counted(states.into(), "state");
        let known = format!("{}; use one of its {count}, from {first} to {last}", self.puzzle());
        Error::UnknownState { label, known }
    }

    /// The state that `text` names, as it is or once it is spelled as the table spells labels.
    pub(crate) fn search_text(&self, text: &str) -> Option<State> {
        self.search(text.into()).or_else(|| match self.header.label_kind {
            LabelKind::Folded => self.search(Label::Text(&label::fold(text))),
            _ => self.search(Label::Text(&label::compose(text))),
        })
    }

    pub(crate) fn search(&self, label: Label<'_>) -> Option<State> {
        let labels = self.index().labels;
        let (mut low, mut high) = (0, self.header.states);
        while low < high {
            let middle = low.midpoint(high);
            match labels.at(middle as usize).cmp(&label) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(State(middle)),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
