//! Reads what may stand above the queries, and settles their dialect by it.

use std::path::{Path, PathBuf};

use super::careful::LineParser;
use super::dialect::{Dialect, Reading};
use crate::error::{Error, QueryError, Result, TextError};
use crate::limits::{MAX_LINE_BYTES, MAX_TITLE_LINES};
use crate::pathfinder::Pathfinder;
use crate::text::chunks::{Chunk, Chunker};
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{Columns, Sign};
use crate::text::lines::{self, Lines};
use crate::text::top::{Given, States, Top, Verdict};
use crate::text::{ColumnChoice, Input};

/// The queries of an input. From here on, a line's meaning does not depend on its place.
pub(crate) struct Body<'a> {
    pub name: PathBuf,
    pub dialect: Dialect,
    /// Empty if there is none.
    pub header: Vec<u8>,
    pub count: Count,
    pub lines_above: u64,
    /// The lines that are already read, if any. `chunker` has the rest.
    pub first: Chunk,
    pub chunker: Chunker<'a>,
}

/// The judges' count and its line, if the input has one.
#[derive(Clone, Copy)]
pub(crate) struct Count(Option<(u64, u64)>);

impl Count {
    pub(crate) fn check(self, file: &Path, queries: u64) -> Result<()> {
        match self.0 {
            Some((count, line)) if count != queries => {
                Err(Error::from(QueryError::WrongCount { count, queries }).on_line(file, line))
            }
            _ => Ok(()),
        }
    }
}

impl States for LineParser<'_> {
    fn are_numbers(&self) -> bool {
        self.puzzle.has_number_labels()
    }

    fn has(&self, field: &Field) -> bool {
        self.state(field).is_ok()
    }

    fn reads(&self, line: &[u8]) -> bool {
        matches!(self.any_pair(line, &mut Vec::new()), Ok(Some(_)))
    }
}

pub(crate) fn read<'a>(
    input: Input<'a>,
    puzzle: &dyn Pathfinder,
    reading: &Reading,
) -> Result<Body<'a>> {
    let &Reading { strict, keeps_rows, ref columns } = reading;
    let mut dialect = Dialect { strict, keeps_rows, ..Dialect::BARE };
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    let (name, mut header, mut count) = (lines.name.clone(), Vec::new(), None);
    match columns {
        Some(choice) if choice.has_move() => return Err(QueryError::ThreeColumns.into()),
        Some(choice) if strict || !choice.needs_header() => {
            let ends = choice.resolve(&[])?;
            dialect.columns =
                Columns { source: ends[0], target: ends[1], count: Dialect::ANY_COUNT };
        }
        _ => {}
    }
    if strict {
        let first = lines.next()?.map(|line| [line, b"\n"].concat()).unwrap_or_default();
        let line =
            lines::content(first.strip_suffix(b"\n").unwrap_or_default()).unwrap_or_default();
        dialect.fit_width(line);
        lines.number = 0;
        lines.put_back(&first, None);
    } else {
        let parser = LineParser::new(puzzle, dialect);
        let given = Given {
            columns: columns.as_ref(),
            states: Some(&parser),
            may_have_count: true,
            keeps_empty_rows: keeps_rows,
            ..Given::default()
        };
        let top = Top::read(&mut lines, given)?;
        let row = top.header()?.map(|header| header.row);
        dialect.separator = top.declared;
        dialect.past_titles =
            row.is_none() && !top.ends_in_query && top.rows.len() >= MAX_TITLE_LINES;
        if let Some(row) = row {
            let (Verdict::Sure([source, target]) | Verdict::Likelier([source, target], _)) =
                top.ends(Some(row))?
            else {
                return Err(Error::from(TextError::UnclearHeader).on_line(&name, row.line));
            };
            dialect.columns = Columns { source, target, count: row.fields.len() };
            dialect.has_header = true;
            // Two names of the user's own may well be followed by rows that are lined up with tabs.
            if row.separator != Separator::Tabs || row.fields.len() > 2 || row.has_sign(Sign::Known)
            {
                dialect.separator = Some(row.separator.for_columns());
            }
            header = row.text.clone();
        } else if columns.as_ref().is_some_and(ColumnChoice::needs_header) {
            // No row has the names. The widest is the likeliest header, so the error lists its own.
            let widest = top.rows.iter().rev().max_by_key(|row| row.fields.len());
            widest.map(|row| top.ends(Some(row))).transpose()?;
        } else if columns.is_some() {
            let query = top.rows.last();
            dialect.separator = query.map(|query| query.separator.for_columns());
            dialect.fit_width(query.map_or(&[], |query| &query.text));
        }
        // A number among titles is no count.
        count = top.count.filter(|_| row.is_none_or(|row| row.line <= top.rows[0].line));
        top.rewind(&mut lines, row, dialect.multiline());
    }
    let (lines_above, first, chunker) = (lines.number, Chunk::default(), lines.into_chunker());
    Ok(Body { name, dialect, header, count: Count(count), lines_above, first, chunker })
}

impl Dialect {
    /// Where columns are chosen by number and rows are kept, they are as wide as the first `query`.
    fn fit_width(&mut self, query: &[u8]) {
        let separator = Separator::choose(self.separator, query);
        let Columns { source, target, count } = &mut self.columns;
        if self.keeps_rows && *count == Self::ANY_COUNT {
            *count =
                fields::cells(query, separator.for_columns()).count().max(1 + *source.max(target));
        }
    }
}
