//! Copies the cells of a query's own row, which its answer follows.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;

use super::shape::{key, written_values};
use crate::error::Result;
use crate::pathfinder::Pathfinder;
use crate::query::output::Output;
use crate::query::output::TextBuffer;
use crate::query::read::batch::KeptRows;
use crate::query::read::dialect::Dialect;
use crate::query::{Format, Style};
use crate::simd::Isa;
use crate::simd::digits::{ByteSet, Digits};
use crate::text::fields;
use crate::text::lines;
use crate::text::spell::{self, Syntax};

/// An escape makes a byte at most this many.
const MOST_GROWTH: usize = 6;
/// A longer row is spelled apart, where it takes no more room than it needs.
const LONGEST_SPLIT_ROW: usize = 16 << 10;

pub(crate) struct KeptColumns {
    dialect: Dialect,
    is_json: bool,
    isa: Isa,
    /// What makes a cell of CSV need quotes, where it has no line break.
    quoted_bytes: ByteSet,
    /// The input's names as cells of CSV, each with a comma after it.
    pub(super) heading: Vec<u8>,
    /// What introduces each of the input's cells.
    keys: Vec<Vec<u8>>,
    /// The bytes of all the keys, and of two quotes for each cell.
    fixed_bytes: usize,
    /// What the values of an answer, and then its error, are called beside the input's columns.
    pub(super) added: Vec<String>,
}

impl KeptColumns {
    /// `style` is settled, and is not plain text. `header` is empty if there is none.
    pub(crate) fn new(
        source: &dyn Pathfinder,
        style: &Style,
        dialect: Dialect,
        header: &[u8],
    ) -> Self {
        let (own, mut heading) = (own_names(dialect, header), Vec::new());
        for name in &own {
            spell::csv_cell(&mut heading, name);
            heading.push(b',');
        }
        let added = written_values(source, style, false).into_iter().map(|(name, _)| name);
        let mut names = distinct(&own, added.chain(["error".into()]));
        let added = names.split_off(own.len());
        let keys = names.iter().enumerate().map(|(at, name)| key(style.format, name, at == 0));
        let keys: Vec<Vec<u8>> = keys.collect();
        let fixed_bytes = keys.iter().map(|key| key.len() + 2).sum();
        let is_json = style.format == Format::Jsonl;
        let (isa, quoted_bytes) = (Isa::best(), ByteSet::new(*b",;\t\""));
        Self { dialect, is_json, isa, quoted_bytes, heading, keys, fixed_bytes, added }
    }

    /// Writes the cells of a `range` of `rows`. Each is followed by the next line of `answers`, if
    /// there is one.
    pub(super) fn write(
        &self,
        rows: &KeptRows,
        range: Range<usize>,
        mut answers: &[u8],
        output: &mut Output,
    ) -> Result<()> {
        self.isa.with_digits(
            #[inline(always)]
            |find| {
                let mut scratch = Vec::new();
                for row in range {
                    self.write_row(find, rows, row, &mut scratch, output.buffer)?;
                    if let Some(window) = answers.first_chunk()
                        && let end @ ..64 = find.equal(window, b'\n').trailing_zeros() as usize
                    {
                        output.buffer.put_first(window, end + 1)?;
                        answers = &answers[end + 1..];
                    } else if let Some(end) = memchr::memchr(b'\n', answers) {
                        output.buffer.put(&answers[..=end])?;
                        answers = &answers[end + 1..];
                    } else {
                        continue;
                    }
                    output.send_if_full()?;
                }
                Ok(())
            },
        )
    }

    /// Copies the cells from where the reader found them, if it did.
    #[inline(always)]
    fn write_row(
        &self,
        find: Digits,
        rows: &KeptRows,
        row: usize,
        scratch: &mut Vec<u8>,
        buffer: &mut TextBuffer,
    ) -> Result<()> {
        let (text, (mut start, ends)) = (&rows.text[..], rows.cells(row));
        let length = ends[ends.len() - 1] as usize - start;
        if ends.len() != self.keys.len() || ends.len() == 1 || length > LONGEST_SPLIT_ROW {
            return self.split_and_write(rows.get(row), buffer);
        }
        let (room, mut at) = (buffer.room(MOST_GROWTH * length + self.fixed_bytes + 64)?, 0);
        let is_json = self.is_json;
        for (key, &end) in self.keys.iter().zip(ends) {
            if is_json {
                room[at..][..key.len()].copy_from_slice(key)
            } else {
                room[at] = b','
            }
            at += key.len();
            // The reader splits only rows whose quotes stand round whole cells.
            let quote = usize::from(text.get(start) == Some(&b'"') && start < end as usize);
            let (cell, len) = (&text[start + quote..], end as usize - start - 2 * quote);
            start = end as usize + 1;
            match cell.first_chunk() {
                Some(window) if len < 64 && self.is_plain(find, window, len) => {
                    let quote = usize::from(is_json);
                    room[at] = b'"';
                    room[at + quote..][..64].copy_from_slice(window);
                    room[at + quote + len] = b'"';
                    at += len + 2 * quote;
                }
                _ => {
                    scratch.clear();
                    self.spell(scratch, &cell[..len]);
                    room[at..][..scratch.len()].copy_from_slice(scratch);
                    at += scratch.len();
                }
            }
        }
        buffer.advance(at);
        Ok(())
    }

    /// Whether the first `len` bytes of `window`, which have no line break, need no change.
    #[inline(always)]
    fn is_plain(&self, find: Digits, window: &[u8; 64], len: usize) -> bool {
        let special = if self.is_json {
            find.below(window, b' ') | find.equal(window, b'\\')
        } else {
            let may_need_guard = matches!(window[0], b'=' | b'+' | b'-' | b'@' | b' ' | b'\'');
            find.among(window, &self.quoted_bytes) | u64::from(may_need_guard)
        };
        special.trailing_zeros() as usize >= len
    }

    fn spell(&self, out: &mut Vec<u8>, cell: &[u8]) {
        if self.is_json {
            Syntax::Json.text(out, &String::from_utf8_lossy(cell));
        } else {
            spell::csv_cell(out, cell);
        }
    }

    /// Writes the cells of `row`, one for each column. The last takes any that are too many.
    pub(super) fn split_and_write(&self, row: &[u8], buffer: &mut TextBuffer) -> Result<()> {
        let (separator, mut cells) = cells_of(self.dialect, row);
        let width = self.keys.len();
        while cells.len() > width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if cells.len() > width {
            let joined = cells.split_off(width - 1).join(&separator);
            cells.push(joined.into());
        }
        cells.resize(width, Cow::default());
        let mut out = Vec::with_capacity(2 * row.len());
        for (key, cell) in self.keys.iter().zip(&cells) {
            out.extend_from_slice(key);
            self.spell(&mut out, cell);
        }
        buffer.put(&out)
    }
}

/// The separator of `row` and its cells. A row that does not split is one cell, and one over the
/// limit has none.
fn cells_of(dialect: Dialect, row: &[u8]) -> (u8, Vec<Cow<'_, [u8]>>) {
    let (row, mut cells) = (lines::content(row).unwrap_or_default(), Vec::new());
    match dialect.separator_of(row) {
        Ok(separator) if fields::split_whole(row, separator, &mut cells).is_ok() => {
            let byte = separator.byte();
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
fn distinct(own: &[Cow<[u8]>], added: impl Iterator<Item = String>) -> Vec<String> {
    let own = own.iter().enumerate().map(|(column, name)| match fields::trim(name) {
        [] => unnamed(column),
        name => String::from_utf8_lossy(name).into(),
    });
    let mut names: Vec<String> = own.chain(added).collect();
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
