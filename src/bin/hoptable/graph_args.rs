//! The arguments that name a user's graph: `--words` or `--edges`, and how to read the file.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::options::one_of;
use super::root_args::listed;
use crate::shared::exit::say;
use crate::shared::{Failure, Result, flag};
use hoptable::Graph;
use hoptable::import::{EdgeList, Imported, InputFormat, LabelType, WordList};
use hoptable::list::states_in_lines;
use hoptable::text::{Column, ColumnChoice, Encoding, Input};

/// The group `list` is there when either kind of file is.
#[derive(clap::Args)]
#[command(next_help_heading = "Your own graph")]
#[command(group = clap::ArgGroup::new("list").args(["words", "edges"]))]
pub(super) struct GraphArgs {
    /// Make a word ladder from this list or hunspell dictionary
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Take only the words of N letters
    #[arg(long, value_name = "N")]
    length: Option<NonZero<usize>>,
    /// Keep words with an apostrophe, and those with a capital among lower-case words
    #[arg(long)]
    all_words: bool,
    /// Leave those words out, as is the default
    #[arg(long, conflicts_with = "all_words")]
    plain_words: bool,
    /// Take the stems of a hunspell dictionary for its words
    #[arg(long)]
    stems: bool,
    /// Make a puzzle from this graph: rows of edges, a matrix, GraphML, GML and others
    #[arg(long, value_name = "FILE")]
    edges: Option<PathBuf>,
    /// The format of a file that does not declare its own
    #[arg(long, value_name = "NAME", value_parser = one_of(InputFormat::ALL, InputFormat::name))]
    #[arg(conflicts_with = "adjacency")]
    input_format: Option<InputFormat>,
    /// Let each edge go both ways
    #[arg(long, conflicts_with_all = ["directed", "direction", "reverse_weight"])]
    undirected: bool,
    /// Let each edge go only from its source to its target, whatever the file says
    #[arg(long, conflicts_with_all = ["direction", "reverse_weight"])]
    directed: bool,
    /// The column that says which way each edge goes: 1, yes or FT; -1 or TF; 0, no or B for both
    #[arg(long, value_name = "COLUMN")]
    direction: Option<Column>,
    /// Read each line as a source and then its targets
    #[arg(long, conflicts_with = "columns")]
    adjacency: bool,
    /// The columns or edge attributes to use, by name or by number from 1
    #[arg(long, value_name = "S,T[,MOVE]")]
    columns: Option<ColumnChoice>,
    /// The first row is a header
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// There is no header
    #[arg(long)]
    no_header: bool,
    /// Let each move cost the file's own weight
    #[arg(long)]
    weighted: bool,
    /// Let each move cost this column or edge attribute, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    weight: Option<Column>,
    /// Let each way back cost this column; a negative number, inf or a blank closes it
    #[arg(long, value_name = "COLUMN")]
    reverse_weight: Option<Column>,
    /// Keep this column of each move, for --show along to sum; it may be repeated
    #[arg(long, value_name = "COLUMN")]
    along: Vec<Column>,
    /// Round each weight to N decimals [default: the fewest that hold them]
    #[arg(long, value_name = "N")]
    decimals: Option<u32>,
    /// Count every edge as one move, whatever its weight
    #[arg(long, conflicts_with_all = ["weighted", "weight"])]
    ignore_weights: bool,
    /// Count every edge of a dynamic network, whenever it exists
    #[arg(long)]
    ignore_times: bool,
    /// Let a path start or end at these states, but never pass through them
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true)]
    no_through: Vec<String>,
    /// As --no-through, from a file with a state a line
    #[arg(long, value_name = "FILE")]
    no_through_from: Option<PathBuf>,
    /// The node attribute that names states; `id` is the format's own
    #[arg(long, value_name = "ATTRIBUTE")]
    node_label: Option<String>,
    /// What the edge list's labels are [default: numbers if all are whole numbers]
    #[arg(long, value_name = "KIND", value_parser = one_of(LabelType::ALL, LabelType::name))]
    labels: Option<LabelType>,
    /// The file's encoding, such as windows-1252 or euc-kr [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

impl GraphArgs {
    /// The graph's file, if one is given.
    pub(super) fn path(&self) -> Option<&Path> {
        self.words.as_deref().or(self.edges.as_deref())
    }

    /// Every file that loading the graph reads.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.path().into_iter().chain(self.no_through_from.as_deref())
    }

    /// The value of `--columns`, unless it is an edge list's.
    pub(super) fn query_columns(&self) -> Option<&ColumnChoice> {
        self.columns.as_ref().filter(|_| self.edges.is_none())
    }

    /// Refuses a flag that has no file to apply to. Where the command reads queries, `--columns`
    /// and `--encoding` need none.
    pub(super) fn check(&self, reads_queries: bool) -> Result<()> {
        let (words, edges) = (self.words.is_some(), self.edges.is_some());
        let (for_edges, for_either) = (("--edges", edges), ("--edges or --words", edges || words));
        let for_weights = (
            "--weighted or --weight",
            self.weighted
                || self.weight.is_some()
                || self.reverse_weight.is_some()
                || !self.along.is_empty(),
        );
        let flags = [
            ("--plain-words", self.plain_words, ("--words", words)),
            ("--all-words", self.all_words, ("--words", words)),
            ("--stems", self.stems, ("--words", words)),
            ("--directed", self.directed, for_edges),
            ("--direction", self.direction.is_some(), for_edges),
            ("--reverse-weight", self.reverse_weight.is_some(), for_edges),
            ("--along", !self.along.is_empty(), for_edges),
            ("--ignore-times", self.ignore_times, for_edges),
            ("--no-through", !self.no_through.is_empty(), for_either),
            ("--no-through-from", self.no_through_from.is_some(), for_either),
            ("--input-format", self.input_format.is_some(), for_edges),
            ("--weighted", self.weighted, for_edges),
            ("--weight", self.weight.is_some(), for_edges),
            ("--decimals", self.decimals.is_some(), for_weights),
            ("--node-label", self.node_label.is_some(), for_edges),
            ("--length", self.length.is_some(), ("--words", words)),
            ("--undirected", self.undirected, for_edges),
            ("--adjacency", self.adjacency, for_edges),
            ("--columns", self.columns.is_some() && !reads_queries, for_edges),
            ("--header", self.header, for_either),
            ("--no-header", self.no_header, for_either),
            ("--ignore-weights", self.ignore_weights, for_edges),
            ("--labels", self.labels.is_some(), for_edges),
            ("--encoding", self.encoding.is_some() && !reads_queries, for_either),
        ];
        match flags.into_iter().find(|&(_, given, (_, met))| given && !met) {
            Some((flag, _, (needed, _))) => {
                Err(Failure::Usage(format!("{flag} goes with {needed}")))
            }
            None => Ok(()),
        }
    }

    /// Reads the graph, if one is given, and says how.
    pub(super) fn load(&self) -> Result<Option<Graph>> {
        self.load_noting(&mut |line| say(line))
    }

    /// As `load`, but gives `note` each line that it would say.
    pub(super) fn load_noting(&self, note: &mut dyn FnMut(String)) -> Result<Option<Graph>> {
        let Some(path) = self.path() else { return Ok(None) };
        let Imported { graph, report, .. } = self.read(self.open(path)?)?;
        note(report.summary.spelled(flag));
        report
            .warnings
            .iter()
            .for_each(|warning| note(format!("warning: {}", warning.spelled(flag))));
        self.add_zones(graph).map(Some)
    }

    fn open(&self, path: &Path) -> Result<Input<'static>> {
        Ok(self.encoding.into_iter().fold(Input::open(path)?, Input::encoding))
    }

    fn add_zones(&self, graph: Graph) -> Result<Graph> {
        let mut zones: Vec<_> = graph.zones().collect();
        for list in &self.no_through {
            zones.extend(listed(&graph, "--no-through", list)?);
        }
        if let Some(path) = &self.no_through_from {
            // Standard input may have been used up by the graph.
            match states_in_lines(&graph, self.open(path)?)? {
                none if none.is_empty() => {
                    return Err(Failure::Usage(
                        "the file of --no-through-from names no state".into(),
                    ));
                }
                more => zones.extend(more),
            }
        }
        Ok(graph.with_zones(zones)?)
    }

    fn read(&self, input: Input) -> Result<Imported, hoptable::Error> {
        let header = (self.header || self.no_header).then_some(self.header);
        if self.words.is_some() {
            let list = WordList::new().length(self.length.map(NonZero::get));
            return list.all_words(self.all_words).stems(self.stems).header(header).read(input);
        }
        EdgeList::new()
            .undirected(self.undirected)
            .directed(self.directed)
            .direction(self.direction.clone())
            .reverse_weight(self.reverse_weight.clone())
            .along(self.along.iter().cloned())
            .ignore_times(self.ignore_times)
            .adjacency(self.adjacency)
            .columns(self.columns.clone())
            .header(header)
            .ignore_weights(self.ignore_weights)
            .weighted(self.weighted)
            .weight(self.weight.clone())
            .decimals(self.decimals)
            .input_format(self.input_format)
            .node_label(self.node_label.clone())
            .labels(self.labels)
            .read(input)
    }
}
