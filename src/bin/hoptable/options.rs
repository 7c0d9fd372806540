//! The options that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::graph_args::GraphArgs;
use super::progress::with_bar;
use super::puzzle_args::PuzzleArgs;
use crate::shared::exit::say;
use crate::shared::place::TableLocation;
use crate::shared::request::parse_threads;
use crate::shared::{Failure, Result};
use hoptable::message::shown;
use hoptable::permutation::PermutationPuzzle;
use hoptable::store::BuiltIn;
use hoptable::{Error, Generator, Graph, Puzzle, Table};

pub(super) const NOT_BOTH: &str = "give a table, or --edges, --words or --puzzle, but not both";

#[derive(clap::Args)]
pub(super) struct Common {
    /// The folder of built-in tables [default: $HOPTABLE_DIR, else the user's cache]
    #[arg(long, display_order = 100, value_hint = clap::ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    /// Threads to use [default: one for each core]
    #[arg(long, display_order = 100, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<usize>,
}

impl Common {
    /// Runs `work` on a pool of the threads asked for.
    pub(super) fn on_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.pool().build().map_err(no_threads)?.install(work)
    }

    /// Generates a built-in table that is needed, and says why: it is missing, or has `damage`.
    pub(super) fn generate(&self, built_in: &BuiltIn, damage: Option<&Error>) -> Result<()> {
        match damage {
            Some(error) => say_damaged(error, "rebuilding it"),
            None => say(format_args!("generating {}", shown(built_in.path()))),
        }
        let generate = |progress| built_in.generate(Generator::new().progress(progress));
        self.on_pool(|| with_bar(&built_in.puzzle().to_string(), generate)).map(drop)
    }

    /// The table of `puzzle`, in memory.
    pub(super) fn build(&self, puzzle: &PermutationPuzzle) -> Result<Table> {
        let bytes = self.on_pool(|| with_bar(puzzle.name(), |progress| puzzle.build(&progress)))?;
        Ok(Table::from_bytes(bytes)?)
    }

    /// Gives rayon's own pool the threads asked for, for work that comes from other threads.
    pub(super) fn start_global_pool(&self) -> Result<()> {
        self.pool().build_global().map_err(no_threads)
    }

    fn pool(&self) -> rayon::ThreadPoolBuilder {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0))
    }
}

fn no_threads(error: rayon::ThreadPoolBuildError) -> Failure {
    Failure::io("start threads (--threads asks for fewer)")(std::io::Error::other(error))
}

#[derive(clap::Args)]
pub(super) struct TableArgs {
    /// A built-in puzzle, such as primes, dslr-5 or 2x2x2, or a table's file
    table: PathBuf,
    #[command(flatten)]
    pub common: Common,
}

impl TableArgs {
    pub(super) fn locate(&self) -> Result<TableLocation> {
        TableLocation::find(&self.table, self.common.dir.as_deref())
    }
}

/// TABLE or GRAPH, for the commands that can do without a table. Flatten it after other options.
#[derive(clap::Args)]
pub(super) struct SubjectArgs {
    /// A built-in puzzle, such as primes, dslr-5 or 2x2x2, or a table's file; left out with
    /// --edges, --words or --puzzle
    #[arg(required_unless_present_any = ["list", "puzzle"], value_hint = clap::ValueHint::FilePath)]
    pub table: Option<std::ffi::OsString>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub rules: RulesArgs,
}

/// A table, or the rules of a puzzle that has none.
pub(super) enum Subject {
    Table(Box<Table>, PathBuf),
    Rules(Rules),
}

pub(super) enum Rules {
    Graph(Box<Graph>),
    Permutations(Box<PermutationPuzzle>),
}

impl Rules {
    pub(super) fn built_in(puzzle: Puzzle) -> Result<Self> {
        Ok(match puzzle.permutations().transpose()? {
            Some(puzzle) => Self::Permutations(puzzle.into()),
            None => Self::Graph(puzzle.try_graph()?.into()),
        })
    }
}

/// The options that give a user's own graph or puzzle.
#[derive(clap::Args)]
pub(super) struct RulesArgs {
    #[command(flatten)]
    pub graph: GraphArgs,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

impl RulesArgs {
    /// The file of the graph or the puzzle, if one is given.
    pub(super) fn path(&self) -> Option<&Path> {
        self.graph.path().or(self.puzzle.path())
    }

    /// All the files that it reads.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.graph.inputs().chain(self.puzzle.inputs())
    }

    /// Reads the rules, if any are given, and says how. A puzzle takes `name`.
    pub(super) fn load(&self, name: Option<&str>) -> Result<Option<Rules>> {
        let puzzle = self.puzzle.load(name)?.map(|puzzle| Rules::Permutations(puzzle.into()));
        Ok(self.graph.load()?.map(|graph| Rules::Graph(graph.into())).or(puzzle))
    }
}

impl SubjectArgs {
    /// The table if there is one, and otherwise the rules. It generates nothing.
    pub(super) fn open(&self) -> Result<Subject> {
        self.rules.graph.check(false)?;
        if self.table.is_some() && self.rules.path().is_some() {
            return Err(Failure::Usage(NOT_BOTH.into()));
        }
        if let Some(rules) = self.rules.load(None)? {
            return Ok(Subject::Rules(rules));
        }
        let place = self.locate()?;
        match place.built_in() {
            Some(built_in) if !place.path().exists() => {
                Rules::built_in(built_in.puzzle()).map(Subject::Rules)
            }
            _ => Ok(Subject::Table(place.open()?.into(), place.path().into())),
        }
    }

    /// Where TABLE leads, if no graph is given.
    pub(super) fn locate(&self) -> Result<TableLocation> {
        TableLocation::find(self.table.as_deref().unwrap_or_default(), self.common.dir.as_deref())
    }
}

/// Says what damage `error` is, and what is being done about it.
pub(super) fn say_damaged(error: &Error, remedy: &str) {
    if let Error::Damaged { table, damage, .. } = error {
        say(format_args!("{table}: {damage}; {remedy}"));
    }
}

/// Parses one of `all` by its name, and lists the names in help and completions.
pub(super) fn one_of<T>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |text| {
        all.iter().copied().find(|&choice| name(choice) == text).ok_or("no such value")
    })
}
