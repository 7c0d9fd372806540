//! Looks up what the answers to some pairs say, and hands that to the writer.

use std::io::Write;
use std::ops::Range;

use super::output::{Destination, Output, TextBuffer};
use super::packed::PackedPaths;
use super::read::batch::QueryBatch;
use super::write::{AnswerWriter, KeptColumns};
use super::{Field, Style};
use crate::error::Result;
use crate::label::Pair;
use crate::parallel::Turns;
use crate::pathfinder::{BATCH_PAIRS, Neighbour, Pathfinder};
use crate::route::packed::PathParts;
use crate::route::{Count, NO_COST, NO_PATH, Routes, ShortestPaths};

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

/// The least that must be looked up for each pair.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Lookup {
    /// A weighted distance alone.
    Cost,
    Steps,
    /// The cost, and the state beside one end.
    Neighbour(Neighbour),
    Paths(PathParts),
}

impl Lookup {
    pub(super) fn of(style: &Style, source: &dyn Pathfinder) -> Self {
        let shows = |field| style.fields.contains(&field) && !style.lists(field);
        let (next, predecessor) = (shows(Field::Next), shows(Field::Predecessor));
        let is_weighted = source.weights().is_some();
        let walks_for_steps = is_weighted && shows(Field::Steps);
        let needs_states = shows(Field::Path) || shows(Field::Along) || next && predecessor;
        match (shows(Field::Moves), next || predecessor) {
            (true, false) if !needs_states => Self::Paths(PathParts::Names),
            (true, _) => Self::Paths(PathParts::Both),
            (_, neighbour) if needs_states || neighbour && walks_for_steps => {
                Self::Paths(PathParts::States)
            }
            (_, true) => {
                Self::Neighbour(if next { Neighbour::Next } else { Neighbour::Predecessor })
            }
            _ if is_weighted && !walks_for_steps => Self::Cost,
            _ => Self::Steps,
        }
    }

    /// What must be kept of a path that is walked ahead, if one must be walked at all.
    pub(super) fn walked_parts(self, source: &dyn Pathfinder) -> Option<PathParts> {
        match self {
            Self::Paths(parts) => Some(parts),
            Self::Neighbour(wanted) if source.quick_neighbour() != Some(wanted) => {
                Some(PathParts::Neighbour)
            }
            _ => None,
        }
    }
}

/// What is found for some consecutive pairs. Only the parts that the style shows need be right.
#[derive(Default)]
pub(super) struct Answers {
    /// It has the steps of each pair, and their paths if `has_paths`. A weighted path that is not
    /// walked counts as one step, which is enough to choose the shape of its answer.
    pub routes: Routes,
    pub has_paths: bool,
    pub neighbours: Vec<u32>,
    pub counts: Vec<Count>,
    /// Where these are listed, there is only one pair.
    pub shortest_paths: ShortestPaths,
    /// Only where moves have weights.
    pub costs: Vec<u64>,
    /// For each pair in turn, the sum of each second cost.
    pub sums: Vec<u64>,
}

/// The place of one answer among `Answers`.
#[derive(Default, Clone, Copy)]
pub(super) struct Cursor {
    pub pair: usize,
    /// Where that pair's path starts in the routes.
    pub path: usize,
}

impl Cursor {
    /// The place of the next answer, where this one has `steps`.
    #[inline(always)]
    pub(super) fn after(self, steps: u32) -> Self {
        Self { pair: self.pair + 1, path: self.path + Routes::places(steps) }
    }
}

impl Answers {
    /// Replaces them with those of the first `pairs`, at least one.
    pub(super) fn look_up(
        &mut self,
        source: &dyn Pathfinder,
        lookup: Lookup,
        style: &Style,
        pairs: &[Pair],
    ) -> Result<()> {
        // Counts are made one by one, so the first answers should not wait for many.
        let most = if style.counts() { BATCH_PAIRS } else { source.description().batch_pairs };
        let (pairs, is_weighted) = (&pairs[..pairs.len().min(most)], source.weights().is_some());
        let (steps, costs) = (&mut self.routes.steps, &mut self.costs);
        self.has_paths = matches!(lookup, Lookup::Paths(_));
        match lookup {
            Lookup::Cost => {
                costs.resize(pairs.len(), 0);
                return source.costs(pairs, costs).map(|()| steps_from(costs, 1, steps));
            }
            Lookup::Neighbour(wanted) => {
                costs.resize(pairs.len(), 0);
                self.neighbours.resize(pairs.len(), 0);
                source.find_neighbours(pairs, wanted, costs, &mut self.neighbours)?;
                steps_from(costs, if is_weighted { 1 } else { NO_COST }, steps);
                return Ok(());
            }
            Lookup::Steps => {
                steps.resize(pairs.len(), 0);
                source.find_steps(pairs, steps)?;
            }
            Lookup::Paths(_) => source.find_routes(pairs, &mut self.routes)?,
        }
        if is_weighted && style.written_fields().contains(&Field::Distance) {
            self.costs.resize(self.len(), 0);
            source.costs(&pairs[..self.len()], &mut self.costs)?;
        }
        Ok(())
    }

    /// Adds the counts and the sums that `style` shows, for the `pairs` that are looked up.
    pub(super) fn complete(
        &mut self,
        source: &dyn Pathfinder,
        style: &Style,
        pairs: &[Pair],
    ) -> Result<()> {
        if style.all.is_some() {
            source.find_all_paths(pairs[0], &mut self.shortest_paths)?;
            self.counts = vec![self.shortest_paths.count()];
        } else if style.counts() {
            source.count_into(&pairs[..self.len()], &mut self.counts)?;
        }
        if style.fields.contains(&Field::Along) {
            let (columns, mut moves) = (source.second_costs().len(), Vec::new());
            self.sums.resize(self.len() * columns, 0);
            for (route, sums) in self.routes.iter(source.names()).zip(self.sums.chunks_mut(columns))
            {
                source.sum_along(route.map_or(&[], |route| route.states), sums, &mut moves)?;
            }
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.routes.steps.len()
    }

    /// The states before the target and after the source, on a path of one move or more.
    #[inline(always)]
    pub(super) fn predecessor_and_next(&self, at: Cursor, steps: u32) -> [u32; 2] {
        if !self.has_paths {
            return [self.neighbours[at.pair]; 2];
        }
        [self.routes.states[at.path + steps as usize - 1], self.routes.states[at.path + 1]]
    }
}

/// Replaces `steps` with `costs`, each cut to at `most`.
fn steps_from(costs: &[u64], most: u64, steps: &mut Vec<u32>) {
    steps.clear();
    steps.extend(
        costs.iter().map(|&cost| if cost == NO_COST { NO_PATH } else { cost.min(most) as u32 }),
    );
}
