//! CSV: a row for each pair, or a matrix with a row for each source.

use super::details::{Detail, MISSING};
use super::grid::{Entry, Grid, Piece};
use super::options::{Column, Export, Sink};
use crate::error::Result;
use crate::label::State;
use crate::memory;
use crate::pathfinder::{Neighbour, Pathfinder, each_route};
use crate::route::NO_COST;
use crate::text::decimal::decimal;
use crate::text::spell::{self, Syntax};
use crate::weight::Scale;

/// Labels are spelled once and kept, up to about this many bytes. The rest are spelled at each use.
const KEPT_BYTES: usize = if cfg!(test) { 32 } else { 8 << 20 };
/// A kept label up to this long is copied as this many bytes, which takes no call.
const SHORT_BYTES: usize = 16;
/// About the bytes in a row of short labels.
const USUAL_ROW_BYTES: usize = 32;

/// A cell after a row's distance.
#[derive(Clone, Copy, PartialEq)]
enum Further {
    Detail(Detail),
    Moves,
    Path,
}

pub(super) fn write_pairs(export: &Export, grid: &Grid, sink: &mut Sink) -> Result<()> {
    let (table, speller) = (grid.table, CellSpeller::new(export)?);
    let (header, further) = further_cells(export)?;
    sink.put(&header)?;
    let details = Vec::from_iter(further.iter().filter_map(|cell| match cell {
        Further::Detail(detail) => Some(*detail),
        _ => None,
    }));
    let encode = |piece: &Piece, text: &mut Vec<u8>| {
        text.clear();
        let (mut entries, mut buffers) = (piece.entries(), Default::default());
        if details.len() == further.len() {
            for entry in entries {
                speller.row(text, (&entry, &further), Default::default(), &mut buffers)?;
            }
            return Ok(());
        }
        let pairs = Vec::from_iter(piece.entries().map(|entry| entry.pair));
        each_route(table, &pairs, |_, states, names| {
            let row = |entry| speller.row(text, (&entry, &further), (states, names), &mut buffers);
            entries.next().map_or(Ok(()), row)
        })
    };
    let step_bytes = further.iter().map(|cell| match cell {
        Further::Moves => table.names().iter().map(str::len).max().unwrap_or(0) + 1,
        Further::Path => speller.longest + 1,
        Further::Detail(_) => 0,
    });
    let path_bytes = table.description().most_steps.saturating_mul(step_bytes.sum());
    let room = 1 + speller.longest / 2 + (path_bytes + speller.no_path.len()) / USUAL_ROW_BYTES;
    grid.stream(&details, room, encode, |text| sink.put(text))
}

/// The header's line, and the cells that follow the distance.
fn further_cells(export: &Export) -> Result<(Vec<u8>, Vec<Further>)> {
    let (mut header, mut cells) = (b"source,target,distance".to_vec(), Vec::new());
    let mut add = |name: &str, cell| {
        if !cells.contains(&cell) {
            header.push(b',');
            spell::csv_cell(&mut header, name.as_bytes());
            cells.push(cell);
        }
    };
    let sum = |column: usize| {
        let name = &export.table.description().second_costs[column].name;
        // A column of lengths is often called `distance`.
        let is_taken = ["source", "target", "distance", "predecessor"].contains(&&name[..])
            || Column::ALL.iter().any(|column| column.name() == name);
        (
            format!("{name}{}", if is_taken { "_2" } else { "" }),
            Further::Detail(Detail::Sum(column)),
        )
    };
    if export.predecessors {
        add("predecessor", Further::Detail(Detail::PREDECESSOR));
    }
    for &column in &export.columns {
        match column {
            Column::Moves => export.table.require_names().map(|()| add("moves", Further::Moves))?,
            Column::Path => add("path", Further::Path),
            Column::Next => add("next", Further::Detail(Detail::State(Neighbour::Next))),
            Column::Steps => add("steps", Further::Detail(Detail::Steps)),
            Column::Along => match export.table.second_costs().len() {
                0 => return Err(export.table.no_second_cost(None)),
                all => (0..all).map(sum).for_each(|(name, cell)| add(&name, cell)),
            },
        }
    }
    if let Some((name, cell)) = export.second_cost()?.map(sum) {
        add(&name, cell);
    }
    header.push(b'\n');
    Ok((header, cells))
}

pub(super) fn write_matrix(export: &Export, grid: &Grid, sink: &mut Sink) -> Result<()> {
    let (speller, column) = (CellSpeller::new(export)?, export.second_cost()?);
    let (length, mut header) = (grid.along.len(), Vec::new());
    for place in 0..length {
        memory::push(&mut header, b',')?;
        memory::reserve(&mut header, 3 * speller.longest + 3)?;
        speller.label(&mut header, grid.along.at(place), &mut String::new())?;
    }
    header.push(b'\n');
    sink.put(&header)?;
    let scale = column.map_or(speller.scale, |column| speller.scale_of(column));
    let encode = |piece: &Piece, text: &mut Vec<u8>| {
        text.clear();
        for entry in piece.entries() {
            if entry.place == 0 {
                speller.label(text, entry.pair.0, &mut String::new())?;
            }
            text.push(b',');
            speller.amount(text, entry.details.first().copied().unwrap_or(entry.cost), scale);
            text.extend((entry.place + 1 == length).then_some(b'\n'));
        }
        Ok(())
    };
    let room = 1 + (speller.longest / length + speller.no_path.len()) / USUAL_ROW_BYTES;
    grid.stream(column.map(Detail::Sum).as_slice(), room, encode, |text| sink.put(text))
}

/// Writes cells. The `buffer` that its methods take is working memory for a label.
struct CellSpeller<'a> {
    table: &'a dyn Pathfinder,
    scale: Scale,
    /// The bytes in the longest label.
    longest: usize,
    /// The cells of the first states end to end, and where each starts and the last one ends.
    kept: Vec<u8>,
    bounds: Vec<u32>,
    /// The cell of a puzzle's goal, which is in every row.
    goal: Option<(State, Vec<u8>)>,
    no_path: Vec<u8>,
    move_gap: &'static str,
}

impl<'a> CellSpeller<'a> {
    fn new(&Export { table, ref no_path, .. }: &Export<'a>) -> Result<Self> {
        let cell = |state| {
            let mut cell = Vec::new();
            Syntax::Csv.label(&mut cell, table.spell(state, &mut String::new())?);
            Result::<_>::Ok(cell)
        };
        let (longest, mut no_path_cell) = (table.longest_label()?, Vec::new());
        spell::csv_cell(&mut no_path_cell, no_path.as_deref().unwrap_or_default().as_bytes());
        let (mut kept, mut bounds) = (Vec::new(), vec![0]);
        for state in table.states().take(KEPT_BYTES / (longest + size_of::<u32>())) {
            kept.append(&mut cell(state)?);
            bounds.push(kept.len() as u32);
        }
        kept.extend([0; SHORT_BYTES]);
        Ok(Self {
            table,
            scale: table.scale(),
            longest,
            kept,
            bounds,
            goal: table.goal().map(|goal| cell(goal).map(|cell| (goal, cell))).transpose()?,
            no_path: no_path_cell,
            move_gap: table.description().move_gap(),
        })
    }

    #[inline(always)]
    fn label(&self, text: &mut Vec<u8>, state: State, buffer: &mut String) -> Result<()> {
        match (self.bounds.get(state.index()..).and_then(<[_]>::first_chunk), &self.goal) {
            (Some(&[start, end]), _) if (end - start) as usize <= SHORT_BYTES => {
                let length = text.len() + (end - start) as usize;
                text.extend_from_slice(&self.kept[start as usize..][..SHORT_BYTES]);
                text.truncate(length);
            }
            (Some(&[start, end]), _) => {
                text.extend_from_slice(&self.kept[start as usize..end as usize])
            }
            (_, Some((goal, cell))) if *goal == state => text.extend_from_slice(cell),
            _ => Syntax::Csv.label(text, self.table.spell(state, buffer)?),
        }
        Ok(())
    }

    /// Writes a cost, or what stands for no path.
    #[inline(always)]
    fn amount(&self, text: &mut Vec<u8>, cost: u64, scale: Scale) {
        match (cost, scale.decimals) {
            (NO_COST, _) => text.extend_from_slice(&self.no_path),
            // Distances in moves are short, and this is quicker for them.
            (_, 0) => spell::number(text, scale.units(cost)),
            (_, decimals) => decimal(text, scale.units(cost), decimals),
        }
    }

    fn scale_of(&self, column: usize) -> Scale {
        Scale { decimals: self.table.description().second_costs[column].decimals, free_bits: 0 }
    }

    /// `path` has the states and the move names of the pair, if any of its `further` cells needs them.
    #[inline(always)]
    fn row(
        &self,
        text: &mut Vec<u8>,
        (entry, further): (&Entry, &[Further]),
        path: (&[u32], &[u32]),
        (words, buffer): &mut (Vec<u8>, String),
    ) -> Result<()> {
        for state in [entry.pair.0, entry.pair.1] {
            self.label(text, state, buffer)?;
            text.push(b',');
        }
        self.amount(text, entry.cost, self.scale);
        let mut values = entry.details.iter().copied();
        for &cell in further {
            text.push(b',');
            let Further::Detail(detail) = cell else {
                self.join(words, cell, path, buffer)?;
                spell::csv_cell(text, words);
                continue;
            };
            match (detail, values.next().unwrap_or(MISSING)) {
                (_, MISSING) => {}
                (Detail::State(_), state) => self.label(text, State(state as u32), buffer)?,
                (Detail::Steps, steps) => spell::number(text, steps),
                (Detail::Sum(column), sum) => self.amount(text, sum, self.scale_of(column)),
            }
        }
        text.push(b'\n');
        Ok(())
    }

    /// Replaces `words` with the moves or the states of a path, which are then quoted as one cell.
    fn join(
        &self,
        words: &mut Vec<u8>,
        cell: Further,
        (states, names): (&[u32], &[u32]),
        buffer: &mut String,
    ) -> Result<()> {
        words.clear();
        if cell == Further::Moves {
            let spellings = self.table.names();
            for (step, &name) in names.iter().enumerate() {
                words.extend_from_slice(if step > 0 { self.move_gap.as_bytes() } else { b"" });
                words.extend_from_slice(spellings.bytes(name as usize));
            }
            return Ok(());
        }
        for (step, &state) in states.iter().enumerate() {
            words.extend((step > 0).then_some(b' '));
            Syntax::Plain.label(words, self.table.spell(State(state), buffer)?);
        }
        Ok(())
    }
}
