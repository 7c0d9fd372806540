//! Reads a table's index: labels, move names and each state's incoming moves.

use std::ops::Range;

use super::cell::Packing;
use super::header::{Header, LabelKind};
use super::layout::Layout;
use crate::error::Damage;
use crate::label::{self, Label};

/// Little-endian `u32`s at any alignment.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a>(&'a [[u8; 4]]);

impl<'a> Words<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    #[inline(always)]
    pub(crate) fn at(self, place: usize) -> u32 {
        u32::from_le_bytes(self.0[place])
    }

    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = u32> + 'a {
        self.0.iter().map(|word| u32::from_le_bytes(*word))
    }

    /// The range from one word to the next.
    #[inline(always)]
    fn span(self, place: usize) -> Range<usize> {
        self.at(place) as usize..self.at(place + 1) as usize
    }

    fn steps(self) -> impl Iterator<Item = (u32, u32)> + 'a {
        self.iter().zip(self.iter().skip(1))
    }

    /// Whether the words cut `0..end` into consecutive ranges.
    fn cuts(self, end: usize) -> bool {
        self.at(0) == 0
            && self.at(self.0.len() - 1) as usize == end
            && self.steps().fold(true, |ordered, (low, high)| ordered & (low <= high))
    }

    fn all_below(self, end: u32) -> bool {
        // With no early exit, this vectorises; it runs at every start of `hopq`.
        self.iter().fold(true, |below, word| below & (word < end))
    }
}

/// A list of texts, stored end to end.
#[derive(Clone, Copy)]
pub(crate) struct Texts<'a> {
    bounds: Words<'a>,
    bytes: &'a [u8],
}

impl<'a> Texts<'a> {
    pub(crate) fn len(self) -> usize {
        self.bounds.0.len() - 1
    }

    #[inline]
    pub(crate) fn bytes(self, place: usize) -> &'a [u8] {
        &self.bytes[self.bounds.span(place)]
    }

    /// Opening has refused any text that is not UTF-8.
    pub(crate) fn text(self, place: usize) -> &'a str {
        str::from_utf8(self.bytes(place)).unwrap_or_default()
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).map(move |place| self.text(place))
    }

    /// Whether all the texts are allowed as labels, distinct and ascending.
    fn are_sound(self) -> bool {
        self.bounds.cuts(self.bytes.len())
            && self.iter().all(|text| label::flaw(text).is_none())
            && (1..self.len()).all(|place| self.bytes(place - 1) < self.bytes(place))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Labels<'a> {
    Numbers(&'a [[u8; 8]]),
    Texts(Texts<'a>),
}

impl<'a> Labels<'a> {
    #[inline]
    pub(crate) fn at(self, state: usize) -> Label<'a> {
        match self {
            Self::Numbers(numbers) => Label::Number(u64::from_le_bytes(numbers[state])),
            Self::Texts(texts) => Label::Text(texts.text(state)),
        }
    }

    fn are_sound(self) -> bool {
        match self {
            Self::Numbers(numbers) => {
                numbers.is_sorted_by(|a, b| u64::from_le_bytes(*a) < u64::from_le_bytes(*b))
            }
            Self::Texts(texts) => texts.are_sound(),
        }
    }
}

/// A view of the index. Moves are numbered by their place in the lists of incoming moves.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    pub labels: Labels<'a>,
    pub names: Texts<'a>,
    first_incoming: Words<'a>,
    /// For each move, the state that it leaves.
    pub origins: Words<'a>,
    /// For each move, its place in the move order of the state that it leaves.
    pub ranks: Words<'a>,
    /// For each move, its place in `names`. Empty if there are no names.
    pub move_names: Words<'a>,
}

impl<'a> Index<'a> {
    /// `file` has the length that `layout` gives.
    #[inline]
    pub(super) fn new(file: &'a [u8], header: &Header, layout: &Layout) -> Self {
        let words = |range: &Range<usize>| Words::new(&file[range.clone()]);
        let texts = |bounds, text: &Range<usize>| Texts {
            bounds: words(bounds),
            bytes: &file[text.clone()],
        };
        Self {
            labels: match header.label_kind {
                LabelKind::Number => Labels::Numbers(file[layout.labels.clone()].as_chunks().0),
                _ => Labels::Texts(texts(&layout.labels, &layout.label_text)),
            },
            names: texts(&layout.name_bounds, &layout.name_text),
            first_incoming: words(&layout.first_incoming),
            origins: words(&layout.origins),
            ranks: words(&layout.ranks),
            move_names: words(&layout.move_names),
        }
    }

    /// Checks all that the other methods rely on to stay in bounds.
    pub(super) fn check(&self, header: &Header) -> Result<(), Damage> {
        let require = |holds: bool, rule| holds.then_some(()).ok_or(Damage::Malformed(rule));
        require(self.labels.are_sound(), "its labels are not allowed, or out of order")?;
        require(self.names.are_sound(), "its move names are not allowed, or out of order")?;
        require(self.first_incoming.cuts(header.moves as usize), "its lists of moves overlap")?;
        require(self.origins.all_below(header.states), "a move leaves no known state")?;
        require(self.move_names.all_below(header.names), "a move has no known name")?;
        let most = self.first_incoming.steps().fold(0, |most, (low, high)| most.max(high - low));
        require(Packing::slot_bits_for(most) == header.slot_bits, "its slots have the wrong width")
    }

    /// The moves that end at `state`.
    #[inline(always)]
    pub(crate) fn incoming(&self, state: usize) -> Range<usize> {
        self.first_incoming.span(state)
    }

    /// The move in `slot` of the list of `state`.
    #[inline(always)]
    pub(crate) fn move_in(&self, state: u32, slot: u32) -> Result<usize, Damage> {
        let moves = self.incoming(state as usize);
        let number = moves.start + slot as usize;
        if number < moves.end { Ok(number) } else { Err(Damage::Malformed("a cell names no move")) }
    }
}
