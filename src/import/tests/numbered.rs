//! The formats whose states are numbers or places.

use super::{are_read, are_refused, plain, weight, weighted};
use crate::import::InputFormat;
use crate::text::Input;

#[test]
fn matrix_market() {
    let file = |rest: &str| format!("%%MatrixMarket matrix coordinate {rest}");
    let cases = [
        (
            &*file("real general\n% x,\"y\n\n3 3 2\n1 2 1.0e+00\n 3  3 1\n"),
            "1>2 2 3>3",
            "; directed",
        ),
        (&file("complex Hermitian\n2 2 1\n2 1 1 0\n"), "1>2 2>1", "; undirected"),
        (&file("pattern general\n2 2 0\n"), "1 2", ""),
    ];
    are_read(&plain(), &cases);
    let skew = file("integer skew-symmetric\n2 2 1\n2 1 1\n");
    are_read(&plain().ignore_weights(true), &[(&skew, "1>2 2>1", "")]);
    are_read(
        &weighted(),
        &[(&file("real symmetric\n2 2 1\n2 1 2.5e-1\n"), "1>2=0.25 2>1=0.25", "")],
    );
    let repeats = file("real symmetric\n3 3 3\n2 1 1.5\n3 1 1\n1 2 2\n");
    are_read(&weighted(), &[(&repeats, "1>2=3.5 1>3=1 2>1=3.5 3>1=1", "")]);
    are_refused(
        &weighted(),
        &[(&skew, "negative"), (&file("complex general\n2 2 1\n1 2 1 1\n"), "complex")],
    );
    let refused = [
        (&*skew, "ignore-weights"),
        (
            &file("pattern general\n2 2 2\n1 2\n"),
            "line 2: this declares 2 edges, but the file has 1",
        ),
        (&file("pattern general\n2 2 0\n1 2\n"), "line 3: `1 2` is not among the entries"),
        (&file("pattern general\n2 3 0\n"), "2 rows and 3 columns"),
        (&file("pattern general\n2 2 1\n0 1\n"), "the index 0 is not from 1 to 2"),
        (&file("real general\n2 2 1\n1 2\n"), "is not `row column value`"),
        ("%%MatrixMarket matrix array real general\n", "dense"),
    ];
    are_refused(&plain(), &refused);
}

#[test]
fn konect_dimacs_and_pace() {
    let cases = [
        ("% asym unweighted\n% 1 3 3\n1 2 1 1200\n", "1>2 2 3", "; directed"),
        ("% bip unweighted\n1 1\n2 1\n", "L1>R1 L2>R1 R1>L1 R1>L2", "`L1`"),
        ("c x\np col 2 1\nn 1 5\ne 1 2\n", "1>2 2>1", "DIMACS"),
        ("p sp 2 1\na 0 1 1\n", "0>1 1 2", "!line 1: this declares 2 states"),
        ("c x\np ds 3 1\nc y\n2 1\n", "1>2 2>1 3", "PACE graph; undirected"),
        ("p tww 2 1\n1 2\n2 1\n", "1>2 2>1", "!line 1: this declares 1 edge"),
        ("p ocr 1 2 1 1\n1\n3\n2\n1 3\n", "1>3 2 3>1", ""),
    ];
    are_read(&plain(), &cases);
    are_read(
        &plain().ignore_times(true),
        &[("% asym dynamic\n% 2 2 2\n1 2 +1\n1 2 -1\n", "1>2 2", "")],
    );
    are_read(&plain().directed(true), &[("p edge 2 1\ne 1 2\n", "1>2 2", "")]);
    are_read(&weight("4"), &[("% asym posweighted\n1 2 3 1200\n", "1>2=1200 2", "")]);
    are_read(&weighted(), &[("% asym posweighted\n1 2 3 1200\n", "1>2=3 2", "")]);
    are_read(&plain().input_format(InputFormat::Pace), &[("p new 2 1\n1 2\n", "1>2 2>1", "")]);
    let refused = [
        ("% sym posweighted\n1 2 3\n", "`3` is a weight"),
        ("% sym dynamic\n1 2 +1\n1 2 -1\n", "line 3: this network changes with time"),
        ("% sym unweighted\n% 2 2 2\n1 2\n", "line 2: this declares 2 edges"),
        ("p sp 3 3\na 1 2 1\na 2 3 1\n", "cut short"),
        ("p max 2 1\n", "`p sp` or `p edge`"),
        ("p hs 3 1\n1 2\n", "`p sp` or `p edge`"),
        ("p tw 2 1\n1 3\n", "line 2: the index 3"),
    ];
    are_refused(&plain(), &refused);
}

#[test]
fn metis() {
    let told = plain().input_format(InputFormat::Metis);
    let cases = [
        ("% a\n3 1\n3\n\n% b\n1\n", "1>3 2 3>1", "undirected"),
        ("3 1\n2\n1\n", "1>2 2>1 3", ""),
        ("2 1 110 2\n1 7 7 2\n1 8 8 1\n", "1>2 2>1", ""),
    ];
    are_read(&told, &cases);
    are_read(&told.clone().weighted(true), &[("2 1 011\n9 2 4\n9 1 4\n", "1>2=4 2>1=4", "")]);
    let refused = [
        ("2 5\n2\n1\n", "line 1: this declares 5 edges"),
        ("3 2\n2\n1 3\n", "from both ends"),
        ("2 1\n2\n1\n1\n", "line 4: the index 3"),
        ("2 1 1\n2 4\n1 4\n", "line 2: `4` is a weight"),
        ("2 1 1\n2 1\n1\n", "line 3: `1` is not a list"),
    ];
    are_refused(&told, &refused);
}

#[test]
fn metis_is_known_by_its_name_and_counts_and_never_taken_for_rows() {
    let ring = |states: u64| {
        let line =
            |state| format!("{} {}\n", (state + states - 2) % states + 1, state % states + 1);
        format!("{states} {states}\n{}", (1..=states).map(line).collect::<String>())
    };
    let format = |name: &str, text: &str| {
        plain().directed(true).read(Input::new(name, text.as_bytes())).unwrap().report.to_string()
    };
    let pairs: String =
        (0..9000).map(|row| format!("{} {}\n", 900_000 - row, 800_000 + row)).collect();
    assert!(format("pairs.graph", &pairs).contains("edges split at blanks"));
    for text in [ring(5), ring(9000)] {
        assert!(format("ring.graph", &text).contains("METIS"));
        for list in [plain(), plain().ignore_weights(true), plain().adjacency(true)] {
            are_refused(&list, &[(&text, "looks like a METIS graph")]);
        }
    }
    are_read(&plain().header(true), &[("3 3\n2 3\n1 3\n1 2\n", "1>3 1>2 2>3 3", "")]);
}

#[test]
fn a_matrix_with_labels_is_known_by_them() {
    let cases = [
        (",a,b,c\na,0,1,0\nb,,,1\nc,0,0,0\n", "a>b b>c c", "a square matrix; header on line 1"),
        ("Fares;;\n;;\nto;a;b\nb;1,0;-\na;inf;0\n;;\n", "a b>a", "header on line 3"),
        ("\"a\" \"b\"\n\"a\" 0 1\n\"b\" 0 0\n", "a>b b", ""),
        ("\ta\tb\na\t\t1\nb\t0\t\n", "a>b b", ""),
        ("2\n,a,b\na,0,1\nb,0,0\n", "a>b b", "header on line 2"),
        (",7,8,9\n7,0,1,0\n8,0,0,1\n9,0,0,0\n", "7>8 8>9 9", ""),
        ("\"1\" \"2\" \"3\"\n\"1\" 0 1 0\n\"2\" 0 0 0\n\"3\" 0 0 0\n", "1>2 2 3", ""),
        ("x,A,b,c\na,,1,\nb,,,\nc,,,\n", "A>b b c", "!line 2"),
        ("x,a,b,c\na,,1,\nb,,,\nC.,1,,\n", "a>b b c>a", "!line 4: no column is called `C.`"),
    ];
    are_read(&plain(), &cases);
    let half = ",a,b,c\na,,,\nb,1,,\nc,1,1,\n";
    are_read(&plain().directed(true), &[(half, "a b>a c>a c>b", "")]);
    are_read(&weighted(), &[(",a,b\na,0,-1\nb,7,0\n", "a b>a=7", "")]);
    are_read(&weighted(), &[(",a,b\na,,2.5\nb,7,\n", "a>b=2.5 b>a=7", "")]);
    let refused = [
        (half, "only half"),
        (",a,b,c\na,0,1,1\nb,0,0,1\nc,0,0,0\n", "only half"),
        (",a,b\na,0,-1\nb,1,0\n", "line 2: `-1` could be no move"),
        (",a,b\na,,2\nb,,\n", "line 2: `2` is a weight"),
        (",a,b,c\na,0,1,0\nb,0,0,1\n", "2 rows and 3 columns"),
        (",a,b\na,0,1\na,1,0\n", "`a` is the `label` of more than one"),
        (",a,b\na,,1\nb,,\n", "only half"),
        (",a,b,c\na,NA,NA,NA\nb,1,NA,NA\nc,1,1,NA\n", "only half"),
        (",a,b,c\na,0,1,1\nb,nan,0,1\nc,1,1,0\n", "line 3: a cell's value is missing"),
        (",a,b\na,0,1\nb,far,0\n", "line 3: `far` is not a number or a blank"),
        (",a,b\na,0,1,1\nb,0,0\n", "line 2: `a,0,1,1` is not a row"),
    ];
    are_refused(&plain(), &refused);
    let unmatched = [
        (",a,b,c\n1,0,1,0\n0,0,0,1\n2,0,0,0\n", "line 3: no column is called `0`"),
        (",a,b,c,d\na,0,1,0,0\nb,0,0,1,0\nx,0,0,0,1\ny,0,0,0,0\n", "line 5: no column"),
    ];
    are_refused(&plain().input_format(InputFormat::Matrix), &unmatched);
}

#[test]
fn an_entry_and_its_mirror_image_add_up_only_in_a_symmetric_matrix() {
    let file =
        |kind| format!("%%MatrixMarket matrix coordinate real {kind}\n2 2 2\n1 2 3\n2 1 4\n");
    let cases = [(&*file("general"), "1>2=3 2>1=3", ""), (&file("symmetric"), "1>2=7 2>1=7", "")];
    are_read(&weighted().undirected(true), &cases);
}

#[test]
fn a_matrix_without_them_must_be_named() {
    let cases = [
        ("0 1 0\n0 0 1\n0 0 0\n", "0>1 1>2 2", ""),
        ("3\n0 1 0\n0 0 1\n0 0 0\n", "0>1 1>2 2", ""),
        (",1,\n,,\n1,,\n", "0>1 1 2>0", ""),
        (",1,1\n1,,1\n1,1,\n", "0>1 0>2 1>0 1>2 2>0 2>1", ""),
        ("a,b,c\n0,1,0\n0,0,1\n0,0,0\n", "a>b b>c c", ""),
        ("a 0 1 0\nb 0 0 1\nc 0 0 0\n", "a>b b>c c", ""),
        ("1 1 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n", "0>0 0>1 1>1 2>2 3>3", ""),
    ];
    let told = plain().input_format(InputFormat::Matrix);
    are_read(&told, &cases);
    for list in [plain(), plain().ignore_weights(true), plain().adjacency(true)] {
        are_refused(&list, &cases.map(|(text, ..)| (text, "looks like a square matrix")));
    }
    are_read(&told, &[("0,1,\n0,0,\n", "0>1 1", ""), (",1,\n,,\n,,\n", "0>1 1 2", "")]);
    let unclear = ",4,9\n4,,1\n9,1,\n";
    are_refused(&told, &[(unclear, "labels or weights"), ("0 1 0\n0 0\n0 0 0\n", "line 2")]);
    are_refused(&told, &[(",a,b\nx,0,1\ny,1,0\n", "the same states")]);
    are_read(&told.header(true), &[(unclear, "4>9 9>4", "")]);
}

#[test]
fn a_matrix_is_known_though_its_first_line_is_long() {
    let names: Vec<_> = (0..80).map(|place| format!("{place}{}", "x".repeat(1000))).collect();
    let rows = names.iter().map(|name| format!("{name},1{}\n", ",0".repeat(79)));
    let text = format!(",{}\n{}", names.join(","), rows.collect::<String>());
    let read = plain().directed(true).read(Input::new("in", text.as_bytes())).unwrap();
    assert_eq!(read.graph.move_count(), 80);
}

#[test]
fn tntp() {
    let file = |first: u32, rest: &str| {
        format!(
            "<NUMBER OF NODES> 3\t\n<FIRST THRU NODE> {first}\n<NUMBER OF LINKS> 1\n<END OF METADATA>\n\n{rest}"
        )
    };
    let named = file(1, "~ \tInit node\tTerm node\tLength\tFree Flow Time\t;\n\t1\t2\t1.5\t4\t;\n");
    let bare = file(2, "~ a note\n1 2 900 1.5 4;\n");
    let zones = "1 zone that no path";
    are_read(&weighted(), &[(&named, "1>2=1.5 2 3", "`Length`"), (&bare, "1>2=1.5 2 3", zones)]);
    are_read(&weight("free_flow_time"), &[(&named, "1>2=4 2 3", ""), (&bare, "1>2=4 2 3", zones)]);
    are_read(&weight("4"), &[(&named, "1>2=4 2 3", "; directed")]);
    are_read(
        &plain(),
        &[(&file(1, "1 2 ;\n2 3 ;\n"), "1>2 2>3 3", "!line 3: this declares 1 edge")],
    );
    let blank = file(1, "~\tfrom\tto\tcapacity\tlength\ttoll\t;\n\t1\t2\t\t1.5\t\t;\n");
    are_read(&weighted(), &[(&blank, "1>2=1.5 2 3", "")]);
    let graph = weighted().read(Input::new("in", file(3, "1 2 9 1;").as_bytes())).unwrap().graph;
    assert!(graph.zones().eq([1, 2].map(|zone| graph.state(zone).unwrap())));
    are_refused(&plain(), &[(&named, "`1.5` is a weight"), (&file(1, "Origin 1\n"), "not a link")]);
}
