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
mod steps;

use super::TableRef;
use super::cells::{BATCH_PAIRS, Cells, Spot};
use crate::label::Pair;
use crate::memory;
use crate::simd::in_fours;
use crate::route::Routes;
pub(crate) use piece::{Piece, Stage};
pub(crate) use replay::Replay;
use steps::Steps;

/// The cells of a bucket. They share the L2 cache with the moves, and smaller buckets cost more to
/// sort into.
const BUCKET_BYTES: usize = 80 << 10;
/// A larger bucket does not fit the cache, so there is nothing to gain.
const LARGEST_BUCKET: usize = 1 << COLUMN_BITS;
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
    steps: Steps<'a>,
    state_bits: u32,
    /// A bucket has two to this power of rows.
    row_bits: u32,
    wanted: Wanted,
    /// Whether a token is the name of its move, spelled in one byte.
    has_letters: bool,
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
    /// Gives `None` for a table on which sorting cannot pay. Where names alone are wanted, `letters`
    /// may spell each in a byte.
    pub(crate) fn new(table: &'a TableRef<'a>, wanted: Wanted, letters: Option<&[u8]>) -> Option<Self> {
        let (cells, index) = (table.cells(), table.index().ok()?);
        let striping = cells.striping;
        let letters = letters.filter(|_| striping.packing.bytes == 1);
        let row_bytes = striping.states * striping.packing.bytes;
        let row_bits = (std::env::var("BB").map_or(BUCKET_BYTES,|b|b.parse::<usize>().unwrap()<<10) / row_bytes).max(1).ilog2().max(bits_for(striping.rows.div_ceil(MOST_BUCKETS))).min(32 - COLUMN_BITS);
        let state_bits = bits_for(striping.states);
        let name_bits = if letters.is_some() { 8 } else { u32::from(wanted.names) * bits_for(index.names.len()) };
        let fits = row_bytes << row_bits <= LARGEST_BUCKET && index.lists.ends.len() <= MOST_MOVES && state_bits + name_bits < 32;
        let token_bits = u32::from(wanted.states) * state_bits + name_bits;
        let code = |name: u32| letters.map_or(name * u32::from(wanted.names), |letters| letters[name as usize].into());
        fits.then(|| Self {
            table,
            cells,
            steps: Steps::new(index.lists, striping.packing.slot_bits, |end, name| code(name) << state_bits | end),
            state_bits,
            row_bits,
            wanted,
            has_letters: letters.is_some(),
            token_width: (token_bits.div_ceil(8) as usize).next_power_of_two().max(striping.packing.bytes),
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
        self.each_batch(pairs, |spots| in_fours(spots, |spot| (spot.row >> row_bits) as usize, |bucket| ends[bucket] += 1));
        ends.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        let mut places = [0; BATCH_PAIRS];
        self.each_batch(pairs, |spots| {
            let mut count = 0;
            in_fours(spots, |spot| (spot.row >> row_bits) as usize, #[inline(always)] |bucket| {
                let place = ends[bucket];
                (ends[bucket], places[count % BATCH_PAIRS], count) = (place + 1, place, count + 1);
            });
            let mut spots = spots.iter();
            let pack = |spot: &Spot| (spot.row & ((1 << row_bits) - 1)) << COLUMN_BITS | spot.column;
            in_fours(&places[..count], |&place| (place as usize, spots.next().map_or(0, pack)), |(place, spot)| packed[place] = spot);
        });
    }

    #[inline(always)]
    fn each_batch(&self, pairs: &[Pair], mut visit: impl FnMut(&[Spot])) {
        let mut spots = [Spot::default(); BATCH_PAIRS];
        for pairs in pairs.chunks(BATCH_PAIRS) {
            if self.table.locate(&self.cells, pairs, &mut spots).is_ok() {
                visit(&spots[..pairs.len()]);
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
