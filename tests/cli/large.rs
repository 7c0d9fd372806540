//! Partial tables, and answers with no table, against whole tables.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use hoptable::store::Location;
use hoptable::{Error, Progress, Puzzle};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Scratch;

const SHOWS: [&str; 10] = [
    "distance",
    "moves",
    "path",
    "predecessor",
    "next",
    "count",
    "moves --all",
    "path --all --limit 3 --format jsonl",
    "distance,path,count --format csv",
    "next,moves --no-path none",
];

proptest! {
    #![proptest_config(Config {
        cases: 8,
        rng_seed: RngSeed::Fixed(1033),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn searches_and_partial_tables_print_what_the_whole_table_does(
        moves in prop::collection::vec((0..14u32, 0..14u32, "[abc]"), 10..50),
        prefix in "s?",
        roots in prop::collection::vec(0..15u32, 1..4),
    ) {
        let scratch = Scratch::empty();
        // Every state leads to the last, which leads nowhere.
        let exits = (0..14).map(|state| (state, 14, "out".to_owned()));
        let edge = |(from, to, name)| format!("{prefix}{from},{prefix}{to},{name}\n");
        let edges: String = moves.into_iter().chain(exits).map(edge).collect();
        scratch.write("edges", format!("source,target,move\n{edges}"));
        let pairs = |keep: &dyn Fn(u32, u32) -> bool| -> String {
            let all = (0..225).map(|n| (n / 15, n % 15)).filter(|&(a, b)| keep(a, b));
            all.map(|(a, b)| format!("{prefix}{a} {prefix}{b}\n")).collect()
        };
        scratch.write("all", pairs(&|_, _| true));
        scratch.write("from", pairs(&|source, _| roots.contains(&source)));
        scratch.write("to", pairs(&|_, target| roots.contains(&target)));
        let roots: Vec<_> = roots.iter().map(|root| format!("{prefix}{root}")).collect();
        scratch.write("roots", roots.join("\n"));
        scratch.ok(&format!(
            "g='hoptable generate --edges edges'; $g -o whole && $g --sources {} -o from.hop && \
             $g --targets-from roots -o to.hop",
            roots.join(",")
        ));
        prop_assert!(scratch.ok("hopq whole all").contains("Impossible"));
        for show in SHOWS {
            for (other, queries) in
                [("hoptable solve --edges edges", "all"), ("hopq from.hop", "from"), ("hopq to.hop", "to")]
            {
                let answers = |command| scratch.ok(&format!("{command} {queries} --show {show}"));
                prop_assert_eq!(answers(other), answers("hopq whole"), "{} {}", other, show);
            }
        }
    }
}

#[test]
fn solve_searches_what_is_too_large_and_writes_nothing() {
    let scratch = Scratch::empty();
    for (arguments, answer) in [
        ("primes-6 440497 995833", "12"),
        ("primes-6 294001 995833", "Impossible"),
        ("primes-7 3038459 7755547", "14"),
        ("dslr-5 1 16", "DDDD"),
        ("dslr-6 0 999998", "SD"),
    ] {
        assert_eq!(scratch.ok(&format!("hoptable solve {arguments}")), format!("{answer}\n"));
    }
    scratch.ends("hoptable solve primes-7 1000003 1000004", 2, "586,081 states");
    scratch.ends("hopq dslr-5 1 2", 1, "`hoptable solve dslr-5` answers with none, or make it");
    scratch.ends("hopq primes-7 1 2", 1, "too large for a whole one");
    assert!(scratch.list("").is_empty());
    scratch.ok("mkdir tables && echo junk > tables/dslr-5.hop");
    assert_eq!(scratch.ends("hoptable solve dslr-5 1 16", 0, "searching instead"), "DDDD\n");
}

#[test]
fn solve_searches_where_it_cannot_write_and_prints_the_same() {
    let scratch = Scratch::with_tables();
    scratch.ok("ln -s nowhere/at/all blocked");
    for puzzle in ["dslr", "primes"] {
        scratch.ok(&format!("hoptable cases {puzzle} -n 5000 > in"));
        for show in ["path", "count,predecessor"] {
            let solve = format!("hoptable solve {puzzle} in --show {show} --dir blocked");
            let expected = scratch.ok(&format!("hopq {puzzle} in --show {show}"));
            assert!(scratch.ends(&solve, 0, "searching instead") == expected, "{solve}");
        }
    }
}

#[test]
fn a_search_answers_each_line_as_it_arrives() {
    let scratch = Scratch::empty();
    let mut command = scratch.command("timeout 60 hoptable solve dslr-6");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (query, answer) in [("1 16", "DDDD"), ("1 10", "L")] {
        writeln!(child.stdin.as_ref().unwrap(), "{query}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_refusal_for_size_gives_the_size_and_the_ways_out() {
    let scratch = Scratch::empty();
    scratch.ok("seq 300000 | paste - - > edges");
    let cells = "--edges edges --directed --layout cells";
    for (graph, size) in [("primes-7", "343.4 GB"), (&format!("{cells} -o t"), "90.0 GB")] {
        let refused = scratch.run(&format!("hoptable generate {graph}"));
        let said = |words| refused.err.contains(words);
        assert_eq!(refused.status, Some(2));
        assert!(said(size) && said("--targets") && said("solve"), "{}", refused.err);
    }
    assert!(scratch.ok(&format!("hoptable generate {cells} --dry-run")).contains("too large"));
    assert_eq!(scratch.list(""), ["edges"]);
    scratch.ok("hoptable generate --edges edges --directed --sources 299999 -o t");
    assert_eq!(scratch.ok("hopq t 299999 300000"), "1\n");
}

#[test]
fn a_dry_run_gives_the_size_that_is_then_written() {
    let scratch = Scratch::empty();
    for options in ["dslr-3 -o t", "primes-5 --targets 10007,99991 --name ladder -o u"] {
        let before = scratch.list("");
        let told = scratch.ok(&format!("hoptable generate {options} --dry-run"));
        assert_eq!(scratch.list(""), before);
        let size = told.lines().find_map(|line| line.strip_prefix("on disk: ")).unwrap();
        scratch.ends(&format!("hoptable generate {options}"), 0, &format!("moves, {size}"));
    }
    assert!(scratch.ok("hoptable info u").contains("ladder"));
}

#[test]
fn arguments_that_make_no_sense_write_nothing() {
    let scratch = Scratch::empty();
    scratch.write("in", "1\n");
    for (arguments, words) in [
        ("generate dslr --sources 1", "-o"),
        ("generate dslr --name other", "-o"),
        ("generate dslr --sources 1 --targets 2 -o t", "cannot be used with"),
        ("generate dslr --sources 10000 -o t", "not a state"),
        ("generate dslr --targets '' -o t", "names no state"),
        ("generate dslr --targets-from /dev/null -o t", "at least one"),
        ("generate dslr --targets-from in -o in --force", "input"),
        ("generate dslr --name ' x' -o t", "cannot name a table"),
        ("generate --edges - --sources-from - -o t", "both"),
        ("solve --edges -", "both"),
        ("solve dslr --edges in 1 2", "not both"),
        ("solve dslr --undirected 1 2", "goes with --edges"),
        ("solve", "TABLE"),
    ] {
        scratch.ends(&format!("hoptable {arguments}"), 2, words);
    }
    assert_eq!(scratch.list(""), ["in"]);
}

#[test]
fn a_partial_table_does_not_pass_for_a_built_in_one() {
    let scratch = Scratch::empty();
    scratch.ok("mkdir tables && hoptable generate dslr-2 --sources 1 -o tables/dslr-2.hop");
    scratch.ends("hoptable generate dslr-2", 1, "a partial table");
}

#[test]
fn loading_generates_only_what_is_modest() {
    let scratch = Scratch::empty();
    let folder = scratch.path("tables");
    let load = |name| Location::find(name, Some(&folder))?.load(&Progress::default());
    assert!(matches!(load("dslr-5"), Err(Error::Missing { .. })) && !folder.exists());
    for _ in ["missing", "damaged"] {
        assert_eq!(load("primes-3").unwrap().states().len(), 143);
        scratch.write("tables/primes-3.hop", "junk");
    }
    for (digits, states) in (1..).zip([4, 21, 143, 1061, 8363, 68906, 586081]) {
        assert_eq!(format!("primes-{digits}").parse::<Puzzle>().unwrap().state_count(), states);
    }
}
