//! The labels of all the states, laid out alike in a graph and in a table's file.

use std::cmp::Ordering;
use std::convert::Infallible;
use std::ops::Range;

use super::{Label, State, compose, fold};
use crate::error::Error;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LabelKind {
    #[default]
    Number,
    Text,
    /// Text whose case is folded, in queries too.
    Folded,
}

/// Texts stored end to end.
#[derive(Clone, Copy)]
pub(crate) struct Texts<'a> {
    /// Where each starts, and where the last one ends.
    pub bounds: &'a [[u8; 4]],
    pub joined: &'a [u8],
    /// Whether their case is folded.
    pub folded: bool,
}

impl<'a> Texts<'a> {
    pub(crate) fn len(self) -> usize {
        self.bounds.len() - 1
    }

    #[inline(always)]
    pub(crate) fn span(self, place: usize) -> Range<usize> {
        let bound = |at: usize| u32::from_le_bytes(self.bounds[at]) as usize;
        bound(place)..bound(place + 1)
    }

    #[inline]
    pub(crate) fn bytes(self, place: usize) -> &'a [u8] {
        &self.joined[self.span(place)]
    }

    /// A text that is not UTF-8 is empty, which no check lets pass.
    pub(crate) fn text(self, place: usize) -> &'a str {
        str::from_utf8(self.bytes(place)).unwrap_or_default()
    }

    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = &'a str> {
        (0..self.len()).map(move |place| self.text(place))
    }
}

/// The labels by state, distinct and ascending. There is at least one.
#[derive(Clone, Copy)]
pub(crate) enum Labels<'a> {
    Numbers(&'a [[u8; 8]]),
    Texts(Texts<'a>),
}

impl<'a> Labels<'a> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    pub(crate) fn kind(self) -> LabelKind {
        match self {
            Self::Numbers(_) => LabelKind::Number,
            Self::Texts(Texts { folded: false, .. }) => LabelKind::Text,
            Self::Texts(_) => LabelKind::Folded,
        }
    }

    #[inline]
    pub(crate) fn at(self, state: usize) -> Label<'a> {
        match self {
            Self::Numbers(numbers) => Label::Number(u64::from_le_bytes(numbers[state])),
            Self::Texts(texts) => Label::Text(texts.text(state)),
        }
    }

    /// The state that `label` names, by binary search.
    ///
    /// Text finds a numeric state if it is plain digits, and a number finds a text label that
    /// spells it. Text is composed, and folded if the labels are.
    pub(crate) fn find(self, label: Label) -> Option<State> {
        let Ok(found) = self.find_by(label, |state| Ok::<_, Infallible>(self.at(state)));
        found
    }

    /// As `find`, where `read` gives the label of a state and may fail.
    pub(crate) fn find_by<E>(
        self,
        label: Label,
        read: impl Fn(usize) -> Result<Label<'a>, E>,
    ) -> Result<Option<State>, E> {
        let search = |label: Label| {
            let (mut low, mut high) = (0, self.len());
            while low < high {
                let middle = low.midpoint(high);
                match read(middle)?.cmp(&label) {
                    Ordering::Less => low = middle + 1,
                    Ordering::Equal => return Ok(Some(State(middle as u32))),
                    Ordering::Greater => high = middle,
                }
            }
            Ok(None)
        };
        match (label, self) {
            (Label::Number(_), Self::Numbers(_)) => search(label),
            (Label::Text(text), Self::Numbers(_)) => {
                text.parse().map_or(Ok(None), |number| search(Label::Number(number)))
            }
            (Label::Number(number), _) => search(Label::Text(&number.to_string())),
            (Label::Text(text), Self::Texts(texts)) => match search(label)? {
                None if texts.folded => search(Label::Text(&fold(text))),
                None => search(Label::Text(&compose(text))),
                found => Ok(found),
            },
        }
    }

    /// The error for a `label` that no state of `puzzle` has. It reads the first label and the last.
    pub(crate) fn unknown(self, puzzle: &str, label: String) -> Error {
        let ends = [0, self.len() - 1].map(|state| self.at(state).to_string());
        Error::unknown_state(label, puzzle, self.len() as u32, ends)
    }
}

/// What `Texts` borrows, where no file holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct TextList {
    bounds: Vec<[u8; 4]>,
    joined: Vec<u8>,
}

impl TextList {
    /// The texts together stay within `MAX_TEXT_BYTES`.
    pub(crate) fn push(&mut self, text: &str) {
        self.joined.extend_from_slice(text.as_bytes());
        self.bounds.push((self.joined.len() as u32).to_le_bytes());
    }

    /// As `push`, where memory may be refused.
    pub(crate) fn try_push(&mut self, text: &str) -> Result<(), Error> {
        crate::memory::reserve(&mut self.joined, text.len())?;
        crate::memory::reserve(&mut self.bounds, 1).map(|()| self.push(text))
    }

    pub(crate) fn view(&self) -> Texts<'_> {
        Texts { bounds: &self.bounds, joined: &self.joined, folded: false }
    }
}

impl Default for TextList {
    fn default() -> Self {
        Self { bounds: vec![[0; 4]], joined: Vec::new() }
    }
}

impl<T: AsRef<str>> FromIterator<T> for TextList {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut list = Self::default();
        texts.into_iter().for_each(|text| list.push(text.as_ref()));
        list
    }
}

/// What `Labels` borrows, where no file holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum LabelList {
    Numbers(Vec<[u8; 8]>),
    Texts(TextList),
    Folded(TextList),
}

impl LabelList {
    pub(crate) fn view(&self) -> Labels<'_> {
        match self {
            Self::Numbers(numbers) => Labels::Numbers(numbers),
            Self::Texts(texts) => Labels::Texts(texts.view()),
            Self::Folded(texts) => Labels::Texts(Texts { folded: true, ..texts.view() }),
        }
    }
}

#[cfg(any(test, fuzzing))]
impl LabelList {
    pub(crate) fn numbers(numbers: impl IntoIterator<Item = u64>) -> Self {
        Self::Numbers(numbers.into_iter().map(u64::to_le_bytes).collect())
    }

    #[cfg(test)]
    pub(crate) fn texts(texts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::Texts(texts.into_iter().collect())
    }

    pub(crate) fn folded(texts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::Folded(texts.into_iter().collect())
    }
}
