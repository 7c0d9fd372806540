//! Composes accents (NFC), so that equal-looking labels are equal.
//!
//! It joins the crate's parts, because its `nfc` also links the compatibility tables: 62 kB that
//! `hopq` has no room for.

use std::borrow::Cow;

use unicode_normalization::char::{
    canonical_combining_class, compose as join, decompose_canonical,
};

pub(crate) fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut parts = Vec::new();
    for letter in text.chars() {
        decompose_canonical(letter, |part| parts.push((canonical_combining_class(part), part)));
    }
    parts.split_mut(|part| part.0 == 0).for_each(|marks| marks.sort_by_key(|mark| mark.0));
    // The last letter of class 0, and the class of the last mark that was left after it.
    let (mut letters, mut base, mut last_class) = (Vec::new(), None::<usize>, None);
    for (class, part) in parts {
        if let Some(base) = base.filter(|_| last_class.is_none_or(|last| last < class))
            && let Some(joined) = join(letters[base], part)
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

#[cfg(all(test, feature = "cli"))]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(4000))]

        #[test]
        fn it_gives_what_the_crate_does(text in "[aeoAåộ\u{212b}\u{300}-\u{328}\u{344}\u{345}αᾷ\u{1100}\u{1161}\u{11a8}가\u{915}\u{93c}\u{958}\u{b47}\u{b3e}]{0,8}") {
            prop_assert_eq!(compose(&text), text.nfc().collect::<String>());
        }
    }
}
