//! Recognises a header row, and picks the source and the target out of the rows below it.

use super::fields::{Field, Separator};
use super::number;
use crate::error::{Error, Result};
use crate::message::{counted, quoted};

/// Names for the two columns, in their usual pairs.
const NAMES: [(&str, &str); 7] = [
    ("source", "target"),
    ("from", "to"),
    ("start", "end"),
    ("src", "dst"),
    ("origin", "destination"),
    ("begin", "goal"),
    ("orig", "dest"),
];
/// What may follow a name, as in `FromNodeId` or `start_word`.
const SUFFIXES: [&str; 6] = ["id", "node", "vertex", "state", "word", "prime"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Columns {
    pub source: usize,
    pub target: usize,
    /// How many there are in all.
    pub count: usize,
}

impl Columns {
    /// Those of a file with no header.
    pub(crate) const PAIR: Self = Self { source: 0, target: 1, count: 2 };

    /// The columns that `fields` names, if it names both.
    pub(crate) fn named(fields: &[Field]) -> Result<Option<Self>> {
        let (sources, targets) = (find(fields, |names| names.0), find(fields, |names| names.1));
        let mut choices = Vec::new();
        // Past a few of each, the header is in doubt whatever the rest are.
        for source in sources.iter().take(8) {
            choices.extend(targets.iter().take(8).map(|target| (source, target)));
        }
        // In `from,to,source`, the two names that go together are the ones meant.
        if choices.len() > 1 && choices.iter().any(|(source, target)| source.1 == target.1) {
            choices.retain(|(source, target)| source.1 == target.1);
        }
        match choices[..] {
            [] => Ok(None),
            [(source, target)] => Ok(Some(Self { source: source.0, target: target.0, count: fields.len() })),
            _ => Err(Error::Invalid(
                "the header names more than one source or target column; rename all but one of each".into(),
            )),
        }
    }

    /// The source and the target in the `fields` of `line`.
    #[inline]
    pub(crate) fn pick<'a, 'b>(
        &self,
        line: &[u8],
        fields: &'a [Field<'b>],
    ) -> Result<[&'a Field<'b>; 2]> {
        let filled = |column: usize| fields.get(column).filter(|field| !field.bytes.is_empty());
        let problem = match (filled(self.source), filled(self.target)) {
            _ if fields.len() > self.count => format!(
                "has {}, not {}; quote any value that has a separator in it, and name the columns \
                 in a header such as `source,target,note`",
                counted(fields.len() as u64, "field"),
                self.count
            ),
            (Some(source), Some(target)) => return Ok([source, target]),
            _ => "lacks a source or a target; give both on each line".into(),
        };
        Err(Error::Invalid(format!("{} {problem}", quoted(line))))
    }
}

/// Whether a line that names both columns may yet be a title, such as `Moves from start to end`.
pub(crate) fn may_be_sentence(separator: Separator, fields: usize) -> bool {
    separator == Separator::Blanks && fields > 2
}

/// A column's name in lower case, without spaces and punctuation.
pub(crate) fn plain_name(name: &[u8]) -> String {
    let letters = name.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

/// The columns that have one side's names, each with the place of its name in `NAMES`.
fn find(
    fields: &[Field],
    side: fn(&(&'static str, &'static str)) -> &'static str,
) -> Vec<(usize, usize)> {
    let place = |field: &Field| {
        let name = plain_name(&field.bytes);
        let stem = SUFFIXES.iter().fold(&*name, |stem, end| stem.strip_suffix(end).unwrap_or(stem));
        NAMES.iter().position(|names| side(names) == stem)
    };
    fields.iter().enumerate().filter_map(|(column, field)| Some((column, place(field)?))).collect()
}

/// Whether two fields above numbers can only be the names of a source and a target, in that order.
pub(crate) fn are_other_names(pair: &[Field]) -> bool {
    let is_name = |field: &Field| {
        let short = field.bytes.len() <= 2 || !number::resembles(&field.bytes);
        let text = str::from_utf8(&field.bytes).unwrap_or_default();
        short && text.starts_with(char::is_alphabetic) && !text.contains(char::is_control)
    };
    let [source, target] = pair else { return false };
    let reversed = !find(&pair[..1], |names| names.1).is_empty()
        || !find(&pair[1..], |names| names.0).is_empty();
    is_name(source) && is_name(target) && source != target && !reversed
}

/// Whether two fields are one name numbered 1 and 2, as in `word1,word2`.
pub(crate) fn are_numbered_names(pair: &[Field]) -> bool {
    let [source, target] = pair else { return false };
    let stem = source.bytes.strip_suffix(b"1").filter(|stem| stem.len() > 1);
    stem.is_some() && stem == target.bytes.strip_suffix(b"2") && are_other_names(pair)
}
