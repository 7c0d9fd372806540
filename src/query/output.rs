//! Sends each chunk's answers and errors on in its turn.

use std::io::Write;
use std::sync::MutexGuard;

use super::write::TextBuffer;
use crate::error::{Error, Result, write_failed};
use crate::parallel::Ticket;
use crate::pathfinder::Pathfinder;
use crate::table_file::TableFile;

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
