//! Adjacency lists: a source and then its targets on each line, as networkx writes them.

use super::line::{self, Hashtags};
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::head::bad_line;
use crate::text::fields::{self, Field, Separator};
use crate::text::lines::{self, Lines};
use crate::text::top::{Given, Row, Top};

pub(in crate::import) fn read(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    out.use_places(None)?;
    let top = Top::read(lines, Given { has_lone_labels: true, ..Given::default() })?;
    let header = top.rows.first().filter(|_| out.options.header == Some(true));
    let separator = top.declared.unwrap_or_else(|| separator_of(&top.rows));
    // Between blanks, any cell may be a label such as `#tag`.
    let needed = if separator == Separator::Blanks { usize::MAX } else { 1 };
    out.notes.say_header(header.map(|header| header.line));
    (out.direction_is_open, out.labels_are_open) = (true, true);
    top.rewind(lines, header, None);
    let (mut hashtags, two_way) = (Hashtags::above(&top), out.is_two_way(false));
    let (mut spare, mut has_colons) = (Vec::new(), None);
    lines.each(|text, line| {
        if lines::is_skipped(text) {
            hashtags.note(text, line);
            return Ok(());
        }
        let (cells, dictionary) = line::cut(text, separator, needed, false);
        let mut fields = fields::recycle(std::mem::take(&mut spare));
        fields::split(&cells, separator, &mut fields)?;
        let Some(source) = fields.first_mut().filter(|source| !source.bytes.is_empty()) else {
            return bad_line(text, "a source and its targets");
        };
        // Textbooks write `1: 2 3`.
        let has_colon = !source.quoted && source.bytes.ends_with(b":");
        if *has_colons.get_or_insert(has_colon) && has_colon {
            source.bytes.to_mut().pop();
        }
        if dictionary.is_some() || fields.iter().any(|field| is_marked(field, separator)) {
            let expected = "a source and its targets, with one kind of separator and nothing else";
            return bad_line(text, expected);
        }
        let from = out.field(&fields[0], line)?;
        for target in fields[1..].iter().filter(|target| !target.bytes.is_empty()) {
            let to = out.field(target, line)?;
            out.add_bare([from, to], two_way)?;
        }
        spare = fields::recycle(fields);
        Ok(())
    })?;
    hashtags.review(separator, None, out);
    super::review::comments(&top, out)
}

/// Whether `field` is an arrow, or has a second kind of separator.
fn is_marked(field: &Field, separator: Separator) -> bool {
    let has_colon = memchr::memmem::find(&field.bytes, b": ").is_some();
    !field.quoted
        && ([&b"->"[..], b":"].contains(&&*field.bytes)
            || separator == Separator::Blanks && field.bytes.ends_with(b",")
            || has_colon && field.bytes[0].is_ascii_digit())
}

/// A lone label shows no separator, and may have a space in it.
fn separator_of(rows: &[Row]) -> Separator {
    let (blank, marked): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row.separator == Separator::Blanks);
    let several = blank.iter().filter(|row| row.text.trim_ascii().contains(&b' ')).count();
    match marked.first() {
        _ if marked.iter().any(|row| row.separator == Separator::Tabs) => Separator::Tabs,
        Some(row) if marked.len() >= several => row.separator,
        _ => Separator::Blanks,
    }
}
