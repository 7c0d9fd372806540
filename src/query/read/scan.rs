//! Turns a chunk of lines into batches of pairs, by the fast path wherever it applies.

use std::path::Path;

use super::careful::Grammar;
use super::fast::{Fast, MOST_LINES};
use crate::error::Error;
use crate::format::Coverage;
use crate::label::{Labels, Pair, State};
use crate::memory;
use crate::simd::Isa;
use crate::text::chunks::take_line;
use crate::text::fields::Field;

/// The queries of some consecutive lines.
#[derive(Default)]
pub(crate) struct Batch {
    pub pairs: Vec<Pair>,
    /// All its lines, those to skip included.
    pub lines: u64,
    /// For each bad line: the pairs above it, its number here, and where it ends in `bad_text`.
    bad: Vec<[u32; 3]>,
    /// An error takes far more memory than its line, so it is made only when it is reported.
    bad_text: Vec<u8>,
}

pub(crate) struct BadLine<'a> {
    /// The pairs of the batch that are above it.
    pub after: usize,
    /// Counted from 1 in the batch.
    pub number: u64,
    text: &'a [u8],
}

impl Batch {
    pub(crate) fn bad_lines(&self) -> impl Iterator<Item = BadLine<'_>> {
        self.bad.iter().scan(0, |start, &[after, number, end]| {
            let text = &self.bad_text[std::mem::replace(start, end as usize)..end as usize];
            Some(BadLine { after: after as usize, number: number.into(), text })
        })
    }

    /// Makes it a copy of `other` that has little room to spare.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        memory::refit(&mut self.pairs, other.pairs.len());
        self.pairs.clone_from(&other.pairs);
        (self.lines, self.bad, self.bad_text) =
            (other.lines, other.bad.clone(), other.bad_text.clone());
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Pair>() * self.pairs.capacity()
            + size_of::<[u32; 3]>() * self.bad.capacity()
            + self.bad_text.capacity()
    }
}

impl BadLine<'_> {
    /// What is wrong with it, where the batch has `lines_above` it in `file`.
    pub(crate) fn error(&self, grammar: &Grammar, file: &Path, lines_above: u64) -> Error {
        let error = grammar.parse(self.text, &mut Vec::new()).err();
        // Only a table that changes under its mapping could make the line good the second time.
        error.unwrap_or(Error::ForeignState).on_line(file, lines_above + self.number)
    }
}

pub(crate) struct Scanner<'a> {
    grammar: Grammar<'a>,
    rest: &'a [u8],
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
        Self { grammar, rest: chunk, fields: Vec::new(), fast: Fast::new(isa), wary: false }
    }

    /// Replaces `batch` with the next lines, up to `limit` pairs, and says whether there were any.
    pub(crate) fn fill(&mut self, batch: &mut Batch, limit: usize) -> bool {
        batch.pairs.clear();
        batch.bad.clear();
        batch.bad_text.clear();
        batch.lines = 0;
        while batch.pairs.len() + MOST_LINES <= limit && !self.rest.is_empty() {
            if self.take_clean(batch, limit - batch.pairs.len()) {
                continue;
            }
            let line = take_line(&mut self.rest);
            batch.lines += 1;
            if let Ok(pair) = self.grammar.parse(line, &mut self.fields) {
                batch.pairs.extend(pair);
            } else {
                batch.bad_text.extend_from_slice(line);
                batch.bad.push([
                    batch.pairs.len() as u32,
                    batch.lines as u32,
                    batch.bad_text.len() as u32,
                ]);
            }
        }
        batch.lines > 0
    }

    /// Appends up to `limit` queries by the fast path, and says whether there were any.
    #[inline(never)]
    fn take_clean(&mut self, batch: &mut Batch, limit: usize) -> bool {
        let Grammar { atlas, bulk, dialect } = self.grammar;
        let (Some((finder, Labels::Numbers(labels))), Some(reversed)) =
            (bulk, dialect.is_reversed())
        else {
            return false;
        };
        let mut rest = self.rest;
        let numbers = self.fast.lines(&mut rest, if self.wary { MOST_LINES } else { limit });
        finder.renumber(labels, numbers);
        let is_state = |&index: &u32| index < labels.len() as u32;
        let (taken, mut lines) = (numbers.len() / 2, numbers.len() / 2);
        // Unlike `any`, a fold is vectorised.
        if numbers.iter().fold(false, |any, index| any | !is_state(index)) {
            lines = numbers.iter().take_while(|index| is_state(index)).count() / 2;
        }
        let found = &mut numbers.as_chunks_mut().0[..lines];
        if reversed {
            found.iter_mut().for_each(|pair| pair.reverse());
        }
        let pairs = found.iter().map(|&[source, target]| (State(source), State(target)));
        if let Some(cells) = atlas
            .table()
            .filter(|table| table.coverage() != Coverage::Whole)
            .map(|table| table.cells())
        {
            lines = pairs.clone().take_while(|&pair| cells.spot(pair).is_some()).count();
        }
        batch.pairs.extend(pairs.take(lines));
        batch.lines += lines as u64;
        // A line whose pair cannot be answered is left to the careful path.
        self.wary = lines < taken;
        if self.wary {
            (0..lines).for_each(|_| _ = take_line(&mut self.rest));
        } else {
            self.rest = rest;
        }
        lines > 0
    }
}
