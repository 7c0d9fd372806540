//! The pairs of an export. They lie in lines, which are read a band at a time. Threads encode the
//! pieces of a band while earlier ones are written.

use super::details::{Detail, DetailFinder};
use crate::error::{Error, Problem, Result};
use crate::format::{Coverage, Direction};
use crate::label::{Pair, State};
use crate::message::grouped;
use crate::pathfinder::rows::{Block, MAX_READ_PAIRS};
use crate::pathfinder::{Columns, Pathfinder};
use crate::{Progress, memory, parallel};

/// Pairs that a thread encodes in one go: enough to make writes large, and few enough for the
/// result to stay in the cache.
const PIECE_PAIRS: usize = if cfg!(test) { 1 << 5 } else { 1 << 16 };
/// Pieces in memory at once, twice over, however many threads there are.
const PIECES_AT_ONCE: usize = 8;
/// The pairs that a band may grow to, where more lines share the work of reading them.
const LARGE_BAND_PAIRS: usize = 64 * PIECE_PAIRS;

pub(super) struct Grid<'a> {
    pub table: &'a dyn Pathfinder,
    /// Forward if there is a line for each source, and backward if for each target.
    pub direction: Direction,
    /// The state that all the pairs of each line share.
    pub lines: Columns<'a>,
    /// The other states along a line.
    pub along: Columns<'a>,
    pub progress: &'a Progress,
}

/// Consecutive pairs.
pub(super) struct Piece<'a> {
    grid: &'a Grid<'a>,
    /// The line of the first, and its place along that line.
    start: (usize, usize),
    pub costs: &'a [u64],
    /// Those that were asked for, pair after pair.
    pub details: &'a [u64],
}

/// One pair of a [`Piece`].
pub(super) struct Entry<'a> {
    pub pair: Pair,
    /// Its place along its line.
    pub place: usize,
    pub cost: u64,
    pub details: &'a [u64],
}

impl<'a> Grid<'a> {
    /// A side that is not chosen has all that the table holds.
    pub(super) fn new(
        table: &'a dyn Pathfinder,
        (sources, targets): (Option<&'a [State]>, Option<&'a [State]>),
        direction: Direction,
        progress: &'a Progress,
    ) -> Result<Self> {
        let description = table.description();
        let side = |chosen: Option<&'a [State]>, end, name| match chosen {
            Some([]) => {
                Err(Error::bad(format!("no {name} is chosen, so there is nothing to export")))
            }
            Some(states) => Ok(Columns::Listed(states)),
            None if description.coverage == end => Ok(Columns::Listed(&description.roots)),
            None => Ok(Columns::Range(0..description.states)),
        };
        let root = description.roots.first().copied().unwrap_or(State(0));
        let from = sources.unwrap_or_default().iter().map(|&source| (source, root));
        for pair in from.chain(targets.unwrap_or_default().iter().map(|&target| (root, target))) {
            description.own(&[pair])?;
            table.admit(pair)?;
        }
        let sources = side(sources, Coverage::Sources, "source")?;
        let (lines, along) =
            direction.orient((sources, side(targets, Coverage::Targets, "target")?));
        let grid = Self { table, direction, lines, along, progress };
        if !description.can_read(grid.pairs()) {
            let [pairs, limit] = [grid.pairs(), MAX_READ_PAIRS].map(grouped);
            let problem =
                Problem::new(format!("the export has {pairs} pairs, and the limit is {limit}"))
                    .set("sources-from", "FILE", "to choose some sources")
                    .set("targets-from", "FILE", "to choose some targets");
            return Err(problem.into());
        }
        description.expect_bulk();
        Ok(grid)
    }

    pub(super) fn pairs(&self) -> u64 {
        self.lines.len() as u64 * self.along.len() as u64
    }

    /// Has `encode` fill a buffer from each piece, and hands the buffers to `write` in order. They
    /// are used again. A pair that takes `room` times the usual bytes makes pieces that much shorter.
    pub(super) fn stream<B: Default + Send>(
        &self,
        wanted: &[Detail],
        room: usize,
        encode: impl Fn(&Piece, &mut B) -> Result<()> + Sync,
        mut write: impl FnMut(&B) -> Result<()> + Send,
    ) -> Result<()> {
        let (lines, length) = (self.lines.len(), self.along.len());
        let most_lines = (LARGE_BAND_PAIRS / length).clamp(1, lines);
        let sides = (&self.lines, &self.along);
        let finder = DetailFinder::new(self.table, wanted, self.direction, sides, most_lines)?;
        let (height, width) = if finder.grows_trees() {
            (most_lines, length)
        } else {
            let usual = (PIECE_PAIRS * PIECES_AT_ONCE / length).max(2 * Block::height(length));
            (usual.min(most_lines), length.min(LARGE_BAND_PAIRS))
        };
        let mut costs = memory::filled(height * width, 0)?;
        let mut details = memory::filled(height * width * wanted.len(), 0)?;
        let (meter, piece_pairs) = (self.progress.start(self.pairs()), (PIECE_PAIRS / room).max(1));
        let (mut ready, mut next) = (Vec::<B>::new(), Vec::new());
        for band in Block::cut((lines, length), (height, width)) {
            let costs = &mut costs[..band.pairs()];
            let details = &mut details[..band.pairs() * wanted.len()];
            for first in (0..band.pairs()).step_by(piece_pairs * PIECES_AT_ONCE) {
                let pieces = (band.pairs() - first).div_ceil(piece_pairs).min(PIECES_AT_ONCE);
                next.resize_with(pieces, B::default);
                let prepare = || {
                    if first == 0 {
                        let roots = memory::collect(band.rows.clone().map(|at| self.lines.at(at)))?;
                        let along = self.along.part(band.columns.clone());
                        self.read_costs(&roots, &along, costs)?;
                        finder.fill(&roots, &along, costs, details)?;
                    }
                    parallel::for_each(next.iter_mut().enumerate(), |(piece, buffer)| {
                        let first = first + piece * piece_pairs;
                        let end = band.pairs().min(first + piece_pairs);
                        let place = band.columns.start + first;
                        let piece = Piece {
                            grid: self,
                            start: (band.rows.start + place / length, place % length),
                            costs: &costs[first..end],
                            details: &details[first * wanted.len()..end * wanted.len()],
                        };
                        encode(&piece, buffer).and_then(|()| meter.add((end - first) as u64))
                    })
                };
                let (written, prepared) = rayon::join(
                    || ready.iter_mut().try_for_each(|buffer| write(buffer)),
                    // What a stream has been sent cannot be taken back.
                    || self.table.description().guarded(prepare),
                );
                written.and(prepared)?;
                std::mem::swap(&mut ready, &mut next);
            }
        }
        ready.iter().try_for_each(write)
    }

    /// Fills `costs` with a line for each of `roots`. Threads take a few lines, or a part of one.
    fn read_costs(&self, roots: &[State], along: &Columns, costs: &mut [u64]) -> Result<()> {
        let length = along.len();
        let lines = (PIECE_PAIRS / length).max(Block::height(length)).min(roots.len() / 2);
        let share = if lines == 0 { PIECE_PAIRS } else { lines * length };
        parallel::for_each(costs.chunks_mut(share).enumerate(), |(task, costs)| {
            let (line, place) = (task * share / length, task * share % length);
            let roots = &roots[line..line + costs.len().div_ceil(length)];
            let columns = along.part(place..place + costs.len().min(length));
            self.table.find_rows(self.direction, roots, &columns, costs)
        })
    }
}

impl Piece<'_> {
    #[inline(always)]
    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let (Grid { direction, lines, along, .. }, mut next) = (self.grid, self.start);
        let (length, stride) = (along.len(), self.details.len() / self.costs.len());
        self.costs.iter().enumerate().map(
            #[inline(always)]
            move |(at, &cost)| {
                let (line, place) = next;
                next = if place + 1 == length { (line + 1, 0) } else { (line, place + 1) };
                let pair = direction.orient((lines.at(line), along.at(place)));
                Entry { pair, place, cost, details: &self.details[at * stride..][..stride] }
            },
        )
    }
}
