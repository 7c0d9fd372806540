//! Collects a user's states and moves in any order, within the limits, and puts them in order.

use std::collections::{HashMap, HashSet};

use super::Graph;
use super::moves::Move;
use crate::error::{Error, Result};
use crate::label;
use crate::label::LabelList;
use crate::limits::{MAX_NAMES, MAX_WHOLE_MOVES as MAX_MOVES, MAX_WHOLE_STATES as MAX_STATES};
use crate::message::{grouped, quoted};

/// States are counted this far past the limit, so that a refusal can give the table's real size
/// and still come quickly.
pub(crate) const COUNTED_STATES: usize = 4 * MAX_STATES;

/// Numbers distinct texts in the order of their first use.
#[derive(Default)]
struct Interner(HashMap<String, u32>);

impl Interner {
    fn number(&mut self, text: &str, kind: &str) -> Result<u32> {
        let text = label::compose(text);
        if let Some(&number) = self.0.get(&*text) {
            return Ok(number);
        }
        if let Some(flaw) = label::flaw(&text) {
            return Err(Error::Invalid(format!("the {kind} {} {flaw}; change it", quoted(&*text))));
        }
        let number = self.0.len() as u32;
        self.0.insert(text.into_owned(), number);
        Ok(number)
    }

    fn into_list(self) -> Vec<String> {
        let mut list = vec![String::new(); self.0.len()];
        for (text, number) in self.0 {
            list[number as usize] = text;
        }
        list
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    labels: Interner,
    names: Interner,
    list: Vec<Move>,
}

impl Builder {
    /// The number of the state with this label: how many others were seen before it.
    pub(crate) fn state(&mut self, label: &str) -> Result<u32> {
        if self.labels.0.len() >= COUNTED_STATES {
            check_states(self.labels.0.len())?;
        }
        self.labels.number(label, "label")
    }

    /// Adds the next move of `from`. Either every move has a name or none has.
    pub(crate) fn add(&mut self, from: u32, to: u32, name: Option<&str>) -> Result<()> {
        let name = name.map_or(Ok(0), |name| self.names.number(name, "move name"))?;
        if self.names.0.len() > MAX_NAMES {
            return Err(over_limit("distinct move names", MAX_NAMES));
        }
        check_moves(self.list.len() + 1)?;
        self.list.push(Move { from, to, name });
        Ok(())
    }

    /// The labels by state number, and the rest, ready to be given their final labels.
    pub(crate) fn finish(self) -> Result<(Vec<String>, Unlabelled)> {
        check_states(self.labels.0.len())?;
        Ok((self.labels.into_list(), Unlabelled { names: self.names.into_list(), list: self.list }))
    }
}

pub(crate) struct Unlabelled {
    names: Vec<String>,
    list: Vec<Move>,
}

impl Unlabelled {
    /// `labels` is by state number, and they are distinct.
    pub(crate) fn label<L: Ord>(
        mut self,
        puzzle: &str,
        labels: Vec<L>,
        kind: fn(Vec<L>) -> LabelList,
    ) -> Graph {
        let (labels, states) = sort(labels);
        let (names, name_places) = sort(self.names);
        for step in &mut self.list {
            step.from = states[step.from as usize];
            step.to = states[step.to as usize];
            step.name = name_places.get(step.name as usize).copied().unwrap_or(0);
        }
        self.list.sort_by_key(|step| step.from);
        // A move that is listed again changes no answer, but would widen the slots.
        let (mut from, mut seen) = (0, HashSet::new());
        self.list.retain(|step| {
            if step.from != from {
                (from, seen) = (step.from, HashSet::new());
            }
            seen.insert((step.to, step.name))
        });
        Graph::new(puzzle, kind(labels), names, &self.list)
    }
}

/// The items in ascending order, and the place there of each.
fn sort<T: Ord>(items: Vec<T>) -> (Vec<T>, Vec<u32>) {
    let mut places = vec![0; items.len()];
    let mut numbered: Vec<(T, usize)> = items.into_iter().zip(0..).collect();
    numbered.sort_unstable();
    for (place, &(_, number)) in (0..).zip(&numbered) {
        places[number] = place;
    }
    (numbered.into_iter().map(|(item, _)| item).collect(), places)
}

pub(crate) fn check_states(states: usize) -> Result<()> {
    if states > MAX_STATES {
        Err(Error::TooManyStates { states: states as u64, limit: MAX_STATES as u64 })
    } else {
        Ok(())
    }
}

pub(crate) fn check_moves(moves: usize) -> Result<()> {
    if moves > MAX_MOVES { Err(over_limit("moves", MAX_MOVES)) } else { Ok(()) }
}

fn over_limit(what: &str, limit: usize) -> Error {
    let limit = grouped(limit as u64);
    Error::Invalid(format!(
        "the puzzle has more {what} than the limit of {limit}; use a smaller one"
    ))
}
