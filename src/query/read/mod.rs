//! Turns chunks of lines into batches of pairs, by the fast path wherever it applies.

pub(crate) mod batch;
pub(crate) mod careful;
mod clean;
pub(crate) mod dialect;
pub(crate) mod preamble;
mod split;
mod suggest;

use std::path::Path;

use clean::{Clean, MOST_LINES};
use split::Splitter;

use crate::error::Result;
use crate::label::{Labels, Pair, State};
use crate::pathfinder::Pathfinder;
use crate::simd::Isa;
use crate::text::Input;
use crate::text::fields::Field;
use crate::text::record::{Multiline, take_line, take_record};
use batch::QueryBatch;
use careful::LineParser;
use dialect::{Dialect, Reading};

/// Calls `visit` with the pairs of `input`, some at a time, and gives their number. It stops at a
/// bad line, after the pairs above it.
pub(crate) fn each_batch(
    puzzle: &dyn Pathfinder,
    input: Input,
    mut visit: impl FnMut(&[Pair]) -> Result<()>,
) -> Result<u64> {
    let mut body = preamble::read(input, puzzle, &Reading::default())?;
    let parser = LineParser::new(puzzle, body.dialect).for_bulk()?;
    let (mut batch, mut queries, mut lines) = (QueryBatch::default(), 0, body.lines_above);
    let most_pairs = puzzle.description().batch_pairs;
    loop {
        let mut scanner = Scanner::new(parser, body.first.bytes());
        while scanner.fill(&mut batch, most_pairs) {
            if let Some(bad) = batch.bad_lines().next() {
                visit(&batch.pairs[..bad.after])?;
                return Err(bad.error(&parser, Path::new(&body.name), lines, 0));
            }
            visit(&batch.pairs)?;
            (queries, lines) = (queries + batch.pairs.len() as u64, lines + batch.lines);
        }
        body.chunker.wait(&mut body.first, &body.name)?;
        if body.first.bytes().is_empty() {
            return body.count.check(&body.name, queries).map(|()| queries);
        }
    }
}

pub(crate) struct Scanner<'a> {
    parser: LineParser<'a>,
    multiline: Option<Multiline>,
    rest: &'a [u8],
    fields: Vec<Field<'a>>,
    fast: Fast,
    /// The lines that the fast path has not taken.
    #[cfg(test)]
    pub careful_lines: u64,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(parser: LineParser<'a>, chunk: &'a [u8]) -> Self {
        Self::on(Isa::best(), parser, chunk)
    }

    pub(crate) fn on(isa: Isa, parser: LineParser<'a>, chunk: &'a [u8]) -> Self {
        Self {
            parser,
            multiline: parser.dialect.multiline(),
            rest: chunk,
            fields: Vec::new(),
            fast: Fast::new(isa, &parser.dialect),
            #[cfg(test)]
            careful_lines: 0,
        }
    }

    /// Replaces `batch` with the next lines, up to `limit` pairs, and says whether there were any.
    pub(crate) fn fill(&mut self, batch: &mut QueryBatch, limit: usize) -> bool {
        batch.clear();
        while batch.pairs.len() + MOST_LINES <= limit && !self.rest.is_empty() {
            let room = limit - batch.pairs.len();
            match self.fast.take(&self.parser, &mut self.rest, batch, room) {
                0 => self.take_carefully(batch),
                lines => batch.lines += lines as u64,
            }
        }
        batch.lines > 0
    }

    fn take_carefully(&mut self, batch: &mut QueryBatch) {
        let (record, lines) = take_record(&mut self.rest, self.multiline.as_ref());
        match self.parser.parse(record, &mut self.fields) {
            Ok(None) => {}
            Ok(Some(pair)) => {
                batch.pairs.push(pair);
                if self.parser.dialect.keeps_rows {
                    batch.rows.push(self.parser.row(record, &mut self.fields));
                }
            }
            Err(_) => batch.push_bad(record),
        }
        batch.lines += lines;
        #[cfg(test)]
        {
            self.careful_lines += lines;
        }
    }
}

/// After this many failures in a row, the fast path sits out a line for each further one.
const FAILURES_BEFORE_RESTING: usize = 4;
const LONGEST_REST: usize = 64;

/// The fast path: runs of lines whose ends are spelled as the table spells them. It only ever
/// accepts. At any other line it stops, and the careful path decides.
struct Fast {
    clean: Clean,
    splitter: Splitter,
    /// The lines to read ahead. It shrinks at a line that is no query, which wastes those after it.
    reach: usize,
    failures: usize,
    resting: usize,
}

impl Fast {
    fn new(isa: Isa, dialect: &Dialect) -> Self {
        let (clean, splitter) = (Clean::new(isa, dialect.delimiter()), Splitter::new(isa));
        Self { clean, splitter, reach: usize::MAX, failures: 0, resting: 0 }
    }

    /// Moves up to `limit` lines from the front of `bytes` to `batch`, and says how many.
    #[inline(never)]
    fn take(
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
