//! `cases`, `check` and `validate` on a graph with no table, with and without weights.

use super::answers::assert_verdicts;
use crate::support::Scratch;

/// 60 states with three named moves each, and weights full of ties and zeros.
fn with_graph() -> Scratch {
    let scratch = Scratch::empty();
    scratch.ok(r#"seq 0 59 | awk 'BEGIN { print "source,target,move,km" } {
        print $1 "," ($1 * 2) % 57 ",a," $1 % 3 / 2; print $1 "," ($1 * 7 + 3) % 57 ",b,0.5"
        print $1 "," ($1 * $1 + 1) % 57 ",c," $1 % 4 / 2 }' > edges"#);
    scratch
        .ok("seq 0 59 | awk '{ print $1, $1 * 2 % 57; print $1, ($1 * 7 + 3) % 57 }' > mistaken");
    scratch.ok("hoptable generate --edges mistaken --directed -o other");
    scratch
}

const GRAPHS: [&str; 4] = [
    "--edges edges --columns source,target,move",
    "--edges edges --columns source,target,move --weight km",
    "--edges edges --columns source,target,move --no-through 3,8,10,24",
    "--edges edges --columns source,target,move --no-through 3,8,10,24 --weight km",
];

#[test]
fn a_graph_gives_the_cases_of_its_whole_table_and_accepts_its_answers() {
    let scratch = with_graph();
    for graph in GRAPHS {
        scratch.ok(&format!("hoptable generate {graph} -o t --force"));
        scratch.ok(&format!("hoptable generate {graph} --layout hubs -o hubs --force"));
        for options in [
            "--hardest",
            "--hardest --unique --sources 3,4,58",
            "--distance 2 --targets 5,6,7",
            "--unique --no-equal",
            "--against other",
            "--seed 3",
        ] {
            let cases =
                |subject| scratch.ok(&format!("hoptable cases {subject} -n 40 {options} | tee in"));
            let wanted = cases("t");
            assert_eq!([cases(graph), cases("hubs")], [&wanted[..]; 2], "{graph} {options}");
            if options.contains("--unique") {
                assert_eq!(scratch.ok("hopq t in --show count | uniq"), "1\n");
            }
        }
        scratch.ends(&format!("hoptable validate {graph} in"), 0, "ok 40 cases");
        for show in ["distance,moves", "path,steps", "next", "predecessor", "count"] {
            scratch.ok(&format!("hopq t in --show {show} > out; tac out > wrong"));
            let check =
                |files| scratch.run(&format!("hoptable check {graph} in {files} --show {show}"));
            assert!(
                check("out out --check-answer").err.starts_with("ok 40 cases\n"),
                "{graph} {show}"
            );
            let by_table = scratch.run(&format!("hoptable check t in wrong --show {show}"));
            assert!(
                by_table.err.starts_with("wrong") && check("wrong").err.starts_with(&by_table.err)
            );
        }
    }
}

#[test]
fn each_convention_takes_a_graph_and_gives_its_verdict_first() {
    let scratch = Scratch::empty();
    scratch.ok(r"printf 'cold\ncord\ncard\n' > w; printf '1\ncold card\n' > in; echo 2 > out");
    scratch.ends("hoptable check --words w --kattis in out . -n 5 < out", 42, "ok 1 case");
    scratch.ends("hoptable validate --words w --kattis n=5 < in", 42, "ok 1 case");
    let outcome = scratch.run("hoptable check --words w --cms in out out");
    assert!(outcome.out == "1.0\n" && outcome.err.starts_with("translate:success\n"));
    scratch.ends("hoptable check --words w in out out w", 3, "also an input");
    scratch.ends("hoptable check --words - in - < w", 3, "only one file");
    scratch.ends("hoptable cases dslr --words w -n 1", 2, "not both");
    // A bad graph is the judge's failure, and no verdict on the input.
    scratch.ends(r#"printf 'a b\n"c\n' > e; hoptable validate --edges e --kattis < in"#, 3, "FAIL");
}

#[test]
fn a_puzzle_too_large_for_a_whole_table_needs_none() {
    let scratch = Scratch::empty();
    scratch.ok("hoptable cases dslr-6 -n 3 > in; hoptable solve dslr-6 in > out");
    scratch.ends("hoptable check dslr-6 in out", 0, "ok 3 cases");
    scratch.ends("hoptable cases dslr-6 -n 3 --hardest", 2, "pass --sources");
    let near = scratch.ok("hoptable cases dslr-6 -n 3 --distance 1 --targets 7 | LC_ALL=C sort");
    assert_eq!(near, "3\n70 7\n700000 7\n8 7\n");
    assert!(!scratch.path("tables").exists());
}

/// Three cheapest paths from `a` to `d`, of which one has a free move, and a dearer one.
fn with_weights() -> Scratch {
    let scratch = Scratch::empty();
    let edges = "a b 0.2\na c 0.1\nc b 0.1\nb d 0.1\na d 0.4\nb e 0\ne b 0\ne d 0.1\n";
    scratch.write("edges", edges);
    scratch.write("in", "1\na d\n");
    scratch.ok("hoptable generate --edges edges --weighted -o t");
    scratch
}

#[test]
fn any_cheapest_answer_is_right_and_no_other() {
    let scratch = with_weights();
    let circles = format!("a b {}d", "e b ".repeat(40));
    for subject in ["t", "--edges edges --weighted"] {
        let verdicts = |show, outputs: &[_]| {
            assert_verdicts(&scratch, &format!("{subject} --show {show}"), outputs)
        };
        verdicts(
            "distance",
            &[
                ("0.3", 0, "ok"),
                ("0.300", 0, "ok"),
                ("3e-1", 0, "ok"),
                ("0.30000000000000004", 1, "not the distance"),
                ("0.30000000000000000000001", 1, "not the distance"),
                ("3", 1, "a right answer is `0.3`"),
                ("0,3", 2, "neither"),
            ],
        );
        verdicts(
            "path",
            &[
                ("a b d", 0, "ok"),
                ("a c b d", 0, "ok"),
                ("a d", 1, "it costs 0.4, and the cheapest costs 0.3"),
                ("a b e d", 1, "fewer moves of weight 0"),
                (&circles, 1, "fewer moves of weight 0"),
            ],
        );
        verdicts("steps", &[("2", 0, "ok"), ("3", 0, "ok"), ("1", 1, "steps"), ("4", 1, "steps")]);
        verdicts("steps,path", &[("3 a c\nb d", 0, "ok"), ("2\na c b d", 1, "number of steps")]);
        verdicts("path,steps", &[("a c b d\n3", 0, "ok"), ("a c b d\n2", 1, "number of steps")]);
    }
}

#[test]
fn no_path_passes_through_a_zone_and_second_costs_are_those_of_the_answer() {
    let scratch = Scratch::empty();
    scratch.write("edges", "from,to,km\na,z,1\nz,b,1\na,m,2\nm,b,0.5\na,n,3\nn,b,3\n");
    scratch.write("in", "a b\n");
    let graph = "--edges edges --ignore-weights --along km --no-through z";
    scratch
        .ok(&format!("for t in cells hubs; do hoptable generate {graph} --layout $t -o $t; done"));
    for subject in ["cells", "hubs", graph] {
        let verdicts = |show, outputs: &[_]| {
            assert_verdicts(&scratch, &format!("{subject} --show {show}"), outputs)
        };
        verdicts("path", &[("a n b", 0, "ok"), ("a z b", 1, "passes through the zone `z`")]);
        verdicts(
            "next,predecessor",
            &[("n m", 0, "ok"), ("z m", 1, "after"), ("m\nz", 1, "before")],
        );
        verdicts(
            "along",
            &[("2.50", 0, "ok"), ("6", 0, "ok"), ("2", 1, "`2.5`"), ("x", 2, "number")],
        );
        verdicts("path,along", &[("a n b 6", 0, "ok"), ("a n b\n2.5", 1, "this answer's path")]);
    }
}

#[test]
fn weighted_cases_go_by_the_sum_of_weights() {
    let scratch = with_weights();
    let cases = |options| scratch.ok(&format!("hoptable cases t {options} | tail -n +2 | sort"));
    assert_eq!(cases("-n 1 --hardest"), "a d\n");
    // The way to `e` has a free move, which adds nothing to its distance.
    assert_eq!(cases("-n 3 --distance 0.20"), "a b\na e\nc d\n");
    assert_eq!(cases("-n 2 --distance 0 --no-equal"), "b e\ne b\n");
    assert_eq!(cases("-n 1 --distance 0.2 --unique"), "c d\n");
    scratch.ends("hoptable cases t -n 1 --distance 0.27", 2, "the nearest is at 0.3");
    // A table with more decimals has the same distances to `d`.
    scratch.ok("(cat edges; echo d a 0.25) | hoptable generate --edges - --weighted -o other");
    assert_eq!(cases("-n 1 --against other --sources a,b --targets a,d --no-equal"), "b a\n");
    scratch.ends("hoptable cases t -n 1 --against other --targets d", 2, "0 distinct pairs");
}
