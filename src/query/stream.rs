//! Answers a stream of queries on threads.
//!
//! The calling thread alone waits for input. While input flows in bulk, threads take it chunk by
//! chunk, and each writes its answers in its turn. They end whenever the input pauses, so a bad line
//! is never kept waiting by a thread that is waiting for more.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;

use super::Style;
use super::answers::{AnswerPlan, Answers, PackedBatch};
use super::output::{Destination, Output, TextBuffer};
use super::read::batch::{BadLine, QueryBatch, spoils_one_line};
use super::read::careful::LineParser;
use super::read::dialect::Reading;
use super::read::{Scanner, preamble};
use super::rounds::{PackedPaths, Rounds, number_cells};
use super::write::KeptColumns;
use crate::error::{Error, Result};
use crate::message::{counted, shown};
use crate::parallel::{Turns, lock, on_threads};
use crate::pathfinder::Pathfinder;
use crate::text::Input;
use crate::text::chunks::{Chunk, Chunker, read_failed};

/// More threads would add memory and no speed: reading and writing are serial.
const MAX_WORKERS: usize = 16;
/// The answers that all threads together may hold.
pub(super) const HELD_OUTPUT: usize = 8 << 20;
/// A chunk this large is taken for part of a stream, for which threads are worth starting.
const BULK_BYTES: usize = 4096;
/// Bulk chunks that are answered as they are read, before the way of answering is chosen again.
const CHUNKS_BETWEEN_CHOICES: u64 = 1024;

/// What the threads share.
pub(super) struct Stream<'a, 'd> {
    plan: AnswerPlan<'a>,
    pub parser: LineParser<'a>,
    name: &'a Path,
    pub turns: Turns<Destination<'d>>,
    /// A thread's share of `HELD_OUTPUT`.
    held_output: usize,
    /// Whether the parser and the writer are ready for bulk input.
    is_prepared: bool,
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

/// `style` is settled. With no number of `threads`, there is one for each core.
pub(super) fn run(
    puzzle: &dyn Pathfinder,
    style: &Style,
    reading: &Reading,
    threads: Option<usize>,
    input: Input,
    mut destination: Destination,
) -> Result<FastPathCounts> {
    let body = preamble::read(input, puzzle, reading)?;
    let kept =
        reading.keeps_rows.then(|| KeptColumns::new(puzzle, style, body.dialect, &body.header));
    let plan = AnswerPlan::new(puzzle, style, kept);
    destination.write(plan.writer.heading())?;
    destination.lines = body.lines_above;
    let (parser, turns) = (LineParser::new(puzzle, body.dialect), Turns::new(destination));
    let mut stream = Stream {
        plan,
        parser,
        name: &body.name,
        turns,
        held_output: HELD_OUTPUT / 2,
        is_prepared: false,
        used: Default::default(),
    };
    let mut chunks = ChunkQueue::new(body.first, body.chunker);
    let (mut workers, mut rounds, mut has_seen_bulk) = (vec![Worker::default()], None, false);
    // Making every stored label ready pays once the input is about as long as their list.
    let labels = puzzle.goal().map_or(puzzle.states().len(), |_| 0);
    while !stream.turns.has_stopped() && chunks.wait(&body.name)? {
        // The table may have been overwritten during the wait.
        puzzle.description().guarded(|| Ok(()))?;
        if !stream.is_prepared && chunks.total_bytes >= labels.max(BULK_BYTES) {
            stream.is_prepared = true;
            stream.parser = stream.parser.for_bulk()?;
            stream.plan.writer.prepare_for_bulk(puzzle.stored_labels()?);
            rounds = Rounds::new(puzzle, stream.plan.lookup);
        }
        let is_bulk = chunks.waiting().len() >= BULK_BYTES;
        if is_bulk && !has_seen_bulk {
            has_seen_bulk = true;
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            workers
                .resize_with(threads.unwrap_or_else(cores).clamp(1, MAX_WORKERS), Worker::default);
            stream.held_output = HELD_OUTPUT / workers.len().max(2);
            puzzle.description().expect_bulk();
        }
        match &mut rounds {
            Some(rounds) if is_bulk => rounds.run(&stream, &mut chunks, &mut workers),
            _ => stream.answer_as_read(&mut chunks, &mut workers, None),
        }
    }
    let Destination { failure, queries, bad_lines, .. } = stream.turns.into_inner();
    failure.map_or(Ok(()), Err)?;
    body.count.check(&body.name, queries)?;
    match bad_lines {
        0 => Ok(stream.used),
        count => Err(Error::bad(format!(
            "{} has {}; the rest were answered",
            shown(&body.name),
            counted(count, "bad line")
        ))),
    }
}

impl<'d> Stream<'_, 'd> {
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
