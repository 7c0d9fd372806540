//! Reads a table's index: roots, labels, move names and each state's list of moves.

use std::ops::Range;

use super::cell::Packing;
use super::header::{GUIDE_STEP, Header};
use super::layout::Layout;
use super::packed::{Packed, words};
use crate::error::Damage;
use crate::label::{self, LabelKind, Labels, TextList, Texts};
use crate::limits::MAX_DECIMALS;
use crate::weight::Scale;

pub(crate) const BAD_LABELS: Damage =
    Damage::Malformed("its labels are not allowed, or out of order");
pub(crate) const BAD_NAMES: Damage =
    Damage::Malformed("its move names are not allowed, or out of order");
pub(crate) const BAD_LISTS: Damage = Damage::Malformed("its lists of moves overlap");
pub(crate) const BAD_MOVE: Damage = Damage::Malformed("a move has no known state or name");
pub(crate) const BAD_HUBS: Damage = Damage::Malformed("its hub lists overlap, or are out of order");
pub(crate) const BAD_WEIGHT: Damage = Damage::Malformed("a weight is too large");
pub(crate) const BAD_SLOT: Damage = Damage::Malformed("a cell names no move");

/// A list of moves for each state, end to end. A move's number is its place among them all.
#[derive(Clone, Copy)]
pub(crate) struct MoveLists<'a> {
    /// Where each list starts, and where the last one ends.
    pub first: &'a [[u8; 4]],
    /// For each move, the state at its other end.
    pub ends: Packed<'a>,
    /// For each move, the number of its name, or 0 if moves have no names.
    pub names: Packed<'a>,
    /// For each move, its weight in units. Empty if moves have no weights.
    pub weights: &'a [[u8; 8]],
    pub scale: Scale,
}

impl MoveLists<'_> {
    /// The numbers of the moves in the list of `state`.
    #[inline(always)]
    pub(crate) fn of(&self, state: usize) -> Range<usize> {
        let first = |at: usize| u32::from_le_bytes(self.first[at]) as usize;
        first(state)..first(state + 1)
    }

    /// What a move adds to the cost of a path.
    #[inline(always)]
    pub(crate) fn cost(&self, number: usize) -> u64 {
        self.weights.get(number).map_or(1, |units| self.scale.cost(u64::from_le_bytes(*units)))
    }
}

/// A view of the index. Its methods stay in bounds once `check` has passed.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    /// Ascending. Empty in a whole table.
    pub roots: &'a [[u8; 4]],
    pub labels: Labels<'a>,
    pub names: Texts<'a>,
    /// What a slot counts in, so each move here leads towards the root. In rows of targets they are a
    /// state's outgoing moves, in move order. Otherwise they are its incoming ones.
    pub lists: MoveLists<'a>,
    /// For each incoming move, its place in the move order of the state that it leaves.
    pub ranks: Packed<'a>,
}

impl<'a> Index<'a> {
    /// `file` has the length that `layout` gives.
    #[inline]
    pub(crate) fn new(file: &'a [u8], header: &Header, layout: &Layout) -> Self {
        let words = |range: &Range<usize>| file[range.clone()].as_chunks().0;
        let packed = |range: &Range<usize>, width| {
            Packed::new(&file[range.start..], width, header.moves as usize)
        };
        let texts = |bounds, text: &Range<usize>, folded| Texts {
            bounds: words(bounds),
            joined: &file[text.clone()],
            folded,
        };
        Self {
            roots: words(&layout.roots),
            labels: match header.label_kind {
                LabelKind::Number => Labels::Numbers(file[layout.labels.clone()].as_chunks().0),
                kind => Labels::Texts(texts(
                    &layout.labels,
                    &layout.label_text,
                    kind == LabelKind::Folded,
                )),
            },
            names: texts(&layout.name_bounds, &layout.name_text, false),
            lists: MoveLists {
                first: words(&layout.first),
                ends: packed(&layout.ends, layout.widths.end),
                names: packed(&layout.move_names, layout.widths.name),
                weights: file[layout.weights.clone()].as_chunks().0,
                scale: header.scale(),
            },
            ranks: packed(&layout.ranks, layout.widths.rank),
        }
    }

    /// Checks the roots and the move names, which are few however many the states are.
    pub(crate) fn check_small_parts(&self) -> Result<(), Damage> {
        let ascending = are_states(self.roots, self.labels.len());
        require(ascending, Damage::Malformed("its roots are not states, or out of order"))?;
        require(are_sound(self.names), BAD_NAMES)
    }

    /// Checks all the rest.
    pub(crate) fn check(&self, header: &Header) -> Result<(), Damage> {
        let labels_are_sound = match self.labels {
            Labels::Numbers(numbers) => {
                numbers.is_sorted_by(|a, b| u64::from_le_bytes(*a) < u64::from_le_bytes(*b))
            }
            Labels::Texts(texts) => are_sound(texts),
        };
        require(labels_are_sound, BAD_LABELS)?;
        let MoveLists { first, ends, names, .. } = self.lists;
        require(cuts(first, header.moves as usize), BAD_LISTS)?;
        require(ends.all_below(header.states) && names.all_below(header.names), BAD_MOVE)?;
        let longest = steps(first).fold(0, |most, (low, high)| most.max(high - low));
        let fits = Packing::slot_bits_for(longest) == header.slot_bits;
        require(fits || header.has_hubs(), Damage::Malformed("its slots have the wrong width"))?;
        if header.weights.is_some() { self.check_weights(header) } else { Ok(()) }
    }

    /// With too few free bits, a path's free moves would spill over into its weight.
    fn check_weights(&self, header: &Header) -> Result<(), Damage> {
        let (lists, max_units) = (self.lists, header.max_units());
        let mut has_free_move = vec![false; self.labels.len()];
        for state in 0..self.labels.len() {
            for number in lists.of(state) {
                let units = u64::from_le_bytes(lists.weights[number]);
                require(units <= max_units, BAD_WEIGHT)?;
                if units == 0 {
                    let (_, from) =
                        header.direction().orient((state, lists.ends.at(number) as usize));
                    has_free_move[from] = true;
                }
            }
        }
        let most_free = has_free_move.into_iter().filter(|&has| has).count();
        let fits = usize::BITS - most_free.leading_zeros() == lists.scale.free_bits;
        require(fits, Damage::Malformed("its count of free moves has the wrong width"))
    }
}

/// A view of the parts that version 4 adds to the index. In earlier versions all are empty.
#[derive(Clone, Copy)]
pub(crate) struct RoadIndex<'a> {
    pub zones: &'a [[u8; 4]],
    pub cost_decimals: &'a [[u8; 4]],
    pub cost_names: Texts<'a>,
    /// The first entry of each hub list, and the end of the last.
    pub list_bounds: &'a [[u8; 4]],
}

impl<'a> RoadIndex<'a> {
    #[inline]
    pub(crate) fn new(file: &'a [u8], layout: &Layout) -> Self {
        let words = |range: &Range<usize>| file[range.clone()].as_chunks().0;
        let (bounds, joined) = (words(&layout.cost_bounds), &file[layout.cost_text.clone()]);
        Self {
            zones: words(&layout.zones),
            cost_decimals: words(&layout.cost_decimals),
            cost_names: Texts { bounds, joined, folded: false },
            list_bounds: words(&layout.list_bounds),
        }
    }

    /// Checks the zones, and the names and decimals of the second costs.
    pub(crate) fn check_small_parts(&self, header: &Header) -> Result<(), Damage> {
        let ascending = are_states(self.zones, header.states as usize);
        require(ascending, Damage::Malformed("its zones are not states, or out of order"))?;
        let names = self.cost_names;
        let is_new = |place| (0..place).all(|earlier| names.bytes(earlier) != names.bytes(place));
        let are_sound = header.version() < 4
            || (are_allowed(names)
                && (0..names.len()).all(is_new)
                && words(self.cost_decimals).all(|decimals| decimals <= MAX_DECIMALS));
        require(are_sound, Damage::Malformed("a second cost has a bad name or bad decimals"))
    }

    /// Checks the bounds of the hub lists.
    pub(crate) fn check(&self, header: &Header) -> Result<(), Damage> {
        require(
            !header.has_hubs() || cuts(self.list_bounds, header.roads.entries as usize),
            BAD_HUBS,
        )
    }
}

/// The two parts of the guide to `labels`: its numbers or bounds, and its text.
pub(crate) fn guide_to(labels: Labels) -> [Vec<u8>; 2] {
    let states = (0..labels.len()).step_by(GUIDE_STEP);
    match labels {
        Labels::Numbers(numbers) => [states.flat_map(|state| numbers[state]).collect(), Vec::new()],
        Labels::Texts(texts) => {
            let guide: TextList = states.map(|state| texts.text(state)).collect();
            [guide.view().bounds.as_flattened().into(), guide.view().joined.into()]
        }
    }
}

pub(crate) fn require(holds: bool, damage: Damage) -> Result<(), Damage> {
    holds.then_some(()).ok_or(damage)
}

/// Whether all the texts are allowed as labels, distinct and ascending.
fn are_sound(texts: Texts) -> bool {
    are_allowed(texts) && (1..texts.len()).all(|place| texts.bytes(place - 1) < texts.bytes(place))
}

fn are_allowed(texts: Texts) -> bool {
    cuts(texts.bounds, texts.joined.len()) && texts.iter().all(|text| label::flaw(text).is_none())
}

/// Whether `list` ascends, and is below the number of `states`.
fn are_states(list: &[[u8; 4]], states: usize) -> bool {
    words(list).chain([states as u32]).is_sorted_by(|a, b| a < b)
}

/// Whether `bounds` cut `0..end` into consecutive ranges.
fn cuts(bounds: &[[u8; 4]], end: usize) -> bool {
    bounds.first() == Some(&[0; 4])
        && bounds.last() == Some(&(end as u32).to_le_bytes())
        && steps(bounds).fold(true, |ordered, (low, high)| ordered & (low <= high))
}

fn steps(bounds: &[[u8; 4]]) -> impl Iterator<Item = (u32, u32)> {
    words(bounds).zip(words(&bounds[1..]))
}
