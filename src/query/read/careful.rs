//! The careful path: what any one line of queries means.

use crate::error::Result;
use crate::label::finder::Finder;
use crate::label::{Label, Labels, Pair, State};
use crate::query::atlas::Atlas;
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
    pub atlas: &'a dyn Atlas,
    /// What finds labels in constant time, once the input is long enough to pay for it.
    pub bulk: Option<(&'a Finder, Labels<'a>)>,
    pub dialect: Dialect,
}

impl<'a> Grammar<'a> {
    pub(crate) fn new(atlas: &'a dyn Atlas, dialect: Dialect) -> Self {
        Self { atlas, bulk: None, dialect }
    }

    pub(crate) fn for_bulk(self) -> Result<Self> {
        Ok(Self { bulk: Some((self.atlas.finder()?, self.atlas.labels()?)), ..self })
    }

    /// The query on `line`, or `None` if it is one to skip. `fields` is working memory.
    pub(crate) fn parse<'b>(
        &self,
        line: &'b [u8],
        fields: &mut Vec<Field<'b>>,
    ) -> Result<Option<Pair>> {
        let pair = self.any_pair(line, fields)?;
        pair.map_or(Ok(()), |pair| self.atlas.admit(pair)).map(|()| pair)
    }

    /// As `parse`, but a partial table need not hold the pair.
    pub(crate) fn any_pair<'b>(
        &self,
        line: &'b [u8],
        fields: &mut Vec<Field<'b>>,
    ) -> Result<Option<Pair>> {
        let line = lines::content(line)?;
        if let Some(pair) = self.exact_pair(line) {
            return Ok(Some(pair));
        }
        if lines::is_skipped(line) {
            // A label may start with `#`, and a line of two states is always a query.
            let may_be_query = !self.atlas.has_numbers() && self.dialect.columns.count == 2;
            return match may_be_query.then(|| self.pair(line, fields)) {
                Some(Err(error)) if error.is_bad_input() => Ok(None),
                outcome => outcome.transpose(),
            };
        }
        let outcome = self.pair(line, fields).or_else(|error| match fields::before_comment(line) {
            _ if !error.is_bad_input() => Err(error),
            Some(uncommented) => self.pair(uncommented, fields),
            // UTF-16 with no mark, or no text at all.
            None if line.contains(&0) => lines::utf8(line).and(Err(error)),
            None => Err(error),
        });
        outcome.map(Some)
    }

    /// The common case for text: two labels as the table spells them, and one separator.
    fn exact_pair(&self, line: &[u8]) -> Option<Pair> {
        let Some((finder, Labels::Texts(texts))) = self.bulk else { return None };
        let mut marks =
            (0..line.len()).filter(|&at| matches!(line[at], b' ' | b'\t' | b',' | b';' | b'"'));
        let at = marks.next().filter(|&at| line[at] != b'"' && marks.next().is_none())?;
        let first = finder.text(texts, &line[..at])?;
        let second = finder.text(texts, &line[at + 1..])?;
        Some(if self.dialect.is_reversed()? { (second, first) } else { (first, second) })
    }

    fn pair<'b>(&self, line: &'b [u8], fields: &mut Vec<Field<'b>>) -> Result<Pair> {
        fields::split(line, Separator::choose(self.dialect.separator, line), fields)?;
        let [source, target] = self.dialect.columns.pick(line, fields)?;
        Ok((self.state(source)?, self.state(target)?))
    }

    pub(crate) fn state(&self, field: &Field) -> Result<State> {
        let text = || lines::utf8(&field.bytes);
        let label = match self.atlas.has_numbers() {
            true => number::parse(field)?.map(Label::Number),
            false => Some(Label::Text(text()?)),
        };
        let found = match (label, self.bulk) {
            (Some(label), Some((finder, labels))) => finder.find(labels, label),
            (Some(label), None) => self.atlas.find(label)?,
            (None, _) => None,
        };
        found.map_or_else(|| Err(self.atlas.unknown(text()?.into())), Ok)
    }
}

/// The state that a command-line argument names.
pub(crate) fn state_of_argument(atlas: &dyn Atlas, argument: &[u8]) -> Result<State> {
    // The shell has done the quoting.
    Grammar::new(atlas, Dialect::BARE)
        .state(&Field { bytes: fields::trim(argument).into(), quoted: true })
}
