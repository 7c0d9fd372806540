//! Every shortest path of a pair, and their number.

use std::ops::ControlFlow;

use super::TableRef;
use super::walk::BROKEN_PATH;
use crate::error::Result;
use crate::format::Coverage;
use crate::label::{Pair, State};
use crate::memory;
use crate::route::{Count, Link, NO_PATH, Route, Ways};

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
        let (mut level, mut nearer) = (vec![spot.column], Vec::new());
        for left in (0..distance).rev() {
            for state in level.drain(..) {
                let before = nearer.len();
                for (slot, number) in (0..).zip(index.list(state).map_err(&blame)?) {
                    let listed = index.listed(number).map_err(&blame)?;
                    let cell = cells.get(spot.row, listed.end).map_err(&blame)?;
                    if cells.striping.packing.distance(cell) != left {
                        continue;
                    }
                    let (to, from) = cells.coverage.orient((state, listed.end));
                    let (level, rank) = match cells.coverage {
                        Coverage::Targets => (distance - 1 - left, slot),
                        _ => (left, index.rank(number).map_err(&blame)?),
                    };
                    ways.add(Link { level, from, rank, to, name: listed.name })?;
                    memory::push(&mut nearer, listed.end)?;
                }
                if nearer.len() == before {
                    return Err(blame(BROKEN_PATH));
                }
            }
            nearer.sort_unstable();
            nearer.dedup();
            std::mem::swap(&mut level, &mut nearer);
        }
        ways.finish();
        if level == [cells.root(spot.row as usize).0] { Ok(()) } else { Err(blame(BROKEN_PATH)) }
    }
}
