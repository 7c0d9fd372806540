//! Positions, the permutations that move them, and their text.
//!
//! Each place of a puzzle has a point, and one more for each sticker that shows its twist. A
//! position gives each point a colour, so twists and pieces that are alike need no arithmetic.

use std::fmt::Write;

use crate::error::{Error, Result};
use crate::message::{counted, quoted};

/// Pieces in a puzzle, where each counts once more for each of its twists.
pub(crate) const MAX_POINTS: usize = 2048;

/// A value for each point: its colour in a position, or in a permutation the point that it takes from.
pub(crate) type Points = Vec<u16>;

pub(crate) fn identity(points: usize) -> Points {
    (0..points as u16).collect()
}

/// What `permutation` makes of `first`, which is a position or an earlier permutation.
pub(crate) fn then(first: &[u16], permutation: &[u16]) -> Points {
    permutation.iter().map(|&from| first[usize::from(from)]).collect()
}

/// As `then`, with no allocation.
#[inline]
pub(crate) fn then_into(first: &[u16], permutation: &[u16], result: &mut [u16]) {
    result.iter_mut().zip(permutation).for_each(|(to, &from)| *to = first[usize::from(from)]);
}

pub(crate) fn inverse(permutation: &[u16]) -> Points {
    let mut inverse = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(to, &from)| inverse[usize::from(from)] = to);
    inverse
}

/// Whether `list` has each number below its length.
pub(crate) fn is_permutation(list: &[u16]) -> bool {
    let mut is_unseen = vec![true; list.len()];
    list.iter().all(|&item| is_unseen.get_mut(usize::from(item)).is_some_and(std::mem::take))
}

/// The change of colours that turns `from` into `to`, if there is one. It is a list by colour.
pub(crate) fn recolouring(from: &[u16], to: &[u16]) -> Option<Points> {
    let mut colours = identity(from.len());
    from.iter().zip(to).for_each(|(&old, &new)| colours[usize::from(old)] = new);
    (then(&colours, from) == to).then_some(colours)
}

/// Places whose pieces never leave them for another set's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PieceSet {
    pub places: usize,
    pub twists: usize,
    /// As many as the twists, or none if no twist matters.
    pub stickers: usize,
}

impl PieceSet {
    /// The points of one place.
    pub(crate) fn width(self) -> usize {
        1 + self.stickers
    }
}

/// A puzzle's pieces. The colour of a piece is the point of the first place that it has when solved.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pieces {
    pub sets: Vec<PieceSet>,
    pub solved: Points,
    /// By colour: what the definition calls the piece.
    pub numbers: Points,
    /// By colour: the twists of the piece that can be told apart.
    pub moduli: Points,
}

impl Pieces {
    /// Each set, with the point of each of its places.
    pub(crate) fn places(
        &self,
    ) -> impl Iterator<Item = (PieceSet, impl Iterator<Item = usize> + Clone + use<>)> {
        self.sets.iter().scan(0, |end, &set| {
            let start = std::mem::replace(end, *end + set.places * set.width());
            Some((set, (start..*end).step_by(set.width())))
        })
    }

    /// Gives the `points` of one place the piece of this `colour`.
    pub(crate) fn put(&self, points: &mut [u16], colour: usize, twist: usize) {
        let modulus = usize::from(self.moduli[colour]).max(1);
        points[0] = colour as u16;
        for (sticker, point) in points[1..].iter_mut().enumerate() {
            *point = (colour + 1 + (sticker + twist) % modulus) as u16;
        }
    }

    /// Whether `text` is meant as a position, and not as a scramble.
    pub(crate) fn is_position(&self, text: &str) -> bool {
        let is_sign = |letter: char| matches!(letter, ',' | '+' | '/');
        text.starts_with(|letter: char| letter.is_ascii_digit())
            && text
                .chars()
                .all(|letter| letter.is_ascii_digit() || letter == ' ' || is_sign(letter))
            && (text.contains(is_sign) || matches!(self.sets[..], [PieceSet { places: 1, .. }]))
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Points> {
        let bad = |flaw: String| Error::bad(format!("the position {} {flaw}", quoted(text)));
        let sets = text.split('/').count();
        if sets != self.sets.len() {
            let (found, needed) = (counted(sets as u64, "set"), self.sets.len());
            return Err(bad(format!(
                "has {found} of pieces, and needs {needed}, with `/` between"
            )));
        }
        let mut position = vec![0; self.solved.len()];
        let mut unplaced = vec![0u16; self.solved.len()];
        self.solved.iter().for_each(|&colour| unplaced[usize::from(colour)] += 1);
        for ((set, places), list) in self.places().zip(text.split('/')) {
            let pieces = list.split(',').count();
            if pieces != set.places {
                let found = counted(pieces as u64, "piece");
                return Err(bad(format!("has {found} for a set of {}", set.places)));
            }
            for (point, piece) in places.clone().zip(list.split(',')) {
                let (number, twist) = piece.split_once('+').unwrap_or((piece, "0"));
                let number = number.trim().parse().ok();
                let colour = places.clone().find(|&home| Some(self.numbers[home]) == number);
                let twist = twist.trim().parse().ok().filter(|&twist| twist < set.twists);
                let (Some(colour), Some(twist)) = (colour, twist) else {
                    let part = if colour.is_none() { "piece" } else { "twist" };
                    return Err(bad(format!("has {}, but there is no such {part}", quoted(piece))));
                };
                let too_often = || bad(format!("has piece {} too often", self.numbers[colour]));
                unplaced[colour] = unplaced[colour].checked_sub(1).ok_or_else(too_often)?;
                self.put(&mut position[point..][..set.width()], colour, twist);
            }
        }
        Ok(position)
    }

    /// Appends the text of `position`, whose colours are below its length.
    pub(crate) fn spell(&self, position: &[u16], text: &mut String) {
        for (set, places) in self.places() {
            for point in places {
                let colour = position[point];
                push_number(text, self.numbers[usize::from(colour)]);
                if set.stickers > 0 && position[point + 1] > colour + 1 {
                    text.push('+');
                    push_number(text, position[point + 1] - colour - 1);
                }
                text.push(',');
            }
            text.pop();
            text.push('/');
        }
        text.pop();
    }
}

#[inline]
fn push_number(text: &mut String, number: u16) {
    match char::from_digit(number.into(), 10) {
        Some(digit) => text.push(digit),
        None => drop(write!(text, "{number}")),
    }
}
