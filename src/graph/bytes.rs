//! A graph as bytes, to send to another process: `MAGIC`, its parts by bincode, and their CRC-32.

use bincode::config;
use bincode::serde::{borrow_decode_from_slice, encode_to_vec};
use serde::{Deserialize, Serialize};

use super::Graph;
use super::move_details::{MAX_SECOND_COSTS, sums_fit};
use super::moves::{CostColumn, Move};
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::format::Direction::Forward;
use crate::format::header::DefaultAnswer;
use crate::label::{self, LabelList, State};
use crate::limits::{MAX_DECIMALS, MAX_MOVES, MAX_NAMES, MAX_STATES, MAX_TEXT_BYTES};
use crate::memory;

/// Its last byte is the version.
const MAGIC: [u8; 8] = *b"hopgrph\x02";

#[derive(Serialize, Deserialize)]
struct SavedGraph<'a> {
    magic: [u8; 8],
    name: &'a str,
    shows_moves: bool,
    labels: SavedLabels<'a>,
    names: Vec<&'a str>,
    /// By source, and then in move order.
    moves: Vec<Move>,
    /// The decimals, and the units of each move.
    weights: Option<(u32, Vec<u64>)>,
    second_costs: Vec<CostColumn>,
    zones: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
enum SavedLabels<'a> {
    Numbers(Vec<u64>),
    Texts(#[serde(borrow)] Vec<&'a str>),
    Folded(#[serde(borrow)] Vec<&'a str>),
}

impl Graph {
    /// The graph as bytes, for [`from_bytes`](Self::from_bytes). They are not a table.
    ///
    /// ```
    /// use hoptable::{Graph, Puzzle};
    ///
    /// let bytes = "dslr-2".parse::<Puzzle>()?.graph().to_bytes()?;
    /// assert_eq!(Graph::from_bytes(&bytes)?.move_count(), 400);
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (departures, mut moves) = (self.moves.lists(Forward), Vec::new());
        memory::reserve(&mut moves, self.moves.len())?;
        for from in 0..self.moves.states() {
            moves.extend(departures.numbers(from).map(|number| {
                let (to, name) = (departures.entries[number], self.moves.names.at(number));
                Move { from: from as u32, to, name }
            }));
        }
        let units = |weights: &Weights| {
            let edges = weights.lists(Forward).entries.iter();
            let units = memory::collect(edges.map(|edge| weights.scale.units(edge.cost)));
            units.map(|units| (weights.scale.decimals, units))
        };
        let saved = SavedGraph {
            magic: MAGIC,
            name: &self.puzzle,
            shows_moves: self.default_answer == DefaultAnswer::Moves,
            labels: match &self.labels {
                LabelList::Numbers(numbers) => SavedLabels::Numbers(memory::collect(
                    numbers.iter().copied().map(u64::from_le_bytes),
                )?),
                LabelList::Texts(texts) => SavedLabels::Texts(texts.view().iter().collect()),
                LabelList::Folded(texts) => SavedLabels::Folded(texts.view().iter().collect()),
            },
            names: self.names.view().iter().collect(),
            moves,
            weights: self.weights.as_ref().map(units).transpose()?,
            second_costs: self.moves.second_costs.clone(),
            zones: self.moves.zones.clone(),
        };
        let mut bytes = encode_to_vec(saved, config::standard()).map_err(|_| damaged())?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// The graph that [`to_bytes`](Self::to_bytes) gave these bytes for. Any others are an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (body, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        require(body.starts_with(&MAGIC) && crc32fast::hash(body).to_le_bytes() == *checksum)?;
        let (saved, length): (SavedGraph, _) =
            borrow_decode_from_slice(body, config::standard()).map_err(|_| damaged())?;
        require(length == body.len() && saved.is_sound())?;
        let labels = match saved.labels {
            SavedLabels::Numbers(all) => {
                LabelList::Numbers(all.into_iter().map(u64::to_le_bytes).collect())
            }
            SavedLabels::Texts(texts) => LabelList::Texts(texts.into_iter().collect()),
            SavedLabels::Folded(texts) => LabelList::Folded(texts.into_iter().collect()),
        };
        let names = saved.names.into_iter().map(String::from).collect();
        let mut graph = Self::new("", labels, names, saved.moves)?.with_name(saved.name)?;
        if let Some((decimals, units)) = saved.weights {
            graph.weights =
                Some(Weights::new(&graph.moves, decimals, &units)?.ok_or_else(damaged)?);
        }
        require(saved.second_costs.iter().all(|column| sums_fit(&graph.moves, column)))?;
        graph.moves.second_costs = saved.second_costs;
        if saved.shows_moves {
            graph.default_answer = DefaultAnswer::Moves;
        }
        graph.with_zones(saved.zones.into_iter().map(State))
    }
}

impl SavedGraph<'_> {
    /// Whether its parts agree, and are within the limits.
    fn is_sound(&self) -> bool {
        let are_labels = |texts: &[&str]| {
            texts.is_sorted_by(|a, b| a < b)
                && texts.iter().all(|text| label::flaw(text).is_none())
                && texts.iter().map(|text| text.len()).sum::<usize>() <= MAX_TEXT_BYTES
        };
        let (states, labels_are_sound) = match &self.labels {
            SavedLabels::Numbers(all) => (all.len(), all.is_sorted_by(|a, b| a < b)),
            SavedLabels::Texts(all) | SavedLabels::Folded(all) => (all.len(), are_labels(all)),
        };
        let (names, moves) = (self.names.len(), self.moves.len());
        let is_move = |step: &Move| {
            (step.from.max(step.to) as usize) < states && (step.name as usize) < names.max(1)
        };
        let is_column = |column: &CostColumn| {
            column.units.len() == moves && label::flaw(&column.name).is_none()
        };
        (labels_are_sound && (1..=MAX_STATES).contains(&states))
            && (are_labels(&self.names) && names <= MAX_NAMES && (names > 0 || !self.shows_moves))
            && (moves <= MAX_MOVES && self.moves.iter().all(is_move))
            && self.moves.is_sorted_by_key(|step| step.from)
            && self.weights.iter().all(|w| w.0 <= MAX_DECIMALS && w.1.len() == moves)
            && self.second_costs.len() <= MAX_SECOND_COSTS
            && self.second_costs.iter().all(is_column)
    }
}

fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged()) }
}

fn damaged() -> Error {
    Error::bad("the bytes are not those of a graph, or they are damaged")
}
