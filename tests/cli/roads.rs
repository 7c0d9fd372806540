//! Hub tables, zones and second costs, as a user of the commands meets them.

use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::outputs::caught_writing;
use crate::support::{ROOT, Scratch};

const STREETS: &str = "--edges in --directed --weight time --along km --along toll";

/// A square of named streets, full of ties, with some that are free and some that go one way.
fn town(side: usize) -> String {
    let mut text = String::from("from,to,move,time,km,toll\n");
    for from in 0..side * side {
        let ends = [(from + 1, from % side + 1 < side), (from + side, from + side < side * side)];
        for (to, _) in ends.into_iter().filter(|end| end.1) {
            let costs = format!("{},{}.25,{}", (from + to) % 5 % 3, from % 4, to % 2);
            text += &format!("{from},{to},on,{costs}\n");
            text += &format!("{to},{from},back,{costs}\n").repeat(usize::from(to % 7 != 0));
        }
    }
    text
}

/// Five moves from each state to any others, so that no state is a hub.
fn tangle(states: u64) -> String {
    let end = |number: u64| {
        (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 9).wrapping_mul(number | 1) >> 20
    };
    (0..5 * states).map(|at| format!("{} {} {}\n", at / 5, end(at) % states, 50 + at % 7)).collect()
}

#[test]
fn every_answer_is_the_same_in_both_layouts_and_with_no_table() {
    let scratch = Scratch::empty();
    scratch.write("in", town(7));
    scratch.write(
        "q",
        String::from_iter((0..49 * 49).step_by(5).map(|at| format!("{} {}\n", at / 49, at % 49))),
    );
    for graph in
        [STREETS, "--edges in --directed --ignore-weights --columns from,to,move --along km"]
    {
        let graph = format!("{graph} --no-through 1,8,24,25");
        for layout in ["cells", "hubs"] {
            scratch.ok(&format!("hoptable generate {graph} --layout {layout} -o {layout} --force"));
            assert!(
                scratch
                    .ok(&format!("hoptable info {layout} --json"))
                    .contains(&format!("\"{layout}\""))
            );
            scratch.ok(&format!("hoptable verify {layout} --deep"));
        }
        let alone = ["distance", "steps", "path", "moves", "next", "predecessor", "count", "along"];
        let others =
            ["path,moves --all", "distance,path,along --format jsonl", "along,count --format csv"];
        for show in alone.into_iter().chain(others) {
            let expected = scratch.ok(&format!("hoptable solve {graph} --show {show} < q"));
            for layout in ["cells", "hubs"] {
                assert!(
                    scratch.ok(&format!("hopq {layout} q --show {show}")) == expected,
                    "{layout} {show}"
                );
            }
        }
        let [cells, hubs] = ["cells", "hubs"]
            .map(|table| scratch.ok(&format!("hoptable export {table} --format csv -o -")));
        assert!(cells == hubs);
    }
}

#[test]
fn a_graph_gets_cells_up_to_a_gigabyte_and_then_hub_lists() {
    let scratch = Scratch::empty();
    for (states, layout) in [(15_000, "cells"), (17_000, "hubs"), (270_000, "hubs")] {
        let tree = (1..states).map(|state| format!("{} {state} 1000\n", state / 2));
        scratch.write("in", String::from_iter(tree));
        let plan = scratch.ok("hoptable generate --edges in --weighted --undirected --dry-run");
        assert!(plan.contains(&format!("layout: {layout}")), "{plan}");
    }
    scratch.ok("hoptable generate --edges in --weighted --undirected -o t");
    assert_eq!(scratch.ok("hopq t 262144 3"), "19000\n");
    assert!(scratch.ok("hoptable generate primes-6 --dry-run").contains("layout: cells"));
}

#[test]
fn a_graph_with_no_small_lists_gets_cells_or_a_refusal_with_the_ways_on() {
    let (scratch, command) =
        (Scratch::empty(), "hoptable generate --edges in --weighted --directed");
    scratch.write("in", tangle(30_000));
    assert!(scratch.ok(&format!("{command} --dry-run")).contains("layout: cells"));
    scratch.write("in", tangle(263_000));
    let outcome = scratch.run(&format!("{command} -o t"));
    assert_eq!((outcome.status, scratch.list("")), (Some(2), vec!["in".into()]));
    for words in ["no small hub lists", "with no table", "--targets", "--sources"] {
        assert!(outcome.err.contains(words), "{}", outcome.err);
    }
}

#[test]
fn hub_lists_have_no_roots() {
    Scratch::empty().ends(
        "hoptable generate dslr-2 --layout hubs --targets 0 -o t",
        2,
        "--layout cells",
    );
}

#[test]
fn a_killed_run_leaves_the_old_table() {
    let scratch = Scratch::empty();
    scratch.write("in", town(120));
    scratch.write("t", "mine");
    let line = format!("exec hoptable generate {STREETS} --layout hubs -o t --force 2> /dev/null");
    for signal in [Signal::TERM, Signal::KILL] {
        let mut child = caught_writing(&scratch, &line, "");
        for sent in [signal, Signal::CONT] {
            kill_process(Pid::from_child(&child), sent).unwrap();
        }
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(scratch.read("t"), b"mine");
        assert!(signal == Signal::KILL || scratch.list("") == ["in", "t"]);
    }
    // The next run clears away what the last could not.
    scratch.write("in", town(3));
    scratch.ok(&line);
    assert_eq!(scratch.list(""), ["in", "t"]);
}

/// The town's fastest way from the depot to the old town is through the gate, which is a zone.
#[test]
fn the_tables_of_format_4_keep_their_answers() {
    let (scratch, folder) = (Scratch::empty(), format!("{ROOT}/tests/fixtures/format-4"));
    let ask = |table: &str, query: &str| {
        scratch.ok(&format!("hoptable verify {folder}/{table}.hop --deep"));
        scratch.ok(&format!("hopq {folder}/{table}.hop {query}"))
    };
    for table in ["town-hubs", "town", "town-sources", "town-targets"] {
        let answer = ask(table, "depot 'old town' --show distance,count,moves,along");
        assert_eq!(answer, "7.5\n2\nring ferry\n6.75 3\n", "{table}");
    }
    assert_eq!(
        ask("town-steps", "depot 'old town' --show distance,moves,along"),
        "2\nring ferry\n6.75 3\n"
    );
    assert_eq!(ask("grid-hubs", "0 399 --show distance,count"), "38\n35345263800\n");
    assert_eq!(ask("road-hubs", "0 299"), "8970000000000000\n");
}
