//! Finds the state of a label quickly and in at most 12 MB, for bulk input.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};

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

/// 2 MB of keys. At the limit on states, that leaves 64 labels to search between two of them.
const KEYS: usize = 1 << 18;

/// Narrows the search among labels that are too many to hash in the memory allowed. Its keys are
/// those of evenly spaced states, and ascend as the labels do.
pub(crate) struct SampledKeys {
    keys: Vec<u64>,
    stride: usize,
    /// The length of the start that all the texts share, which would tell none apart.
    shared: usize,
}

impl SampledKeys {
    fn new(labels: Labels) -> Self {
        let stride = labels.len().div_ceil(KEYS);
        let states = (0..labels.len()).step_by(stride);
        let (keys, shared) = match labels {
            Labels::Numbers(numbers) => {
                (states.map(|state| u64::from_le_bytes(numbers[state])).collect(), 0)
            }
            Labels::Texts(texts) => {
                let (first, last) = (texts.bytes(0), texts.bytes(texts.len() - 1));
                let shared = first.iter().zip(last).take_while(|(one, other)| one == other).count();
                (states.map(|state| key(texts.bytes(state), shared)).collect(), shared)
            }
        };
        Self { keys, stride, shared }
    }

    fn number(&self, numbers: &[[u8; 8]], number: u64) -> Option<u32> {
        let states = self.around(number, numbers.len());
        let some = &numbers[states.clone()];
        let place = some.binary_search_by_key(&number, |&label| u64::from_le_bytes(label)).ok()?;
        Some((states.start + place) as u32)
    }

    fn text(&self, texts: Texts, text: &[u8]) -> Option<u32> {
        let Range { mut start, mut end } = self.around(key(text, self.shared), texts.len());
        while start < end {
            let middle = start.midpoint(end);
            match texts.bytes(middle).cmp(text) {
                std::cmp::Ordering::Less => start = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle as u32),
                std::cmp::Ordering::Greater => end = middle,
            }
        }
        None
    }

    /// The states, of so many in all, whose labels may have `key`.
    fn around(&self, key: u64, states: usize) -> Range<usize> {
        let below = self.keys.partition_point(|&other| other < key);
        let equal = match &self.keys[below..] {
            rest @ [first, ..] if *first == key => rest.partition_point(|&other| other == key),
            _ => 0,
        };
        below.saturating_sub(1) * self.stride..states.min((below + equal) * self.stride)
    }
}

fn key(text: &[u8], shared: usize) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.get(shared + at).copied().unwrap_or(0)))
}

pub(crate) const SHORT_BYTES: usize = 16;
/// What 2^17 places hold. They take 2.5 MB with their texts.
const MOST_STATES: usize = 7 << 14;

/// A text and then zeros, which no label has in it.
pub(crate) type Padded = [u8; SHORT_BYTES];

/// Finds a short text by the padded bytes of a vector register, with no loop and no length.
pub(crate) struct ShortTexts {
    /// By state. A text that is too long is all zeros, and has no entry in `states`. So is one with
    /// a blank or a byte-order mark, which a line need not read as one word.
    padded: Vec<u128>,
    states: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl ShortTexts {
    /// Gives `None` unless the `texts` are few, and most are short.
    fn new(texts: Texts) -> Option<Self> {
        let pad = |state: usize| {
            let (text, mut padded) = (texts.text(state), Padded::default());
            padded.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
            let is_word =
                !text.contains(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
            is_word.then_some(u128::from_ne_bytes(padded))
        };
        let count = Some(texts.len()).filter(|&count| count <= MOST_STATES)?;
        let padded: Vec<u128> = (0..count).map(|state| pad(state).unwrap_or(0)).collect();
        // In a table that is half empty, nearly every label is in the first group probed.
        let mut states = HashTable::with_capacity((2 * count).min(MOST_STATES));
        let hasher = DefaultHashBuilder::default();
        let hash = |&state: &u32| hasher.hash_one(padded[state as usize]);
        for state in (0..count as u32).filter(|&state| padded[state as usize] != 0) {
            states.insert_unique(hash(&state), state, hash);
        }
        (2 * states.len() > count).then_some(Self { padded, states, hasher })
    }

    /// Gives each of `texts` the index of its state, or an index that no state has.
    #[inline(never)]
    pub(crate) fn find_all(&self, texts: &[Padded], indices: &mut [u32]) {
        for (index, &text) in indices.iter_mut().zip(texts) {
            let text = u128::from_ne_bytes(text);
            let is_it = |&state: &u32| self.padded[state as usize] == text;
            *index = self.states.find(self.hasher.hash_one(text), is_it).map_or(u32::MAX, |&at| at);
        }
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
