//! The one reader of a file's top: comments, Excel's `sep=` line, a count, titles, a header, and
//! which columns are the ends.
//!
//! [`Top::read`] takes the first rows, `header` judges them, and [`Top::rewind`] hands back the
//! lines below the header, to be read like all the rest.

#[cfg(feature = "import")]
pub(crate) mod graphs;
mod header;

use std::path::PathBuf;

use super::fields::{self, Field, Separator};
use super::header::{Ends, Sign, known_pairs, named_pairs};
use super::lines::{self, Lines};
use super::record::Multiline;
use super::{Column, ColumnChoice, networkx, number};
use crate::error::{Error, Result};
use crate::limits::{MAX_LINE_BYTES, MAX_TITLE_LINES};

/// Reading stops once this much is held, be it rows, comments or blank lines.
const HELD_BYTES: usize = 8 << 20;
const HELD_SKIPPED_LINES: usize = 1000;
/// How zip archives start, as workbooks do, and how Excel's older workbooks do.
const WORKBOOK_STARTS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
const BAR: Separator = Separator::Byte(b'|');

/// The states that a file's labels must be among, where those are known beforehand.
pub(crate) trait States {
    fn are_numbers(&self) -> bool;
    fn has(&self, field: &Field) -> bool;
    /// Whether `line` is good as it stands, with no header above it.
    fn reads(&self, line: &[u8]) -> bool;
}

/// What is known before a file is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Given<'a> {
    pub header: Option<bool>,
    pub columns: Option<&'a ColumnChoice>,
    /// The columns that other options choose, such as a weight.
    pub wanted: &'a [&'a Column],
    /// With these, reading stops at the first query, so that it can be answered at once.
    pub states: Option<&'a dyn States>,
    /// What starts a comment, beside `#`.
    pub comment_marks: &'a [&'a str],
    /// Whether a lone number on top is the number of rows.
    pub may_have_count: bool,
    /// Whether bare separators make a row.
    pub keeps_empty_rows: bool,
    /// Whether a label may stand alone on a row.
    pub has_lone_labels: bool,
    /// Whether a header may name one column of states, such as `scramble`, and no target.
    pub target_is_optional: bool,
}

/// One of the first rows of a file, split by its own separator.
#[derive(Clone)]
pub(crate) struct Row {
    /// The number of its first line.
    pub line: u64,
    /// Without any comment at its end.
    pub text: Vec<u8>,
    pub separator: Separator,
    /// None if it has a broken quote.
    pub fields: Vec<Field<'static>>,
    /// What makes it look like a header, and in which columns.
    pub sign: Option<(Sign, Ends)>,
    /// Where the next record starts, in the bytes that the top holds and in lines.
    end: (usize, u64),
}

#[derive(Default)]
pub(crate) struct Top<'a> {
    given: Given<'a>,
    file: PathBuf,
    /// What a `sep=` line declares, or a bar.
    pub declared: Option<Separator>,
    /// The count and its line.
    pub count: Option<(u64, u64)>,
    /// Those above the first row, each with its line. Of very many, the first and the last.
    pub comments: Vec<(Vec<u8>, u64)>,
    /// Titles, any header, and the first of the rest.
    pub rows: Vec<Row>,
    /// Whether the last row is a query, good or bad.
    pub ends_in_query: bool,
    /// The last comment, if it has the names of the columns, as `#,from,to` does.
    commented_header: Option<Row>,
    /// All the lines from the first row on, and how many are above them.
    held: Vec<u8>,
    lines_above: u64,
}

impl<'a> Top<'a> {
    pub(crate) fn read(lines: &mut Lines, given: Given<'a>) -> Result<Self> {
        let mut top = Self { given, file: lines.name.clone(), ..Self::default() };
        let mut records = 0;
        lines.put_back(b"", Some(Multiline::ANY));
        while !top.has_enough()
            && top.held.len() < HELD_BYTES
            && records < top.rows.len() + HELD_SKIPPED_LINES
            && let line = lines.number + 1
            && let Some(record) = lines.next()?
        {
            if line == 1 && WORKBOOK_STARTS.iter().any(|start| record.starts_with(start)) {
                let advice = "save the sheet as CSV, or unpack it";
                let problem = format!("this is a workbook or a zip archive, not text; {advice}");
                return Err(Error::bad(problem).on_line(&top.file, line));
            }
            let record = record.to_vec();
            top.take(&record, line, lines.number);
            records += usize::from(!top.held.is_empty());
        }
        if given.states.is_none() {
            top.try_bars();
            top.name_row_numbers();
        }
        Ok(top)
    }

    /// Makes `lines` go on below `header`, or from the first row, with records cut by `multiline`.
    pub(crate) fn rewind(
        &self,
        lines: &mut Lines,
        header: Option<&Row>,
        multiline: Option<Multiline>,
    ) {
        let (at, line) = header.map_or((0, 0), |header| header.end);
        lines.number = line.max(self.lines_above);
        lines.put_back(&self.held[at..], multiline);
    }

    pub(crate) fn file(&self) -> &std::path::Path {
        &self.file
    }

    /// The rows below `header`, or all of them.
    pub(crate) fn below(&self, header: Option<&Row>) -> &[Row] {
        let is_above = |row: &Row| header.is_some_and(|header| row.line <= header.line);
        &self.rows[self.rows.partition_point(is_above)..]
    }

    fn has_enough(&self) -> bool {
        let Some(last) = self.rows.last() else { return false };
        let is_header = last.has_sign(Sign::Known);
        // Where the ends are in doubt, the first query may show them.
        let is_plain = || self.given.columns.is_some() || named_pairs(&last.fields).len() <= 1;
        self.ends_in_query
            || self.given.states.is_some() && is_header && !last.may_be_sentence() && is_plain()
            || self.rows.len() >= MAX_TITLE_LINES + usize::from(is_header)
    }

    /// Takes the `record` that runs from `line` to `last_line`.
    fn take(&mut self, record: &[u8], line: u64, last_line: u64) {
        let (given, is_first) = (self.given, self.rows.is_empty());
        let is_long = record.len() > MAX_LINE_BYTES;
        let text = lines::content(&record[..record.len().min(MAX_LINE_BYTES)]).unwrap_or_default();
        let is_good = given.states.is_some_and(|states| states.reads(text));
        let is_skipped = lines::is_skipped(text) || lines::has_mark(text, given.comment_marks);
        let is_row = is_good || is_long || !is_skipped;
        let is_empty_row = given.keeps_empty_rows && !text.is_empty() && !text.contains(&b'#');
        self.held.extend(record.iter().chain(b"\n"));
        if !is_row && (!is_first || is_empty_row || self.held.len() > record.len() + 1) {
            return;
        }
        let mut row = self.split(text, line, (self.held.len(), last_line));
        if !is_row {
            self.comments.truncate(HELD_SKIPPED_LINES);
            self.comments.extend((!row.fields.is_empty()).then(|| (text.into(), line)));
        } else if let Some(separator) = Separator::declared(text).filter(|_| is_first && !is_good) {
            self.declared = Some(separator);
        } else if let ([only], true, None) = (&row.fields[..], is_first && !is_good, self.count)
            && given.may_have_count
            && let Ok(Some(count)) = number::parse(only)
        {
            self.count = Some((count, line));
        } else {
            if self.declared.is_none() && !is_good && self.has_bars(&row) {
                self.declared = Some(BAR);
                row = self.split(text, line, row.end);
            }
            if is_first {
                self.commented_header = self.commented_header_above(&row);
            }
            self.ends_in_query =
                given.states.is_some_and(|states| is_long || self.is_query(&row, is_good, states));
            return self.rows.push(row);
        }
        self.held.clear();
        self.lines_above = last_line;
    }

    fn split(&self, text: &[u8], line: u64, end: (usize, u64)) -> Row {
        let separator = separator_of(text, self.declared);
        let text = without_comment(text, separator).to_vec();
        let fields = owned_fields(&text, separator.for_columns());
        let sign = Sign::of(&fields, self.given.columns);
        let mut row = Row { line, text, separator, fields, sign, end };
        if self.given.target_is_optional && !row.has_sign(Sign::Known) {
            let named = self.state_columns(&row).map(|ends| (Sign::Known, ends));
            row.sign = named.or(row.sign.filter(|&(sign, _)| sign == Sign::Paired));
        }
        row
    }

    /// Whether `row` by itself shows that bars part its cells. Elsewhere a bar is part of a label.
    fn has_bars(&self, row: &Row) -> bool {
        let cells = fields::of(&row.text, BAR);
        let are_states =
            |states: &dyn States| cells.iter().filter(|cell| states.has(cell)).count() > 1;
        let is_bar = |field: &Field| !field.quoted && *field.bytes == *b"|";
        // A table in Markdown has a bar at each end, and a rule that would pass for a row.
        cells.len() > 1
            && !row.text.ends_with(b"|")
            && (row.fields.len() < 2 && !self.given.has_lone_labels
                || row.separator == Separator::Blanks
                    && row.fields.len() > 2
                    && row.fields[1..].iter().any(is_bar)
                || !known_pairs(&cells).is_empty()
                || self.given.states.is_some_and(are_states))
    }

    /// Splits every row at bars, if some row has shown them, or if more sources are then targets
    /// too. That tells `Old Town|Port` from `gi|1 gi|2`.
    fn try_bars(&mut self) {
        let has_bar = |row: &Row| row.text.contains(&b'|');
        let are_shown = self.declared == Some(BAR);
        if !are_shown && (self.declared.is_some() || !self.rows.iter().all(has_bar)) {
            return;
        }
        self.declared = Some(BAR);
        let barred: Vec<_> =
            self.rows.iter().map(|row| self.split(&row.text, row.line, row.end)).collect();
        let joins = |rows: &[Row]| {
            let is_target = |row: &&Row| rows.iter().any(|other| other.cell(1) == row.cell(0));
            rows.iter().filter(is_target).count()
        };
        if are_shown || joins(&barred) > joins(&self.rows) {
            self.rows = barred;
        } else {
            self.declared = None;
        }
    }

    /// R's `write.table` numbers the rows, and leaves that column out of its header.
    fn name_row_numbers(&mut self) {
        let [first, second, ..] = &mut self.rows[..] else { return };
        if first.fields.iter().all(|name| name.quoted && !number::is_whole(name))
            && first.fields.len() > 1
            && second.fields.len() == first.fields.len() + 1
            && second.fields[0].quoted
            && number::is_whole(&second.fields[0])
        {
            first.fields.insert(0, Field { bytes: Vec::new().into(), quoted: true });
            first.sign = Sign::of(&first.fields, self.given.columns);
        }
    }
}

impl Row {
    pub(crate) fn cell(&self, column: usize) -> &[u8] {
        self.fields.get(column).map_or(b"", |field| &field.bytes)
    }

    pub(crate) fn has_sign(&self, wanted: Sign) -> bool {
        self.sign.is_some_and(|(sign, _)| sign == wanted)
    }

    /// Whether it may be a title though it names both ends, as `Moves from start to end` does.
    fn may_be_sentence(&self) -> bool {
        self.separator == Separator::Blanks && self.fields.len() > 2
    }
}

/// The fields of `text`, with its tuples whole and without networkx's dictionary.
pub(crate) fn owned_fields(text: &[u8], separator: Separator) -> Vec<Field<'static>> {
    let cells = networkx::with_quoted_tuples(networkx::split_dictionary(text).0, Some(separator));
    let own = |field: Field| Field { bytes: field.bytes.into_owned().into(), quoted: field.quoted };
    fields::of(&cells, separator).into_iter().map(own).collect()
}

/// The separator of `line`: `known` if it has that. One in a comment, a tuple or a dictionary does
/// not count.
fn separator_of(line: &[u8], known: Option<Separator>) -> Separator {
    let is_comment = |before: &&[u8]| {
        let stands_alone = line.get(before.len() + 2).is_none_or(u8::is_ascii_whitespace);
        let is_pair = Separator::detect(before) != Separator::Blanks
            || before.iter().all(|byte| b"0123456789. ".contains(byte));
        (is_pair || stands_alone) && fields::trim(before).iter().any(|byte| b" \t,;".contains(byte))
    };
    let line = fields::before_comment(line).filter(is_comment).unwrap_or(line);
    let cells = networkx::with_quoted_tuples(networkx::split_dictionary(line).0, None);
    Separator::choose(known, &cells)
}

/// In `from,to,order #,note` and `Room # 3,Hall`, the `#` is part of a cell.
fn without_comment(line: &[u8], separator: Separator) -> &[u8] {
    let is_comment = |before: &&[u8]| {
        let (after, byte) = (&line[before.len() + 2..], separator.byte());
        let is_prose = after.starts_with(b" ") || !after.is_empty() && !after.contains(&byte);
        match separator {
            Separator::Blanks => after.starts_with(b" ") || fields::trim(before).contains(&byte),
            _ => is_prose && before.contains(&byte),
        }
    };
    fields::before_comment(line).filter(is_comment).unwrap_or(line)
}
