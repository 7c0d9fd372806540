//! The plain engine: one first-in-first-out search at a time.

use std::hint::select_unpredictable;

use super::tiles::overflow;
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::format::cell::Packing;
use crate::graph::huge_array::HugeArray;
use crate::graph::moves::Moves;
use crate::memory;
use crate::simd::prefetch;

/// In a level of more states than this, which moves are new cannot be guessed, so the search has
/// no branch on it. In a narrower one, as along a chain, a branch spares waiting for the answer.
const WIDE_LEVEL: usize = 16;
/// How many states ahead in the queue their moves are fetched.
const AHEAD: usize = 8;

/// What a row holds for a state that was not reached. Cut to a cell's width, it is all ones.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// What a search for distances alone has found.
pub(crate) struct Reached<'a> {
    /// By state: its distance, or `UNREACHED`.
    pub row: &'a [u32],
    /// The states that were reached, from the root to the farthest.
    pub order: &'a [u32],
    pub farthest: u32,
}

/// The working memory of one search at a time.
pub(crate) struct Searcher<'a> {
    moves: &'a Moves,
    row: HugeArray<u32>,
    queue: Vec<u32>,
}

impl<'a> Searcher<'a> {
    /// The memory that it takes.
    pub(crate) fn bytes(states: usize) -> usize {
        8 * states
    }

    pub(crate) fn new(moves: &'a Moves) -> Result<Self> {
        let states = moves.split().states();
        Ok(Self { moves, row: HugeArray::new(states)?, queue: memory::filled(states + 1, 0)? })
    }

    /// The distances between `root` and every state.
    pub(crate) fn distances(&mut self, direction: Direction, root: u32) -> Reached<'_> {
        let (count, farthest) =
            self.search::<false>(direction, root, u32::MAX, |distance, _| distance);
        let order = &mut self.queue[..count];
        if !self.moves.zones.is_empty() {
            order.iter_mut().for_each(|state| *state = self.moves.unsplit(*state));
        }
        Reached { row: self.moves.unsplit_row(direction, root, &mut self.row), order, farthest }
    }

    /// The row of `root` in a table. Forward, a cell names the last move of the first shortest
    /// path, and backward its first move.
    pub(crate) fn cells(
        &mut self,
        direction: Direction,
        root: u32,
        packing: Packing,
    ) -> Result<&[u32]> {
        let (slots, most) = (self.moves.split().slots(direction), packing.max_distance());
        let cell = |distance, number| packing.cell(distance, slots.at(number));
        let (_, farthest) = match direction {
            Forward => self.search::<false>(direction, root, most, cell),
            Backward => self.search::<true>(direction, root, most, cell),
        };
        if farthest > most {
            Err(overflow(packing))
        } else {
            Ok(self.moves.unsplit_row(direction, root, &mut self.row))
        }
    }

    /// Gives a state the `cell` of the first move to reach it, or with `LEAST` the least of any.
    /// Returns how many states it reached, and how far. It stops once that is above `most`.
    #[inline(never)]
    fn search<const LEAST: bool>(
        &mut self,
        direction: Direction,
        root: u32,
        most: u32,
        cell: impl Fn(u32, usize) -> u32,
    ) -> (usize, u32) {
        let lists = self.moves.split().lists(direction);
        let (row, queue) = (&mut *self.row, self.queue.as_mut_slice());
        // Reading these slices is about 8% faster than calling `lists.numbers` for each state.
        let (first, ends) = (&lists.first[..], &lists.entries[..]);
        row.fill(UNREACHED);
        // No path leads from a zone round to itself.
        (row[root as usize], row[self.moves.entrance(root) as usize]) = (0, 0);
        queue[0] = self.moves.near_end(direction, root);
        let (mut head, mut tail, mut distance) = (0, 1, 0);
        loop {
            let level = head..tail;
            head = tail;
            if distance == most {
                let mut ends = queue[level].iter().flat_map(|&state| lists.of(state as usize));
                return (tail, most + u32::from(ends.any(|&end| row[end as usize] == UNREACHED)));
            }
            let is_wide = level.len() > WIDE_LEVEL;
            for place in level {
                let Some(&[start, end]) = first[queue[place] as usize..].first_chunk() else {
                    break;
                };
                let moves = (start as usize..).zip(&ends[start as usize..end as usize]);
                if is_wide {
                    if let Some(&[near, .., far]) =
                        queue[..head].get(place + AHEAD..place + 2 * AHEAD)
                    {
                        prefetch(first, far as usize);
                        prefetch(ends, first[near as usize] as usize);
                    }
                    for (number, &end) in moves {
                        let (known, offered) = (row[end as usize], cell(distance + 1, number));
                        let is_new = known == UNREACHED;
                        row[end as usize] = if LEAST {
                            known.min(offered)
                        } else {
                            select_unpredictable(is_new, offered, known)
                        };
                        queue[tail] = end;
                        tail += usize::from(is_new);
                    }
                } else {
                    for (number, &end) in moves {
                        let known = row[end as usize];
                        if known == UNREACHED {
                            (row[end as usize], queue[tail]) = (cell(distance + 1, number), end);
                            tail += 1;
                        } else if LEAST {
                            row[end as usize] = known.min(cell(distance + 1, number));
                        }
                    }
                }
            }
            if head == tail {
                return (tail, distance);
            }
            distance += 1;
        }
    }
}
