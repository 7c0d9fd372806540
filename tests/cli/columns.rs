//! Choosing the columns of queries, keeping them beside the answers, and strict input.

use crate::support::Scratch;

/// The answers to `text`, which must end with `status` and a message that has `words`.
#[track_caller]
fn ask(text: &str, flags: &str, status: i32, words: &str) -> String {
    let scratch = Scratch::with_tables();
    scratch.write("in", text);
    scratch.ends(&format!("hopq dslr in {flags}"), status, words)
}

#[test]
fn columns_are_chosen_by_name_or_by_number() {
    let cases = [
        ("id,p,q\n7,16,1\n", "q,p"),
        ("Report\n1,2,3\nid;P;Q\n7;16;1\n", "q,2"),
        ("x,16,1\n", "3,2"),
        ("id,p,q\n7,16,1\n", "3,2"),
        ("from,to,other\n2,16,1\n", "3,2"),
        ("\t16\t1\tmore\n", "3,2"),
        ("\"a\nb\",16,1\n", "3,2"),
        ("1\n16 1\n", "2,1"),
        ("x,16,1\n", "3,2 --strict"),
    ];
    for (text, columns) in cases {
        assert_eq!(ask(text, &format!("--columns {columns}"), 0, ""), "DDDD\n", "{text:?}");
    }
}

#[test]
fn a_choice_that_does_not_fit_is_refused() {
    ask("My list\nid,p,q\n7,16,1\n", "--columns q,r", 2, "line 2: no column is named `r`");
    ask("1,16\n", "--columns p,q --keep-going", 2, "no column is named `p`");
    ask("p,q\n1,16\n", "--columns p,q --strict", 2, "there is no header");
    ask("1,16\n", "--columns 1,3", 2, "line 1: `1,16` lacks a source or a target");
    ask("1,16,2\n", "--columns 1,2,3", 2, "choose two columns");
    ask("1,16\n", "--columns 2,2", 2, "chosen twice");
    ask("1,16\n", "--keep-columns", 2, "--format csv");
    for flags in ["", "--keep-going"] {
        ask("1,16,2\n", flags, 2, "--columns S,T");
    }
}

#[test]
fn strict_input_gets_one_answer_for_every_line() {
    let text = "1,16\n,\n\n# x\n3\nfrom,to\n1,2 # y\n1,2\n";
    let answers = ask(text, "--strict --keep-going", 2, "6 bad lines");
    assert_eq!(answers, format!("DDDD\n{}D\n", "Invalid\n".repeat(6)));
}

#[test]
fn strict_input_is_answered_while_the_asker_waits() {
    let script = r#"coproc hopq dslr --strict --keep-going
        for query in 'colx warx' '' '1,"2' 'dest from' '1 16'; do
            echo "$query" >&"${COPROC[1]}"; read -r -t 60 answer <&"${COPROC[0]}"; echo "$answer"
        done"#;
    assert_eq!(Scratch::with_tables().ok(script), "Invalid\n".repeat(4) + "DDDD\n");
}

#[test]
fn kept_rows_stay_as_they_were() {
    let cases = [
        (
            "id,to,from,note\n#7,16,1,\"a, \"\"b\"\"\n c \"\n\n9,2,1\n",
            "id,to,from,note,distance,moves\n#7,16,1,\"a, \"\"b\"\"\n c \",4,DDDD\n,,,,,\n9,2,1,,1,D\n",
        ),
        ("1\n1 2 # a, b\n", "source,target,distance,moves\n1,2,1,D\n"),
        (
            ";from;to;distance;distance_2\n-1,5;1;2;-2e-05;-1+1\n=A1;1;2;-3;\"x;@y\"\n",
            ",from,to,distance,distance_2,distance_3,moves\n\"-1,5\",1,2,-2e-05,'-1+1,1,D\n\
             '=A1,1,2,-3,\"x;'@y\",1,D\n",
        ),
    ];
    for (text, rows) in cases {
        assert_eq!(ask(text, "--keep-columns --format csv", 0, ""), rows);
    }
    assert_eq!(
        ask("=x,2,1,\n", "--keep-columns --format jsonl --columns 3,2", 0, ""),
        r#"{"column_1":"=x","target":"2","source":"1","column_4":"","distance":1,"moves":"D"}"#
            .to_owned()
            + "\n"
    );
}

#[test]
fn bad_rows_are_kept_too() {
    let text = "id,to,from,note\n8,,,none\n,,,\n7,2,1,a,b\n9,2,1,c\n";
    let answers = ask(text, "--keep-columns --format csv --keep-going", 2, "3 bad lines");
    let starts = [
        "id,to,from,note,distance,moves,error",
        "8,,,none,,,\"in, line 2: ",
        ",,,,,,\"in, line 3: ",
        "7,2,1,\"a,b\",,,\"in, line 4: ",
        "9,2,1,c,1,D,",
    ];
    assert_eq!(answers.lines().count(), starts.len());
    assert!(answers.lines().zip(starts).all(|(row, start)| row.starts_with(start)), "{answers}");
}

#[test]
fn rows_line_up_with_their_answers_in_bulk() {
    let scratch = Scratch::with_tables();
    let row = |n: u32| {
        let note = if n.is_multiple_of(97) { "\"a\nb\"" } else { "ok" };
        format!("{n},{},{},{note}", n * 7 % 10_000, n * 13 % 9973)
    };
    let rows: Vec<_> = (0..200_000).map(row).collect();
    scratch.write("in", format!("id,from,to,note\n{}\n0,x,1,\n", rows.join("\n")));
    let line = format!("line {}: `x`", 200_002 + 200_000u32.div_ceil(97));
    let plain = scratch.ends("gzip < in | hopq dslr --threads 3", 2, &line);
    let kept = scratch.ends("hopq dslr in --keep-columns --format csv --threads 3", 2, &line);
    let join = |(row, moves): (&String, &str)| format!("{row},{},{moves}\n", moves.len());
    let expected: String = rows.iter().zip(plain.lines()).map(join).collect();
    assert_eq!(plain.lines().count(), rows.len());
    assert!(kept == format!("id,from,to,note,distance,moves\n{expected}"));
}
