//! What counting paths needs of a table of cells or of hub lists.

use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use super::stored_graph::StoredGraph;
use crate::error::{Damage, Result};
use crate::label::{Pair, State};
use crate::parallel::lock;
use crate::pathfinder::Pathfinder;

/// The words that are remembered, after which all are forgotten: 4 MB.
const MOST_WORDS: usize = 1 << 20;
/// What an entry takes beside its moves.
const ENTRY_WORDS: usize = 16;

/// A pair, as a table holds it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Position {
    pub row: u32,
    /// The end of the pair that is not the row's root.
    pub column: u32,
}

/// A table that stores its graph, and has the cost between each state and each of its roots.
pub(super) trait RootedTable: Pathfinder {
    fn graph(&self) -> &StoredGraph;

    fn centres(&self) -> &NearerMovesCache;

    fn positions(&self, pairs: &[Pair]) -> Result<Vec<Position>>;

    /// Fills `costs` with those at `positions`. Where there is no path, it is above all others.
    fn costs_at(&self, positions: &[Position], costs: &mut [u64]) -> Result<(), Damage>;

    /// The state whose row this is.
    #[inline(always)]
    fn root_of(&self, row: u32) -> State {
        self.description().roots.get(row as usize).copied().unwrap_or(State(row))
    }
}

/// The moves on shortest paths of each state with very many that has been read through, by row.
#[derive(Default)]
pub(super) struct NearerMovesCache(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    moves: HashMap<(u32, u32), Arc<[u32]>>,
    words: usize,
}

impl NearerMovesCache {
    pub(super) fn get(&self, centre: Position) -> Option<Arc<[u32]>> {
        let entries = lock(&self.0);
        entries.moves.get(&(centre.row, centre.column)).cloned()
    }

    pub(super) fn insert(&self, centre: Position, moves: Arc<[u32]>) {
        let mut entries = lock(&self.0);
        if entries.words > MOST_WORDS {
            *entries = Remembered::default();
        }
        entries.words += ENTRY_WORDS + moves.len();
        entries.moves.insert((centre.row, centre.column), moves);
    }

    /// How many times a centre has been read through.
    #[cfg(test)]
    pub(super) fn len(&self) -> usize {
        self.0.lock().unwrap().moves.len()
    }
}
