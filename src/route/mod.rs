//! What is found for a pair, whether a table or a search finds it: its first shortest path, or all.

pub(crate) mod packed;
mod shortest_paths;

use std::fmt;

use crate::error::{Error, Result};
use crate::label::{State, Texts};
use crate::memory;
pub(crate) use crate::weight::NO_COST;
pub use shortest_paths::Count;
pub(crate) use shortest_paths::ShortestPaths;

/// What a buffer of distances holds for a pair that has no path.
pub const NO_PATH: u32 = u32::MAX;

/// Fails unless a caller's `buffer` has `expected` places.
pub(crate) fn require_length<T>(buffer: &[T], expected: usize) -> Result<()> {
    match buffer.len() {
        found if found == expected => Ok(()),
        found => Err(Error::bad(format!("the buffer has {found} places, and needs {expected}"))),
    }
}

/// A shortest path.
#[derive(Clone, Copy)]
pub struct Route<'table, 'batch> {
    /// From the source to the target.
    pub(crate) states: &'batch [u32],
    /// One fewer than the states.
    pub(crate) names: &'batch [u32],
    pub(crate) spellings: Texts<'table>,
}

impl<'table, 'batch> Route<'table, 'batch> {
    /// The number of moves.
    pub fn steps(&self) -> u32 {
        self.names.len() as u32
    }

    /// The states from the source to the target, both included.
    pub fn states(&self) -> impl Iterator<Item = State> + use<'table, 'batch> {
        self.states.iter().copied().map(State)
    }

    /// The names of the moves, or `None` if the table's moves have no names.
    pub fn moves(&self) -> Option<impl Iterator<Item = &'table str> + use<'table, 'batch>> {
        let spellings = self.spellings;
        (spellings.len() > 0)
            .then(|| self.names.iter().map(move |&name| spellings.text(name as usize)))
    }
}

impl fmt::Debug for Route<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.states()).finish()
    }
}

/// The first shortest paths of a batch of pairs, end to end.
///
/// A path takes a place for each of its states in both lists, and a pair with no path takes none.
/// The lists may be longer than their places.
#[derive(Default)]
pub(crate) struct Routes {
    /// For each pair, the moves in its path, or `NO_PATH`.
    pub steps: Vec<u32>,
    pub states: Vec<u32>,
    /// The name of the move that leaves the state at each place.
    pub names: Vec<u32>,
    /// The places in use.
    pub used: usize,
}

impl Routes {
    /// Places from which a batch takes no more pairs, which bounds memory where paths are long.
    pub(crate) const FULL: usize = 1 << 15;

    /// The places that a path of `steps` takes.
    #[inline(always)]
    pub(crate) fn places(steps: u32) -> usize {
        steps.wrapping_add(1) as usize
    }

    pub(crate) fn clear(&mut self) {
        self.steps.clear();
        self.used = 0;
    }

    /// Makes both lists hold at least `places`.
    pub(crate) fn make_room(&mut self, places: usize) -> Result<()> {
        if self.states.len() < places {
            memory::resize(&mut self.names, places, 0)?;
            memory::resize(&mut self.states, places, 0)?;
        }
        Ok(())
    }

    /// How many pairs the next batch has room for, if its paths are about as long as these.
    pub(crate) fn likely_to_fit(&self) -> usize {
        let pairs = self.steps.len().max(1);
        (Self::FULL * pairs / self.used.max(1)).clamp(1, 8 * pairs)
    }

    /// Drops the pairs that come after it is full, and makes room for the paths of the others.
    pub(crate) fn keep_fitting(&mut self) -> Result<()> {
        let (mut pairs, mut places) = (0, 0);
        while pairs < self.steps.len() && places < Self::FULL {
            places += Self::places(self.steps[pairs]);
            pairs += 1;
        }
        self.steps.truncate(pairs);
        self.used = places;
        self.make_room(places)
    }

    /// Adds a path of `steps`, and gives its places for states and for names, to be filled.
    pub(crate) fn push(&mut self, steps: u32) -> Result<(&mut [u32], &mut [u32])> {
        let places = self.used..self.used + Self::places(steps);
        self.make_room(places.end)?;
        self.steps.push(steps);
        self.used = places.end;
        Ok((&mut self.states[places.clone()], &mut self.names[places]))
    }

    /// Each pair's route, where `spellings` are the names of the moves.
    pub(crate) fn iter<'table>(
        &self,
        spellings: Texts<'table>,
    ) -> impl Iterator<Item = Option<Route<'table, '_>>> {
        self.steps.iter().scan(0, move |end, &steps| {
            let start = std::mem::replace(end, *end + Self::places(steps));
            Some((steps != NO_PATH).then(|| Route {
                states: &self.states[start..*end],
                names: &self.names[start..*end - 1],
                spellings,
            }))
        })
    }
}
