//! The fast path: runs of lines whose ends are spelled as the table spells them.
//!
//! It only ever accepts. At any other line it stops, and the careful path decides.

mod clean;
mod split;

use super::batch::QueryBatch;
use super::careful::LineParser;
use super::dialect::Dialect;
use crate::label::{Labels, Pair, State};
use crate::simd::Isa;
use crate::text::chunks::take_line;
use clean::Clean;
pub(super) use clean::MOST_LINES;
use split::Splitter;

/// After this many failures in a row, the fast path sits out a line for each further one.
const FAILURES_BEFORE_RESTING: usize = 4;
const LONGEST_REST: usize = 64;

pub(super) struct Fast {
    clean: Clean,
    splitter: Splitter,
    /// The lines to read ahead. It shrinks at a line that is no query, which wastes those after it.
    reach: usize,
    failures: usize,
    resting: usize,
}

impl Fast {
    pub(super) fn new(isa: Isa, dialect: &Dialect) -> Self {
        let (clean, splitter) = (Clean::new(isa, dialect.delimiter()), Splitter::new(isa));
        Self { clean, splitter, reach: usize::MAX, failures: 0, resting: 0 }
    }

    /// Moves up to `limit` lines from the front of `bytes` to `batch`, and says how many.
    #[inline(never)]
    pub(super) fn take(
        &mut self,
        parser: &LineParser,
        bytes: &mut &[u8],
        batch: &mut QueryBatch,
        limit: usize,
    ) -> usize {
        let Some((finder, labels)) = parser.bulk else { return 0 };
        if self.resting > 0 {
            self.resting -= 1;
            return 0;
        }
        let (dialect, above, limit) = (&parser.dialect, batch.pairs.len(), limit.min(self.reach));
        let mut rest = *bytes;
        let indices = match (labels, finder.short_texts()) {
            _ if dialect.is_reversed().is_none() || dialect.keeps_rows => &mut [],
            (Labels::Numbers(labels), _) => {
                let numbers = self.clean.numbers(&mut rest, limit);
                finder.renumber(labels, numbers);
                numbers
            }
            (_, Some(texts)) => self.clean.words(texts, &mut rest, limit),
            (_, None) => &mut [],
        };
        append(indices, labels.len(), dialect.is_reversed() == Some(true), &mut batch.pairs);
        let mut read = indices.len() / 2;
        let mut is_wasteful = false;
        if read == 0 {
            is_wasteful = !self.splitter.take(dialect, (finder, labels), &mut rest, batch, limit);
            read = batch.pairs.len() - above;
        }
        batch.pairs.truncate(above + parser.puzzle.count_held(&batch.pairs[above..]));
        batch.rows.truncate(batch.pairs.len());
        let lines = batch.pairs.len() - above;
        if lines < read {
            (0..lines).for_each(|_| _ = take_line(bytes));
        } else {
            *bytes = rest;
        }
        self.reach =
            if is_wasteful || lines < read { MOST_LINES } else { self.reach.saturating_mul(2) };
        self.failures = if lines == 0 { self.failures + 1 } else { 0 };
        self.resting = self.failures.saturating_sub(FAILURES_BEFORE_RESTING).min(LONGEST_REST);
        lines
    }
}

/// Appends the pairs of `indices`, up to the first that is past the `states`.
fn append(indices: &mut [u32], states: usize, reversed: bool, pairs: &mut Vec<Pair>) {
    let is_state = |&index: &u32| index < states as u32;
    let mut lines = indices.len() / 2;
    // Unlike `any`, a fold is vectorised.
    if indices.iter().fold(false, |any, index| any | !is_state(index)) {
        lines = indices.iter().take_while(|index| is_state(index)).count() / 2;
    }
    let found = &mut indices.as_chunks_mut().0[..lines];
    if reversed {
        found.iter_mut().for_each(|pair| pair.reverse());
    }
    pairs.extend(found.iter().map(|&[source, target]| (State(source), State(target))));
}
