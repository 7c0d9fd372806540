//! Intersects two hub lists, a block of each at a time.
//!
//! With the hubs of one list negated, the sum of two entries is that of their costs if they have
//! the same hub, and is above every cost if not. So the least sum of all is the answer, and two
//! blocks take only additions and minima. The portable twin is the merge in `format::hubs`.

use super::{Isa, Level};

/// Entries in a block: a cache line of the usual width.
const BLOCK: usize = 8;

/// The least sum, which is above `cost_mask` if the lists share no hub. It gives `None` where the
/// CPU, the width of the entries or the length of a list does not suit blocks.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn least_sum<const WIDTH: usize>(
    isa: Isa,
    lists: [&[[u8; WIDTH]]; 2],
    cost_mask: u64,
) -> Option<u64> {
    match isa.0 {
        _ if WIDTH > 8 || lists.iter().any(|list| list.len() < BLOCK) => None,
        Level::Portable => None,
        // SAFETY: `Isa::available` makes this level only on a CPU that has AVX2.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => Some(unsafe { x86::with_avx2(lists, cost_mask) }),
        // SAFETY: `Isa::available` makes this level only on a CPU that has AVX-512.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => Some(unsafe { x86::with_avx512(lists, cost_mask) }),
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned};

    use super::BLOCK;
    use crate::simd::widen64;

    #[target_feature(enable = "avx512f")]
    pub(super) fn with_avx512<const WIDTH: usize>(
        lists: [&[[u8; WIDTH]]; 2],
        cost_mask: u64,
    ) -> u64 {
        let (mask, mut least) = (_mm512_set1_epi64(cost_mask as i64), [_mm512_set1_epi64(-1); 4]);
        each_overlap(lists, cost_mask, |one, other| {
            let [low, high] = halves(other);
            let other = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high);
            let negated =
                _mm512_sub_epi64(_mm512_and_si512(mask, other), _mm512_andnot_si512(mask, other));
            // Several minima, so that each need not wait for the one before.
            for (place, entry) in one.iter().enumerate() {
                let sums = _mm512_add_epi64(negated, _mm512_set1_epi64(widen64(entry) as i64));
                least[place % 4] = _mm512_min_epu64(least[place % 4], sums);
            }
        });
        let [a, b, c, d] = least;
        _mm512_reduce_min_epu64(_mm512_min_epu64(_mm512_min_epu64(a, b), _mm512_min_epu64(c, d)))
    }

    /// AVX2 compares only signed numbers, so the sums are offset by 2^63.
    #[target_feature(enable = "avx2")]
    pub(super) fn with_avx2<const WIDTH: usize>(lists: [&[[u8; WIDTH]]; 2], cost_mask: u64) -> u64 {
        let (mask, offset) = (_mm256_set1_epi64x(cost_mask as i64), _mm256_set1_epi64x(i64::MIN));
        let min = |a, b| _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b));
        let mut least = _mm256_set1_epi64x(i64::MAX);
        each_overlap(lists, cost_mask, |one, other| {
            for other in halves(other) {
                let costs = _mm256_or_si256(_mm256_and_si256(mask, other), offset);
                let negated = _mm256_sub_epi64(costs, _mm256_andnot_si256(mask, other));
                let sum = |at: usize| {
                    _mm256_add_epi64(negated, _mm256_set1_epi64x(widen64(&one[at]) as i64))
                };
                let of_four = |at| min(min(sum(at), sum(at + 1)), min(sum(at + 2), sum(at + 3)));
                least = min(least, min(of_four(0), of_four(4)));
            }
        });
        cast::<_, [u64; 4]>(_mm256_xor_si256(least, offset)).into_iter().fold(u64::MAX, u64::min)
    }

    /// The entries of `block`, in 64 bits each.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn halves<const WIDTH: usize>(block: &[[u8; WIDTH]; BLOCK]) -> [__m256i; 2] {
        if WIDTH == 8 {
            return pod_read_unaligned(block.as_flattened());
        }
        let [low, high] = pod_read_unaligned(block.as_flattened());
        [_mm256_cvtepu32_epi64(low), _mm256_cvtepu32_epi64(high)]
    }

    /// Calls `visit` with each pair of blocks that may share a hub. The last block of a list
    /// overlaps the one before, which changes no minimum.
    #[inline(always)]
    fn each_overlap<const WIDTH: usize>(
        [from, to]: [&[[u8; WIDTH]]; 2],
        cost_mask: u64,
        mut visit: impl FnMut(&[[u8; WIDTH]; BLOCK], &[[u8; WIDTH]; BLOCK]),
    ) {
        let (Some(from_end), Some(to_end)) = (from.last_chunk(), to.last_chunk()) else { return };
        let (mut from_at, mut to_at) = (0, 0);
        while from_at < from.len() && to_at < to.len() {
            let one = from[from_at..].first_chunk().unwrap_or(from_end);
            let other = to[to_at..].first_chunk().unwrap_or(to_end);
            visit(one, other);
            let last = widen64(&one[BLOCK - 1]) | cost_mask;
            let other_last = widen64(&other[BLOCK - 1]) | cost_mask;
            from_at += BLOCK * usize::from(last <= other_last);
            to_at += BLOCK * usize::from(other_last <= last);
        }
    }
}
