//! The routines of `Digits` for any CPU, by arithmetic on whole words.

use super::{Classes, SEPARATORS};

const ONES: u64 = u64::MAX / 255;

#[inline(always)]
pub(super) fn classify(bytes: &[u8; 64]) -> Classes {
    // With no branch, so that the compiler can use whatever vectors the CPU has.
    let flags = bytes.map(|byte| {
        let is_separator = SEPARATORS.iter().fold(false, |is, &other| is | (byte == other));
        u8::from(byte.is_ascii_digit())
            | u8::from(is_separator) << 1
            | u8::from(byte == b'\r') << 2
            | u8::from(byte == b'\n') << 3
    });
    let [digits, separators, returns, feeds] = [0, 1, 2, 3].map(|class| {
        flags.as_chunks().0.iter().rev().fold(0, |bits, &word| {
            // The multiplication gathers the lowest bit of each byte in the highest byte.
            let lowest = u64::from_le_bytes(word) >> class & ONES;
            bits << 8 | lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    });
    Classes { digits, separators, returns, feeds }
}

#[inline(always)]
pub(super) fn value(word: [u8; 8]) -> u32 {
    let word = u64::from_le_bytes(word) ^ (ONES * 0x30);
    let others = (((word & (ONES * 0x7f)) + ONES * 0x76) | word) & (ONES * 0x80);
    let ones = word.unbounded_shl(64 - others.trailing_zeros() / 8 * 8);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}
