//! What the names in a row say: whether it is a header, and which of its columns are the ends.

use super::columns::plain_name;
use super::fields::{self, Field, Separator};
use super::{ColumnChoice, number};
use crate::error::{Error, Problem, Result};
use crate::message::{counted, quoted};

/// Names for the two ends, in their usual pairs. The first three can mean nothing else.
const END_NAMES: [[&str; 2]; 7] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["start", "end"],
    ["origin", "destination"],
    ["begin", "goal"],
    ["orig", "dest"],
];
const PLAIN_PAIRS: usize = 3;
/// What may follow the name of an end, as in `FromNodeId` or `start_word`.
const SUFFIXES: [&str; 6] = ["id", "node", "vertex", "state", "word", "prime"];
const WEIGHT_NAMES: [&str; 6] = ["weight", "weights", "cost", "length", "distance", "w"];
/// Words that make a name that of a time or a coordinate, as in `start_time` or `lat1`.
const MEASURE_WORDS: &str = "time timestamp ts datetime date year month week day hour minute \
    minutes min second seconds sec ms at valid effective km mile miles lat latitude lon lng long \
    longitude easting northing elevation x y z";
pub(crate) const MOVE_NAME: &str = "move";
/// Past this many columns, names are not compared two by two.
const PAIRED_COLUMNS: usize = 64;

/// Why a header is refused below more titles than `MAX_TITLE_LINES` allows.
pub(crate) const LATE_HEADER: &str = "this looks like a header, past the limit of 100 lines for \
    titles and their header; start each title with `#`";

/// The columns of a source and a target, counted from 0.
pub(crate) type Ends = [usize; 2];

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

    /// Whether `line` fills these columns. Under a header it is then a row, whatever it starts with.
    /// Prose does not: it has a space after its `#` and after a separator, as in `# a, b`.
    pub(crate) fn are_filled_by(&self, line: &[u8], separator: Separator) -> bool {
        let is_prose = |at: usize| line[at..].starts_with(&[separator.byte(), b' ']);
        let is_comment = match fields::trim(line) {
            [b'#', b' ' | b'\t' | b'#', ..] if separator == Separator::Blanks => true,
            [b'#', b' ' | b'#', ..] => fields::outside_quotes(line).any(is_prose),
            _ => false,
        };
        !is_comment
            && (self.count == usize::MAX || fields::cells(line, separator).count() >= self.count)
            && self.pick(line, &fields::of(line, separator)).is_ok()
    }

    /// The source and the target in the `fields` of `line`.
    #[inline]
    pub(crate) fn pick<'a, 'b>(
        &self,
        line: &[u8],
        fields: &'a [Field<'b>],
    ) -> Result<[&'a Field<'b>; 2]> {
        let filled = |column: usize| fields.get(column).filter(|field| !field.bytes.is_empty());
        match (filled(self.source), filled(self.target)) {
            (Some(source), Some(target)) if fields.len() <= self.count => Ok([source, target]),
            _ => Err(self.misfit(line, fields.len())),
        }
    }

    #[cold]
    fn misfit(&self, line: &[u8], found: usize) -> Error {
        let (line, expected) = (quoted(line), self.count);
        if found <= expected {
            return Error::bad(format!(
                "{line} lacks a source or a target; give both on each line"
            ));
        }
        let problem = Problem::new(format!(
            "{line} has {}, not {expected}; quote any value that has a separator in it",
            counted(found as u64, "field")
        ));
        match expected {
            2 => problem.set("columns", "S,T", "to choose two, if there is no header").into(),
            _ => problem.into(),
        }
    }
}

/// What makes a row look like a header, the surest sign first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    /// It has the names that the user chose, or names such as `from` and `to`.
    Known,
    /// Two names differ only as ends do: `stop1,stop2`, or `from_stop,to_stop`.
    Paired,
    /// pandas' own names, `0,1`.
    Counted,
    /// Its first two fields are words.
    Words,
}

impl Sign {
    /// The surest sign that `names` are a header, and the columns that show it.
    pub(super) fn of(names: &[Field], choice: Option<&ColumnChoice>) -> Option<(Self, Ends)> {
        let (known, paired) = (known_pairs(names), paired_names(names));
        let mut left = (usize::from(has_index(names))..).filter(|&column| {
            names.len() < 3 || !names.get(column).is_some_and(|name| names_no_end(&name.bytes))
        });
        let ends = match choice {
            Some(choice) => choice.ends(names).ok()?,
            None => *known.first().or(paired.first()).unwrap_or(&[left.next()?, left.next()?]),
        };
        let (source, target) = (names.get(ends[0])?, names.get(ends[1])?);
        let is_reversed = usual_pair(source, 1).is_some() || usual_pair(target, 0).is_some();
        let are_words = is_word(source) && is_word(target) && source != target;
        let sign = if !known.is_empty() || choice.is_some_and(ColumnChoice::needs_header) {
            Self::Known
        } else if paired.contains(&ends) || are_words && only_count(names) {
            Self::Paired
        } else if only_count(names) {
            Self::Counted
        } else if are_words && !is_reversed {
            Self::Words
        } else {
            return None;
        };
        Some((sign, ends))
    }

    /// Whether it makes a header of names that are no labels, above numbers or above text.
    pub(super) fn stands_over(self, numbers: bool) -> bool {
        match self {
            Self::Known | Self::Paired => true,
            Self::Counted => !numbers,
            Self::Words => numbers,
        }
    }
}

/// Whether the first column is a data frame's index.
pub(crate) fn has_index(names: &[Field]) -> bool {
    let is_index = |name: &Field| {
        name.bytes.is_empty() || ["unnamed0", "index"].contains(&&*plain_name(&name.bytes))
    };
    names.len() > 2 && is_index(&names[0])
}

/// Whether `names` only count the columns, as pandas' `0,1` and R's `V1,V2` do.
pub(crate) fn only_count(names: &[Field]) -> bool {
    let names = &names[usize::from(has_index(names))..];
    [("", 0), ("V", 1), ("col", 0), ("col", 1), ("column", 0), ("Column", 1)].into_iter().any(
        |(stem, first)| {
            (first..).zip(names).all(|(place, name)| {
                name.bytes.strip_prefix(stem.as_bytes()).and_then(number::plain) == Some(place)
            })
        },
    )
}

/// The words of a name in lower case. `fromStop_id2` has four, and `BATime` two.
pub(crate) fn words_of(name: &[u8]) -> Vec<String> {
    let starts_word = |&at: &usize| {
        let (last, next) = (name[at - 1], name[at]);
        let ends_capitals = name.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        next.is_ascii() && !next.is_ascii_alphanumeric()
            || last.is_ascii_digit() != next.is_ascii_digit()
            || next.is_ascii_uppercase() && (last.is_ascii_lowercase() || ends_capitals)
    };
    let starts = (1..name.len()).filter(starts_word);
    let bounds: Vec<_> = [0].into_iter().chain(starts).chain([name.len()]).collect();
    let words = bounds.windows(2).map(|pair| plain_name(&name[pair[0]..pair[1]]));
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether `name` is that of a weight or of a move. `w` may be a vertex, as in `v,w`.
pub(super) fn names_no_end(name: &[u8]) -> bool {
    names_weights(name) && name.len() > 1 || plain_name(name) == MOVE_NAME
}

/// Whether `word` is a name for the source (`side` 0) or the target (1).
pub(super) fn is_end_word(word: &str, side: usize) -> bool {
    END_NAMES.iter().any(|names| names[side] == word)
}

pub(crate) fn names_weights(name: &[u8]) -> bool {
    WEIGHT_NAMES.contains(&&*plain_name(name))
}

/// The usual pair of names in which `name` is the source (`side` 0) or the target (1).
pub(super) fn usual_pair(name: &Field, side: usize) -> Option<usize> {
    let name = plain_name(&name.bytes);
    let stem = SUFFIXES.iter().fold(&*name, |stem, end| stem.strip_suffix(end).unwrap_or(stem));
    END_NAMES.iter().position(|names| names[side] == stem)
}

/// Whether `line` could be a header wherever it stands.
pub(crate) fn names_both_ends(line: &[u8]) -> bool {
    !known_pairs(&fields::of(line, Separator::detect(line))).is_empty()
}

/// The pairs of columns that have well-known names for a source and a target.
pub(crate) fn known_pairs(names: &[Field]) -> Vec<Ends> {
    // Past a few of each, the header is in doubt whatever the rest are.
    let columns = |side| {
        (0..names.len()).filter(move |&column| usual_pair(&names[column], side).is_some()).take(8)
    };
    let mut pairs: Vec<_> =
        columns(0).flat_map(|source| columns(1).map(move |target| [source, target])).collect();
    // In `from,to,source`, the two names that go together are the ones meant.
    let go_together =
        |&[source, target]: &Ends| usual_pair(&names[source], 0) == usual_pair(&names[target], 1);
    if pairs.iter().any(go_together) {
        pairs.retain(go_together);
    }
    pairs
}

/// The pairs of columns whose names differ only as ends do, the leftmost first.
fn paired_names(names: &[Field]) -> Vec<Ends> {
    let words = |name: &Field| if is_word(name) { words_of(&name.bytes) } else { Vec::new() };
    let words: Vec<_> = names.iter().take(PAIRED_COLUMNS).map(words).collect();
    let are_paired = |&[source, target]: &Ends| {
        let (one, other) = (&words[source], &words[target]);
        let mut unlike = one.iter().zip(other).enumerate().filter(|(_, (a, b))| a != b);
        let (Some((place, (a, b))), None) = (unlike.next(), unlike.next()) else { return false };
        one.len() == other.len()
            && match [&**a, &**b] {
                pair if one.len() == 1 => pair == ["u", "v"],
                // `a1,a2` are squares of a board.
                ["1", "2"] | ["a", "b"] if place > 0 => one[0].len() > 1 && source < target,
                ["a", "b"] | ["i", "j"] | ["init", "term"] => one[1] == "node",
                [a, b] => is_end_word(a, 0) && is_end_word(b, 1),
            }
    };
    let pairs = (0..words.len()).flat_map(|last| (0..last).map(move |first| [first, last]));
    pairs.flat_map(|[first, last]| [[first, last], [last, first]]).filter(are_paired).collect()
}

/// Every pair of `names` for the ends, less those of times and coordinates. A pair that can mean
/// nothing else, such as `from,to`, rules out those that are not well known.
pub(crate) fn named_pairs(names: &[Field]) -> Vec<Ends> {
    let mut pairs = known_pairs(names);
    let is_plain = |ends: &Ends| usual_pair(&names[ends[0]], 0) < Some(PLAIN_PAIRS);
    if !pairs.iter().any(is_plain) {
        let is_measure = |word: &String| {
            MEASURE_WORDS.split(' ').any(|known| known == word) || names_weights(word.as_bytes())
        };
        for ends in paired_names(names) {
            if !pairs.contains(&ends) && !words_of(&names[ends[0]].bytes).iter().any(is_measure) {
                pairs.push(ends);
            }
        }
    }
    pairs
}

fn is_word(field: &Field) -> bool {
    let short = field.bytes.len() <= 2 || !number::resembles(&field.bytes);
    let text = str::from_utf8(&field.bytes).unwrap_or_default();
    short && text.starts_with(char::is_alphabetic) && !text.contains(char::is_control)
}
