//! `cases`.

use std::collections::BTreeSet;

use crate::support::Scratch;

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
    scratch.ends("hoptable cases dslr -n 1 --against dslr", 2, ": 0 distinct pairs qualify");
    scratch.ends(
        "hoptable cases dslr -n 1 --distance 0 --no-equal",
        2,
        ": 0 distinct pairs qualify",
    );
    scratch.ends("hoptable cases dslr -n 1 --sources 5 --targets 5 --no-equal", 2, ": 0 distinct");
    let few = "hoptable cases dslr -n 9 --hardest --sources 1,2 --targets 2,3 --no-equal";
    assert_eq!(scratch.ends(few, 2, "only 3 distinct pairs"), "");
    scratch.ends("hoptable cases dslr -n 1 --sources 10000", 2, "not a state");
}

#[test]
fn cases_with_awkward_labels_read_back() {
    let scratch = Scratch::empty();
    scratch.write(
        "edges",
        "source\ttarget\n\"#a\"\tb c\nb c\t\"d,\"\"e\"\n\"```\"\t;\n;\tto\nto\tfrom\n",
    );
    scratch.ok("hoptable generate --edges edges -o t && hoptable cases t -n 300 > in");
    scratch.ends("hoptable validate t in", 0, "ok 300 cases");
    for show in ["distance", "path", "predecessor"] {
        scratch.ends(
            &format!("hopq t in --show {show} | hoptable check t in - --show {show}"),
            0,
            "ok 300 cases",
        );
    }
}

#[test]
fn the_conditions_hold_for_every_case() {
    let scratch = Scratch::with_tables();
    assert_eq!(
        scratch.ok("hoptable cases dslr -n 500 --unique | hopq dslr --show count | uniq"),
        "1\n"
    );
    let different =
        "hoptable cases dslr-1 --dir new -n 500 --no-equal | awk 'NR > 1 && $1 != $2' | wc -l";
    assert_eq!(scratch.ok(different), "500\n");
    let chosen =
        r"echo 16 > ends; hoptable cases dslr -n 2 --sources 1,8 --targets-from ends --hardest";
    assert_eq!(scratch.ok(chosen), "2\n1 16\n8 16\n");
}
