use std::ops::ControlFlow;

use proptest::prelude::*;

use super::*;
use crate::testing::{graph, seeded};
use crate::{Generator, Progress, Puzzle, Table};

fn table_bytes(graph: &Graph) -> Vec<u8> {
    Generator::new().build(graph).unwrap()
}

fn samples() -> [Graph; 4] {
    let built_in = |name: &str| name.parse::<Puzzle>().unwrap().graph();
    [
        built_in("dslr-1"),
        built_in("primes-1"),
        graph(LabelList::texts(["a", "é"]), &["go"], &[(1, 0, 0), (1, 1, 0)]),
        graph(LabelList::folded(["cat", "cot", "dog"]), &[], &[(0, 1, 0)]),
    ]
}

#[test]
fn a_graph_comes_back_from_its_bytes_and_from_no_part_of_them() {
    for graph in samples() {
        let bytes = graph.to_bytes().unwrap();
        assert_eq!(table_bytes(&Graph::from_bytes(&bytes).unwrap()), table_bytes(&graph));
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            for bad in [&bytes[..at], &flipped] {
                assert!(Graph::from_bytes(bad).unwrap_err().to_string().contains("damaged"));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn bytes_with_a_right_checksum_give_an_error_or_a_graph_whose_table_opens(
        sample in 0..4usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..4u8, any::<u8>()]), 1..3),
    ) {
        let mut bytes = samples()[sample].to_bytes().unwrap();
        bytes.truncate(bytes.len() - 4);
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if let Ok(graph) = Graph::from_bytes(&bytes) {
            Table::from_bytes(table_bytes(&graph)).unwrap().verify().unwrap();
        }
    }
}

#[test]
fn an_explorer_starts_from_several_states() {
    let halve = |&n: &u32, moves: &mut Successors<u32>| moves.add(n / 2);
    let graph = Explorer::new().explore([12, 5, 12], halve).unwrap();
    assert_eq!((graph.states().len(), graph.move_count()), (7, 7));
    let table = Table::from_bytes(table_bytes(&graph)).unwrap();
    let distance = |a, b| table.distance(table.state(a).unwrap(), table.state(b).unwrap()).unwrap();
    assert_eq!([distance(12, 0), distance(5, 1), distance(12, 2)], [Some(4), Some(2), None]);
    assert!(Explorer::new().explore([], halve).unwrap_err().to_string().contains("no state"));
}

#[test]
fn an_endless_puzzle_stops_at_an_error_or_a_cancel() {
    let failing = Explorer::new().explore([0u32], |&n, moves| match n {
        9 => Err(Box::<dyn std::error::Error>::from("nine")),
        _ => Ok(moves.add(n + 1)?),
    });
    assert_eq!(failing.unwrap_err().to_string(), "nine");
    let count = |explorer: Explorer| explorer.explore([0u32], |&n, moves| moves.add(n + 1));
    let cancel = Progress::new(|_, _| ControlFlow::Break(()));
    assert!(matches!(count(Explorer::new().progress(cancel)), Err(Error::Cancelled)));
    assert!(builder::check_states(MAX_STATES).is_ok());
    assert!(builder::check_states(MAX_STATES + 1).unwrap_err().to_string().contains("16,777,216"));
}

#[test]
fn states_that_display_alike_are_refused_as_data() {
    let alike = Explorer::new().explore(["é", "e\u{301}"], |_, _| Ok::<_, Error>(()));
    assert!(alike.unwrap_err().to_string().contains("two states display as"));
}

/// The graph of a chain of moves with these weights.
fn chain(weights: &[&str], decimals: Option<u32>) -> Result<Graph, crate::Error> {
    let mut builder = GraphBuilder::new().decimals(decimals);
    for (from, weight) in (0u64..).zip(weights) {
        builder.add_weighted_edge(from, from + 1, weight.parse()?)?;
    }
    builder.build()
}

#[test]
fn weights_keep_their_decimals_unless_the_largest_would_pass_twelve_digits() {
    let settled = |weights: &[&str], decimals| {
        let graph = chain(weights, decimals).unwrap();
        (graph.decimals().unwrap(), graph.rounded_weights(), graph.move_count())
    };
    assert_eq!(settled(&["3", "1.250", "inf"], None), (2, 0, 2));
    assert_eq!(settled(&["1234.5", "0.3333333333333333"], None), (8, 1, 2));
    assert_eq!(settled(&["0.0012345678901234567"], None), (14, 1, 1));
    assert_eq!(settled(&["12345678901234.5"], None), (0, 1, 1));
    assert_eq!(settled(&["1.26", "2.3"], Some(1)), (1, 1, 2));
}

#[test]
fn a_large_weight_rounds_no_small_one_and_a_floats_leftover_is_a_free_move() {
    let kept = |weights: &[&str], decimals| {
        let graph = chain(weights, decimals).unwrap();
        let steps = graph.states().flat_map(|state| graph.successors(state).unwrap());
        steps.map(|step| step.weight.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(kept(&["2.6", "999999999999"], None), ["2.6", "999999999999"]);
    assert_eq!(kept(&["1e12", "0.25"], None), ["1000000000000", "0.25"]);
    assert_eq!(kept(&["1e9", "0.3333333333333333"], None), ["1000000000", "0.333333"]);
    assert_eq!(kept(&["1.4210854715202004e-14", "812.5"], None), ["0", "812.5"]);
    assert_eq!(kept(&["0.004", "812.5"], Some(1)), ["0", "812.5"]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn weights_hardly_move_or_else_the_refusal_names_the_most_decimals_that_work(
        spelled in prop::collection::vec((prop_oneof![1..99u64, any::<u64>()], -40..0), 1..6),
        asked in prop::option::weighted(0.2, 0..25u32),
    ) {
        let texts: Vec<_> = spelled.iter().map(|(digits, power)| format!("{digits}e{power}")).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let given: Vec<f64> = texts.iter().map(|text| text.parse().unwrap()).collect();
        let largest = given.iter().copied().fold(0.0, f64::max);
        match chain(&texts, asked) {
            Ok(graph) if asked.is_none() => {
                let steps = graph.states().flat_map(|state| graph.successors(state).unwrap());
                for (step, given) in steps.zip(given) {
                    let allowed = (given * 1e-6).max(largest.min(1.0) * 1e-9);
                    prop_assert!((step.weight.to_f64() - given).abs() <= 1.0001 * allowed);
                }
            }
            Ok(graph) => prop_assert_eq!(graph.decimals(), asked),
            Err(Error::BadInput(problems)) => match problems[0].remedies.first() {
                Some(remedy) => {
                    let advised: u32 = remedy.options[0].1.as_ref().unwrap().parse()?;
                    prop_assert!(chain(&texts, Some(advised)).is_ok());
                    prop_assert!(chain(&texts, Some(advised + 1)).is_err());
                }
                None => prop_assert!(chain(&texts, Some(0)).is_err()),
            },
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}

/// A graph whose moves each have a source, a target, perhaps a weight, and a length.
fn with_lengths(moves: &[(u64, u64, Option<u64>, &str)]) -> Result<Graph> {
    let mut builder = GraphBuilder::new();
    builder.along(["km"])?;
    for &(from, to, weight, km) in moves {
        let (from, to) = (builder.add_state(from)?, builder.add_state(to)?);
        builder.link(from, to, None, weight.map(Weight::from), &[km.parse()?])?;
    }
    builder.build()
}

#[test]
fn a_second_cost_is_that_of_the_first_of_the_cheapest_moves() {
    let listed = [(1, 0, 5, "1"), (0, 1, 4, "2"), (0, 2, 1, "3"), (0, 1, 3, "4.5"), (0, 1, 3, "0")];
    let column = |is_weighted: bool| {
        let moves = listed.map(|(from, to, cost, km)| (from, to, is_weighted.then_some(cost), km));
        let graph = Graph::from_bytes(&with_lengths(&moves).unwrap().to_bytes().unwrap()).unwrap();
        let column = graph.moves.second_costs[0].clone();
        (column.decimals, column.units)
    };
    assert_eq!(column(true), (1, vec![30, 45, 10]));
    assert_eq!(column(false), (0, vec![2, 3, 1]));
}

#[test]
fn second_costs_that_cannot_be_summed_are_refused() {
    let refusal = |km| with_lengths(&[(0, 1, None, km), (1, 2, None, km)]).unwrap_err().to_string();
    assert!(refusal("5e18").contains("overflow") && refusal("1e300").contains("overflow"));
    assert!(refusal("inf").contains("infinite"));
    assert!(GraphBuilder::new().along(["km", "km"]).unwrap_err().to_string().contains("twice"));
    let mut builder = GraphBuilder::new();
    builder.along(["km"]).unwrap();
    assert!(builder.add_edge(0, 1).unwrap_err().to_string().contains("one value for each"));
}

#[test]
fn zones_are_sorted_and_the_detours_round_them_must_fit() {
    // Each state is next to state 0, which keeps every path short unless it is a zone.
    let mut builder = GraphBuilder::new().decimals(3);
    for state in 1..20u64 {
        for (from, to, weight) in [(0, state, 1), (state, 0, 1), (state, state + 1, 1u64 << 40)] {
            builder.add_weighted_edge(from, to, weight.into()).unwrap();
        }
    }
    let graph = builder.build().unwrap();
    let zoned = graph.clone().with_zones([7, 3, 7].map(State)).unwrap();
    let zoned = Graph::from_bytes(&zoned.to_bytes().unwrap()).unwrap();
    assert!(zoned.zones().eq([3, 7].map(State)));
    assert!(matches!(zoned.with_zones([State(21)]), Err(Error::ForeignState)));
    assert!(graph.with_zones([State(0)]).unwrap_err().to_string().contains("`decimals=2`"));
}

#[test]
fn weights_that_cannot_be_added_exactly_are_refused() {
    let refusal = |weights: &[&str], decimals| chain(weights, decimals).unwrap_err().to_string();
    assert!(refusal(&["1e12", "0.00025"], None).contains("`decimals=3`"));
    assert!(refusal(&["5e15", "5e15"], None).contains("overflow"));
    assert!(refusal(&["1e300"], None).contains("overflow"));
    assert!(refusal(&["1"], Some(19)).contains("the limit is 18"));
    assert!(chain(&["4e15", "5e15"], None).is_ok());

    let mut builder = GraphBuilder::new();
    builder.add_edge(0, 1).unwrap();
    let mixed = builder.add_weighted_edge(1, 2, 5.into()).unwrap_err();
    assert!(mixed.to_string().contains("give every move one"));
}

#[test]
fn a_graph_gives_the_states_and_moves_that_its_table_does() {
    for graph in samples().into_iter().chain([chain(&["1.5", "0", "2"], None).unwrap()]) {
        let table = Table::from_bytes(table_bytes(&graph)).unwrap();
        let count = graph.states().len();
        assert!(graph.states().eq(table.states()));
        for state in graph.states() {
            assert!(
                graph.successors(state).unwrap().eq(table.moves_from(state).unwrap().into_iter())
            );
        }
        assert!(matches!(graph.successors(State(count as u32)), Err(Error::ForeignState)));
    }
}

#[test]
fn an_explorer_makes_the_graph_that_a_builder_does() {
    // There are more names, and more moves of state 0, than a byte can count.
    let moves_of = |n: u64| {
        let (spread, hub) = ([n * 7 + 1, n / 2, n * 7 + 1, n / 2], 0..if n == 0 { 300 } else { 0 });
        let named = spread.into_iter().chain(hub).zip([0, 1, 0].into_iter().chain(2..));
        named.map(move |(to, name)| (to % 3001, format!("m{name}"), Weight::from(to % 3)))
    };
    for is_weighted in [false, true] {
        let explored = Explorer::new().explore([17], |&n, moves| {
            moves_of(n).try_for_each(|(to, name, weight)| match is_weighted {
                true => moves.add_named_weighted(&name, to, weight),
                false => moves.add_named(&name, to),
            })
        });
        let (explored, mut builder) = (explored.unwrap(), GraphBuilder::new());
        for from in 0..3001 {
            for (to, name, weight) in moves_of(from) {
                match is_weighted {
                    true => builder.add_weighted_move(from, to, &name, weight).unwrap(),
                    false => builder.add_move(from, to, &name).unwrap(),
                }
            }
        }
        assert_eq!(explored.move_count(), 3 * 3001 + 300);
        assert!(explored.to_bytes().unwrap() == builder.build().unwrap().to_bytes().unwrap());
    }
}

#[test]
fn an_explorer_makes_no_graph_after_an_error_that_was_ignored() {
    let careless = Explorer::new().explore(["a"], |_, moves| {
        (0..1000).for_each(|_| drop(moves.add(" padded")));
        Ok::<_, Error>(())
    });
    assert!(careless.unwrap_err().to_string().contains("starts or ends with a space"));
}

#[test]
fn a_graph_with_no_hub_takes_eleven_bytes_a_move() {
    let graph = "dslr-3".parse::<Puzzle>().unwrap().graph();
    assert_eq!(graph.moves.memory_bytes(), 11 * 4000 + 8 * 1001);
}
