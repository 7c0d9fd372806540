//! A few trial searches, which tell the planner how long paths are and what lanes would share.

use super::Direction;
use super::lanes::LANES;
use super::searcher::{Searcher, UNREACHED};
use crate::error::{GraphError, Result};
use crate::graph::Graph;
use crate::graph::bound::greatest_cost_at_most;
use crate::graph::moves::Moves;

/// Evenly spread roots to search from. Each costs as much as one row of the plain engine.
const TRIALS: usize = 6;

/// How often each engine would visit the states that were tried.
#[derive(Default)]
pub(super) struct Trial {
    /// One for each root that reaches the state.
    pub plain_visits: usize,
    /// One for each different distance between the state and the roots of a batch.
    pub lane_visits: usize,
    pub farthest: u32,
}

impl Trial {
    /// Searches towards `roots` from a few of them. Unless the roots are many, beside which
    /// these searches cost little, it stops once one has met most states.
    pub(super) fn of(moves: &Moves, direction: Direction, roots: &[u32]) -> Result<Self> {
        let (mut searcher, mut trial) = (Searcher::new(moves)?, Self::default());
        for place in spread(roots.len()) {
            let reached = searcher.distances(direction.reversed(), roots[place]);
            trial.farthest = trial.farthest.max(reached.farthest);
            for batch in roots.chunks(LANES) {
                // Distances that are a multiple of its length apart count as one, which is rare.
                let mut met = [false; 16 * LANES];
                let distances = batch.iter().map(|&root| reached.row[root as usize]);
                for distance in distances.filter(|&distance| distance != UNREACHED) {
                    let known = std::mem::replace(&mut met[distance as usize % (16 * LANES)], true);
                    trial.plain_visits += 1;
                    trial.lane_visits += usize::from(!known);
                }
            }
            if reached.order.len() > moves.states() / 2 && roots.len() < TRIALS * LANES {
                break;
            }
        }
        Ok(trial)
    }
}

/// A distance between one of `roots` and one of `ends`: the greatest that a few searches find.
pub(crate) fn farthest_between(
    moves: &Moves,
    direction: Direction,
    roots: &[u32],
    ends: impl Iterator<Item = u32> + Clone,
) -> Result<u32> {
    let (mut searcher, mut farthest) = (Searcher::new(moves)?, None);
    for place in spread(roots.len()) {
        farthest =
            farthest.max(searcher.distances(direction, roots[place]).farthest_of(ends.clone()));
    }
    // The far end of a long path is often an end of a longer one.
    if let Some((_, end)) = farthest.filter(|_| roots.len() > TRIALS) {
        farthest = searcher.distances(direction.reversed(), end).farthest_of(roots.iter().copied());
    }
    Ok(farthest.map_or(0, |(distance, _)| distance))
}

/// A number that no distance in `graph` is above. It takes as long as a few plain searches.
///
/// With no weights, it is at most twice the greatest distance if every move can be undone.
/// Otherwise it may be far above, since it follows the longest chain of one-way moves. With weights
/// it may not fit, which gives [`GraphError::DistanceOverflow`].
///
/// ```
/// let graph = "primes-4".parse::<hoptable::Puzzle>()?.graph();
/// assert!((8..=16).contains(&hoptable::search::farthest_at_most(&graph)?));
/// # Ok::<(), hoptable::Error>(())
/// ```
pub fn farthest_at_most(graph: &Graph) -> Result<u32> {
    let moves = graph.moves.split();
    let bound = match &graph.weights {
        Some(weights) => weights.scale.to_f64(weights.bound).ceil() as u64,
        None => greatest_cost_at_most(moves.states(), |direction, state| {
            moves.lists(direction).of(state).iter().map(|&end| (end, 1))
        })?,
    };
    Ok(bound.try_into().map_err(|_| GraphError::DistanceOverflow { most: u32::MAX.into() })?)
}

/// A few places below `count`, from the first to the last.
pub(super) fn spread(count: usize) -> impl Iterator<Item = usize> {
    let trials = TRIALS.min(count);
    (0..trials).map(move |trial| trial * (count - 1) / (trials - 1).max(1))
}
