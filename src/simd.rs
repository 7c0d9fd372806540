//! Everything that depends on the CPU: choosing an instruction set at run time, and the few
//! intrinsics. Each has a portable twin.

/// An instruction set that this CPU has. The field is private, so no other can be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Isa(Level);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Isa {
    /// What this CPU has, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (
                Level::Avx512,
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw"),
            ),
        ];
        levels.into_iter().filter_map(|(level, present)| present.then_some(Self(level)))
    }

    pub(crate) fn best() -> Self {
        Self::available().last().unwrap_or(Self(Level::Portable))
    }

    /// Runs `kernel` compiled for this instruction set. The compiler vectorises one safe source
    /// for each, provided that the closure and all that it calls are `#[inline(always)]`.
    pub(crate) fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable => kernel(),
            // SAFETY: `available` makes this level only on a CPU that has AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { with_avx2(kernel) },
            // SAFETY: `available` makes this level only on a CPU that has both features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { with_avx512(kernel) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw")]
fn with_avx512<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Starts fetching `bytes[at]` into the cache. `at` may be out of range.
#[inline(always)]
pub(crate) fn prefetch(bytes: &[u8], at: usize) {
    let address = bytes.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address neither faults nor reads.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A bit for each of the 16 bytes, set where the byte is not an ASCII digit.
#[inline(always)]
pub(crate) fn non_digits(bytes: &[u8; 16]) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE2, and the unaligned load reads exactly the 16 bytes.
    unsafe {
        use std::arch::x86_64::*;
        // The addition wraps the digits round to the ten lowest signed bytes.
        let moved = _mm_add_epi8(_mm_loadu_si128(bytes.as_ptr().cast()), _mm_set1_epi8(0x50));
        _mm_movemask_epi8(_mm_cmpgt_epi8(moved, _mm_set1_epi8(i8::MIN + 9))) as u32
    }
    #[cfg(not(target_arch = "x86_64"))]
    non_digits_portable(bytes)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
fn non_digits_portable(bytes: &[u8; 16]) -> u32 {
    const ONES: u64 = u64::MAX / 255;
    let half = |word: [u8; 8]| {
        let word = u64::from_le_bytes(word) ^ (ONES * 0x30);
        let flags = (((word & (ONES * 0x7f)) + ONES * 0x76) | word) >> 7 & ONES;
        (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    };
    let (words, _) = bytes.as_chunks();
    half(words[0]) | half(words[1]) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_told_from_every_other_byte_at_every_place() {
        for byte in 0..=u8::MAX {
            for place in 0..16 {
                let mut bytes = *b"0123456789012345";
                bytes[place] = byte;
                let expected = u32::from(!byte.is_ascii_digit()) << place;
                assert_eq!(non_digits(&bytes), expected);
                assert_eq!(non_digits_portable(&bytes), expected);
            }
        }
    }
}
