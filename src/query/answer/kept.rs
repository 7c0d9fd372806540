//! Writes each answer after the cells of the row that asked for it.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::spelling::Found;
use super::{Sheet, Spelling, Spill};
use crate::error::{Error, Result};
use crate::query::read::dialect::Dialect;
use crate::query::{Field, Format, Style};
use crate::route::{Count, Ways};
use crate::text::cells::split_whole;
use crate::text::fields::{self, Separator};
use crate::text::lines;
use crate::text::spell::{self, Syntax};

pub(crate) struct Kept {
    dialect: Dialect,
    is_json: bool,
    heading: Vec<u8>,
    /// What introduces each of the input's cells, each field of the answer, and an error.
    cells: Vec<Vec<u8>>,
    fields: Vec<(Vec<u8>, Field)>,
    error: Vec<u8>,
    /// What ends a row that has no error.
    ending: &'static [u8],
}

impl Kept {
    /// `style` is settled, and is not plain text. `header` is empty if there is none.
    pub(crate) fn new(style: &Style, dialect: Dialect, header: &[u8]) -> Self {
        let (is_json, written) = (style.format == Format::Jsonl, style.written_fields());
        let own = own_names(dialect, header);
        let added = written.iter().map(|field| field.name()).chain(["error"]);
        let names = distinct(&own, added);
        let mut introductions: Vec<_> = (names.iter().enumerate())
            .map(|(place, name)| {
                let mut text = Vec::from(if place > 0 {
                    ","
                } else if is_json {
                    "{"
                } else {
                    ""
                });
                if is_json {
                    Syntax::Json.text(&mut text, name);
                    text.push(b':');
                }
                text
            })
            .collect();
        let mut heading = Vec::new();
        if !is_json {
            let added = names[own.len()..names.len() - usize::from(!style.keep_going)].iter();
            for name in own.iter().map(|name| &name[..]).chain(added.map(String::as_bytes)) {
                copy_cell(&mut heading, name);
                heading.push(b',');
            }
            heading.pop();
            heading.push(b'\n');
        }
        let error = introductions.pop().unwrap_or_default();
        let fields = introductions.split_off(own.len()).into_iter().zip(written).collect();
        let ending = if is_json {
            "}\n"
        } else if style.keep_going {
            ",\n"
        } else {
            "\n"
        }
        .as_bytes();
        Self { dialect, is_json, heading, cells: introductions, fields, error, ending }
    }

    pub(crate) fn heading(&self, sheet: &mut Sheet) -> Result<()> {
        sheet.put(&self.heading)
    }

    pub(super) fn answer(
        &self,
        sheet: &mut Sheet,
        row: &[u8],
        spelling: &Spelling,
        found: &Found,
        mut counted: Option<(&Count, &mut Ways, &mut Spill)>,
    ) -> Result<()> {
        sheet.put(&self.copy(row))?;
        for (introduction, field) in &self.fields {
            sheet.put(introduction)?;
            spelling.field(sheet, *field, found, &mut counted)?;
        }
        sheet.put(self.ending)
    }

    /// Writes a bad row, or with no `error` a blank one.
    pub(crate) fn unanswered(
        &self,
        sheet: &mut Sheet,
        row: &[u8],
        error: Option<&Error>,
    ) -> Result<()> {
        let mut out = self.copy(row);
        for (introduction, _) in &self.fields {
            out.extend(introduction);
            out.extend(if self.is_json { "null" } else { "" }.bytes());
        }
        let Some(error) = error else { return sheet.put(&out).and(sheet.put(self.ending)) };
        out.extend(&self.error);
        if self.is_json { Syntax::Json } else { Syntax::Csv }.text(&mut out, &error.to_string());
        out.extend(if self.is_json { "}\n" } else { "\n" }.bytes());
        sheet.put(&out)
    }

    /// The cells of `row`, one for each column. The last takes any that are too many.
    fn copy(&self, row: &[u8]) -> Vec<u8> {
        let (separator, mut cells) = cells_of(self.dialect, row);
        let width = self.cells.len();
        while cells.len() > width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if cells.len() > width {
            let joined = cells.split_off(width - 1).join(&separator);
            cells.push(joined.into());
        }
        cells.resize(width, Cow::default());
        let mut out = Vec::with_capacity(2 * row.len());
        for (introduction, cell) in self.cells.iter().zip(&cells) {
            out.extend_from_slice(introduction);
            if self.is_json {
                Syntax::Json.text(&mut out, &String::from_utf8_lossy(cell));
            } else {
                copy_cell(&mut out, cell);
            }
        }
        out
    }
}

/// The separator of `row` and its cells. A row that does not split is one cell, and one over the
/// limit has none.
fn cells_of(dialect: Dialect, row: &[u8]) -> (u8, Vec<Cow<'_, [u8]>>) {
    let (row, mut cells) = (lines::content(row).unwrap_or_default(), Vec::new());
    match dialect.separator_of(row) {
        Ok(separator) if split_whole(row, separator, &mut cells).is_ok() => {
            let byte = if let Separator::Byte(byte) = separator { byte } else { b' ' };
            (byte, cells.into_iter().map(|cell| cell.bytes).collect())
        }
        _ => (b' ', vec![row.into()]),
    }
}

/// The names of the input's columns.
fn own_names(dialect: Dialect, header: &[u8]) -> Vec<Cow<'_, [u8]>> {
    if dialect.has_header {
        return cells_of(dialect, header).1;
    }
    let name = |column| match column {
        _ if column == dialect.columns.source => "source".into(),
        _ if column == dialect.columns.target => "target".into(),
        _ => unnamed(column),
    };
    (0..dialect.columns.count).map(|column| name(column).into_bytes().into()).collect()
}

fn unnamed(column: usize) -> String {
    format!("column_{}", column + 1)
}

/// The `own` names and then the `added` ones, with a number after any that is taken.
fn distinct<'a>(own: &[Cow<[u8]>], added: impl Iterator<Item = &'a str>) -> Vec<String> {
    let own = own.iter().enumerate().map(|(column, name)| match fields::trim(name) {
        [] => unnamed(column),
        name => String::from_utf8_lossy(name).into(),
    });
    let mut names: Vec<String> = own.chain(added.map(String::from)).collect();
    let mut uses: HashMap<String, u32> = names.iter().map(|name| (name.clone(), 0)).collect();
    for name in &mut names {
        let mut number = uses[&*name] + 1;
        while number > 1 && uses.contains_key(&format!("{name}_{number}")) {
            number += 1;
        }
        uses.insert(name.clone(), number);
        if number > 1 {
            *name = format!("{name}_{number}");
        }
    }
    names
}

/// Writes a cell of CSV. A spreadsheet takes a negative number for a number, so it needs no guard.
fn copy_cell(out: &mut Vec<u8>, cell: &[u8]) {
    if is_negative_number(cell) {
        let quote = cell.contains(&b',').then_some(b'"');
        out.extend(quote.iter().chain(cell).chain(&quote));
    } else {
        spell::csv_cell(out, cell);
    }
}

/// Whether `cell` is like `-1`, `-0.5`, `-0,5` or `-1e-05`.
fn is_negative_number(cell: &[u8]) -> bool {
    let [b'-', rest @ ..] = &cell[cell.iter().take_while(|&&byte| byte == b' ').count()..] else {
        return false;
    };
    let are_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let mut parts = rest.splitn(2, |byte| b"eE".contains(byte));
    let mantissa = parts.next().unwrap_or_default();
    let mantissa = mantissa.strip_prefix(b".").unwrap_or(mantissa);
    mantissa.split(|byte| b".,".contains(byte)).all(are_digits)
        && parts.all(|power| {
            are_digits(power) || matches!(power, [b'+' | b'-', size @ ..] if are_digits(size))
        })
}
