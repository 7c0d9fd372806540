//! Labels in the order in which they came, with no allocation for each: finding them, and sorting.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::error::{Error, Result};
use crate::label::{self, Label, LabelList, TextList};
use crate::limits::MAX_TEXT_BYTES;
use crate::memory;
use crate::message::{grouped, quoted};

/// Numbers below this are found in an array, of at most 16 MB. It is a tenth the size of their hash
/// table, and keeps neighbouring numbers together.
const SMALL: u64 = 1 << 22;

/// A number and the text that spells it plainly are one label. Text is composed.
#[derive(Clone, Default)]
pub(super) struct Interner {
    pub store: LabelStore,
    /// By small number: its place plus one, or 0.
    small: Vec<u32>,
    /// Each key beside its place, so that a look-up misses the cache once.
    numbers: HashTable<(u64, u32)>,
    texts: HashTable<([u32; 2], u32)>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    pub(super) fn len(&self) -> usize {
        self.store.len()
    }

    /// The labels, with the memory that finds them freed.
    pub(super) fn into_store(self) -> LabelStore {
        self.store
    }

    /// The place of a label that is already there in just this form.
    #[inline]
    pub(super) fn find(&self, label: Label) -> Option<u32> {
        match label {
            Label::Number(number @ ..SMALL) => self.small.get(number as usize)?.checked_sub(1),
            Label::Number(number) => {
                let hash = self.hasher.hash_one(number);
                self.numbers.find(hash, |entry| entry.0 == number).map(|entry| entry.1)
            }
            Label::Text(text) => {
                let is_it = |entry: &(_, _)| self.store.stretch(entry.0) == text.as_bytes();
                self.texts.find(self.hasher.hash_one(text.as_bytes()), is_it).map(|entry| entry.1)
            }
        }
    }

    /// The place of `label`, which is added if it is new. `role` is what a refusal calls it.
    pub(super) fn intern(&mut self, label: Label, role: &'static str) -> Result<u32> {
        normalised(label, |label| self.find(label).map_or_else(|| self.add(label, role), Ok))
    }

    fn add(&mut self, label: Label, role: &'static str) -> Result<u32> {
        let place = self.len() as u32;
        let refused = |_| memory::refused(32 * u64::from(place));
        match label {
            Label::Number(number @ ..SMALL) => {
                let length = self.small.len().max(number as usize + 1);
                memory::resize(&mut self.small, length, 0)?;
                self.store.push(label, role)?;
                self.small[number as usize] = place + 1;
            }
            Label::Number(number) => {
                let hash = |entry: &(u64, u32)| self.hasher.hash_one(entry.0);
                self.numbers.try_reserve(1, hash).map_err(refused)?;
                self.store.push(label, role)?;
                self.numbers.insert_unique(hash(&(number, place)), (number, place), hash);
            }
            Label::Text(text) => {
                let hash = |store: &LabelStore, entry: &(_, u32)| {
                    self.hasher.hash_one(store.stretch(entry.0))
                };
                self.texts.try_reserve(1, |entry| hash(&self.store, entry)).map_err(refused)?;
                self.store.push(label, role)?;
                let entry = (self.store.last_stretch(text), place);
                self.texts.insert_unique(hash(&self.store, &entry), entry, |entry| {
                    hash(&self.store, entry)
                });
            }
        }
        Ok(place)
    }
}

#[derive(Clone, Copy)]
enum Key {
    Number(u64),
    /// A stretch of `LabelStore::joined`.
    Text([u32; 2]),
}

#[derive(Clone, Default)]
pub(super) struct LabelStore {
    keys: Vec<Key>,
    joined: String,
}

/// Calls `take` with the one form of `label`: a number if it spells one plainly, or else composed.
pub(super) fn normalised<T>(label: Label, take: impl FnOnce(Label) -> T) -> T {
    let Label::Text(text) = label else { return take(label) };
    match label::plain_number(text) {
        Some(number) => take(Label::Number(number)),
        None => take(Label::Text(&label::compose(text))),
    }
}

impl LabelStore {
    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn has_text(&self) -> bool {
        !self.joined.is_empty()
    }

    pub(super) fn at(&self, place: usize) -> Label<'_> {
        match self.keys[place] {
            Key::Number(number) => Label::Number(number),
            Key::Text([start, end]) => Label::Text(&self.joined[start as usize..end as usize]),
        }
    }

    /// Where the text of the label that was added last lies, for `stretch`.
    fn last_stretch(&self, text: &str) -> [u32; 2] {
        [self.joined.len() - text.len(), self.joined.len()].map(|at| at as u32)
    }

    #[inline]
    fn stretch(&self, [start, end]: [u32; 2]) -> &[u8] {
        &self.joined.as_bytes()[start as usize..end as usize]
    }

    /// Appends a label that is `normalised`. `role` is what a refusal calls it.
    pub(super) fn push(&mut self, label: Label, role: &'static str) -> Result<()> {
        let key = match label {
            Label::Number(number) => Key::Number(number),
            Label::Text(text) => {
                Key::Text(check_text(text, role).and_then(|()| self.add_text(text))?)
            }
        };
        memory::push(&mut self.keys, key)
    }

    fn add_text(&mut self, text: &str) -> Result<[u32; 2]> {
        let end = self.joined.len() + text.len();
        if end > MAX_TEXT_BYTES {
            return Err(too_many("bytes of text", MAX_TEXT_BYTES));
        }
        self.joined.try_reserve(text.len()).map_err(|_| memory::refused(end as u64))?;
        self.joined.push_str(text);
        Ok(self.last_stretch(text))
    }

    /// The labels in ascending order, and the rank there of each place. Two alike are refused.
    pub(super) fn into_sorted(self, as_text: bool) -> Result<(LabelList, Vec<u32>)> {
        if as_text || self.has_text() {
            return self.into_texts().map(|(texts, ranks)| (LabelList::Texts(texts), ranks));
        }
        let number = |key| if let Key::Number(number) = key { number } else { 0 };
        let mut sorted = memory::collect(
            self.keys.into_iter().enumerate().map(|(place, key)| (number(key), place as u32)),
        )?;
        sorted.sort_unstable_by_key(|entry| entry.0);
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(same_label(&pair[0].0.to_string()));
        }
        let numbers = memory::collect(sorted.iter().map(|entry| entry.0.to_le_bytes()))?;
        Ok((LabelList::Numbers(numbers), ranks(&sorted)?))
    }

    /// The same, with numbers spelled.
    pub(super) fn into_texts(mut self) -> Result<(TextList, Vec<u32>)> {
        let mut sorted = Vec::new();
        memory::reserve(&mut sorted, self.len())?;
        for (place, key) in (0..).zip(std::mem::take(&mut self.keys)) {
            match key {
                Key::Number(number) => sorted.push((self.add_text(&number.to_string())?, place)),
                Key::Text(stretch) => sorted.push((stretch, place)),
            }
        }
        sorted.sort_unstable_by_key(|entry| self.stretch(entry.0));
        let (mut texts, mut last) = (TextList::default(), "");
        for &([start, end], _) in &sorted {
            let text = &self.joined[start as usize..end as usize];
            if text == std::mem::replace(&mut last, text) {
                return Err(same_label(text));
            }
            texts.try_push(text)?;
        }
        Ok((texts, ranks(&sorted)?))
    }
}

/// By place: its rank among `sorted`.
fn ranks<T>(sorted: &[(T, u32)]) -> Result<Vec<u32>> {
    let mut ranks = memory::filled(sorted.len(), 0)?;
    (0..).zip(sorted).for_each(|(rank, entry)| ranks[entry.1 as usize] = rank);
    Ok(ranks)
}

/// Refuses a `text` that cannot be a label. `role` is what the refusal calls it.
pub(super) fn check_text(text: &str, role: &str) -> Result<()> {
    let refusal = |flaw| Err(Error::bad(format!("the {role} {} {flaw}; change it", quoted(text))));
    label::flaw(text).map_or(Ok(()), refusal)
}

fn same_label(label: &str) -> Error {
    Error::bad(format!("two states display as {}; make their labels differ", quoted(label)))
}

#[cold]
pub(super) fn too_many(what: &str, limit: usize) -> Error {
    let limit = grouped(limit as u64);
    Error::bad(format!("the graph has more {what} than the limit of {limit}; use a smaller one"))
}
