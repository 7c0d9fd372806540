//! The pairs and the bad lines of a stretch of input.

use std::path::Path;

use super::careful::LineParser;
use super::suggest;
use crate::error::Error;
use crate::label::Pair;
use crate::limits::MAX_TITLE_LINES;
use crate::memory;
use crate::text::{fields, header};

/// Lines of input, with where their cells end if the fast path has found that.
#[derive(Default, Clone)]
pub(crate) struct KeptRows {
    pub text: Vec<u8>,
    /// Where each row starts in `text`, and where its part of `cell_ends` stops.
    bounds: Vec<[u32; 2]>,
    /// A row that is not split has only its own end here.
    cell_ends: Vec<u32>,
}

impl KeptRows {
    pub(super) fn push(&mut self, row: &[u8]) {
        self.bounds.push([self.text.len() as u32, self.cell_ends.len() as u32 + 1]);
        self.text.extend_from_slice(row);
        self.cell_ends.push(self.text.len() as u32);
    }

    /// Adds the lines of `text`, whose cells have these `ends`, `width` to a line.
    pub(super) fn push_split(&mut self, text: &[u8], ends: &[u32], width: usize) {
        let (base, mut start, mut stop) = (self.text.len() as u32, 0, self.cell_ends.len());
        self.text.extend_from_slice(text);
        self.cell_ends.extend(ends.iter().map(|end| base + end));
        self.bounds.extend(ends.chunks_exact(width).map(|ends| {
            stop += width;
            let (bounds, end) = ([base + start, stop as u32], ends[width - 1]);
            start = end + 1 + u32::from(text[end as usize..].starts_with(b"\r\n"));
            bounds
        }));
    }

    /// Where a row starts in `text`, and where its cells end.
    #[inline(always)]
    pub(crate) fn cells(&self, row: usize) -> (usize, &[u32]) {
        let first = row.checked_sub(1).map_or(0, |above| self.bounds[above][1]);
        let [start, stop] = self.bounds[row];
        (start as usize, &self.cell_ends[first as usize..stop as usize])
    }

    pub(crate) fn get(&self, row: usize) -> &[u8] {
        let (start, ends) = self.cells(row);
        &self.text[start..ends[ends.len() - 1] as usize]
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.bounds.truncate(rows);
        self.cell_ends.truncate(self.bounds.last().map_or(0, |last| last[1] as usize));
        self.text.truncate(self.cell_ends.last().map_or(0, |&end| end as usize));
    }

    fn bytes(&self) -> usize {
        self.text.capacity() + 4 * (2 * self.bounds.capacity() + self.cell_ends.capacity())
    }
}

/// The queries of some consecutive lines.
#[derive(Default)]
pub(crate) struct QueryBatch {
    pub pairs: Vec<Pair>,
    /// The row of each pair, if rows are kept.
    pub rows: KeptRows,
    /// All its lines, those to skip included.
    pub lines: u64,
    /// For each bad line: the pairs above it, and its number here.
    bad: Vec<[u32; 2]>,
    /// An error takes far more memory than its line, so it is made only when it is reported.
    bad_rows: KeptRows,
}

pub(crate) struct BadLine<'a> {
    /// The pairs of the batch that are above it.
    pub after: usize,
    /// Counted from 1 in the batch.
    pub number: u64,
    pub text: &'a [u8],
}

impl From<Pair> for QueryBatch {
    fn from(pair: Pair) -> Self {
        Self { pairs: vec![pair], ..Self::default() }
    }
}

impl QueryBatch {
    pub(super) fn clear(&mut self) {
        self.pairs.clear();
        self.rows.truncate(0);
        self.bad.clear();
        self.bad_rows.truncate(0);
        self.lines = 0;
    }

    /// Notes that the line after those counted is bad.
    pub(super) fn push_bad(&mut self, line: &[u8]) {
        self.bad.push([self.pairs.len() as u32, self.lines as u32 + 1]);
        self.bad_rows.push(line);
    }

    pub(crate) fn bad_lines(&self) -> impl Iterator<Item = BadLine<'_>> {
        self.bad.iter().enumerate().map(|(place, &[after, number])| BadLine {
            after: after as usize,
            number: number.into(),
            text: self.bad_rows.get(place),
        })
    }

    /// Makes it a copy of `other` that has little room to spare.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        memory::refit(&mut self.pairs, other.pairs.len());
        self.pairs.clone_from(&other.pairs);
        (self.lines, self.rows) = (other.lines, other.rows.clone());
        (self.bad, self.bad_rows) = (other.bad.clone(), other.bad_rows.clone());
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Pair>() * self.pairs.capacity()
            + size_of::<[u32; 2]>() * self.bad.capacity()
            + self.rows.bytes()
            + self.bad_rows.bytes()
    }
}

impl BadLine<'_> {
    /// Whether it is here only to keep its place among the rows, and is no fault.
    pub(crate) fn is_blank(&self, parser: &LineParser) -> bool {
        !parser.dialect.strict && self.text.is_empty()
    }

    /// What is wrong with it, where `file` has `lines_above` the batch and `earlier` bad lines.
    pub(crate) fn error(
        &self,
        parser: &LineParser,
        file: &Path,
        lines_above: u64,
        earlier: u64,
    ) -> Error {
        let (past_titles, line) = (parser.dialect.past_titles, lines_above + self.number);
        if past_titles && header::names_both_ends(fields::trim(self.text)) {
            return Error::bad(header::LATE_HEADER).on_line(file, line);
        }
        // Only a table that changes under its mapping could make the line good the second time.
        let error = parser.parse(self.text, &mut Vec::new()).err().unwrap_or(Error::ForeignState);
        let mut error = suggest::add(parser.puzzle, error, earlier).on_line(file, line);
        if let (Error::BadInput(problems), true, 0) = (&mut error, past_titles, earlier) {
            problems[0].message += &format!(
                " (it is no title: no header is within the limit of {MAX_TITLE_LINES} lines)"
            );
        }
        error
    }
}

/// Whether the lines below a bad one still mean what they seem to.
pub(crate) fn spoils_one_line(error: &Error) -> bool {
    let is_late_header = |error: &Error| matches!(error, Error::BadInput(all) if all[0].message == header::LATE_HEADER);
    error.is_bad_input() && !is_late_header(error)
}
