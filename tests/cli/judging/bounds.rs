//! No output, graph or request makes judging take time or memory without bound.

use crate::support::Scratch;

#[test]
fn endless_output_gets_a_verdict_in_bounded_memory() {
    let scratch = Scratch::with_tables();
    let contestants = [
        "cat /dev/zero",
        "yes L | tr -d '\\n'",
        "yes LL",
        "yes LL | tr '\\n' ' '",
        "yes ''",
        "hopq dslr in; yes ''",
        "hopq dslr in; yes ' ' | tr -d '\\n'",
        "hopq dslr in | gzip",
        "hopq dslr in | gzip | head -c 15",
    ];
    for cases in ["1234 3412\n5 5\n1 16\n", "1234 3412\n1 16\n"] {
        scratch.write("in", cases);
        for contestant in contestants {
            let check = "ulimit -d 65536; timeout 60 hoptable check dslr --kattis in in .";
            scratch.ends(&format!("({contestant}; true) | ({check})"), 43, "wrong");
        }
    }
}

/// A chain of 3,000 states with long labels, so that an answer may take megabytes.
fn with_long_paths() -> Scratch {
    let scratch = Scratch::empty();
    let label = |state: u32| format!("\u{202e}{state}{}", "é".repeat(450));
    let edges = (1..3000).map(|state| format!("{},{}\n", label(state - 1), label(state)));
    scratch.write("edges", format!("source,target\n{}", String::from_iter(edges)));
    scratch.write("in", format!("{},{}\n", label(0), label(2999)));
    scratch.ok("hoptable generate --edges edges --directed -o t");
    scratch
}

#[test]
fn a_verdict_is_short_and_escaped() {
    let scratch = with_long_paths();
    for output in [r"printf '\e[2J%099999d' 0", "hopq t in --show path | cut -c-2000000"] {
        let outcome = scratch.run(&format!("{output} > out; hoptable check t in out --show path"));
        assert_eq!(outcome.status, Some(1), "{}", outcome.err);
        assert!(outcome.err.len() <= "wrong answer \n".len() + 1000, "{}", outcome.err.len());
        assert!(!outcome.err.contains(['\u{202e}', '\x1b']) && outcome.err.ends_with("...\n"));
    }
}

#[test]
fn a_run_of_combining_marks_is_not_quadratic() {
    let scratch = with_long_paths();
    // The marks are out of their canonical order. Moving each in turn takes 10^11 steps.
    scratch.write("out", format!("a{}{}", "\u{301}".repeat(400_000), "\u{316}".repeat(400_000)));
    scratch.ends("ulimit -t 20; hoptable check t in out --show path", 1, "not at the source");
}

#[test]
fn a_step_from_a_hub_does_not_read_all_its_moves() {
    // Reading the hub's moves at each case would take 4 * 10^10 steps.
    let scratch = Scratch::empty();
    let star = r#"seq 200000 | awk 'BEGIN { print "source,target,move" }
        { print 0 "," $1 "," ($1 % 2 ? "m" $1 : "same"); print $1 ",0,back" }' > edges"#;
    scratch.ok(&format!("{star}; hoptable generate --edges edges --sources 1 -o t"));
    scratch.ok("seq 200000 | sed 's/^/1 /' > in");
    for show in ["moves", "path", "predecessor", "next"] {
        scratch.ok(&format!("hopq t in --show {show} > out"));
        scratch.ends(&format!("ulimit -t 20; hoptable check t in out --show {show}"), 0, "200,000");
    }
}

#[test]
fn every_field_is_judged_through_a_hub_without_reading_all_its_moves() {
    // Reading them at each case would take 2.5 * 10^9 steps.
    let scratch = Scratch::empty();
    scratch.ok("seq 50000 | sed 's/^/0 /' > edges; seq 50000 | sed 's/^/1 /' > from; seq 50000 | sed 's/$/ 1/' > to");
    let graph = "--edges edges --undirected";
    for (roots, cases) in [("--sources", "from"), ("--targets", "to")] {
        scratch.ok(&format!("hoptable generate {graph} {roots} 1 -o t --force"));
        let show = "--show distance,path,next,predecessor,count";
        scratch.ok(&format!("hopq t {cases} {show} > out"));
        for subject in ["t", graph] {
            let check = format!("ulimit -t 30; hoptable check {subject} {cases} out {show}");
            scratch.ends(&check, 0, "ok 50,000 cases");
        }
        scratch.ok("ulimit -t 30; hoptable cases t -n 50000 --unique");
    }
}

#[test]
fn a_limit_on_memory_gives_cases_or_a_message() {
    let scratch = Scratch::with_tables();
    for options in ["--hardest", "--distance 9 --threads 16"] {
        let line = format!("ulimit -v 262144; hoptable cases dslr -n 10000000 {options} | wc -l");
        let outcome = scratch.run(&line);
        let is_refused = outcome.status == Some(1) && outcome.err.starts_with("error: cannot");
        assert!(is_refused || outcome.out == "10000001\n", "{}", outcome.err);
    }
}
