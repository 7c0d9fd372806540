//! The fast path: lines that are two short numbers and one separator, read 64 bytes at a time.
//!
//! It only ever accepts. At any other line it stops, and the careful path decides.

use crate::simd::digits;
use crate::table::State;
use crate::table::batch::Pair;

/// 64 bytes to classify, and room to load a number that starts at their end.
const WINDOW: usize = 80;
/// Finding a window's marks is slow to finish, and the next window must wait for it, so each serves
/// as many lines as surely fit: four of two six-digit numbers and a CRLF.
pub(super) const LINES_PER_WINDOW: usize = 4;

const IS_SEPARATOR: [bool; 256] = {
    let (mut list, mut byte) = ([false; 256], 0);
    while byte < 256 {
        list[byte] = matches!(byte as u8, b' ' | b'\t' | b',' | b';');
        byte += 1;
    }
    list
};

/// Moves clean lines from the front of `bytes` to `pairs`, while that has room below `limit`. `state` gives
/// the state of a number, and `reversed` says that targets come first.
#[inline(always)]
pub(super) fn clean_lines(
    bytes: &mut &[u8],
    pairs: &mut Vec<Pair>,
    limit: usize,
    reversed: bool,
    state: impl Fn(u64) -> Option<State>,
) {
    let (mut rest, start) = (*bytes, pairs.len());
    'lines: while pairs.len() + LINES_PER_WINDOW <= limit
        && let Some(window) = rest.first_chunk::<WINDOW>()
        && let Some(front) = window.first_chunk()
    {
        let mut cursor = Cursor { window, marks: digits::non_digits(front), at: 0 };
        let mut found = [(State(0), State(0)); LINES_PER_WINDOW];
        for count in 0..LINES_PER_WINDOW {
            let line_start = cursor.at;
            match cursor.line().and_then(|(first, second)| state(first).zip(state(second))) {
                Some(pair) => found[count] = pair,
                None => {
                    pairs.extend_from_slice(&found[..count]);
                    rest = &rest[line_start..];
                    // Long lines fill a window early.
                    if count == 0 { break 'lines } else { continue 'lines }
                }
            }
        }
        pairs.extend_from_slice(&found);
        rest = &rest[cursor.at..];
    }
    if reversed {
        pairs[start..].iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
    }
    *bytes = rest;
}

struct Cursor<'a> {
    window: &'a [u8; WINDOW],
    /// A bit for each byte from `at` to the 64th that is not a digit.
    marks: u64,
    at: usize,
}

impl Cursor<'_> {
    /// The two numbers of the next line, if it is clean.
    #[inline(always)]
    fn line(&mut self) -> Option<(u64, u64)> {
        let (start, middle, end) = (self.at, self.next_mark(), self.next_mark());
        let counts = [middle.wrapping_sub(start), end.wrapping_sub(middle + 1)];
        if (counts[0].wrapping_sub(1) | counts[1].wrapping_sub(1)) >= 8 || end >= 64 {
            return None;
        }
        if !IS_SEPARATOR[usize::from(self.window[middle])] {
            return None;
        }
        let numbers =
            [self.window[start..].first_chunk()?, self.window[middle + 1..].first_chunk()?];
        self.at = end + 1;
        let end = self.window[end];
        if end != b'\n' {
            if end != b'\r' {
                return None;
            }
            if self.window[self.at] == b'\n' {
                self.next_mark();
                self.at += 1;
            }
        }
        let [first, second] = digits::values(numbers, counts);
        Some((first.into(), second.into()))
    }

    /// Takes the next mark, or 64 if there is none.
    #[inline(always)]
    fn next_mark(&mut self) -> usize {
        let place = self.marks.trailing_zeros() as usize;
        self.marks &= self.marks.wrapping_sub(1);
        place
    }
}
