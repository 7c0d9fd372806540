//! `check` and `cases`.

use std::collections::BTreeSet;

use crate::support::Scratch;

fn with_input() -> Scratch {
    let scratch = Scratch::with_tables();
    scratch.write("in", "4\n1234 3412\n5 5\n1 16\n7 7\n");
    scratch
}

#[test]
fn verdicts_follow_testlib_and_kattis() {
    let cases = [
        ("LL\n\nDDDD\n\n", 0, "ok 4 cases"),
        ("RR \r\n\r\nDDDD\t\r\n", 0, "ok 4 cases"),
        ("RR\n\nDDDD\n\n\n\n", 0, "ok 4 cases"),
        (
            "L\n\nDDDD\n\n",
            1,
            "wrong answer case 1 (1234 3412): got `L`: it ends at `2341`, not at the target; a right answer is `LL`",
        ),
        (
            "LL\nLR\nDDDD\n\n",
            1,
            "case 2 (5 5): got `LR`: it takes 2 moves, and the shortest takes 0; a right answer is an empty line",
        ),
        ("LL\nDDDD\n", 1, "case 2"),
        ("Impossible\n", 1, "there is a path"),
        ("ll\n", 2, "`l` is not a move"),
        ("LL\n\n", 2, "case 3 (1 16): the output ends"),
        ("LL\n\nDDDD\n\nD\n", 2, "goes on after all 4 cases"),
    ];
    let scratch = with_input();
    for (output, status, message) in cases {
        scratch.write("out", output);
        scratch.ends("hoptable check dslr in out", status, message);
        scratch.ends("hoptable check dslr in out /dev/null report", status, message);
        scratch.ends(
            "hoptable check dslr --kattis in /dev/null ./ < out",
            42 + status.min(1),
            message,
        );
        for report in ["report", "judgemessage.txt"] {
            assert!(String::from_utf8(scratch.read(report)).unwrap().contains(message));
        }
    }
    scratch.ends("hoptable check dslr in absent", 2, "no such file");
}

#[test]
fn a_path_through_a_short_prime_is_wrong() {
    let scratch = Scratch::with_tables();
    scratch.write("in", "1373 8017\n");
    scratch.ends(
        "echo 1373 373 313 317 17 8017 | hoptable check primes in - --show path",
        1,
        "no move leads from `1373` to `373`",
    );
    scratch.ends("echo 5 | hoptable check primes in -", 1, "a right answer is `7`");
    scratch.ends("hopq primes in --show path | hoptable check primes in - --show path", 0, "ok");
}

#[test]
fn our_own_failures_never_blame_the_contestant() {
    let scratch = with_input();
    scratch.write("bad", "1 2\n1 x\n");
    scratch.write("miscounted", "2\n1 2\n");
    let arguments = [
        "dslr bad in",
        "dslr miscounted in",
        "dslr absent in",
        "dslr-2 in in",
        "dslr in",
        "dslr in in --frob",
        "primes in in --show moves",
        "dslr --kattis in in",
        "dslr --kattis in in absent/",
        "dslr in bad in in",
        "",
    ];
    for arguments in arguments {
        let outcome = scratch.run(&format!("hoptable check {arguments}"));
        assert_eq!(outcome.status, Some(3), "{arguments}: {}", outcome.err);
    }
}

#[test]
fn endless_output_gets_a_verdict_in_bounded_memory() {
    let scratch = with_input();
    let contestants = [
        "cat /dev/zero",
        "yes L | tr -d '\\n'",
        "yes LL",
        "(hopq dslr in; yes '')",
        "(hopq dslr in; yes ' ' | tr -d '\\n')",
        "seq 99999 | gzip",
    ];
    for contestant in contestants {
        let line = format!(
            "{contestant} | (ulimit -d 65536; timeout 60 hoptable check dslr --kattis in in .)"
        );
        scratch.ends(&line, 43, "wrong");
    }
}

/// The draws as `docs/judging.md` states them.
struct Draws(u64);

impl Draws {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let (draw, bound) = (mixed ^ mixed >> 31, bound as u64);
        if draw < u64::MAX - u64::MAX % bound {
            (draw % bound) as usize
        } else {
            self.below(bound as usize)
        }
    }

    fn deal(&mut self, mut pairs: Vec<String>, count: usize) -> String {
        for place in 0..count {
            let other = place + self.below(pairs.len() - place);
            pairs.swap(place, other);
        }
        pairs[..count].concat()
    }
}

#[test]
fn cases_are_drawn_as_documented() {
    let scratch = Scratch::empty();
    let all = scratch.ok("hoptable generate dslr-3 && hoptable export dslr-3 --format csv -o -");
    let at = |distance: &str| -> Vec<String> {
        let rows = all.lines().map(|row| row.split(',').collect::<Vec<_>>());
        rows.filter(|row| row[2] == distance)
            .map(|row| format!("{} {}\n", row[0], row[1]))
            .collect()
    };
    let cases = |options| scratch.ok(&format!("hoptable cases dslr-3 -n 60 {options}"));

    let mut draws = Draws(7);
    let random: String =
        (0..60).map(|_| format!("{} {}\n", draws.below(1000), draws.below(1000))).collect();
    assert_eq!(cases("--seed 7"), format!("60\n{random}"));
    for (options, second) in [("--distance 11", "11"), ("--hardest --threads 3", "10")] {
        let mut draws = Draws(0);
        assert_eq!(
            cases(options),
            format!("60\n{}{}", draws.deal(at("11"), 47), draws.deal(at(second), 13))
        );
    }
}

#[test]
fn the_hardest_dslr_cases_are_the_97_farthest_pairs_first() {
    let scratch = Scratch::with_tables();
    let pairs = scratch.ok("hoptable cases dslr -n 100 --hardest | tee in");
    assert_eq!(pairs.lines().skip(1).collect::<BTreeSet<_>>().len(), 100);
    assert_eq!(scratch.ok("hopq dslr in --show distance"), "14\n".repeat(97) + &"13\n".repeat(3));
}

#[test]
fn asking_for_what_is_not_there_says_what_is() {
    let scratch = Scratch::with_tables();
    scratch.ends("hoptable cases dslr -n 1 --distance 15", 2, "from 0 to 14, which has 97 pairs");
    scratch.ends("hoptable cases primes -n 2000000 --hardest", 2, "only 1,125,721 distinct pairs");
    scratch.ends("hoptable cases dslr -n 10000001 --hardest", 2, "10,000,000");
    scratch.ends("hoptable cases dslr -n 1000000001", 2, "1,000,000,000");
}

#[test]
fn cases_with_awkward_labels_read_back() {
    let scratch = Scratch::empty();
    scratch.write(
        "edges",
        "source\ttarget\n\"#a\"\tb c\nb c\t\"d,\"\"e\"\n\"```\"\t;\n;\tto\nto\tfrom\n",
    );
    scratch.ok("hoptable generate --edges edges -o t && hoptable cases t -n 300 > in");
    for show in ["distance", "path", "predecessor"] {
        scratch.ends(
            &format!("hopq t in --show {show} | hoptable check t in - --show {show}"),
            0,
            "ok 300 cases",
        );
    }
}
