//! Finds and reads decimal numbers many bytes at a time.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use super::{Isa, Level};

const SEPARATORS: [u8; 4] = *b" \t,;";

/// For each class, a bit for each of 64 bytes.
#[derive(Debug, PartialEq)]
pub(crate) struct Classes {
    pub digits: u64,
    pub separators: u64,
    pub returns: u64,
    pub feeds: u64,
}

/// The routines of one instruction set, which this CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Digits(Level);

impl Isa {
    /// Runs `kernel` as [`run`](Self::run) does, with the choice of routines settled at compile time.
    #[inline(always)]
    pub(crate) fn with_digits<T>(self, kernel: impl FnOnce(Digits) -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable {
            return Self(Level::Avx2).run(
                #[inline(always)]
                || kernel(Digits(Level::Avx2)),
            );
        }
        kernel(Digits(Level::Portable))
    }
}

impl Digits {
    #[inline(always)]
    pub(crate) fn classify(self, bytes: &[u8; 64]) -> Classes {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable {
            // SAFETY: `Isa::available` makes a level above portable only on a CPU with AVX2.
            return unsafe { avx2::classify(bytes) };
        }
        portable::classify(bytes)
    }

    /// The value of the digits that each word starts with, or 0 if there are none.
    ///
    /// They are shifted to end with their word. Three multiplications then join neighbouring groups
    /// of digits: into twos, fours, and all eight.
    #[inline(always)]
    pub(crate) fn values(self, words: &[[u8; 8]; 8]) -> [u32; 8] {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable {
            // SAFETY: as in `classify`.
            return unsafe { avx2::values(words) };
        }
        words.map(portable::value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_gets_its_class_at_every_place() {
        for (byte, place) in (0..=u8::MAX).flat_map(|byte| (0..64).map(move |place| (byte, place)))
        {
            let mut bytes = [b'x'; 64];
            bytes[place] = byte;
            let [digits, separators, returns, feeds] = ["0123456789", " \t,;", "\r", "\n"]
                .map(|class| u64::from(class.as_bytes().contains(&byte)) << place);
            for isa in Isa::available() {
                let found = isa.with_digits(|routines| routines.classify(&bytes));
                assert_eq!(found, Classes { digits, separators, returns, feeds }, "{isa:?}");
            }
        }
    }

    #[test]
    fn numbers_of_every_length_are_read_whatever_follows() {
        for (digits, value) in [(b"99999999", 99_999_999), (b"10203457", 10_203_457)] {
            for (end, turn) in (0..=u8::MAX).filter(|end| !end.is_ascii_digit()).zip(0..) {
                let lengths: [usize; 8] = std::array::from_fn(|place| (place + turn) % 9);
                let words = lengths.map(|length| {
                    std::array::from_fn(|at| if at == length { end } else { digits[at] })
                });
                let expected = lengths.map(|length| value / 10u32.pow(8 - length as u32));
                for isa in Isa::available() {
                    assert_eq!(isa.with_digits(|routines| routines.values(&words)), expected);
                }
            }
        }
    }
}
