//! What states are called, and the one spelling that a table keeps of a text.

use std::{borrow::Cow, fmt};

use unicode_normalization::UnicodeNormalization;

use crate::limits::MAX_LABEL_BYTES;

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

/// `text` with its accents composed (NFC), so that equal-looking labels are equal.
pub(crate) fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// `text` composed and case-folded. A letter stays one letter, as a word ladder needs: `ß` does
/// not become `ss`.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfc().map(fold_letter).nfc().collect()
}

fn fold_letter(letter: char) -> char {
    fn only(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        if letters.len() == 1 { letters.next() } else { None }
    }
    // Going through the capital joins σ with ς, but would also join the distinct letters ı and i.
    if letter == 'ı' {
        return letter;
    }
    let capital = only(letter.to_uppercase()).unwrap_or(letter);
    only(capital.to_lowercase()).unwrap_or(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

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
