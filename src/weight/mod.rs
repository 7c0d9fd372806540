//! Exact weights: the decimals that users give and get, and the whole costs that searches add.
//!
//! A move's *cost* is a whole number above 0: its weight in units, shifted left, or 1 if the move
//! is free. The low bits of a path's cost therefore count its free moves, and the least cost is
//! that of the cheapest path with the fewest of them. With no weights, every move costs 1.

#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::limits::{MAX_DECIMALS, MAX_DISTANCE_UNITS};
use crate::message::quoted;

/// Unless the decimals are set, the largest weight keeps this many digits at least.
const KEPT_DIGITS: i32 = 12;
/// Past this power of ten either way, which no float reaches, a weight is refused.
const MOST_EXPONENT: i64 = 400;
/// From here on, another digit might not fit 64 bits.
const NINETEEN_DIGITS: u64 = 10u64.pow(18);

/// The weight of a move, or a sum of weights: a decimal of up to 19 digits that is not negative.
///
/// It parses from the usual spellings of a number, and displays as a plain decimal with no trailing
/// zeros. A float counts as its shortest decimal.
///
/// ```
/// use hoptable::Weight;
///
/// let weight: Weight = "2.50".parse()?;
/// assert_eq!(weight, Weight::try_from(2.5)?);
/// assert_eq!((weight.to_string().as_str(), weight.to_f64()), ("2.5", 2.5));
/// assert!(weight < Weight::from(3));
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Weight {
    /// With no trailing zero, so that equal weights have equal fields.
    digits: u64,
    /// The power of ten that `digits` is multiplied by.
    exponent: i32,
}

impl Weight {
    /// The weight of a free move, and the distance from a state to itself.
    pub const ZERO: Self = Self { digits: 0, exponent: 0 };
    /// The weight of a move that cannot be made. No distance is ever given as this.
    pub const INFINITY: Self = Self { digits: 1, exponent: i32::MAX / 2 };

    /// The weight of `units` of 10^-`decimals`.
    pub(crate) fn from_units(units: u64, decimals: u32) -> Self {
        Self::new(units, -(decimals as i32))
    }

    fn new(mut digits: u64, mut exponent: i32) -> Self {
        if digits == 0 {
            return Self::ZERO;
        }
        while digits.is_multiple_of(10) {
            digits /= 10;
            exponent += 1;
        }
        Self { digits, exponent }
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::INFINITY)
    }

    /// The number, if it is whole and fits.
    pub fn to_u64(self) -> Option<u64> {
        self.units(0).filter(|_| self.decimals() == 0)
    }

    /// The fewest decimals that hold it.
    pub fn decimals(self) -> u32 {
        self.exponent.min(0).unsigned_abs()
    }

    /// The nearest whole number of units of 10^-`decimals`, if that fits. A half rounds up.
    pub(crate) fn units(self, decimals: u32) -> Option<u64> {
        let shift = if self.digits == 0 { 0 } else { self.exponent + decimals as i32 };
        if shift >= 0 {
            return self.digits.checked_mul(10u64.checked_pow(shift as u32)?);
        }
        let Some(unit) = 10u128.checked_pow(shift.unsigned_abs()) else { return Some(0) };
        Some(((u128::from(self.digits) + unit / 2) / unit) as u64)
    }

    /// The sum, which is exact if that has at most 19 digits. `None` if it is out of range.
    pub(crate) fn checked_add(self, other: Self) -> Option<Self> {
        let (larger, smaller) = (self.max(other), self.min(other));
        if larger == Self::INFINITY || smaller == Self::ZERO {
            return Some(larger);
        }
        // At this power of ten the larger has 37 digits, so the sum fits 128 bits.
        let exponent = larger.whole_digits() - 37;
        let scaled = |weight: Self| match u32::try_from(weight.exponent - exponent) {
            Ok(shift) => u128::from(weight.digits) * 10u128.pow(shift),
            Err(_) => 10u128
                .checked_pow(exponent.abs_diff(weight.exponent))
                .map_or(0, |unit| u128::from(weight.digits) / unit),
        };
        parse(&format!("{}e{exponent}", scaled(larger) + scaled(smaller))).ok()
    }

    /// Whether rounding to `decimals` moves it by at most a millionth of itself, or at most `slack`.
    fn survives(self, decimals: u32, slack: Self) -> bool {
        let Some(dropped @ 1..) = self.decimals().checked_sub(decimals) else { return true };
        let (digits, unit) = (u128::from(self.digits), 10u128.pow(dropped.min(38)));
        let moved = (digits % unit).min(unit - digits % unit);
        moved * 1_000_000 <= digits || Self::new(moved as u64, self.exponent) <= slack
    }

    /// The digits before the point. Below 0.1 it is negative, by the zeros after the point.
    fn whole_digits(self) -> i32 {
        self.length() as i32 + self.exponent
    }

    fn length(self) -> u32 {
        self.digits.checked_ilog10().map_or(0, |log| log + 1)
    }
}

/// The decimals that `weights` keep unasked. They may be more than `MAX_DECIMALS`.
///
/// These are the fewest that hold every weight, or else those that keep twelve digits of the
/// largest. More are kept where that would move a weight by over a millionth of itself, and by over
/// a billionth of the smaller of 1 and the largest. The latter lets a float's leftovers go.
pub(crate) fn fitting_decimals(weights: &[Weight]) -> u32 {
    let largest = weights.iter().copied().max().unwrap_or_default();
    let needed = weights.iter().map(|weight| weight.decimals()).max().unwrap_or(0);
    let room = (KEPT_DIGITS - largest.whole_digits()).clamp(0, MAX_DECIMALS as i32) as u32;
    let base = largest.min(Weight::from(1));
    let slack = Weight::new(base.digits, base.exponent - 9);
    weights.iter().fold(needed.min(room), |decimals, weight| {
        (decimals..needed).find(|&decimals| weight.survives(decimals, slack)).unwrap_or(needed)
    })
}

impl From<u64> for Weight {
    fn from(whole: u64) -> Self {
        Self::new(whole, 0)
    }
}

impl TryFrom<f64> for Weight {
    type Error = Error;

    fn try_from(float: f64) -> Result<Self> {
        // Below 2^53 a whole float is its own shortest decimal.
        if float == float as u64 as f64 && float as u64 <= MAX_DISTANCE_UNITS {
            return Ok(Self::from(float as u64));
        }
        // `Debug` gives the shortest decimal that reads back as the float.
        format!("{float:?}").parse()
    }
}

impl FromStr for Weight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rule = "a weight is a number from 0 up, or `inf` for no move";
        parse(text)
            .map_err(|flaw| Error::bad(format!("the weight {} {flaw}; {rule}", quoted(text))))
    }
}

/// The weight that `text` spells, or what is wrong with it.
fn parse(text: &str) -> Result<Weight, &'static str> {
    if text.is_empty() {
        return Err("is missing");
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_infinite = ["inf", "infinity"].iter().any(|word| unsigned.eq_ignore_ascii_case(word));
    let weight = if is_infinite { Weight::INFINITY } else { parse_unsigned(unsigned)? };
    if text.starts_with('-') && weight != Weight::ZERO { Err("is negative") } else { Ok(weight) }
}

fn parse_unsigned(text: &str) -> Result<Weight, &'static str> {
    const NO_NUMBER: &str = "is not a number";
    let (decimal, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let power: i32 = power.parse().map_err(|_| NO_NUMBER)?;
    if whole.is_empty() && fraction.is_empty() {
        return Err(NO_NUMBER);
    }
    let (mut digits, mut exponent) = (0, i64::from(power) - fraction.len() as i64);
    for letter in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(letter.to_digit(10).ok_or(NO_NUMBER)?);
        if digits < NINETEEN_DIGITS {
            digits = 10 * digits + digit;
            continue;
        }
        exponent += 1;
        // A dropped digit leaves a trace, so that the weight equals no shorter one. Units have at
        // most 16 digits, so the trace changes no rounding.
        if digit != 0 && digits.is_multiple_of(10) {
            digits += 1;
        }
    }
    match digits {
        0 => Ok(Weight::ZERO),
        _ if exponent.abs() > MOST_EXPONENT => Err("is out of range"),
        _ => Ok(Weight::new(digits, exponent as i32)),
    }
}

impl Ord for Weight {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.exponent == other.exponent {
            return self.digits.cmp(&other.digits);
        }
        let key = |weight: &Self| {
            let twenty_digits = u128::from(weight.digits) * 10u128.pow(20 - weight.length());
            (weight.digits > 0, weight.whole_digits(), twenty_digits)
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Weight {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::INFINITY {
            return f.pad_integral(true, "", "inf");
        }
        let decimals = self.decimals() as usize;
        let mut text = format!("{:0width$}", self.digits, width = decimals + 1);
        if decimals > 0 {
            text.insert(text.len() - decimals, '.');
        } else {
            text += &"0".repeat(self.exponent as usize);
        }
        f.pad_integral(true, "", &text)
    }
}

impl fmt::Debug for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What a buffer of costs holds for a pair that has no path.
pub(crate) const NO_COST: u64 = u64::MAX;

const POWERS_OF_TEN: [f64; MAX_DECIMALS as usize + 1] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18,
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Scale {
    /// A unit is 10^-`decimals`. At most `MAX_DECIMALS`.
    pub decimals: u32,
    /// The low bits of a cost, which count free moves.
    pub free_bits: u32,
}

impl Scale {
    /// The scale on which a cost is a number of moves.
    pub(crate) const STEPS: Self = Self { decimals: 0, free_bits: 0 };

    /// The cost of a move that weighs `units`.
    #[inline]
    pub(crate) fn cost(self, units: u64) -> u64 {
        (units << self.free_bits).max(1)
    }

    #[inline]
    pub(crate) fn units(self, cost: u64) -> u64 {
        cost >> self.free_bits
    }

    /// The weight of a move or a path, which is not `NO_COST`.
    #[inline]
    pub(crate) fn weight(self, cost: u64) -> Weight {
        Weight::from_units(self.units(cost), self.decimals)
    }

    /// The float nearest to that weight, or infinity for `NO_COST`.
    #[inline(always)]
    pub(crate) fn to_f64(self, cost: u64) -> f64 {
        // Floats hold both numbers exactly, so their quotient is rightly rounded.
        let quotient = self.units(cost) as f64 / POWERS_OF_TEN[self.decimals as usize];
        if cost == NO_COST { f64::INFINITY } else { quotient }
    }
}
