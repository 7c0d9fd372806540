//! What must hold for any bytes given as an edge list or a word list.

use super::{bytes_of, input};
use crate::error::Result;
use crate::import::{EdgeList, Imported, LabelType, WordList};
use crate::text::Input;
use crate::{Graph, Table};

/// A declared size makes states from nothing, so only small graphs are solved.
const SOLVED_STATES: usize = 64;

/// Panics unless `data` gives the same graph and report however it is cut, or the same clean
/// message. Its first three bytes choose the options and the cuts.
pub fn exercise_import(data: &[u8]) {
    let &[flags, choices, piece, ref text @ ..] = data else { return };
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
        .adjacency(flag(2) && flag(3))
        .header(header)
        .labels(labels)
        .columns(columns)
        .whole_table(true);
    let words = WordList::new().header(header).length(flag(0).then_some(2)).whole_table(true);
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
            assert!(
                error.is_bad_input() && !matches!(error.cause(), crate::Error::Invalid(_)),
                "{error}"
            );
            (vec![error.to_string()], None)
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
