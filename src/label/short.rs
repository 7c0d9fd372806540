//! Finds a short text by the padded bytes of a vector register, with no loop and no length.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::Texts;

pub(crate) const SHORT_BYTES: usize = 16;
/// What 2^17 places hold. They take 2.5 MB with their texts.
const MOST_STATES: usize = 7 << 14;

/// A text and then zeros, which no label has in it.
pub(crate) type Padded = [u8; SHORT_BYTES];

pub(crate) struct ShortTexts {
    /// By state. A text that is too long is all zeros, and has no entry in `states`. So is one with
    /// a blank or a byte-order mark, which a line need not read as one word.
    padded: Vec<u128>,
    states: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl ShortTexts {
    /// Gives `None` unless the `texts` are few, and most are short.
    pub(super) fn new(texts: Texts) -> Option<Self> {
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
