//! Rules in, graphs out: the built-in puzzles.

mod dslr;
mod primes;

use std::{fmt, str::FromStr};

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::message::quoted;

pub(crate) const PUZZLE_NAMES: &str = "primes, dslr, primes-1 to primes-6 and dslr-1 to dslr-5";

/// A built-in puzzle, parsed from its name.
///
/// The names are `primes-1` to `primes-6` and `dslr-1` to `dslr-5`, by number of digits. Plain
/// `primes` and `dslr` have four.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Puzzle {
    rules: Rules,
    digits: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Rules {
    Primes,
    Dslr,
}

impl Puzzle {
    /// Its states and moves.
    pub fn graph(self) -> Graph {
        match self.rules {
            Rules::Primes => primes::graph(&self.to_string(), self.digits),
            Rules::Dslr => dslr::graph(&self.to_string(), self.digits),
        }
    }

    /// Whether `name`, which is no puzzle, was more likely meant as one than as a file.
    pub(crate) fn is_misspelled(name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        (name.starts_with("prime") || name.starts_with("dslr")) && !name.contains(['.', '/', '\\'])
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (family, digits) = name.split_once('-').unwrap_or((name, "4"));
        let (rules, digit) = match (family, digits.as_bytes()) {
            ("primes", &[digit @ b'1'..=b'6']) => (Rules::Primes, digit),
            ("dslr", &[digit @ b'1'..=b'5']) => (Rules::Dslr, digit),
            _ => {
                let name = quoted(name);
                return Err(Error::Invalid(format!(
                    "{name} is no puzzle; there are {PUZZLE_NAMES}"
                )));
            }
        };
        Ok(Self { rules, digits: u32::from(digit - b'0') })
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = match self.rules {
            Rules::Primes => "primes",
            Rules::Dslr => "dslr",
        };
        write!(f, "{family}-{}", self.digits)
    }
}
