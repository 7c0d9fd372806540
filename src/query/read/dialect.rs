//! How the user wants queries read, and what the top of an input settles about the lines below.

use crate::error::Result;
use crate::text::ColumnChoice;
use crate::text::fields::Separator;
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
    pub columns: Columns,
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
        (source.max(target) == 1).then_some(source == 1)
    }

    /// The separator, if it is settled and is one byte.
    pub(super) fn delimiter(&self) -> Option<u8> {
        if let Some(Separator::Byte(byte)) = self.separator { Some(byte) } else { None }
    }

    pub(crate) fn separator_of(&self, line: &[u8]) -> Result<Separator> {
        let own = Separator::choose_surely(self.separator, line)?;
        Ok(if self.columns.count > 2 && !self.has_header { own.for_columns() } else { own })
    }

    /// The quoted fields that may hold line breaks.
    pub(crate) fn multiline(&self) -> Option<Multiline> {
        Multiline::beside(self.columns, self.delimiter().filter(|_| !self.strict)?)
    }
}
