//! The options that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::shared::request::parse_threads;
use crate::shared::{Failure, Result};
use hoptable::store::Location;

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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build();
        let failed = |error| Failure::Io {
            action: "start threads (--threads asks for fewer)".into(),
            source: std::io::Error::other(error),
        };
        pool.map_err(failed)?.install(work)
    }
}

#[derive(clap::Args)]
pub(super) struct TableArgs {
    /// primes, dslr, primes-1 to primes-6, dslr-1 to dslr-5, or a table's file
    table: PathBuf,
    #[command(flatten)]
    pub common: Common,
}

impl TableArgs {
    pub(super) fn locate(&self) -> Result<Location> {
        Ok(Location::find(&self.table, self.common.dir.as_deref())?)
    }
}

pub(super) fn say_rebuilding(error: &hoptable::Error) {
    if let hoptable::Error::Damaged { table, damage, .. } = error {
        crate::shared::exit::say(format_args!("{table}: {damage}; rebuilding it"));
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
