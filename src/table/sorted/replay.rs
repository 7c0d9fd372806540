//! Collects the paths of one batch from the trails, in the order of its pairs.

use super::piece::Piece;
use super::{COLUMN_BITS, COLUMNS, RUN, Sorter};
use crate::error::Result;
use crate::format::Coverage;
use crate::format::cell::widen;
use crate::format::layout::Striping;
use crate::label::Pair;
use crate::route::{NO_PATH, Routes};
use crate::simd::{self, in_fours};
use crate::table::cells::Spot;

/// Letters come from cells of one byte, which hold no distance this large.
const LONGEST_LINE: usize = 256;
/// Pairs collected together. Their trails and their paths fit the L1 cache.
const AT_ONCE: usize = 256;

#[derive(Clone, Copy, Default)]
struct Trail {
    /// Where its moves start. At least a run of tokens follows.
    start: u32,
    /// Or `NO_PATH`.
    distance: u32,
}

pub(crate) struct Replay<'a> {
    sorter: &'a Sorter<'a>,
    trails: &'a [u8],
    /// By bucket: where the batch's next trail starts.
    next: Vec<u32>,
}

impl<'a> Replay<'a> {
    /// The paths of batch number `batch`, once all `pieces` have left their `trails`.
    pub(crate) fn new(
        sorter: &'a Sorter<'a>,
        pieces: &[Piece],
        trails: &'a [u8],
        batch: usize,
    ) -> Self {
        let own = pieces.iter().filter(|piece| piece.batches.contains(&batch));
        let spans: Vec<&[u32]> =
            own.map(|piece| &piece.starts[batch - piece.batches.start..][..2]).collect();
        spans
            .iter()
            .for_each(|span| simd::prefetch_each(&trails[span[0] as usize..span[1] as usize]));
        Self { sorter, trails, next: spans.iter().map(|span| span[0]).collect() }
    }

    /// Whether its paths are spelled already, so that `lines` is to be called and not `next`.
    pub(crate) fn has_letters(&self) -> bool {
        self.sorter.has_letters
    }

    /// Writes a line for each of the first `pairs`, which are the batch's next, until `room` may be
    /// too small. Gives their number and their bytes.
    #[inline(never)]
    pub(crate) fn lines(
        &mut self,
        pairs: &[Pair],
        no_path: &[u8],
        room: &mut [u8],
    ) -> Result<(usize, usize)> {
        let pairs =
            &pairs[..pairs.len().min(AT_ONCE).min(room.len() / (LONGEST_LINE + no_path.len()))];
        let (found, trails, mut end) = (self.take::<1>(pairs)?, self.trails, 0);
        in_fours(
            pairs.len(),
            |pair| found[pair],
            #[inline(always)]
            |Trail { start, distance }| {
                let (letters, moves) = (&trails[start as usize..], distance as usize);
                if let Some(run) = letters.first_chunk::<RUN>().filter(|_| moves < RUN) {
                    let line = &mut room[end..end + RUN];
                    line.copy_from_slice(run);
                    (line[moves], end) = (b'\n', end + moves + 1);
                } else {
                    let line = if distance == NO_PATH { no_path } else { &letters[..moves] };
                    room[end..end + line.len()].copy_from_slice(line);
                    (room[end + line.len()], end) = (b'\n', end + line.len() + 1);
                }
            },
        );
        Ok((pairs.len(), end))
    }

    /// Replaces `routes` with the wanted parts of those of the first `pairs`, at least one. They are
    /// the batch's next.
    pub(crate) fn next(&mut self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        let Striping { states, packing, .. } = self.sorter.cells.striping;
        let longest = states.min(packing.max_distance() as usize + 1);
        let pairs = &pairs[..pairs.len().min((4 * Routes::FULL / longest).clamp(1, AT_ONCE))];
        match self.sorter.token_width {
            1 => self.collect::<1>(pairs, routes),
            2 => self.collect::<2>(pairs, routes),
            _ => self.collect::<4>(pairs, routes),
        }
    }

    /// Finds the trails of `pairs`, which are the batch's next.
    #[inline(always)]
    fn take<const TOKEN: usize>(&mut self, pairs: &[Pair]) -> Result<[Trail; AT_ONCE]> {
        let (mut spots, mut found) = ([Spot::default(); AT_ONCE], [Trail::default(); AT_ONCE]);
        self.sorter.table.locate(&self.sorter.cells, pairs, &mut spots)?;
        let (next, trails, row_bits) = (&mut self.next[..], self.trails, self.sorter.row_bits);
        in_fours(
            pairs.len().min(AT_ONCE),
            |pair| (pair, (spots[pair].row >> row_bits) as usize),
            #[inline(always)]
            |(pair, bucket)| {
                let first =
                    trails[next[bucket] as usize..].first_chunk().unwrap_or(&[u8::MAX; TOKEN]);
                let (distance, moves) = if *first == [u8::MAX; TOKEN] {
                    (NO_PATH, 0)
                } else {
                    (widen(first), widen(first))
                };
                let start = next[bucket] + TOKEN as u32;
                (next[bucket], found[pair]) =
                    (start + TOKEN as u32 * moves, Trail { start, distance });
            },
        );
        Ok(found)
    }

    #[inline(never)]
    fn collect<const TOKEN: usize>(&mut self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        let (&Sorter { wanted, cells, .. }, trails) = (self.sorter, self.trails);
        let found = &self.take::<TOKEN>(pairs)?[..pairs.len()];
        routes.distances.clear();
        routes.distances.extend(found.iter().map(|trail| trail.distance));
        routes.used = routes.distances.iter().map(|&distance| Routes::places(distance)).sum();
        routes.make_room(routes.used + RUN + 1)?;
        let (states, names, mut used) = (&mut routes.states[..], &mut routes.names[..], 0);
        let (forwards, name_shift) =
            (cells.coverage == Coverage::Targets, if wanted.states { COLUMN_BITS } else { 0 });
        for (trail, &pair) in found.iter().zip(pairs) {
            let (tokens, places) = (
                trails[trail.start as usize..].as_chunks::<TOKEN>().0,
                Routes::places(trail.distance),
            );
            if wanted.names {
                copy(tokens, places, &mut names[used..], |token| token >> name_shift);
            }
            if wanted.states {
                copy(tokens, places, &mut states[used + usize::from(forwards)..], |token| {
                    token & COLUMNS
                });
                states[if forwards { used } else { used + places.saturating_sub(1) }] =
                    cells.coverage.orient(pair).1.0;
            }
            used += places;
        }
        Ok(())
    }
}

/// Copies the tokens of a path that takes `places`, and up to a run more.
#[inline(always)]
fn copy<const TOKEN: usize>(
    tokens: &[[u8; TOKEN]],
    places: usize,
    to: &mut [u32],
    part: impl Fn(u32) -> u32,
) {
    match tokens.first_chunk::<RUN>().zip(to.first_chunk_mut()) {
        Some((run, to)) if places <= RUN => *to = run.map(|token| part(widen(&token))),
        _ => copy_exactly(&tokens[..places.saturating_sub(1)], to, &part),
    }
}

#[inline(never)]
fn copy_exactly<const TOKEN: usize>(
    tokens: &[[u8; TOKEN]],
    to: &mut [u32],
    part: &impl Fn(u32) -> u32,
) {
    to.iter_mut().zip(tokens).for_each(|(to, token)| *to = part(widen(token)));
}
