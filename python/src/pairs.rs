//! The distances of many pairs, in pieces that stay in the cache, on every thread.

use hoptable::{Error, State, Table};
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::failure::Result;
use crate::table::RawTable;
use crate::work::Work;

/// Pairs whose states and distances fit the L1 cache beside the cells that are being fetched.
const PIECE: usize = 512;
/// Pairs that a thread takes at once. No more than this are not worth waking threads for.
const TASK: usize = 1 << 14;

/// One end of each pair: numeric labels, or else indices.
#[derive(Clone, Copy)]
struct Ends<'a> {
    keys: &'a [u64],
    are_labels: bool,
}

impl Ends<'_> {
    fn part(self, start: usize, length: usize) -> Self {
        Self { keys: &self.keys[start..start + length], ..self }
    }

    /// Gives `keep` the place and the state of each key.
    #[inline]
    fn find(self, table: &Table, mut keep: impl FnMut(usize, Option<State>)) -> Result<()> {
        let (keys, mut place) = (self.keys.iter().copied(), 0);
        let visit = |state| {
            keep(place, state);
            place += 1;
        };
        if self.are_labels {
            table.find_states(keys, visit)?;
        } else {
            keys.map(|key| table.state_at(key.try_into().ok()?)).for_each(visit);
        }
        Ok(())
    }
}

/// Fills `distances`, with -1 for no path or an unknown end. Gives whether every end was known.
#[pyfunction]
pub(crate) fn fill_distances(
    py: Python,
    raw: &RawTable,
    sources: PyReadonlyArray1<u64>,
    targets: PyReadonlyArray1<u64>,
    are_labels: (bool, bool),
    mut distances: PyReadwriteArray1<u32>,
) -> Result<bool> {
    let (table, distances) = (&*raw.table, distances.as_slice_mut()?);
    let sources = Ends { keys: sources.as_slice()?, are_labels: are_labels.0 };
    let targets = Ends { keys: targets.as_slice()?, are_labels: are_labels.1 };
    if distances.len() <= TASK {
        return py.detach(|| fill(table, sources, targets, distances));
    }
    Work::default().run(py, |watch| {
        if sources.are_labels || targets.are_labels {
            table.expect_labels(distances.len())?;
        }
        let known = distances.par_chunks_mut(TASK).enumerate().map(|(task, distances)| {
            let (start, length) = (task * TASK, distances.len());
            watch.check()?;
            fill(table, sources.part(start, length), targets.part(start, length), distances)
        });
        known.try_reduce(|| true, |left, right| Ok(left && right))
    })
}

fn fill(table: &Table, sources: Ends, targets: Ends, distances: &mut [u32]) -> Result<bool> {
    // A pair with an unknown end is looked up as one that even a partial table holds.
    let root = table.roots().next().ok_or(Error::ForeignState)?;
    let (mut pairs, mut unknown, mut all_known) = ([(root, root); PIECE], Vec::new(), true);
    for (start, distances) in (0..).step_by(PIECE).zip(distances.chunks_mut(PIECE)) {
        let pairs = &mut pairs[..distances.len()];
        sources.part(start, pairs.len()).find(table, |place, state| match state {
            Some(state) => pairs[place].0 = state,
            None => unknown.push(place),
        })?;
        targets.part(start, pairs.len()).find(table, |place, state| match state {
            Some(state) => pairs[place].1 = state,
            None => unknown.push(place),
        })?;
        unknown.iter().for_each(|&place| pairs[place] = (root, root));
        table.distances_into(pairs, distances)?;
        all_known &= unknown.is_empty();
        unknown.drain(..).for_each(|place| distances[place] = hoptable::NO_PATH);
    }
    Ok(all_known)
}
