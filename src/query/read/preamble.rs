//! Reads what may stand above the queries, and settles their dialect by it.

use std::path::{Path, PathBuf};

use super::careful::LineParser;
use super::dialect::{Dialect, Reading};
use crate::error::{Error, Result};
use crate::limits::{MAX_LINE_BYTES, MAX_TITLE_LINES};
use crate::message::{counted, grouped};
use crate::pathfinder::Pathfinder;
use crate::text::Input;
use crate::text::chunks::{Chunk, Chunker};
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{Columns, Sign};
use crate::text::lines::{self, Lines};
use crate::text::top::{Given, Row, States, Top};

/// The queries of an input. From here on, a line's meaning does not depend on its place.
pub(crate) struct Body<'a> {
    pub name: PathBuf,
    pub dialect: Dialect,
    /// Empty if there is none.
    pub header: Vec<u8>,
    pub count: DeclaredCount,
    pub lines_above: u64,
    /// The lines that are already read, if any. `chunker` has the rest.
    pub first: Chunk,
    pub chunker: Chunker<'a>,
}

/// The judges' count and its line, if the input has one.
#[derive(Clone, Copy)]
pub(crate) struct DeclaredCount(Option<(u64, u64)>);

impl DeclaredCount {
    pub(crate) fn check(self, file: &Path, queries: u64) -> Result<()> {
        match self.0 {
            Some((count, line)) if count != queries => {
                let (count, queries) = (grouped(count), counted(queries, "pair"));
                let advice = "correct the count or remove it";
                let problem =
                    format!("the count is {count}, but the input has {queries}; {advice}");
                Err(Error::bad(problem).on_line(file, line))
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
    let goal = puzzle.description().goal;
    let mut dialect = Dialect { strict, keeps_rows, goal, ..Dialect::BARE };
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    let (name, mut header, mut count) = (lines.name.clone(), Vec::new(), None);
    if let Some(choice) = columns {
        if choice.0.len() > 2 {
            return Err(Error::bad("a query has only a source and a target; choose two columns"));
        } else if goal.is_none() {
            choice.check_pair()?;
        }
        if strict || !choice.needs_header() {
            let [source, target] = choice.ends(&[])?;
            dialect.columns = Columns { source, target, count: Dialect::ANY_COUNT };
        }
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
            has_lone_labels: goal.is_some(),
            target_is_optional: goal.is_some(),
            ..Given::default()
        };
        let top = Top::read(&mut lines, given)?;
        let row = top.queries_header(&parser);
        dialect.separator = top.declared;
        dialect.past_titles =
            row.is_none() && !top.ends_in_query && top.rows.len() >= MAX_TITLE_LINES;
        if let Some(row) = row {
            dialect.follow(row, &top)?;
            header = row.text.clone();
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
    Ok(Body { name, dialect, header, count: DeclaredCount(count), lines_above, first, chunker })
}

impl Dialect {
    /// Takes the columns and the separator of `header`.
    fn follow(&mut self, header: &Row, top: &Top) -> Result<()> {
        let (names, count) = (&header.fields, header.fields.len());
        let [source, target] = match top.named_ends(Some(header))? {
            Some(ends) => ends,
            None => Top::ends_left(names, count, &[]).map_err(|problem| {
                Error::from(problem.set("columns", "S,T", "to choose two"))
                    .on_line(top.file(), header.line)
            })?,
        };
        (self.columns, self.has_header) = (Columns { source, target, count }, true);
        // Two names of the user's own may well be followed by rows that are lined up with tabs.
        if header.separator != Separator::Tabs || count > 2 || header.has_sign(Sign::Known) {
            self.separator = Some(header.separator.for_columns());
        }
        Ok(())
    }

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
