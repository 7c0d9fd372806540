//! An upper bound on every distance of a graph, for choosing a type before searching.

use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::memory;

/// What marks a state that no walk has given a component.
const UNCLAIMED: u32 = u32::MAX;
/// What marks a state of the component that is being measured.
const REACHED: u32 = u32::MAX - 1;

/// A cost that no shortest path is above, where `edges` gives the far end and the cost of each
/// move of a state, either way. It takes as long as a few plain searches.
pub(crate) fn greatest_cost_at_most<I: Iterator<Item = (u32, u64)>>(
    states: usize,
    edges: impl Fn(Direction, usize) -> I,
) -> Result<u64> {
    // A component of states that all reach one another is known by its root. In this order, which
    // is Kosaraju's, each comes after all that it leads to.
    let roots = finishing_order(states, |state| edges(Backward, state))?.into_iter().rev();
    let mut marks = memory::filled(states, UNCLAIMED)?;
    let (mut bounds, mut members) = (memory::filled(states, 0u64)?, Vec::new());
    memory::reserve(&mut members, states)?;
    for root in roots {
        if marks[root as usize] != UNCLAIMED {
            continue;
        }
        let mut visit = |direction, marking| {
            visit_all(|state| edges(direction, state), root, marking, &mut marks, &mut members)
        };
        // A shortest path within a component is no longer than any through its root.
        let outward = visit(Forward, (UNCLAIMED, REACHED));
        let through_root = outward.saturating_add(visit(Backward, (REACHED, root)));
        let (mut dearest, mut beyond) = (0, 0);
        for (end, cost) in members.iter().flat_map(|&(member, _)| edges(Forward, member as usize)) {
            match marks[end as usize] {
                other if other == root => dearest = cost.max(dearest),
                other => beyond = cost.saturating_add(bounds[other as usize]).max(beyond),
            }
        }
        let through_all = dearest.saturating_mul(members.len() as u64 - 1);
        bounds[root as usize] = through_root.min(through_all).saturating_add(beyond);
    }
    Ok(bounds.into_iter().max().unwrap_or(0))
}

/// Searches breadth first from `root` through the states marked `old`, marks them `new`, and lists
/// each in `reached` with the cost of the way to it. Gives the greatest of those costs.
fn visit_all<I: Iterator<Item = (u32, u64)>>(
    edges: impl Fn(usize) -> I,
    root: u32,
    (old, new): (u32, u32),
    marks: &mut [u32],
    reached: &mut Vec<(u32, u64)>,
) -> u64 {
    reached.clear();
    reached.push((root, 0));
    marks[root as usize] = new;
    let (mut next, mut greatest) = (0, 0);
    while let Some(&(state, cost)) = reached.get(next) {
        for (end, step) in edges(state as usize) {
            if marks[end as usize] == old {
                marks[end as usize] = new;
                reached.push((end, cost.saturating_add(step)));
            }
        }
        greatest = greatest.max(cost);
        next += 1;
    }
    greatest
}

/// Every state, in the order in which a depth-first search along `edges` is done with them.
fn finishing_order<I: Iterator<Item = (u32, u64)>>(
    states: usize,
    edges: impl Fn(usize) -> I,
) -> Result<Vec<u32>> {
    let (mut seen, mut stack) = (memory::filled(states, false)?, Vec::new());
    let mut order = Vec::new();
    for start in 0..states {
        let mut next = (!seen[start]).then_some(start);
        loop {
            if let Some(state) = next {
                seen[state] = true;
                memory::push(&mut stack, (state as u32, edges(state)))?;
            }
            let Some((state, untried)) = stack.last_mut() else { break };
            next = untried.map(|(end, _)| end as usize).find(|&end| !seen[end]);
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

    use crate::graph::GraphBuilder;
    use crate::search::farthest_at_most;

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
