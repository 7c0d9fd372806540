//! Reads a stream line by line, and knows which lines carry nothing.

use std::path::PathBuf;

use super::Input;
use super::chunks::{Chunk, Chunker};
use super::fields::{outside_quotes, quoted_len, trim};
use super::record::{Multiline, take_record};
use crate::error::{Error, Problem, Result};
use crate::limits::MAX_LINE_BYTES;
use crate::message::{grouped, quoted};

/// What a spreadsheet writes in a cell whose formula failed. They are not comments.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

pub(crate) struct Lines<'a> {
    pub name: PathBuf,
    /// The number of the last line given.
    pub number: u64,
    chunker: Chunker<'a>,
    chunk: Chunk,
    at: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(input: Input<'a>, max_line: usize) -> Self {
        let (name, chunker) = (input.name.clone(), Chunker::new(input, max_line));
        Self { name, number: 0, chunker, chunk: Chunk::default(), at: 0 }
    }

    /// Makes the whole lines of `text` come next, and says which quoted fields may hold line breaks
    /// from there on. At first none may.
    pub(crate) fn put_back(&mut self, text: &[u8], multiline: Option<Multiline>) {
        self.chunker.recut(text, &self.chunk.bytes()[self.at..], multiline);
        self.at = self.chunk.bytes().len();
    }

    /// The next record, which may be over the limit.
    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<&[u8]>> {
        if self.at == self.chunk.bytes().len() {
            self.at = 0;
            self.chunker.wait(&mut self.chunk, &self.name)?;
        }
        let mut rest = &self.chunk.bytes()[self.at..];
        if rest.is_empty() {
            return Ok(None);
        }
        let (record, lines) = take_record(&mut rest, self.chunker.multiline());
        self.at = self.chunk.bytes().len() - rest.len();
        self.number += lines;
        Ok(Some(record))
    }

    /// Calls `visit` with each record and the number of its first line. A complaint of its gets the
    /// file and the line added.
    #[inline]
    pub(crate) fn each(&mut self, mut visit: impl FnMut(&[u8], u64) -> Result<()>) -> Result<()> {
        while self.visit_next(&mut visit)? {}
        Ok(())
    }

    /// As `each`, for one record. It says whether there was one.
    #[inline]
    pub(crate) fn visit_next(
        &mut self,
        visit: impl FnOnce(&[u8], u64) -> Result<()>,
    ) -> Result<bool> {
        let (limit, number) = (self.chunker.max_line(), self.number + 1);
        let Some(line) = self.next()? else { return Ok(false) };
        let outcome = within(limit, line).and_then(|line| visit(line, number));
        outcome.map(|()| true).map_err(|error| error.on_line(&self.name, number))
    }

    /// Lets a fast path take whole lines off the front of what has been read. It says how many.
    #[cfg(feature = "import")]
    #[inline]
    pub(crate) fn take_with(
        &mut self,
        take: impl FnOnce(&mut &[u8], u64) -> Result<u64>,
    ) -> Result<()> {
        let mut rest = &self.chunk.bytes()[self.at..];
        self.number += take(&mut rest, self.number + 1)?;
        self.at = self.chunk.bytes().len() - rest.len();
        Ok(())
    }

    /// What reads the rest, after `put_back`.
    #[cfg(feature = "query")]
    pub(crate) fn into_chunker(self) -> Chunker<'a> {
        self.chunker
    }
}

/// `line` if it is within the limit, less a byte-order mark left by joining files.
pub(crate) fn content(line: &[u8]) -> Result<&[u8]> {
    within(MAX_LINE_BYTES, line)
}

#[inline]
fn within(limit: usize, line: &[u8]) -> Result<&[u8]> {
    if line.len() > limit {
        let limit = grouped(limit as u64 >> 10);
        return Err(Error::bad(format!(
            "the line is longer than the limit of {limit} KiB; check that this is the right file"
        )));
    }
    Ok(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
}

/// Whether `line` is blank, bare separators, a comment or a code fence.
pub(crate) fn is_skipped(line: &[u8]) -> bool {
    match trim(line) {
        line @ [b'#', ..] => !is_spreadsheet_error(line),
        [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => true,
        line => {
            let has_text = |at: usize| {
                quoted_len(&line[at..])
                    .is_some_and(|length| !trim(&line[at + 1..at + length - 1]).is_empty())
            };
            line.iter().all(|byte| b" \t,;\"".contains(byte)) && !outside_quotes(line).any(has_text)
        }
    }
}

/// Whether `line` starts with one of `marks`. One that ends in a space may also be the whole line.
pub(crate) fn has_mark(line: &[u8], marks: &[&str]) -> bool {
    let line = trim(line);
    marks.iter().any(|mark| line.starts_with(mark.as_bytes()) || line == mark.trim_end().as_bytes())
}

pub(crate) fn is_spreadsheet_error(text: &[u8]) -> bool {
    text.starts_with(b"#")
        && SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error.as_bytes()))
}

/// `bytes` as text, or a complaint about their encoding.
#[inline]
pub(crate) fn utf8(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).ok().filter(|_| memchr::memchr(0, bytes).is_none());
    text.ok_or_else(|| not_text(bytes).into())
}

#[cold]
pub(crate) fn not_text(bytes: &[u8]) -> Problem {
    let likeliest = if bytes.contains(&0) { "utf-16le" } else { "windows-1252" };
    Problem::new(format!("{} is not UTF-8 text", quoted(bytes))).set(
        "encoding",
        likeliest,
        "or whichever encoding it has, or save the file as UTF-8",
    )
}
