//! What states are called, and the one spelling that a table keeps of a text.

use std::{borrow::Cow, fmt};

use unicode_normalization::char as unicode;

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
///
/// It is built from the crate's parts because its `nfc` also links the compatibility tables, which
/// would be a tenth of `hopq`.
pub(crate) fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut parts: Vec<(char, u8)> = Vec::new();
    for letter in text.chars() {
        unicode::decompose_canonical(letter, |part| {
            // A mark goes before the marks of higher classes.
            let class = unicode::canonical_combining_class(part);
            let higher = parts.iter().rev().take_while(|other| class != 0 && other.1 > class);
            parts.insert(parts.len() - higher.count(), (part, class));
        });
    }
    let (mut letters, mut base, mut last_class) = (Vec::new(), None::<usize>, None);
    for (part, class) in parts {
        if let Some(base) = base.filter(|_| last_class.is_none_or(|last| last < class))
            && let Some(joined) = unicode::compose(letters[base], part)
        {
            letters[base] = joined;
            continue;
        }
        (base, last_class) =
            if class == 0 { (Some(letters.len()), None) } else { (base, Some(class)) };
        letters.push(part);
    }
    letters.into_iter().collect()
}

/// `text` composed and case-folded. A letter stays one letter, as a word ladder needs: `ß` does
/// not become `ss`.
pub(crate) fn fold(text: &str) -> String {
    compose(&compose(text).chars().map(fold_letter).collect::<String>()).into_owned()
}

fn fold_letter(letter: char) -> char {
    // Small letters that share their capital with another, and that other.
    const VARIANTS: &str = "µſ\u{345}ςϐϑϕϖϰϱϵᲀᲁᲂᲃᲄᲅᲆᲇᲈẛ\u{1fbe}";
    const USUAL: &str = "μsισβθφπκρεвдосттъѣꙋṡι";
    let mut small = letter.to_lowercase();
    let small = small.next().filter(|_| small.len() == 0).unwrap_or(letter);
    if small.is_ascii() {
        return small;
    }
    VARIANTS.chars().zip(USUAL.chars()).find(|pair| pair.0 == small).map_or(small, |pair| pair.1)
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(4000))]

        #[test]
        fn composing_gives_nfc(text in "[aeoAåộ\u{212b}\u{300}-\u{328}\u{344}\u{345}αᾷ\u{1100}\u{1161}\u{11a8}가\u{915}\u{93c}\u{958}\u{b47}\u{b3e}]{0,8}") {
            prop_assert_eq!(compose(&text), text.nfc().collect::<String>());
        }
    }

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
