//! Exports, as far as they can be checked without their readers. `tests/interop` has the rest.

use crate::support::Scratch;

#[test]
fn csv_has_a_row_a_pair_and_keeps_labels_text() {
    let scratch = Scratch::empty();
    scratch.write("edges", "from;to\n@a;b,c\n");
    scratch.ok("hoptable generate --edges edges -o t");
    let rows = [
        "source,target,distance,predecessor\n",
        "'@a,'@a,0,\n'@a,\"b,c\",1,'@a\n",
        "\"b,c\",'@a,,\n\"b,c\",\"b,c\",0,\n",
    ];
    assert_eq!(scratch.ok("hoptable export t --format csv -o out && cat out"), rows.concat());
    assert_eq!(
        scratch.ok("hoptable export t --format csv -o - --sources '\"b,c\",@a'"),
        [rows[0], rows[2], rows[1]].concat()
    );
    scratch.ends("hoptable export t --format csv -o - --sources z", 2, "`z` is not a state");
}

#[test]
fn csv_agrees_with_hopq_which_reads_it_as_queries() {
    let scratch = Scratch::with_tables();
    scratch.ok("hoptable export primes --format csv -o all --threads 3");
    scratch.ok("hopq primes all --show predecessor --format csv | cmp - all");
    assert_eq!(scratch.ok("wc -l < all").trim(), (1061 * 1061 + 1).to_string());
}

#[test]
#[cfg(not(feature = "parquet"))]
fn parquet_without_its_feature_says_how_to_install_it() {
    let scratch = Scratch::with_tables();
    scratch.ends("hoptable export primes --format parquet -o out", 2, "--features parquet");
    assert!(scratch.list("").is_empty());
}
