//! Permutation puzzles, from a definition's file to the answers of the binaries.

use crate::support::{ROOT, Scratch};

const WHEEL: &str = "A := (1,5,4,3,2);\nB := (1,3,2);\n";

fn with_wheel() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("wheel.txt", WHEEL);
    scratch.ends("hoptable generate --puzzle wheel.txt -o t", 0, "60 states");
    scratch
}

fn histogram(scratch: &Scratch, arguments: &str) -> String {
    let facts = scratch.ok(&format!("hoptable info {arguments} --json"));
    let facts: String = facts.split_whitespace().collect();
    facts.split_once("\"histogram\":[").unwrap().1.split_once(']').unwrap().0.into()
}

#[test]
fn lines_are_positions_or_scrambles() {
    let scratch = with_wheel();
    scratch.write("q", "3,2,4,1,5\nA B A2 B'\n2,1,3,4,5\nA B\tA\n");
    assert_eq!(scratch.ok("hopq t q"), "A B' A' B\nB' A\nImpossible\nB'\n");
    assert_eq!(scratch.ok("hoptable solve --puzzle wheel.txt q"), scratch.ok("hopq t q"));
    assert_eq!(scratch.ok("hopq t \"A B A2 B'\" --show path"), "1,2,5,3,4 5,1,2,3,4 1,2,3,4,5\n");
    let (all, count) =
        (scratch.ok("hopq t 3,2,4,1,5 --all"), scratch.ok("hopq t 3,2,4,1,5 --show count"));
    assert!(all.starts_with("A B' A' B\t"));
    assert_eq!(all.split('\t').count().to_string(), count.trim());
    scratch.ends("printf 'A\\n1,1,2,3,4\\n' | hopq t", 2, "line 2");
    scratch.ok("hoptable verify t --deep");
}

#[test]
fn options_choose_what_is_searched() {
    let scratch = with_wheel();
    scratch.write("mask", "Solved\nBEADS\n1 1 2 2 3\nEnd\n");
    assert_eq!(histogram(&scratch, "t"), "1,6,14,16,14,8,1");
    for (options, counts) in [
        ("", "1,6,14,16,14,8,1"),
        ("--metric quarter", "1,4,10,19,17,8,1"),
        ("--metric given", "1,2,4,7,12,14,11,6,3"),
        ("--moves B", "1,2"),
        ("--mask mask", "1,6,12,8,3"),
    ] {
        assert_eq!(histogram(&scratch, &format!("--puzzle wheel.txt {options}")), counts);
    }
}

#[test]
fn a_definition_is_read_however_it_is_saved() {
    let scratch = with_wheel();
    let utf16 = format!("\u{feff}{}", WHEEL.replace('\n', "\r\n"));
    scratch.write("wheel.16", Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)));
    scratch.write("wheel.old", [b"# by K\xe5re\n", WHEEL.as_bytes()].concat());
    scratch.ok("gzip -k wheel.txt");
    for file in ["wheel.16", "wheel.old", "wheel.txt.gz", "- --name wheel < wheel.txt"] {
        scratch
            .ok(&format!("hoptable generate -o u --force --threads 3 --puzzle {file} && cmp t u"));
    }
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let scratch = Scratch::empty();
    scratch.write("bad", "Set P 3 1\nSolved\nEnd\nMove A\nP\n1 1 2\nEnd\n");
    scratch.ends("hoptable generate --puzzle bad -o t", 2, "bad, line 6");
    scratch.ok("echo \"A := ($(seq -s, 13)); B := (1,2);\" > large");
    scratch.ends("hoptable generate --puzzle large -o t", 2, "6,227,020,800");
    assert!(scratch.ok("hoptable generate --puzzle large --dry-run").contains("too large"));
    assert_eq!(scratch.list("."), ["bad", "large"]);
}

#[test]
fn a_built_in_puzzle_is_generated_on_first_use_and_after_damage() {
    let scratch = Scratch::empty();
    scratch.ends("hopq cross 'F R'", 1, "hoptable generate cross");
    assert_eq!(scratch.ends("hoptable solve cross 'F R'", 0, "generating"), "R' F'\n");
    assert_eq!(scratch.ok("printf 'U\\nR U\\n' | hopq cross"), "\nR'\n");
    scratch.ok("truncate -s -1 tables/cross.hop");
    scratch.ends("hopq cross 'F R'", 1, "truncated");
    assert_eq!(scratch.ends("hoptable solve cross 'F R'", 0, "rebuilding"), "R' F'\n");
}

#[test]
fn many_queries_get_the_answers_that_each_gets_alone() {
    let scratch = Scratch::empty();
    scratch.ok("hoptable generate cross && hoptable cases cross -n 3000 > q && hopq cross q > a");
    scratch.ok("hoptable check cross q a");
    let alone = scratch.ok("tail -5 q | while read -r line; do hopq cross \"$line\"; done");
    assert_eq!(scratch.ok("tail -5 a"), alone);
}

#[test]
fn the_fixture_opens() {
    let (scratch, table) =
        (Scratch::empty(), format!("'{ROOT}/tests/fixtures/format-5/gears.hop'"));
    scratch.ok(&format!("hoptable verify {table} --deep"));
    assert_eq!(scratch.ok(&format!("hopq {table} y")), "B' A'\n");
}
