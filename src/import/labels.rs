//! Decides whether a graph's labels are numbers or text, and looks for slips among them.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashMap};
use unicode_normalization::UnicodeNormalization;

use super::report::{Notes, at};
use crate::error::Result;
use crate::graph::GraphBuilder;
use crate::label::Label;
use crate::memory;
use crate::message::quoted;
use crate::text::fields::Field;
use crate::text::number;

/// Unlike `NA`, `nan` and `None`, these are seldom names. Paths would join through them.
const SURELY_MISSING: [&str; 5] = ["NULL", "NaN", "<NA>", "N/A", "\\N"];

fn all(builder: &GraphBuilder) -> impl ExactSizeIterator<Item = Label<'_>> + Clone {
    (0..builder.state_count()).map(|state| builder.label(state))
}

pub(super) fn has_text(builder: &GraphBuilder) -> bool {
    all(builder).any(|label| matches!(label, Label::Text(_)))
}

/// By state: its number, if some labels are text but each is a program's spelling of a number, such
/// as `7.0`. Zeros in front make text. Two labels become one only where one has an exponent, as in
/// `1e+05`: R and Excel write some of a column so.
pub(super) fn as_numbers(builder: &GraphBuilder) -> Result<Option<Vec<u64>>> {
    let is_number = |label| match label {
        Label::Text(text) => {
            (text.starts_with(|first| matches!(first, '1'..='9' | '１'..='９'))
                || matches!(text.as_bytes(), [b'0', b'.' | b',', ..]))
                && loose_number(label).is_some()
        }
        Label::Number(_) => true,
    };
    let without_exponent = |label: Label| match label {
        Label::Text(text) if text.contains(['e', 'E']) => None,
        _ => loose_number(label),
    };
    if !has_text(builder)
        || !all(builder).all(is_number)
        || first_repeat(builder, without_exponent)?.is_some()
    {
        return Ok(None);
    }
    memory::collect(all(builder).map(|label| loose_number(label).unwrap_or(0))).map(Some)
}

/// Looks for slips among labels that stay text. They `are_open` to question in a file that has no
/// format to mark them. `lines` has the first line of each.
pub(super) fn review(
    builder: &GraphBuilder,
    lines: &[u64],
    are_open: bool,
    notes: &mut Notes,
) -> Result<()> {
    if !has_text(builder) {
        return Ok(());
    }
    let name = |state: usize| quoted(builder.label(state).to_string());
    let find = |fits: &dyn Fn(&str) -> bool| {
        all(builder).position(|label| matches!(label, Label::Text(text) if fits(text)))
    };
    let is_stray = |text: &str| loose_number(text.into()).is_none() && text.parse::<i64>().is_err();
    let numbers = all(builder).filter_map(loose_number).count();
    let others = all(builder).filter(|&label| matches!(label, Label::Text(text) if is_stray(text)));
    let are_missing = others.clone().all(|label| number::is_missing(label.to_string().as_bytes()));
    // `1.033` may be a number with its thousands marked.
    let are_unclear =
        others.clone().all(|label| number::parse(&quoted_field(&label.to_string())).is_err());
    let is_among_numbers = numbers > others.count() || numbers > 0 && (are_missing || are_unclear);
    let doubt = if !are_open {
        None
    } else if let Some(state) = find(&is_stray).filter(|_| is_among_numbers) {
        let what = if are_missing { "a missing value" } else { "a slip" };
        Some((state, format!("{} among numbers may be {what}; mend its rows", name(state))))
    } else if let Some(state) = find(&|text| SURELY_MISSING.contains(&text)) {
        Some((state, format!("{} may be a missing value; mend its rows", name(state))))
    } else if let Some([other, state]) = first_repeat(builder, loose_number)? {
        let doubt = format!("{} and {} are the same number", name(state), name(other));
        let question = at(lines[state], doubt).set("labels", "number", "to make them one state");
        notes.ask(question.set("labels", "text", "to keep them apart"));
        None
    } else {
        find(&|text| may_have_comment(text, builder)).map(|state| {
            (state, format!("the `#` in {} may start a comment; remove any", name(state)))
        })
    };
    if let Some((state, doubt)) = doubt {
        notes.ask(at(lines[state], doubt).set("labels", "text", "if it is a label"));
    }
    if let Some([other, state]) = first_repeat(builder, |label| Some(without_slips(label)))? {
        let twins = format!("{} and {} are two states", name(state), name(other));
        notes.warnings.push(at(lines[state], twins + "; spell them alike if they are one"));
    }
    Ok(())
}

/// Whether `text` is another label with a `#` before it or a remark after it. `Room #3` is not.
fn may_have_comment(text: &str, builder: &GraphBuilder) -> bool {
    match (text.strip_prefix("# "), text.split_once(" #")) {
        (Some(rest), _) => builder.has(rest.trim_start()),
        (_, Some((label, remark))) => {
            let is_prose = remark.starts_with(' ') && remark.len() > 3;
            remark.trim_start().starts_with(char::is_alphabetic)
                && (is_prose || builder.has(label.trim_end()))
        }
        _ => false,
    }
}

/// The number that `label` would be in a query.
fn loose_number(label: Label) -> Option<u64> {
    match label {
        Label::Number(number) => Some(number),
        Label::Text(text) if text.starts_with(|letter: char| letter.is_ascii_alphabetic()) => None,
        Label::Text(text) => number::parse(&quoted_field(text)).ok()?,
    }
}

fn quoted_field(text: &str) -> Field<'_> {
    Field { bytes: text.as_bytes().into(), quoted: true }
}

/// `label` without what a slip of the hand would change: case, width and a final full stop.
fn without_slips(label: Label) -> String {
    let text = match label {
        Label::Number(number) => return number.to_string(),
        Label::Text(text) => text.trim_end_matches('.'),
    };
    if text.is_ascii() { text.into() } else { text.nfkc().collect::<Cow<str>>() }.to_lowercase()
}

/// The first two states that have one key. Only the keys' hashes are held.
fn first_repeat<K: Hash + Eq>(
    builder: &GraphBuilder,
    key: impl Fn(Label) -> Option<K>,
) -> Result<Option<[usize; 2]>> {
    let (mut seen, hasher) = (HashMap::new(), DefaultHashBuilder::default());
    for state in 0..builder.state_count() {
        let Some(own) = key(builder.label(state)) else { continue };
        seen.try_reserve(1).map_err(|_| memory::refused(32 * state as u64))?;
        let other = seen.insert(hasher.hash_one(&own), state);
        if let Some(other) = other.filter(|&other| key(builder.label(other)) == Some(own)) {
            return Ok(Some([other, state]));
        }
    }
    Ok(None)
}
