//! Holds each chunk's answers and errors, and sends them on in its turn.

use std::io::Write;
use std::sync::MutexGuard;

use crate::error::{Error, Result, write_failed};
use crate::memory;
use crate::parallel::Ticket;
use crate::pathfinder::Pathfinder;
use crate::table_file::TableFile;
use crate::text::decimal::{DECIMAL_ROOM, decimal_into};
use crate::weight::Scale;

/// Bad lines whose errors are held before they are reported.
const HELD_ERRORS: usize = 256;

/// Is told of bad lines, some at a time and in order.
pub(super) type Report<'a> = dyn FnMut(&[Error]) + Send + 'a;

/// Where answers and errors go, and how much of the input has got there.
pub(super) struct Destination<'a> {
    answers: &'a mut (dyn Write + Send),
    file: Option<&'a TableFile>,
    /// `None` if a bad line ends the run.
    pub report: Option<Box<Report<'a>>>,
    /// The lines above the chunk whose turn it is.
    pub lines: u64,
    pub queries: u64,
    pub bad_lines: u64,
    pub failure: Option<Error>,
}

impl<'a> Destination<'a> {
    pub(super) fn new(
        source: &'a dyn Pathfinder,
        to: &'a mut (dyn Write + Send),
        report: Option<Box<Report<'a>>>,
    ) -> Self {
        let file = source.description().file();
        Self { answers: to, file, report, lines: 0, queries: 0, bad_lines: 0, failure: None }
    }

    /// Nothing is written that may have been read from an overwritten table.
    pub(super) fn write(&mut self, text: &[u8]) -> Result<()> {
        self.file.map_or(Ok(()), TableFile::check_header)?;
        self.answers.write_all(text).and_then(|()| self.answers.flush()).map_err(write_failed)
    }
}

/// One chunk's answers and errors on their way out.
pub(super) struct Output<'t, 'd> {
    pub buffer: &'t mut TextBuffer,
    pub errors: Vec<Error>,
    /// The lines and the queries of the chunk that are done.
    pub lines: u64,
    pub queries: u64,
    turn: Ticket<'t, Destination<'d>>,
    /// With this much in the buffer, it waits for its turn and writes, even within an answer.
    most_bytes: usize,
}

impl<'t, 'd> Output<'t, 'd> {
    pub(super) fn new(
        turn: Ticket<'t, Destination<'d>>,
        buffer: &'t mut TextBuffer,
        most_bytes: usize,
    ) -> Self {
        Self { buffer, errors: Vec::new(), lines: 0, queries: 0, turn, most_bytes }
    }

    /// Nobody hears of the cancellation: it only stops work on a run that has ended.
    pub(super) fn wait_for_turn(&self) -> Result<MutexGuard<'t, Destination<'d>>> {
        self.turn.wait().ok_or(Error::Cancelled)
    }

    #[inline(always)]
    pub(super) fn send_if_full(&mut self) -> Result<()> {
        if self.buffer.len() < self.most_bytes && self.errors.len() < HELD_ERRORS {
            return Ok(());
        }
        self.send(&mut *self.wait_for_turn()?)
    }

    /// Sends what is left, and passes the turn on. A failure ends the run instead.
    pub(super) fn finish(mut self, outcome: Result<()>) {
        let Ok(mut destination) = self.wait_for_turn() else { return };
        destination.failure = self.send(&mut destination).and(outcome).err();
        destination.lines += self.lines;
        destination.queries += self.queries;
        if destination.failure.is_none() {
            drop(destination);
            self.turn.pass();
        }
    }

    fn send(&mut self, destination: &mut Destination) -> Result<()> {
        let written = destination.write(self.buffer.bytes());
        self.buffer.clear(self.most_bytes + self.most_bytes / 2);
        written?;
        if let Some(report) = destination.report.as_mut().filter(|_| !self.errors.is_empty()) {
            report(&self.errors);
        }
        destination.bad_lines += self.errors.drain(..).len() as u64;
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct TextBuffer {
    /// Longer than `len`, so that a copy may run past the end of its text.
    buffer: Vec<u8>,
    len: usize,
}

impl TextBuffer {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Empties it, and gives back the memory past `kept` bytes that a very long answer took.
    pub(crate) fn clear(&mut self, kept: usize) {
        self.len = 0;
        if self.buffer.len() > kept {
            self.buffer = Vec::new();
        }
    }

    /// At least `bytes` of room after the end. `advance` then takes some of it in.
    #[inline(always)]
    pub(super) fn room(&mut self, bytes: usize) -> Result<&mut [u8]> {
        if self.buffer.len() - self.len < bytes {
            self.grow(bytes)?;
        }
        Ok(&mut self.buffer[self.len..])
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, bytes: usize) {
        self.len += bytes;
    }

    /// By a little at a time, since memory counts only once it is written.
    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        let spare = self.buffer.len().clamp(256, 64 << 10);
        memory::resize(&mut self.buffer, self.len + bytes + spare, 0)
    }

    #[inline]
    pub(crate) fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.room(bytes.len())?[..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
        Ok(())
    }

    /// Adds the first `len` of `bytes`.
    #[inline(always)]
    pub(super) fn put_first<const N: usize>(&mut self, bytes: &[u8; N], len: usize) -> Result<()> {
        self.room(N)?[..N].copy_from_slice(bytes);
        self.len += len;
        Ok(())
    }

    /// Replaces the text from `start` on with what `spell` makes of it.
    pub(super) fn respell(&mut self, start: usize, spell: fn(&mut Vec<u8>, &[u8])) -> Result<()> {
        let mut spelled = Vec::with_capacity(self.len - start + 8);
        spell(&mut spelled, &self.bytes()[start..]);
        self.truncate(start);
        self.put(&spelled)
    }

    pub(super) fn weight(&mut self, scale: Scale, cost: u64) -> Result<()> {
        let mut text = [0; DECIMAL_ROOM];
        let len = decimal_into(&mut text, scale.units(cost), scale.decimals);
        self.put_first(&text, len)
    }

    pub(super) fn number(&mut self, number: u64) -> Result<()> {
        self.put(itoa::Buffer::new().format(number).as_bytes())
    }
}
