//! Walks very many pairs by taking the table's rows in order.
//!
//! Walking pairs as they come costs a cache miss a step. With enough pairs for each row it is cheaper
//! to sort them into buckets of rows, stream each bucket through the cache once, and walk there.
//! Each batch of pairs is sorted on its own, the buckets of all the batches are walked together, and
//! each batch then collects its paths in its own order. Any thread can do any part.
//!
//! This only ever speeds things up. On damage it gives up, and the ordinary walk names the fault.

mod piece;
mod replay;

use super::TableRef;
use super::cells::{BATCH_PAIRS, Cells, Spot};
use crate::label::Pair;
use crate::memory;
use crate::route::Routes;
pub(crate) use piece::{Piece, Stage};
pub(crate) use replay::Replay;

/// The cells of a bucket. They share the L2 cache with the moves, and smaller buckets cost more to
/// sort into.
const BUCKET_BYTES: usize = 160 << 10;
/// A longer row does not fit the cache, so there is nothing to gain.
const LONGEST_ROW: usize = 1 << COLUMN_BITS;
/// A sorted pair is 32 bits: its row within the bucket, above its column.
const COLUMN_BITS: u32 = 19;
/// Each batch has a count for every bucket, which must stay small beside its pairs.
const MOST_BUCKETS: usize = 4096;
/// The moves are copied, at four bytes each.
const MOST_MOVES: usize = 1 << 20;
/// Streaming this many bytes of cells takes as long as sorting saves on one step.
const BYTES_PER_STEP: usize = 48;
/// Enough pairs to hide the cost of a piece, and few enough to share one bucket among threads.
const PIECE_PAIRS: usize = 1 << 15;

/// Which parts of a path are wanted.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Wanted {
    pub states: bool,
    pub names: bool,
}

pub(crate) struct Sorter<'a> {
    table: &'a TableRef<'a>,
    cells: Cells<'a>,
    first: &'a [[u8; 4]],
    /// By move: its name above the state at its other end.
    steps: Vec<u32>,
    state_bits: u32,
    /// A bucket has two to this power of rows.
    row_bits: u32,
    wanted: Wanted,
    /// The bytes in a token: the wanted part of a step, or a distance.
    token_width: usize,
}

/// One batch of pairs in order of bucket.
#[derive(Default)]
pub(crate) struct Sorted {
    /// Where each bucket ends.
    ends: Vec<u32>,
    spots: Vec<u32>,
}

impl Sorted {
    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<u32>() * (self.ends.capacity() + self.spots.capacity())
    }

    fn bucket(&self, bucket: usize) -> &[u32] {
        let start = bucket.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.spots[start as usize..self.ends[bucket] as usize]
    }
}

/// The bits that hold every number below `count`.
fn bits_for(count: usize) -> u32 {
    usize::BITS - count.saturating_sub(1).leading_zeros()
}

impl<'a> Sorter<'a> {
    /// Gives `None` for a table on which sorting cannot pay.
    pub(crate) fn new(table: &'a TableRef<'a>, wanted: Wanted) -> Option<Self> {
        let (cells, index) = (table.cells(), table.index().ok()?);
        let (striping, lists) = (cells.striping, index.lists);
        let row_bytes = striping.states * striping.packing.bytes;
        let row_bits = (BUCKET_BYTES / row_bytes).max(1).ilog2().min(32 - COLUMN_BITS);
        let (state_bits, name_bits) = (bits_for(striping.states), bits_for(index.names.len()));
        let fits = row_bytes <= LONGEST_ROW
            && striping.rows >> row_bits < MOST_BUCKETS
            && lists.ends.len() <= MOST_MOVES
            && state_bits + name_bits <= 32;
        let token_bits =
            u32::from(wanted.states) * state_bits + u32::from(wanted.names) * name_bits;
        let step =
            |(end, name): (u32, u32)| if wanted.names { name << state_bits | end } else { end };
        fits.then(|| Self {
            table,
            cells,
            first: lists.first,
            steps: lists.ends.iter().zip(lists.names.iter()).map(step).collect(),
            state_bits,
            row_bits,
            wanted,
            token_width: (token_bits.div_ceil(8) as usize)
                .next_power_of_two()
                .max(striping.packing.bytes),
        })
    }

    /// Whether it pays to sort pairs whose paths have this many moves in all.
    pub(crate) fn pays_for(&self, moves: usize) -> bool {
        (moves as u64).saturating_mul(BYTES_PER_STEP as u64) >= self.cells.striping.total_bytes()
    }

    /// The memory that a pair takes while it is sorted, if its path has `moves`.
    pub(crate) fn bytes_per_pair(&self, moves: usize) -> usize {
        size_of::<u32>() + self.token_width * (Routes::places(moves as u32))
    }

    fn buckets(&self) -> usize {
        self.cells.striping.rows.div_ceil(1 << self.row_bits)
    }

    /// A counting sort that keeps the order of each bucket's pairs. The table holds them all.
    pub(crate) fn sort(&self, pairs: &[Pair], sorted: &mut Sorted) {
        sorted.ends.clear();
        sorted.ends.resize(self.buckets(), 0);
        memory::refit(&mut sorted.spots, pairs.len());
        sorted.spots.resize(pairs.len(), 0);
        let (ends, packed, row_bits) = (&mut sorted.ends[..], &mut sorted.spots[..], self.row_bits);
        self.each_spot(pairs, |spot| ends[(spot.row >> row_bits) as usize] += 1);
        ends.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        self.each_spot(pairs, |spot| {
            let end = &mut ends[(spot.row >> row_bits) as usize];
            packed[*end as usize] = (spot.row & ((1 << row_bits) - 1)) << COLUMN_BITS | spot.column;
            *end += 1;
        });
    }

    #[inline(always)]
    fn each_spot(&self, pairs: &[Pair], mut visit: impl FnMut(Spot)) {
        let mut spots = [Spot::default(); BATCH_PAIRS];
        for pairs in pairs.chunks(BATCH_PAIRS) {
            if self.table.locate(&self.cells, pairs, &mut spots).is_ok() {
                spots[..pairs.len()].iter().copied().for_each(&mut visit);
            }
        }
    }

    /// Makes `pieces` the work of walking `batches`, ordered by bucket and then by batch. Those
    /// already there give their memory.
    pub(crate) fn share_out(&self, batches: &[&Sorted], pieces: &mut Vec<Piece>) {
        let mut count = 0;
        for bucket in 0..self.buckets() {
            let (mut first, mut pairs) = (0, 0);
            for (number, batch) in (1..).zip(batches) {
                pairs += batch.bucket(bucket).len();
                if pairs >= PIECE_PAIRS || number == batches.len() {
                    pieces.resize_with(pieces.len().max(count + 1), Piece::default);
                    pieces[count].assign(bucket, first..number);
                    (count, first, pairs) = (count + 1, number, 0);
                }
            }
        }
        pieces.truncate(count);
    }
}
