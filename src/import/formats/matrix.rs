//! Square matrices, with or without labels. The cell in row i and column j is a move from i to j,
//! unless it is blank, 0 or infinite, or -1 among costs. With no labels, states count from 0.

use std::borrow::Cow;

use super::matrix_shape::{self, Margins, MatrixTop, is_blank, is_skipped};
use super::network::repeated;
use super::numbered::not_square;
use crate::error::{Problem, Result};
use crate::import::collector::Collector;
use crate::import::direction;
use crate::import::head::{Head, bad_line};
use crate::import::report::at;
use crate::memory;
use crate::message::quoted;
use crate::text::columns::plain_name;
use crate::text::fields::Separator;
use crate::text::lines::Lines;
use crate::text::number;

struct Matrix<'a, 'o> {
    out: &'a mut Collector<'o>,
    margins: Margins,
    /// Whether a row may stop short of its last, blank cells.
    is_delimited: bool,
    /// By row: its state. The collector numbers states from 0, in the order of the columns.
    rows: Vec<u32>,
    /// How many columns the header names, or else the first row has.
    columns: Option<usize>,
    /// Whether a row has had a word for a label that no column has.
    has_stranger: bool,
    may_ask_about_minus_one: bool,
    /// Below the diagonal and above it.
    halves: [Half; 2],
}

#[derive(Clone, Copy, Default)]
struct Half {
    numbers: usize,
    moves: usize,
    /// The line of the first cell such as `NA`.
    missing: Option<u64>,
}

pub(super) fn read(head: &Head, lines: &mut Lines, out: &mut Collector) -> Result<()> {
    let top = MatrixTop::of(head);
    let margins = top.margins(out.options.header).ok_or_else(|| {
        Problem::new("the first row and column could be labels or weights")
            .pass("header", "if they are labels")
            .pass("no-header", "if not")
    })?;
    out.use_places(Some(0))?;
    out.direction_is_open = true;
    out.weights.separator = top.separator.byte();
    if !margins.has_header {
        out.notes.say_header(None);
    }
    let mut matrix = Matrix {
        may_ask_about_minus_one: !out.options.weighted,
        out,
        margins,
        is_delimited: top.separator != Separator::Blanks,
        rows: Vec::new(),
        columns: None,
        has_stranger: false,
        halves: Default::default(),
    };
    let mut titles = 0..top.titles;
    lines.each(|text, line| {
        if is_skipped(text) || titles.next().is_some() {
            return Ok(());
        }
        let cells: Vec<_> = matrix_shape::cells(text, top.separator).collect::<Result<_>>()?;
        if margins.has_header && matrix.columns.is_none() {
            matrix.header(&cells, line)
        } else {
            matrix.row(text, &cells, line)
        }
    })?;
    matrix.finish()
}

/// `cells` without the empty ones at its end.
fn filled<'a, 'b>(cells: &'a [Cow<'b, [u8]>]) -> &'a [Cow<'b, [u8]>] {
    &cells[..cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)]
}

impl Matrix<'_, '_> {
    fn header(&mut self, cells: &[Cow<[u8]>], line: u64) -> Result<()> {
        let names = filled(cells).get(self.margins.has_corner.into()..).unwrap_or_default();
        for (column, name) in (0..).zip(names) {
            self.new_state(name, column, line)?;
        }
        self.columns = Some(names.len());
        self.out.notes.say_header(Some(line));
        Ok(())
    }

    fn new_state(&mut self, label: &[u8], place: u32, line: u64) -> Result<u32> {
        let is_new = self.out.spelled(label, line)? == place;
        if is_new { Ok(place) } else { Err(repeated(label, "label", line).into()) }
    }

    fn row(&mut self, text: &[u8], cells: &[Cow<[u8]>], line: u64) -> Result<()> {
        let is_spacing = self.margins.has_row_labels
            || self.columns.is_some_and(|count| self.rows.len() >= count);
        if filled(cells).is_empty() && is_spacing {
            return Ok(());
        }
        let (label, values) = cells.split_at(self.margins.has_row_labels.into());
        let columns = *self.columns.get_or_insert(values.len());
        if filled(values).len() > columns || !self.is_delimited && values.len() < columns {
            return bad_line(text, "a row with a cell for each column of the matrix");
        }
        let source = self.row_state(label.first().map(|label| &**label), line)?;
        memory::push(&mut self.rows, source)?;
        let two_way = self.out.is_two_way(false);
        // With no header, a column's state comes with its row, and has that row's number.
        for (target, cell) in (0..).zip(values).filter(|(_, cell)| !is_blank(cell)) {
            let half =
                self.halves.get_mut(usize::from(target > source)).filter(|_| target != source);
            if number::is_missing(cell) {
                half.map(|half| half.missing.get_or_insert(line));
                continue;
            }
            let Some(value) = number::decimal(cell).filter(|value| !value.is_nan()) else {
                return bad_line(cell, "a number or a blank, as a matrix's cells must be");
            };
            let is_move = ![0.0, -1.0, f64::INFINITY].contains(&value);
            if let Some(half) = half {
                (half.numbers, half.moves) = (half.numbers + 1, half.moves + usize::from(is_move));
            }
            if is_move {
                self.out.add([source, target], two_way, line, |_| cell)?;
            } else if value == -1.0 && std::mem::take(&mut self.may_ask_about_minus_one) {
                let doubt = at(line, "`-1` could be no move, or an edge that has a sign");
                self.out.notes.ask(doubt.pass("weighted", "if the other cells are costs"));
            }
        }
        Ok(())
    }

    /// A row is the column that has its label, or else the column in its own place.
    fn row_state(&mut self, label: Option<&[u8]>, line: u64) -> Result<u32> {
        let place = self.rows.len() as u32;
        let Some(columns) = self.columns.filter(|_| self.margins.has_header) else {
            return match label {
                Some(label) => self.new_state(label, place, line),
                None => self.out.state(u64::from(place).into(), line),
            };
        };
        if place as usize >= columns {
            return Err(not_square(u64::from(place) + 1, columns as u64));
        }
        let Some(label) = label.map(String::from_utf8_lossy) else { return Ok(place) };
        if self.out.builder.has(&label) {
            return self.out.state((&*label).into(), line);
        }
        let column = self.out.builder.label(place as usize).to_string();
        // R and pandas number the rows that have no names, and R puts an `X` before a column's.
        let [row_name, column_name] = [&*label, &column].map(|name| plain_name(name.as_bytes()));
        let number = number::plain(label.as_bytes());
        let counts_rows = number.is_some_and(|own| own.wrapping_sub(place.into()) < 2);
        let is_alike = counts_rows || column_name.ends_with(&row_name);
        let column = quoted(column);
        let doubt = format!("no column is called {}", quoted(&*label));
        // One row is the column that is left over, but two could be any states.
        if !is_alike && (number.is_some() || std::mem::replace(&mut self.has_stranger, true)) {
            return Err(at(line, doubt + "; a graph's rows and columns are the same states").into());
        } else if self.out.notes.warnings.is_empty() {
            let warning = format!("{doubt}, so this row is the column in its place, {column}");
            self.out.notes.warnings.push(at(line, warning));
        }
        Ok(place)
    }

    fn finish(self) -> Result<()> {
        let (rows, columns) = (self.rows.len(), self.columns.unwrap_or(0));
        // A separator at the end of each line makes one more column, which is blank.
        let has_spare = !self.margins.has_header
            && self.is_delimited
            && columns == rows + 1
            && self.out.edges.iter().all(|edge| (edge.ends[1] as usize) < rows);
        if rows != columns && !has_spare {
            return Err(not_square(rows as u64, columns as u64));
        }
        let mut has_row = memory::filled(rows, false)?;
        let is_repeat = |&&state: &&u32| std::mem::replace(&mut has_row[state as usize], true);
        if let Some(&state) = self.rows.iter().find(is_repeat) {
            let label = self.out.builder.label(state as usize).to_string();
            return Err(Problem { line: None, ..repeated(label.as_bytes(), "label", 0) }.into());
        }
        let half = rows * rows.saturating_sub(1) / 2;
        let [below, above] = self.halves;
        // R fills the half that it leaves out with `NA`. Among numbers, that is a value not known.
        if let Some(line) =
            self.halves.iter().find_map(|half| half.missing.filter(|_| half.numbers > 0))
        {
            return Err(
                at(line, "a cell's value is missing; give one, or a blank for no move").into()
            );
        }
        let is_triangle = |full: Half, empty: Half| {
            full.moves == half && empty.moves == 0 && rows > 2
                || full.numbers == half && empty.numbers == 0 && full.moves > 0
        };
        if (is_triangle(below, above) || is_triangle(above, below))
            && !self.out.options.gives_direction()
        {
            self.out.direction_is_open = false;
            self.out
                .notes
                .ask(direction::question(Problem::new("only half of the matrix is filled")));
        }
        Ok(())
    }
}
