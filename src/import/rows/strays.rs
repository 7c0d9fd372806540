//! Rows that lack the file's separator. Each is an edge parted in another way, or a lone label
//! such as `New York`, and the other rows must show which.

use std::ops::Range;
use std::path::Path;

use crate::error::{Error, Result, TextError};
use crate::graph::GraphBuilder;
use crate::label::Label;
use crate::memory;
use crate::text::fields::{self, Field};

/// The rows that may wait for the end of the file. One more is refused at once.
const MOST_DOUBTS: usize = 1024;

pub(super) struct Strays {
    /// The file's own.
    separator: u8,
    /// The builder's moves that came from such rows.
    moves: Vec<Range<usize>>,
    /// The text, the line and the first move of each row that is not yet known to be an edge.
    doubts: Vec<(Vec<u8>, u64, usize)>,
    /// How many of the labels are known to have no space and no comma.
    unbroken_labels: usize,
}

impl Strays {
    pub(super) fn new(separator: u8) -> Self {
        Self { separator, moves: Vec::new(), doubts: Vec::new(), unbroken_labels: 0 }
    }

    /// Whether the rows so far show that `pair` is not the halves of one label.
    pub(super) fn is_plain(&mut self, text: &[u8], pair: &[Field], so_far: &GraphBuilder) -> bool {
        let is_unbroken = |&state: &usize| match so_far.label(state) {
            Label::Text(text) => !text.contains([' ', ',']),
            Label::Number(_) => true,
        };
        self.unbroken_labels +=
            (self.unbroken_labels..so_far.state_count()).take_while(is_unbroken).count();
        pair.iter().any(|field| field.quoted)
            || pair.iter().all(|field| field.bytes.iter().all(u8::is_ascii_digit))
            || self.unbroken_labels == so_far.state_count()
                && (pair.iter().any(|field| has(so_far, &field.bytes)) || !text.contains(&b' '))
    }

    /// Notes the `moves` that a row gave.
    pub(super) fn note(&mut self, moves: Range<usize>) -> Result<()> {
        match self.moves.last_mut() {
            Some(last) if last.end == moves.start => last.end = moves.end,
            _ => memory::push(&mut self.moves, moves)?,
        }
        Ok(())
    }

    /// Leaves a row that is not plain for `review`. `first_move` is its edge, if it made one.
    pub(super) fn doubt(
        &mut self,
        text: &[u8],
        line: u64,
        first_move: Option<usize>,
    ) -> Result<()> {
        let first_move = first_move.filter(|_| self.doubts.len() < MOST_DOUBTS);
        let doubt = (text.into(), line, first_move.ok_or_else(|| self.refusal(text))?);
        memory::push(&mut self.doubts, doubt)
    }

    /// A doubtful row stands if the usual rows have both its ends, and none has it whole.
    pub(super) fn review(&self, builder: &GraphBuilder, file: &Path) -> Result<()> {
        if self.doubts.is_empty() {
            return Ok(());
        }
        let (moves, mut is_usual) =
            (builder.moves(), memory::filled(builder.state_count(), false)?);
        let starts = [0].into_iter().chain(self.moves.iter().map(|stray| stray.end));
        let ends = self.moves.iter().map(|stray| stray.start).chain([moves.len()]);
        for step in starts.zip(ends).flat_map(|(start, end)| &moves[start..end]) {
            (is_usual[step.from as usize], is_usual[step.to as usize]) = (true, true);
        }
        for (text, line, first_move) in &self.doubts {
            let step = &moves[*first_move];
            if !is_usual[step.from as usize] || !is_usual[step.to as usize] || has(builder, text) {
                return Err(self.refusal(text).on_line(file, *line));
            }
        }
        Ok(())
    }

    fn refusal(&self, text: &[u8]) -> Error {
        TextError::TwoReadings { line: text.into(), separator: self.separator }.into()
    }
}

fn has(builder: &GraphBuilder, text: &[u8]) -> bool {
    str::from_utf8(fields::trim(text)).is_ok_and(|text| builder.has(text))
}
