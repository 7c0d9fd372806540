//! Counts the pairs at each distance, with no table.

use std::cmp::Reverse;
use std::iter::repeat;
use std::sync::Mutex;

use super::plan::{Plan, Purpose, Searching};
use crate::error::Result;
use crate::format::Direction;
use crate::graph::moves::Moves;
use crate::label::{Pair, State};
use crate::parallel::lock;
use crate::{Progress, memory};

/// What the distances between some roots and every state come to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DistanceCounts {
    /// The pairs at each distance from 0 to the greatest.
    pub histogram: Vec<u64>,
    pub unreachable: u64,
    /// The first pair at the greatest distance, by source and then by target.
    pub farthest: Pair,
}

impl DistanceCounts {
    /// Those of every pair. Progress is counted in roots.
    pub(crate) fn of(moves: &Moves, progress: &Progress) -> Result<Self> {
        // Backwards, a sweep reads the lists of departures, which are the smaller.
        let roots = 0..moves.states() as u32;
        Self::by(&Plan::new(Purpose::Counts, moves, Direction::Backward, roots)?, progress)
    }

    pub(crate) fn by(plan: &Plan, progress: &Progress) -> Result<Self> {
        let direction = plan.direction;
        let pair = |root, state| direction.orient((State(root), State(state)));
        // The greatest of these is the first pair at the greatest distance.
        let total = Mutex::new((Vec::new(), None));
        plan.each_batch(progress, repeat(()), |worker, roots, ()| {
            let (mut histogram, mut farthest) = (Vec::new(), None);
            let mut offer = |distance: u32, root, state| {
                farthest = farthest.max(Some((distance, Reverse(pair(root, state)))));
            };
            match worker {
                Searching::Lanes(isa, levels, _) => {
                    isa.run_wide(
                        #[inline(always)]
                        || levels.count(direction, roots, &mut histogram),
                    )?;
                    // A batch's roots ascend, so a state's first lane has its first pair.
                    let (reached, lanes) = levels.last();
                    for &state in reached {
                        let root = roots[lanes[state as usize].first()];
                        offer(levels.level(), root, plan.moves.unsplit(state));
                    }
                }
                Searching::Plain(searcher) => {
                    for &root in roots {
                        let reached = searcher.distances(direction, root);
                        lengthen(&mut histogram, reached.farthest as usize + 1)?;
                        for &state in reached.order {
                            let distance = reached.row[state as usize];
                            histogram[distance as usize] += 1;
                            if distance == reached.farthest {
                                offer(distance, root, state);
                            }
                        }
                    }
                }
            }
            let (sums, farthest_yet) = &mut *lock(&total);
            lengthen(sums, histogram.len())?;
            sums.iter_mut().zip(histogram).for_each(|(sum, count)| *sum += count);
            *farthest_yet = farthest.max(*farthest_yet);
            Ok(())
        })?;
        let (histogram, farthest) = std::mem::take(&mut *lock(&total));
        let pairs = plan.roots.len() as u64 * plan.moves.states() as u64;
        let unreachable = pairs - histogram.iter().sum::<u64>();
        Ok(Self {
            histogram,
            unreachable,
            farthest: farthest.map_or(pair(0, 0), |found| found.1.0),
        })
    }
}

fn lengthen(histogram: &mut Vec<u64>, length: usize) -> Result<()> {
    memory::resize(histogram, length.max(histogram.len()), 0)
}
