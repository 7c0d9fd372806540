//! The careful path: what any one line of queries means.

use crate::error::Result;
use crate::label::LabelKind;
use crate::label::Pair;
use crate::label::State;
use crate::label::finder::Finder;
use crate::label::{Labels, Texts};
use crate::table::TableRef;
use crate::text::fields::{self, Field, Separator};
use crate::text::header::Columns;
use crate::text::{lines, number};

/// What the top of an input has settled about the lines below.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    pub separator: Option<Separator>,
    pub columns: Columns,
}

impl Dialect {
    pub(crate) const BARE: Self = Self { separator: None, columns: Columns::PAIR };

    /// For two columns, whether the target comes first.
    pub(crate) fn is_reversed(&self) -> Option<bool> {
        (self.columns.count == 2).then_some(self.columns.source == 1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Grammar<'a> {
    pub table: &'a TableRef<'a>,
    pub labels: Labels<'a>,
    pub finder: &'a Finder,
    pub dialect: Dialect,
}

impl<'a> Grammar<'a> {
    pub(crate) fn new(table: &'a TableRef<'a>, finder: &'a Finder, dialect: Dialect) -> Self {
        Self { table, labels: table.unchecked_index().labels, finder, dialect }
    }

    /// The query on `line`, or `None` if it is one to skip. `fields` is working memory.
    pub(crate) fn parse<'b>(
        &self,
        line: &'b [u8],
        fields: &mut Vec<Field<'b>>,
    ) -> Result<Option<Pair>> {
        let line = lines::content(line)?;
        if let Labels::Texts(texts) = self.labels
            && let Some(pair) = self.exact_pair(texts, line)
        {
            return Ok(Some(pair));
        }
        let has_text = matches!(self.labels, Labels::Texts(_));
        if lines::is_skipped(line) {
            // A label may start with `#`, and a line of two states is always a query.
            let may_be_query = has_text && self.dialect.columns.count == 2;
            return Ok(may_be_query.then(|| self.pair(line, fields).ok()).flatten());
        }
        let outcome = self.pair(line, fields).or_else(|error| match fields::before_comment(line) {
            Some(uncommented) => self.pair(uncommented, fields),
            // UTF-16 with no mark, or no text at all.
            None if line.contains(&0) => lines::utf8(line).and(Err(error)),
            None => Err(error),
        });
        outcome.map(Some)
    }

    /// The common case for text: two labels as the table spells them, and one separator.
    fn exact_pair(&self, texts: Texts, line: &[u8]) -> Option<Pair> {
        let mut marks =
            (0..line.len()).filter(|&at| matches!(line[at], b' ' | b'\t' | b',' | b';' | b'"'));
        let at = marks.next().filter(|&at| line[at] != b'"' && marks.next().is_none())?;
        let first = self.finder.text(texts, &line[..at])?;
        let second = self.finder.text(texts, &line[at + 1..])?;
        Some(if self.dialect.is_reversed()? { (second, first) } else { (first, second) })
    }

    fn pair<'b>(&self, line: &'b [u8], fields: &mut Vec<Field<'b>>) -> Result<Pair> {
        fields::split(line, Separator::choose(self.dialect.separator, line), fields)?;
        let [source, target] = self.dialect.columns.pick(line, fields)?;
        Ok((self.state(source)?, self.state(target)?))
    }

    pub(crate) fn state(&self, field: &Field) -> Result<State> {
        let found = match self.labels {
            Labels::Numbers(numbers) => {
                number::parse(field)?.and_then(|number| self.finder.number(numbers, number))
            }
            Labels::Texts(texts) => self.finder.text(texts, &field.bytes),
        };
        found.map_or_else(|| state_of(self.table, field), Ok)
    }
}

/// The state that `field` names, found without a finder.
pub(crate) fn state_of(table: &TableRef, field: &Field) -> Result<State> {
    let text = lines::utf8(&field.bytes)?;
    let found = match table.header().label_kind {
        LabelKind::Number => {
            number::parse(field)?.map_or(Ok(None), |number| table.find(number.into()))?
        }
        _ => table.find(text.into())?,
    };
    found.ok_or_else(|| table.unknown(text.into()))
}

/// The state that a command-line argument names.
pub(crate) fn state_of_argument(table: &TableRef, argument: &[u8]) -> Result<State> {
    // The shell has done the quoting.
    state_of(table, &Field { bytes: fields::trim(argument).into(), quoted: true })
}
