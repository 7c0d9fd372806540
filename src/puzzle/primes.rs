//! Prime Path: from prime to prime of one length, a digit changed at each move.

use super::RuledStates;
use crate::error::Result;
use crate::format::header::DefaultAnswer;
use crate::graph::rules::{Direction, Neighbours, Rules};
use crate::label::{LabelList, TextList};
use crate::memory;

/// From `build.rs`: a bit for each odd number below 10^7, set if it is prime.
static SIEVED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/primes.bin"));

/// From `build.rs` too: the primes of one digit, of two, and so on. Reading it links no sieve.
pub(super) const COUNTS: [usize; 7] = include!(concat!(env!("OUT_DIR"), "/prime_counts.rs"));

/// Above the numbers that differ from a prime of seven digits in at most one.
const CANDIDATES: usize = 128;

/// The primes of `digits` digits, ascending.
fn of_length(digits: u32) -> impl Iterator<Item = u32> {
    let range = 10u32.pow(digits - 1)..10u32.pow(digits);
    let words = SIEVED[..range.end.div_ceil(16) as usize].chunks(8);
    let odd = (0..).step_by(128).zip(words).flat_map(|(first, bytes)| {
        let mut bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        std::iter::from_fn(move || {
            let prime = (bits != 0).then(|| first + 2 * bits.trailing_zeros() + 1);
            bits &= bits.wrapping_sub(1);
            prime
        })
    });
    [2].into_iter().chain(odd).filter(move |prime| range.contains(prime))
}

pub(super) fn definition(digits: u32) -> Result<RuledStates> {
    let mut primes = Vec::new();
    memory::reserve(&mut primes, COUNTS[digits as usize - 1])?;
    of_length(digits).for_each(|prime| primes.push(prime));
    let mut words = memory::filled(10usize.pow(digits).div_ceil(32), PrimeBits::default())?;
    for (state, &prime) in primes.iter().enumerate().rev() {
        let word = &mut words[prime as usize / 32];
        *word = PrimeBits { members: word.members | 1 << (prime % 32), first_state: state as u32 };
    }
    let labels = memory::collect(primes.iter().map(|&prime| u64::from(prime).to_le_bytes()))?;
    Ok(RuledStates {
        labels: LabelList::Numbers(labels),
        names: TextList::default(),
        default_answer: DefaultAnswer::Distance,
        rules: Box::new(Ladder { digits, primes, words }),
    })
}

/// Which of 32 consecutive numbers are states.
#[derive(Clone, Copy, Default)]
struct PrimeBits {
    members: u32,
    first_state: u32,
}

struct Ladder {
    digits: u32,
    /// By state.
    primes: Vec<u32>,
    words: Vec<PrimeBits>,
}

impl Neighbours for Ladder {
    /// Move order is by digit from the left, and then by its new value.
    fn gather(&self, _: Direction, states: &[u32], ends: &mut Vec<u32>) -> Result<()> {
        let mut found = [0; CANDIDATES];
        for &state in states {
            let (prime, mut count) = (self.primes[state as usize], 0);
            for place in (0..self.digits).rev().map(|power| 10u32.pow(power)) {
                let blanked = prime - prime / place % 10 * place;
                for number in (0..10).map(|digit| blanked + digit * place) {
                    // Which numbers are prime cannot be guessed, so there is no branch on it.
                    let is_state = self.words[number as usize / 32].members >> (number % 32) & 1;
                    found[count % CANDIDATES] = number;
                    count += (is_state & u32::from(number != prime)) as usize;
                }
            }
            memory::reserve(ends, count)?;
            ends.extend(found[..count].iter().map(|&number| {
                let word = self.words[number as usize / 32];
                word.first_state + (word.members & !(u32::MAX << (number % 32))).count_ones()
            }));
        }
        Ok(())
    }
}

impl Rules for Ladder {
    fn states(&self) -> usize {
        self.primes.len()
    }

    fn name(&self, _: u32, _: usize) -> u32 {
        0
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}
