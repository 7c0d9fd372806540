//! `hoptable export`

use std::path::PathBuf;

use super::options::{TableArgs, one_of};
use super::progress::with_bar;
use crate::shared::Result;
use hoptable::export::{Export, Format, parse_sources};

/// Write a table for NumPy, a spreadsheet or a database
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable export primes --format npy -o primes-npy\n  \
    hoptable export dslr --format csv --sources 0,1 -o -")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// What to write
    #[arg(long, value_parser = one_of(&Format::ALL[..], Format::name))]
    format: Format,
    /// A folder for npy; otherwise a file, or - for standard output
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Write only the rows of these sources, in this order
    #[arg(long, value_name = "A,B,...")]
    sources: Option<String>,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let location = args.table.locate()?;
    let table = &location.open()?;
    let sources = args.sources.as_deref().map(|list| parse_sources(table, list)).transpose()?;
    args.table.common.on_pool(|| {
        with_bar("exporting", |progress| {
            let export = Export {
                table,
                table_path: location.path(),
                sources,
                replace: args.force,
                progress: &progress,
            };
            export.write(args.format, &args.output)
        })
    })
}
