//! Finds the state of a label in constant time, for bulk input.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Label, Labels, State, Texts};

/// Numbers below this get an array rather than a hash table: at most 4 MB.
const DENSE_LABELS: u64 = 1 << 20;

pub(crate) enum Finder {
    /// The labels are all the numbers below this, so each is its own state.
    Counting(u32),
    /// By label: its state plus one, or 0.
    Dense(Vec<u32>),
    /// States by the hash of their label's bytes.
    Hashed(HashTable<u32>, DefaultHashBuilder),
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
        let (mut hashed, hasher) =
            (HashTable::with_capacity(states as usize), DefaultHashBuilder::default());
        let hash = |&state: &u32| match labels {
            Labels::Numbers(numbers) => hasher.hash_one(numbers[state as usize]),
            Labels::Texts(texts) => hasher.hash_one(texts.bytes(state as usize)),
        };
        for state in 0..states {
            hashed.insert_unique(hash(&state), state, hash);
        }
        Self::Hashed(hashed, hasher)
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
            Self::Hashed(hashed, hasher) => {
                let bytes = number.to_le_bytes();
                hashed
                    .find(hasher.hash_one(bytes), |&state| numbers[state as usize] == bytes)
                    .copied()
                    .map(State)
            }
        }
    }

    /// Replaces each of `numbers` with the index of its state, or with an index that no state has.
    pub(crate) fn renumber(&self, labels: &[[u8; 8]], numbers: &mut [u32]) {
        let index = |state: Option<State>| state.map_or(u32::MAX, |state| state.0);
        // The first two arms are the last with the finder's kind settled outside the loop.
        match self {
            Self::Counting(_) => {}
            Self::Dense(dense) => {
                numbers.iter_mut().for_each(|n| *n = index(listed(dense, (*n).into())))
            }
            _ => numbers.iter_mut().for_each(|n| *n = index(self.number(labels, (*n).into()))),
        }
    }

    /// The state spelled exactly `text`, where `texts` are the table's labels.
    #[inline]
    pub(crate) fn text(&self, texts: Texts, text: &[u8]) -> Option<State> {
        let Self::Hashed(hashed, hasher) = self else { return None };
        let found =
            hashed.find(hasher.hash_one(text), |&state| texts.bytes(state as usize) == text);
        found.copied().map(State)
    }
}

#[inline(always)]
fn listed(dense: &[u32], number: u64) -> Option<State> {
    dense.get(usize::try_from(number).ok()?)?.checked_sub(1).map(State)
}
