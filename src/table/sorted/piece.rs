//! Walks the pairs of one bucket, with its rows copied into the cache.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{COLUMN_BITS, Sorted, Sorter};
use crate::error::Damage;
use crate::format::cell::{for_width, widen};
use crate::format::layout::BLOCK_BYTES;
use crate::{memory, simd};
use crate::route::{NO_PATH, Routes};
use crate::table::cells::Spot;
use crate::table::walk::{BROKEN_PATH, Terrain, Walker};

/// Walks that advance together. With their paths they fit the L1 cache.
const GROUP: usize = 768;
/// Bytes after the last trail, so that any trail can be read in whole runs of tokens.
pub(super) const SLACK: usize = 64;

/// The paths of one bucket's pairs from some consecutive batches.
#[derive(Default)]
pub(crate) struct Piece {
    pub(super) bucket: usize,
    pub(super) batches: Range<usize>,
    /// For each batch, the byte at which its trails start.
    pub(super) starts: Vec<u32>,
    /// A trail for each pair: its distance, or all ones for no path, and then a token for each move.
    pub(super) trails: Vec<u8>,
}

impl Piece {
    pub(super) fn assign(&mut self, bucket: usize, batches: Range<usize>) {
        (self.bucket, self.batches) = (bucket, batches);
    }
}

/// A thread's working memory.
#[derive(Default)]
pub(crate) struct Stage {
    /// The bucket's rows, end to end.
    rows: Vec<u8>,
    /// A spot's row is the place in `rows` of that row's first cell.
    spots: Vec<Spot>,
    distances: Vec<u32>,
    walker: Walker,
}

impl Sorter<'_> {
    /// Fills `piece`, within the bytes of `allowance`, from which it takes what it uses.
    pub(crate) fn walk(
        &self,
        batches: &[&Sorted],
        piece: &mut Piece,
        stage: &mut Stage,
        allowance: &AtomicUsize,
    ) -> Option<()> {
        piece.starts.clear();
        if batches[piece.batches.clone()].iter().any(|batch| !batch.bucket(piece.bucket).is_empty())
        {
            // The pairs arrive from memory while the rows are copied.
            batches[piece.batches.clone()].iter().for_each(|batch| simd::prefetch_each(batch.bucket(piece.bucket)));
            self.load(piece.bucket, &mut stage.rows).ok()?;
        }
        let tokens = for_width!(self.cells.striping.packing, CELL => self.measure::<CELL>(batches, piece, stage))?;
        let bytes = tokens * self.token_width + SLACK;
        allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).ok()?;
        memory::refit(&mut piece.trails, bytes);
        piece.trails.resize(bytes, 0);
        match (self.cells.striping.packing.bytes, self.token_width) {
            (1, 1) => self.fill::<1, 1>(piece, stage),
            (1, 2) => self.fill::<1, 2>(piece, stage),
            (1, _) => self.fill::<1, 4>(piece, stage),
            (2, 2) => self.fill::<2, 2>(piece, stage),
            (2, _) => self.fill::<2, 4>(piece, stage),
            _ => self.fill::<4, 4>(piece, stage),
        }
    }

    fn load(&self, bucket: usize, rows: &mut Vec<u8>) -> Result<(), Damage> {
        let striping = self.cells.striping;
        let (row_bytes, first) =
            (striping.states * striping.packing.bytes, bucket << self.row_bits);
        rows.resize(row_bytes << self.row_bits, 0);
        // In the order of the file, which the CPU fetches ahead by itself.
        for stripe in 0..striping.stripes {
            for (row, copy) in (first..striping.rows).zip(rows.chunks_mut(row_bytes)) {
                let block = self.cells.block(stripe, row)?;
                copy[stripe * BLOCK_BYTES..][..block.len()].copy_from_slice(block);
            }
        }
        Ok(())
    }

    /// Finds the spots and their distances, and gives the tokens that their trails take.
    #[inline(never)]
    fn measure<const CELL: usize>(
        &self,
        batches: &[&Sorted],
        piece: &mut Piece,
        stage: &mut Stage,
    ) -> Option<usize> {
        let Stage { rows, spots, distances, .. } = stage;
        let (rows, striping) = (rows.as_chunks::<CELL>().0, self.cells.striping);
        let spot = |packed: &u32| Spot {
            row: (packed >> COLUMN_BITS) * striping.states as u32,
            column: packed & ((1 << COLUMN_BITS) - 1),
        };
        spots.clear();
        for batch in &batches[piece.batches.clone()] {
            piece.starts.push(spots.len() as u32);
            spots.extend(batch.bucket(piece.bucket).iter().map(spot));
        }
        distances.clear();
        distances.extend(spots.iter().map(|spot| widen(&rows[(spot.row + spot.column) as usize])));
        let (mut tokens, mut end) = (0, 0);
        self.cells.unpack_far(distances).ok()?;
        // So far `starts` count pairs.
        for place in 0..piece.starts.len() {
            let start = std::mem::replace(
                &mut end,
                piece.starts.get(place + 1).map_or(spots.len(), |&end| end as usize),
            );
            piece.starts[place] = u32::try_from(tokens * self.token_width).ok()?;
            tokens +=
                distances[start..end].iter().map(|&distance| trail_tokens(distance)).sum::<usize>();
        }
        Some(tokens)
    }

    fn fill<const CELL: usize, const TOKEN: usize>(
        &self,
        piece: &mut Piece,
        stage: &mut Stage,
    ) -> Option<()> {
        let Stage { rows, spots, distances, walker } = stage;
        let (mut trails, first_row) =
            (piece.trails.as_chunks_mut::<TOKEN>().0, piece.bucket << self.row_bits);
        let mut found = [0; GROUP];
        for group in spots.chunks(GROUP).zip(distances.chunks(GROUP)) {
            let mut tokens = 0;
            simd::in_fours(group.1, |&distance| distance, #[inline(always)] |distance| {
                trails[tokens] = narrow(distance);
                tokens += trail_tokens(distance);
            });
            let mut terrain = Staged::<CELL, TOKEN> {
                sorter: self,
                first_row,
                // Dividing by the row's length is then a multiplication, and exact for a row's start.
                per_cell: (1u64 << 32).div_ceil(self.cells.striping.states as u64),
                rows: rows.as_chunks().0,
found: &mut found,
                state_mask: (1 << self.state_bits) - 1,
                token_shift: if self.wanted.states { 0 } else { self.state_bits },
                tokens: &mut trails[1..],
            };
            walker.walk(&mut terrain, &self.cells, group, 1).ok()?;
            trails = &mut trails[tokens..];
        }
        Some(())
    }
}

#[inline(always)]
fn trail_tokens(distance: u32) -> usize {
    Routes::places(distance) + usize::from(distance == NO_PATH)
}

#[inline(always)]
fn narrow<const WIDTH: usize>(value: u32) -> [u8; WIDTH] {
    std::array::from_fn(|place| value.to_le_bytes()[place])
}

/// A bucket's rows, and the trails of a group of walks.
struct Staged<'a, const CELL: usize, const TOKEN: usize> {
    sorter: &'a Sorter<'a>,
    first_row: usize,
    per_cell: u64,
    rows: &'a [[u8; CELL]],
    /// For each walk of a round: first its slot, and then its step.
    found: &'a mut [u32; GROUP],
    state_mask: u32,
    token_shift: u32,
    tokens: &'a mut [[u8; TOKEN]],
}

impl<const CELL: usize, const TOKEN: usize> Terrain for Staged<'_, CELL, TOKEN> {
    /// Each pass is a loop so small that many of its reads overlap.
    fn advance(&mut self, spots: &mut [Spot], least: u32, places: &[u32], offset: u32) -> Result<(), Damage> {
        let steps = &mut self.found[..spots.len()];
        find_slots(self.rows, spots, least, steps);
        self.sorter.steps.follow(spots, steps, self.state_mask).ok_or(BROKEN_PATH)?;
        note(steps, self.token_shift, places, offset, self.tokens);
        Ok(())
    }

    #[inline(always)]
    fn root(&self, row: u32) -> u32 {
        self.sorter.cells.root(self.first_row + ((u64::from(row) * self.per_cell) >> 32) as usize).0
    }
}

#[inline(never)]
fn find_slots<const CELL: usize>(rows: &[[u8; CELL]], spots: &[Spot], least: u32, slots: &mut [u32]) {
    for (slot, spot) in slots.iter_mut().zip(spots) {
        *slot = widen(&rows[(spot.row + spot.column) as usize]).wrapping_sub(least);
    }
}

#[inline(never)]
fn note<const TOKEN: usize>(steps: &[u32], shift: u32, places: &[u32], offset: u32, tokens: &mut [[u8; TOKEN]]) {
    const AHEAD: usize = 8;
    let mut put = |place: u32, step: u32| tokens[place.wrapping_add(offset) as usize] = narrow(step >> shift);
    let ((places, last_places), (steps, last_steps)) = (places.as_chunks::<AHEAD>(), steps.as_chunks::<AHEAD>());
    for (&places, steps) in places.iter().zip(steps) {
        (0..AHEAD).for_each(|walk| put(places[walk], steps[walk]));
    }
    last_places.iter().zip(last_steps).for_each(|(&place, &step)| put(place, step));
}
