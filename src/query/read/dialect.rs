//! How the user wants queries read, and what the top of an input settles about the lines below.

use crate::error::{Error, Result};
use crate::label::State;
use crate::message::quoted;
use crate::text::ColumnChoice;
use crate::text::fields::{self, Field, Separator};
use crate::text::header::Columns;
use crate::text::record::Multiline;

#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    /// Every line is a query.
    pub strict: bool,
    pub columns: Option<ColumnChoice>,
    /// Answers follow their rows, so no row is skipped.
    pub keeps_rows: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    pub separator: Option<Separator>,
    /// The source's column is the target's too where there is none for targets.
    pub columns: Columns,
    /// The target of a query that gives none, in a puzzle that has a solved state.
    pub goal: Option<State>,
    pub has_header: bool,
    /// The limit on titles was reached, so a header may yet turn up among the bad lines.
    pub past_titles: bool,
    /// As in `Reading`.
    pub strict: bool,
    pub keeps_rows: bool,
}

impl Dialect {
    pub(crate) const BARE: Self = Self {
        separator: None,
        columns: Columns::PAIR,
        goal: None,
        has_header: false,
        past_titles: false,
        strict: false,
        keeps_rows: false,
    };

    /// The count of columns that were chosen by number, with no header to say how many there are.
    pub(crate) const ANY_COUNT: usize = usize::MAX;

    /// If the ends are the first two columns, whether the target comes first.
    pub(super) fn is_reversed(&self) -> Option<bool> {
        let Columns { source, target, .. } = self.columns;
        (source.max(target) == 1 && source != target).then_some(source == 1)
    }

    /// The separator, if it is settled and is one byte.
    pub(super) fn delimiter(&self) -> Option<u8> {
        if let Some(Separator::Byte(byte)) = self.separator { Some(byte) } else { None }
    }

    pub(crate) fn separator_of(&self, line: &[u8]) -> Result<Separator> {
        // A scramble or a position has blanks and commas of its own.
        if self.goal.is_some() && (self.has_header || self.columns == Columns::PAIR) {
            return Ok(match self.delimiter() {
                Some(byte) => Separator::Byte(byte),
                None => Separator::Tabs,
            });
        }
        let own = Separator::choose_surely(self.separator, line)?;
        Ok(if self.columns.count > 2 && !self.has_header { own.for_columns() } else { own })
    }

    /// The source on `line`, and its target unless that is the goal. `fields` is working memory.
    pub(crate) fn ends<'f, 'l>(
        &self,
        line: &'l [u8],
        fields: &'f mut Vec<Field<'l>>,
    ) -> Result<(&'f Field<'l>, Option<&'f Field<'l>>)> {
        fields::split(line, self.separator_of(line)?, fields)?;
        let is_bare = self.goal.is_some() && !self.has_header && self.columns == Columns::PAIR;
        match &fields[..] {
            [state] if is_bare => Ok((state, None)),
            [_, _, _, ..] if is_bare => Err(Error::bad(format!(
                "{} is not one state, or two with a tab between",
                quoted(line)
            ))),
            fields => {
                let [source, target] = self.columns.pick(line, fields)?;
                Ok((source, (self.columns.source != self.columns.target).then_some(target)))
            }
        }
    }

    /// The quoted fields that may hold line breaks.
    pub(crate) fn multiline(&self) -> Option<Multiline> {
        Multiline::beside(self.columns, self.delimiter().filter(|_| !self.strict)?)
    }
}
