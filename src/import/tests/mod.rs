//! Small files of each format, with the right graph or the right refusal.

mod advice;
mod attributed;
mod columns;
mod limits;
mod numbered;
mod properties;
mod rows;
mod words;

use crate::Graph;
use crate::error::Result;
use crate::import::{EdgeList, Imported, InputFormat};
use crate::testing::input;
use crate::text::Input;

/// By state, in the order of the labels: its label, and each of its moves as `source>target` with
/// any `:name` and `=weight`.
fn by_state(graph: &Graph) -> impl Iterator<Item = (String, Vec<String>)> {
    let label = |state| graph.label(state).unwrap().to_string();
    graph.states().map(move |from| {
        let moves = graph.successors(from).unwrap().map(|step| {
            let mut text = format!("{}>{}", label(from), label(step.to));
            text.extend(step.name.map(|name| format!(":{name}")));
            text.extend(graph.is_weighted().then(|| format!("={}", step.weight)));
            text
        });
        (label(from), moves.collect())
    })
}

fn moves_of(graph: &Graph) -> Vec<String> {
    by_state(graph).flat_map(|(_, moves)| moves).collect()
}

/// As `moves_of`, with the label of each state that no move leaves.
fn moves_and_ends(graph: &Graph) -> Vec<String> {
    by_state(graph)
        .flat_map(|(label, moves)| if moves.is_empty() { vec![label] } else { moves })
        .collect()
}

/// Reads `text` whole, and again in small pieces with Windows' line ends, which must not matter.
fn read(list: &EdgeList, text: &str) -> Result<Imported> {
    let whole = list.read(input(text.as_bytes(), usize::MAX));
    let cut = list.read(input(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes(), 3));
    let summary =
        |read: &Result<Imported>| read.as_ref().ok().map(|read| moves_and_ends(&read.graph));
    assert_eq!(summary(&whole), summary(&cut), "{text:?}");
    whole
}

/// Holds what `describe` makes of each file's graph, and its report with a `!` before each warning,
/// against what is expected.
#[track_caller]
fn are_read_as(describe: fn(&Graph) -> Vec<String>, list: &EdgeList, cases: &[(&str, &str, &str)]) {
    let failure = |&(text, expected, said): &(&str, &str, &str)| {
        let Imported { graph, report } = match read(list, text) {
            Ok(read) => read,
            Err(error) => return Some(format!("{text:?}: {error}")),
        };
        let warnings = report
            .warnings
            .iter()
            .map(|warning| format!(" !line {}: {}", warning.line.unwrap(), warning.message));
        let (found, report) =
            (describe(&graph).join(" "), report.to_string() + &warnings.collect::<String>());
        let holds = found == expected
            && report.contains(said)
            && report.contains('!') == said.contains('!');
        (!holds).then(|| format!("{text:?}: {found}: {report}"))
    };
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[track_caller]
fn are_read(list: &EdgeList, cases: &[(&str, &str, &str)]) {
    are_read_as(moves_and_ends, list, cases);
}

#[track_caller]
fn have_moves(list: &EdgeList, cases: &[(&str, &str, &str)]) {
    are_read_as(moves_of, list, cases);
}

#[track_caller]
fn are_refused(list: &EdgeList, cases: &[(&str, &str)]) {
    let failure = |&(text, expected): &(&str, &str)| match read(list, text) {
        Err(error) if error.to_string().contains(expected) => None,
        Err(error) => Some(format!("{text:?}: {error}")),
        Ok(read) => Some(format!("{text:?}: {:?}", moves_of(&read.graph))),
    };
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn column(text: &str) -> Option<crate::text::Column> {
    Some(text.parse().unwrap())
}

fn columns(text: &str) -> EdgeList {
    plain().columns(Some(text.parse().unwrap()))
}

fn plain() -> EdgeList {
    EdgeList::new()
}

fn weighted() -> EdgeList {
    EdgeList::new().weighted(true)
}

fn weight(name: &str) -> EdgeList {
    EdgeList::new().weight(column(name))
}

#[test]
fn other_formats_are_refused_by_name() {
    let cases = [
        ("digraph G {\n a -> b\n}\n", "DOT"),
        ("/* a\n note */ // more\nstrict Graph \"my own\"\n{ a -- b }\n", "DOT"),
        ("digraph{a->b;\n}\n", "DOT"),
        ("nodedef>name VARCHAR\na\nedgedef>node1,node2\na,a\n", "GDF"),
        ("1 Mill\n2 Quay\n#\n1 2\n", "TGF"),
        ("1 1\n2 2\n#\n1 2 road\n", "TGF"),
        ("# a\nb\nc\n# b\nc\n", "LGL"),
        ("# 0\n1 2.5\n# 1\n2 1\n", "LGL"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n.@\n", "a grid map"),
        ("NAME : a4\nTYPE : TSP\nDIMENSION : 2\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n", "TSPLIB"),
        ("DL n=2\nformat = edgelist1\ndata:\n1 2\n", "UCINET"),
        ("dl\nN = 2\nDATA:\n0 1\n1 0\n", "UCINET"),
        ("LINESTRING (0 0, 1 1)\nLINESTRING (1 1, 2 0)\n", "WKT"),
        ("WKT,name\n\"MULTILINESTRING ((0 0,1 1))\",High St\n", "WKT"),
        (
            "<?xml version='1.0'?>\n<network><nodes><node id='1'/></nodes><links/></network>",
            "MATSim",
        ),
        ("<!DOCTYPE html>\n<html>", "HTML"),
        ("{\"source\": 1, \"target\": 2}\n{\"source\": 2, \"target\": 3}\n", "JSON"),
        ("{\"nodes\": [{\"id\": 1}], \"adjacency\": [[]]}", "JSON"),
        ("[[0, 1], [1, 2]]", "JSON"),
        ("PK\x03\x04\0e.txt", "zip archive"),
        ("PK\x03\x04\0[Content_Types].xml", "xlsx"),
        ("PAR1\x15\0", "Parquet"),
    ];
    are_refused(&plain(), &cases);
    are_refused(&plain().adjacency(true), &cases[..9]);
}

#[test]
fn rows_that_resemble_another_format_are_rows() {
    let cases = [
        ("graph tree {}\n", "graph>tree tree", ""),
        ("graph [x]\n", "[x] graph>[x]", ""),
        ("<a> [[b]]\n", "<a>>[[b]] [[b]]", ""),
        ("c d\np edge\n", "c>d d edge p>edge", ""),
        ("1 2\n2 3\n3 1\n#\n1 3\n", "1>2 1>3 2>3 3>1", ""),
        ("# north\n1 2\n# south\n2 3\n", "1>2 2>3 3", ""),
        ("from,to,note\n0,1,0\n1,0,0\n1,2,0\n", "0>1 1>0 1>2 2", ""),
        ("a b 1\nb 2 1\n", "2 a>b b>2", ""),
        ("dl uk\nuk nl\n", "dl>uk nl uk>nl", ""),
        (",0,1\n0,5,6\n1,6,7\n", "5>6 6>7 7", ""),
    ];
    are_read(&plain(), &cases);
    are_read(&plain().ignore_weights(true), &[("a b 1.5\nb c 2\n", "a>b b>c c", "")]);
    are_read(&plain().adjacency(true), &[("a b c\nb c\nc\n", "a>b a>c b>c c", "")]);
}

#[test]
fn a_declared_format_is_never_read_as_another() {
    for list in [plain().input_format(InputFormat::Rows), plain().adjacency(true)] {
        are_refused(&list, &[("p tw 2 1\n1 2\n", "a PACE graph, with a layout of its own")]);
    }
    are_refused(&plain().node_label("name".to_owned()), &[("1 2\n", "an attribute of its nodes")]);
}

#[test]
fn a_weight_is_taken_only_when_asked_and_refused_by_its_line() {
    let arcs = |weights: &[&str]| {
        let lines = weights.iter().zip(2..).map(|(weight, to)| format!("a 1 {to} {weight}\n"));
        format!("p sp 3 2\n{}", lines.collect::<String>())
    };
    let cases = [
        (&*arcs(&["0.10", "1e3"]), "1>2=0.1 1>3=1000 2 3", "weighted, with 1 decimal"),
        (&arcs(&["inf", "0"]), "1>3=0 2 3", ""),
        (&arcs(&["1,500", "2,25"]), "1>2=1.5 1>3=2.25 2 3", ""),
        (&arcs(&["1.500", "2"]), "1>2=1.5 1>3=2 2 3", ""),
    ];
    are_read(&weighted(), &cases);
    let rounded = (&*arcs(&["1.25", "2.5"]), "1>2=1.3 1>3=2.5 2 3", "1 move rounded to 1 decimal");
    are_read(&weight("4").decimals(1), &[rounded]);
    let refused = [
        (&*arcs(&["1", "-2"]), "line 3: the weight `-2` is negative"),
        (&arcs(&["1", "NaN"]), "line 3: the weight `NaN` is not a number"),
        (&arcs(&["1", "1,234.5"]), "line 3: the weight `1,234.5` is not a number"),
        (&arcs(&["1", ""]), "line 3: this edge has no weight"),
        (&arcs(&["1,500", "2"]), "line 2: `1,500` could stand for more than one"),
        (&arcs(&["1,500", "2.5"]), "line 2: `1,500` could stand for more than one"),
        (&arcs(&["2,5", "1.500"]), "line 3: `1.500` could stand for more than one"),
        (&arcs(&["1", "1e18"]), "overflow"),
        ("p tw 2 1\n1 2\n", "has no weights"),
    ];
    are_refused(&weighted(), &refused);
    are_refused(&weight("3"), &[(&arcs(&["1", "2"]), "no such column")]);
    are_refused(&plain(), &[(&arcs(&["1.0", "2"]), "line 3: `2` is a weight other than 1")]);
}

#[test]
fn a_graph_is_named_after_its_file() {
    let long = "é".repeat(99);
    let cases = [
        ("maps/london.connections.csv.gz", "london.connections"),
        ("out.dolphins", "dolphins"),
        ("out.txt", "out"),
        (".roads", ".roads"),
        (" a\u{1b}b .txt", "a b"),
        (&long, &long[..128]),
        ("", "graph"),
    ];
    for (file, name) in cases {
        assert_eq!(plain().read(Input::new(file, &b"a b\n"[..])).unwrap().graph.name(), name);
    }
}
