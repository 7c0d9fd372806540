//! The types in which a matrix can hold distances.

use crate::NO_PATH;

/// A type that holds a distance, or says that there is no path.
///
/// | type | no path |
/// | --- | --- |
/// | `i8`, `i16`, `i32`, `i64` | -1 |
/// | `u32` | [`NO_PATH`] |
/// | `f32`, `f64` | infinity |
///
/// Only `i8` and `i16` can be too narrow.
pub trait Distance: Copy + Send + Sync + sealed::Sealed {
    /// What stands where there is no path.
    const NO_PATH: Self;
    /// The greatest distance that it holds exactly.
    const MOST: u32;
}

pub(super) mod sealed {
    pub trait Sealed {
        /// `distance` is at most `MOST`.
        fn of(distance: u32) -> Self;
    }
}

macro_rules! distances {
    ($($type:ty: $none:expr, $most:expr;)*) => {$(
        impl Distance for $type {
            const NO_PATH: Self = $none;
            const MOST: u32 = $most;
        }

        impl sealed::Sealed for $type {
            #[inline(always)]
            fn of(distance: u32) -> Self {
                // Vector instructions convert signed numbers alone.
                distance as i32 as Self
            }
        }
    )*};
}

distances! {
    i8: -1, i8::MAX as u32;
    i16: -1, i16::MAX as u32;
    i32: -1, i32::MAX as u32;
    i64: -1, i32::MAX as u32;
    u32: NO_PATH, i32::MAX as u32;
    f32: f32::INFINITY, 1 << f32::MANTISSA_DIGITS;
    f64: f64::INFINITY, i32::MAX as u32;
}
