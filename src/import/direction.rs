//! Which ways edges go: what a column's name and cells say, and what the edges themselves show.

use hashbrown::HashSet;

use super::head::{bad_line, is_any};
use crate::error::{Problem, Result};
use crate::memory;
use crate::message::quoted;
use crate::text::header::words_of;
use crate::text::number;

/// With fewer edges than this, it means little that none has a way back.
pub(super) const FEWEST_EDGES: usize = 10;
/// A network is taken to list its ways back if one edge in this many has one.
const ONE_BACK_IN: usize = 50;

/// Words in the name of a column that holds the cost of the way back, and in that of its partner.
const BACK_WORDS: &str = "reverse reversed rev back backward backwards bwd ba rcost revcost";
const FORWARD_WORDS: &str = "forward forwards fwd ab ft";
/// Words in the name of a column that is true for an edge that goes both ways.
const TWO_WAY_WORDS: &str = "bidirectional bidirected bidir twoway both bothways undirected biway \
    symmetric mutual reciprocal";
const OTHER_WORDS: &str = "dir direction directions directed directional directionality oneway \
    unidirectional reversible";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Ways {
    Forward,
    Backward,
    Both,
}

/// What a column of directions means by true, and by a blank.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Convention {
    /// True is one way, and a blank both ways, as in OpenStreetMap.
    OneWay,
    /// True and a blank are one way, as in GMNS and Gephi.
    Directed,
    /// True is both ways, as in GTFS.
    TwoWay,
}

impl Convention {
    /// That of a column that the user chose.
    pub(super) fn of(name: &str) -> Self {
        if has_word(name, TWO_WAY_WORDS) { Self::TwoWay } else { Self::OneWay }
    }

    pub(super) fn ways(self, cell: &[u8]) -> Option<Ways> {
        // In `oneway`, some maps write `F` for forward and others for false.
        let is_letter = |letter| self != Self::OneWay && is_any(cell, letter);
        let is_true = is_any(cell, "1 1.0 true yes") || is_letter("t");
        let is_false = is_any(cell, "0 0.0 false no") || is_letter("f");
        let is_blank = cell.is_empty() || number::is_missing(cell);
        match self {
            Self::TwoWay if is_true => Some(Ways::Both),
            Self::TwoWay => is_false.then_some(Ways::Forward),
            Self::Directed if is_blank => Some(Ways::Forward),
            _ if is_true || is_any(cell, "ft directed") => Some(Ways::Forward),
            _ if is_false || is_blank || is_any(cell, "b undirected mutual") => Some(Ways::Both),
            _ => is_any(cell, "-1 -1.0 tf").then_some(Ways::Backward),
        }
    }

    pub(super) fn read(self, cell: &[u8], column: &str) -> Result<Ways> {
        self.ways(cell).ok_or_else(|| {
            let (cell, column) = (quoted(cell), quoted(column));
            let flaw = format!("{cell} is no direction; {column} needs one such as `1` or `0`");
            overruled(Problem::new(flaw)).into()
        })
    }
}

/// Whether `name` has a word of `list`, perhaps written as two, as in `two_way`.
fn has_word(name: &str, list: &str) -> bool {
    let words = words_of(name.as_bytes());
    words.iter().any(|word| is_any(word, list))
        || words.windows(2).any(|two| two[1].len() > 2 && is_any(two.concat(), list))
}

pub(super) fn speaks_of_direction(name: &str) -> bool {
    [BACK_WORDS, TWO_WAY_WORDS, OTHER_WORDS].iter().any(|list| has_word(name, list))
}

pub(super) fn speaks_of_way_back(name: &str) -> bool {
    has_word(name, BACK_WORDS)
}

/// Whether `back` is `forward` for the way back, as `time_ba` is `time_ab`. `TF` marks a way back
/// only beside `FT`, as in ArcGIS.
pub(super) fn is_way_back_of(back: &str, forward: &str) -> bool {
    let without = |name: &str, list| {
        Vec::from_iter(words_of(name.as_bytes()).into_iter().filter(|word| !is_any(word, list)))
    };
    let mark = if has_word(forward, "ft") { "tf" } else { BACK_WORDS };
    has_word(back, mark) && without(back, mark) == without(forward, FORWARD_WORDS)
}

/// Whether a way is open at this `cost`. A blank, a negative number or `inf` closes it.
pub(super) fn is_open(cost: &[u8]) -> Result<bool> {
    match number::decimal(cost) {
        _ if cost.is_empty() || number::is_missing(cost) => Ok(false),
        Some(cost) => Ok((0.0..f64::INFINITY).contains(&cost)),
        None => bad_line(cost, "a cost, or a blank for a way that is closed"),
    }
}

/// `doubt` about a column, with the options that set the column aside.
pub(super) fn overruled(doubt: Problem) -> Problem {
    doubt
        .pass("directed", "if each edge goes one way, whatever it says")
        .pass("undirected", "if each goes both ways")
}

/// `doubt`, with the options that settle the direction of a whole file.
pub(super) fn question(doubt: Problem) -> Problem {
    doubt
        .pass("undirected", "if each edge goes both ways")
        .pass("directed", "if each goes only from its source to its target")
}

/// How many of the distinct `edges` have a way back, and how many there are. Loops do not count.
/// It stops early once `enough` have one.
fn ways_back(edges: impl Iterator<Item = [u32; 2]>, enough: usize) -> Result<(usize, usize)> {
    let key = |from: u32, to: u32| u64::from(from) << 32 | u64::from(to);
    let (mut seen, mut found) = (HashSet::new(), 0);
    for [from, to] in edges.filter(|[from, to]| from != to) {
        seen.try_reserve(1).map_err(|_| memory::refused(20 * seen.len() as u64))?;
        if seen.insert(key(from, to)) && seen.contains(&key(to, from)) {
            found += 2;
            if found >= enough {
                break;
            }
        }
    }
    Ok((found, seen.len()))
}

/// Whether `edges` may be those of a two-way network, each listed once.
pub(super) fn may_be_listed_once(edges: impl ExactSizeIterator<Item = [u32; 2]>) -> Result<bool> {
    let enough = edges.len().div_ceil(ONE_BACK_IN);
    let (found, distinct) = ways_back(edges, enough)?;
    Ok(distinct >= FEWEST_EDGES && ONE_BACK_IN * found < distinct)
}

pub(super) fn all_have_ways_back(edges: impl Iterator<Item = [u32; 2]>) -> Result<bool> {
    ways_back(edges, usize::MAX).map(|(found, distinct)| found == distinct)
}
