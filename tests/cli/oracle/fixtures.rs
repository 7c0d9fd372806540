//! The tables of format 3 that are kept. They are never regenerated.

use hoptable::graph::GraphBuilder;
use hoptable::{Generator, Graph, Table, Weight};

use crate::support::ROOT;

/// It has a tie, a circle of free moves and a state that nothing reaches. A fare is in thousandths.
fn town(fare: u64) -> Graph {
    let mut builder = GraphBuilder::new();
    for (from, to, name, fares) in [
        ("depot", "gate", "walk", 0),
        ("depot", "old town", "tram", 2),
        ("depot", "old town", "bus", 2),
        ("depot", "café", "taxi", 4),
        ("gate", "depot", "walk", 0),
        ("gate", "old town", "tram", 2),
        ("old town", "café", "tram", 1),
        ("café", "gate", "bus", 3),
        ("island", "depot", "ferry", 5),
    ] {
        let weight: Weight = format!("{}e-3", fares * fare).parse().unwrap();
        builder.add_weighted_move(from, to, name, weight).unwrap();
    }
    builder.build().unwrap()
}

/// Its rows and its index both take several blocks.
fn road() -> Graph {
    let (mut builder, weight) = (GraphBuilder::new(), "1000.000001".parse::<Weight>().unwrap());
    (1..600u64).for_each(|state| builder.add_weighted_edge(state, state + 1, weight).unwrap());
    builder.build().unwrap()
}

/// Opens a fixture, which must be what `generator` makes of `graph`.
fn fixture(name: &str, generator: Generator, graph: &Graph, cell_width: usize) -> Table {
    let table = Table::open(format!("{ROOT}/tests/fixtures/format-3/{name}.hop")).unwrap();
    table.verify().unwrap();
    let facts = hoptable::survey::Facts::outline(&table).unwrap();
    assert_eq!((facts.format_version, facts.cell_bytes), (Some(3), Some(cell_width)), "{name}");
    assert!(table.as_bytes() == generator.build(graph).unwrap(), "{name}");
    table
}

/// The distance, the moves and the count.
fn answer(table: &Table, source: &str, target: &str) -> Option<String> {
    let (source, target) = (table.state(source).unwrap(), table.state(target).unwrap());
    let distance = table.weighted_distance(source, target).unwrap()?;
    let moves = table.moves(source, target).unwrap()?.join(" ");
    Some(format!("{distance}, {moves}, {}", table.count(source, target).unwrap()))
}

#[test]
fn tables_of_format_3_give_their_known_answers() {
    let roots = ["café", "depot", "island"].map(|label| town(1).state(label).unwrap());
    let new = Generator::new;
    for (table, three_fares) in [
        (fixture("town", new(), &town(1000), 1), "3"),
        (fixture("town-sources", new().sources(roots), &town(2500), 2), "7.5"),
        (fixture("town-targets", new().targets(roots), &town(100_001), 4), "300.003"),
    ] {
        assert_eq!(answer(&table, "depot", "café"), Some(format!("{three_fares}, tram tram, 2")));
        assert_eq!(answer(&table, "café", "depot"), Some(format!("{three_fares}, bus walk, 1")));
        assert_eq!(answer(&table, "depot", "island"), None);
    }
    let (first, last) = (road().state(1u64).unwrap(), road().state(600u64).unwrap());
    let table = fixture("road-targets", new().targets([first, last]), &road(), 8);
    assert_eq!(table.weighted_distance(first, last).unwrap(), "599000.000599".parse().ok());
    assert_eq!(table.steps(first, last).unwrap(), Some(599));
    assert_eq!(table.steps(last, first).unwrap(), None);
}
