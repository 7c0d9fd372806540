//! Collects the paths of one batch from the pieces, in the order of its pairs.

use super::Sorter;
use super::piece::{Piece, SLACK};
use crate::error::Result;
use crate::format::Coverage;
use crate::format::cell::widen;
use crate::label::Pair;
use crate::route::{NO_PATH, Routes};
use crate::format::layout::Striping;
use crate::simd::{self, in_fours};
use crate::table::cells::Spot;

/// Tokens copied at once. Most paths are shorter, and so take no branch on their length.
const RUN: usize = SLACK / 4;

/// Letters come from cells of one byte, which hold no distance this large.
const LONGEST_LINE: usize = 256;

/// Pairs collected together. Their trails and their paths fit the L1 cache.
const AT_ONCE: usize = 128;

#[derive(Clone, Copy, Default)]
struct Trail<'a> {
    /// Or `NO_PATH`.
    distance: u32,
    /// Its own, and then at least a run of others.
    tokens: &'a [u8],
}

pub(crate) struct Replay<'a> {
    sorter: &'a Sorter<'a>,
    /// By bucket: the batch's trails that are still to come, and then others'.
    trails: Vec<&'a [u8]>,
}

impl<'a> Replay<'a> {
    /// The paths of batch number `batch`, once all `pieces` are walked.
    pub(crate) fn new(sorter: &'a Sorter<'a>, pieces: &'a [Piece], batch: usize) -> Self {
        let own = pieces.iter().filter(|piece| piece.batches.contains(&batch));
        let trails = own.map(|piece| {
            let (place, rest) = (batch - piece.batches.start, &piece.trails[..]);
            let (start, end) = (piece.starts[place] as usize, piece.starts.get(place + 1).map_or(rest.len(), |&end| end as usize));
            simd::prefetch_each(&rest[start..end]);
            &rest[start..]
        });
        Self { sorter, trails: trails.collect() }
    }

    /// Whether its paths are spelled already, so that `lines` is to be called and not `next`.
    pub(crate) fn has_letters(&self) -> bool {
        self.sorter.has_letters
    }

    /// Writes a line for each of the first `pairs`, which are the batch's next, until `room` may be
    /// too small. Gives their number and their bytes.
    #[inline(never)]
    pub(crate) fn lines(&mut self, pairs: &[Pair], no_path: &[u8], room: &mut [u8]) -> Result<(usize, usize)> {
        let pairs = &pairs[..pairs.len().min(AT_ONCE).min(room.len() / (LONGEST_LINE + no_path.len()))];
        let (mut trails, mut end) = ([Trail::default(); AT_ONCE], 0);
        self.take::<1>(pairs, &mut trails)?;
        in_fours(&trails[..pairs.len()], |trail| (trail, trail.distance as usize), #[inline(always)] |(trail, moves)| {
            if let Some(run) = trail.tokens.first_chunk::<RUN>().filter(|_| moves < RUN) {
                let line = &mut room[end..end + RUN];
                line.copy_from_slice(run);
                (line[moves], end) = (b'\n', end + moves + 1);
            } else {
                let line = if trail.distance == NO_PATH { no_path } else { &trail.tokens[..moves] };
                room[end..end + line.len()].copy_from_slice(line);
                (room[end + line.len()], end) = (b'\n', end + line.len() + 1);
            }
        });
        Ok((pairs.len(), end))
    }

    /// Replaces `routes` with the wanted parts of those of the first `pairs`, at least one. They are
    /// the batch's next.
    pub(crate) fn next(&mut self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        let Striping { states, packing, .. } = self.sorter.cells.striping;
        let fitting = (16 * Routes::FULL / states.min(packing.max_distance() as usize + 1)).clamp(1, AT_ONCE);
        let pairs = &pairs[..pairs.len().min(fitting)];
        match self.sorter.token_width {
            1 => self.collect::<1>(pairs, routes),
            2 => self.collect::<2>(pairs, routes),
            _ => self.collect::<4>(pairs, routes),
        }
    }

    /// Finds the trails of `pairs`, which are the batch's next.
    #[inline(always)]
    fn take<const TOKEN: usize>(&mut self, pairs: &[Pair], trails: &mut [Trail<'a>; AT_ONCE]) -> Result<()> {
        let mut spots = [Spot::default(); AT_ONCE];
        self.sorter.table.locate(&self.sorter.cells, pairs, &mut spots)?;
        let (buckets, row_bits, mut count) = (&mut self.trails[..], self.sorter.row_bits, 0);
        in_fours(&spots[..pairs.len()], |spot| (spot.row >> row_bits) as usize, #[inline(always)] |bucket| {
            let (first, tokens) = buckets[bucket].split_first_chunk::<TOKEN>().unwrap_or((&[u8::MAX; TOKEN], &[]));
            let (distance, moves) = if *first == [u8::MAX; TOKEN] { (NO_PATH, 0) } else { (widen(first), widen(first)) };
            buckets[bucket] = &tokens[TOKEN * moves as usize..];
            (trails[count % AT_ONCE], count) = (Trail { distance, tokens }, count + 1);
        });
        Ok(())
    }

    #[inline(never)]
    fn collect<const TOKEN: usize>(&mut self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        let Sorter { wanted, state_bits, cells, .. } = *self.sorter;
        let mut trails = [Trail::default(); AT_ONCE];
        self.take::<TOKEN>(pairs, &mut trails)?;
        let trails = &trails[..pairs.len()];
        routes.distances.clear();
        routes.distances.extend(trails.iter().map(|trail| trail.distance));
        routes.used = routes.distances.iter().map(|&distance| Routes::places(distance)).sum();
        routes.make_room(routes.used + RUN + 1)?;
        let (states, names) = (&mut routes.states[..], &mut routes.names[..]);
        let (forwards, name_shift) = (cells.coverage == Coverage::Targets, if wanted.states { state_bits } else { 0 });
        let (mut used, mut pairs) = (0, pairs.iter());
        in_fours(trails, |trail| (trail, Routes::places(trail.distance)), #[inline(always)] |(trail, places)| {
            let (tokens, moves) = (trail.tokens.as_chunks::<TOKEN>().0, places.saturating_sub(1));
            if wanted.names {
                copy(tokens, moves, &mut names[used..], |token| token >> name_shift);
            }
            if wanted.states && let Some(&pair) = pairs.next() {
                copy(tokens, moves, &mut states[used + usize::from(forwards)..], |token| token & ((1 << state_bits) - 1));
                states[if forwards { used } else { used + moves }] = cells.coverage.orient(pair).1.0;
            }
            used += places;
        });
        Ok(())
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
