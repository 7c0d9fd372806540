//! Everything that depends on the CPU: choosing an instruction set at run time, and the few
//! intrinsics. Each has a portable twin.

#[cfg(feature = "survey")]
pub(crate) mod count;
#[cfg(feature = "query")]
pub(crate) mod digits;

mod fours;
mod least_sum;
#[cfg(feature = "generate")]
pub(crate) mod shuffle;

pub(crate) use fours::in_fours;
pub(crate) use least_sum::least_sum;

/// An instruction set that this CPU has. The field is private, so no other can be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Isa(Level);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Level {
    Portable,
    /// With the bit instructions of the same generation.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Isa {
    /// What this CPU has, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, avx2),
            #[cfg(target_arch = "x86_64")]
            (
                Level::Avx512,
                avx2 && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw"),
            ),
        ];
        levels.into_iter().filter_map(|(level, present)| present.then_some(Self(level)))
    }

    pub(crate) fn best() -> Self {
        Self::available().last().unwrap_or(Self(Level::Portable))
    }

    /// Runs `kernel` compiled for this instruction set, up to AVX2. The compiler vectorises one safe
    /// source for each, provided that the closure and all that it calls are `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable => kernel(),
            // SAFETY: `available` makes these levels only on a CPU that has all those features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { with_avx2(kernel) },
        }
    }

    /// As `run`, but with AVX-512 too. That suits arithmetic along arrays. A loop that transposes
    /// is compiled to gathers and scatters, which take twice as long as AVX2's loads on a Zen 5.
    #[inline(always)]
    pub(crate) fn run_wide<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY: `available` makes this level only on a CPU that has all those features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { with_avx512(kernel) },
            _ => self.run(kernel),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx512<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// The number that up to 8 little-endian bytes hold.
#[inline(always)]
pub(crate) fn widen64<const WIDTH: usize>(number: &[u8; WIDTH]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..WIDTH].copy_from_slice(number);
    u64::from_le_bytes(bytes)
}

/// Starts fetching `items[at]` into the cache. `at` may be out of range.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    fetch::<false>(items.as_ptr().wrapping_add(at).cast());
}

/// Starts fetching all of `bytes`, which will be read once and should push little else out.
#[inline(always)]
pub(crate) fn prefetch_all(bytes: &[u8]) {
    (0..bytes.len()).step_by(64).for_each(|at| fetch::<true>(bytes.as_ptr().wrapping_add(at)));
}

#[inline(always)]
fn fetch<const ONCE: bool>(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address neither faults nor reads.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_NTA, _MM_HINT_T0, _mm_prefetch};
        if ONCE {
            _mm_prefetch::<_MM_HINT_NTA>(_address.cast())
        } else {
            _mm_prefetch::<_MM_HINT_T0>(_address.cast())
        }
    }
}
