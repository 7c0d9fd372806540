//! Answers a stream of queries. Each thread reads a chunk, answers it, and writes in its turn.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::careful::{Dialect, Grammar};
use super::preamble::{self, Count};
use super::render::Renderer;
use super::row::Style;
use super::scan::Scanner;
use super::source::Source;
use super::turns::{Output, Turns};
use crate::error::{Error, Result};
use crate::label::Pair;
use crate::label::finder::Finder;
use crate::message::counted;
use crate::message::shown;
use crate::table::cells::BATCH_PAIRS;
use crate::text::Input;
use crate::text::chunks::{Chunk, Chunker, FIRST_READ};

/// A thread with this much output waits for its turn and writes, even in the middle of a chunk.
const HELD_OUTPUT: usize = 1 << 20;
/// More threads would add memory and no speed: reading and writing are serial.
const MAX_WORKERS: usize = 16;

/// Where large batches are faster, the input that all threads together may hold. Its pairs and
/// their answers take up to one and a half times as much again.
const HELD_INPUT: usize = 16 << 20;

struct Pipeline {
    source: Source,
    finder: Finder,
    style: Style,
    name: PathBuf,
    dialect: Dialect,
    count: Count,
    feed: Mutex<Feed>,
    turns: Turns,
}

/// Hands out chunks, numbered in order.
struct Feed {
    first: Option<Chunk>,
    chunker: Chunker<'static>,
    tickets: u64,
    /// The most pairs to answer together.
    batch_pairs: usize,
}

pub fn run(
    source: Source,
    style: Style,
    threads: Option<usize>,
    input: Input<'static>,
    mut output: Output,
) -> Result<()> {
    let finder = Finder::new(source.table().unchecked_index().labels);
    let body = preamble::read(input, source.table(), &finder)?;
    output.write(&mut style.heading().into_bytes(), &mut Vec::new())?;
    output.lines = body.lines_above;
    let mut latest_bytes = body.first.bytes().len();
    let first = (latest_bytes > 0).then_some(body.first);
    let pipeline = Arc::new(Pipeline {
        source,
        finder,
        style,
        name: body.name,
        dialect: body.dialect,
        count: body.count,
        feed: Mutex::new(Feed {
            first,
            chunker: body.chunker,
            tickets: 0,
            batch_pairs: BATCH_PAIRS,
        }),
        turns: Turns::new(output),
    });
    // Threads are worth starting only once input comes in bulk.
    let (mut worker, mut may_spread) = (Worker::new(&pipeline), true);
    loop {
        if latest_bytes > FIRST_READ / 4
            && std::mem::take(&mut may_spread)
            && spread(&pipeline, threads, worker.renderer.large_batch())
        {
            break;
        }
        let Some(bytes) = worker.step() else { break };
        latest_bytes = bytes;
    }
    pipeline.turns.outcome()
}

/// Starts threads to do all the rest, and says whether it did.
///
/// They are never joined: one may be waiting for input when another meets a bad line, and the
/// message must not wait with it.
fn spread(pipeline: &Arc<Pipeline>, threads: Option<usize>, large_batch: Option<usize>) -> bool {
    pipeline.source.table().expect_bulk();
    let threads =
        threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let threads = threads.min(MAX_WORKERS);
    let share = HELD_INPUT / threads.max(2);
    // A line of four-digit numbers has ten bytes, and a pair takes eight.
    if large_batch.is_some_and(|pairs| pairs <= share / 10) {
        let mut feed = pipeline.feed();
        feed.chunker.allow_reads_of(share);
        feed.batch_pairs = share / 8;
    }
    let start = |_: &usize| {
        let pipeline = Arc::clone(pipeline);
        let work = move || {
            let mut worker = Worker::new(&pipeline);
            while worker.step().is_some() {}
        };
        thread::Builder::new().spawn(work).is_ok()
    };
    threads > 1 && (0..threads).filter(start).count() > 0
}

struct Worker<'a> {
    pipeline: &'a Pipeline,
    renderer: Renderer,
    chunk: Chunk,
    ticket: u64,
    batch_pairs: usize,
    pairs: Vec<Pair>,
    answers: Vec<u8>,
    messages: Vec<u8>,
}

/// What a chunk came to.
#[derive(Default)]
struct Tally {
    lines: u64,
    queries: u64,
    bad_lines: u64,
}

impl<'a> Worker<'a> {
    fn new(pipeline: &'a Pipeline) -> Self {
        let renderer = Renderer::new(pipeline.source.table(), pipeline.style);
        Self {
            pipeline,
            renderer,
            chunk: Chunk::default(),
            ticket: 0,
            batch_pairs: BATCH_PAIRS,
            pairs: Vec::new(),
            answers: Vec::new(),
            messages: Vec::new(),
        }
    }

    /// Does one chunk and gives its size, or `None` once the run has ended.
    fn step(&mut self) -> Option<usize> {
        let (pipeline, mut chunk) = (self.pipeline, std::mem::take(&mut self.chunk));
        let tally = self.read(&mut chunk).and_then(|()| self.answer(chunk.bytes()));
        let bytes = chunk.bytes().len();
        self.chunk = chunk;
        let mut state = pipeline.turns.wait(self.ticket)?;
        let output = &mut state.output;
        let outcome = match output.write(&mut self.answers, &mut self.messages).and(tally) {
            Ok(tally) if bytes > 0 => {
                output.lines += tally.lines;
                output.queries += tally.queries;
                output.bad_lines += tally.bad_lines;
                pipeline.turns.pass(state);
                return Some(bytes);
            }
            Ok(_) => pipeline.conclude(output),
            Err(error) => Err(error),
        };
        pipeline.turns.end(state, outcome);
        None
    }

    fn read(&mut self, chunk: &mut Chunk) -> Result<()> {
        let mut feed = self.pipeline.feed();
        (self.ticket, self.batch_pairs) = (feed.tickets, feed.batch_pairs);
        feed.tickets += 1;
        match feed.first.take() {
            Some(first) => *chunk = first,
            None => feed.chunker.next(chunk).map_err(Error::io("read", &self.pipeline.name))?,
        }
        Ok(())
    }

    /// Answers the lines of `chunk`, or as many as it reaches before the run ends.
    fn answer(&mut self, chunk: &[u8]) -> Result<Tally> {
        let Pipeline { source, finder, dialect, style, name, turns, .. } = self.pipeline;
        let mut scanner = Scanner::new(Grammar::new(source.table(), finder, *dialect), chunk);
        let mut tally = Tally::default();
        while scanner.has_more() {
            let scanned = scanner.next(&mut self.pairs, self.batch_pairs);
            let mut done = 0;
            while done < self.pairs.len() {
                done +=
                    source.answer(&mut self.renderer, &self.pairs[done..], &mut self.answers)?;
                self.write_if_full()?;
            }
            tally.queries += done as u64;
            if let Err(problem) = scanned {
                // The line's number is known only once all earlier chunks are counted.
                let Some(above) = turns.wait(self.ticket).map(|state| state.output.lines) else {
                    break;
                };
                let error = Error::at_line(name, above + scanner.lines, problem);
                if !style.keep_going {
                    return Err(error);
                }
                style.invalid(&mut self.answers, &error);
                let _ = writeln!(self.messages, "error: {error}");
                tally.queries += 1;
                tally.bad_lines += 1;
                self.write_if_full()?;
            }
        }
        Ok(Tally { lines: scanner.lines, ..tally })
    }

    fn write_if_full(&mut self) -> Result<()> {
        if self.answers.len() + self.messages.len() < HELD_OUTPUT {
            return Ok(());
        }
        match self.pipeline.turns.wait(self.ticket) {
            Some(mut state) => state.output.write(&mut self.answers, &mut self.messages),
            // Nobody hears this: it only stops work on a run that has ended.
            None => Err(Error::Invalid("an earlier chunk failed".into())),
        }
    }
}

impl Pipeline {
    fn feed(&self) -> MutexGuard<'_, Feed> {
        self.feed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The outcome of a run that reached the end of its input.
    fn conclude(&self, output: &Output) -> Result<()> {
        self.count.check(&self.name, output.queries)?;
        if output.bad_lines == 0 {
            return Ok(());
        }
        let (name, lines) = (shown(&self.name), counted(output.bad_lines, "bad line"));
        Err(Error::Invalid(format!("{name} has {lines}; the rest were answered")))
    }
}
