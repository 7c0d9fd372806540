//! Holds the guesses made at the top of a file against all its rows.

use super::shape::Shape;
use crate::error::{Error, ImportError, Result, TextError};
use crate::import::Doubt;
use crate::import::collector::Collector;
use crate::label::Label;
use crate::limits::MAX_TITLE_LINES;
use crate::memory;
use crate::text::fields::Field;
use crate::text::header::Columns;
use crate::text::number;

#[derive(Default)]
pub(super) struct Hindsight {
    /// The most fields in a row, and whether any row had fewer.
    pub widest: usize,
    is_ragged: bool,
    first_line: u64,
    /// The first row that has a header's names and two new states: its line, and the first of them.
    like_header: Option<(u64, usize)>,
    /// The ignored weights and the line of the first, while they may be an adjacency list's targets.
    targets: Vec<u64>,
    targets_line: u64,
    is_no_adjacency_list: bool,
}

impl Hindsight {
    #[inline]
    pub(super) fn note_width(&mut self, fields: usize, line: u64) {
        if fields != self.widest {
            if self.widest == 0 {
                self.first_line = line;
            }
            (self.is_ragged, self.widest) = (self.widest > 0, self.widest.max(fields));
        }
    }

    pub(super) fn note_new_pair(&mut self, fields: &[Field], first_state: usize, line: u64) {
        let is_word = |field: &Field| {
            field.bytes.len() < 32 && field.bytes.first().is_some_and(u8::is_ascii_alphabetic)
        };
        if self.like_header.is_none()
            && line > MAX_TITLE_LINES as u64
            && fields.iter().all(is_word)
            && matches!(Columns::named(fields), Ok(Some(_)))
        {
            self.like_header = Some((line, first_state));
        }
    }

    pub(super) fn note_weights(
        &mut self,
        weights: &[Field],
        out: &Collector,
        line: u64,
    ) -> Result<()> {
        // With more rows than states, some source has two rows.
        self.is_no_adjacency_list |=
            !out.options.ignore_weights || out.edges > out.builder.state_count() as u64;
        if self.targets.is_empty() {
            self.targets_line = line;
        }
        for weight in weights {
            match number::plain_prefix(&weight.bytes) {
                Some((target, [])) if !self.is_no_adjacency_list => {
                    memory::push(&mut self.targets, target)?
                }
                _ => self.is_no_adjacency_list = true,
            }
        }
        Ok(())
    }

    pub(super) fn review(&self, shape: &Shape, out: &mut Collector) -> Result<()> {
        if out.edges == 0 {
            return Ok(());
        }
        self.review_weights(out)?;
        let Some(header) = &shape.header else {
            return if out.options.header.is_none() {
                self.review_headless(shape, out)
            } else {
                Ok(())
            };
        };
        // A maze may well start with the edge `start end`, which shows when those turn up as labels.
        let names =
            [shape.columns.source, shape.columns.target].map(|column| header.names.get(column));
        let Some(name) =
            names.into_iter().flatten().find(|name| header.is_guess && out.builder.has(name))
        else {
            return Ok(());
        };
        if names[0].is_some_and(|source| matches!(&*source.to_lowercase(), "source" | "from")) {
            out.report.warn(header.line, Doubt::HeaderIsLabel(name.clone()));
            return Ok(());
        }
        Err(Error::from(ImportError::HeaderIsLabel { name: name.clone() })
            .on_line(&out.file, header.line))
    }

    fn review_headless(&self, shape: &Shape, out: &mut Collector) -> Result<()> {
        // Whether two states, numbered in a row, have no edge but their own.
        let stand_apart = |first: usize| {
            out.listed()
                .filter(|ends| ends.iter().any(|end| (first..first + 2).contains(end)))
                .nth(1)
                .is_none()
        };
        if let Some((line, _)) = self.like_header.filter(|&(_, first)| stand_apart(first)) {
            return Err(Error::from(TextError::LateHeader).on_line(&out.file, line));
        }
        let first = out.listed().next().map(|ends| ends.map(|state| out.builder.label(state)));
        let Some([Label::Number(states), Label::Number(edges)]) = first.filter(|_| out.edges > 1)
        else {
            return Ok(());
        };
        let is_within = |state| out.builder.label(state) <= Label::Number(states);
        if edges == out.edges - 1 && out.listed().skip(1).flatten().all(is_within) {
            out.report.warn(self.first_line, Doubt::ContestLine);
        } else if [states, edges] == [0, 1] && shape.byte() != b' ' && stand_apart(0) {
            out.report.warn(self.first_line, Doubt::MayBeHeader);
        }
        Ok(())
    }

    /// An adjacency list has a row for each source, of any length, and its targets are states.
    fn review_weights(&self, out: &mut Collector) -> Result<()> {
        let is_plain =
            !self.is_ragged && self.widest < 4 || self.targets.iter().all(|&target| target == 1);
        if self.is_no_adjacency_list || is_plain || matches!(out.builder.label(0), Label::Text(_)) {
            return Ok(());
        }
        let mut has_row = memory::filled(out.builder.state_count(), false)?;
        if out.listed().any(|[source, _]| std::mem::replace(&mut has_row[source], true)) {
            return Ok(());
        }
        let are_states = self.targets.iter().all(|target| out.builder.has(&target.to_string()));
        if are_states || self.is_ragged && self.widest > 3 {
            return Err(
                Error::from(ImportError::LikeAdjacency).on_line(&out.file, self.targets_line)
            );
        }
        out.report.warn(self.targets_line, Doubt::MayBeAdjacency);
        Ok(())
    }
}
