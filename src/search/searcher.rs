//! The plain engine: one first-in-first-out search at a time.

use std::hint::select_unpredictable;

use super::tiles::overflow;
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::format::cell::Packing;
use crate::graph::huge_array::HugeArray;
use crate::graph::moves::{Moves, SmallNumbers};
use crate::memory;
use crate::simd::prefetch;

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
        // With no bits for slots, any list as long will do for them.
        let packing = Packing { bytes: 4, slot_bits: 0 };
        let slots = &self.moves.split().lists(direction).entries;
        let count = self.search::<false, _>(direction, root, packing, slots).unwrap_or_default();
        let farthest = self.row[self.queue[count - 1] as usize];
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
        let reached = match (direction, self.moves.split().slots(direction)) {
            (Forward, SmallNumbers::Bytes(all)) => {
                self.search::<false, _>(direction, root, packing, all)
            }
            (Forward, SmallNumbers::Words(all)) => {
                self.search::<false, _>(direction, root, packing, all)
            }
            (Backward, SmallNumbers::Bytes(all)) => {
                self.search::<true, _>(direction, root, packing, all)
            }
            (Backward, SmallNumbers::Words(all)) => {
                self.search::<true, _>(direction, root, packing, all)
            }
        };
        reached.ok_or_else(|| overflow(packing))?;
        Ok(self.moves.unsplit_row(direction, root, &mut self.row))
    }

    /// Gives a state the cell of the first move to reach it, or with `LEAST` the least of any.
    /// Returns how many states it reached, unless a distance does not fit `packing`.
    #[inline(never)]
    fn search<const LEAST: bool, T: Copy + Into<u32>>(
        &mut self,
        direction: Direction,
        root: u32,
        packing: Packing,
        slots: &[T],
    ) -> Option<usize> {
        let lists = self.moves.split().lists(direction);
        let (row, queue) = (&mut *self.row, self.queue.as_mut_slice());
        // Reading these slices is about 8% faster than calling `lists.numbers` for each state.
        let (first, ends) = (&lists.first[..], &lists.entries[..]);
        let (slots, slot_mask) = (&slots[..ends.len()], packing.slot(u32::MAX));
        let too_far = packing.unreachable() & !slot_mask;
        row.fill(UNREACHED);
        // No path leads from a zone round to itself.
        (row[root as usize], row[self.moves.entrance(root) as usize]) = (0, 0);
        queue[0] = self.moves.near_end(direction, root);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let state = queue[head] as usize;
            head += 1;
            let (&[start, end], farther) =
                (first[state..].first_chunk()?, (row[state] | slot_mask) + 1);
            let numbers = start as usize..end as usize;
            let cells =
                slots[numbers.clone()].iter().map(|&slot| farther | slot.into() & slot_mask);
            let mut moves = ends[numbers].iter().zip(cells);
            if farther == too_far {
                if moves.any(|(&end, _)| row[end as usize] == UNREACHED) {
                    return None;
                }
            } else if tail - head >= 2 * AHEAD {
                let (near, far) =
                    (queue[head + AHEAD] as usize, queue[head + 2 * AHEAD - 1] as usize);
                prefetch(first, far);
                prefetch(row, far);
                prefetch(ends, first[near] as usize);
                prefetch(ends, first[near] as usize + AHEAD);
                prefetch(slots, first[near] as usize);
                // With so many states waiting, which moves are new cannot be guessed.
                for (&end, offered) in moves {
                    let known = row[end as usize];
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
                // With few, as along a chain, a branch spares waiting for the answer.
                for (&end, offered) in moves {
                    let known = row[end as usize];
                    if known == UNREACHED {
                        (row[end as usize], queue[tail]) = (offered, end);
                        tail += 1;
                    } else if LEAST {
                        row[end as usize] = known.min(offered);
                    }
                }
            }
        }
        Some(tail)
    }
}
