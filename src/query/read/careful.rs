//! The careful path: what any one line of queries means.

use std::borrow::Cow;

use super::dialect::Dialect;
use super::suggest;
use crate::error::Result;
use crate::label::finder::Finder;
use crate::label::{Label, LabelKind, Labels, Pair, State};
use crate::pathfinder::Pathfinder;
use crate::text::fields::{self, Field, Separator};
use crate::text::{lines, value};

#[derive(Clone, Copy)]
pub(crate) struct LineParser<'a> {
    pub puzzle: &'a dyn Pathfinder,
    /// What finds labels quickly, once the input is long enough to pay for it.
    pub bulk: Option<(&'a Finder, Labels<'a>)>,
    pub dialect: Dialect,
}

impl<'a> LineParser<'a> {
    pub(crate) fn new(puzzle: &'a dyn Pathfinder, dialect: Dialect) -> Self {
        Self { puzzle, bulk: None, dialect }
    }

    pub(crate) fn for_bulk(self) -> Result<Self> {
        let Some((finder, labels)) = self.puzzle.finder()? else { return Ok(self) };
        // The fast path takes labels as spelled, so it would miss that `'=a` stands for `=a`.
        let has_double = |text| matches!(value::unguarded(text), Cow::Owned(bare) if labels.find(Label::Text(&bare)).is_some());
        if self.dialect.has_header
            && matches!(labels, Labels::Texts(texts) if texts.iter().any(has_double))
        {
            return Ok(self);
        }
        Ok(Self { bulk: Some((finder, labels)), ..self })
    }

    /// The query on `line`, or `None` if it is one to skip. `fields` is working memory.
    pub(crate) fn parse<'b>(
        &self,
        line: &'b [u8],
        fields: &mut Vec<Field<'b>>,
    ) -> Result<Option<Pair>> {
        let pair = self.any_pair(line, fields)?;
        pair.map_or(Ok(()), |pair| self.puzzle.admit(pair)).map(|()| pair)
    }

    /// As `parse`, but a partial table need not hold the pair.
    pub(super) fn any_pair<'b>(
        &self,
        line: &'b [u8],
        fields: &mut Vec<Field<'b>>,
    ) -> Result<Option<Pair>> {
        let line = lines::content(line)?;
        if lines::is_skipped(line) && !self.is_row(line) {
            // A label may start with `#`, and a line of two states is always a query.
            let may_be_query = !self.puzzle.has_number_labels() && self.dialect.columns.count == 2;
            return match may_be_query.then(|| self.pair(line, fields)) {
                Some(Err(error)) if error.is_bad_input() => Ok(None),
                outcome => outcome.transpose(),
            };
        }
        let error = match self.pair(line, fields) {
            Err(error) if error.is_bad_input() => error,
            outcome => return outcome.map(Some),
        };
        if let Some(pair) = self.at_only_mark(line)? {
            return Ok(Some(pair));
        }
        match self.before_comment(line, fields)? {
            Some(uncommented) => self.pair(uncommented, fields).map(Some),
            // UTF-16 with no mark, or no text at all.
            None if line.contains(&0) => lines::utf8(line).and(Err(error)),
            None => Err(error),
        }
    }

    /// The part of a good `line` that has its cells. Where the separator is not settled, a comment
    /// could pass for more of them.
    pub(super) fn row<'b>(&self, line: &'b [u8], fields: &mut Vec<Field<'b>>) -> &'b [u8] {
        let uncommented =
            fields::before_comment(line).filter(|_| self.dialect.delimiter().is_none());
        uncommented.filter(|_| self.pair(line, fields).is_err()).unwrap_or(line)
    }

    /// Whether a line that is blank or looks like a comment is a row all the same.
    fn is_row(&self, line: &[u8]) -> bool {
        let Dialect { strict, keeps_rows, has_header, columns, .. } = self.dialect;
        let text = fields::trim(line);
        if strict || keeps_rows && !matches!(text, [b'#' | b'`' | b'~', ..]) {
            return true;
        }
        let Some(separator) = self.dialect.separator.filter(|_| has_header) else { return false };
        if keeps_rows && separator != Separator::Blanks {
            return fields::cells(line, separator).count() >= columns.count
                && fields::of(line, separator).len() <= columns.count;
        }
        // A `#` puts a query out of use, unless it may be part of the label that comes first.
        let is_out_of_use = || {
            let starts_with_end = columns.source.min(columns.target) == 0;
            let may_be_label = !self.puzzle.has_number_labels()
                && (!text.starts_with(b"# ")
                    || self.state(&fields::of(line, separator)[0]).is_ok());
            text.starts_with(b"#") && starts_with_end && !may_be_label
        };
        columns.are_filled_by(line, separator) && !is_out_of_use()
    }

    /// `line` without a comment at its end, provided that this cannot be part of a label.
    fn before_comment<'b>(
        &self,
        line: &'b [u8],
        fields: &mut Vec<Field<'b>>,
    ) -> Result<Option<&'b [u8]>> {
        let Some(before) = fields::before_comment(line).filter(|_| !self.dialect.strict) else {
            return Ok(None);
        };
        let (comment, separator) =
            (&line[before.len()..], Separator::choose(self.dialect.separator, line));
        if self.puzzle.has_number_labels()
            || separator == Separator::Blanks
            || comment.starts_with(b"\t")
            || fields::split(before, separator, fields).is_err()
        {
            return Ok(Some(before));
        }
        let Some(Field { bytes, quoted: false }) = fields.last() else { return Ok(Some(before)) };
        // `Room #2` is a name, unless labels are words. So is `Room #B`, in a table that has `Room #A`.
        let is_name = comment.get(2).is_some_and(u8::is_ascii_digit)
            && self.puzzle.stored_labels()?.map(Labels::kind) != Some(LabelKind::Folded)
            || suggest::starts_a_label(
                self.puzzle,
                &format!("{} #", String::from_utf8_lossy(bytes)),
            )?;
        Ok((!is_name).then_some(before))
    }

    /// Two text labels with one ASCII separator between them, though they hold blanks of other kinds.
    fn at_only_mark(&self, line: &[u8]) -> Result<Option<Pair>> {
        let is_pair = self.dialect.columns.count == 2 && !self.puzzle.has_number_labels();
        let text = str::from_utf8(line).ok().filter(|text| is_pair && !text.is_ascii());
        let mut parts = text.unwrap_or_default().split([' ', '\t', ',', ';']);
        let (Some(first), Some(second), None) = (parts.next(), parts.next(), parts.next()) else {
            return Ok(None);
        };
        let ends = [self.find(first.into())?, self.find(second.into())?];
        Ok(ends[self.dialect.columns.source].zip(ends[self.dialect.columns.target]))
    }

    fn pair<'b>(&self, line: &'b [u8], fields: &mut Vec<Field<'b>>) -> Result<Pair> {
        let (source, target) = self.dialect.ends(line, fields)?;
        let source = self.state(source)?;
        let target = target.map(|target| self.state(target)).transpose()?;
        Ok((source, target.or(self.dialect.goal).unwrap_or(source)))
    }

    pub(super) fn state(&self, field: &Field) -> Result<State> {
        // Our own CSV has a header. There `'=a` is `=a`, even in a table that has both.
        if self.dialect.has_header
            && let Ok(Cow::Owned(bare)) = str::from_utf8(&field.bytes).map(value::unguarded)
            && let Some(state) = self.find(Label::Text(&bare))?
        {
            return Ok(state);
        }
        let found = value::find(field, self.puzzle.has_number_labels(), |label| self.find(label))?;
        found.ok_or_else(|| self.puzzle.unknown(String::from_utf8_lossy(&field.bytes).into()))
    }

    fn find(&self, label: Label) -> Result<Option<State>> {
        match self.bulk {
            Some((finder, labels)) => Ok(finder.find(labels, label)),
            None => self.puzzle.find(label),
        }
    }
}

/// The state that a command-line argument names.
pub(crate) fn state_of_argument(puzzle: &dyn Pathfinder, argument: &[u8]) -> Result<State> {
    // The shell has done the quoting.
    let field = Field { bytes: fields::trim(argument).into(), quoted: true };
    LineParser::new(puzzle, Dialect::BARE)
        .state(&field)
        .map_err(|error| suggest::add(puzzle, error, 0))
}
