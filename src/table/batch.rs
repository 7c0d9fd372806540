//! Answers many pairs in one call, with their waits for memory overlapped.

use super::cells::NO_PATH;
use super::index::Index;
use super::walk::Walks;
use super::{State, Table};
use crate::error::{Damage, Result};

/// A source and a target.
pub(crate) type Pair = (State, State);

/// Pairs looked up together. More hide more waiting, until their cache lines outgrow the L1 cache.
pub(crate) const BATCH_PAIRS: usize = 512;
/// This many random pairs touch most huge pages of a table.
const BULK_PAIRS: usize = 256;
/// Moves walked together, which bounds memory where paths are long.
const BATCH_MOVES: usize = 1 << 16;

/// The first shortest path of a pair, as [`Table::routes`] yields it.
#[derive(Clone, Copy)]
pub struct Route<'table, 'batch> {
    index: &'batch Index<'table>,
    target: State,
    moves: &'batch [u32],
}

impl<'table, 'batch> Route<'table, 'batch> {
    /// The number of moves.
    pub fn distance(&self) -> u32 {
        self.moves.len() as u32
    }

    /// The states from the source to the target, both included.
    pub fn states(&self) -> impl Iterator<Item = State> + use<'table, 'batch> {
        let origins = self.index.origins;
        self.moves
            .iter()
            .map(move |&number| State(origins.at(number as usize)))
            .chain([self.target])
    }

    /// The names of the moves, or `None` if the table's moves have no names.
    pub fn moves(&self) -> Option<impl Iterator<Item = &'table str> + use<'table, 'batch>> {
        let names = self.index.names;
        (names.len() > 0).then(|| self.name_numbers().map(move |name| names.text(name)))
    }

    /// For a table with names, each move's place in their list.
    pub(crate) fn name_numbers(&self) -> impl Iterator<Item = usize> + use<'table, 'batch> {
        let move_names = self.index.move_names;
        self.moves.iter().map(move |&number| move_names.at(number as usize) as usize)
    }
}

impl std::fmt::Debug for Route<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.states()).finish()
    }
}

impl Table {
    /// The [`distance`](Self::distance) of each pair, faster than one call for each.
    ///
    /// It runs on the calling thread. To use more, give each a part of `pairs`.
    pub fn distances(&self, pairs: &[(State, State)]) -> Result<Vec<Option<u32>>> {
        self.expect_batch(pairs)?;
        let mut distances = Vec::with_capacity(pairs.len());
        self.each_distance(pairs, |_, distance| distances.push(distance)).map_err(self.blame())?;
        Ok(distances)
    }

    /// Calls `visit` with the route of each pair in turn, or with `None` where there is no path.
    ///
    /// It walks many paths at once, so it is several times faster than one call of
    /// [`path`](Self::path) or [`moves`](Self::moves) for each. It runs on the calling thread.
    pub fn routes<'table>(
        &'table self,
        pairs: &[(State, State)],
        mut visit: impl FnMut(Option<Route<'table, '_>>),
    ) -> Result<()> {
        let (mut rest, mut walker) = (pairs, Walker::default());
        self.expect_batch(pairs)?;
        while !rest.is_empty() {
            let done = walker.routes(self, rest, |_, route| visit(route)).map_err(self.blame())?;
            rest = &rest[done..];
        }
        Ok(())
    }

    fn expect_batch(&self, pairs: &[Pair]) -> Result<()> {
        if pairs.len() >= BULK_PAIRS {
            self.expect_bulk();
        }
        self.own(pairs)
    }

    /// Calls `visit` with each pair and its distance.
    #[inline(always)]
    pub(crate) fn each_distance(
        &self,
        pairs: &[Pair],
        mut visit: impl FnMut(Pair, Option<u32>),
    ) -> Result<(), Damage> {
        let (cells, mut room) = (self.cells(), [0; BATCH_PAIRS]);
        for batch in pairs.chunks(BATCH_PAIRS) {
            for (&pair, &distance) in batch.iter().zip(cells.distances(batch, &mut room)?) {
                visit(pair, (distance != NO_PATH).then_some(distance));
            }
        }
        Ok(())
    }
}

/// The working memory for walking paths, kept from one batch to the next.
#[derive(Default)]
pub(crate) struct Walker {
    distances: Vec<Option<u32>>,
    walks: Walks,
    moves: Vec<u32>,
}

impl Walker {
    /// Visits the routes of the first pairs, as many as make a batch, and says how many that was.
    pub(crate) fn routes<'table>(
        &mut self,
        table: &'table Table,
        pairs: &[Pair],
        mut visit: impl FnMut(Pair, Option<Route<'table, '_>>),
    ) -> Result<usize, Damage> {
        let mut total = 0;
        let done = self.start(table, pairs, |distance| {
            let first_place = total;
            total += distance.unwrap_or(0) as usize;
            first_place
        })?;
        let (index, moves) = (table.index(), &mut self.moves);
        moves.resize(total, 0);
        self.walks.finish(&table.cells(), &index, |place, number| {
            moves[place] = number as u32;
        })?;
        let mut rest = moves.as_slice();
        for (&pair, distance) in pairs[..done].iter().zip(&self.distances) {
            let moves;
            (moves, rest) = rest.split_at(distance.unwrap_or(0) as usize);
            visit(pair, distance.map(|_| Route { index: &index, target: pair.1, moves }));
        }
        Ok(done)
    }

    /// Starts the walks of the first pairs, as many as make a batch, and says how many that was.
    /// `reserve` gets each one's distance and says where its first move goes.
    #[inline(always)]
    pub(crate) fn start(
        &mut self,
        table: &Table,
        pairs: &[Pair],
        mut reserve: impl FnMut(Option<u32>) -> usize,
    ) -> Result<usize, Damage> {
        let pairs = &pairs[..pairs.len().min(BATCH_PAIRS)];
        self.distances.clear();
        self.walks.clear();
        table.each_distance(pairs, |_, distance| self.distances.push(distance))?;
        let mut total = 0;
        for (done, (&(source, target), &distance)) in pairs.iter().zip(&self.distances).enumerate()
        {
            if total >= BATCH_MOVES {
                return Ok(done);
            }
            let first_place = reserve(distance) as u32;
            if let Some(left @ 1..) = distance {
                self.walks.push((source, target), left, first_place);
                total += left as usize;
            }
        }
        Ok(pairs.len())
    }

    /// The walks that `start` began.
    pub(crate) fn walks(&mut self) -> &mut Walks {
        &mut self.walks
    }
}
