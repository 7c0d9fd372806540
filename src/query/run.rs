//! Runs a stream of queries from its first line to its last, and chooses how each part is answered.
//!
//! The calling thread alone waits for input. Other threads take part only while it flows in bulk,
//! and end whenever it pauses. So a bad line is never kept waiting by a thread that waits for more.

use super::Style;
use super::answers::AnswerPlan;
use super::output::Destination;
use super::read::careful::LineParser;
use super::read::dialect::Reading;
use super::read::preamble;
use super::rounds::Rounds;
use super::stream::{BULK_BYTES, ChunkQueue, FastPathCounts, HELD_OUTPUT, Stream, Worker};
use super::write::KeptColumns;
use crate::error::{Error, Result};
use crate::message::{counted, shown};
use crate::parallel::Turns;
use crate::pathfinder::Pathfinder;
use crate::text::Input;

/// More threads would add memory and no speed: reading and writing are serial.
const MAX_WORKERS: usize = 16;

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
    let mut stream = Stream::new(plan, parser, &body.name, turns);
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
