//! Every shortest path of a pair, and their number.

use std::ops::ControlFlow;

use super::TableRef;
use super::walk::BROKEN_PATH;
use crate::error::Result;
use crate::format::Coverage;
use crate::format::index::require;
use crate::label::{Pair, State};
use crate::memory;
use crate::route::{Count, Link, NO_PATH, Route, Ways};

/// Room for the moves of a level, which spares most pairs a second allocation.
const USUAL_MOVES: usize = 32;

impl TableRef<'_> {
    /// The number of shortest move sequences from `source` to `target`: 1 if they are the same
    /// state, and 0 if there is no path. Its cost follows the states that lie on them.
    ///
    /// ```
    /// let table = hoptable::Table::open("data/primes-4.hop")?;
    /// let count = table.count(table.state(1033)?, table.state(3733)?)?;
    /// assert_eq!(count.to_u64(), Some(1));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn count(&self, source: State, target: State) -> Result<Count> {
        let mut ways = Ways::default();
        self.fill_ways((source, target), &mut ways).map(|()| ways.count())
    }

    /// Calls `visit` with each shortest move sequence, in move order, until it breaks.
    ///
    /// Where two moves join the same states, two routes have the same states.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let table = hoptable::Table::open("data/primes-4.hop")?;
    /// let (source, target, mut found) = (table.state(1373)?, table.state(8017)?, 0);
    /// table.all_routes(source, target, |route| {
    ///     assert_eq!(route.distance(), 7);
    ///     found += 1;
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(table.count(source, target)?, found.into());
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn all_routes<'table>(
        &'table self,
        source: State,
        target: State,
        visit: impl FnMut(Route<'table, '_>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.each_route((source, target), |ways| ways, visit)
    }

    /// As [`all_routes`](Self::all_routes), but gives each sequence of states once, with the first
    /// moves that follow it.
    pub fn all_paths<'table>(
        &'table self,
        source: State,
        target: State,
        visit: impl FnMut(Route<'table, '_>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.each_route((source, target), |ways| ways.without_parallel_moves(), visit)
    }

    fn each_route<'table>(
        &'table self,
        pair: Pair,
        prepare: fn(Ways) -> Ways,
        mut visit: impl FnMut(Route<'table, '_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let (mut ways, spellings) = (Ways::default(), self.guarded().names());
        self.fill_ways(pair, &mut ways)?;
        let _ = prepare(ways).each(|states, names| visit(Route { states, names, spellings }));
        Ok(())
    }

    /// Goes level by level towards the root, along every move that comes one nearer to it.
    pub(super) fn fill_ways(&self, pair: Pair, ways: &mut Ways) -> Result<()> {
        let (spot, distance) = (self.spot(pair)?, self.distance(pair.0, pair.1)?);
        let (cells, index, blame) = (self.cells(), self.guarded(), self.blame());
        ways.start(pair.0.0, distance.unwrap_or(NO_PATH));
        let Some(distance) = distance else { return Ok(()) };
        // The states of a level, and their moves: each one's state, slot, number and far end.
        let (mut level, mut moves) = (vec![spot.column], Vec::with_capacity(USUAL_MOVES));
        for left in (0..distance).rev() {
            for state in level.drain(..) {
                let list = index.list(state).map_err(&blame)?;
                require(!list.is_empty(), BROKEN_PATH).map_err(&blame)?;
                for (slot, number) in (0..).zip(list) {
                    let listed = index.listed(number).map_err(&blame)?;
                    // All of a level's cells are on their way before the first is read.
                    cells.prefetch_run(spot.row, listed.end, 1);
                    memory::push(&mut moves, (state, slot, number, listed))?;
                }
            }
            for moves in moves.chunk_by(|a, b| a.0 == b.0) {
                let before = level.len();
                for &(state, slot, number, listed) in moves {
                    if cells
                        .striping
                        .packing
                        .distance(cells.get(spot.row, listed.end).map_err(&blame)?)
                        != left
                    {
                        continue;
                    }
                    let (to, from) = cells.coverage.orient((state, listed.end));
                    let (from_source, rank) = match cells.coverage {
                        Coverage::Targets => (distance - 1 - left, slot),
                        _ => (left, index.rank(number).map_err(&blame)?),
                    };
                    ways.add(Link { level: from_source, from, rank, to, name: listed.name })?;
                    memory::push(&mut level, listed.end)?;
                }
                require(level.len() > before, BROKEN_PATH).map_err(&blame)?;
            }
            moves.clear();
            level.sort_unstable();
            level.dedup();
        }
        ways.finish();
        if level == [cells.root(spot.row as usize).0] { Ok(()) } else { Err(blame(BROKEN_PATH)) }
    }
}
