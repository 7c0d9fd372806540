//! Reads a stream line by line, and knows which lines carry nothing.

use std::path::PathBuf;

use super::Input;
use super::chunks::{Chunk, Chunker, take_line};
use super::fields::trim;
use crate::error::{Error, Result};
use crate::limits::MAX_LINE_BYTES;
use crate::message::quoted;

const TOO_LONG: &str =
    "the line is longer than the limit of 64 KiB; check that this is the right file";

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

    /// The next line, which may be over the limit.
    pub(crate) fn next(&mut self) -> Result<Option<&[u8]>> {
        if self.at == self.chunk.bytes().len() {
            self.at = 0;
            self.chunker.wait(&mut self.chunk).map_err(Error::io("read", &self.name))?;
        }
        let mut rest = &self.chunk.bytes()[self.at..];
        if rest.is_empty() {
            return Ok(None);
        }
        let line = take_line(&mut rest);
        self.at = self.chunk.bytes().len() - rest.len();
        self.number += 1;
        Ok(Some(line))
    }

    /// Appends the lines that are read but not yet given to `chunk`, and gives what reads the rest.
    pub(crate) fn into_rest(self, chunk: &mut Chunk) -> Chunker<'a> {
        chunk.extend(&self.chunk.bytes()[self.at..]);
        self.chunker
    }
}

/// Calls `visit` with each line and its number. A complaint of its gets the file and line added.
pub(crate) fn each_line(
    input: Input,
    mut visit: impl FnMut(&[u8], u64) -> Result<()>,
) -> Result<()> {
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    while let number = lines.number + 1
        && let Some(line) = lines.next()?
    {
        let outcome = content(line).and_then(|line| visit(line, number));
        outcome.map_err(|error| error.on_line(&lines.name, number))?;
    }
    Ok(())
}

/// `line` if it is within the limit, less a byte-order mark left by joining files.
pub(crate) fn content(line: &[u8]) -> Result<&[u8]> {
    if line.len() > MAX_LINE_BYTES {
        return Err(Error::Invalid(TOO_LONG.into()));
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
    SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error.as_bytes()))
}

/// `bytes` as text, or a complaint about their encoding.
pub(crate) fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
        Error::Invalid(format!("{} is not UTF-8 text; save the file as UTF-8", quoted(bytes)))
    })
}
