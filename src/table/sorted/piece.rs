//! Walks the pairs of one bucket, with its rows copied into the cache.

use std::ops::Range;

use super::steps::Steps;
use super::{COLUMN_BITS, COLUMNS, RUN, Sorted, Sorter};
use crate::error::Damage;
use crate::format::Coverage;
use crate::format::cell::{for_width, widen};
use crate::format::layout::BLOCK_BYTES;
use crate::route::{NO_PATH, Routes};
use crate::simd::{self, in_fours};
use crate::table::cells::{BATCH_PAIRS, Spot};
use crate::table::walk::{BROKEN_PATH, Terrain, Walker};

/// The tokens of the walks that advance together, which are to stay in the L1 cache.
const GROUP_BYTES: usize = 12 << 10;

/// The paths of one bucket's pairs from some consecutive batches.
///
/// Each pair leaves a trail: its distance, or all ones for no path, and then a token for each move.
pub(crate) struct Piece {
    pub(super) bucket: usize,
    pub(super) batches: Range<usize>,
    /// Where each batch's trails start among all the trails, and where the last ends.
    pub(super) starts: Vec<u32>,
}

/// A thread's working memory.
#[derive(Default)]
pub(crate) struct Stage {
    /// The bucket's rows, end to end.
    rows: Vec<u8>,
    /// A spot's row is the place in `rows` of that row's first cell.
    spots: Vec<Spot>,
    distances: Vec<u32>,
    /// A line of tokens for each walk of a group.
    lines: Vec<u8>,
    walker: Walker,
}

impl Sorter<'_> {
    /// Walks `piece`. `claim` gives bytes for its trails, and where they start among all.
    pub(crate) fn walk<'t>(
        &self,
        batches: &[&Sorted],
        piece: &mut Piece,
        stage: &mut Stage,
        claim: impl FnOnce(usize) -> Option<(usize, &'t mut [u8])>,
    ) -> Option<()> {
        let own = batches[piece.batches.clone()].iter().map(|batch| batch.bucket(piece.bucket));
        // The pairs arrive from memory while the rows are copied.
        own.clone().for_each(simd::prefetch_each);
        if own.clone().any(|pairs| !pairs.is_empty()) {
            self.load(piece.bucket, &mut stage.rows).ok()?;
        }
        self.measure(own.clone(), stage)?;
        let (mut tokens, mut rest) = (0, &stage.distances[..]);
        piece.starts = Vec::from_iter([0].into_iter().chain(own.map(|pairs| {
            let distances = rest.split_off(..pairs.len()).unwrap_or_default();
            tokens += distances.iter().map(|&distance| trail_tokens(distance) as u64).sum::<u64>();
            tokens as u32
        })));
        let (start, trails) =
            claim(usize::try_from((tokens + RUN as u64) * self.token_width as u64).ok()?)?;
        piece
            .starts
            .iter_mut()
            .for_each(|token| *token = start as u32 + *token * self.token_width as u32);
        match self.token_width {
            1 => self.fill::<1>(piece.bucket, stage, trails),
            2 => self.fill::<2>(piece.bucket, stage, trails),
            _ => self.fill::<4>(piece.bucket, stage, trails),
        }
    }

    fn load(&self, bucket: usize, rows: &mut Vec<u8>) -> Result<(), Damage> {
        let striping = self.cells.striping;
        let (row_bytes, first) =
            (striping.states * striping.packing.bytes, bucket << self.row_bits);
        rows.resize(row_bytes << self.row_bits, 0);
        for stripe in 0..striping.stripes {
            for (row, copy) in (first..striping.rows).zip(rows.chunks_mut(row_bytes)) {
                // Fetched this way, the file's cells push less out of the cache.
                self.cells.prefetch_run(
                    row as u32 + 1,
                    striping.columns(stripe).start as u32,
                    striping.block_bytes(stripe),
                );
                let block = self.cells.block(stripe, row)?;
                copy[stripe * BLOCK_BYTES..][..block.len()].copy_from_slice(block);
            }
        }
        Ok(())
    }

    /// Finds the spots of `pairs` and their distances.
    #[inline(never)]
    fn measure<'p>(&self, pairs: impl Iterator<Item = &'p [u32]>, stage: &mut Stage) -> Option<()> {
        let (Stage { rows, spots, distances, .. }, striping) = (stage, self.cells.striping);
        distances.clear();
        pairs.for_each(|pairs| distances.extend_from_slice(pairs));
        spots.clear();
        spots.extend(distances.iter().map(|pair| Spot {
            row: (pair >> COLUMN_BITS) * striping.states as u32,
            column: pair & COLUMNS,
        }));
        for_width!(striping.packing, CELL => {
            let rows = rows.as_chunks::<CELL>().0;
            distances.iter_mut().zip(&*spots).for_each(|(cell, spot)| *cell = widen(&rows[(spot.row + spot.column) as usize]));
        });
        self.cells.unpack_far(distances).ok()
    }

    #[inline(never)]
    fn fill<const TOKEN: usize>(
        &self,
        bucket: usize,
        stage: &mut Stage,
        trails: &mut [u8],
    ) -> Option<()> {
        let Stage { rows, spots, distances, lines, walker } = stage;
        let line =
            distances.iter().map(|&distance| Routes::places(distance) as u32).fold(1, u32::max)
                as usize;
        let group = (GROUP_BYTES / (line * TOKEN)).clamp(16, 2 * BATCH_PAIRS);
        lines.resize(lines.len().max(((group + 1) * line + RUN) * TOKEN), 0);
        let mut terrain = Staged::<TOKEN> {
            sorter: self,
            first_row: bucket << self.row_bits,
            // Dividing by the row's length is then a multiplication, and exact for a row's start.
            per_cell: (1u64 << 32).div_ceil(self.cells.striping.states as u64),
            rows,
            lines: lines.as_chunks_mut().0,
            line,
        };
        let (trails, mut end) = (trails.as_chunks_mut().0, 0);
        for (spots, distances) in spots.chunks(group).zip(distances.chunks(group)) {
            walker.line_up(spots, distances);
            walker.walk(&mut terrain).ok()?;
            end += gather(
                terrain.lines,
                line,
                self.cells.coverage,
                (walker.order(), distances),
                &mut trails[end..],
            );
        }
        Some(())
    }
}

#[inline(always)]
fn trail_tokens(distance: u32) -> u32 {
    distance.wrapping_add(1).max(1)
}

#[inline(always)]
fn narrow<const WIDTH: usize>(value: u32) -> [u8; WIDTH] {
    std::array::from_fn(|place| value.to_le_bytes()[place])
}

/// Copies the walks' `lines` into trails, in the order of their pairs, and gives the tokens in those.
#[inline(never)]
fn gather<const TOKEN: usize>(
    lines: &[[u8; TOKEN]],
    line: usize,
    coverage: Coverage,
    (order, distances): (&[u32], &[u32]),
    trails: &mut [[u8; TOKEN]],
) -> usize {
    let mut end = 0;
    in_fours(
        order.len().min(distances.len()),
        #[inline(always)]
        |pair| (order[pair] as usize * line, distances[pair]),
        #[inline(always)]
        |(start, distance)| {
            let moves = if distance == NO_PATH { 0 } else { distance as usize };
            let tokens =
                &lines[start + if coverage == Coverage::Targets { line - moves } else { 0 }..];
            let trail = &mut trails[end..];
            match (tokens.first_chunk::<RUN>(), trail.first_chunk_mut::<{ RUN + 1 }>()) {
                (Some(run), Some([first, rest @ ..])) if moves <= RUN => {
                    (*first, *rest) = (narrow(distance), *run)
                }
                _ => {
                    trail[0] = narrow(distance);
                    trail[1..=moves].copy_from_slice(&tokens[..moves]);
                }
            }
            end += moves + 1;
        },
    );
    end
}

/// A bucket's rows, and the tokens of a group of walks.
struct Staged<'a, const TOKEN: usize> {
    sorter: &'a Sorter<'a>,
    first_row: usize,
    per_cell: u64,
    rows: &'a [u8],
    /// A walk's tokens start its line, or under targets they end it.
    lines: &'a mut [[u8; TOKEN]],
    line: usize,
}

impl<const TOKEN: usize> Terrain for Staged<'_, TOKEN> {
    fn advance(&mut self, spots: &mut [Spot], left: u32) -> Result<(), Damage> {
        let Sorter { cells, steps, wanted, .. } = self.sorter;
        let place = if cells.coverage == Coverage::Targets {
            self.line - left as usize
        } else {
            left as usize - 1
        };
        let (least, shift) =
            (left << cells.striping.packing.slot_bits, if wanted.states { 0 } else { COLUMN_BITS });
        let tokens = (&mut self.lines[place..], self.line);
        for_width!(cells.striping.packing, CELL => match (steps, self.rows.as_chunks::<CELL>().0) {
            // A token holds a distance, so it is never narrower than a cell.
            _ if CELL > TOKEN => None,
            (Steps::Grid(grid), rows) => step(rows, grid.reader(), spots, least, tokens, shift),
            (Steps::Lists(lists), rows) => step(rows, lists.reader(), spots, least, tokens, shift),
        })
        .ok_or(BROKEN_PATH)
    }

    #[inline(always)]
    fn root(&self, row: u32) -> u32 {
        self.sorter.cells.root(self.first_row + ((u64::from(row) * self.per_cell) >> 32) as usize).0
    }
}

/// The hot loop. It is kept apart so that all it needs stays in registers.
#[inline(never)]
fn step<const CELL: usize, const TOKEN: usize>(
    rows: &[[u8; CELL]],
    word: impl Fn(u32, u32) -> Option<u32>,
    spots: &mut [Spot],
    least: u32,
    (tokens, line): (&mut [[u8; TOKEN]], usize),
    shift: u32,
) -> Option<()> {
    for (spot, line) in spots.iter_mut().zip(tokens.chunks_exact_mut(line)) {
        let slot = widen(rows.get((spot.row + spot.column) as usize)?).wrapping_sub(least);
        let word = word(spot.column, slot)?;
        (spot.column, line[0]) = (word & COLUMNS, narrow(word >> shift));
    }
    Some(())
}
