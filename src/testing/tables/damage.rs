//! Damage in each stripe and each block of the index, in tables that have several of both.

use std::sync::LazyLock;

use super::*;
use crate::generate::TableLayout;
use crate::graph::GraphBuilder;
use crate::{Coverage, Damage, Error, Generator, Graph, State};

const STATES: u32 = 2100;

/// A hub makes its cells at least two bytes wide, so a row has several blocks.
fn rooms(is_weighted: bool) -> Graph {
    let mut builder = GraphBuilder::new();
    let mut add = |from: u32, to: u32, name: &str| {
        let weight = u64::from(from % 3).into();
        let [from, to] = [from, to].map(|state| format!("room {}", state % STATES));
        if is_weighted {
            builder.add_weighted_move(&*from, &*to, name, weight).unwrap();
        } else {
            builder.add_move(&*from, &*to, name).unwrap();
        }
    };
    for state in 0..STATES {
        add(state, 3 * state + 1, "jump");
        add(state, state + 1, "step");
    }
    for state in 1..300 {
        add(0, 7 * state, "out");
        add(7 * state, 0, "home");
    }
    builder.build().unwrap()
}

/// Both kinds have the same states.
static GRAPHS: LazyLock<[Graph; 2]> = LazyLock::new(|| [false, true].map(rooms));

fn tables() -> impl Iterator<Item = Vec<u8>> {
    let (new, roots) = (Generator::new, [5, 1000, STATES - 1].map(State));
    GRAPHS.iter().flat_map(move |graph| {
        [new(), new().sources(roots), new().targets(roots)].map(|how| how.build(graph).unwrap())
    })
}

fn is_bad_checksum<T>(outcome: &Result<T>) -> bool {
    matches!(outcome, Err(Error::Damaged { damage: Damage::Checksum { .. }, .. }))
}

#[test]
fn damage_in_any_stripe_fails_its_own_block_and_no_other() {
    for sound in tables() {
        let (mut file, right) = (sound.clone(), Table::from_bytes(sound.to_vec()).unwrap());
        let (layout, striping) =
            (&right.cell_table().graph.layout, right.cell_table().graph.layout.striping);
        assert!(striping.stripes > 1);
        let rows = [0, striping.rows / 2, striping.rows - 1];
        let blocks = || (0..striping.stripes).flat_map(|stripe| rows.map(|row| (stripe, row)));
        let pairs_in = |(stripe, row)| {
            let root = right.roots().nth(row).unwrap();
            striping
                .columns(stripe)
                .map(|at| right.pair(root, State(at as u32)))
                .collect::<Vec<_>>()
        };
        for (stripe, row) in blocks() {
            let first = striping.start + striping.block_offset(stripe, row) as usize;
            let checksum = layout.checksums.start + 4 * striping.block_number(stripe, row);
            for place in [first, first + striping.block_bytes(stripe) - 1, checksum] {
                file[place] ^= 1;
                let table = Table::from_bytes(file.to_vec()).unwrap();
                for block in blocks() {
                    let pairs = pairs_in(block);
                    let (one, all) =
                        (table.weighted_distance(pairs[9].0, pairs[9].1), floats(&table, &pairs));
                    if block == (stripe, row) {
                        assert!(is_bad_checksum(&one) && is_bad_checksum(&all));
                    } else {
                        assert_eq!(all.unwrap(), floats(&right, &pairs).unwrap());
                    }
                }
                assert!(is_bad_checksum(&table.verify()));
                assert!(is_bad_checksum(&Facts::of(&table, &Progress::default())));
                file[place] ^= 1;
            }
        }
    }
}

/// A hash of all that `table` says about `state` and the first root, read through its index.
fn findings(table: &Table, state: State) -> Result<u64> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let (source, target) = table.pair(table.roots().next().unwrap(), state);
    let mut routes = Vec::new();
    table.all_routes((source, target), false, |route| {
        routes.extend(route.moves().into_iter().flatten());
        ControlFlow::Continue(())
    })?;
    let labels = (table.label(state)?, table.state(GRAPHS[0].label(state)?)?);
    let steps = (table.predecessor(source, target)?, table.next(source, target)?);
    let paths = (
        table.steps(source, target)?,
        table.path(source, target)?,
        table.moves(source, target)?,
        routes,
    );
    Ok(BuildHasherDefault::<DefaultHasher>::new().hash_one((labels, steps, paths)))
}

#[test]
fn damage_in_any_block_of_the_index_never_changes_an_answer() {
    for sound in tables() {
        let (mut file, right) = (sound.clone(), Table::from_bytes(sound.to_vec()).unwrap());
        let (layout, parts) =
            (&right.cell_table().graph.layout, right.cell_table().graph.layout.index_parts());
        let answers: Vec<u64> = right.states().map(|at| findings(&right, at).unwrap()).collect();
        let edges = parts.clone().step_by(BLOCK_BYTES).flat_map(|start| {
            [start, start + 1234, start + BLOCK_BYTES - 1].map(|place| place.min(parts.end - 1))
        });
        let (mut answered, mut refused) = (0, 0);
        for place in edges.chain(layout.index_checksums.clone().step_by(4)) {
            file[place] ^= 1;
            let opened = Table::from_bytes(file.to_vec());
            if let Ok(table) = &opened {
                for (state, &answer) in table.states().zip(&answers) {
                    let found = findings(table, state);
                    if is_bad_checksum(&found) {
                        refused += 1;
                    } else {
                        assert_eq!(found.unwrap(), answer);
                        answered += 1;
                    }
                }
            }
            assert!(is_bad_checksum(&opened.and_then(|table| table.verify())));
            file[place] ^= 1;
        }
        // A whole table's index is checked as it opens, and a partial one's only as it is read. A
        // whole weighted table opens with a false checksum of a block, which it has no need of.
        let is_partial = right.coverage() != Coverage::Whole;
        assert_eq!((answered > 0, refused > 0), (is_partial || right.is_weighted(), is_partial));
    }
}

fn floats(table: &Table, pairs: &[(State, State)]) -> Result<Vec<f64>> {
    let mut distances = vec![0.0; pairs.len()];
    table.distances_into(pairs, &mut distances).map(|()| distances)
}

#[test]
fn damage_in_any_block_of_a_hub_table_never_changes_an_answer() {
    let mut builder = GraphBuilder::new();
    builder.along(["km"]).unwrap();
    for (from, to) in (0..700).flat_map(|state| [(state, (state + 1) % 700), (state, state / 2)]) {
        let [from, to] =
            [from, to].map(|room| builder.add_state(&*format!("room {room}")).unwrap());
        builder
            .link(from, to, None, Some((from as u64 % 3).into()), &[(to as u64).into()])
            .unwrap();
    }
    let graph = builder.build().unwrap().with_zones([State(5)]).unwrap();
    let mut file = Generator::new().layout(TableLayout::Hubs).build(&graph).unwrap();
    let ask = |table: &Table, source: State| {
        let (target, label) = (State(source.0 * 7 % 700), table.label(source)?);
        let path = (table.path(source, target)?, table.along(&[(source, target)], "km")?);
        Ok((
            table.state(&*label)?,
            table.weighted_distance(source, target)?,
            table.count(source, target)?,
            path,
        ))
    };
    let right = Table::from_bytes(file.clone()).unwrap();
    let answers = Vec::from_iter(
        right.states().step_by(31).map(|source| (source, ask(&right, source).unwrap())),
    );
    let layout = Layout::new(&Header::decode(&file).unwrap());
    let blocks = [layout.index_parts(), layout.entries.clone()]
        .map(|part| part.skip(99).step_by(BLOCK_BYTES));
    let (mut answered, mut refused) = (0, 0);
    for place in blocks.into_iter().flatten().chain(layout.all_checksums().step_by(4)) {
        file[place] ^= 1;
        let opened = Table::from_bytes(file.clone());
        for (table, (source, answer)) in opened.iter().cycle().zip(&answers) {
            match ask(table, *source) {
                found if is_bad_checksum(&found) => refused += 1,
                found => {
                    assert_eq!(&found.unwrap(), answer);
                    answered += 1;
                }
            }
        }
        assert!(is_bad_checksum(&opened.and_then(|table| table.verify())));
        file[place] ^= 1;
    }
    // Only what a look-up reads is checked.
    assert!(answered > 0 && refused > 0);
}
