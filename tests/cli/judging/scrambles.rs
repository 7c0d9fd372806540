//! The judges and the other tools on permutation puzzles.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::answers::assert_verdicts;
use crate::support::Scratch;

/// The 60 even orders of five beads.
const WHEEL: &str = "A := (1,5,4,3,2);\nB := (1,3,2);\n";
/// By metric: the positions at each distance, from a plain search.
const HISTOGRAMS: [(&str, &[usize]); 3] = [
    ("turns", &[1, 6, 14, 16, 14, 8, 1]),
    ("quarter", &[1, 4, 10, 19, 17, 8, 1]),
    ("given", &[1, 2, 4, 7, 12, 14, 11, 6, 3]),
];

fn with_wheel(metric: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("wheel", WHEEL);
    scratch.ok(&format!("hoptable generate --puzzle wheel --metric {metric} -o t"));
    scratch
}

#[test]
fn scrambles_have_the_distance_that_was_asked_for() {
    for (metric, histogram) in HISTOGRAMS {
        let scratch = with_wheel(metric);
        let scrambles = scratch.ok("hoptable cases t -n 60 --hardest | tee in");
        assert!(
            !scrambles.contains([',', '(']) && scrambles.ends_with("\nsolved\n"),
            "{scrambles}"
        );
        let distances = histogram.iter().enumerate().rev();
        let wanted =
            String::from_iter(distances.map(|(at, &count)| format!("{at}\n").repeat(count)));
        assert_eq!(scratch.ok("hopq t in --show distance"), wanted);
        assert_eq!(scratch.ok("hopq t in --show path").lines().collect::<BTreeSet<_>>().len(), 60);
        scratch.ends("hoptable validate t in", 0, "ok 60 cases");
        for show in ["moves", "distance,path,next,predecessor,count,steps"] {
            let check = format!("hopq t in --show {show} | hoptable check t in - --show {show}");
            scratch.ends(&check, 0, "ok 60 cases");
        }
        let unique = "hoptable cases t -n 9 --distance 3 --unique | hopq t --show distance,count";
        assert_eq!(scratch.ok(unique), "3\n1\n".repeat(9));
        let options = "-n 7 --seed 2 --no-equal";
        let with_no_table = format!("hoptable cases --puzzle wheel --metric {metric} {options}");
        assert_eq!(scratch.ok(&with_no_table), scratch.ok(&format!("hoptable cases t {options}")));
    }
}

#[test]
fn a_solution_must_solve_in_the_fewest_moves() {
    let scratch = with_wheel("turns");
    scratch.write("in", "A B A2 B'\n2,1,3,4,5\n");
    let outputs = [
        ("B' A\nImpossible\n", 0, "ok 2 cases"),
        ("B A2' B' A'\nImpossible\n", 1, "it takes 4 moves, and the shortest takes 2"),
        ("B'\nImpossible\n", 1, "not at the target"),
        ("B' Q\nImpossible\n", 2, "`Q` is not a move"),
        ("B' A\nA\n", 1, "case 2"),
    ];
    for subject in ["t", "--puzzle wheel"] {
        assert_verdicts(&scratch, subject, &outputs);
    }
    scratch.ends("hoptable check --puzzle wheel --kattis in in . < /dev/null", 43, "case 1");
    for (line, fault) in [("A  B", "one space"), ("A Q", "Q"), ("", "one space")] {
        scratch.write("in", format!("1\n{line}\n"));
        scratch.ends("hoptable validate t in --kattis", 43, fault);
    }
}

#[test]
fn every_position_is_counted_proved_exported_and_drawn() {
    for (metric, histogram) in HISTOGRAMS {
        let scratch = with_wheel(metric);
        let info = |subject: &str| -> Value {
            serde_json::from_str(&scratch.ok(&format!("hoptable info {subject} --json"))).unwrap()
        };
        let (stored, searched) = (info("t"), info(&format!("--puzzle wheel --metric {metric}")));
        assert_eq!(json!([stored["histogram"], stored["layout"]]), json!([histogram, "distances"]));
        for name in ["states", "moves", "histogram", "diameter", "mean_distance", "unreachable"] {
            assert_eq!(stored[name], searched[name], "{name}");
        }
        scratch.ok("hoptable verify t --deep && hoptable plot t -o t.png");
        let rows = scratch.ok("hoptable export t --format csv --show moves -o - | tee out");
        assert!(rows.starts_with("source,target,distance,moves\n") && rows.lines().count() == 61);
        scratch.ok("hopq t out --show moves --format csv | tail -n 60 | cut -d '\"' -f 5 > theirs");
        scratch.ok("tail -n 60 out | cut -d '\"' -f 5 | cmp - theirs");
        scratch.ok("hoptable export t --format npy --dtype auto -o npy");
        let distances = &scratch.read("npy/distance.npy")[128..];
        let at =
            |wanted| distances.iter().filter(|&&distance| usize::from(distance) == wanted).count();
        assert_eq!(Vec::from_iter((0..histogram.len()).map(at)), histogram);
    }
}
