//! A histogram of small values with AVX2, which compilers do not find for themselves.

use super::Isa;

/// Values counted in one pass: as many as a byte shuffle can look up.
pub(crate) const VALUES: usize = 16;

impl Isa {
    /// Adds one to `totals[v - first]` for each byte whose bits above `shift` have the value `v`,
    /// where there is such a total.
    pub(crate) fn count(self, bytes: &[u8], shift: u32, first: u8, totals: &mut [u64; VALUES]) {
        #[cfg(target_arch = "x86_64")]
        let bytes = if self.0 == super::Level::Portable {
            bytes
        } else {
            let (vectors, rest) = bytes.as_chunks();
            // SAFETY: `Isa::available` makes a level above portable only on a CPU with AVX2.
            unsafe { count_vectors(vectors, shift, first, totals) };
            rest
        };
        for byte in bytes {
            if let Some(total) = totals.get_mut(usize::from((byte >> shift).wrapping_sub(first))) {
                *total += 1;
            }
        }
    }
}

/// A shuffle turns each value into a one in either half of a byte, so one addition counts two
/// values. The halves are emptied before they can overflow.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn count_vectors(vectors: &[[u8; 32]], shift: u32, first: u8, totals: &mut [u64; VALUES]) {
    use std::arch::x86_64::*;

    let (zero, splat) = (_mm256_setzero_si256(), |byte: u8| _mm256_set1_epi8(byte as i8));
    let ones: [__m256i; VALUES / 2] =
        std::array::from_fn(|pair| bytemuck::cast([0x1001u128 << (16 * pair); 2]));
    let mut sums = [zero; VALUES];
    for run in vectors.chunks(15) {
        let mut halves = [zero; VALUES / 2];
        for &vector in run {
            let shifted = _mm256_srl_epi16(bytemuck::cast(vector), _mm_cvtsi32_si128(shift as i32));
            let value =
                _mm256_sub_epi8(_mm256_and_si256(shifted, splat(u8::MAX >> shift)), splat(first));
            // A value past the last gets its top bit set, for which a shuffle gives zero.
            let place = _mm256_adds_epu8(value, splat(0x70));
            for (half, &ones) in halves.iter_mut().zip(&ones) {
                *half = _mm256_add_epi8(*half, _mm256_shuffle_epi8(ones, place));
            }
        }
        for (sums, half) in sums.as_chunks_mut::<2>().0.iter_mut().zip(halves) {
            for (sum, mask) in sums.iter_mut().zip([0x0f, 0xf0]) {
                *sum = _mm256_add_epi64(
                    *sum,
                    _mm256_sad_epu8(_mm256_and_si256(half, splat(mask)), zero),
                );
            }
        }
    }
    for (value, (total, sum)) in totals.iter_mut().zip(sums).enumerate() {
        *total += bytemuck::cast::<_, [u64; 4]>(sum).iter().sum::<u64>() >> (value % 2 * 4);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_counts_every_value_at_every_shift() {
        let bytes: Vec<u8> =
            (0..=u8::MAX).flat_map(|byte| vec![byte; 500 + usize::from(byte)]).collect();
        for (isa, shift) in Isa::available().flat_map(|isa| (0..8).map(move |shift| (isa, shift))) {
            for first in [0, 16, 32] {
                let mut totals = [0; VALUES];
                isa.count(&bytes, shift, first, &mut totals);
                let expected = (first..).map(|value| {
                    bytes.iter().filter(|&&byte| byte >> shift == value).count() as u64
                });
                assert!(expected.take(VALUES).eq(totals), "{isa:?}, {shift}, {first}");
            }
        }
    }
}
