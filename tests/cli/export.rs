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
fn a_partial_table_exports_the_pairs_that_it_holds() {
    let scratch = Scratch::with_tables();
    scratch.ok("hoptable generate primes --sources 8179,1033 -o from");
    scratch.ok("hoptable generate primes --targets 8179,1033 -o to");
    for (table, rows) in [("from", 2122), ("to", 2122), ("to --sources 1009,1033,1009", 6)] {
        scratch.ok(&format!("hoptable export {table} --format csv -o out --force"));
        scratch.ok("hopq primes out --show predecessor --format csv | cmp - out");
        assert_eq!(scratch.ok("tail -n +2 out | wc -l").trim(), rows.to_string());
    }
    let refused = "hoptable export from --format csv -o - --sources 1033,1009";
    assert_eq!(scratch.ends(refused, 2, "only the paths from `1033`, `8179`"), "");
}

#[test]
fn arrays_of_an_earlier_export_do_not_stay_beside_new_ones() {
    let scratch = Scratch::empty();
    scratch.ok("hoptable generate dslr-1 -o all && hoptable generate dslr-1 --targets 1 -o to");
    let arrays = |options: &str| {
        scratch.ok(&format!("hoptable export {options} --format npy -o x --force"));
        scratch.list("x").join(" ").replace(".npy", "")
    };
    assert_eq!(arrays("to --sources 2"), "distance predecessor sources states targets");
    assert_eq!(arrays("all --only distance"), "distance states");
    assert_eq!(arrays("all --targets 3"), "distance predecessor states targets");
    assert_eq!(arrays("all --only distance"), "distance states");
    // The user's own arrays may have any name, and may be just as NumPy writes them.
    let ours = String::from_utf8_lossy(&scratch.read("x/states.npy")[10..128]).into_owned();
    let numpys =
        [b"\x93NUMPY\x01\x00\x76\x00", ours.replace(",    }", ", }   ").as_bytes(), &[0; 80]]
            .concat();
    for theirs in [&b"mine"[..], &numpys] {
        let names = ["x/predecessor.npy", "x/sources.npy", "x/targets.npy"];
        names.iter().for_each(|name| scratch.write(name, theirs));
        arrays("all --only distance");
        assert_eq!(names.map(|name| scratch.read(name)), [theirs; 3]);
    }
}

#[test]
fn a_matrix_follows_its_lists_and_may_hold_a_second_cost() {
    let scratch = Scratch::empty();
    scratch.write("edges", "from,to,minutes,km\n-1,=c,10,3\n-1,b,3,2.5\nb,=c,4,4.25\n");
    scratch.write("zones", "zone\n=c\n-1\n");
    for kind in ["--layout cells", "--layout hubs", "--sources-from zones", "--targets-from zones"]
    {
        scratch.ok(&format!(
            "hoptable generate --edges edges --weight minutes --along km {kind} -o t --force"
        ));
        let matrix =
            |options| scratch.ok(&format!("hoptable export t --format matrix -o - {options}"));
        assert_eq!(
            matrix("--sources-from zones --targets-from zones"),
            ",'=c,-1\n'=c,0,\n-1,7,0\n"
        );
        let lengths = "--sources-from - --targets-from - --along km --no-path -1 < zones";
        assert_eq!(matrix(lengths), ",'=c,-1\n'=c,0,-1\n-1,6.75,0\n");
    }
    scratch.ok("hoptable export t --format csv --show along,next -o out");
    scratch.ok("hopq t out --show predecessor,along,next --format csv | cmp - out");
    let export = "hoptable export t --format";
    scratch.ends(&format!("{export} matrix -o x --along toll"), 2, "second costs: `km`");
    scratch.ends(&format!("{export} npy -o x --along km"), 2, "pass --format matrix");
    scratch.ends(
        &format!("{export} matrix --targets-from zones -o zones --force"),
        2,
        "also an input",
    );
    assert!(!scratch.path("x").exists());
}

#[test]
fn a_table_that_is_overwritten_ends_its_export() {
    let scratch = Scratch::empty();
    scratch.ok("seq 1999 | awk '{ print $1, $1 + 1 }' > line; (cat line; echo 1 1500) > ring");
    scratch.ok("for t in line ring; do hoptable generate --edges $t --undirected -o $t.hop; done");
    // The export waits for its reader, who overwrites the table before reading on.
    let reader = "{ head -c 1; dd if=ring.hop of=line.hop conv=notrunc; cat; }";
    let rows = scratch.ends(
        &format!("hoptable export line.hop --format csv -o - | {reader}"),
        1,
        "overwritten",
    );
    for row in rows.lines().skip(1) {
        let numbers =
            Vec::from_iter(row.split(',').take(3).map(|cell| cell.parse::<u32>().unwrap()));
        assert_eq!(numbers[0].abs_diff(numbers[1]), numbers[2]);
    }
}

#[test]
fn a_narrow_dtype_saves_room_or_is_refused() {
    let scratch = Scratch::empty();
    scratch.ok("paste <(seq 199) <(seq 2 200) | hoptable generate --edges - --directed -o t");
    let export = "hoptable export t --format npy -o x";
    let refusal = "reach 199, which does not fit int8; pass --dtype auto";
    scratch.ends(&format!("{export} --dtype int8"), 2, refusal);
    scratch.ends("hoptable export t --format csv -o x --dtype int16", 2, "CSV has no types");
    assert_eq!(scratch.list(""), ["t"]);
    for (options, bytes) in
        [("", 4 * 40_000), ("--dtype auto", 2 * 40_000), ("--dtype int8 --sources 73", 200)]
    {
        scratch.ok(&format!("{export} {options} --force"));
        assert_eq!(scratch.read("x/distance.npy").len(), 128 + bytes);
    }
}

#[test]
fn targets_cut_any_table_in_their_order() {
    let scratch = Scratch::empty();
    scratch.ok("hoptable generate dslr-2 -o all");
    scratch.ok("hoptable generate dslr-2 --sources 1,5 -o from");
    scratch.ok("hoptable generate dslr-2 --targets 2,16 -o to");
    let rows = |table: &str| {
        let export =
            format!("hoptable export {table} --format csv -o - --sources 1 --targets 16,2");
        scratch.ok(&format!("{export} --show moves"))
    };
    for table in ["all", "from", "to"] {
        assert_eq!(
            rows(table),
            "source,target,distance,predecessor,moves\n1,16,4,8,DDDD\n1,2,1,1,D\n"
        );
    }
    let export = "hoptable export to --format csv -o - --targets";
    assert_eq!(scratch.ends(&format!("{export} 3"), 2, "only the paths to `2`, `16`"), "");
    scratch.ends(&format!("{export} ''"), 2, "--targets names no state");
}

#[test]
fn further_columns_are_spelled_as_hopq_spells_them() {
    let scratch = Scratch::empty();
    scratch.write(
        "edges",
        "from;to;move\n@a;b,c;=x\nb,c;d e;go on\nd e;@a;\"say \"\"y\"\"\"\nf;@a;-\n",
    );
    scratch.ok("hoptable generate --edges edges -o names && hoptable generate dslr-2 -o letters");
    for table in ["names", "letters"] {
        let show = "moves,path,next,steps";
        scratch.ok(&format!("hoptable export {table} --format csv --show {show} -o out --force"));
        scratch.ok(&format!("hopq {table} out --show predecessor,{show} --format csv | cmp - out"));
    }
    scratch.ends("hoptable export names --format npy --show path -o x", 2, "pass --format csv");
    scratch.ok("hoptable generate primes-2 -o plain");
    assert_eq!(
        scratch.ends("hoptable export plain --format csv --show moves -o -", 2, "names"),
        ""
    );
    assert!(!scratch.path("x").exists());
}

#[test]
fn weighted_distances_get_a_type_that_holds_them() {
    let scratch = Scratch::empty();
    let export = "hoptable export t --format npy -o x --force";
    for (weight, narrowest, refusal) in [
        ("300", "<i2", "reach 301"),
        ("5000000000", "<i8", "5,000,000,001"),
        ("0.5", "<f8", "decimals"),
    ] {
        scratch.write("edges", format!("a b 1\nb c {weight}\n"));
        scratch.ok("hoptable generate --edges edges --weighted -o t --force");
        scratch.ok(export);
        assert_eq!(&scratch.read("x/distance.npy")[21..24], b"<f8");
        scratch.ok(&format!("{export} --dtype auto"));
        assert_eq!(&scratch.read("x/distance.npy")[21..24], narrowest.as_bytes());
        scratch.ends(&format!("{export} --dtype int8"), 2, refusal);
        scratch.ends(&format!("{export} --dtype int8"), 2, "pass --dtype auto");
    }
}

#[test]
#[cfg(not(feature = "parquet"))]
fn parquet_without_its_feature_says_how_to_install_it() {
    let scratch = Scratch::with_tables();
    scratch.ends("hoptable export primes --format parquet -o out", 2, "--features parquet");
    assert!(scratch.list("").is_empty());
}
