//! Every shortest path of a pair, and their number.

use std::ops::ControlFlow;

use super::TableRef;
use super::cells::{BATCH_PAIRS, Cells, Spot};
use super::guard::Guarded;
use super::walk::BROKEN_PATH;
use crate::error::{Damage, Result};
use crate::format::Coverage;
use crate::format::index::require;
use crate::label::{Pair, State};
use crate::route::{Count, Link, NO_PATH, Route, Ways};

/// Room for the moves of a level, which spares most pairs a second allocation.
const USUAL_MOVES: usize = 64;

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

    pub(super) fn fill_ways(&self, pair: Pair, ways: &mut Ways) -> Result<()> {
        let (spot, distance) = (self.spot(pair)?, self.distance(pair.0, pair.1)?);
        ways.start(pair.0.0, distance.unwrap_or(NO_PATH));
        let Some(distance) = distance else { return Ok(()) };
        let mut descent = Descent {
            cells: self.cells(),
            index: self.guarded(),
            row: spot.row,
            distance,
            level: vec![spot.column],
            moves: Vec::with_capacity(USUAL_MOVES),
            ends: Vec::with_capacity(USUAL_MOVES),
            found: Vec::with_capacity(USUAL_MOVES),
        };
        for left in (0..distance).rev() {
            descent.look_around().and_then(|()| descent.step(left)).map_err(self.blame())?;
            descent.links(left).try_for_each(|link| ways.add(link.map_err(self.blame())?))?;
        }
        ways.finish();
        require(descent.level == [descent.cells.root(spot.row as usize).0], BROKEN_PATH)
            .map_err(self.blame())
    }
}

/// Goes level by level towards the root, along every move that comes one nearer to it.
struct Descent<'a> {
    cells: Cells<'a>,
    index: Guarded<'a>,
    row: u32,
    distance: u32,
    level: Vec<u32>,
    /// The level's moves: each one's state, slot and number.
    moves: Vec<[u32; 3]>,
    /// For each of `moves`, the spot of its other end, and then that spot's cell.
    ends: Vec<Spot>,
    found: Vec<u32>,
}

impl Descent<'_> {
    /// Lists the moves of the level, and fetches their cells together.
    fn look_around(&mut self) -> Result<(), Damage> {
        self.moves.clear();
        self.ends.clear();
        for &state in &self.level {
            let list = self.index.list(state)?;
            self.moves
                .extend((0..).zip(list.clone()).map(|(slot, number)| [state, slot, number as u32]));
            for number in list {
                self.ends.push(Spot { row: self.row, column: self.index.listed(number)?.end });
            }
        }
        self.found.resize(self.ends.len(), 0);
        let mut batches = self.ends.chunks(BATCH_PAIRS).zip(self.found.chunks_mut(BATCH_PAIRS));
        batches.try_for_each(|(spots, found)| self.cells.gather(spots, found))
    }

    /// Keeps the moves that lead to a state `left` moves from the root, and makes those the level.
    fn step(&mut self, left: u32) -> Result<(), Damage> {
        let mut kept = 0;
        for place in 0..self.found.len() {
            (self.moves[kept], self.ends[kept]) = (self.moves[place], self.ends[place]);
            kept += usize::from(self.cells.striping.packing.distance(self.found[place]) == left);
        }
        self.moves.truncate(kept);
        let states_with_a_way = self.moves.chunk_by(|a, b| a[0] == b[0]).count();
        require(states_with_a_way == self.level.len(), BROKEN_PATH)?;
        self.level.clear();
        self.level.extend(self.ends[..kept].iter().map(|spot| spot.column));
        self.level.sort_unstable();
        self.level.dedup();
        Ok(())
    }

    /// The moves that `step` kept.
    fn links(&self, left: u32) -> impl Iterator<Item = Result<Link, Damage>> {
        self.moves.iter().map(move |&[state, slot, number]| {
            let listed = self.index.listed(number as usize)?;
            let (to, from) = self.cells.coverage.orient((state, listed.end));
            let (level, rank) = match self.cells.coverage {
                Coverage::Targets => (self.distance - 1 - left, slot),
                _ => (left, self.index.rank(number as usize)?),
            };
            Ok(Link { level, from, rank, to, name: listed.name })
        })
    }
}
