//! `hoptable plot`

use std::path::PathBuf;

use hoptable::generate::OutputFile;
use hoptable::survey::Plot;

use super::options::TableArgs;
use super::progress::with_bar;
use crate::shared::Result;

/// Draw the distance matrix as a PNG heat map
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hoptable plot dslr -o dslr.png")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Replace a file that is already there
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let location = args.table.locate()?;
    let table = location.open()?;
    OutputFile::check_distinct(&args.output, location.path())?;
    OutputFile::check(&args.output, args.force)?;
    args.table.common.on_pool(|| {
        with_bar("plotting", |progress| Plot::of(&table, &progress)?.save(&args.output, args.force))
    })
}
