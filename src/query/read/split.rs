//! Reads delimited lines of any length, with any columns, quotes and kind of label.
//!
//! One pass finds where fields end, 64 bytes at a time. A second visits the two that matter in
//! each line.

use super::batch::QueryBatch;
use super::dialect::Dialect;
use crate::label::finder::Finder;
use crate::label::{Labels, Pair, State};
use crate::limits::MAX_LINE_BYTES;
use crate::simd::Isa;
use crate::simd::digits::{ByteSet, Digits, value_of_first};
use crate::text::fields::Separator;
use crate::text::header::Columns;
use crate::text::record::take_line;
use crate::text::{lines, number};

/// The fields that are found at once: few enough that their text stays in the L1 cache.
const FIELDS: usize = 1024;
/// Ends taken from a block with no branch on how many it has.
const USUAL_ENDS: usize = 14;

pub(super) struct Splitter {
    isa: Isa,
    /// Where each field ends, with room for one more block.
    ends: [u32; FIELDS + 64],
}

/// How fields are parted.
#[derive(Clone, Copy)]
struct Cut {
    separator: u8,
    /// Where each line chooses its own separator, all that it could choose.
    rivals: Option<ByteSet>,
}

/// The lines whose fields are found.
struct Stretch<'a> {
    bytes: &'a [u8],
    ends: &'a [u32],
    separator: u8,
    /// Whether some line may have a blank that parts fields and is no space.
    has_odd_blanks: bool,
}

impl Splitter {
    pub(super) fn new(isa: Isa) -> Self {
        Self { isa, ends: [0; _] }
    }

    /// Moves up to `limit` lines from the front of `bytes` to `batch`. Says whether it took all
    /// that it looked at.
    pub(super) fn take(
        &mut self,
        dialect: &Dialect,
        (finder, labels): (&Finder, Labels),
        bytes: &mut &[u8],
        batch: &mut QueryBatch,
        limit: usize,
    ) -> bool {
        let (text, ends, columns) = (*bytes, &mut self.ends, dialect.columns);
        let cut = match dialect.delimiter() {
            Some(separator) => Cut { separator, rivals: None },
            None => Cut {
                separator: match dialect.separator_of(take_line(&mut { text })) {
                    Ok(Separator::Blanks) => b' ',
                    Ok(Separator::Tabs) if columns.count == 2 => b'\t',
                    Ok(Separator::Byte(byte)) => byte,
                    // Among more columns, a cell of padding between two tabs would not count as one.
                    _ => return false,
                },
                rivals: Some(ByteSet::new(*b"\t,;;")),
            },
        };
        let (count, has_odd_blanks) = self.isa.with_digits(
            #[inline(always)]
            |find| find_ends(find, cut, text, ends, limit),
        );
        let stretch =
            Stretch { bytes: text, ends: &ends[..count], separator: cut.separator, has_odd_blanks };
        let (above, pairs) = (batch.pairs.len(), &mut batch.pairs);
        let (taken, took_all) = match labels {
            Labels::Numbers(numbers) => stretch.take(
                columns,
                pairs,
                limit,
                #[inline(always)]
                |start, end| finder.number(numbers, number_at(text, start, end)?),
            ),
            Labels::Texts(texts) => stretch.take(
                columns,
                pairs,
                limit,
                #[inline(always)]
                |start, end| finder.text(texts, text.get(start..end)?),
            ),
        };
        if dialect.keeps_rows {
            // Between blanks a cell loses its padding, which only labels are known to lack.
            let is_split = cut.rivals.is_none()
                || b",;".contains(&cut.separator)
                || (cut.separator, columns.count) == (b' ', 2);
            let (lines, width, mut rest) = (pairs.len() - above, stretch.width(), text);
            if is_split {
                batch.rows.push_split(&text[..taken], &stretch.ends[..lines * width], width);
            } else {
                (0..lines).for_each(|_| batch.rows.push(take_line(&mut rest)));
            }
        }
        *bytes = &text[taken..];
        took_all
    }
}

/// Lists the ends of the fields of about `lines` lines, up to anything that is not plain: a quote
/// that is not round a whole field on one line, a rival separator, or an empty field where the
/// separator is not settled. Gives their number, and `Stretch::has_odd_blanks`.
#[inline(always)]
fn find_ends(find: Digits, cut: Cut, text: &[u8], ends: &mut [u32], lines: usize) -> (usize, bool) {
    let (blocks, tail) = text.as_chunks::<64>();
    let mut last = [b'x'; 64];
    let (mut count, mut lines_seen, mut odd) = (0, 0, 0);
    // What the last byte of the block before was, in the lowest bit; and all bits if it was quoted.
    let (mut after_end, mut after_return, mut after_close, mut was_inside) = (1, 0, 0, 0);
    for number in 0..=blocks.len() {
        let Some(room) = ends[count..].first_chunk_mut::<64>() else { break };
        let block = match blocks.get(number) {
            Some(block) => block,
            None => {
                last[..tail.len()].copy_from_slice(tail);
                &last
            }
        };
        let (returns, feeds) = (find.equal(block, b'\r'), find.equal(block, b'\n'));
        let (quotes, separators) = (find.equal(block, b'"'), find.equal(block, cut.separator));
        // From each opening quote up to its closing one.
        let inside =
            [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, by| bits ^ bits << by) ^ was_inside;
        let (breaks, closes) = (returns | feeds, quotes & !inside);
        let marks = (separators | breaks) & !inside;
        let starts = marks << 1 | after_end;
        let mut found = marks & !(feeds & (returns << 1 | after_return));
        let mut faults =
            quotes & inside & !starts | (closes << 1 | after_close) & !marks | breaks & inside;
        if let Some(rivals) = &cut.rivals {
            faults |= find.among(block, rivals) & !separators & !inside | found & starts;
            odd |= find.below(block, b' ') & !breaks;
        }
        found &= !faults & faults.wrapping_sub(1);
        count += found.count_ones() as usize;
        lines_seen += (found & breaks).count_ones() as usize;
        let mut next = |end: &mut u32| {
            *end = 64 * number as u32 + found.trailing_zeros();
            found &= found.wrapping_sub(1);
            found != 0
        };
        let (usual, more) = room.split_at_mut(USUAL_ENDS);
        if usual.iter_mut().fold(false, |_, end| next(end)) {
            more.iter_mut().all(next);
        }
        if faults != 0 || lines_seen >= lines {
            break;
        }
        (after_end, after_return, after_close) = (marks >> 63, returns >> 63, closes >> 63);
        was_inside = (inside >> 63).wrapping_neg();
    }
    (count, odd != 0 && cut.separator == b' ')
}

impl Stretch<'_> {
    /// The fields of the first line.
    fn width(&self) -> usize {
        1 + self.ends.iter().take_while(|&&end| self.bytes[end as usize] == self.separator).count()
    }

    /// Appends the pairs of the lines that are as wide as the first, while `find` knows the label
    /// between two places. Gives the bytes taken, and whether no line was refused.
    #[inline(always)]
    fn take(
        &self,
        columns: Columns,
        pairs: &mut Vec<Pair>,
        limit: usize,
        find: impl Fn(usize, usize) -> Option<State>,
    ) -> (usize, bool) {
        let &Self { bytes, ends, separator, has_odd_blanks } = self;
        let goes_on = |&end: &u32| bytes[end as usize] == separator;
        let width = self.width();
        if width <= columns.source.max(columns.target) || width > columns.count {
            return (0, false);
        }
        let mut start = 0;
        for row in ends.chunks_exact(width).take(limit) {
            let (inner, end) = (&row[..width - 1], row[width - 1] as usize);
            let line = &bytes[start..end];
            if goes_on(&(end as u32))
                || !inner.iter().all(goes_on)
                || line.len() > MAX_LINE_BYTES
                || !starts_plainly(line)
                || has_odd_blanks && !has_only_spaces(line)
            {
                return (start, false);
            }
            let label = |column: usize| {
                let from = column.checked_sub(1).map_or(start, |before| row[before] as usize + 1);
                let (is_quoted, is_padded) = (bytes[from] == b'"', bytes[from] == b' ');
                (
                    from + usize::from(is_quoted | is_padded),
                    row[column] as usize - usize::from(is_quoted),
                )
            };
            let (source, target) = (label(columns.source), label(columns.target));
            let (Some(source), Some(target)) = (find(source.0, source.1), find(target.0, target.1))
            else {
                return (start, false);
            };
            pairs.push((source, target));
            start =
                end + 1 + usize::from(bytes[end] == b'\r' && bytes.get(end + 1) == Some(&b'\n'));
        }
        (start, true)
    }
}

/// Whether `line` is no comment or the like, and has no byte-order mark.
#[inline(always)]
fn starts_plainly(line: &[u8]) -> bool {
    let first = line.get(usize::from(line.first() == Some(&b'"')));
    // Digits and letters, among others.
    first.is_some_and(|&first| (b'0'..=b'z').contains(&first) & (first != b';') & (first != b'`'))
        || !lines::is_skipped(line) && !line.starts_with("\u{feff}".as_bytes())
}

fn has_only_spaces(line: &[u8]) -> bool {
    line.iter().all(|byte| (b' '..=b'~').contains(byte))
        || str::from_utf8(line)
            .is_ok_and(|line| line.chars().all(|c| c == ' ' || !c.is_whitespace()))
}

/// The number between two places of `text`, if it is plain digits.
#[inline(always)]
fn number_at(text: &[u8], start: usize, end: usize) -> Option<u64> {
    let (Some(&word), length @ 1..=8) = (text.get(start..)?.first_chunk(), end.wrapping_sub(start))
    else {
        let found = number::plain_prefix(text.get(start..end)?);
        return found.and_then(|(number, rest)| rest.is_empty().then_some(number));
    };
    value_of_first(word, length).map(u64::from)
}
