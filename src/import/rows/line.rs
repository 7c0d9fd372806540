//! What a line holds beside its cells: a comment, networkx's attributes, and its tuples.

use std::borrow::Cow;

use crate::import::collector::Collector;
use crate::import::labels;
use crate::import::report::at;
use crate::limits::MAX_LINE_BYTES;
use crate::message::quoted;
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{known_pairs, named_pairs};
use crate::text::top::Top;
use crate::text::{networkx, number};

/// Comments to remember, in case they turn out to be rows.
const KEPT_HASHTAGS: usize = 200;

/// The cells of `line`, with each tuple in quotes, and any dictionary. No comment starts within the
/// `needed` cells.
#[inline]
pub(super) fn cut(
    line: &[u8],
    separator: Separator,
    needed: usize,
    has_header: bool,
) -> (Cow<'_, [u8]>, Option<&[u8]>) {
    if memchr::memchr3(b'#', b'{', b'(', line).is_none() {
        return (line.into(), None);
    }
    let line = before_comment(line, separator, needed).unwrap_or(line);
    // In a spreadsheet's rows, braces and brackets are text like any other.
    if has_header && separator != Separator::Blanks {
        let is_full = fields::cells(line, separator).count() == needed;
        let cells =
            if is_full { line.into() } else { networkx::with_quoted_tuples(line, Some(separator)) };
        return (cells, None);
    }
    let (line, dictionary) = networkx::split_dictionary(line);
    (networkx::with_quoted_tuples(line, Some(separator)), dictionary)
}

/// `line` up to its comment, unless that could be the end of a label.
fn before_comment(line: &[u8], separator: Separator, needed: usize) -> Option<&[u8]> {
    let before = fields::before_comment(line)?;
    let stands_alone = line.get(before.len() + 2).is_none_or(u8::is_ascii_whitespace);
    let cells = fields::of(before, separator);
    let is_number = |cell: &Field| number::decimal(&cell.bytes).is_some();
    let is_comment = match cells.last() {
        _ if separator == Separator::Blanks => stands_alone || cells.len() >= needed,
        Some(last) if cells.len() >= needed => {
            let is_own_cell = line[before.len()] == b'\t';
            last.quoted && !is_own_cell
                || stands_alone && is_own_cell
                || is_number(last) && (stands_alone || cells.len() > 2 || is_number(&cells[0]))
        }
        _ => false,
    };
    is_comment.then_some(before)
}

/// Skipped lines that start as `#tag` does. With no header above, they could be rows.
#[derive(Default)]
pub(super) struct Hashtags(Vec<(Vec<u8>, u64)>);

impl Hashtags {
    pub(super) fn above(top: &Top) -> Self {
        let mut hashtags = Self::default();
        top.comments.iter().for_each(|(text, line)| hashtags.note(text, *line));
        hashtags
    }

    pub(super) fn note(&mut self, text: &[u8], line: u64) {
        if let [b'#', next, ..] = fields::trim(text)
            && (next.is_ascii_alphanumeric() || *next == b'_' || !next.is_ascii())
            && self.0.len() < KEPT_HASHTAGS
        {
            self.0.push((text[..text.len().min(MAX_LINE_BYTES)].into(), line));
        }
    }

    /// Refuses one that could be a row, by its labels or its `width`. Among numbers, `#2 3` is a row
    /// that was struck out.
    pub(super) fn review(&self, separator: Separator, width: Option<usize>, out: &mut Collector) {
        let has_text = labels::has_text(&out.builder) || out.builder.state_count() == 0;
        let may_be_row = |(text, _): &&(Vec<u8>, u64)| {
            let cells = fields::of(text, separator);
            let names = fields::of(&fields::trim(text)[1..], separator);
            let is_header = !known_pairs(&names).is_empty() || !named_pairs(&names).is_empty();
            let has_label = cells.iter().take(2).any(|cell| out.builder.has(&cell.text()));
            let fits = width.is_none_or(|width| (2..=width.max(3)).contains(&cells.len()));
            let are_tags = cells.get(1).is_some_and(|cell| matches!(*cell.bytes, [b'#', _, ..]));
            !is_header
                && (has_text || are_tags)
                && (has_label && fits || Some(cells.len()) == width)
        };
        if let Some((text, line)) = self.0.iter().find(may_be_row) {
            let advice = "put a space after the `#` of a comment, and quotes round a label";
            let doubt = format!("{} could be a comment or an edge; {advice}", quoted(text));
            out.notes.ask(at(*line, doubt));
        }
    }
}
