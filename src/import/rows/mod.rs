//! An edge on each row, as spreadsheets, data frames, Gephi, SNAP and networkx write them.

pub(super) mod adjacency;
mod layout;
mod line;
mod plain;
mod review;

use std::borrow::Cow;

use super::collector::Collector;
use super::head::{is_any, tokens, whole};
use super::options::LabelType;
use crate::error::{Error, Problem, Result};
use crate::limits::MAX_TITLE_LINES;
use crate::message::quoted;
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{LATE_HEADER, names_both_ends};
use crate::text::lines::{self, Lines};
use crate::text::top::{Given, Top};
use crate::text::{number, value};
use layout::RowLayout;
use line::Hashtags;

/// Above the rows, these start a comment as MATLAB writes them. A label may start with `%` too, as
/// `%C3%89cole` does.
const COMMENT_MARKS: [&str; 2] = ["% ", "%%"];

pub(super) fn read(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    let (options, wanted) = (out.options, out.options.wanted());
    let given = Given {
        header: options.header,
        columns: options.columns.as_ref(),
        wanted: &wanted,
        comment_marks: &COMMENT_MARKS,
        ..Given::default()
    };
    let top = Top::read(lines, given)?;
    let (declared, count) = snap_comments(&top.comments);
    let Some(layout) = RowLayout::settle(&top, declared.is_some(), out)? else { return Ok(()) };
    top.rewind(lines, layout.header, layout.multiline());
    let mut rows = RowReader {
        layout: &layout,
        two_way: out.is_two_way(declared == Some(true)),
        hashtags: Hashtags::above(&top),
        spare: Vec::new(),
    };
    let (separator, header) = (layout.separator.byte(), layout.header.map(|row| row.cell(0)));
    let is_bare = out.roles.used() == [0, 1] && options.labels != Some(LabelType::Number);
    loop {
        if is_bare {
            lines.take_with(|rest, line| {
                plain::take(rest, line, separator, header, rows.two_way, out)
            })?;
        }
        if !lines.visit_next(|text, line| {
            rows.read(text, line, out).map_err(|error| match layout.header {
                None if line > MAX_TITLE_LINES as u64 && names_both_ends(text) => {
                    Error::bad(LATE_HEADER)
                }
                _ => error,
            })
        })? {
            break;
        }
    }
    rows.hashtags.review(layout.separator, Some(layout.width), out);
    if let Some((line, edges)) =
        count.filter(|&(_, edges)| edges.checked_mul(2) != Some(out.listed))
    {
        // Some files list each edge from both ends, and count it once.
        out.notes.compare_edges(line, edges, out.listed);
    }
    review::review(&layout, out);
    review::comments(&top, out)
}

/// Whether the comments above SNAP's files say that edges go both ways or one, and the line and the
/// count of edges in `# Nodes: 3 Edges: 2`.
fn snap_comments(comments: &[(Vec<u8>, u64)]) -> (Option<bool>, Option<(u64, u64)>) {
    let (mut two_way, mut count) = (None, None);
    for (comment, line) in comments {
        let text = comment.trim_ascii_start().strip_prefix(b"#").unwrap_or_default();
        match tokens(text).take(4).collect::<Vec<_>>()[..] {
            // "Directed graph (each unordered pair of nodes is saved once)" says both.
            [_, _, _, b"unordered"] => {}
            [kind, noun, ..]
                if is_any(noun, "graph graph:") && is_any(kind, "directed undirected") =>
            {
                two_way = Some(is_any(kind, "undirected"));
            }
            [nodes, _, key, edges] if is_any(nodes, "nodes:") && is_any(key, "edges:") => {
                count = whole(edges).map(|edges| (*line, edges));
            }
            _ => {}
        }
    }
    (two_way, count)
}

/// The careful path, which takes any row.
struct RowReader<'a> {
    layout: &'a RowLayout<'a>,
    two_way: bool,
    hashtags: Hashtags,
    /// Kept for its memory.
    spare: Vec<Field<'static>>,
}

impl RowReader<'_> {
    fn read(&mut self, text: &[u8], line: u64, out: &mut Collector) -> Result<()> {
        let RowLayout { header, columns, separator, .. } = *self.layout;
        if lines::is_skipped(text) && !(header.is_some() && columns.are_filled_by(text, separator))
        {
            self.hashtags.note(text, line);
            return Ok(());
        }
        let (cells, dictionary) = line::cut(text, separator, self.layout.needed, header.is_some());
        let mut fields = fields::recycle(std::mem::take(&mut self.spare));
        self.split(&cells, &mut fields, out)?;
        self.check(text, &fields, out)?;
        // Our own CSV has a header, and an apostrophe before whatever a spreadsheet would run.
        if header.is_some() && separator != Separator::Blanks && text.contains(&b'\'') {
            for field in &mut fields {
                if let Ok(Cow::Owned(bare)) = str::from_utf8(&field.bytes).map(value::unguarded) {
                    field.bytes = bare.into_bytes().into();
                }
            }
        }
        let [source, target] = columns.pick(text, &fields)?;
        let ends = [out.field(source, line)?, out.field(target, line)?];
        out.add(ends, self.two_way, line, |place| self.layout.cell(&fields, dictionary, place))?;
        self.spare = fields::recycle(fields);
        Ok(())
    }

    /// A row that lacks the file's separator may have another, if its ends are plainly labels.
    fn split<'b>(
        &self,
        text: &'b [u8],
        fields: &mut Vec<Field<'b>>,
        out: &Collector,
    ) -> Result<()> {
        let RowLayout { columns, separator, .. } = *self.layout;
        fields::split(text, separator, fields)?;
        if fields.len() != 1 || fields[0].quoted || text.contains(&separator.byte()) {
            return Ok(());
        }
        fields::split(
            text,
            Separator::choose_surely(Some(separator.for_columns()), text)?,
            fields,
        )?;
        let is_label = |text: &[u8]| str::from_utf8(text).is_ok_and(|text| out.builder.has(text));
        let is_plain = |end: &&Field| number::plain(&end.bytes).is_some() || is_label(&end.bytes);
        let are_plain = columns.pick(text, fields).is_ok_and(|ends| ends.iter().all(is_plain));
        if fields.len() > 1 && (!are_plain || is_label(fields::trim(text))) {
            return Err(fields::two_readings(text, separator.byte()));
        }
        Ok(())
    }

    /// Refuses a row that is not of the kind that the top of the file promised.
    fn check(&self, text: &[u8], fields: &[Field], out: &Collector) -> Result<()> {
        let RowLayout { header, columns, separator, .. } = *self.layout;
        let ends = [columns.source, columns.target].map(|end| fields.get(end));
        let has_mark =
            |end: &&Field| !end.quoted && memchr::memchr2(b',', b';', &end.bytes).is_some();
        let problem = |flaw: &str| Problem::new(format!("{} {flaw}", quoted(text)));
        let is_header = |names: &[Field]| {
            self.layout.has_names
                && fields.iter().map(Field::as_ref).eq(names.iter().map(Field::as_ref))
        };
        let problem = if header.is_some_and(|header| is_header(&header.fields)) {
            problem("repeats the header; remove this line")
        } else if separator == Separator::Blanks && ends.iter().flatten().any(has_mark) {
            problem("mixes separators; use one kind, and quote any label that has another in it")
        } else if self.layout.has_names || (2..=columns.count).contains(&fields.len()) {
            return Ok(());
        } else if fields.len() > 2 {
            let problem = problem("has more fields than the first rows, and no header says what");
            problem.set("columns", "S,T", "to choose the source and the target")
        } else if out.listed == 0 && header.is_none() {
            problem("lacks a source or a target").pass("header", "if it is a title")
        } else {
            return Ok(());
        };
        Err(problem.into())
    }
}
