//! Runs the `console` examples of the README and the docs, and compares what they print.

use std::fs;

use crate::support::{ROOT, Scratch};

#[test]
fn every_example_prints_what_it_shows() {
    let mut commands = 0;
    for page in [
        "README.md",
        "docs/queries.md",
        "docs/puzzles.md",
        "docs/judging.md",
        "docs/large.md",
        "docs/tables.md",
    ] {
        let text = fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
        let scratch = Scratch::empty();
        scratch.ok(&format!("ln -s '{ROOT}'/{{data,examples}} ."));
        for block in
            text.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0)
        {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                // The tests' own build stands in for the one that cargo would make.
                let outcome = scratch.run(&command.replace("cargo run --release --", "hoptable"));
                // A message is shown only where it is the point: as a verdict, or as a refusal.
                let with_message = command.contains("hoptable check") || outcome.status != Some(0);
                let printed = outcome.out + if with_message { &outcome.err } else { "" };
                assert_eq!(printed.trim_end(), shown, "{page}: {command}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 20, "only {commands} examples were found");
}
