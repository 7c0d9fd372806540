//! The pairs of an export, cut into pieces that threads encode while earlier ones are written.

use rayon::prelude::*;

use super::{Export, Format};
use crate::error::{OutputError, Result};
use crate::label::{Labels, Pair, State};
use crate::route::NO_COST;
use crate::table::rows::{Grid, NO_STATE};
use crate::{Coverage, memory};

/// Pairs that a thread encodes in one go: enough to make writes large, and few enough for the
/// result to stay in the cache.
const PIECE_PAIRS: usize = if cfg!(test) { 1 << 6 } else { 1 << 16 };
/// Pieces in memory at once, twice over, however many threads there are.
const PIECES_AT_ONCE: usize = 8;

pub(super) struct Pairs<'a> {
    pub export: &'a Export<'a>,
    pub labels: Labels<'a>,
    pub grid: Grid<'a>,
}

/// Consecutive pairs.
pub(super) struct Piece<'a> {
    all: &'a Pairs<'a>,
    /// The line of the first, and its place along that line.
    start: (usize, usize),
    pub costs: &'a [u64],
    /// They mean nothing unless they were asked for.
    pub predecessors: &'a [u32],
}

impl<'a> Pairs<'a> {
    pub(super) fn new(export: &'a Export<'a>) -> Result<Self> {
        if export.sources.as_ref().is_some_and(Vec::is_empty) {
            return Err(OutputError::NoSources.into());
        }
        if export.targets.as_ref().is_some_and(Vec::is_empty) {
            return Err(OutputError::NoTargets.into());
        }
        if !export.columns.is_empty() && export.format != Format::Csv {
            return Err(OutputError::ColumnsNeedCsv.into());
        }
        let grid = Grid::new(export.table, export.sources.as_deref(), export.targets.as_deref())?;
        Ok(Self { export, labels: export.table.all_labels()?, grid })
    }

    pub(super) fn count(&self) -> u64 {
        self.grid.lines.len() as u64 * self.grid.line_length as u64
    }

    /// Has `encode` fill a buffer from each piece, and hands the buffers to `write` in order. They
    /// are used again. A pair that takes `room` times the usual bytes makes pieces that much shorter.
    pub(super) fn stream<B: Default + Send>(
        &self,
        with_predecessors: bool,
        room: usize,
        encode: impl Fn(&Piece, &mut B) -> Result<()> + Sync,
        mut write: impl FnMut(&B) -> Result<()> + Send,
    ) -> Result<()> {
        let (meter, length) = (self.export.progress.start(self.count()), self.grid.line_length);
        let band_lines = self.grid.band_lines(PIECE_PAIRS * PIECES_AT_ONCE);
        let mut costs = memory::filled(band_lines * length, 0)?;
        let mut predecessors = memory::filled(band_lines * length, 0)?;
        let (mut ready, mut next) = (Vec::<B>::new(), Vec::new());
        for (band, lines) in self.grid.lines.chunks(band_lines).enumerate() {
            let (count, piece_pairs) = (lines.len() * length, (PIECE_PAIRS / room).max(1));
            let firsts: Vec<usize> = (0..count).step_by(piece_pairs).collect();
            for firsts in firsts.chunks(PIECES_AT_ONCE) {
                next.resize_with(firsts.len(), B::default);
                let prepare = || {
                    if firsts[0] == 0 {
                        let places = (&mut costs[..count], &mut predecessors[..count]);
                        self.grid.read(lines, places, with_predecessors)?;
                    }
                    firsts.par_iter().zip(&mut next).try_for_each(|(&first, buffer)| {
                        let places = first..count.min(first + piece_pairs);
                        let start = (band * band_lines + first / length, first % length);
                        let (costs, predecessors) = (&costs[places.clone()], &predecessors[places]);
                        encode(&Piece { all: self, start, costs, predecessors }, buffer)?;
                        meter.add(costs.len() as u64)
                    })
                };
                let (written, prepared) =
                    rayon::join(|| ready.iter_mut().try_for_each(|buffer| write(buffer)), prepare);
                written.and(prepared)?;
                std::mem::swap(&mut ready, &mut next);
            }
        }
        ready.iter().try_for_each(write)
    }
}

impl Piece<'_> {
    /// The source and target of each, its cost and its predecessor.
    #[inline(always)]
    pub(super) fn pairs(&self) -> impl Iterator<Item = (Pair, Option<u64>, Option<State>)> {
        let (Pairs { export, grid, .. }, (mut line, mut place)) = (self.all, self.start);
        let by_target = export.table.coverage() == Coverage::Targets;
        self.costs.iter().zip(self.predecessors).map(move |(&cost, &before)| {
            let (shared, other) = (grid.lines[line], grid.state_along(place));
            (line, place) =
                if place + 1 == grid.line_length { (line + 1, 0) } else { (line, place + 1) };
            let pair = if by_target { (other, shared) } else { (shared, other) };
            let before = (export.predecessors && before != NO_STATE).then_some(State(before));
            (pair, (cost != NO_COST).then_some(cost), before)
        })
    }
}
