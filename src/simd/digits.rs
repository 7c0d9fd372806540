//! Finds and reads decimal digits many bytes at a time: with SSE2, which every x86-64 CPU has, and
//! elsewhere with arithmetic on whole words.

#[cfg(not(target_arch = "x86_64"))]
use portable as native;
#[cfg(target_arch = "x86_64")]
use sse2 as native;

/// A bit for each of the 64 bytes, set where the byte is not an ASCII digit.
#[inline(always)]
pub(crate) fn non_digits(bytes: &[u8; 64]) -> u64 {
    let parts = bytes.as_chunks().0.iter().rev();
    parts.fold(0, |marks, part| marks << 16 | u64::from(native::non_digits(part)))
}

/// The values of two numbers, each the first 1 to 8 bytes of its array, as `counts` says.
///
/// Each is shifted to end with its word. Three multiplications then join neighbouring groups of
/// digits: into twos, fours, and all eight.
#[inline(always)]
pub(crate) fn values(numbers: [&[u8; 8]; 2], counts: [usize; 2]) -> [u32; 2] {
    native::values([0, 1].map(|at| u64::from_le_bytes(*numbers[at]) << (64 - 8 * counts[at])))
}

#[cfg(target_arch = "x86_64")]
mod sse2 {
    use std::arch::x86_64::*;

    #[inline(always)]
    pub(super) fn non_digits(bytes: &[u8; 16]) -> u32 {
        // SAFETY: SSE2 is part of x86-64.
        unsafe {
            // The addition wraps the digits round to the ten lowest signed bytes.
            let moved = _mm_add_epi8(bytemuck::cast(*bytes), _mm_set1_epi8(0x50));
            _mm_movemask_epi8(_mm_cmpgt_epi8(moved, _mm_set1_epi8(i8::MIN + 9))) as u32
        }
    }

    #[inline(always)]
    pub(super) fn values(words: [u64; 2]) -> [u32; 2] {
        // SAFETY: SSE2 is part of x86-64.
        let eights = unsafe {
            let ones = _mm_and_si128(bytemuck::cast(words), _mm_set1_epi8(0x0f));
            let twos = _mm_srli_epi16::<8>(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)));
            let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
            _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10_000))
        };
        let [first, second, ..] = bytemuck::cast::<_, [u32; 4]>(eights);
        [first, second]
    }
}

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable {
    const ONES: u64 = u64::MAX / 255;

    pub(super) fn non_digits(bytes: &[u8; 16]) -> u32 {
        let half = |word: [u8; 8]| {
            let word = u64::from_le_bytes(word) ^ (ONES * 0x30);
            let flags = (((word & (ONES * 0x7f)) + ONES * 0x76) | word) >> 7 & ONES;
            (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
        };
        let (words, _) = bytes.as_chunks();
        half(words[0]) | half(words[1]) << 8
    }

    pub(super) fn values(words: [u64; 2]) -> [u32; 2] {
        words.map(|word| {
            let twos =
                ((word & (ONES * 0x0f)).wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
            let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
            (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_told_from_every_other_byte_at_every_place() {
        for byte in 0..=u8::MAX {
            for place in 0..64 {
                let mut bytes = [b'5'; 64];
                bytes[place] = byte;
                let expected = u64::from(!byte.is_ascii_digit());
                assert_eq!(non_digits(&bytes), expected << place);
                let part = &bytes.as_chunks().0[place / 16];
                assert_eq!(u64::from(portable::non_digits(part)), expected << (place % 16));
            }
        }
    }

    #[test]
    fn numbers_of_every_length_are_read() {
        let (first, second) = (b"99999999", b"10203457");
        for count in 1..=8 {
            let expected = [10u32.pow(count) - 1, 10_203_457 / 10u32.pow(count - 1)];
            assert_eq!(values([first, second], [count as usize, 9 - count as usize]), expected);
        }
        let words = [first, second].map(|digits| u64::from_le_bytes(*digits));
        assert_eq!(portable::values(words), [99_999_999, 10_203_457]);
    }
}
