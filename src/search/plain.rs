//! The plain engine: one first-in-first-out search from each source.

use super::{Rows, Sink, Stop, Tile, share_out};
use crate::format::cell::{Packing, for_width};
use crate::format::layout::{BLOCK_BYTES, Striping};
use crate::graph::moves::Moves;

/// Rows that a thread gathers for one round of writes. More make fewer, larger writes, but take
/// more memory: this many rows of the table for each thread.
const TILE_ROWS: usize = 64;

/// What a row holds for a target that was not reached. Cut to a cell's width, it is all ones.
pub(crate) const UNREACHED: u32 = u32::MAX;

pub(super) fn search(
    moves: &Moves,
    roots: &Rows,
    grid: &Striping,
    sink: &Sink,
) -> Result<(), Stop> {
    let stripe_room = TILE_ROWS.min(grid.rows) * BLOCK_BYTES;
    let worker = || (Searcher::new(moves), vec![0; grid.stripes * stripe_room]);
    share_out(grid.rows.div_ceil(TILE_ROWS), worker, |(searcher, tiles), number| {
        let first_row = number * TILE_ROWS;
        let rows = TILE_ROWS.min(grid.rows - first_row);
        for row in 0..rows {
            let cells = searcher
                .cells(roots.coverage, roots.root(first_row + row), grid.packing)
                .ok_or(Stop::Overflow)?;
            for (stripe, tile) in tiles.chunks_mut(stripe_room).enumerate() {
                let block = &mut tile[row * grid.block_bytes(stripe)..];
                for_width!(grid.packing, WIDTH => narrow::<WIDTH>(&cells[grid.columns(stripe)], block));
            }
        }
        for (stripe, tile) in tiles.chunks(stripe_room).enumerate() {
            sink(&Tile { stripe, first_row, cells: &tile[..rows * grid.block_bytes(stripe)] })?;
        }
        Ok(())
    })
}

fn narrow<const WIDTH: usize>(cells: &[u32], block: &mut [u8]) {
    for (place, cell) in block.as_chunks_mut::<WIDTH>().0.iter_mut().zip(cells) {
        place.copy_from_slice(&cell.to_le_bytes()[..WIDTH]);
    }
}

/// The working memory of one search at a time.
pub(crate) struct Searcher<'a> {
    moves: &'a Moves,
    row: Vec<u32>,
    queue: Vec<u32>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(moves: &'a Moves) -> Self {
        Self { moves, row: vec![0; moves.states()], queue: vec![0; moves.states() + 1] }
    }

    /// The row of `root` in a table of `coverage`, or `None` if a distance does not fit `packing`.
    pub(crate) fn cells(
        &mut self,
        coverage: crate::Coverage,
        root: usize,
        packing: Packing,
    ) -> Option<&[u32]> {
        if coverage == crate::Coverage::Targets {
            self.column(root, packing)
        } else {
            self.row(root, packing)
        }
    }

    /// For every source, its distance to `target` and its first move that comes one nearer.
    fn column(&mut self, target: usize, packing: Packing) -> Option<&[u32]> {
        let (row, queue) = (self.row.as_mut_slice(), self.queue.as_mut_slice());
        row.fill(UNREACHED);
        (row[target], queue[0]) = (0, target as u32);
        let slot_mask = packing.slot(u32::MAX);
        let too_far = packing.unreachable() & !slot_mask;
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let state = queue[head] as usize;
            head += 1;
            let farther = (row[state] | slot_mask) + 1;
            for arrival in self.moves.incoming(state) {
                let cell = &mut row[arrival.origin as usize];
                if *cell == UNREACHED {
                    if farther == too_far {
                        return None;
                    }
                    queue[tail] = arrival.origin;
                    tail += 1;
                }
                *cell = (*cell).min(farther | arrival.rank);
            }
        }
        Some(row)
    }

    /// The cell of every target, or `None` if a distance does not fit `packing`.
    pub(crate) fn row(&mut self, source: usize, packing: Packing) -> Option<&[u32]> {
        let (row, queue) = (self.row.as_mut_slice(), self.queue.as_mut_slice());
        row.fill(UNREACHED);
        row[source] = 0;
        queue[0] = source as u32;
        let slot_mask = packing.slot(u32::MAX);
        let too_far = packing.unreachable() & !slot_mask;
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let state = queue[head] as usize;
            head += 1;
            let farther = (row[state] | slot_mask) + 1;
            let departures = self.moves.outgoing(state);
            if farther == too_far && departures.iter().any(|d| row[d.to as usize] == UNREACHED) {
                return None;
            }
            for departure in departures {
                let cell = &mut row[departure.to as usize];
                if *cell == UNREACHED {
                    *cell = farther | departure.slot;
                    queue[tail] = departure.to;
                    tail += 1;
                }
            }
        }
        Some(row)
    }
}
