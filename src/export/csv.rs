//! CSV: a row for each pair.

use super::pairs::{Pairs, Piece};
use super::{Column, Sink};
use crate::error::Result;
use crate::label::{Labels, Pair, State};
use crate::route::Route;
use crate::text::decimal::decimal;
use crate::text::spell::{self, Syntax};
use crate::weight::Scale;

/// Labels are spelled once and kept, up to about this many bytes. The rest are spelled at each use.
const KEPT_BYTES: usize = if cfg!(test) { 256 } else { 16 << 20 };
/// What keeping one costs beside its text.
const OVERHEAD_BYTES: usize = 48;
/// About the bytes in a row of short labels.
const USUAL_ROW_BYTES: usize = 32;

pub(super) fn write(pairs: &Pairs, Sink { out, failed }: Sink) -> Result<()> {
    let (export, table) = (pairs.export, pairs.export.table);
    if export.columns.contains(&Column::Moves) {
        table.require_names()?;
    }
    let longest = longest(pairs.labels);
    let speller = Speller::new(pairs, longest);
    let mut header = vec!["source", "target", "distance"];
    header.extend(export.predecessors.then_some("predecessor"));
    header.extend(export.columns.iter().map(|column| column.name()));
    out.write_all((header.join(",") + "\n").as_bytes()).map_err(failed)?;

    let encode = |piece: &Piece, text: &mut Vec<u8>| {
        text.clear();
        if export.columns.is_empty() {
            for (pair, cost, predecessor) in piece.pairs() {
                speller.usual_cells(text, pair, cost, predecessor);
                text.push(b'\n');
            }
            return Ok(());
        }
        let ends: Vec<Pair> = piece.pairs().map(|(pair, ..)| pair).collect();
        let (mut found, mut words) = (piece.pairs(), Vec::new());
        table.routes(&ends, |route| {
            let Some((pair, cost, predecessor)) = found.next() else { return };
            speller.usual_cells(text, pair, cost, predecessor);
            for &column in &export.columns {
                text.push(b',');
                if let Some(route) = &route {
                    speller.further_cell(text, column, route, &mut words);
                }
            }
            text.push(b'\n');
        })
    };
    let longest_name = table.names().iter().map(str::len).max().unwrap_or(0);
    let step_bytes = export.columns.iter().map(|column| match column {
        Column::Moves => longest_name + 1,
        Column::Path => longest + 1,
        Column::Next | Column::Steps => 0,
    });
    let path_bytes = table.description().most_steps.saturating_mul(step_bytes.sum());
    let room = 1 + longest / 2 + path_bytes / USUAL_ROW_BYTES;
    pairs.stream(export.predecessors, room, encode, |text| out.write_all(text).map_err(failed))
}

/// Writes the cells of a row.
struct Speller<'a> {
    labels: Labels<'a>,
    /// The cells of the first states.
    kept: Vec<Vec<u8>>,
    scale: Scale,
    predecessors: bool,
    between_moves: &'static [u8],
}

impl<'a> Speller<'a> {
    fn new(pairs: &Pairs<'a>, longest: usize) -> Self {
        let (labels, table) = (pairs.labels, pairs.export.table);
        let spelled = |state| {
            let mut cell = Vec::new();
            Syntax::Csv.label(&mut cell, labels.at(state));
            cell
        };
        let kept = labels.len().min(KEPT_BYTES / (longest + OVERHEAD_BYTES));
        let are_letters = table.names().iter().all(|name| name.chars().count() == 1);
        Self {
            labels,
            kept: (0..kept).map(spelled).collect(),
            scale: table.scale(),
            predecessors: pairs.export.predecessors,
            between_moves: if are_letters { b"" } else { b" " },
        }
    }

    #[inline(always)]
    fn usual_cells(
        &self,
        text: &mut Vec<u8>,
        pair: Pair,
        cost: Option<u64>,
        before: Option<State>,
    ) {
        for state in [pair.0, pair.1] {
            self.label(text, state);
            text.push(b',');
        }
        match (cost.map(|cost| self.scale.units(cost)), self.scale.decimals) {
            (None, _) => {}
            // Distances in moves are short, and this is quicker for them.
            (Some(units), 0) => spell::number(text, units),
            (Some(units), decimals) => decimal(text, units, decimals),
        }
        if self.predecessors {
            text.push(b',');
        }
        if let Some(state) = before {
            self.label(text, state);
        }
    }

    /// `words` is room to join words in, before they are quoted as one cell.
    fn further_cell(&self, text: &mut Vec<u8>, column: Column, route: &Route, words: &mut Vec<u8>) {
        words.clear();
        match column {
            Column::Moves => {
                for (step, name) in route.moves().into_iter().flatten().enumerate() {
                    words.extend_from_slice(if step > 0 { self.between_moves } else { b"" });
                    words.extend_from_slice(name.as_bytes());
                }
            }
            Column::Path => {
                for (step, state) in route.states().enumerate() {
                    words.extend((step > 0).then_some(b' '));
                    Syntax::Plain.label(words, self.labels.at(state.index()));
                }
            }
            Column::Next => {
                if let Some(state) = route.states().nth(1) {
                    Syntax::Plain.label(words, self.labels.at(state.index()));
                }
            }
            Column::Steps => spell::number(words, route.steps().into()),
        }
        spell::csv_cell(text, words);
    }

    #[inline(always)]
    fn label(&self, text: &mut Vec<u8>, state: State) {
        match self.kept.get(state.index()) {
            Some(cell) => text.extend_from_slice(cell),
            None => Syntax::Csv.label(text, self.labels.at(state.index())),
        }
    }
}

/// The bytes in the longest label, unquoted.
fn longest(labels: Labels) -> usize {
    match labels {
        Labels::Numbers(_) => labels.at(labels.len() - 1).to_string().len(),
        Labels::Texts(texts) => (0..texts.len()).map(|at| texts.span(at).len()).max().unwrap_or(0),
    }
}
