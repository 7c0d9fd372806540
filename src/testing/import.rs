//! What must hold for any bytes given as a graph's file or a word list.

use super::{bytes_of, input};
use crate::error::Result;
use crate::import::{EdgeList, Imported, InputFormat, LabelType, WordList};
use crate::text::Input;
use crate::{Graph, Table};

/// A declared size makes states from nothing, so only small graphs are solved.
const SOLVED_STATES: usize = 64;

/// A file in each format, before and after a gap among its edges. Random bytes would seldom get so
/// far, but in the gap a few of them can make a sound file.
const FRAMES: [(InputFormat, &str, &str); 18] = [
    (InputFormat::Rows, "from;to;weight\n", ""),
    (InputFormat::Adjacency, "a b c\n", ""),
    (InputFormat::Matrix, ",a,b\na,0,1\n", ""),
    (InputFormat::Matrix, "0 1\n", ""),
    (InputFormat::Metis, "3 1 1\n2 5\n", ""),
    (InputFormat::MatrixMarket, "%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n", ""),
    (InputFormat::Konect, "% bip posweighted\n", ""),
    (InputFormat::Dimacs, "p sp 3 1\na ", ""),
    (InputFormat::Pace, "p tw 3 1\n", ""),
    (InputFormat::Tntp, "<NUMBER OF NODES> 3\n~ from to length ;\n", ""),
    (InputFormat::Pajek, "*Vertices 3\n1 a\n*Arcs\n", ""),
    (InputFormat::Pajek, "*Vertices 3 1\n*Matrix\n", ""),
    (
        InputFormat::Gml,
        "graph [ node [ id 1 label \"a\" ] edge [ source 1 target 1 weight ",
        " ] ]",
    ),
    (
        InputFormat::GraphMl,
        "<graphml><key id='w' attr.name='weight'/><graph><node id='a'/>",
        "</graph></graphml>",
    ),
    (
        InputFormat::GraphMl,
        "<graphml><graph><edge source='a' target='b'><data key='weight'>",
        "</data></edge></graph></graphml>",
    ),
    (
        InputFormat::Gexf,
        "<gexf><graph><edges><edge source='a' target='b' weight='",
        "'/></edges></graph></gexf>",
    ),
    (
        InputFormat::Json,
        r#"{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":0,"target":"#,
        "}]}",
    ),
    (InputFormat::Json, r#"{"edges":[{"source":"a","target":[1,2],"weight":"#, "}]}"),
];

/// Panics unless `data` gives the same graph and report however it is cut, or the same clean
/// message. Its first five bytes choose the options, the cuts, and any format to set the rest in.
pub fn exercise_import(data: &[u8]) {
    let &[flags, choices, piece, weights, setting, ref text @ ..] = data else { return };
    let (format, text) = match FRAMES.get(usize::from(setting % 64) / 2) {
        Some(&(format, ..)) if setting % 2 == 1 => (Some(format), text.to_vec()),
        Some(&(format, opening, closing)) => {
            (Some(format), [opening.as_bytes(), text, closing.as_bytes()].concat())
        }
        None => (None, text.to_vec()),
    };
    let (text, weights) = (&text[..], usize::from(weights));
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let choices = usize::from(choices);
    let header = [None, None, Some(true), Some(false)][choices % 4];
    let labels = [None, None, Some(LabelType::Number), Some(LabelType::Text)][choices / 4 % 4];
    let columns =
        ["2,1", "1,3,2", "a,b", "to,3"].get(choices / 16).map(|text| text.parse().unwrap());
    let encoding =
        ["windows-1252", "euc-kr"].get(usize::from(flags >> 5)).map(|name| name.parse().unwrap());
    let edges = EdgeList::new()
        .undirected(flag(0))
        .ignore_weights(flag(1))
        .directed(choices / 16 == 5 && !flag(0))
        .direction((choices / 16 == 6).then(|| "3".parse().unwrap()))
        .reverse_weight((choices / 16 == 7).then(|| "4".parse().unwrap()))
        .along((choices / 16 == 8).then(|| "3".parse().unwrap()))
        .ignore_times(flag(2))
        .adjacency(flag(2) && flag(3))
        .header(header)
        .labels(labels)
        .columns(columns)
        .input_format(format)
        .node_label((setting / 64 == 3).then(|| "label".into()))
        .weighted(weights % 2 == 1)
        .weight(["3", "weight"].get(weights / 2 % 16).map(|text| text.parse().unwrap()))
        .decimals([0, 2, 18].get(weights / 32).copied());
    let words = WordList::new()
        .header(header)
        .length(flag(0).then_some(2))
        .all_words(flag(1))
        .stems(flag(2));
    let read = |input: Input| {
        let input = match encoding {
            Some(encoding) => input.encoding(encoding),
            None => input,
        };
        outcome(if flag(4) && !flag(3) { words.read(input) } else { edges.read(input) })
    };
    let (whole, cut) = (read(input(text, usize::MAX)), read(input(text, 1 + usize::from(piece))));
    // A message may quote a CRLF that lost its LF between two reads.
    assert!(whole == cut || text.contains(&b'\r') && whole.1 == cut.1, "{whole:?} {cut:?}");
}

/// The messages, and the table if it is small.
fn outcome(read: Result<Imported>) -> (Vec<String>, Option<Vec<u8>>) {
    let (messages, table): (Vec<_>, _) = match read {
        Ok(Imported { graph, report }) => {
            let warnings = report.warnings.iter().map(ToString::to_string);
            (warnings.chain([report.to_string()]).collect(), Some(solved(&graph)))
        }
        Err(error) => {
            let crate::Error::BadInput(problems) = &error else {
                assert!(error.is_bad_input(), "{error}");
                return (vec![error.to_string()], None);
            };
            assert!(!problems.is_empty());
            (problems.iter().map(ToString::to_string).collect(), None)
        }
    };
    assert!(!messages.iter().any(|message| message.contains(char::is_control)), "{messages:?}");
    (messages, table)
}

fn solved(graph: &Graph) -> Vec<u8> {
    if graph.states().len() > SOLVED_STATES {
        return Vec::new();
    }
    let bytes = bytes_of(graph);
    Table::from_bytes(bytes.clone()).unwrap().verify().unwrap();
    bytes.to_vec()
}
