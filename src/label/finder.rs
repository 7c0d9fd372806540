//! Finds the state of a label quickly and in at most 12 MB, for bulk input.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::sample::SampledKeys;
use super::short::ShortTexts;
use super::{Label, Labels, State, Texts};

/// Numbers below this get an array rather than a hash table: at most 12 MB.
const DENSE_LABELS: u64 = 3_000_000;
/// What a hash table of 2^21 places holds, which takes 10.5 MB.
const HASHED_STATES: u32 = 7 << 18;

pub(crate) enum Finder {
    /// The labels are all the numbers below this, so each is its own state.
    Counting(u32),
    /// By label: its state plus one, or 0.
    Dense(Vec<u32>),
    /// States by the hash of their label, and a faster way to many short ones.
    Hashed(HashTable<u32>, DefaultHashBuilder, Option<ShortTexts>),
    Sampled(SampledKeys),
}

impl Finder {
    pub(crate) fn new(labels: Labels) -> Self {
        let states = labels.len() as u32;
        if let Labels::Numbers(numbers @ [.., last]) = labels {
            let last = u64::from_le_bytes(*last);
            if last < states.into() {
                return Self::Counting(states);
            }
            if last < DENSE_LABELS {
                let mut dense = vec![0; last as usize + 1];
                for (entry, label) in (1..).zip(numbers) {
                    dense[u64::from_le_bytes(*label) as usize] = entry;
                }
                return Self::Dense(dense);
            }
        }
        if states > HASHED_STATES {
            return Self::Sampled(SampledKeys::new(labels));
        }
        // In a table that is half empty, nearly every label is in the first group probed.
        let places = (2 * states).min(HASHED_STATES) as usize;
        let (mut hashed, hasher) =
            (HashTable::with_capacity(places), DefaultHashBuilder::default());
        let hash = |&state: &u32| match labels {
            Labels::Numbers(numbers) => {
                hasher.hash_one(u64::from_le_bytes(numbers[state as usize]))
            }
            Labels::Texts(texts) => hash_text(&hasher, texts.bytes(state as usize)),
        };
        for state in 0..states {
            hashed.insert_unique(hash(&state), state, hash);
        }
        let short = if let Labels::Texts(texts) = labels { ShortTexts::new(texts) } else { None };
        Self::Hashed(hashed, hasher, short)
    }

    pub(crate) fn short_texts(&self) -> Option<&ShortTexts> {
        if let Self::Hashed(_, _, short) = self { short.as_ref() } else { None }
    }

    /// As [`Labels::find`], where `labels` are those that it was built from.
    #[inline(always)]
    pub(crate) fn find(&self, labels: Labels, label: Label) -> Option<State> {
        match (label, labels) {
            (Label::Number(number), Labels::Numbers(numbers)) => self.number(numbers, number),
            (Label::Text(text), Labels::Texts(texts)) => {
                self.text(texts, text.as_bytes()).or_else(|| labels.find(label))
            }
            _ => labels.find(label),
        }
    }

    /// The state of `number`, where `numbers` are the table's labels.
    #[inline(always)]
    pub(crate) fn number(&self, numbers: &[[u8; 8]], number: u64) -> Option<State> {
        match self {
            Self::Counting(states) => (number < (*states).into()).then_some(State(number as u32)),
            Self::Dense(dense) => listed(dense, number),
            Self::Hashed(hashed, hasher, _) => {
                let is_it = |&state: &u32| numbers[state as usize] == number.to_le_bytes();
                hashed.find(hasher.hash_one(number), is_it).copied().map(State)
            }
            Self::Sampled(sample) => sample.number(numbers, number).map(State),
        }
    }

    /// Replaces each of `numbers` with the index of its state, or with an index that no state has.
    pub(crate) fn renumber(&self, labels: &[[u8; 8]], numbers: &mut [u32]) {
        let index = |state: Option<State>| state.map_or(u32::MAX, |state| state.0);
        // The first two arms are the last with the finder's kind settled outside the loop.
        match self {
            Self::Counting(_) => {}
            Self::Dense(dense) => numbers.iter_mut().for_each(|n| {
                *n = dense.get(*n as usize).map_or(0, |&entry| entry).wrapping_sub(1)
            }),
            _ => numbers.iter_mut().for_each(|n| *n = index(self.number(labels, (*n).into()))),
        }
    }

    /// The state spelled exactly `text`, where `texts` are the table's labels.
    #[inline(always)]
    pub(crate) fn text(&self, texts: Texts, text: &[u8]) -> Option<State> {
        match self {
            Self::Hashed(hashed, hasher, _) => {
                let found = hashed.find(
                    hash_text(hasher, text),
                    #[inline(always)]
                    |&state| are_same(&texts.joined[texts.span(state as usize)], text),
                );
                found.copied().map(State)
            }
            Self::Sampled(sample) => sample.text(texts, text).map(State),
            Self::Counting(_) | Self::Dense(_) => None,
        }
    }
}

#[inline(always)]
fn listed(dense: &[u32], number: u64) -> Option<State> {
    dense.get(usize::try_from(number).ok()?)?.checked_sub(1).map(State)
}

/// Unlike `hash_one`, it spends no round on the length.
#[inline(always)]
fn hash_text(hasher: &DefaultHashBuilder, text: &[u8]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(text);
    hasher.finish()
}

/// Equality, with no call for the short texts that most labels are.
#[inline(always)]
fn are_same(one: &[u8], other: &[u8]) -> bool {
    #[inline(always)]
    fn by_ends<const N: usize>(one: &[u8], other: &[u8]) -> bool {
        (one.first_chunk::<N>() == other.first_chunk())
            & (one.last_chunk::<N>() == other.last_chunk())
    }
    match one.len() {
        length if length != other.len() => false,
        4..8 => by_ends::<4>(one, other),
        8..=16 => by_ends::<8>(one, other),
        _ => one == other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::label::LabelList;

    #[test]
    fn each_kind_finds_every_number_and_no_other() {
        let many = u64::from(HASHED_STATES) + 1;
        for (count, step, kind) in [(99, 1, 0), (99, 7, 1), (999, 1 << 40, 2), (many, 3, 3)] {
            let list = LabelList::numbers((0..count).map(|state| state * step));
            let (labels, finder) = (list.view(), Finder::new(list.view()));
            assert!(matches!(
                (&finder, kind),
                (Finder::Counting(_), 0)
                    | (Finder::Dense(_), 1)
                    | (Finder::Hashed(..), 2)
                    | (Finder::Sampled(_), 3)
            ));
            for number in (0..=count).flat_map(|state| [state * step, state * step + 1]) {
                let state = Some(number / step).filter(|&at| number % step == 0 && at < count);
                assert_eq!(finder.find(labels, number.into()), state.map(|at| State(at as u32)));
            }
        }
    }

    #[test]
    fn texts_are_found_by_hash_and_by_sample() {
        // Long runs share their first eight bytes, and so their keys.
        let spell = |n: u32| format!("p/{:03}-----{:04}", n / 5000, n % 5000);
        let list = LabelList::texts((1..300_000).map(|state| spell(2 * state)));
        let Labels::Texts(texts) = list.view() else { unreachable!() };
        for finder in [Finder::new(list.view()), Finder::Sampled(SampledKeys::new(list.view()))] {
            for n in (0..600_003).step_by(3) {
                let state = (n % 2 == 0 && (2..600_000).contains(&n)).then(|| State(n / 2 - 1));
                assert_eq!(finder.text(texts, spell(n).as_bytes()), state);
            }
            assert_eq!([&b""[..], b"p", b"q/000"].map(|text| finder.text(texts, text)), [None; 3]);
        }
    }

    #[test]
    fn a_change_of_any_byte_or_of_the_length_is_seen() {
        for length in 0..20 {
            let text = vec![b'a'; length];
            assert!(are_same(&text, &text) && !are_same(&text, &vec![b'a'; length + 1]));
            for at in 0..length {
                let mut other = text.clone();
                other[at] = b'b';
                assert!(!are_same(&text, &other));
            }
        }
    }
}
