//! A number of paths, exact however large.
//!
//! Counts are only added and printed, so they are kept in decimal. A general crate would print them
//! in quadratic time, and be a twentieth of `hopq`.

use std::cmp::Ordering;
use std::fmt;

const LIMB_DIGITS: usize = 18;
const BASE: u64 = 10u64.pow(LIMB_DIGITS as u32);

/// A number of shortest move sequences. It displays in plain digits, exact however large.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Count {
    /// The last digit in `BASE`.
    low: u64,
    /// The other digits, least first, with no leading zero.
    high: Vec<u64>,
}

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.limbs().try_fold(0u64, |value, limb| value.checked_mul(BASE)?.checked_add(limb))
    }

    /// The number in base 256, least significant digit first.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let mut words: Vec<u64> = Vec::new();
        for mut carry in self.limbs() {
            for word in &mut words {
                let wide = u128::from(*word) * u128::from(BASE) + u128::from(carry);
                (*word, carry) = (wide as u64, (wide >> 64) as u64);
            }
            words.extend(Some(carry).filter(|&carry| carry > 0 || words.is_empty()));
        }
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    /// Most significant first.
    fn limbs(&self) -> impl Iterator<Item = u64> {
        self.high.iter().rev().copied().chain([self.low])
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Self) {
        self.low += other.low;
        if self.low >= BASE || !other.high.is_empty() {
            self.add_high(&other.high);
        }
    }

    fn add_high(&mut self, other: &[u64]) {
        let mut carry = self.low / BASE;
        self.low %= BASE;
        self.high.resize(self.high.len().max(other.len()), 0);
        for (limb, more) in self.high.iter_mut().zip(other.iter().chain(std::iter::repeat(&0))) {
            *limb += more + carry;
            carry = u64::from(*limb >= BASE);
            *limb -= carry * BASE;
        }
        self.high.extend((carry > 0).then_some(carry));
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self { low: count % BASE, high: Vec::from_iter((count >= BASE).then_some(count / BASE)) }
    }
}

impl Ord for Count {
    fn cmp(&self, other: &Self) -> Ordering {
        self.high.len().cmp(&other.high.len()).then_with(|| self.limbs().cmp(other.limbs()))
    }
}

impl PartialOrd for Count {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limbs = self.limbs().zip([0].into_iter().chain(std::iter::repeat(LIMB_DIGITS)));
        f.pad_integral(
            true,
            "",
            &limbs.map(|(limb, width)| format!("{limb:0width$}")).collect::<String>(),
        )
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    #[test]
    fn sums_are_those_of_a_general_crate() {
        for start in [[0, 1], [BASE - 1, 1], [u64::MAX, BASE]] {
            let (mut ours, mut theirs) = (start.map(Count::from), start.map(BigUint::from));
            for _ in 0..1000 {
                let ([sum, other], [right, more]) = (&mut ours, &mut theirs);
                sum.add(other);
                *right += &*more;
                assert_eq!(sum.to_string(), right.to_string());
                assert_eq!(BigUint::from_bytes_le(&sum.to_le_bytes()), *right);
                assert_eq!(
                    (sum.to_u64(), Count::cmp(sum, other)),
                    (u64::try_from(&*right).ok(), BigUint::cmp(right, more))
                );
                ours.reverse();
                theirs.reverse();
            }
        }
    }
}
