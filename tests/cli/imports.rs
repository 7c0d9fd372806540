//! Edge lists and word lists as other tools write them, and the advice that a refusal gives.

use crate::support::Scratch;

const GENERATE: &str = "hoptable generate --force -o t";

/// The answers to `queries` from the graph that `flags` make of `file`.
#[track_caller]
fn answers(file: impl AsRef<[u8]>, flags: &str, queries: &str) -> String {
    let scratch = Scratch::empty();
    scratch.write("in", file);
    scratch.write("queries", queries);
    scratch.ok(&format!("{GENERATE} {flags} && hopq t queries")).trim().replace('\n', " ")
}

#[test]
fn declared_formats_give_their_distances() {
    let matrix = "%%MatrixMarket matrix coordinate pattern symmetric\n%\n4 4 2\n2 1\n3 2\n";
    let gephi = "Source,Target,Type,Weight\nA,B,Undirected,1\nB,C,Directed,1\n";
    assert_eq!(answers(matrix, "--edges in", "1 3\n1 4\n"), "2 Impossible");
    assert_eq!(answers(gephi, "--edges in", "B A\nC B\n"), "1 Impossible");
    assert_eq!(answers("% sym unweighted\n1\t2\n2\t3\n", "--edges in", "3 1\n"), "2");
    assert_eq!(
        answers("c\np sp 3 2\na 1 2 1\na 2 3 1\n", "--edges in", "1 3\n3 1\n"),
        "2 Impossible"
    );
    assert_eq!(answers("3\ncold/SM\ncord/S\ncard\n", "--words in --stems", "cold card\n"), "2");
}

#[test]
fn following_a_refusals_advice_gives_the_right_graph() {
    let routes = b"XA,7,OSL,12,BGO,13\nXB,8,BGO,13,TRD,14\n";
    let cases: [(&[u8], _, _, _, _); 14] = [
        (
            b"0 4 7 5.5\n1 7 2 3.25\n2 2 9 8\n3 9 4 1\n",
            "--ignore-weights",
            "--columns 2,3",
            "4 2",
            "2",
        ),
        (b"ada pp ben\nben pd cy\ncy pp ada\n", "", "--columns 1,3", "ada cy", "2"),
        (b"from,to,cost,length\na,b,1.5,7\n", "--weighted", "--weight length", "a b", "7"),
        (routes, "", "--columns 3,5", "OSL TRD", "2"),
        (routes, "--ignore-weights", "--columns 3,5", "OSL TRD", "2"),
        (b"1 2 3 4\n2 5\n", "--ignore-weights", "--adjacency", "1 4\n1 5", "1 2"),
        (b"1 2\n2 3\n3\n", "", "--adjacency", "1 3", "2"),
        (b"2\n1 2\n2 3\n", "", "--header", "1 3", "2"),
        (b"1 2 0.5\n2 3 7\n", "", "--ignore-weights", "1 3", "2"),
        (b"from;to\nK\xf6ln;Bonn\n", "", "--encoding windows-1252", "Köln Bonn", "1"),
        (b"\xbc\xad\xbf\xef a\n", "", "--encoding cp949", "서울 a", "1"),
        (b"start end\nend start\n", "", "--no-header", "start end", "1"),
        (b"from,to\n1,2\n2,NA\n", "", "--labels text", "1 NA", "2"),
        (b"id,left,right\n1,7,8\n2,8,9\n", "", "--columns left,right", "7 9", "2"),
    ];
    for (file, flags, advice, queries, expected) in cases {
        let scratch = Scratch::empty();
        scratch.write("in", file);
        scratch.ends(
            &format!("{GENERATE} --edges in {flags}"),
            2,
            advice.split(' ').next().unwrap(),
        );
        assert_eq!(answers(file, &format!("--edges in {flags} {advice}"), queries), expected);
    }
}

#[test]
fn what_was_settled_is_said() {
    let scratch = Scratch::empty();
    scratch.write("in", "from,to,minutes\na,b,5\nb,A,7\n");
    let said = scratch.run(&format!("{GENERATE} --edges in")).err;
    let report = "read in as edges split at `,`; header on line 1; used columns `from`, `to`; \
                  left column `minutes`; directed; unweighted, but `minutes` has numbers";
    assert!(said.starts_with(report), "{said}");
    assert!(said.contains("\nwarning: in, line 3: `A` and `a` are two states"), "{said}");
}

#[test]
fn gzip_is_read_from_files_and_pipes_and_must_be_whole() {
    let scratch = Scratch::empty();
    scratch.ok("(echo 1 2 | gzip; echo 2 3 | gzip) > in; head -c -4 in > cut");
    assert_eq!(scratch.ok(&format!("{GENERATE} --edges in && echo 1 3 | gzip | hopq t")), "2\n");
    assert_eq!(scratch.ok(&format!("cat in | {GENERATE} --edges - && hopq t 1 3")), "2\n");
    scratch.ends(&format!("{GENERATE} --edges cut"), 2, "cut short");
    scratch.ends("hopq t cut", 2, "cut short");
    scratch.ends(
        &format!("head -c 99999 /dev/zero | gzip > in; {GENERATE} --words in"),
        2,
        "64 KiB",
    );
}

#[test]
fn our_own_csv_reads_back_as_edges() {
    let scratch = Scratch::empty();
    scratch.write("in", "from\tto\n-1\t#b\n#b\ta;=c\na;=c\t@d, \"e\"\n");
    scratch.ok(&format!("{GENERATE} --edges in && hoptable export t --format csv -o all.csv"));
    scratch.ok("grep -E ',(1|distance),' all.csv | hoptable generate --edges - --name in -o again");
    assert_eq!(scratch.read("again"), scratch.read("t"));
}

#[test]
fn a_declared_size_past_the_limit_is_refused_at_once() {
    let scratch = Scratch::empty();
    for top in ["p edge 99999999999 0", "%% bip unweighted\n%% 1 18446744073709551615 7"] {
        scratch.ends(&format!("printf '{top}' > in; {GENERATE} --edges in"), 2, "16,777,216");
    }
}

#[test]
fn zones_come_from_flags_from_a_file_and_from_tntp() {
    let roads = "a z 1\nz b 1\na y 2\ny b 2\na m 5\nm b 5\n";
    assert_eq!(answers(roads, "--edges in --weighted --no-through z", "a b\nz b\n"), "4 1");
    let scratch = Scratch::empty();
    scratch.write("in", roads);
    scratch.write("zones", "zone\ny\n");
    let solve = "hoptable solve --weighted --no-through z a b";
    assert_eq!(scratch.ok(&format!("{solve} --edges in --no-through-from zones")), "10\n");
    scratch.ends(&format!("{solve} --edges - --no-through-from - < in"), 2, "names no state");
    let links = "1 2 9 1;\n2 3 9 1;\n1 4 9 5;\n4 3 9 5;\n1 5 9 9;\n5 3 9 9;\n";
    let tntp = format!("<NUMBER OF NODES> 5\n<FIRST THRU NODE> 4\n{links}");
    assert_eq!(answers(&tntp, "--edges in --weighted", "1 3\n"), "10");
    assert_eq!(answers(&tntp, "--edges in --weighted --no-through 4", "1 3\n"), "18");
}

#[test]
fn one_refusal_names_the_flags_for_every_open_question() {
    let scratch = Scratch::empty();
    let rows = (1..=12).map(|state| format!("{state} {} 5\n", state + 1));
    scratch.write("in", format!("13 12\n{}", String::from_iter(rows)));
    for flag in ["--header", "--weighted", "--undirected", "--directed"] {
        scratch.ends(&format!("{GENERATE} --edges in"), 2, flag);
    }
    let flags = "--header --weighted --undirected --along 3";
    scratch.ok(&format!("{GENERATE} --edges in {flags}"));
    assert_eq!(scratch.ok("hopq t 13 1 --show distance,along"), "60\n60\n");
}
