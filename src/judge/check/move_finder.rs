//! Finds a state's moves by name or by their other end, without reading all of a hub's.

use std::ops::Range;

use crate::error::Result;
use crate::label::State;
use crate::memory;
use crate::pathfinder::Pathfinder;
use crate::simd::prefetch;
use crate::table::MoveLists;

/// A table's list of up to this many moves is scanned where it lies, which keeps it in the cache.
const MOST_SCANNED: usize = u32::BITS as usize;

/// What a move is found by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Name,
    OtherEnd,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    key: u32,
    pub end: u32,
    pub cost: u64,
}

/// Sorts each state's moves when they are first needed, and from then on searches them.
pub(super) struct MoveFinder<'a> {
    puzzle: &'a dyn Pathfinder,
    key: Key,
    /// These are there if it is a table.
    table: Option<&'a crate::pathfinder::Description>,
    lists: Option<MoveLists<'a>>,
    /// By state: where its moves are in `sorted`, once they are there.
    spans: Vec<Range<u32>>,
    sorted: Vec<Move>,
}

/// The span of a state whose moves have not been needed yet.
const UNSORTED: Range<u32> = u32::MAX..u32::MAX;

impl<'a> MoveFinder<'a> {
    pub(super) fn new(puzzle: &'a dyn Pathfinder, key: Key) -> Result<Self> {
        let spans = memory::filled(puzzle.states().len(), UNSORTED)?;
        let table = puzzle.table().map(|_| puzzle.description());
        let lists = puzzle.table().map(|table| match key {
            Key::Name => table.graph.outgoing(),
            Key::OtherEnd => Ok(table.graph.index()?.lists),
        });
        let lists = lists.transpose()?;
        Ok(Self { puzzle, table, key, lists, spans, sorted: Vec::new() })
    }

    /// The cheapest move from `from` to `to`, where the key is the other end.
    #[inline(always)]
    pub(super) fn between(&mut self, from: State, to: State) -> Result<Option<Move>> {
        // A table lists a move at whichever end is farther from a row's root.
        let (other, owner) =
            self.table.map_or((to, from), |table| table.direction().orient((from, to)));
        Ok(self.sole(owner, other.0)?.map(|step| Move { end: to.0, ..step }))
    }

    /// What [`find`](Self::find) gives, if that is exactly one move.
    #[inline(always)]
    pub(super) fn sole(&mut self, state: State, key: u32) -> Result<Option<Move>> {
        if let Some(lists) = &self.lists
            && let numbers = lists.of(state.index())
            && numbers.len() <= MOST_SCANNED
        {
            let keys = if self.key == Key::Name { &lists.names } else { &lists.ends };
            prefetch(lists.ends.bytes(numbers.start), 0);
            // With no branch, since which move has the key is as good as random.
            let (first, mut matches) = (numbers.start, 0u32);
            for number in numbers {
                matches |= u32::from(keys.at(number) == key) << (number - first);
            }
            if matches.is_power_of_two() {
                let number = first + matches.trailing_zeros() as usize;
                return Ok(Some(Move {
                    key,
                    end: lists.ends.at(number),
                    cost: lists.cost(number),
                }));
            }
        }
        Ok(if let [step] = self.find(state, key)? { Some(*step) } else { None })
    }

    /// The moves in the list of `state` that have `key`: the cheapest one to each other end.
    #[inline(never)]
    pub(super) fn find(&mut self, state: State, key: u32) -> Result<&[Move]> {
        if self.spans[state.index()].start == UNSORTED.start {
            self.sort(state)?;
        }
        let span = &self.spans[state.index()];
        let moves = &self.sorted[span.start as usize..span.end as usize];
        let rest = &moves[moves.partition_point(|step| step.key < key)..];
        Ok(&rest[..rest.partition_point(|step| step.key == key)])
    }

    #[cold]
    fn sort(&mut self, state: State) -> Result<()> {
        let (mut moves, by_name) = (Vec::new(), self.key == Key::Name);
        let mut add = |end, name, cost| {
            moves.push(Move { key: if by_name { name } else { end }, end, cost });
        };
        if let Some(lists) = &self.lists {
            for number in lists.of(state.index()) {
                add(lists.ends.at(number), lists.names.at(number), lists.cost(number));
            }
        } else {
            let mut all = Vec::new();
            self.puzzle.successors(state, &mut all)?;
            all.iter().for_each(|step| add(step.to.0, step.name, step.cost));
        }
        moves.sort_unstable();
        moves.dedup_by_key(|step| (step.key, step.end));
        memory::reserve(&mut self.sorted, moves.len())?;
        let start = self.sorted.len() as u32;
        self.sorted.append(&mut moves);
        self.spans[state.index()] = start..self.sorted.len() as u32;
        Ok(())
    }
}
