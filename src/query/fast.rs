//! The fast path: lines that are two short numbers and one separator, read 16 bytes at a time.
//!
//! It only ever accepts. At any other line it stops, and the careful path decides.

use crate::simd;
use crate::table::State;
use crate::table::batch::Pair;

/// Moves clean lines from the front of `bytes` to `pairs`, until that holds `limit`. `state` gives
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
    while pairs.len() < limit
        && let Some((first, second, length)) = rest.first_chunk().and_then(clean_line)
        && let (Some(first), Some(second)) = (state(first), state(second))
    {
        pairs.push((first, second));
        rest = &rest[length..];
    }
    if reversed {
        pairs[start..].iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
    }
    *bytes = rest;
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
