//! Decides whether a first row is a header, and picks the source and the target out of those below.

use super::fields::{Field, Separator};
use super::{ColumnChoice, number};
use crate::error::{Result, TextError};

/// Names for the two columns, in their usual pairs.
const NAMES: [[&str; 2]; 7] = [
    ["source", "target"],
    ["from", "to"],
    ["start", "end"],
    ["src", "dst"],
    ["origin", "destination"],
    ["begin", "goal"],
    ["orig", "dest"],
];
/// What may follow a name, as in `FromNodeId` or `start_word`.
const SUFFIXES: [&str; 6] = ["id", "node", "vertex", "state", "word", "prime"];
/// Past this many columns, names are not compared two by two.
const PAIRED_COLUMNS: usize = 64;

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
        let (sources, targets) = (find(fields, 0), find(fields, 1));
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
            [(source, target)] => {
                Ok(Some(Self { source: source.0, target: target.0, count: fields.len() }))
            }
            _ => Err(TextError::UnclearHeader.into()),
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
        let (found, expected) = (fields.len(), self.count);
        match (filled(self.source), filled(self.target)) {
            _ if found > expected => {
                Err(TextError::ExtraFields { line: line.into(), found, expected }.into())
            }
            (Some(source), Some(target)) => Ok([source, target]),
            _ => Err(TextError::MissingEnd { line: line.into() }.into()),
        }
    }
}

/// What makes a row look like a header, the surest sign first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    /// It has the names that the user chose, or names such as `from` and `to`. Titles may stand
    /// above such a header.
    Known,
    /// Two names differ only as ends do: `stop1,stop2`, or `from_stop,to_stop`.
    Paired,
    /// pandas' own names, `0,1`.
    Counted,
    /// Its first two fields are words.
    Words,
}

/// A row that may be a header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Header {
    pub columns: Columns,
    pub sign: Sign,
}

impl Header {
    /// What `fields` would say as a header, or `None` if nothing in them looks like one.
    pub(crate) fn read(fields: &[Field], choice: Option<&ColumnChoice>) -> Result<Option<Self>> {
        // A data frame's index has no name.
        let first = usize::from(fields.first().is_some_and(|field| field.bytes.is_empty()));
        let at = |[source, target]: [usize; 2], sign| {
            Some(Self { columns: Columns { source, target, count: fields.len() }, sign })
        };
        if let Some(choice) = choice {
            let Ok(places) = choice.resolve(fields) else { return Ok(None) };
            let ends = [places[0], places[1]];
            let Some(pair) =
                ends.iter().map(|&end| fields.get(end).cloned()).collect::<Option<Vec<_>>>()
            else {
                return Ok(None);
            };
            let is_known = choice.needs_header() || !matches!(Columns::named(fields), Ok(None));
            let sign =
                if is_known { Some(Sign::Known) } else { weak_sign(&pair, &fields[first..]) };
            return Ok(sign.and_then(|sign| at(ends, sign)));
        }
        if let Some(columns) = Columns::named(fields)? {
            return Ok(Some(Self { columns, sign: Sign::Known }));
        }
        if let Some(ends) = paired_columns(fields, first) {
            return Ok(at(ends, Sign::Paired));
        }
        let pair = fields.get(first..first + 2).unwrap_or_default();
        Ok(weak_sign(pair, &fields[first..]).and_then(|sign| at([first, first + 1], sign)))
    }

    /// Whether it is a header, given that the labels below are numbers or not, and that its own
    /// names are not among them.
    pub(crate) fn stands_over(&self, numbers: bool) -> bool {
        match self.sign {
            Sign::Known | Sign::Paired => true,
            Sign::Counted => !numbers,
            Sign::Words => numbers,
        }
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

/// The columns that have the names of one side, each with the place of its name in `NAMES`.
fn find(fields: &[Field], side: usize) -> Vec<(usize, usize)> {
    let place = |field: &Field| {
        let name = plain_name(&field.bytes);
        let stem = SUFFIXES.iter().fold(&*name, |stem, end| stem.strip_suffix(end).unwrap_or(stem));
        NAMES.iter().position(|names| names[side] == stem)
    };
    fields.iter().enumerate().filter_map(|(column, field)| Some((column, place(field)?))).collect()
}

/// The sign of a `pair` of fields, in a row that has `all` of them but its index.
fn weak_sign(pair: &[Field], all: &[Field]) -> Option<Sign> {
    let counts =
        |(field, place): (&Field, u64)| number::plain_prefix(&field.bytes) == Some((place, &[]));
    if are_numbered_names(pair) {
        Some(Sign::Paired)
    } else if all.len() >= 2 && all.iter().zip(0..).all(counts) {
        Some(Sign::Counted)
    } else {
        are_other_names(pair).then_some(Sign::Words)
    }
}

/// The only two columns whose names are a pair, or the first two if theirs are.
fn paired_columns(fields: &[Field], first: usize) -> Option<[usize; 2]> {
    let fields = &fields[..fields.len().min(PAIRED_COLUMNS)];
    let all = (0..fields.len()).flat_map(|one| (0..fields.len()).map(move |other| [one, other]));
    // Only names such as `from_stop` say which end they are. Numbered ones go by their order.
    let is_ordered = |&[one, other]: &[usize; 2]| {
        let name = &fields[one].bytes;
        one < other || !(name.ends_with(b"_a") || name.last().is_some_and(u8::is_ascii_digit))
    };
    let is_pair = |&[one, other]: &[usize; 2]| are_paired(&fields[one], &fields[other]);
    let pairs: Vec<_> = all.filter(is_ordered).filter(is_pair).collect();
    let leading = pairs.iter().find(|pair| pair[0].max(pair[1]) == first + 1);
    leading.or(pairs.first().filter(|_| pairs.len() == 1)).copied()
}

fn are_paired(source: &Field, target: &Field) -> bool {
    if !is_name(source) || !is_name(target) {
        return false;
    }
    let (one, other) = (source.bytes.to_ascii_lowercase(), target.bytes.to_ascii_lowercase());
    let stem = |[ending, other_ending]: [&str; 2]| {
        one.strip_suffix(ending.as_bytes())
            .filter(|&stem| other.strip_suffix(other_ending.as_bytes()) == Some(stem))
    };
    let rest = |[start, other_start]: [&str; 2]| {
        one.strip_prefix(start.as_bytes())
            .filter(|&rest| other.strip_prefix(other_start.as_bytes()) == Some(rest))
    };
    let is_gap = |byte: &u8| b"_ .-".contains(byte);
    // R calls its columns `V1,V2`, but `a1,a2` are squares of a board.
    stem(["1", "2"]).is_some_and(|stem| stem.len() > 1 || *source.bytes == *b"V1")
        || stem(["0", "1"]).is_some_and(|stem| stem == b"col" || stem == b"column")
        || stem(["_a", "_b"]).is_some()
        || NAMES.into_iter().any(|names| {
            stem(names).is_some_and(|stem| stem.last().is_some_and(is_gap))
                || rest(names).is_some_and(|rest| rest.first().is_some_and(is_gap))
        })
}

fn is_name(field: &Field) -> bool {
    let short = field.bytes.len() <= 2 || !number::resembles(&field.bytes);
    let text = str::from_utf8(&field.bytes).unwrap_or_default();
    short && text.starts_with(char::is_alphabetic) && !text.contains(char::is_control)
}

/// Whether two fields above numbers can only be the names of a source and a target, in that order.
pub(crate) fn are_other_names(pair: &[Field]) -> bool {
    let [source, target] = pair else { return false };
    let reversed = !find(&pair[..1], 1).is_empty() || !find(&pair[1..], 0).is_empty();
    is_name(source) && is_name(target) && source != target && !reversed
}

/// Whether two fields are one name for either end, as in `word1,word2`.
pub(crate) fn are_numbered_names(pair: &[Field]) -> bool {
    matches!(pair, [source, target] if are_paired(source, target))
}
