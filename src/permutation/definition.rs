//! A puzzle as its author describes it, and the choice of its moves and of what counts as solved.

use std::str::FromStr;

use super::format::MAX_PUZZLE_MOVES;
use super::position::{MAX_POINTS, identity, is_permutation};
use super::scramble::PRIMES;
use crate::error::{Error, Problem, Result};
use crate::label::flaw;
use crate::message::{counted, grouped, quoted};

/// Bytes in the name of a move, and in a sequence that solutions use as one.
pub(super) const MAX_MOVE_NAME_BYTES: usize = 128;

/// What counts as one move of a solution.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Each power of a move: `A`, `A2`, `A2'` and `A'`, in that order.
    #[default]
    Turns,
    /// A move, and its inverse.
    Quarter,
    /// The moves alone.
    Given,
}

impl Metric {
    /// Every metric.
    pub const ALL: &[Self] = &[Self::Turns, Self::Quarter, Self::Given];

    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Turns => "turns",
            Self::Quarter => "quarter",
            Self::Given => "given",
        }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown =
            || format!("{} is no metric; they are turns, quarter and given", quoted(name));
        Self::ALL.iter().copied().find(|it| it.name() == name).ok_or_else(|| Error::bad(unknown()))
    }
}

/// The piece that a place has when the puzzle is solved.
#[derive(Debug, Clone, Copy)]
pub(super) struct HomePiece {
    /// Pieces of one number are alike.
    pub number: u16,
    pub twist: u16,
    /// Its twists that can be told apart: all the set's, or 1 if its twist is ignored.
    pub modulus: u16,
}

#[derive(Debug, Clone)]
pub(super) struct NamedSet {
    pub name: String,
    pub twists: u16,
    pub solved: Vec<HomePiece>,
}

/// What a move does to one set. Place `i` takes the piece of place `from[i]`, and adds `gains[i]`
/// to its twist.
#[derive(Debug, Clone)]
pub(super) struct SetMove {
    pub set: usize,
    pub from: Vec<u16>,
    pub gains: Vec<u16>,
}

#[derive(Debug, Clone)]
pub(super) enum Action {
    /// Any other set stays as it is.
    Listed(Vec<SetMove>),
    /// A scramble of other moves.
    Derived(String),
}

#[derive(Debug, Clone)]
pub(super) struct NamedMove {
    pub name: String,
    pub line: Option<u64>,
    pub action: Action,
}

/// A puzzle's pieces and moves, with the options that decide what is searched.
#[derive(Debug, Clone, Default)]
pub struct Definition {
    pub(super) name: Option<String>,
    /// What messages call its file.
    pub(super) file: Option<String>,
    pub(super) sets: Vec<NamedSet>,
    pub(super) moves: Vec<NamedMove>,
    pub(super) chosen_moves: Option<Vec<String>>,
    pub(super) metric: Metric,
    pub(super) any_orientation: bool,
}

impl Definition {
    /// A puzzle of distinct pieces with no twists, numbered from 0. A move's list says which
    /// place each place takes its piece from.
    pub fn from_permutations(
        moves: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[u32]>)>,
    ) -> Result<Self> {
        let mut definition = Self::default();
        for (name, list) in moves {
            let (name, list) = (name.into(), list.as_ref());
            if definition.sets.is_empty() {
                definition.add_set("", list.len(), 1, 0)?;
            }
            let from = list.iter().map(|&from| from.try_into().unwrap_or(u16::MAX)).collect();
            let part = definition.set_move(0, Some(from), None, 0).map_err(in_move(&name))?;
            definition.add_move(&name, None, Action::Listed(vec![part]))?;
        }
        Ok(definition)
    }

    /// Sets what its table calls the puzzle.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the moves that solutions may use, in order. Each is a name or any scramble, such as
    /// `R2`. By default they are all the moves but rotations of the whole puzzle.
    #[must_use]
    pub fn with_moves(self, moves: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { chosen_moves: Some(moves.into_iter().map(Into::into).collect()), ..self }
    }

    /// As [`with_moves`](Self::with_moves), from a list such as `U,R2,[R, U]`.
    #[must_use]
    pub fn with_move_list(self, list: &str) -> Self {
        let mut depth = 0;
        let moves = list.split(move |letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            letter == ',' && depth == 0
        });
        self.with_moves(moves.filter(|text| !text.trim().is_empty()))
    }

    /// Sets what counts as one move.
    #[must_use]
    pub fn with_metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Sets whether a position is solved however the puzzle is held. The rotations are the moves
    /// called `x`, `y` and `z`, and those whose names end in `v`.
    #[must_use]
    pub fn with_any_orientation(self, any_orientation: bool) -> Self {
        Self { any_orientation, ..self }
    }
}

/// What the readers of each notation share.
impl Definition {
    /// Adds a set of distinct pieces, numbered from `first`.
    pub(super) fn add_set(
        &mut self,
        name: &str,
        places: usize,
        twists: usize,
        first: u16,
    ) -> Result<()> {
        let points = |places: usize, twists: usize| {
            places.saturating_mul(if twists > 1 { twists.saturating_add(1) } else { 1 })
        };
        let earlier = self.sets.iter().map(|set| points(set.solved.len(), set.twists.into()));
        if places == 0 || twists == 0 {
            return Err(Error::bad("a set needs at least 1 piece, and at least 1 orientation"));
        } else if points(places, twists) > MAX_POINTS - earlier.sum::<usize>() {
            return Err(Error::bad(format!(
                "there are more pieces than the limit of {}, where a piece that can be twisted \
                 counts once more for each twist",
                grouped(MAX_POINTS as u64)
            )));
        } else if self.set_named(name).is_ok() {
            return Err(Error::bad(format!("the set {} is defined twice", quoted(name))));
        }
        let twists = twists as u16;
        let piece = |place| HomePiece { number: first + place, twist: 0, modulus: twists };
        let solved = (0..places as u16).map(piece).collect();
        self.sets.push(NamedSet { name: name.into(), twists, solved });
        Ok(())
    }

    pub(super) fn set_named(&self, name: &str) -> Result<usize> {
        match &self.sets[..] {
            // Cycles give their one set no name, so a mask may call it anything.
            [only] if only.name.is_empty() => Ok(0),
            sets => (sets.iter().position(|set| set.name == name))
                .ok_or_else(|| Error::bad(format!("there is no set {}", quoted(name)))),
        }
    }

    /// Fails unless a list of `found` items has one for each place of `set`.
    pub(super) fn require_places(&self, set: usize, found: usize) -> Result<()> {
        match self.sets[set].solved.len() {
            places if places == found => Ok(()),
            places => {
                let found = counted(found as u64, "number");
                Err(Error::bad(format!("the list has {found}, and its set has {places} places")))
            }
        }
    }

    /// A move of `set`, whose places `from` numbers from `first`.
    pub(super) fn set_move(
        &self,
        set: usize,
        from: Option<Vec<u16>>,
        gains: Option<Vec<u16>>,
        first: u16,
    ) -> Result<SetMove> {
        let (places, twists) = (self.sets[set].solved.len(), self.sets[set].twists);
        let from_zero = |from: Vec<u16>| from.iter().map(|it| it.wrapping_sub(first)).collect();
        let from = from.map_or_else(|| identity(places), from_zero);
        let gains = gains.unwrap_or_else(|| vec![0; places]);
        self.require_places(set, from.len()).and(self.require_places(set, gains.len()))?;
        if !is_permutation(&from) {
            let last = usize::from(first) + places - 1;
            return Err(Error::bad(format!(
                "the list needs each number from {first} to {last} once"
            )));
        }
        gains.iter().try_for_each(|&gain| require_twist(gain, twists))?;
        Ok(SetMove { set, from, gains })
    }

    pub(super) fn set_solved(&mut self, set: usize, solved: Vec<HomePiece>) -> Result<()> {
        self.require_places(set, solved.len())?;
        let twists = self.sets[set].twists;
        for &HomePiece { number, twist, modulus } in &solved {
            require_twist(twist, twists)?;
            let flaw = if !twists.is_multiple_of(modulus) {
                format!("has {modulus} orientations, which do not divide its set's {twists}")
            } else if solved.iter().any(|it| it.number == number && it.modulus != modulus) {
                "has its twist ignored at one place and not at another".into()
            } else {
                continue;
            };
            return Err(Error::bad(format!("piece {number} {flaw}")));
        }
        self.sets[set].solved = solved;
        Ok(())
    }

    pub(super) fn add_move(&mut self, name: &str, line: Option<u64>, action: Action) -> Result<()> {
        let flaw = if name.len() > MAX_MOVE_NAME_BYTES {
            format!("is longer than the limit of {MAX_MOVE_NAME_BYTES} bytes")
        } else if let Some(flaw) = flaw(name) {
            flaw.into()
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            "is not UTF-8".into()
        } else if name.contains(['(', ')', '[', ']', ',', ':'])
            || name.starts_with(PRIMES)
            || name.starts_with("//")
            || name.contains(['+', '/']) && name.starts_with(|it: char| it.is_ascii_digit())
            || name.eq_ignore_ascii_case("solved")
        {
            "would mean something else in a scramble or a position".into()
        } else if self.moves.iter().any(|earlier| earlier.name == name) {
            "is defined twice".into()
        } else if self.moves.len() == MAX_PUZZLE_MOVES {
            format!("is past the limit of {} moves", grouped(MAX_PUZZLE_MOVES as u64))
        } else {
            self.moves.push(NamedMove { name: name.into(), line, action });
            return Ok(());
        };
        Err(Error::bad(format!("the move {} {flaw}", quoted(name))))
    }
}

fn require_twist(twist: u16, twists: u16) -> Result<()> {
    if twist < twists {
        return Ok(());
    }
    Err(Error::bad(format!("the twist {twist} is not below its set's {twists} orientations")))
}

/// For `map_err`: lets `amend` add what it knows to each problem of bad input.
pub(super) fn amended(amend: impl Fn(&mut Problem)) -> impl Fn(Error) -> Error {
    move |mut error| {
        if let Error::BadInput(problems) = &mut error {
            problems.iter_mut().for_each(&amend);
        }
        error
    }
}

pub(super) fn on_line(line: u64) -> impl Fn(Error) -> Error {
    amended(move |problem| problem.line = problem.line.or(Some(line)))
}

pub(super) fn in_move(name: &str) -> impl Fn(Error) -> Error {
    amended(move |it| it.message = format!("in the move {}, {}", quoted(name), it.message))
}

/// Each line of `text` that has more than a comment, with its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let contents = lines.map(|line| line.split('#').next().unwrap_or(line).trim());
    (1..).zip(contents).filter(|(_, line)| !line.is_empty())
}
