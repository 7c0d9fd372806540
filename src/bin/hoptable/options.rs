//! The options that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::graph_args::GraphArgs;
use super::progress::with_bar;
use crate::shared::exit::say;
use crate::shared::place::TableLocation;
use crate::shared::request::parse_threads;
use crate::shared::{Failure, Result};
use hoptable::message::shown;
use hoptable::store::BuiltIn;
use hoptable::{Error, Generator, Graph, Table};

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
    /// primes, dslr, primes-1 to primes-7, dslr-1 to dslr-6, or a table's file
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
    /// primes, dslr, primes-1 to primes-7, dslr-1 to dslr-6, or a table's file; left out with
    /// --edges or --words
    #[arg(required_unless_present = "list", value_hint = clap::ValueHint::FilePath)]
    pub table: Option<std::ffi::OsString>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub graph: GraphArgs,
}

pub(super) enum Subject {
    Table(Box<Table>, PathBuf),
    Graph(Box<Graph>),
}

impl SubjectArgs {
    /// The table if there is one, and otherwise the graph. It generates nothing.
    pub(super) fn open(&self) -> Result<Subject> {
        self.graph.check(false)?;
        if self.table.is_some() && self.graph.path().is_some() {
            return Err(Failure::Usage("give a table, or --edges or --words, but not both".into()));
        }
        if let Some(graph) = self.graph.load()? {
            return Ok(Subject::Graph(graph.into()));
        }
        let place = self.locate()?;
        match place.built_in() {
            Some(built_in) if !place.path().exists() => {
                Ok(Subject::Graph(built_in.puzzle().try_graph()?.into()))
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
