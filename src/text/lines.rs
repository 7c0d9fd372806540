//! Reads a stream line by line, and knows which lines carry nothing.

use std::path::PathBuf;

use super::Input;
use super::chunks::{Chunk, Chunker};
use super::fields::trim;
use super::record::{Multiline, take_record};
use crate::error::{Result, TextError};
use crate::limits::MAX_LINE_BYTES;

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

    /// Says which quoted fields may hold line breaks from here on. At first none may.
    pub(crate) fn set_multiline(&mut self, multiline: Option<Multiline>) {
        self.chunker.recut(&self.chunk.bytes()[self.at..], multiline);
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

    /// The next `count` bytes, or all that are left, which stay to be read.
    pub(crate) fn peek(&mut self, count: usize) -> Result<&[u8]> {
        let mut more = Chunk::default();
        while self.chunk.bytes().len() - self.at < count {
            self.chunker.wait(&mut more, &self.name)?;
            if more.bytes().is_empty() {
                break;
            }
            self.chunk.append_lines(more.bytes());
        }
        let rest = &self.chunk.bytes()[self.at..];
        Ok(&rest[..rest.len().min(count)])
    }

    /// Calls `visit` with each record and the number of its first line, until it says to stop. A
    /// complaint of its gets the file and the line added.
    #[inline]
    pub(crate) fn each_while(
        &mut self,
        mut visit: impl FnMut(&[u8], u64) -> Result<bool>,
    ) -> Result<()> {
        let limit = self.chunker.max_line();
        while let number = self.number + 1
            && let Some(line) = self.next()?
        {
            match within(limit, line).and_then(|line| visit(line, number)) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Err(error.on_line(&self.name, number)),
            }
        }
        Ok(())
    }

    /// As `each_while`, to the end.
    #[inline]
    pub(crate) fn each(&mut self, mut visit: impl FnMut(&[u8], u64) -> Result<()>) -> Result<()> {
        self.each_while(|line, number| visit(line, number).map(|()| true))
    }

    /// Appends the lines that are read but not yet given to `chunk`, and gives what reads the rest.
    pub(crate) fn into_rest(self, chunk: &mut Chunk) -> Chunker<'a> {
        chunk.extend(&self.chunk.bytes()[self.at..]);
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
        return Err(TextError::LongLine { limit }.into());
    }
    Ok(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
}

/// Whether `line` is blank, bare separators, a comment or a code fence.
pub(crate) fn is_skipped(line: &[u8]) -> bool {
    match trim(line) {
        line @ [b'#', ..] => !is_spreadsheet_error(line),
        [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => true,
        line => line.iter().all(|byte| b" \t,;\"".contains(byte)),
    }
}

pub(crate) fn is_spreadsheet_error(text: &[u8]) -> bool {
    text.starts_with(b"#")
        && SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error.as_bytes()))
}

/// `bytes` as text, or a complaint about their encoding.
#[inline]
pub(crate) fn utf8(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).ok().filter(|_| memchr::memchr(0, bytes).is_none());
    text.ok_or_else(|| TextError::NotText { bytes: bytes.into() }.into())
}
