//! Turns a chunk of lines into batches of pairs, by the fast path wherever it applies.

use super::careful::Grammar;
use super::fast::{Fast, MOST_LINES};
use crate::error::Result;
use crate::label::Labels;
use crate::label::Pair;
use crate::label::State;
use crate::simd::Isa;
use crate::text::chunks::take_line;
use crate::text::fields::Field;

pub(crate) struct Scanner<'a> {
    grammar: Grammar<'a>,
    rest: &'a [u8],
    /// The lines read so far.
    pub lines: u64,
    fields: Vec<Field<'a>>,
    fast: Fast,
    /// The last lines that it read had a number that is no state, so reading far ahead may be wasted.
    wary: bool,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(grammar: Grammar<'a>, chunk: &'a [u8]) -> Self {
        Self::on(Isa::best(), grammar, chunk)
    }

    pub(crate) fn on(isa: Isa, grammar: Grammar<'a>, chunk: &'a [u8]) -> Self {
        Self {
            grammar,
            rest: chunk,
            lines: 0,
            fields: Vec::new(),
            fast: Fast::new(isa),
            wary: false,
        }
    }

    pub(crate) fn has_more(&self) -> bool {
        !self.rest.is_empty()
    }

    /// Replaces `pairs` with the next queries, up to `limit`. It stops after a bad line, and then
    /// says what is wrong with it; `pairs` has the queries above that line.
    pub(crate) fn next(&mut self, pairs: &mut Vec<Pair>, limit: usize) -> Result<()> {
        pairs.clear();
        while pairs.len() + MOST_LINES <= limit && self.has_more() {
            if !self.take_clean(pairs, limit - pairs.len()) {
                self.lines += 1;
                pairs.extend(self.grammar.parse(take_line(&mut self.rest), &mut self.fields)?);
            }
        }
        Ok(())
    }

    /// Appends up to `limit` queries by the fast path, and says whether there were any.
    #[inline(never)]
    fn take_clean(&mut self, pairs: &mut Vec<Pair>, limit: usize) -> bool {
        let Grammar { labels, finder, dialect, .. } = self.grammar;
        let (Labels::Numbers(labels), Some(reversed)) = (labels, dialect.is_reversed()) else {
            return false;
        };
        let mut rest = self.rest;
        let numbers = self.fast.lines(&mut rest, if self.wary { MOST_LINES } else { limit });
        finder.renumber(labels, numbers);
        let is_state = |&index: &u32| index < labels.len() as u32;
        let mut lines = numbers.len() / 2;
        // Unlike `any`, a fold is vectorised.
        self.wary = numbers.iter().fold(false, |any, index| any | !is_state(index));
        if self.wary {
            // The line with a number that is no state is left to the careful path.
            lines = numbers.iter().take_while(|index| is_state(index)).count() / 2;
            for _ in 0..lines {
                take_line(&mut self.rest);
            }
        } else {
            self.rest = rest;
        }
        let found = &mut numbers.as_chunks_mut().0[..lines];
        if reversed {
            found.iter_mut().for_each(|pair| pair.reverse());
        }
        pairs.extend(found.iter().map(|&[source, target]| (State(source), State(target))));
        self.lines += lines as u64;
        lines > 0
    }
}
