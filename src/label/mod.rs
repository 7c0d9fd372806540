//! What states are called, and the one spelling that a table keeps of a text.

pub(crate) mod finder;
mod list;

use std::borrow::Cow;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::limits::MAX_LABEL_BYTES;
pub(crate) use list::{LabelKind, LabelList, Labels, TextList, Texts};

/// A state of one table or graph: its place in the ascending order of labels.
///
/// A table has the states of the graph that it was generated from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub(crate) u32);

impl State {
    /// Any position of a permutation puzzle that its moves cannot reach.
    pub(crate) const UNREACHABLE: Self = Self(u32::MAX);

    /// The state that has this [`index`](Self::index). A table that has no such state refuses it.
    #[inline]
    pub const fn from_index(index: u32) -> Self {
        Self(index)
    }

    /// The state's row and column in a whole table, counted from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A source and a target.
pub(crate) type Pair = (State, State);

/// What a state is called. All the labels of one table are of one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label<'a> {
    /// A number, such as a prime or a register value.
    Number(u64),
    /// A text, such as a word.
    Text(&'a str),
}

impl From<u64> for Label<'_> {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for Label<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Why `text` cannot be a label or a move name. These rules keep an answer on one line, harmless
/// to a terminal, and readable back as a query.
pub(crate) fn flaw(text: &str) -> Option<&'static str> {
    if text.is_empty() {
        Some("is empty")
    } else if text.len() > MAX_LABEL_BYTES {
        Some("is longer than the limit of 1,024 bytes")
    } else if text.chars().any(char::is_control) {
        Some("has a control character")
    } else if text.trim() != text {
        Some("starts or ends with a space")
    } else {
        None
    }
}

/// The number that `text` spells in plain digits with no leading zero.
pub(crate) fn plain_number(text: &str) -> Option<u64> {
    let plain = text == "0" || text.starts_with(|c| matches!(c, '1'..='9'));
    text.parse().ok().filter(|_| plain)
}

/// `text` with its accents composed (NFC), so that labels which look equal are equal.
pub(crate) fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// `text` composed and case-folded. A letter stays one letter, as a word ladder needs: `ß` does
/// not become `ss`.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    compose(&compose(text).chars().map(fold_letter).collect::<String>()).into_owned()
}

/// The small letter of the capital of `letter`. Dotless i has the capital of i, but is another letter.
fn fold_letter(letter: char) -> char {
    fn alone(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        letters.next().filter(|_| letters.len() == 0)
    }
    let capital = alone(letter.to_uppercase()).filter(|_| letter != 'ı').unwrap_or(letter);
    alone(capital.to_lowercase()).unwrap_or(capital)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_folds_as_its_capital_does() {
        // Dotless i has the capital of i, but is another letter.
        for letter in ('\0'..=char::MAX).filter(|&letter| letter != 'ı') {
            if let [capital] = letter.to_uppercase().collect::<Vec<_>>()[..] {
                assert_eq!(fold_letter(letter), fold_letter(capital), "{letter:?}");
            }
        }
    }

    #[test]
    fn folding_keeps_letters_apart_and_whole() {
        assert_eq!(fold("CAFE\u{301}"), "café");
        assert_eq!(fold("ΟΔΟΣ"), fold("οδος"));
        assert_eq!(fold("STRAẞE"), "straße");
        assert_ne!(fold("kır"), fold("kir"));
    }

    #[test]
    fn folding_twice_changes_nothing() {
        for letter in '\0'..='\u{1ffff}' {
            let once = fold(&letter.to_string());
            assert_eq!(fold(&once), once, "{letter:?}");
        }
    }

    #[test]
    fn only_plain_digits_are_numbers() {
        assert_eq!(plain_number("0"), Some(0));
        assert_eq!(plain_number("18446744073709551615"), Some(u64::MAX));
        for text in ["", "01", "+1", "1.0", "18446744073709551616"] {
            assert_eq!(plain_number(text), None, "{text}");
        }
    }
}
