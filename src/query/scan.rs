//! Turns a chunk of lines into batches of pairs, by the fast path wherever it applies.

use super::careful::Grammar;
use super::directory::{self, Directory};
use super::fast::{LINES_PER_WINDOW, clean_lines};
use crate::error::Result;
use crate::table::batch::Pair;
use crate::table::index::Labels;
use crate::text::chunks::take_line;
use crate::text::fields::Field;

pub(crate) struct Scanner<'a> {
    grammar: Grammar<'a>,
    rest: &'a [u8],
    /// The lines read so far.
    pub lines: u64,
    fields: Vec<Field<'a>>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(grammar: Grammar<'a>, chunk: &'a [u8]) -> Self {
        Self { grammar, rest: chunk, lines: 0, fields: Vec::new() }
    }

    pub(crate) fn has_more(&self) -> bool {
        !self.rest.is_empty()
    }

    /// Replaces `pairs` with the next queries, up to `limit`. It stops after a bad line, and then
    /// says what is wrong with it; `pairs` has the queries above that line.
    pub(crate) fn next(&mut self, pairs: &mut Vec<Pair>, limit: usize) -> Result<()> {
        pairs.clear();
        loop {
            self.fast(pairs, limit);
            if pairs.len() + LINES_PER_WINDOW > limit || !self.has_more() {
                return Ok(());
            }
            self.lines += 1;
            pairs.extend(self.grammar.parse(take_line(&mut self.rest), &mut self.fields)?);
        }
    }

    #[inline(never)]
    fn fast(&mut self, pairs: &mut Vec<Pair>, limit: usize) {
        let Grammar { labels, directory, dialect, .. } = self.grammar;
        let (Labels::Numbers(numbers), Some(reversed)) = (labels, dialect.is_reversed()) else {
            return;
        };
        let (rest, before) = (&mut self.rest, pairs.len());
        // The first two arms are the last with the directory's kind settled outside the loop.
        match *directory {
            Directory::Counting(states) => {
                clean_lines(rest, pairs, limit, reversed, |number| {
                    directory::counted(states, number)
                });
            }
            Directory::Dense(ref dense) => {
                clean_lines(rest, pairs, limit, reversed, |number| {
                    directory::listed(dense, number)
                });
            }
            _ => clean_lines(rest, pairs, limit, reversed, |number| {
                directory.number(numbers, number)
            }),
        }
        self.lines += (pairs.len() - before) as u64;
    }
}
