//! The moves of a graph, listed both by the state that they leave and by the one that they reach.
//!
//! A state's departures are in move order, and a move's place there is its rank. Its arrivals are
//! in order of origin and then of rank.
//!
//! A path may start or end at a zone, and never passes through it. So searches run on the *split*
//! moves, where those into a zone lead to an extra state, its *entrance*, which no move leaves.
//! Every move keeps its number, its rank and its slot there.

use serde::{Deserialize, Serialize};

use crate::adjacency::Adjacency;
use crate::error::Result;
use crate::format::Direction;
use crate::format::cell::Packing;
use crate::memory;
use crate::simd::prefetch;

/// How far a pass over the moves looks ahead: enough to cover a read from main memory.
pub(super) const AHEAD: usize = 24;
/// Ends that `gather` copies at once, wanted or not, which spares a branch on a short list's length.
const STRIDE: usize = 16;

/// A move between two states' indices. `name` is 0 where moves have no names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Move {
    pub from: u32,
    pub to: u32,
    pub name: u32,
}

/// For each state, the far ends of its moves in one direction: all that a search must fetch.
pub(crate) type EndLists = Adjacency<u32>;

impl EndLists {
    /// The moves of `states` together.
    pub(crate) fn count(&self, states: &[u32]) -> usize {
        states.iter().map(|&state| self.numbers(state as usize).len()).sum()
    }

    /// Appends the lists of `states` to `ends`.
    pub(crate) fn gather(&self, states: &[u32], ends: &mut Vec<u32>) -> Result<()> {
        let mut at = ends.len();
        let end = at + self.count(states);
        memory::resize(ends, end + STRIDE, 0)?;
        for &state in states {
            let numbers = self.numbers(state as usize);
            let (from, to) = (&self.entries[numbers.start..], &mut ends[at..]);
            match (from.first_chunk::<STRIDE>(), to.first_chunk_mut()) {
                (Some(from), Some(to)) if numbers.len() <= STRIDE => *to = *from,
                _ => to[..numbers.len()].copy_from_slice(&from[..numbers.len()]),
            }
            at += numbers.len();
        }
        ends.truncate(end);
        Ok(())
    }
}

/// A second cost, such as the length or the toll of each move, which is summed along a path.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CostColumn {
    pub name: String,
    /// A unit is 10^-`decimals`.
    pub decimals: u32,
    /// By the number of the departure. No path that leaves each state once sums past `i64::MAX`.
    pub units: Vec<u64>,
}

#[derive(Clone)]
pub(crate) struct Moves {
    /// By direction, as `slots` are.
    pub(super) lists: [EndLists; 2],
    pub(super) slots: [SmallNumbers; 2],
    /// By the number of the departure.
    pub(super) names: SmallNumbers,
    pub second_costs: Vec<CostColumn>,
    /// Ascending.
    pub zones: Vec<u32>,
    split: Option<Box<Self>>,
}

impl Moves {
    /// Lists the arrivals too. Every move leads to a state that `departures` has a list for.
    pub(super) fn new(mut departures: EndLists, names: SmallNumbers) -> Result<Self> {
        departures.entries.shrink_to_fit();
        let (ends, count) = (&departures.entries, departures.entries.len());
        let mut arrivals = EndLists::blank(departures.states(), ends.iter().copied())?;
        // Beside each state's first arrival is its next, so that one fetch gives both.
        let mut places = memory::collect(arrivals.first.iter().map(|&first| (first, first)))?;
        let mut slots = SmallNumbers::zeros(count, arrivals.longest())?;
        let mut ranks = SmallNumbers::zeros(count, departures.longest())?;
        for origin in 0..departures.states() {
            for (rank, number) in (0..).zip(departures.numbers(origin)) {
                if let Some(&[near, .., far]) = ends.get(number + AHEAD..number + 2 * AHEAD) {
                    prefetch(&places, far as usize);
                    prefetch(&arrivals.entries, places[near as usize].1 as usize);
                    ranks.prefetch(places[near as usize].1 as usize);
                }
                let (first, next) = &mut places[ends[number] as usize];
                arrivals.entries[*next as usize] = origin as u32;
                ranks.set(*next as usize, rank);
                slots.set(number, *next - *first);
                *next += 1;
            }
        }
        let (lists, slots) = ([departures, arrivals], [slots, ranks]);
        Ok(Self { lists, slots, names, second_costs: Vec::new(), zones: Vec::new(), split: None })
    }

    /// `zones` ascend, and take the place of any that there were.
    pub(super) fn set_zones(&mut self, zones: Vec<u32>) -> Result<()> {
        (self.zones, self.split) = (zones, None);
        if self.zones.is_empty() {
            return Ok(());
        }
        let departures = self.lists(Direction::Forward);
        let mut first = memory::collect(departures.first.iter().copied())?;
        memory::resize(&mut first, self.states() + self.zones.len() + 1, self.len() as u32)?;
        let entries = memory::collect(departures.entries.iter().map(|&end| self.entrance(end)))?;
        self.split = Some(Box::new(Self::new(EndLists { first, entries }, self.names.clone())?));
        Ok(())
    }

    /// The moves that searches follow. Their first states are these, and the entrances come after.
    #[inline]
    pub(crate) fn split(&self) -> &Self {
        self.split.as_deref().unwrap_or(self)
    }

    /// Where the split moves into `state` lead: to its entrance if it is a zone, or else to itself.
    #[inline]
    pub(crate) fn entrance(&self, state: u32) -> u32 {
        self.zones.binary_search(&state).map_or(state, |place| (self.states() + place) as u32)
    }

    /// The state that a state of the split moves stands for.
    #[inline]
    pub(crate) fn unsplit(&self, state: u32) -> u32 {
        (state as usize).checked_sub(self.states()).map_or(state, |place| self.zones[place])
    }

    /// The split state at which a search in `direction` leaves `state`.
    #[inline]
    pub(crate) fn near_end(&self, direction: Direction, state: u32) -> u32 {
        if direction == Direction::Forward { state } else { self.entrance(state) }
    }

    /// Turns the `row` that a search of the split moves from `root` found into a row of these.
    pub(crate) fn unsplit_row<'a, T: Copy + Default>(
        &self,
        direction: Direction,
        root: u32,
        row: &'a mut [T],
    ) -> &'a [T] {
        let (row, entrances) = row.split_at_mut(self.states());
        if direction == Direction::Forward {
            self.zones.iter().zip(entrances).for_each(|(&zone, found)| row[zone as usize] = *found);
        }
        row[root as usize] = T::default();
        row
    }

    pub(crate) fn states(&self) -> usize {
        self.lists[0].states()
    }

    pub(crate) fn len(&self) -> usize {
        self.lists[0].entries.len()
    }

    /// Each state's departures, or going backward its arrivals.
    #[inline(always)]
    pub(crate) fn lists(&self, direction: Direction) -> &EndLists {
        &self.lists[direction as usize]
    }

    /// By number in those lists: the move's place in its far end's list of the other direction.
    #[inline(always)]
    pub(crate) fn slots(&self, direction: Direction) -> &SmallNumbers {
        &self.slots[direction as usize]
    }

    /// The number among the departures of the move that has `number` in the lists of `direction`.
    #[inline]
    pub(crate) fn departure(&self, direction: Direction, number: usize) -> usize {
        if direction == Direction::Forward {
            return number;
        }
        let (origin, rank) =
            (self.lists(direction).entries[number], self.slots(direction).at(number));
        (self.lists(Direction::Forward).first[origin as usize] + rank) as usize
    }

    /// The name of the move that has `number` in the lists of `direction`.
    #[inline]
    pub(crate) fn name_of(&self, direction: Direction, number: usize) -> u32 {
        self.names.at(self.departure(direction, number))
    }

    /// The ranks of the moves between two states, ascending. It reads neither state's whole list.
    pub(crate) fn ranks(&self, from: u32, to: u32) -> impl Iterator<Item = u32> {
        let arrivals = self.lists(Direction::Backward);
        let numbers = arrivals.numbers(to as usize);
        let first =
            numbers.start + arrivals.of(to as usize).partition_point(|&origin| origin < from);
        let own = (first..numbers.end).take_while(move |&number| arrivals.entries[number] == from);
        own.map(|number| self.slots(Direction::Backward).at(number))
    }

    /// The bits in the slot of a cell, in rows that run in `direction`.
    pub(crate) fn slot_bits(&self, direction: Direction) -> u32 {
        Packing::slot_bits_for(self.lists(direction.reversed()).longest() as u32)
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let numbers = self.slots.iter().chain([&self.names]).map(SmallNumbers::memory_bytes);
        2 * size_of::<u32>() * (self.states() + 1 + self.len())
            + numbers.sum::<usize>()
            + size_of::<u64>() * self.second_costs.len() * self.len()
            + self.split.as_deref().map_or(0, Self::memory_bytes)
    }
}

/// A list of numbers that takes a byte for each, unless one of them needs more.
#[derive(Clone)]
pub(crate) enum SmallNumbers {
    Bytes(Vec<u8>),
    Words(Vec<u32>),
}

impl SmallNumbers {
    /// `count` zeros, with room for numbers below `end`.
    pub(crate) fn zeros(count: usize, end: usize) -> Result<Self> {
        if end <= 1 << u8::BITS {
            memory::filled(count, 0).map(Self::Bytes)
        } else {
            memory::filled(count, 0).map(Self::Words)
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self, place: usize) -> u32 {
        match self {
            Self::Bytes(bytes) => bytes[place].into(),
            Self::Words(words) => words[place],
        }
    }

    /// The list has room for `number`.
    #[inline(always)]
    pub(crate) fn set(&mut self, place: usize, number: u32) {
        match self {
            Self::Bytes(bytes) => bytes[place] = number as u8,
            Self::Words(words) => words[place] = number,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, number: u32) -> Result<()> {
        match (&mut *self, u8::try_from(number)) {
            (Self::Bytes(bytes), Ok(byte)) => memory::push(bytes, byte),
            (Self::Words(words), _) => memory::push(words, number),
            (Self::Bytes(bytes), Err(_)) => {
                let mut words = memory::collect(bytes.iter().map(|&byte| byte.into()))?;
                memory::push(&mut words, number).map(|()| *self = Self::Words(words))
            }
        }
    }

    pub(crate) fn truncate(&mut self, count: usize) {
        match self {
            Self::Bytes(bytes) => bytes.truncate(count),
            Self::Words(words) => words.truncate(count),
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, place: usize) {
        match self {
            Self::Bytes(bytes) => prefetch(bytes, place),
            Self::Words(words) => prefetch(words, place),
        }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Words(words) => size_of_val(&**words),
        }
    }
}
