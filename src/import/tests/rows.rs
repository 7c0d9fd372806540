//! Rows of edges and adjacency lists: their headers, labels and comments.

use super::{are_refused, columns, have_moves, plain};
use crate::import::LabelType;

#[test]
fn headers_are_told_from_edges() {
    let cases = [
        ("# FromNodeId\tToNodeId\n0\t5000000000\n", "0>5000000000", "no header"),
        (",source,target,move\n0,a,b,up\n1,a,b,over\n", "a>b:up a>b:over", ""),
        ("\tfrom\tto\n0\tNew York\tParis, TX\n", "New York>Paris, TX", ""),
        ("Roads from A to B\nto,from\nx,y\n", "y>x", "header on line 2"),
        ("u,v,weight\nx,y,1\n", "x>y", ""),
        ("Stops\nstop1,stop2\n1,2\n", "1>2", "header on line 2"),
        ("u,v\n1,2\n", "1>2", "header on line 1"),
        ("start a\na end\nstart end\n", "a>end start>a start>end", ""),
        ("a,b,1\nb,start,1\nstart,end,1\n", "a>b b>start start>end", ""),
        ("from,to,source\na,b,book\n", "a>b", "left column `source`"),
        ("id,stop1,stop2\n1,10,11\n2,11,12\n", "10>11 11>12", "left column `id`"),
        ("id,u,v\n1,10,11\n", "10>11", ""),
        ("kind,to_stop_id,from_stop_id\nbus,x,y\n", "y>x", ""),
        ("0,1\nann,bob\nbob,cy\n", "ann>bob bob>cy", ""),
        (",0,1\n0,0,6\n1,6,1\n", "0>6 6>1", ""),
        ("room2,room1\na,b\nb,c\n", "a>b b>c room2>room1", ""),
        ("0,1\n1,2\n", "0>1 1>2", ""),
        ("\"V1\" \"V2\"\n\"1\" 7 8\n", "7>8", ""),
        ("#,from,to\n1,7,8\n", "7>8", ""),
        ("from,\"time\n(min)\",to\na,\"1\n2\",b\n", "a>b", "left column `time\\n(min)`"),
    ];
    have_moves(&plain(), &cases);
    have_moves(
        &plain().header(true),
        &[("v,w\nann,bob\n", "ann>bob", ""), ("2 1\n1 2 1\n", "1>2", "")],
    );
    have_moves(&plain().header(true), &[("My roads\na,b\n", "a>b", "")]);
    let miscounted = [
        ("5 6\n1 2\n2 3\n3 4\n", "line 1: this declares 6 edges, but the file has 3"),
        ("4 3\n1 2\n2 3\n3 4\n1 4\n", "line 1: this declares 3 edges, but the file has 4"),
        ("1\n3 2\n1 2\n2 3\n", "line 2: this counts the states and the edges too"),
    ];
    are_refused(&plain().header(true), &miscounted);
    have_moves(&plain().header(false), &[("from,to\nx,y\n", "from>to x>y", "")]);
    have_moves(&columns("a,b,line"), &[("My map\nline,A,b\nred,1,2\n", "1>2:red", "")]);
    have_moves(
        &columns("3,1"),
        &[("x\t\ty\tz\n", "y>x", "left columns `2`, `4`"), ("p,q,r\n1,x,2\n", "2>1", "")],
    );
    are_refused(
        &columns("a,c"),
        &[("a,b\n1,2\n", "no column is named `c`; the header has `a`, `b`")],
    );
    are_refused(&columns("1,2"), &[("a,b,cost\n1,2,3\n", "`3` is a weight")]);
}

#[test]
fn labels_stay_whole() {
    let cases = [
        ("a b {}\nb c {'weight': np.float64(1.0), 'cost': 4}\n", "a>b b>c", "`cost` has numbers"),
        ("(0, 0) (0, 1) {}\n(0, 1) ('a', (1, 2)) {}\n", "(0, 0)>(0, 1) (0, 1)>('a', (1, 2))", ""),
        ("(0, 0),(0, 1),{}\n", "(0, 0)>(0, 1)", ""),
        ("Room (1, 2)\tHall\n", "Room (1, 2)>Hall", ""),
        ("((),())\n", "(()>())", ""),
        ("sep=|\nfrom|to\na,1|b\n", "a,1>b", ""),
        ("from|to\nOld Town|Paris, TX\n", "Old Town>Paris, TX", "split at `|`"),
        ("Old Town|New Port\nNew Port|Old Town\n", "New Port>Old Town Old Town>New Port", ""),
        ("1 | 2\n2|3\n", "1>2 2>3", ""),
        ("gi|1 gi|2\ngi|2 gi|3\n", "gi|1>gi|2 gi|2>gi|3", "blanks"),
        ("a;x,b\nb,c\n", "a;x>b b>c", ""),
        ("%C3%89cole\tParis\n", "%C3%89cole>Paris", ""),
        ("% by hand\n1 2\n", "1>2", ""),
        ("17,2.000E+03\n2000,5\n", "17>2000 2000>5", ""),
        ("1.0,2.0\n2.0,3.0\n", "1>2 2>3", ""),
        ("1\t2\n2 3\n", "1>2 2>3", ""),
        ("１２ 7\n7 8\n", "7>8 12>7", ""),
        ("0202 0201\n", "0202>0201", ""),
        ("\"from\",\"to\"\n99999,1e+05\n100000,7\n", "99999>100000 100000>7", ""),
        ("NA,1e+05\nEU,NA\n", "EU>NA NA>1e+05", ""),
        ("Oslo,Rome\nOSLO.,Rome\n", "OSLO.>Rome Oslo>Rome", "!line 2: `OSLO.` and `Oslo` are two"),
    ];
    have_moves(&plain(), &cases);
    let with_weights = plain().ignore_weights(true);
    have_moves(
        &with_weights.clone().labels(LabelType::Number),
        &[("01 2 7.5\n001 10 1\n", "1>2 1>10", "")],
    );
    have_moves(
        &with_weights.labels(LabelType::Text),
        &[("01 2 7.5\n001 10 1\n", "001>10 01>2", "left column `3`")],
    );
}

#[test]
fn a_hash_starts_a_comment_only_where_it_is_no_label() {
    let cases = [
        ("source target\n1 2 # first, of two\n2 3 #second\n", "1>2 2>3", ""),
        ("1 2 #a,b\n", "1>2", ""),
        ("source,target\n#tea,#cake\n#cake,jam\n# a, b\n#note\n", "#cake>jam #tea>#cake", ""),
        ("Mill St #4,Oak Ave\n", "Mill St #4>Oak Ave", ""),
        ("Room # 3,Hall\nHall,Room # 4\n", "Hall>Room # 4 Room # 3>Hall", ""),
        ("a\tb\t# note\nb\t#c\n", "a>b b>#c", ""),
        ("a,b,1 #note\n", "a>b", ""),
        ("id,from,to\n##3,a,c\n~~~,c,d\n```,d,e\n```text\n", "a>c c>d d>e", ""),
        ("id,from,to\n# 3,a,c\n", "a>c", ""),
        ("from to\n#tea cake\n# a note\n", "#tea>cake", ""),
        ("#from to\na b\n", "a>b", ""),
        ("1 2\n#2 3\n", "1>2", ""),
        ("from to\n~~~ a\n", "~~~>a", ""),
        ("\";\",\",\"\n,,\n\"\",\"\"\n", ";>,", ""),
    ];
    have_moves(&plain(), &cases);
}

#[test]
fn an_adjacency_list_has_a_row_for_each_source() {
    let hub = format!("0{}\n", " 1".repeat(50_000));
    let cases = [
        ("# by networkx\n1 3 2 # two\n2\n", "1>3 1>2", ""),
        ("1: 2 3\n2:\n", "1>2 1>3", ""),
        ("New York\nRome\tNew York\tOslo\n", "Rome>New York Rome>Oslo", ""),
        ("(0, 0) (0, 1) (1, 0)\n(0, 1)\n", "(0, 0)>(0, 1) (0, 0)>(1, 0)", ""),
        (&hub, "0>1", ""),
    ];
    have_moves(&plain().adjacency(true), &cases);
    are_refused(
        &plain().adjacency(true),
        &[("1: 2, 3\n", "one kind of separator"), ("a -> b\n", "nothing else")],
    );
    let weighted = plain().ignore_weights(true);
    are_refused(&weighted, &[("1 2 3\n2 3\n", "`adjacency`"), ("a b up\n", "`columns=S,T`")]);
    have_moves(&weighted, &[("1 2 3\n1 3\n", "1>2 1>3", "")]);
}

#[test]
fn doubtful_edge_lists_are_refused_at_their_line() {
    let titled = |header: &str| format!("{}{header}\n", "Long title\n".repeat(120));
    let cases = [
        ("1.033;2.000\n2.000;17\n", "line 1: `1.033` among numbers"),
        ("1 2\nx 3\n", "line 2: `x` among numbers"),
        ("from,to\n1,2\n#2,3\n", "line 3: `#2` among numbers"),
        ("from,to\n# a,b\nb,a\n", "line 2: the `#` in `# a`"),
        ("a,b # note\n", "line 1: the `#` in `b # note`"),
        ("a #b\n#b c\n", "line 2: `#b c` could be a comment or an edge"),
        ("#a #b\n", "could be a comment or an edge"),
        ("stop1,stop2\nstop7,x\nx,y\n", "line 1: this could be a header"),
        ("0,1\n5,6\n", "line 1: this could be an edge, or the names"),
        ("3 2\n1 2\n2 3\n", "line 1: this could be an edge, or the counts"),
        ("3 2\na b\nb c\n", "or the counts"),
        ("4 3\n1 2\n2 3\n3 4\n1 4\n", "or the counts"),
        ("5 7\n1 2\n2 3\n3 4\n", "or the counts"),
        ("My roads\na,b\nb,c\n", "line 1: this lacks the separator"),
        ("#1 #2\n3 4\n", "line 1: `#1 #2` could be a comment or an edge"),
        ("a b 1\n#tea a\n", "line 2: `#tea a` could be a comment or an edge"),
        ("from,to\na,NULL\n", "line 2: `NULL` may be a missing value"),
        ("3 3 2\n1 2 1\n2 3 1\n", "or the counts"),
        ("Von,Nach\na,b\nb,c\nc,d\nd,a\na,c\nb,d\nb,a\n", "line 1: this could be a header"),
        ("1 2\n2 3 5\n", "line 2: `5` is a weight"),
        ("a b {'weight': 0.5}\n", "line 1: `0.5` is a weight"),
        ("to,from,cost\na,b,2\n", "line 2: `2` is a weight"),
        ("a;b;1,000\n", "line 1: `1,000` is a weight"),
        ("01 2\n001 3\n", "line 2: `001` and `01` are the same number"),
        ("1 2\n2.0 3\n", "line 2: `2.0` and `2` are the same number"),
        ("u,v\n1,2\n2,NA\n", "line 3: `NA` among numbers"),
        ("3\n1 2\n", "line 1: this is shorter"),
        ("from,to,move\na,b,\n", "line 2: this edge has no `move`"),
        ("from,to\n#N/A,b\n", "line 2: `#N/A` is a spreadsheet's error"),
        ("from,to\na,b\nfrom,to\n", "line 3: `from,to` repeats the header"),
        ("start end\nstart a\n", "line 1: this reads as a header"),
        ("a b\nsource target\nc d\n", "line 2: this looks like a header"),
        ("a b\nb c\nc,d e\n", "line 3: `c,d e` mixes separators"),
        ("from;to\n1,033\n", "line 2: `1,033` could be one value or two"),
        ("from,to\nParis,Rome\nNew York\n", "line 3: `New York` could be one value or two"),
        ("from,to\nParis,Rome\nNew York\nNew York\n", "line 3: `New York` could be one"),
        ("Le Mans,Rome\nRome Termini\nRome,Oslo\n", "line 2: `Rome Termini` could be one"),
        ("Le Mans,Le\nLe Mans\nMans,Le\n", "line 2: `Le Mans` could be one"),
        ("from,to\nLe Mans,Rome\nNew York City\n", "line 3: `New York City` could be one"),
        ("from,to,note\na,b,\"x\ny\"\nc,d,\"z\ne,f,g\n", "line 4: `c,d,\"z` has a quote"),
        ("a b\x1b[0m\n", "line 1: the label `b\\u{1b}[0m` has a control character"),
        ("source,target\n", "has no edges"),
        (&titled("source,target\n1,2"), "line 121: this looks like a header, past the limit"),
        (&titled("id,from,to\n1,2,3"), "line 121: this looks like a header, past the limit"),
    ];
    are_refused(&plain(), &cases);
}

#[test]
fn a_row_without_the_separator_is_an_edge_between_known_labels() {
    let cases = [("id;from;to\n1;Le Mans;Rome\n2,Rome,Le Mans\n", "Le Mans>Rome Rome>Le Mans", "")];
    have_moves(&plain(), &cases);
}
