//! Collects the paths of one batch from the pieces, in the order of its pairs.

use super::Sorter;
use super::piece::{Piece, SLACK};
use crate::format::Coverage;
use crate::format::cell::widen;
use crate::label::Pair;
use crate::route::{NO_PATH, Routes};
use crate::simd;
use crate::table::cells::{BATCH_PAIRS, Spot};

/// Tokens copied at once. Most paths are shorter, and so take no branch on their length.
const RUN: usize = SLACK / 4;

pub(crate) struct Replay<'a> {
    sorter: &'a Sorter<'a>,
    /// By bucket: the batch's trails that are still to come, and then others'.
    trails: Vec<&'a [u8]>,
}

impl<'a> Replay<'a> {
    /// The paths of batch number `batch`, once all `pieces` are walked.
    pub(crate) fn new(sorter: &'a Sorter<'a>, pieces: &'a [Piece], batch: usize) -> Self {
        let own = pieces.iter().filter(|piece| piece.batches.contains(&batch));
        let trails =
            own.map(|piece| &piece.trails[piece.starts[batch - piece.batches.start] as usize..]);
        Self { sorter, trails: trails.inspect(|trails| simd::prefetch(trails, 0)).collect() }
    }

    /// Replaces `routes` with the wanted parts of those of the first `pairs`, at least one. They are
    /// the batch's next.
    pub(crate) fn next(&mut self, pairs: &[Pair], routes: &mut Routes) -> crate::error::Result<()> {
        let pairs = &pairs[..pairs.len().min(BATCH_PAIRS)];
        let mut spots = [Spot::default(); BATCH_PAIRS];
        let Sorter { table, cells, token_width, .. } = self.sorter;
        table.locate(cells, pairs, &mut spots)?;
        routes.make_room(Routes::FULL + cells.striping.states + RUN)?;
        routes.distances.resize(pairs.len(), 0);
        match token_width {
            1 => self.collect::<1>(&spots[..pairs.len()], routes),
            2 => self.collect::<2>(&spots[..pairs.len()], routes),
            _ => self.collect::<4>(&spots[..pairs.len()], routes),
        }
        Ok(())
    }

    #[inline(never)]
    fn collect<const TOKEN: usize>(&mut self, spots: &[Spot], routes: &mut Routes) {
        let Sorter { wanted, row_bits, state_bits, cells, .. } = *self.sorter;
        let Routes { distances, states, names, .. } = routes;
        let (states, names, buckets) = (&mut states[..], &mut names[..], &mut self.trails[..]);
        let (forwards, pathless) = (cells.coverage == Coverage::Targets, widen(&[u8::MAX; TOKEN]));
        let name_shift = if wanted.states { state_bits } else { 0 };
        let (mut used, mut count) = (0, 0);
        for (spot, found) in spots.iter().zip(&mut *distances) {
            let bucket = &mut buckets[(spot.row >> row_bits) as usize];
            simd::prefetch(bucket, 2 * SLACK);
            let trail = bucket.as_chunks::<TOKEN>().0;
            let distance = widen(&trail[0]);
            *found = if distance == pathless { NO_PATH } else { distance };
            let moves = if distance == pathless { 0 } else { distance as usize };
            if wanted.names {
                copy(&trail[1..], moves, &mut names[used..], |token| token >> name_shift);
            }
            if wanted.states {
                copy(&trail[1..], moves, &mut states[used + usize::from(forwards)..], |token| {
                    token & ((1 << state_bits) - 1)
                });
                states[if forwards { used } else { used + moves }] = spot.column;
            }
            *bucket = &bucket[TOKEN * (moves + 1)..];
            (used, count) = (used + Routes::places(*found), count + 1);
            if used >= Routes::FULL {
                break;
            }
        }
        distances.truncate(count);
        routes.used = used;
    }
}

/// Copies `count` tokens, and up to a run more.
#[inline(always)]
fn copy<const TOKEN: usize>(
    tokens: &[[u8; TOKEN]],
    count: usize,
    to: &mut [u32],
    part: impl Fn(u32) -> u32,
) {
    let mut done = 0;
    while let Some((run, to)) =
        tokens[done..].first_chunk::<RUN>().zip(to[done..].first_chunk_mut::<RUN>())
    {
        *to = run.map(|token| part(widen(&token)));
        done += RUN;
        if done >= count {
            break;
        }
    }
}
