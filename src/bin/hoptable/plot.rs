//! `hoptable plot`

use std::path::PathBuf;

use super::options::TableArgs;
use super::progress::with_bar;
use crate::shared::Result;
use hoptable::generate::staged::check_distinct;
use hoptable::survey::plot;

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
    check_distinct(location.path(), &args.output)?;
    args.table.common.on_pool(|| {
        with_bar("plotting", |progress| plot::save(&table, &args.output, args.force, &progress))
    })
}
