//! Answers the chunks of a stream of queries on threads. Each takes a chunk, answers it, and writes
//! in its turn.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;

use super::answers::{AnswerPlan, Answers, PackedBatch};
use super::output::{Destination, Output, TextBuffer};
use super::packed::{PackedPaths, number_cells};
use super::read::Scanner;
use super::read::batch::{BadLine, QueryBatch, spoils_one_line};
use super::read::careful::LineParser;
use crate::error::Result;
use crate::parallel::{Turns, lock, on_threads};
use crate::text::chunks::{Chunk, Chunker, read_failed};

/// The answers that all threads together may hold.
pub(super) const HELD_OUTPUT: usize = 8 << 20;
/// A chunk this large is taken for part of a stream, for which threads are worth starting.
pub(super) const BULK_BYTES: usize = 4096;
/// Bulk chunks that are answered as they are read, before the way of answering is chosen again.
const CHUNKS_BETWEEN_CHOICES: u64 = 1024;

/// What the threads share.
pub(super) struct Stream<'a, 'd> {
    pub plan: AnswerPlan<'a>,
    pub parser: LineParser<'a>,
    name: &'a Path,
    pub turns: Turns<Destination<'d>>,
    /// A thread's share of `HELD_OUTPUT`.
    pub held_output: usize,
    /// Whether the parser and the writer are ready for bulk input.
    pub is_prepared: bool,
    pub used: FastPathCounts,
}

/// How often each faster way was taken, so that tests can tell that it was.
#[derive(Default)]
pub(super) struct FastPathCounts {
    pub sorted: AtomicUsize,
    pub expanded: AtomicUsize,
}

/// A thread's working memory, for each stage in turn.
#[derive(Default)]
pub(super) struct Worker {
    pub chunk: Chunk,
    pub batch: QueryBatch,
    records: Vec<u32>,
    pub answers: Answers,
    pub buffer: TextBuffer,
}

impl<'a, 'd> Stream<'a, 'd> {
    pub(super) fn new(
        plan: AnswerPlan<'a>,
        parser: LineParser<'a>,
        name: &'a Path,
        turns: Turns<Destination<'d>>,
    ) -> Self {
        let (held_output, used) = (HELD_OUTPUT / 2, FastPathCounts::default());
        Self { plan, parser, name, turns, held_output, is_prepared: false, used }
    }

    /// Has each worker read a chunk, answer it and write, for a while or until the input pauses.
    /// `all_paths` has the path of every cell, if they are walked.
    pub(super) fn answer_as_read(
        &self,
        chunks: &mut ChunkQueue,
        workers: &mut [Worker],
        all_paths: Option<&PackedPaths>,
    ) {
        let (threads, most_chunks) = match self.is_prepared {
            _ if chunks.waiting().len() < BULK_BYTES => (1, 1),
            false => (workers.len(), workers.len() as u64 + 1),
            true => (workers.len(), CHUNKS_BETWEEN_CHOICES),
        };
        let description = self.plan.source.description();
        let most_pairs = 2 * description.batch_pairs;
        let (end, chunks) = (chunks.taken + most_chunks, Mutex::new(chunks));
        let take = |chunk: &mut Chunk| {
            let mut chunks = lock(&chunks);
            if chunks.taken < end && !self.turns.has_stopped() { chunks.take(chunk) } else { None }
        };
        on_threads(&mut workers[..threads], &|worker| {
            let Worker { chunk, batch, records, answers, buffer } = worker;
            while let Some(turn) = take(chunk) {
                let (mut output, mut outcome) = (self.output(turn, buffer), Ok(()));
                let mut scanner = Scanner::new(self.parser, chunk.bytes());
                while outcome.is_ok() && scanner.fill(batch, most_pairs) {
                    if all_paths.is_some() {
                        number_cells(description, &batch.pairs, records);
                    }
                    let packed = all_paths.map(|paths| (paths, &records[..]));
                    outcome = self.answer(batch, packed, answers, &mut output);
                }
                output.finish(outcome);
            }
        });
    }

    pub(super) fn output<'t>(&'t self, turn: u64, buffer: &'t mut TextBuffer) -> Output<'t, 'd> {
        Output::new(self.turns.ticket(turn), buffer, self.held_output)
    }

    /// Answers the lines of `batch`, or as many as it reaches before the run ends.
    pub(super) fn answer(
        &self,
        batch: &QueryBatch,
        packed: Option<PackedBatch>,
        answers: &mut Answers,
        output: &mut Output,
    ) -> Result<()> {
        let mut done = 0;
        for bad in batch.bad_lines() {
            self.plan.answer(batch, done..bad.after, packed, answers, output)?;
            self.answer_bad_line(&bad, output)?;
            output.send_if_full()?;
            done = bad.after;
        }
        self.plan.answer(batch, done..batch.pairs.len(), packed, answers, output)?;
        output.lines += batch.lines;
        output.queries += batch.pairs.len() as u64;
        Ok(())
    }

    fn answer_bad_line(&self, bad: &BadLine, output: &mut Output) -> Result<()> {
        if self.parser.dialect.keeps_rows && bad.is_blank(&self.parser) {
            return self.plan.writer.unanswered(bad.text, None, output.buffer);
        }
        // The line's number is known only once all earlier chunks are counted.
        let destination = output.wait_for_turn()?;
        let earlier = destination.bad_lines + output.errors.len() as u64;
        let error = bad.error(&self.parser, self.name, destination.lines + output.lines, earlier);
        if destination.report.is_none() || !spoils_one_line(&error) {
            return Err(error);
        }
        self.plan.writer.unanswered(bad.text, Some(&error), output.buffer)?;
        output.errors.push(error);
        output.queries += 1;
        Ok(())
    }
}

pub(super) struct ChunkQueue<'i> {
    chunker: Chunker<'i>,
    /// Read and not yet taken, unless it is empty.
    waiting: Chunk,
    /// Why `take` has stopped: a pause, a failure, or `Ok` at the end.
    stop: Option<io::Result<()>>,
    /// The chunks taken, and the bytes read, so far.
    pub taken: u64,
    pub total_bytes: usize,
}

impl<'i> ChunkQueue<'i> {
    pub(super) fn new(first: Chunk, chunker: Chunker<'i>) -> Self {
        Self { chunker, total_bytes: first.bytes().len(), waiting: first, stop: None, taken: 0 }
    }

    /// Waits for a chunk of the input `name`, and says whether one came before the end.
    pub(super) fn wait(&mut self, name: &Path) -> Result<bool> {
        while self.waiting().is_empty() {
            match self.stop.take() {
                Some(Ok(())) => return Ok(false),
                Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => {
                    return Err(read_failed(name)(error));
                }
                _ => self.read(),
            }
        }
        Ok(true)
    }

    /// The chunk that `take` gives next, after `wait`.
    pub(super) fn waiting(&self) -> &[u8] {
        self.waiting.bytes()
    }

    /// Fills `chunk` and gives its turn, unless the input has paused, ended or failed.
    pub(super) fn take(&mut self, chunk: &mut Chunk) -> Option<u64> {
        if self.stop.is_none() && self.waiting().is_empty() {
            // Reading into the taker's own memory finds it in that core's cache.
            std::mem::swap(chunk, &mut self.waiting);
            self.read();
        }
        if self.stop.is_some() {
            return None;
        }
        std::mem::swap(chunk, &mut self.waiting);
        self.waiting.clear();
        self.taken += 1;
        Some(self.taken - 1)
    }

    fn read(&mut self) {
        let outcome = self.chunker.next(&mut self.waiting);
        if outcome.is_err() || self.waiting.bytes().is_empty() {
            self.waiting.clear();
            self.stop = Some(outcome);
        }
        self.total_bytes = self.total_bytes.saturating_add(self.waiting.bytes().len());
    }
}
