//! Works through many pairs without the GIL, in pieces between which Ctrl-C is heard.

use std::ops::Range;
use std::time::Instant;

use hoptable::{Error, Pathfinder, State};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::failure::Result;
use crate::work::Work;

/// Pairs that a thread takes at once. More share more of a solver's searches, and leave the cache.
const TASK: usize = 1 << 15;
/// The states and moves that the first piece may visit at worst.
const FIRST_PIECE_WORK: u64 = 1 << 22;
/// What a piece should take. Longer would keep Ctrl-C waiting.
const PIECE_SECONDS: f64 = 0.25;
/// The most that a piece grows by at once, since the next pairs may be slower.
const GROWTH: f64 = 4.0;

pub(crate) type Pair = (State, State);

/// One end of each pair: numeric labels, or else indices, where one past `u32` is no state.
#[derive(Clone, Copy)]
pub(crate) struct Ends<'a> {
    pub keys: &'a [u64],
    pub are_labels: bool,
}

/// Some pairs, and how they are best asked of `finder`.
pub(crate) struct Pairs<'a> {
    pub finder: &'a dyn Pathfinder,
    pub ends: [Ends<'a>; 2],
    /// Whether `finder` may start tasks of its own, which must be on this process's pool.
    pub needs_pool: bool,
    /// Whether only distances are asked for. Then pairs that have an end in common cost about as
    /// much as one, where the cost of paths grows with their number.
    pub are_distances: bool,
}

impl Pairs<'_> {
    /// Calls `answer` with all the pairs, a piece at a time and in order. Every end is a state.
    pub(crate) fn each(
        &self,
        py: Python,
        mut answer: impl FnMut(&[Pair]) -> Result<()> + Send,
    ) -> Result<()> {
        let mut pairs = Vec::new();
        self.in_pieces(py, |piece| self.find(piece, &mut pairs).and_then(|_| answer(&pairs)))
    }

    /// Has `answer` fill `results`, on every thread. A pair with an unknown end gets `no_path`.
    /// Gives whether every end was known.
    pub(crate) fn fill<T: Copy + Send + Sync>(
        &self,
        py: Python,
        (results, no_path): (&mut [T], T),
        answer: impl Fn(&[Pair], &mut [T]) -> std::result::Result<(), Error> + Sync,
    ) -> Result<bool> {
        let task = |pairs: &mut Vec<Pair>, start: usize, results: &mut [T]| -> Result<bool> {
            let unknown = self.find(start..start + results.len(), pairs)?;
            answer(pairs, results)?;
            unknown.iter().for_each(|&place| results[place] = no_path);
            Ok(unknown.is_empty())
        };
        let mut all_known = true;
        self.in_pieces(py, |piece| {
            let (start, results) = (piece.start, &mut results[piece]);
            all_known &= if results.len() <= TASK {
                task(&mut Vec::new(), start, results)?
            } else {
                let tasks = results.par_chunks_mut(TASK).enumerate();
                tasks
                    .map_init(Vec::new, |pairs, (at, part)| task(pairs, start + at * TASK, part))
                    .try_reduce(|| true, |left, right| Ok(left && right))?
            };
            Ok(())
        })?;
        Ok(all_known)
    }

    /// Gives `job` the places of each piece in turn. A look-up and a search differ a million times
    /// in cost, so the size of a piece follows from the time that the last one took.
    fn in_pieces(
        &self,
        py: Python,
        mut job: impl FnMut(Range<usize>) -> Result<()> + Send,
    ) -> Result<()> {
        let count = self.ends[0].keys.len();
        let graph_size = self.finder.states().len() as u64 + self.finder.move_count();
        let first_size = FIRST_PIECE_WORK.div_ceil(graph_size) as usize;
        let few = if self.are_distances { TASK } else { first_size.min(TASK) };
        if !self.needs_pool && count <= few {
            return py.detach(|| job(0..count));
        }
        Work::default().run(py, |watch| {
            let threads = rayon::current_num_threads();
            let (mut start, mut size, mut last_pace) = (0, first_size * threads, f64::INFINITY);
            while start < count {
                watch.check()?;
                let (end, clock) = (self.piece_end(start, size), Instant::now());
                job(start..end)?;
                let (time, done) = (clock.elapsed().as_secs_f64(), (end - start) as f64);
                let pace = time / done;
                // Even a slow piece grows while that makes each of its pairs much cheaper.
                let growth = if pace < last_pace / 2.0 { GROWTH } else { PIECE_SECONDS / time };
                size = threads.max((done * growth.min(GROWTH)) as usize);
                (start, last_pace) = (end, pace);
            }
            Ok(())
        })
    }

    /// Where a piece of `size` pairs ends. For distances it runs on to the end of a row or a column.
    fn piece_end(&self, start: usize, size: usize) -> usize {
        let count = self.ends[0].keys.len();
        let end = start.saturating_add(size).min(count);
        if !self.are_distances {
            return end;
        }
        let run = |Ends { keys, .. }: Ends| {
            let rest = keys[end..].iter().take(TASK.saturating_sub(size));
            rest.take_while(|&&key| key == keys[end - 1]).count()
        };
        end + run(self.ends[0]).max(run(self.ends[1]))
    }

    /// Replaces `pairs` with those at `places`, and gives the place in it of each with an unknown
    /// end. Such a pair is replaced by one that even a partial table holds.
    fn find(&self, places: Range<usize>, pairs: &mut Vec<Pair>) -> Result<Vec<usize>> {
        let root = self.finder.roots().next().ok_or(Error::ForeignState)?;
        let mut unknown = Vec::new();
        pairs.resize(places.len(), (root, root));
        self.find_ends(self.ends[0], &places, pairs.iter_mut().map(|p| &mut p.0), &mut unknown)?;
        self.find_ends(self.ends[1], &places, pairs.iter_mut().map(|p| &mut p.1), &mut unknown)?;
        unknown.iter().for_each(|&place| pairs[place] = (root, root));
        Ok(unknown)
    }

    fn find_ends<'s>(
        &self,
        ends: Ends,
        places: &Range<usize>,
        states: impl Iterator<Item = &'s mut State>,
        unknown: &mut Vec<usize>,
    ) -> Result<()> {
        let (keys, mut states) = (ends.keys[places.clone()].iter().copied(), states.enumerate());
        let keep = |found: Option<State>| match (states.next(), found) {
            (Some((_, state)), Some(found)) => *state = found,
            (Some((place, _)), None) => unknown.push(place),
            (None, _) => {}
        };
        if ends.are_labels {
            return Ok(self.finder.find_states(keys, ends.keys.len(), keep)?);
        }
        keys.map(|index| index.try_into().ok().map(State::from_index)).for_each(keep);
        Ok(())
    }
}
