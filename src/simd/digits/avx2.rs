//! The routines of `Digits` for AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::ByteSet;

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn equal(bytes: &[u8; 64], byte: u8) -> u64 {
    let ([low, high], byte): ([__m256i; 2], _) = (cast(*bytes), _mm256_set1_epi8(byte as i8));
    bits(_mm256_cmpeq_epi8(low, byte), _mm256_cmpeq_epi8(high, byte))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn among(bytes: &[u8; 64], set: &ByteSet) -> u64 {
    let ([low, high], list): ([__m256i; 2], _) = (cast(*bytes), cast([set.by_low_bits; 2]));
    let is_member = |bytes| _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(list, bytes));
    bits(is_member(low), is_member(high))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn digits(bytes: &[u8; 64]) -> u64 {
    let [low, high]: [__m256i; 2] = cast(*bytes);
    !bits(is_no_digit(low), is_no_digit(high))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn below(bytes: &[u8; 64], least: u8) -> u64 {
    let ([low, high], least): ([__m256i; 2], _) = (cast(*bytes), _mm256_set1_epi8(least as i8));
    bits(_mm256_cmpgt_epi8(least, low), _mm256_cmpgt_epi8(least, high))
}

#[inline]
#[target_feature(enable = "avx2")]
fn bits(low: __m256i, high: __m256i) -> u64 {
    u64::from(_mm256_movemask_epi8(low) as u32) | (_mm256_movemask_epi8(high) as u64) << 32
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn values(words: &[[u8; 8]; 8]) -> [u32; 8] {
    let [low, high]: [__m256i; 2] = cast(*words);
    let fours = |words| {
        let (zero, others) = (_mm256_setzero_si256(), is_no_digit(words));
        let tail = _mm256_or_si256(others, _mm256_sub_epi64(zero, others));
        let tail_bits = _mm256_sad_epu8(_mm256_and_si256(tail, _mm256_set1_epi8(8)), zero);
        let ones = _mm256_and_si256(_mm256_sllv_epi64(words, tail_bits), _mm256_set1_epi8(0x0f));
        let twos = _mm256_maddubs_epi16(ones, _mm256_set1_epi16(1 << 8 | 10));
        _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100))
    };
    let packed = _mm256_packs_epi32(fours(low), fours(high));
    let eights = _mm256_madd_epi16(packed, _mm256_set1_epi32(1 << 16 | 10_000));
    // Packing interleaves the halves of its two inputs.
    cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(eights))
}

#[inline]
#[target_feature(enable = "avx2")]
fn is_no_digit(bytes: __m256i) -> __m256i {
    // The addition wraps the digits round to the ten lowest signed bytes.
    let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x50));
    _mm256_cmpgt_epi8(moved, _mm256_set1_epi8(i8::MIN + 9))
}
