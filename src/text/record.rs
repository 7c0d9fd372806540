//! Finds where a record ends: at its line's end, or later if a quoted field holds line breaks.
//!
//! A quote that does not close as RFC 4180 says, within the limit on a line, joins nothing. Its line
//! is then a bad line by itself, and those below it are read as usual.

use memchr::{memchr2, memchr2_iter, memrchr};

use super::fields::{BadQuote, Separator, take_cell, trim_end};
use super::header::Columns;
use crate::limits::MAX_LINE_BYTES;

/// Which quoted fields may hold line breaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Multiline {
    /// `None` where it is not known yet.
    separator: Option<u8>,
    /// A label has no line break, so a quote left open in one of these waits for nothing.
    labels: [usize; 2],
    columns: usize,
}

enum Extent {
    OneLine,
    /// The length, without the last line end.
    Lines(usize),
    /// It depends on bytes that have not come.
    Unknown,
}

impl Multiline {
    /// Any field, where the separator is not known yet.
    pub(crate) const ANY: Self =
        Self { separator: None, labels: [usize::MAX; 2], columns: usize::MAX };

    /// The fields of `columns` other than the source and the target, if there are any.
    pub(crate) fn beside(columns: Columns, separator: u8) -> Option<Self> {
        let labels = [columns.source, columns.target];
        (columns.count > 2).then_some(Self {
            separator: Some(separator),
            labels,
            columns: columns.count,
        })
    }

    /// The length of the whole records at the start of `bytes`, whose last line ends at `end`.
    pub(super) fn whole(&self, bytes: &[u8], end: usize) -> usize {
        if !self.may_end_inside(&bytes[..end]) {
            return end;
        }
        let mut rest = bytes;
        while bytes.len() - rest.len() < end {
            match self.extent(rest) {
                Extent::Unknown => break,
                Extent::Lines(length) => rest = &rest[length..],
                Extent::OneLine => {}
            }
            take_line(&mut rest);
        }
        bytes.len() - rest.len()
    }

    /// Inside quotes, the last odd run of them is the one that opened the field. So a look at that
    /// run clears nearly all text, without a pass from its start.
    fn may_end_inside(&self, mut bytes: &[u8]) -> bool {
        while let Some(last) = memrchr(b'"', bytes) {
            let run = bytes[..=last].iter().rev().take_while(|&&byte| byte == b'"').count();
            bytes = &bytes[..last + 1 - run];
            if run % 2 == 1 {
                let (before, padding) = bytes.split_at(trim_end(bytes).len());
                let ends_cell = |byte| self.separators().contains(byte) || b"\n\r".contains(byte);
                return padding.contains(&b'\t') || before.last().is_none_or(ends_cell);
            }
        }
        false
    }

    fn separators(&self) -> &[u8] {
        if self.separator.is_some() { self.separator.as_slice() } else { b",;\t|" }
    }

    fn extent(&self, bytes: &[u8]) -> Extent {
        let mut extents = self.separators().iter().map(|&byte| self.extent_by(byte, bytes));
        let longer = extents.find(|extent| !matches!(extent, Extent::OneLine));
        longer.filter(|_| !bytes.starts_with(b"# ")).unwrap_or(Extent::OneLine)
    }

    fn extent_by(&self, separator: u8, bytes: &[u8]) -> Extent {
        let window = &bytes[..bytes.len().min(MAX_LINE_BYTES + 1)];
        let ran_out = if bytes.len() > MAX_LINE_BYTES { Extent::OneLine } else { Extent::Unknown };
        let (mut rest, mut column, mut has_breaks) = (window, 0, false);
        loop {
            let start = rest;
            let cell = take_cell(&mut rest, Separator::Byte(separator));
            if let Err(BadQuote::Open) = cell {
                rest = &[];
            }
            if memchr2(b'\n', b'\r', &start[..start.len() - rest.len()]).is_some() {
                if column >= self.columns || self.labels.contains(&column) {
                    return Extent::OneLine;
                }
                has_breaks = true;
            }
            match rest {
                [] => return ran_out,
                _ if cell.is_err() => return Extent::OneLine,
                [next, after @ ..] if *next == separator => rest = after,
                _ if has_breaks => return Extent::Lines(window.len() - rest.len()),
                _ => return Extent::OneLine,
            }
            column += 1;
        }
    }
}

/// Takes the first line off `bytes`, and gives it without its LF, CRLF or CR.
#[inline]
pub(crate) fn take_line<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let (line, rest) = bytes.split_at(memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()));
    *bytes = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
    line
}

/// Takes the first record off a chunk, and gives it without its line end, and the lines it has.
#[inline]
pub(crate) fn take_record<'a>(
    bytes: &mut &'a [u8],
    multiline: Option<&Multiline>,
) -> (&'a [u8], u64) {
    let all = *bytes;
    let line = take_line(bytes);
    if let Some(multiline) = multiline
        && multiline.may_end_inside(line)
        && let Extent::Lines(length) = multiline.extent(all)
    {
        let record;
        (record, *bytes) = all.split_at(length);
        take_line(bytes);
        let breaks =
            memchr2_iter(b'\n', b'\r', record).filter(|&at| !record[at..].starts_with(b"\r\n"));
        return (record, 1 + breaks.count() as u64);
    }
    (line, 1)
}
