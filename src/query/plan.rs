//! Joins the two stages that turn pairs into text: looking up, and writing.

use std::io::Write;
use std::ops::Range;

use super::Style;
use super::lookup::{Answers, Lookup};
use super::output::{Destination, Output};
use super::packed::PackedPaths;
use super::read::batch::QueryBatch;
use super::write::{AnswerWriter, KeptColumns, TextBuffer};
use crate::error::Result;
use crate::label::Pair;
use crate::parallel::Turns;
use crate::pathfinder::Pathfinder;
use crate::route::packed::PathParts;

/// A lone answer is written in pieces of this size.
const PIECE_BYTES: usize = 1 << 20;
/// The pairs that are looked up in the ordinary way, starting at one whose path is not packed.
const UNPACKED_PAIRS: usize = 32;

/// Paths that are walked already, and the number of the record of each pair of a batch.
pub(super) type PackedBatch<'a> = (&'a PackedPaths, &'a [u32]);

/// What all the answers of a run share.
pub(super) struct AnswerPlan<'a> {
    pub source: &'a dyn Pathfinder,
    pub style: &'a Style,
    pub lookup: Lookup,
    pub writer: AnswerWriter<'a>,
}

impl<'a> AnswerPlan<'a> {
    /// `style` is settled.
    pub(super) fn new(
        source: &'a dyn Pathfinder,
        style: &'a Style,
        kept: Option<KeptColumns>,
    ) -> Self {
        let writer = AnswerWriter::new(source, style, kept);
        Self { source, style, lookup: Lookup::of(style, source), writer }
    }

    /// Answers a `range` of the pairs of `batch`, up to the first that cannot be answered.
    /// `answers` is working memory.
    pub(super) fn answer(
        &self,
        batch: &QueryBatch,
        mut range: Range<usize>,
        packed: Option<PackedBatch>,
        answers: &mut Answers,
        output: &mut Output,
    ) -> Result<()> {
        let mut most = if self.style.all.is_some() { 1 } else { range.len() };
        while !range.is_empty() {
            let some = range.start..range.end.min(range.start + most);
            let pairs = &batch.pairs[some.clone()];
            let packed = packed.map(|(paths, records)| (paths, &records[some]));
            match self.look_up(pairs, packed, answers) {
                // It then goes pair by pair, to find the one at fault.
                Err(_) if pairs.len() > 1 => most = 1,
                outcome => {
                    outcome?;
                    self.writer.write(batch, range.start, answers, packed, output)?;
                    range.start += answers.len();
                }
            }
        }
        Ok(())
    }

    /// Replaces `answers` with those of the first `pairs`, at least one.
    fn look_up(
        &self,
        mut pairs: &[Pair],
        packed: Option<PackedBatch>,
        answers: &mut Answers,
    ) -> Result<()> {
        let mut is_found = false;
        if let Some((paths, records)) = packed {
            paths.find_steps(records, &mut answers.routes.steps);
            let is_neighbour = paths.format.parts == PathParts::Neighbour;
            answers.has_paths = !is_neighbour && !self.writer.spells_packed_paths();
            is_found = answers.len() > 0;
            if !is_found {
                pairs = &pairs[..pairs.len().min(UNPACKED_PAIRS)];
            } else if is_neighbour {
                paths.neighbours(&records[..answers.len()], &mut answers.neighbours);
            } else if answers.has_paths {
                paths.unpack(pairs, records, &mut answers.routes)?;
            }
        }
        if !is_found {
            answers.look_up(self.source, self.lookup, self.style, pairs)?;
        }
        answers.complete(self.source, self.style, pairs)
    }

    /// Writes the heading and the answer to one pair, or says why it could not be read.
    pub(super) fn answer_one(&self, pair: Result<Pair>, to: &mut (dyn Write + Send)) -> Result<()> {
        let (turns, mut buffer) =
            (Turns::new(Destination::new(self.source, to, None)), TextBuffer::default());
        buffer.put(self.writer.heading())?;
        let mut output = Output::new(turns.ticket(0), &mut buffer, PIECE_BYTES);
        let outcome = match pair {
            Ok(pair) => {
                self.answer(&pair.into(), 0..1, None, &mut Answers::default(), &mut output)?;
                Ok(())
            }
            Err(error) if self.style.keep_going && error.is_bad_input() => {
                self.writer.unanswered(&[], Some(&error), output.buffer).and(Err(error))
            }
            Err(error) => return Err(error),
        };
        output.finish(outcome);
        turns.into_inner().failure.map_or(Ok(()), Err)
    }
}

/// The answer to one pair, in a settled `style` of plain text.
pub(crate) fn spell_one(source: &dyn Pathfinder, style: &Style, pair: Pair) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    AnswerPlan::new(source, style, None).answer_one(Ok(pair), &mut text)?;
    Ok(text)
}
