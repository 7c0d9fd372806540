//! Turns a field into a label.

use std::borrow::Cow;

use super::fields::Field;
use super::{lines, number, spell};
use crate::error::Result;
use crate::label::Label;

/// What `look_up` finds for `field` among labels that are numbers, or that are text. Text is tried
/// as spelled, and then without the apostrophes that guard our own CSV.
pub(crate) fn find<T>(
    field: &Field,
    among_numbers: bool,
    look_up: impl Fn(Label) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let text = lines::utf8(&field.bytes)?;
    if among_numbers {
        return number::parse(field)?.map_or(Ok(None), |number| look_up(number.into()));
    }
    match (look_up(text.into())?, unguarded(text)) {
        (None, Cow::Owned(bare)) => look_up(Label::Text(&bare)),
        (found, _) => Ok(found),
    }
}

/// `text` without the apostrophes that keep a spreadsheet from running it.
pub(crate) fn unguarded(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let is_guard = |at: usize| spell::needs_guard(bytes[..at].last().copied(), &bytes[at + 1..]);
    if !memchr::memchr_iter(b'\'', bytes).any(is_guard) {
        return text.into();
    }
    let kept = text.char_indices().filter(|&(at, letter)| letter != '\'' || !is_guard(at));
    kept.map(|(_, letter)| letter).collect()
}
