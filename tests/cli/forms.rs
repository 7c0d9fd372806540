//! The forms that query files come in, and those that are refused.

use crate::support::Scratch;

#[test]
fn every_form_reads_as_the_clean_file() {
    let texts = [
        "2\n1033 0\n9999 1\n",
        "1033 0\r\n9999 1",
        "2\r1033 0\r9999 1\r",
        "\u{feff}# two\n\n```text\n2\n1033\t0\n  \n,,\n9999 \t 1 # last\n```\n",
        "2,\n1033,0,\n 9999 , 0001 ,\n",
        "sep=;\n1033.0;0\n\"9,999\";\"1\"\n;\n",
        "A B\n1033 0\n9999 1\n",
        "Report 2024\n,,\nExported,2024-05-01\nSource,Target\n1033,0\n9999,1\n",
        "Moves from start to end\nDistances from A to B,,\nBy hand\nto,from\n0,1033\n1,9999\n",
        "id to from\n1 0 1033\n2 1 9999\n",
        "to,from\n0,1033\n1,9999\n",
        "2\nend start\n0 1033\n1 9999\n",
        "id;END;note;Start\n7;0;\"a; b\";1033\n8;1;;9999\n",
        "\tsource\ttarget\n0\t1033\t0\n\t9999\t1\n",
        "id,stop1,stop2\n7,1033,0\n8,9999,1\n",
        ",a,b\n0,1033,0\n1,9999,1\n",
        "\"a\nb\",from,to\n\"c\r\n1,2,3\",1033,0\n# d, 1, 2\n#8,9999,1\n",
        "order #,to,from\n7,0,1033\n8,1,9999 #last\n",
        "from,to\n1033,0\n#1,2\n9999,1\n",
        "from|to\n1033|0\n9999 | 1\n",
        "1033|0\n9999|1\n",
        ",0,1\n0,1033,0\n1,9999,1\n",
        "#,to,from\n7,0,1033\n8,1,9999\n",
        "id,from,to\n##7,1033,0\n~~~,9999,1\n",
        "start_time,end_time,start_stop,end_stop\n5,6,1033,0\n7,8,9999,1\n",
        "start,end,stop1,stop2\n08:00,08:10,1033,0\n08:10,08:30,9999,1\n",
        "from_name,to_name,from_stop,to_stop\nMill,Quay,1033,0\nQuay,Park,9999,1\n",
        "dst,src\n0,1.033E+03\n1,9999\n",
    ];
    let scratch = Scratch::with_tables();
    let expected = scratch.ok("hopq dslr 1033 0; hopq dslr 9999 1");
    for text in texts {
        let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        for file in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            scratch.write("in", file);
            assert_eq!(scratch.ok("hopq dslr in"), expected, "{text:?}");
        }
    }
    assert_eq!(scratch.ok("hopq dslr; echo 0 | hopq dslr -; echo from,to | hopq dslr"), "");
}

#[test]
fn what_has_two_readings_or_none_is_refused() {
    let cases: [(&[u8], &str, &str); 21] = [
        (b"PK\x03\x04\x14\0\n1 2\n", "", "save the sheet as CSV"),
        (b"lat1,lon1,lat2,lon2\n1,2,3,4\n", "", "line 1: the header does not say"),
        (b"1.033 8179\n", "", "line 1: `1.033` could stand for"),
        (b"1 2\n1.000 2\n", "D\n", "line 2: `1.000` could stand for"),
        (b"1;1,000\n", "", "line 1: `1,000` could stand for"),
        (b"from;to\n1,033\n", "", "line 2: `1,033` could be one value or two"),
        (b"a;b\n1;2\n1,033\n", "D\n", "line 3: `1,033` could be one value or two"),
        (b"from,to,n\n1,2,\"a\n\nb\"\n1,x,\n", "D\n", "line 5: `x`"),
        (b"1 2 3\n", "", "line 1: `1 2 3` has 3 fields"),
        (b"from,to\n1,033,2\n", "", "line 2: `1,033,2` has 3 fields"),
        (b"1O33 8179\n1 2\n", "", "line 1: `1O33` is not a state"),
        (b"1O33 8179\nfrom to\n1 2\n", "", "line 1: `1O33` is not a state"),
        (b"My long title\na b\n1 2\n", "", "line 1: `My long title`"),
        (b"abc def\n", "", "line 1: `abc` is not a state"),
        (b"to,other\n1,2\n", "", "line 1: `to` is not a state"),
        (b"from,to,start,end\n1,2,3,4\n", "", "line 1: the header names more than one"),
        (b"1 2\n#N/A,2\n", "D\n", "line 2: `#N/A` is not a state"),
        (b"1 2\n3\n", "D\n", "line 2: `3` lacks a source or a target"),
        (b"# n\n3\n1 2\n1 0\n", "D\nS\n", "line 2: the count is 3, but the input has 2 pairs"),
        (b"1\x00 \x002\x00\n\x00", "", "is not UTF-8 text"),
        (b"1 \x1b[2J\n", "", "line 1: `\\u{1b}[2J`"),
    ];
    let scratch = Scratch::with_tables();
    for (text, before, message) in cases {
        scratch.write("in", text);
        assert_eq!(scratch.ends("hopq dslr in", 2, message), before);
    }
    scratch.ends(
        "hopq dslr < /dev/zero",
        2,
        "standard input, line 1: the line is longer than the limit of 64 KiB",
    );
    scratch.ends("yes title | hopq dslr", 2, "line 1: `title`");
}

#[test]
fn two_states_are_a_query_even_if_they_look_like_something_else() {
    let scratch = Scratch::empty();
    scratch.write("edges", "source,target\nfrom,to\n\"#tag\",New York\nto,\"#tag\"\n");
    scratch.ok("hoptable generate --edges edges -o t");
    scratch.write("in", "from to\n#tag,New York\n# a comment\nfrom \"New York\"\n");
    assert_eq!(scratch.ok("hopq t in"), "1\n1\n3\n");
    scratch.write("in", "frum to\nsource target\nfrom to\n");
    scratch.ends("hopq t in", 2, "line 1: `frum`");
}

#[test]
fn a_header_past_the_limit_on_titles_ends_even_a_run_that_keeps_going() {
    let scratch = Scratch::with_tables();
    scratch.write("in", "title\n".repeat(99) + "to,from\n16,1\n");
    assert_eq!(scratch.ok("hopq dslr in"), "DDDD\n");
    scratch.write("in", "title\n".repeat(100) + "to,from\n16,1\n");
    scratch.ends("hopq dslr in", 2, "limit of 100 lines");
    let answers =
        scratch.ends("hopq dslr in --keep-going", 2, "line 101: this looks like a header");
    assert_eq!(answers, "Invalid\n".repeat(100));
}

#[test]
fn a_number_among_titles_is_no_count() {
    let scratch = Scratch::with_tables();
    for titles in ["Run1,Run2,x\n2024\n", "2024\nRun1,Run2,x\n", "Runs\n2024\n"] {
        scratch.write("in", format!("{titles}from,to\n1,16\n"));
        assert_eq!(scratch.ok("hopq dslr in"), "DDDD\n");
    }
}

#[test]
fn gzip_is_unpacked_and_must_be_whole() {
    let scratch = Scratch::with_tables();
    scratch.ok("(echo 1 16 | gzip; echo 1 2 | gzip) > in");
    assert_eq!(scratch.ok("hopq dslr in; cat in | hopq dslr"), "DDDD\nD\n".repeat(2));
    scratch.ends("head -c -5 in | hopq dslr", 2, "cut short");
}

fn with_edges(edges: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("edges", format!("source,target\n{edges}"));
    scratch.ok("hoptable generate --edges edges -o t");
    scratch
}

#[test]
fn part_of_a_label_is_not_cut_off_as_a_comment() {
    let scratch = with_edges("hall,Room\nRoom,Room #3\n");
    scratch.write("in", "hall,Room #3\nhall Room #2\nhall,\"Room\" #2\nhall,hall #same\n");
    assert_eq!(scratch.ok("hopq t in"), "2\n1\n1\n0\n");
    for label in ["Room #2", "Room # 3", "Room #B", "hall #1"] {
        scratch.ends(&format!("echo 'hall,{label}' | hopq t"), 2, &format!("`{label}` is not"));
    }
    scratch.ends(r"printf 'from,to\n# a,b\n#tag,hall\n' | hopq t", 2, "line 3: `#tag` is not");
}

#[test]
fn our_own_csv_reads_back() {
    let scratch = with_edges("-1,a\na,\"#b\"\n\"#b\",=c\n=c,\"d;@e\"\n");
    scratch.ok("hoptable export t --format csv -o all.csv");
    let answers = scratch.ok("hopq t all.csv --format csv | tee again.csv");
    assert_eq!(answers.lines().count(), 1 + 5 * 5);
    assert!(answers.contains("\n-1,\"d;'@e\",4\n"), "{answers}");
    assert_eq!(scratch.ok("hopq t again.csv --format csv"), answers);
}

#[test]
fn a_guarded_label_is_not_taken_for_one_that_has_an_apostrophe() {
    let scratch = with_edges("=a,''=a\n");
    scratch.write("in", format!("from,to\n{}", "'=a,''=a\n".repeat(5000)));
    assert_eq!(scratch.ok("hopq t in"), "1\n".repeat(5000));
}

#[test]
fn names_that_do_not_go_together_are_a_query_if_one_is_a_state() {
    let scratch = with_edges("from,frog\n");
    scratch.ends(r"printf 'dest from\nfrom frog\n' | hopq t", 2, "line 1: `dest` is not a state");
    assert_eq!(scratch.ok(r"printf 'to from\nfrog from\n' | hopq t"), "1\n");
    assert_eq!(scratch.ok(r"printf 'from,goal\nfrom,frog\n' | hopq t"), "1\n");
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    let scratch = with_edges("Aarau,Lausanne\nLausanne,Sion\nSion,Zürich\n");
    for (typed, meant) in [("lausane", "Lausanne"), ("Zurich", "Zürich"), ("Soin", "Sion")] {
        let words = format!("did you mean `{meant}`?");
        scratch.ends(&format!("hopq t {typed} Sion"), 2, &words);
        let many = scratch.run(&format!("yes Aarau {typed} | head -500 | hopq t --keep-going"));
        assert_eq!(many.err.matches(&words).count(), 500);
    }
    assert!(!scratch.run("hopq t Geneva Sion").err.contains("did you mean"));
}

#[test]
fn a_query_is_answered_while_the_asker_waits_whatever_is_above_it() {
    let scratch = Scratch::with_tables();
    for (top, query) in [
        ("", "1 16"),
        (r"1\nMonday\nto,from\n", "16,1"),
        (r"a b\n", "1 16"),
        (r"id,stop1,stop2\n", "7,1,16"),
        (r"start_time,end_time,from,to\n", "08:00,08:10,1,16"),
    ] {
        let script = format!(
            r#"coproc hopq dslr; printf '{top}{query}\n' >&"${{COPROC[1]}}"
            read -r -t 60 answer <&"${{COPROC[0]}}"; echo "$answer""#
        );
        assert_eq!(scratch.ok(&script), "DDDD\n", "{top}");
    }
}

#[test]
fn no_row_is_lost_among_kept_columns_or_roots() {
    let scratch = with_edges("~~~,##b\n##b,\";\"\n\";\",```\n");
    scratch.write("in", "id,from,to\n~~~,~~~,##b\n```,##b,\";\"\n## c,\";\",```\n");
    let kept = scratch.ok("hopq t in --keep-columns --format csv");
    assert_eq!(kept, "id,from,to,distance\n~~~,~~~,##b,1\n```,##b,\";\",1\n## c,\";\",```,1\n");
    scratch.write("roots", "source\n~~~,\n\";\"\n# a comment\n##b,\n");
    scratch.ok("hoptable generate --edges edges --sources-from roots -o part");
    assert_eq!(scratch.ok("hopq part in"), "1\n1\n1\n");
}
