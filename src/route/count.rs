//! A number of paths, exact however large.

use std::fmt;

use num_bigint::BigUint;

/// A number of shortest move sequences. It displays in plain digits, exact however large.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(Size);

/// A number has one form, the smaller where it fits, so the derived comparisons are right.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Size {
    Small(u64),
    Large(BigUint),
}

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Size::Small(count) => Some(count),
            Size::Large(_) => None,
        }
    }

    /// The number in base 256, least significant digit first.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Size::Small(count) => count.to_le_bytes().into(),
            Size::Large(count) => count.to_bytes_le(),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Size::Small(own), Size::Small(more)) => match own.checked_add(*more) {
                Some(sum) => *own = sum,
                None => self.0 = Size::Large(BigUint::from(*own) + *more),
            },
            (Size::Small(own), Size::Large(more)) => self.0 = Size::Large(more + *own),
            (Size::Large(own), Size::Small(more)) => *own += *more,
            (Size::Large(own), Size::Large(more)) => *own += more,
        }
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(Size::Small(count))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(count) => count.fmt(f),
            Size::Large(count) => count.fmt(f),
        }
    }
}
