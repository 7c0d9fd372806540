//! `hoptable info`

use super::exit::print;
use super::options::TableArgs;
use crate::error::Result;
use crate::survey::info;
use crate::survey::summary::Summary;

/// Describe a table and its distances
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hoptable info dslr --json")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let location = args.table.locate()?;
    let table = location.open()?;
    let summary = args.table.common.on_pool(|| Summary::of(&table))?;
    let describe = if args.json { info::json } else { info::text };
    print(describe(&table, location.path(), &summary))
}
