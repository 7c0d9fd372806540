//! A few trial searches, which tell the planner how long paths are and what lanes would share.

use super::lanes::LANES;
use super::searcher::{Searcher, UNREACHED};
use super::weighted::Dijkstra;
use crate::error::{Error, Result};
use crate::format::Direction;
use crate::graph::Graph;
use crate::graph::bound::greatest_cost_at_most;
use crate::graph::moves::Moves;
use crate::graph::weights::Weights;
use crate::weight::NO_COST;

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
    let mut searcher = Searcher::new(moves)?;
    greatest_found(direction, roots, ends, TRIALS, |direction, root, ends| {
        let row = searcher.distances(direction, root).row;
        Ok(ends.map(|end| (row[end as usize], end)).filter(|found| found.0 != UNREACHED).max())
    })
}

/// As `farthest_between`, for the cost of a weighted path.
pub(super) fn dearest_between(
    (moves, weights): (&Moves, &Weights),
    direction: Direction,
    roots: &[u32],
    ends: impl Iterator<Item = u32> + Clone,
) -> Result<u64> {
    let mut search = Dijkstra::new(weights.split().states())?;
    greatest_found(direction, roots, ends, 1, |direction, root, ends| {
        let row = search.row(weights.split().lists(direction), moves.near_end(direction, root))?;
        let row = moves.unsplit_row(direction, root, row);
        Ok(ends.map(|end| (row[end as usize], end)).filter(|found| found.0 != NO_COST).max())
    })
}

/// About how many searches of the whole graph those from `roots` come to, by the states they reach.
pub(super) fn whole_searches(moves: &Moves, direction: Direction, roots: &[u32]) -> Result<usize> {
    let (mut searcher, mut reached, mut tried) = (Searcher::new(moves)?, 0, 0);
    for place in spread(roots.len()) {
        (reached, tried) =
            (reached + searcher.distances(direction, roots[place]).order.len(), tried + 1);
        if 2 * reached > tried * moves.states() {
            return Ok(roots.len());
        }
    }
    Ok((roots.len() as u64 * reached as u64 / (tried * moves.states()) as u64) as usize)
}

/// The greatest that `farthest` gives for a few `roots`. It takes a root and some ends, and gives
/// the distance of the farthest with that end. With over `few` roots, one search runs back.
fn greatest_found<T: Ord + Default>(
    direction: Direction,
    roots: &[u32],
    ends: impl Iterator<Item = u32> + Clone,
    few: usize,
    mut farthest: impl FnMut(Direction, u32, &mut dyn Iterator<Item = u32>) -> Result<Option<(T, u32)>>,
) -> Result<T> {
    let mut found = None;
    for place in spread(roots.len()) {
        found = found.max(farthest(direction, roots[place], &mut ends.clone())?);
    }
    // The far end of a long path is often an end of a longer one.
    if let Some(&(_, end)) = found.as_ref().filter(|_| roots.len() > few) {
        found = farthest(direction.reversed(), end, &mut roots.iter().copied())?;
    }
    Ok(found.map(|found| found.0).unwrap_or_default())
}

/// A number that no distance in `graph` is above. It takes as long as a few plain searches.
///
/// With no weights, it is at most twice the greatest distance if every move can be undone.
/// Otherwise it may be far above, since it follows the longest chain of one-way moves. With weights
/// it may not fit, which gives [`Error::DoesNotFit`].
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
    bound.try_into().map_err(|_| Error::DoesNotFit("a distance may not fit 32 bits".into()))
}

/// A few places below `count`, from the first to the last.
pub(super) fn spread(count: usize) -> impl Iterator<Item = usize> {
    let trials = TRIALS.min(count);
    (0..trials).map(move |trial| trial * (count - 1) / (trials - 1).max(1))
}
