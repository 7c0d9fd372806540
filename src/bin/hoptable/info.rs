//! `hoptable info`

use std::fmt::Write;

use hoptable::message::misleads;
use hoptable::survey::Facts;

use super::options::{Rules, Subject, SubjectArgs};
use super::progress::with_bar;
use crate::shared::Result;
use crate::shared::exit::print;

/// Describe the distances of a table, or of a graph that has none
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable info dslr --json\n  \
    hoptable info --edges maze.csv --undirected")]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let subject = args.subject.open()?;
    let mut facts = args.subject.common.on_pool(|| match &subject {
        Subject::Table(table, _) => with_bar("counting", |bar| Facts::of(&**table, &bar)),
        Subject::Rules(Rules::Permutations(puzzle)) => {
            with_bar("searching", |bar| Facts::of_puzzle(puzzle, &bar))
        }
        Subject::Rules(Rules::Graph(graph)) => {
            with_bar("searching", |bar| Facts::of_graph(graph, &bar))
        }
    })?;
    if let Subject::Table(_, path) = &subject {
        facts.path = Some(path.to_string_lossy().into());
    }
    print(if args.json {
        harmless(&serde_json::json!(facts).to_string()) + "\n"
    } else {
        facts.to_string()
    })
}

/// The same JSON, with an escape for each letter that a terminal would act on or hide.
fn harmless(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for letter in json.chars() {
        if misleads(letter) {
            for unit in letter.encode_utf16(&mut [0; 2]) {
                let _ = write!(text, "\\u{unit:04x}");
            }
        } else {
            text.push(letter);
        }
    }
    text
}
