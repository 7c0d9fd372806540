//! The bytes of a format that does not go by lines, with their line numbers and within the limits.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::import::head::bad_line;
use crate::limits::{MAX_NESTING, MAX_TOKEN_BYTES};
use crate::text::Input;
use crate::text::chunks::read_failed;

pub(super) struct Scanner<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    name: PathBuf,
    /// The line on which the token in hand starts.
    pub line: u64,
    next_line: u64,
    last_byte: u8,
    token_bytes: usize,
    depth: usize,
    /// Why `fill_buf` failed, since it can only give an I/O error.
    pub failure: Option<Error>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        Self {
            name: input.name().into(),
            reader: BufReader::with_capacity(64 << 10, Box::new(input.into_reader())),
            line: 1,
            next_line: 1,
            last_byte: 0,
            token_bytes: 0,
            depth: 0,
            failure: None,
        }
    }

    /// `error`, with the line of the token in hand.
    pub(super) fn locate(&self, error: Error) -> Error {
        error.on_line(&self.name, self.line)
    }

    pub(super) fn start_token(&mut self) {
        (self.line, self.token_bytes) = (self.next_line, 0);
    }

    /// Notes that a list or an element opens. The limit keeps the readers' recursion shallow.
    pub(super) fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Error::bad(format!(
                "this is nested deeper than the limit of {MAX_NESTING} levels"
            )));
        }
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    pub(super) fn is_inside(&self) -> bool {
        self.depth > 0
    }

    /// Some of the next bytes, or none at the end.
    #[inline]
    fn buffered(&mut self) -> Result<&[u8]> {
        if self.token_bytes > MAX_TOKEN_BYTES {
            return Err(long_token());
        }
        self.reader.fill_buf().map_err(read_failed(&self.name))
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.buffered()?.first().copied())
    }

    /// Passes over white space, and gives the first byte of the next token, which stays to be read.
    pub(super) fn next_token(&mut self) -> Result<Option<u8>> {
        self.start_token();
        while self.peek()?.is_some_and(|byte| byte.is_ascii_whitespace()) {
            self.consume(1);
        }
        self.start_token();
        self.peek()
    }

    /// As `next_token`, but it also passes over the rest of a line from any of `marks`.
    pub(super) fn next_uncommented(&mut self, marks: &[u8]) -> Result<Option<u8>> {
        while self.next_token()?.is_some_and(|byte| marks.contains(&byte)) {
            self.take_while(|byte| !b"\r\n".contains(&byte))?;
        }
        self.peek()
    }

    /// Takes bytes for as long as `belongs` says so.
    pub(super) fn take_while(&mut self, mut belongs: impl FnMut(u8) -> bool) -> Result<Vec<u8>> {
        let mut taken = Vec::new();
        loop {
            let bytes = self.buffered()?;
            let count = bytes.iter().take_while(|&&byte| belongs(byte)).count();
            let is_done = count < bytes.len() || bytes.is_empty();
            taken.extend_from_slice(&bytes[..count]);
            self.consume(count);
            if is_done {
                return Ok(taken);
            }
        }
    }

    /// Takes the byte `wanted`, or says that `expected` is not there.
    pub(super) fn expect(&mut self, wanted: u8, expected: &'static str) -> Result<()> {
        if self.peek()? != Some(wanted) {
            return self.unexpected(expected);
        }
        self.consume(1);
        Ok(())
    }

    /// Says that what comes next is not `expected`.
    pub(super) fn unexpected<T>(&mut self, expected: &'static str) -> Result<T> {
        let mut shown = 0..40;
        match self.take_while(|byte| !b"\r\n".contains(&byte) && shown.next().is_some())? {
            line if line.is_empty() => Err(cut_short()),
            line => bad_line(&line, expected),
        }
    }
}

pub(super) fn long_token() -> Error {
    Error::bad(format!("a value here is longer than the limit of {} MiB", MAX_TOKEN_BYTES >> 20))
}

pub(super) fn cut_short() -> Error {
    Error::bad("the graph is cut short here; fetch or write the file again")
}

impl BufRead for Scanner<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if let Err(error) = self.buffered() {
            self.failure = Some(error);
            return Err(io::ErrorKind::Other.into());
        }
        Ok(self.reader.buffer())
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        for &byte in &self.reader.buffer()[..count] {
            self.next_line += u64::from(byte == b'\r' || byte == b'\n' && self.last_byte != b'\r');
            self.last_byte = byte;
        }
        self.token_bytes += count;
        self.reader.consume(count);
    }
}

impl Read for Scanner<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
