//! An upper bound on every distance of a graph, for choosing a type before searching.

use super::Direction::{self, Backward, Forward};
use crate::error::Result;
use crate::graph::moves::Moves;
use crate::{Graph, memory};

/// What marks a state that no walk has given a component.
const UNCLAIMED: u32 = u32::MAX;
/// What marks a state of the component that is being measured.
const REACHED: u32 = u32::MAX - 1;

/// A number that no distance in `graph` is above. It takes as long as a few plain searches.
///
/// It is at most twice the greatest distance if every move can be undone. Otherwise it may be far
/// above, since it follows the longest chain of one-way moves.
///
/// ```
/// let graph = "primes-4".parse::<hoptable::Puzzle>()?.graph();
/// assert!((8..=16).contains(&hoptable::search::farthest_at_most(&graph)?));
/// # Ok::<(), hoptable::Error>(())
/// ```
pub fn farthest_at_most(graph: &Graph) -> Result<u32> {
    let moves = &graph.moves;
    // A component of states that all reach one another is known by its root. In this order, which
    // is Kosaraju's, each comes after all that it leads to.
    let roots = finishing_order(moves)?.into_iter().rev();
    let mut marks = memory::filled(moves.states(), UNCLAIMED)?;
    let (mut bounds, mut members) = (memory::filled(moves.states(), 0)?, Vec::new());
    memory::reserve(&mut members, moves.states())?;
    for root in roots {
        if marks[root as usize] != UNCLAIMED {
            continue;
        }
        let mut spread = |way, marking| spread(moves, way, root, marking, &mut marks, &mut members);
        // A shortest path within a component is no longer than one through its root.
        let across = spread(Forward, (UNCLAIMED, REACHED)) + spread(Backward, (REACHED, root));
        let mut beyond = 0;
        for &member in &members {
            Forward.each(moves, member as usize, |to| {
                if marks[to] != root {
                    beyond = beyond.max(1 + bounds[marks[to] as usize]);
                }
            });
        }
        bounds[root as usize] = across.min(members.len() as u32 - 1) + beyond;
    }
    Ok(bounds.into_iter().max().unwrap_or(0))
}

/// Searches from `root` through the states marked `old`, marks them `new` and lists them in
/// `reached`. Gives the greatest distance.
fn spread(
    moves: &Moves,
    way: Direction,
    root: u32,
    (old, new): (u32, u32),
    marks: &mut [u32],
    reached: &mut Vec<u32>,
) -> u32 {
    reached.clear();
    reached.push(root);
    marks[root as usize] = new;
    let (mut level, mut farthest) = (0..1, 0);
    loop {
        for place in level.clone() {
            way.each(moves, reached[place] as usize, |to| {
                if marks[to] == old {
                    marks[to] = new;
                    reached.push(to as u32);
                }
            });
        }
        level = level.end..reached.len();
        if level.is_empty() {
            return farthest;
        }
        farthest += 1;
    }
}

/// Every state, in the order in which a depth-first search against the moves is done with them.
fn finishing_order(moves: &Moves) -> Result<Vec<u32>> {
    let (mut seen, mut stack) = (memory::filled(moves.states(), false)?, Vec::new());
    let mut order = Vec::new();
    for start in 0..moves.states() {
        let mut next = (!seen[start]).then_some(start);
        loop {
            if let Some(state) = next {
                seen[state] = true;
                memory::push(&mut stack, (state as u32, moves.incoming(state).iter()))?;
            }
            let Some((state, arrivals)) = stack.last_mut() else { break };
            next = arrivals.map(|arrival| arrival.origin as usize).find(|&origin| !seen[origin]);
            if next.is_none() {
                memory::push(&mut order, *state)?;
                stack.pop();
            }
        }
    }
    Ok(order)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::graph::GraphBuilder;

    const STATES: usize = 24;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_bounds_floyd_and_warshalls_distances(
            edges in prop::collection::vec((0..STATES, 0..STATES), 1..60),
            both_ways: bool,
        ) {
            let (mut builder, mut far) = (GraphBuilder::new(), [[STATES; STATES]; STATES]);
            (0..STATES).for_each(|state| far[state][state] = 0);
            for (a, b) in edges {
                for (from, to) in [(a, b), (b, a)].into_iter().take(1 + usize::from(both_ways)) {
                    builder.add_edge(from as u64, to as u64)?;
                    far[from][to] = far[from][to].min(1);
                }
            }
            for triple in 0..STATES.pow(3) {
                let (via, from, to) = (triple / STATES / STATES, triple / STATES % STATES, triple % STATES);
                far[from][to] = far[from][to].min(far[from][via] + far[via][to]);
            }
            let farthest = far.into_iter().flatten().filter(|&far| far < STATES).max().unwrap();
            let bound = farthest_at_most(&builder.build()?)? as usize;
            let most = if both_ways { 2 * farthest } else { STATES - 1 };
            prop_assert!((farthest..=most).contains(&bound), "{farthest} {bound}");
        }
    }
}
