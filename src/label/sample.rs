//! Narrows the search among labels that are too many to hash in the memory allowed.

use std::ops::Range;

use super::{Labels, Texts};

/// 2 MB of keys. At the limit on states, that leaves 64 labels to search between two of them.
const KEYS: usize = 1 << 18;

/// Keys that ascend as the labels do, of evenly spaced states.
pub(crate) struct SampledKeys {
    keys: Vec<u64>,
    stride: usize,
    /// The length of the start that all the texts share, which would tell none apart.
    shared: usize,
}

impl SampledKeys {
    pub(super) fn new(labels: Labels) -> Self {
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

    pub(super) fn number(&self, numbers: &[[u8; 8]], number: u64) -> Option<u32> {
        let states = self.around(number, numbers.len());
        let some = &numbers[states.clone()];
        let place = some.binary_search_by_key(&number, |&label| u64::from_le_bytes(label)).ok()?;
        Some((states.start + place) as u32)
    }

    pub(super) fn text(&self, texts: Texts, text: &[u8]) -> Option<u32> {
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
