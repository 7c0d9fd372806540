//! The built-in puzzles: the rules of those that are graphs, and the definitions of the others.

mod dslr;
mod primes;

use std::{fmt, str::FromStr};

use crate::error::{Error, Result};
use crate::format::header::DefaultAnswer;
use crate::graph::Graph;
use crate::graph::moves::Moves;
use crate::graph::rules::Rules;
use crate::label::{LabelList, TextList};
use crate::message::quoted;
use crate::permutation::{Definition, PermutationPuzzle};

/// A built-in puzzle, parsed from its name.
///
/// The names are `primes-1` to `primes-7` and `dslr-1` to `dslr-6`, by number of digits. Plain
/// `primes` and `dslr` have four. `2x2x2`, `cross`, `pyraminx` and `skewb` are
/// [permutation puzzles](crate::permutation).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Puzzle(Family);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Primes { digits: u32 },
    Dslr { digits: u32 },
    Twisty(&'static Twisty),
}

/// A built-in permutation puzzle.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Twisty {
    name: &'static str,
    definition: &'static str,
    /// Those of solutions, a letter each.
    moves: &'static str,
    any_orientation: bool,
    states: usize,
}

static TWISTY: [Twisty; 4] = [
    Twisty {
        name: "2x2x2",
        definition: include_str!("../../data/puzzles/2x2x2.tws"),
        moves: "URF",
        any_orientation: true,
        states: 3_674_160,
    },
    Twisty {
        name: "cross",
        definition: include_str!("../../data/puzzles/cross.tws"),
        moves: "URFDLB",
        any_orientation: false,
        states: 190_080,
    },
    Twisty {
        name: "pyraminx",
        definition: include_str!("../../data/puzzles/pyraminx.tws"),
        moves: "ULRB",
        any_orientation: false,
        states: 933_120,
    },
    Twisty {
        name: "skewb",
        definition: include_str!("../../data/puzzles/skewb.tws"),
        moves: "URLB",
        any_orientation: true,
        states: 3_149_280,
    },
];

/// A puzzle whose states are known, and whose moves are not listed.
pub(crate) struct RuledStates {
    pub labels: LabelList,
    /// Ascending. Empty if moves have no names.
    pub names: TextList,
    pub default_answer: DefaultAnswer,
    pub rules: Box<dyn Rules>,
}

impl Puzzle {
    /// The names of the built-in puzzles, in words.
    pub const NAMES: &str =
        "primes, dslr, primes-1 to primes-7, dslr-1 to dslr-6, 2x2x2, cross, pyraminx and skewb";

    /// Its states and moves.
    ///
    /// # Panics
    ///
    /// If memory is refused or it is a permutation puzzle, which [`try_graph`](Self::try_graph) gives as an error.
    pub fn graph(self) -> Graph {
        self.try_graph().expect("it is a graph, and there is memory for it")
    }

    /// Its states and moves, if there is memory for them: about 80 MB for the largest.
    ///
    /// ```
    /// let graph = "primes".parse::<hoptable::Puzzle>()?.try_graph()?;
    /// assert_eq!(graph.states().len(), 1061);
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn try_graph(self) -> Result<Graph> {
        let RuledStates { labels, names, default_answer, rules } = self.definition()?;
        let moves = Moves::of_rules(&*rules)?;
        Ok(Graph { puzzle: self.to_string(), labels, names, moves, weights: None, default_answer })
    }

    pub(crate) fn definition(self) -> Result<RuledStates> {
        match self.0 {
            Family::Primes { digits } => primes::definition(digits),
            Family::Dslr { digits } => dslr::definition(digits),
            Family::Twisty(_) => Err(Error::bad(format!(
                "{self} is a permutation puzzle, which has one table and no graph of its own"
            ))),
        }
    }

    /// Whether it is a permutation puzzle, and so has no graph.
    pub(crate) fn is_permutation(self) -> bool {
        matches!(self.0, Family::Twisty(_))
    }

    /// The permutation puzzle that it is, if it is one.
    pub fn permutations(self) -> Option<Result<PermutationPuzzle>> {
        let Family::Twisty(twisty) = self.0 else { return None };
        Some(Definition::parse(twisty.definition).and_then(|definition| {
            let moves = twisty.moves.chars().map(String::from);
            definition.with_moves(moves).with_any_orientation(twisty.any_orientation).puzzle()
        }))
    }

    /// The number of its states. It builds nothing.
    pub fn state_count(self) -> usize {
        match self.0 {
            Family::Primes { digits } => primes::COUNTS[digits as usize - 1],
            Family::Dslr { digits } => 10usize.pow(digits),
            Family::Twisty(twisty) => twisty.states,
        }
    }

    /// Whether `name`, which is no puzzle, was more likely meant as one than as a file.
    pub(crate) fn is_misspelled(name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let starts = ["prime", "dslr", "2x2", "cross", "pyra", "skewb"];
        starts.iter().any(|start| name.starts_with(start)) && !name.contains(['.', '/', '\\'])
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (family, digits) = name.split_once('-').unwrap_or((name, "4"));
        let family = match (family, digits.as_bytes()) {
            ("primes", &[digit @ b'1'..=b'7']) => {
                Some(Family::Primes { digits: (digit - b'0').into() })
            }
            ("dslr", &[digit @ b'1'..=b'6']) => {
                Some(Family::Dslr { digits: (digit - b'0').into() })
            }
            _ => TWISTY.iter().find(|twisty| twisty.name == name).map(Family::Twisty),
        };
        let unknown = || format!("{} is no puzzle; there are {}", quoted(name), Self::NAMES);
        family.map(Self).ok_or_else(|| Error::bad(unknown()))
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Family::Primes { digits } => write!(f, "primes-{digits}"),
            Family::Dslr { digits } => write!(f, "dslr-{digits}"),
            Family::Twisty(twisty) => f.write_str(twisty.name),
        }
    }
}
