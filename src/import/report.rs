//! What an import settled about its file, and what it could not.

use std::fmt;
use std::path::Path;

use crate::error::{Error, Problem, Result};
use crate::graph::Graph;
use crate::limits::MAX_PUZZLE_NAME_BYTES;
use crate::message::{counted, grouped, misleads, shown};
use crate::text::columns::listed;

/// A graph, and how its file was read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Imported {
    /// The graph, named after its file.
    pub graph: Graph,
    /// How the file was read.
    pub report: Report,
}

/// How a file was read. It displays as its summary.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// One line: the format, the header, the columns used and left, the direction and the weights.
    /// If a column of numbers was left, a remedy says how to make it the weight.
    pub summary: Problem,
    /// What may be a slip in the file. The graph is right for the file as it is written.
    pub warnings: Vec<Problem>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

/// What the readers have found out so far.
#[derive(Default)]
pub(super) struct Notes {
    /// The format in words.
    pub format: String,
    /// The other parts of the summary.
    settled: Vec<String>,
    /// The value of the option `weight` for a column of numbers that was left.
    pub unused_weight: Option<String>,
    /// Reading goes on after a question, so that one refusal can list them all.
    pub questions: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

/// A problem on `line`.
pub(super) fn at(line: u64, message: impl Into<String>) -> Problem {
    Problem { line: Some(line), ..Problem::new(message) }
}

/// The question about a network whose edges come and go.
pub(super) fn has_times(line: u64) -> Problem {
    at(line, "this network changes with time, and a table is of one graph")
        .pass("ignore-times", "to count every edge, whenever it exists")
}

impl Notes {
    pub(super) fn say(&mut self, part: impl Into<String>) {
        self.settled.push(part.into());
    }

    pub(super) fn say_header(&mut self, line: Option<u64>) {
        self.say(line.map_or("no header".into(), |line| format!("header on line {line}")));
    }

    /// Says, for example, "left columns `a`, `b`".
    pub(super) fn say_columns(&mut self, what: &str, names: &[impl AsRef<[u8]>]) {
        if !names.is_empty() {
            let plural = if names.len() == 1 { "" } else { "s" };
            self.say(format!("{what}{plural} {}", listed(names)));
        }
    }

    pub(super) fn ask(&mut self, question: Problem) {
        self.questions.push(question);
    }

    /// Holds the count of edges that `line` declares against the one found. With fewer, some are lost.
    pub(super) fn compare_edges(&mut self, line: u64, declared: u64, found: u64) {
        let counts = miscount("edge", declared, found);
        if found < declared {
            self.ask(at(line, format!("{counts}; the file is cut short, or its count is wrong")));
        } else if found > declared {
            self.warnings.push(at(line, format!("{counts}, and all are read")));
        }
    }

    /// The import, or one refusal with every question and then any error that stopped the reading.
    pub(super) fn conclude(mut self, file: &Path, graph: Result<Graph>) -> Result<Imported> {
        let graph = match graph {
            Ok(graph) => Some(graph),
            Err(Error::BadInput(problems)) => {
                self.questions.extend(problems);
                None
            }
            Err(other) => return Err(other),
        };
        for problem in self.questions.iter_mut().chain(&mut self.warnings) {
            problem.file.get_or_insert_with(|| shown(file));
        }
        let Some(graph) = graph.filter(|_| self.questions.is_empty()) else {
            return Err(Error::BadInput(self.questions));
        };
        self.settled.insert(0, format!("read {} as {}", shown(file), self.format));
        let mut summary = Problem::new(self.settled.join("; "));
        if let Some(column) = self.unused_weight {
            summary = summary.set("weight", column, "to use them");
        }
        let report = Report { summary, warnings: self.warnings };
        Ok(Imported { graph: graph.with_name(&name_after(file))?, report })
    }
}

pub(super) fn miscount(noun: &str, declared: u64, found: u64) -> String {
    format!("this declares {}, but the file has {}", counted(declared, noun), grouped(found))
}

/// The name of `file` without its folders and its endings. KONECT's are called `out.NAME`.
fn name_after(file: &Path) -> String {
    let whole = file.file_name().unwrap_or_default().to_string_lossy().replace(misleads, " ");
    let name = whole.strip_suffix(".gz").unwrap_or(&whole);
    let name = match name.rsplit_once('.') {
        Some(("out", network)) if network.len() > 4 => network,
        Some((stem, _)) if !stem.trim().is_empty() => stem,
        _ => name,
    };
    match name[..name.floor_char_boundary(MAX_PUZZLE_NAME_BYTES)].trim() {
        "" => "graph".into(),
        name => name.into(),
    }
}
