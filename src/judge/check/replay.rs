//! Plays a contestant's moves or path through the puzzle.
//!
//! A name may lead to several states, and names and labels may have spaces in them, so a line can
//! have several readings. All are followed at once, and one right reading is enough.

use super::Fault;
use crate::error::Damage;
use crate::graph::moves::Moves;
use crate::label::Labels;
use crate::label::Pair;
use crate::label::State;
use crate::label::plain_number;
use crate::message::{counted, quoted};
use crate::query::Style;
use crate::table::TableRef;

/// Past this many readings, those that have left every shortest path are dropped. That bounds the
/// work, at the price of a vaguer reason.
const MOST_READINGS: usize = 16;

/// A state reached, and the bytes of the line that it took.
type Reading = (u32, usize);

pub(super) struct Replayer<'a> {
    table: &'a TableRef<'a>,
    /// Whether a line lists states, rather than moves.
    is_path: bool,
    spaced: bool,
    /// The labels, or else the names of moves.
    words: Vec<Vec<u8>>,
    /// By state: where each move leads, its word, and that word's first byte.
    departures: Vec<Vec<(u32, u32, u8)>>,
    readings: Vec<Reading>,
    next: Vec<Reading>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(table: &'a TableRef<'a>, is_path: bool) -> Self {
        let (index, moves) = (table.unchecked_index(), Moves::of_index(&table.unchecked_index()));
        let words: Vec<Vec<u8>> = if is_path {
            (0..moves.states()).map(|state| index.labels.at(state).to_string().into()).collect()
        } else {
            index.names.iter().map(Vec::from).collect()
        };
        let departures = |state| {
            let listed = moves.outgoing(state).iter().map(|step| {
                let word = if is_path {
                    step.to
                } else {
                    moves.incoming(step.to as usize)[step.slot as usize].name
                };
                (step.to, word, words[word as usize][0])
            });
            listed.collect()
        };
        let departures = (0..moves.states()).map(departures).collect();
        let spaced = is_path || !Style::move_gap(index.names).is_empty();
        Self { table, is_path, spaced, words, departures, readings: Vec::new(), next: Vec::new() }
    }

    /// The bytes in the longest word.
    pub(super) fn longest_word(&self) -> usize {
        self.words.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub(super) fn has_move(&self, from: State, to: State) -> bool {
        self.departures[from.index()].iter().any(|step| step.0 == to.0)
    }

    /// What is wrong with `line` as a way from source to target, which are `distance` apart.
    pub(super) fn replay(
        &mut self,
        (source, target): Pair,
        distance: Option<u32>,
        line: &[u8],
    ) -> Result<Option<Fault>, Damage> {
        let start = if self.is_path { self.after(line, 0, source.0) } else { Some(0) };
        let Some(start) = start else { return Ok(Some(self.stuck(None, line))) };
        self.readings.clear();
        self.readings.push((source.0, start));
        let (mut ending, mut furthest, mut dropped) = (None, self.readings[0], false);
        for steps in 0.. {
            self.next.clear();
            for &(state, at) in &self.readings {
                let Some(&first) = line.get(at) else {
                    if state == target.0 && distance == Some(steps) {
                        return Ok(None);
                    }
                    ending = ending.filter(|&(end, _)| end == target.0).or(Some((state, steps)));
                    continue;
                };
                furthest = if at > furthest.1 { (state, at) } else { furthest };
                for &(to, word, _) in
                    self.departures[state as usize].iter().filter(|step| step.2 == first)
                {
                    self.next.extend(self.after(line, at, word).map(|end| (to, end)));
                }
            }
            std::mem::swap(&mut self.readings, &mut self.next);
            if self.readings.len() > 1 {
                dropped |= self.thin_out(source, steps + 1)?;
            }
            if self.readings.is_empty() {
                break;
            }
        }
        Ok(Some(match (ending, distance) {
            (Some((end, steps)), Some(distance)) if end == target.0 && steps > distance => {
                Fault::Wrong(format!(
                    "it takes {}, and the shortest takes {distance}",
                    counted(steps.into(), "move")
                ))
            }
            (Some((end, _)), _) if end == target.0 => {
                return Err(Damage::Malformed("the contestant found a shorter path than it holds"));
            }
            _ if dropped => Fault::Wrong("it is not a shortest way to the target".into()),
            (Some((end, _)), _) => {
                Fault::Wrong(format!("it ends at {}, not at the target", self.label(end)))
            }
            (None, _) => self.stuck(Some(furthest.0), &line[furthest.1..]),
        }))
    }

    /// Where the next word starts, if `word` stands at `at`.
    #[inline]
    fn after(&self, line: &[u8], at: usize, word: u32) -> Option<usize> {
        let word = &self.words[word as usize];
        let rest = line[at..]
            .get(word.len()..)
            .filter(|_| word.iter().zip(&line[at..]).all(|(a, b)| a == b))?;
        if !self.spaced || rest.is_empty() {
            return Some(at + word.len());
        }
        let next = rest.trim_ascii_start();
        (next.len() < rest.len()).then_some(line.len() - next.len())
    }

    /// Merges equal readings, and says whether it also had to drop any.
    fn thin_out(&mut self, source: State, steps: u32) -> Result<bool, Damage> {
        self.readings.sort_unstable();
        self.readings.dedup();
        if self.readings.len() <= MOST_READINGS {
            return Ok(false);
        }
        let cells = self.table.cells();
        self.next.clear();
        for &(state, at) in &self.readings {
            if cells.distance(cells.get(source.0, state)?, state == source.0)? == Some(steps) {
                self.next.push((state, at));
            }
        }
        std::mem::swap(&mut self.readings, &mut self.next);
        Ok(self.readings.len() < self.next.len())
    }

    /// Why no move from `state` fits the start of `rest`. With no state, a path had a false start.
    fn stuck(&self, state: Option<u32>, rest: &[u8]) -> Fault {
        let known = (0..self.words.len() as u32).find(|&word| self.after(rest, 0, word).is_some());
        let text = String::from_utf8_lossy(rest);
        let guess = if self.spaced {
            text.split_ascii_whitespace().next().map(String::from)
        } else {
            text.chars().next().map(String::from)
        };
        let word = known
            .map_or(guess.unwrap_or_default().into(), |word| self.words[word as usize].clone());
        let could_be_label = match self.table.unchecked_index().labels {
            Labels::Numbers(_) => {
                str::from_utf8(&word).is_ok_and(|word| plain_number(word).is_some())
            }
            Labels::Texts(_) => !word.is_empty(),
        };
        let word = quoted(word);
        match (self.is_path, state) {
            (true, _) if !could_be_label => {
                Fault::Presentation(format!("{word} is not written as a state is"))
            }
            (true, Some(state)) => {
                Fault::Wrong(format!("no move leads from {} to {word}", self.label(state)))
            }
            (true, None) => Fault::Wrong(format!("it starts at {word}, not at the source")),
            (false, Some(state)) if known.is_some() => {
                Fault::Wrong(format!("{} has no move {word}", self.label(state)))
            }
            (false, _) => Fault::Presentation(format!("{word} is not a move")),
        }
    }

    fn label(&self, state: u32) -> String {
        quoted(self.table.unchecked_index().labels.at(state as usize).to_string())
    }
}
