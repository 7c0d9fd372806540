//! Turns a chunk of lines into batches of pairs, by the fast path wherever it applies.

use super::careful::Grammar;
use super::directory::Directory;
use super::fast::clean_lines;
use crate::error::Error;
use crate::table::State;
use crate::table::batch::{BATCH_PAIRS, Pair};
use crate::table::index::Labels;
use crate::text::chunks::take_line;
use crate::text::fields::Field;

pub(crate) struct Scanner<'a> {
    grammar: Grammar<'a>,
    rest: &'a [u8],
    /// The lines read so far.
    pub lines: u64,
    pairs: [Pair; BATCH_PAIRS],
    fields: Vec<Field<'a>>,
}

/// Queries in a row.
pub(crate) struct Batch<'a> {
    pub pairs: &'a [Pair],
    /// What is wrong with the line after them, which is the last one read.
    pub bad_line: Option<Error>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(grammar: Grammar<'a>, chunk: &'a [u8]) -> Self {
        let pairs = [(State(0), State(0)); BATCH_PAIRS];
        Self { grammar, rest: chunk, lines: 0, pairs, fields: Vec::new() }
    }

    pub(crate) fn next(&mut self) -> Option<Batch<'_>> {
        if self.rest.is_empty() {
            return None;
        }
        let (mut count, mut bad_line) = (0, None);
        while bad_line.is_none() {
            count += self.fast(count);
            if count == BATCH_PAIRS || self.rest.is_empty() {
                break;
            }
            self.lines += 1;
            match self.grammar.parse(take_line(&mut self.rest), &mut self.fields) {
                Ok(Some(pair)) => {
                    self.pairs[count] = pair;
                    count += 1;
                }
                Ok(None) => {}
                Err(error) => bad_line = Some(error),
            }
        }
        Some(Batch { pairs: &self.pairs[..count], bad_line })
    }

    /// Reads clean lines into the pairs from `first` on, and says how many there were.
    fn fast(&mut self, first: usize) -> usize {
        let Grammar { table, labels, directory, dialect } = self.grammar;
        let (Labels::Numbers(numbers), Some(reversed)) = (labels, dialect.is_reversed()) else {
            return 0;
        };
        let cells = table.cells();
        // Fetching a cell now hides its wait behind the parsing of the lines that follow.
        let found = |first: State, second: State| {
            let (source, target) = if reversed { (second, first) } else { (first, second) };
            cells.prefetch(source.0, target.0);
            (source, target)
        };
        let (rest, pairs) = (&mut self.rest, &mut self.pairs[first..]);
        let state = |number| directory.number(numbers, number);
        // The same call in each arm, so that each loop is compiled for its own kind of directory.
        let count = match directory {
            Directory::Counting(_) => clean_lines(rest, pairs, state, found),
            Directory::Dense(_) => clean_lines(rest, pairs, state, found),
            Directory::Hashed(..) => clean_lines(rest, pairs, state, found),
        };
        self.lines += count as u64;
        count
    }
}
