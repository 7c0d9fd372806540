//! Finds which moves of a state that has very many, such as the centre of a star, lie on shortest
//! paths, without reading them all for each pair.

use std::sync::Arc;

use hashbrown::HashSet;

use super::rooted::{Position, RootedTable};
use super::stored_graph::MANY_MOVES;
use crate::error::{Damage, Result};
use crate::label::State;

/// A search from the root reads scattered cells, so it may try only one move for this many of the centre's.
const SEARCH_SHARE: usize = 32;

/// The numbers of the moves of `centre` that lie on shortest paths to the root, which is `cost` away.
/// They ascend, and may include moves into zones.
///
/// A partial table has few rows, so it reads a centre through once for each. A whole one has too
/// many for that, but can search from the root.
pub(super) fn nearer_moves(
    table: &impl RootedTable,
    centre: Position,
    cost: u64,
) -> Result<Arc<[u32]>> {
    if let Some(known) = table.centres().get(centre) {
        return Ok(known);
    }
    if table.graph().header.is_whole()
        && let Some(found) = search_from_root(table, centre, cost)?
    {
        return Ok(found.into());
    }
    read_through(table, centre, cost).map_err(table.graph().file.damaged())
}

/// Follows the shortest paths from the root to `centre`, unless they have too many moves beside them.
fn search_from_root(
    table: &impl RootedTable,
    centre: Position,
    cost: u64,
) -> Result<Option<Vec<u32>>> {
    let (reversed, mut found_cost) = (table.graph().reversed()?, [0]);
    let lists = reversed.lists(table.description().scale());
    let mut allowed = table.graph().index()?.lists.of(centre.column as usize).len() / SEARCH_SHARE;
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    // In a whole table a state's index is its row. Each is here with its cost to the centre.
    let mut waiting = vec![(centre.row, cost)];
    while let Some((state, cost)) = waiting.pop() {
        let moves = lists.of(state as usize);
        if moves.len() > MANY_MOVES {
            // Many roots go by way of this other centre, and share what its own row says.
            let onward = read_through(table, Position { row: state, ..centre }, cost);
            found.extend_from_slice(&onward.map_err(table.graph().file.damaged())?);
            continue;
        }
        let Some(left) = allowed.checked_sub(moves.len()) else { return Ok(None) };
        allowed = left;
        for place in moves {
            let Some(rest) = cost.checked_sub(lists.cost(place)) else { continue };
            let end = lists.ends.at(place);
            table
                .costs_at(&[Position { row: end, ..centre }], &mut found_cost)
                .map_err(table.graph().file.damaged())?;
            if found_cost != [rest] {
                continue;
            }
            if end == centre.column {
                found.push(reversed.numbers[place]);
            } else if table.description().may_enter(State(end), State(centre.column))
                && seen.insert(end)
            {
                waiting.push((end, rest));
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    Ok(Some(found))
}

/// Tests every move of `centre`, unless that has been done in this row.
fn read_through(
    table: &impl RootedTable,
    centre: Position,
    cost: u64,
) -> Result<Arc<[u32]>, Damage> {
    if let Some(known) = table.centres().get(centre) {
        return Ok(known);
    }
    let (index, mut rest) = (table.graph().lazy(), [0]);
    let (numbers, lists) = (index.list(centre.column)?, index.lists());
    index.check_moves(numbers.clone())?;
    let mut nearer = Vec::new();
    for number in numbers {
        table.costs_at(&[Position { column: lists.ends.at(number), ..centre }], &mut rest)?;
        if rest[0].saturating_add(lists.cost(number)) == cost {
            nearer.push(number as u32);
        }
    }
    let nearer: Arc<[u32]> = nearer.into();
    table.centres().insert(centre, nearer.clone());
    Ok(nearer)
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use std::ops::ControlFlow;

    use crate::graph::GraphBuilder;
    use crate::{Generator, Graph, State, Table};

    const LEAVES: u64 = 300;

    /// Centres 0 and 1 are joined by way of 2 and of 3. Each has leaves. 4 lies beyond one leaf, and
    /// 5 beyond two.
    fn two_stars() -> Graph {
        let mut builder = GraphBuilder::new();
        let mut edges = vec![(0, 2), (0, 3), (2, 1), (3, 1), (4, 1000), (5, 1001), (5, 1002)];
        edges.extend((0..2 * LEAVES).map(|leaf| (leaf / LEAVES, 1000 + leaf)));
        for (one, other) in edges {
            builder.add_edge(one, other).unwrap();
            builder.add_edge(other, one).unwrap();
        }
        builder.build().unwrap()
    }

    /// By breadth-first search.
    fn counts_from(table: &Table, source: State) -> Vec<u64> {
        let mut found = vec![(u32::MAX, 0); table.states().len()];
        found[source.index()] = (0, 1);
        let mut queue = std::collections::VecDeque::from([source]);
        while let Some(state) = queue.pop_front() {
            let (distance, paths) = found[state.index()];
            for step in table.moves_from(state).unwrap() {
                let next = &mut found[step.to.index()];
                if next.0 == u32::MAX {
                    next.0 = distance + 1;
                    queue.push_back(step.to);
                }
                next.1 += if next.0 == distance + 1 { paths } else { 0 };
            }
        }
        found.into_iter().map(|(_, paths)| paths).collect()
    }

    #[test]
    fn centres_are_read_through_a_few_times_however_many_pairs_pass_them() {
        let (graph, roots) = (two_stars(), [0, 4, 5, 400].map(State));
        let new = Generator::new;
        for (generator, most_reads) in
            [(new(), 4), (new().sources(roots), 8), (new().targets(roots), 8)]
        {
            let table = Table::from_bytes(generator.build(&graph).unwrap()).unwrap();
            for root in table.roots().filter(|root| root.index() < 9 || root.index() % 50 == 0) {
                let pairs: Vec<_> = table.states().map(|other| table.pair(root, other)).collect();
                let counts = counts_from(&table, root);
                assert_eq!(
                    table.counts(&pairs).unwrap(),
                    Vec::from_iter(counts.iter().map(|&n| n.into()))
                );
                for (&(source, target), &count) in pairs.iter().zip(&counts).step_by(40) {
                    let mut listed = 0;
                    let visit = |_: crate::Route| {
                        listed += 1;
                        ControlFlow::Continue(())
                    };
                    table.all_routes((source, target), false, visit).unwrap();
                    assert_eq!(listed, count);
                }
            }
            assert!(
                (1..=most_reads).contains(&table.cell_table().nearer_moves.len()),
                "{}",
                table.cell_table().nearer_moves.len()
            );
        }
    }
}
