//! What an import settled about its file, and what it found doubtful there.

use std::fmt;
use std::path::Path;

use crate::graph::Graph;
use crate::message::{counted, grouped, quoted, shown};

/// Columns to name in a report's line. A wide sheet has hundreds.
const SHOWN_COLUMNS: usize = 12;

/// A graph, and how its file was read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Imported {
    /// The graph, called `edges` or `words`.
    pub graph: Graph,
    /// How the file was read.
    pub report: Report,
}

/// How a file was read. It displays as one line, without its warnings.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The file's name.
    pub file: String,
    /// Its format.
    pub format: Format,
    /// The line that was read as a header, counted from 1.
    pub header: Option<u64>,
    /// The columns that were used, by name, or with no header by number from 1. For edges they are
    /// the source, the target, and then any others.
    pub used: Vec<String>,
    /// The columns and attributes that were left.
    pub unused: Vec<String>,
    /// Which ways the edges go.
    pub direction: Direction,
    /// What may be a mistake in the file, yet could be read.
    pub warnings: Vec<Warning>,
}

/// The formats that are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An edge on each row, with this separator. A space stands for any run of blanks.
    Edges(char),
    /// Gephi's CSV, whose `Type` column gives each edge its direction.
    Gephi,
    /// A source and then its targets on each line.
    Adjacency,
    /// A Matrix Market coordinate file.
    MatrixMarket,
    /// A network from KONECT.
    Konect,
    /// A bipartite network from KONECT. Its labels are `L1`, `L2` and so on for the left side, and
    /// `R1`, `R2` and so on for the right.
    KonectBipartite,
    /// A DIMACS graph.
    Dimacs,
    /// A word on each line.
    Words,
    /// A hunspell dictionary.
    Hunspell,
}

/// Which ways the edges of a file go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// Each goes from its source to its target.
    Directed,
    /// Each goes both ways.
    Undirected,
    /// Some go both ways, and some do not.
    Mixed,
}

/// A doubt, and where it arose.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The line's number, counted from 1.
    pub line: u64,
    /// What is doubtful there.
    pub doubt: Doubt,
}

/// What may be a mistake in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// The first line was read as an edge, but looks like a contest's `N M`.
    ContestLine,
    /// The first line was read as an edge, but looks like a header.
    MayBeHeader,
    /// The first line was read as a header, but looks like an edge.
    MayBeEdge,
    /// Fields were ignored as weights, but could be the targets of an adjacency list.
    MayBeAdjacency,
    /// What follows a `#` was read as a comment, but could be the end of a label.
    CommentMayBeLabel,
    /// This many entries of a dictionary have more than one word, and were left out.
    Phrases(u64),
    /// A name in the header is also a label.
    HeaderIsLabel(String),
    /// A comment starts with this label.
    CommentIsLabel(String),
    /// This label makes all of them text, though most are numbers.
    NotPlainDigits(String),
    /// Two labels differ only in case, width or a final full stop.
    Twins(String, String),
    /// The file has more or fewer of something than it declares.
    #[non_exhaustive]
    Miscount {
        /// What is counted, in the singular.
        what: &'static str,
        /// How many the file declares.
        declared: u64,
        /// How many it has.
        found: u64,
    },
}

impl Report {
    pub(super) fn new(file: &Path, format: Format) -> Self {
        Self {
            file: shown(file),
            format,
            header: None,
            used: Vec::new(),
            unused: Vec::new(),
            direction: Direction::Undirected,
            warnings: Vec::new(),
        }
    }

    pub(super) fn warn(&mut self, line: u64, doubt: Doubt) {
        self.warnings.push(Warning { line, doubt });
    }

    /// Warns if the count that `line` declares is not the one found.
    pub(super) fn compare(&mut self, line: u64, what: &'static str, declared: u64, found: u64) {
        if declared != found {
            self.warn(line, Doubt::Miscount { what, declared, found });
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "read {} as {}", self.file, self.format)?;
        match (self.header, self.format) {
            (Some(line), _) => write!(f, "; header on line {line}")?,
            (None, Format::Edges(_) | Format::Adjacency | Format::Words) => {
                write!(f, "; no header")?
            }
            _ => {}
        }
        for (heading, columns) in [("used", &self.used), ("left", &self.unused)] {
            let names: Vec<_> = columns.iter().take(SHOWN_COLUMNS).map(quoted).collect();
            if !names.is_empty() {
                let noun = if names.len() == 1 { "column" } else { "columns" };
                write!(f, "; {heading} {noun} {}", names.join(", "))?;
            }
            if columns.len() > names.len() {
                write!(f, " and {} more", columns.len() - names.len())?;
            }
        }
        f.write_str(match (self.format, self.direction) {
            (Format::Words | Format::Hunspell, _) => "",
            (_, Direction::Directed) => "; directed",
            (_, Direction::Undirected) => "; undirected",
            (_, Direction::Mixed) => "; partly directed",
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Edges(' ') => "edges split at blanks",
            Self::Edges('\t') => "edges split at tabs",
            Self::Edges(separator) => return write!(f, "edges split at `{separator}`"),
            Self::Gephi => "Gephi's CSV",
            Self::Adjacency => "an adjacency list",
            Self::MatrixMarket => "a Matrix Market file",
            Self::Konect => "a KONECT network",
            Self::KonectBipartite => {
                "a bipartite KONECT network, with labels such as `L1` and `R1`"
            }
            Self::Dimacs => "a DIMACS graph",
            Self::Words => "a word list",
            Self::Hunspell => "a hunspell dictionary",
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: ", self.line)?;
        match &self.doubt {
            Doubt::ContestLine => {
                write!(f, "this is read as an edge, but looks like a contest's `N M` line")
            }
            Doubt::MayBeHeader => write!(f, "this is read as an edge, but looks like a header"),
            Doubt::MayBeEdge => write!(f, "this is read as a header, but looks like an edge"),
            Doubt::MayBeAdjacency => {
                write!(f, "numbers are ignored as weights, but could be more targets")
            }
            Doubt::CommentMayBeLabel => write!(
                f,
                "what follows `#` is read as a comment; if it is part of a label, quote that"
            ),
            Doubt::Phrases(count) => write!(
                f,
                "this entry is more than one word; all such are left out, {} in all",
                grouped(*count)
            ),
            Doubt::HeaderIsLabel(name) => {
                write!(f, "this is read as a header, but {} is also a label", quoted(name))
            }
            Doubt::CommentIsLabel(label) => write!(
                f,
                "this is read as a comment, but {} is also a label; if it is an edge, quote that",
                quoted(label)
            ),
            Doubt::NotPlainDigits(label) => write!(
                f,
                "{} is not in plain digits, so all labels are text, kept as spelled",
                quoted(label)
            ),
            Doubt::Twins(label, other) => write!(
                f,
                "{} and {} are two states; spell them alike if they are one",
                quoted(label),
                quoted(other)
            ),
            Doubt::Miscount { what, declared, found } => {
                write!(
                    f,
                    "this declares {}, but there are {}",
                    counted(*declared, what),
                    grouped(*found)
                )
            }
        }
    }
}
