//! The fast path: lines that are two short numbers and one separator, read 16 bytes at a time.
//!
//! It only ever accepts. At any other line it stops, and the careful path decides.

use crate::simd;
use crate::table::State;
use crate::table::batch::Pair;

/// Reads clean lines off the front of `bytes` into `pairs`, and says how many there were.
/// `state` gives the state of a number, and `found` may act on each pair and reorder it.
#[inline(always)]
pub(super) fn clean_lines(
    bytes: &mut &[u8],
    pairs: &mut [Pair],
    state: impl Fn(u64) -> Option<State>,
    found: impl Fn(State, State) -> Pair,
) -> usize {
    let (mut rest, mut count) = (*bytes, 0);
    for pair in pairs {
        let Some((first, second, length)) = rest.first_chunk().and_then(clean_line) else { break };
        let (Some(first), Some(second)) = (state(first), state(second)) else { break };
        *pair = found(first, second);
        (rest, count) = (&rest[length..], count + 1);
    }
    *bytes = rest;
    count
}

/// The two numbers of the line that `window` starts with, and its length with its line end.
#[inline(always)]
fn clean_line(window: &[u8; 24]) -> Option<(u64, u64, usize)> {
    const SEPARATORS: u64 = 1 << b' ' | 1 << b'\t' | 1 << b',' | 1 << b';';
    let marks = simd::non_digits(window.first_chunk()?);
    let middle = marks.trailing_zeros() as usize;
    let end = (marks & marks.wrapping_sub(1)).trailing_zeros() as usize;
    if !(1..=8).contains(&middle) || end >= 16 || !(1..=8).contains(&(end - middle - 1)) {
        return None;
    }
    if window[middle] >= 64 || SEPARATORS >> window[middle] & 1 == 0 {
        return None;
    }
    let length = match window[end..] {
        [b'\n', ..] => end + 1,
        [b'\r', b'\n', ..] => end + 2,
        [b'\r', ..] => end + 1,
        _ => return None,
    };
    let second = window[middle + 1..].first_chunk()?;
    Some((value(window.first_chunk()?, middle), value(second, end - middle - 1), length))
}

/// The value of the first `count` bytes, which are 1 to 8 digits. Each multiplication joins
/// neighbouring groups of digits: into twos, fours, and all eight.
#[inline(always)]
fn value(bytes: &[u8; 8], count: usize) -> u64 {
    let ones = (u64::from_le_bytes(*bytes) << (64 - 8 * count)) & 0x0f0f_0f0f_0f0f_0f0f;
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
