//! Small tables of every kind, changed a bit at a time, with and without valid checksums.

use std::cell::Cell;

use proptest::prelude::*;

use super::*;
use crate::generate::TableLayout;
use crate::graph::GraphBuilder;
use crate::testing::seeded;
use crate::{Damage, Error, Generator, Puzzle, State, Table};

fn samples() -> Vec<Vec<u8>> {
    let moves = [
        ("a", "b c", "go", 1u64),
        ("a", "d", "x", 1),
        ("b c", "d", "go", 0),
        ("d", "a", "x", 2),
        ("é", "é", "go", 0),
    ];
    let [mut plain, mut light, mut heavy] = [(); 3].map(|()| GraphBuilder::new());
    for (from, to, name, weight) in moves {
        plain.add_move(from, to, name).unwrap();
        light.add_weighted_move(from, to, name, weight.into()).unwrap();
        heavy.add_weighted_edge(from, to, (weight << 36).into()).unwrap();
    }
    let mut graphs = Vec::from([plain, light, heavy].map(|builder| builder.build().unwrap()));
    graphs.push("dslr-1".parse::<Puzzle>().unwrap().graph());
    let (new, roots) = (Generator::new, [State(0), State(2)]);
    let generators = [new(), new().sources(roots), new().targets(roots)];
    let cells =
        graphs.iter().flat_map(|graph| generators.iter().map(|how| how.build(graph).unwrap()));
    cells.chain(format_4()).collect()
}

/// Hub lists with entries of two widths, and cells either way, all with a zone and a second cost.
fn format_4() -> Vec<Vec<u8>> {
    let graph = |unit: Option<u64>| {
        let mut builder = GraphBuilder::new();
        builder.along(["km"]).unwrap();
        for (from, to, weight) in
            [("a", "b", 1), ("a", "c", 1), ("b", "d", 0), ("c", "d", 0), ("d", "a", 2)]
        {
            let [from, to] = [from, to].map(|label| builder.add_state(label).unwrap());
            let weight = unit.map(|unit| (unit * weight).into());
            builder.link(from, to, None, weight, &[(to as u64).into()]).unwrap();
        }
        builder.build().unwrap().with_zones([State(1)]).unwrap()
    };
    let (hubs, cells) = (Generator::new().layout(TableLayout::Hubs), Generator::new());
    let kinds = [(&hubs, None), (&hubs, Some(1 << 30)), (&cells, None), (&cells, Some(1))];
    kinds.map(|(generator, unit)| generator.build(&graph(unit)).unwrap()).into()
}

fn layout_of(file: &[u8]) -> Layout {
    Layout::new(&Header::decode(file).unwrap())
}

/// The bytes that are neither padding nor checksums.
fn telling_places(file: &[u8]) -> Vec<usize> {
    let layout = layout_of(file);
    (0..70).chain(200..=layout.padding.start).chain(layout.striping.start..file.len()).collect()
}

fn flipped(file: &[u8], place: usize, bit: usize) -> Vec<u8> {
    let mut flipped = file.to_vec();
    flipped[place] ^= 1 << bit;
    flipped
}

fn flips(file: &[u8], places: impl Iterator<Item = usize>) -> impl Iterator<Item = Vec<u8>> {
    places.flat_map(move |place| (0..8).map(move |bit| flipped(file, place, bit)))
}

#[test]
fn every_flipped_bit_and_every_other_length_is_noticed() {
    for file in samples() {
        let cut = (0..file.len()).map(|length| file[..length].to_vec());
        for damaged in flips(&file, 0..file.len()).chain(cut).chain([[&file[..], &[0]].concat()]) {
            let error = Table::from_bytes(damaged).and_then(|table| table.verify()).unwrap_err();
            assert!(matches!(error, Error::Damaged { .. } | Error::NewerFormat { .. }));
        }
    }
}

#[test]
fn no_flipped_bit_under_valid_checksums_gives_an_impossible_answer() {
    for file in samples() {
        assert!(exercise_table(&file));
        // The lowest bit keeps a number in range, and so goes deepest.
        let changes = telling_places(&file).into_iter().flat_map(|at| [(at, 0), (at, 1 + at % 7)]);
        let opened: Vec<bool> =
            changes.map(|(place, bit)| exercise_table(&flipped(&file, place, bit))).collect();
        assert!(opened.contains(&true) && opened.contains(&false));
    }
}

#[test]
fn nor_do_several_changed_bytes() {
    let byte = prop_oneof![0..5u8, any::<u8>()];
    let changes = prop::collection::vec((any::<prop::sample::Index>(), byte), 2..5);
    let (samples, tried, opened) = (samples(), Cell::new(0), Cell::new(0));
    proptest!(seeded(600), |(sound in prop::sample::select(samples), changes in changes)| {
        // A false header, label or name is refused at once, so only the moves and cells change.
        let layout = layout_of(&sound);
        let parts = [layout.first.start..layout.name_bounds.start, layout.striping.start..sound.len()];
        let mut file = sound.clone();
        for (turn, (place, byte)) in changes.into_iter().enumerate() {
            let part = &parts[usize::from(turn != 1)];
            file[part.start + place.index(part.len())] = byte;
        }
        tried.set(tried.get() + 1);
        opened.set(opened.get() + usize::from(file != sound && exercise_table(&file)));
    });
    assert!(opened.get() > tried.get() / 2, "only {} forgeries were asked anything", opened.get());
}

#[test]
fn the_proof_finds_every_false_cell() {
    for file in samples().into_iter().filter(|file| layout_of(file).entries.is_empty()) {
        prove(&Table::from_bytes(file.to_vec()).unwrap(), &Progress::default()).unwrap();
        for mut false_file in flips(&file, layout_of(&file).striping.start..file.len()) {
            repair(&mut false_file).unwrap();
            let table = Table::from_bytes(false_file).unwrap();
            table.verify().unwrap();
            let error = prove(&table, &Progress::default()).unwrap_err();
            assert!(matches!(error, Error::Damaged { damage: Damage::FalseCell { .. }, .. }));
        }
    }
}

/// Some changes, such as to an entry that no pair needs, leave every answer right.
#[test]
fn hub_lists_that_pass_the_proof_give_the_right_answers() {
    let costs = |table: &Table| {
        let pairs =
            table.states().flat_map(|source| table.states().map(move |target| (source, target)));
        Vec::from_iter(pairs.map(|pair| table.cost(pair).unwrap()))
    };
    for file in format_4().into_iter().filter(|file| !layout_of(file).entries.is_empty()) {
        let (layout, right) = (layout_of(&file), costs(&Table::from_bytes(file.clone()).unwrap()));
        let mut refused = 0;
        for mut false_file in flips(&file, layout.list_bounds.chain(layout.entries)) {
            repair(&mut false_file).unwrap();
            let table = Table::from_bytes(false_file).unwrap();
            match prove(&table, &Progress::default()) {
                Ok(_) => assert_eq!(costs(&table), right),
                Err(error) => refused += usize::from(matches!(error, Error::Damaged { .. })),
            }
        }
        assert!(refused > 100);
    }
}

#[test]
fn false_zones_second_costs_and_guides_are_refused() {
    for sound in format_4() {
        let layout = layout_of(&sound);
        for (place, byte, words) in [
            (layout.zones.start, 4, "zones are not states"),
            (layout.cost_decimals.start, 19, "bad decimals"),
            (layout.cost_text.start, b' ', "bad name"),
            (layout.second_costs.start + 7, 0x80, "second cost is too large"),
            (layout.guide_text.start, b'b', "guide"),
            (200, 2, "out of range"),
            (216, 3, "out of range"),
        ] {
            let mut file = sound.clone();
            file[place] = byte;
            repair(&mut file);
            let error = Table::from_bytes(file).and_then(|table| table.verify()).unwrap_err();
            assert!(error.to_string().contains(words), "{place}: {error}");
        }
    }
}

#[test]
fn the_proof_finds_every_false_rank() {
    for file in samples() {
        for mut false_file in flips(&file, layout_of(&file).ranks) {
            repair(&mut false_file).unwrap();
            let table = Table::from_bytes(false_file).unwrap();
            let message = prove(&table, &Progress::default()).unwrap_err().to_string();
            assert!(message.contains("moves are out of order"), "{message}");
        }
    }
}

#[test]
fn blocks_of_another_table_do_not_match_the_header() {
    for mut file in
        samples().into_iter().filter(|file| Header::decode(file).unwrap().version() >= 3)
    {
        let header = file[..HEADER_BYTES].to_vec();
        *file.last_mut().unwrap() ^= 1;
        repair(&mut file).unwrap();
        file[..HEADER_BYTES].copy_from_slice(&header);
        let message = Table::from_bytes(file).unwrap().verify().unwrap_err().to_string();
        assert!(message.contains("list of checksums"), "{message}");
    }
}

#[test]
fn a_weight_or_a_scale_that_no_graph_has_is_refused() {
    let sound = samples().into_iter().find(|file| !layout_of(file).weights.is_empty()).unwrap();
    let top_of_a_weight = layout_of(&sound).weights.start + 7;
    for (place, byte, words) in [
        (top_of_a_weight, 1, "a weight is too large"),
        (228, 19, "out of range"),
        (232, 1, "free moves"),
        (232, 64, "out of range"),
        (240, 0, "out of range"),
        (240, 1, "out of range"),
    ] {
        let mut file = sound.clone();
        file[place] = byte;
        repair(&mut file);
        let message = Table::from_bytes(file).unwrap_err().to_string();
        assert!(message.contains(words), "{place}: {message}");
    }
}

#[test]
fn a_header_that_claims_a_huge_table_is_refused_for_its_length() {
    for mut file in samples() {
        let count = if layout_of(&file).entries.is_empty() { 12 } else { 220 };
        file[count..count + 4].copy_from_slice(&262_144u32.to_le_bytes());
        repair(&mut file);
        let error = Table::from_bytes(file).unwrap_err();
        assert!(matches!(error, Error::Damaged { damage: Damage::Truncated { .. }, .. }));
    }
}
