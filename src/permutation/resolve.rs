//! Turns a definition and its options into permutations of points.

use std::cell::OnceCell;

use super::definition::{Action, Definition, MAX_MOVE_NAME_BYTES, Metric, NamedMove, NamedSet};
use super::definition::{SetMove, amended, in_move};
use super::format::{MAX_ORIENTATIONS, MAX_PUZZLE_MOVES, MoveList};
use super::position::{PieceSet, Pieces, Points, identity, inverse, then};
use super::scramble::{MAX_SCRAMBLE_NESTING, Vocabulary};
use crate::error::{Error, Problem, Result};
use crate::label::flaw;
use crate::limits::MAX_PUZZLE_NAME_BYTES;
use crate::message::{grouped, quoted};

/// A definition as positions and permutations of points.
pub(super) struct Resolved {
    pub name: String,
    pub pieces: Pieces,
    pub scramble_moves: MoveList,
    pub solution_moves: MoveList,
    /// Every way to hold the puzzle that counts as solved. The first changes nothing.
    pub orientations: Vec<Points>,
    /// The moves that solutions leave out for their names.
    pub rotation_names: Vec<String>,
}

impl Definition {
    pub(super) fn resolve(&self) -> Result<Resolved> {
        let name = self.name.clone().unwrap_or_else(|| "puzzle".into());
        if name.len() > MAX_PUZZLE_NAME_BYTES || flaw(&name).is_some() {
            return Err(Error::bad(format!(
                "{} cannot name a table: a name has 1 to {MAX_PUZZLE_NAME_BYTES} bytes, with no \
                 control character and no space at either end",
                quoted(name)
            )));
        } else if self.moves.is_empty() {
            return Err(Error::bad("the puzzle has no moves"));
        }
        let pieces = self.pieces();
        let scramble_moves = self.scramble_moves(&pieces)?;
        let (mut rotations, mut others): (Vec<_>, Vec<_>) =
            (0..self.moves.len()).partition(|&at| self.moves[at].is_rotation());
        if others.is_empty() && !self.any_orientation {
            // These are a group theorist's `x` and `y`.
            std::mem::swap(&mut rotations, &mut others);
        }
        // A derived move that repeats a listed one is the one to leave out.
        others.sort_by_key(|&at| matches!(self.moves[at].action, Action::Derived(_)));
        let names = |moves: &[usize]| moves.iter().map(|&at| self.moves[at].name.clone()).collect();
        let chosen: Vec<_> = self.chosen_moves.clone().unwrap_or_else(|| names(&others));
        let permutation = |at: usize| Ok(&scramble_moves.permutations[at][..]);
        let (points, all) = (pieces.solved.len(), &scramble_moves.names);
        let vocabulary = Vocabulary { points, names: all, permutation: &permutation };
        let solution_moves = self.solution_moves(&chosen, vocabulary)?;

        let mut orientations = vec![identity(points)];
        if self.any_orientation {
            let rotations = rotations.iter().map(|&at| &scramble_moves.permutations[at]);
            close_under(&rotations.collect::<Vec<_>>(), &mut orientations)?;
        }
        let rotation_names = if self.chosen_moves.is_none() { names(&rotations) } else { vec![] };
        Ok(Resolved { name, pieces, scramble_moves, solution_moves, orientations, rotation_names })
    }

    fn pieces(&self) -> Pieces {
        let mut pieces = Pieces::default();
        for NamedSet { twists, solved, .. } in &self.sets {
            let stickers = if solved.iter().any(|piece| piece.modulus > 1) { *twists } else { 0 };
            let (twists, stickers) = (usize::from(*twists), stickers.into());
            let set = PieceSet { places: solved.len(), twists, stickers };
            let (start, mut points) = (pieces.solved.len(), vec![0; set.width()]);
            for piece in solved {
                pieces.numbers.extend(std::iter::repeat_n(piece.number, set.width()));
                pieces.moduli.extend(std::iter::repeat_n(piece.modulus, set.width()));
                let first = solved.iter().take_while(|it| it.number != piece.number).count();
                pieces.put(&mut points, start + first * set.width(), piece.twist.into());
                pieces.solved.extend(&points);
            }
            pieces.sets.push(set);
        }
        pieces
    }

    fn scramble_moves(&self, pieces: &Pieces) -> Result<MoveList> {
        let names: Vec<_> = self.moves.iter().map(|it| it.name.clone()).collect();
        let known = vec![OnceCell::new(); names.len()];
        let moves = MoveResolver { moves: &self.moves, pieces, names: &names, known };
        let permutations = (0..names.len()).map(|at| moves.permutation(at, 0).map(Vec::from));
        Ok(MoveList { permutations: permutations.collect::<Result<_>>()?, names })
    }

    fn solution_moves(&self, chosen: &[String], vocabulary: Vocabulary) -> Result<MoveList> {
        let (mut moves, still) = (MoveList::default(), identity(vocabulary.points));
        for text in chosen.iter().map(|text| text.trim()) {
            let permutation = vocabulary.parse(text)?;
            if text.len() > MAX_MOVE_NAME_BYTES || flaw(text).is_some() || text.contains("//") {
                return Err(Error::bad(format!("{} cannot be a move of solutions", quoted(text))));
            }
            let is_one_word = vocabulary.names.iter().any(|it| it == text) || !text.contains(' ');
            if !is_one_word && !text.starts_with(['(', '[']) {
                let problem =
                    Problem::new(format!("{} may be several moves, or one", quoted(text)))
                        .set(
                            "moves",
                            text.split_whitespace().collect::<Vec<_>>().join(","),
                            "for several",
                        )
                        .set("moves", format!("({text})"), "for one");
                return Err(problem.into());
            }
            for (suffix, power) in self.metric.powers(permutation, text)? {
                if power == still || moves.permutations.contains(&power) {
                    continue;
                }
                // The square of `F1` must not be read back as a move `F12`.
                let name = Some(format!("{text}{suffix}"))
                    .filter(|name| vocabulary.parse(name).is_ok_and(|read| read == power));
                moves.names.push(name.unwrap_or_else(|| format!("({text}){suffix}")));
                moves.permutations.push(power);
            }
            if moves.names.len() > MAX_PUZZLE_MOVES {
                return Err(too_many_moves("solutions would have more moves".into()));
            }
        }
        if moves.names.is_empty() {
            let problem = Problem::new("no move that solutions may use changes anything");
            return Err(problem.set("moves", "A,B,...", "to name those that do").into());
        }
        Ok(moves)
    }
}

impl Metric {
    /// The powers of the move `name` that count as one, each with what follows the name.
    fn powers(self, permutation: Points, name: &str) -> Result<Vec<(String, Points)>> {
        let (undone, mut powers) = (inverse(&permutation), vec![permutation]);
        while self != Self::Given && powers[powers.len() - 1] != undone {
            if powers.len() == MAX_PUZZLE_MOVES {
                return Err(too_many_moves(format!("the move {} has more powers", quoted(name))));
            }
            let next = then(&powers[powers.len() - 1], &powers[0]);
            powers.push(if self == Self::Turns { next } else { undone.clone() });
        }
        let order = powers.len() + 1;
        let suffix = |power: usize| match (power, order - power) {
            (1, _) => String::new(),
            (_, 1) => "'".into(),
            (_, back) if back < power => format!("{back}'"),
            _ => power.to_string(),
        };
        Ok((1..order).map(suffix).zip(powers).collect())
    }
}

fn too_many_moves(subject: String) -> Error {
    Problem::new(format!("{subject} than the limit of {}", grouped(MAX_PUZZLE_MOVES as u64)))
        .set("metric", "quarter", "to count only each move and its inverse")
        .into()
}

/// Adds to `orientations` all that `rotations` make of them.
fn close_under(rotations: &[&Points], orientations: &mut Vec<Points>) -> Result<()> {
    let mut done = 0;
    while let Some(held) = orientations.get(done).cloned() {
        for turned in rotations.iter().map(|rotation| then(&held, rotation)) {
            if !orientations.contains(&turned) {
                orientations.push(turned);
            }
        }
        done += 1;
        if rotations.is_empty() || orientations.len() > MAX_ORIENTATIONS {
            return Err(Error::bad(format!(
                "any orientation needs rotations that hold the puzzle in 2 to {MAX_ORIENTATIONS} \
                 ways: moves called `x`, `y` or `z`, or whose names end in `v`"
            )));
        }
    }
    Ok(())
}

impl NamedMove {
    fn is_rotation(&self) -> bool {
        let is_named_so = |name: &str| {
            let stem = name.trim_end_matches(|it: char| it == '\'' || it.is_ascii_digit());
            matches!(stem, "x" | "y" | "z") || name.trim_end_matches('\'').ends_with('v')
        };
        let are_rotations = |text: &str| text.split_whitespace().all(is_named_so);
        is_named_so(&self.name) || matches!(&self.action, Action::Derived(it) if are_rotations(it))
    }
}

/// Works out each move once, and those that it is derived from first.
struct MoveResolver<'a> {
    moves: &'a [NamedMove],
    pieces: &'a Pieces,
    names: &'a [String],
    known: Vec<OnceCell<Points>>,
}

impl MoveResolver<'_> {
    fn permutation(&self, at: usize, depth: usize) -> Result<&[u16]> {
        if let Some(known) = self.known[at].get() {
            return Ok(known);
        }
        let (NamedMove { name, line, action }, points) =
            (&self.moves[at], self.pieces.solved.len());
        let permutation = match action {
            Action::Listed(parts) => Ok(self.listed(parts)),
            Action::Derived(_) if depth == MAX_SCRAMBLE_NESTING => Err(Error::bad(format!(
                "it is defined by way of itself, or of more than {MAX_SCRAMBLE_NESTING} others in turn"
            ))),
            Action::Derived(text) => {
                let permutation = |other| self.permutation(other, depth + 1);
                Vocabulary { points, names: self.names, permutation: &permutation }.parse(text)
            }
        };
        let placed = |error| amended(|problem| problem.line = *line)(in_move(name)(error));
        let permutation =
            permutation.map_err(|error| if depth == 0 { placed(error) } else { error })?;
        Ok(self.known[at].get_or_init(|| permutation))
    }

    fn listed(&self, parts: &[SetMove]) -> Points {
        let mut permutation = identity(self.pieces.solved.len());
        for (number, (set, places)) in self.pieces.places().enumerate() {
            let Some(part) = parts.iter().find(|part| part.set == number) else { continue };
            let places: Vec<_> = places.collect();
            for ((&to, &from), &gain) in places.iter().zip(&part.from).zip(&part.gains) {
                let from = places[usize::from(from)];
                permutation[to] = from as u16;
                for sticker in 0..set.stickers {
                    let turned = (sticker + usize::from(gain)) % set.stickers;
                    permutation[to + 1 + sticker] = (from + 1 + turned) as u16;
                }
            }
        }
        permutation
    }
}
