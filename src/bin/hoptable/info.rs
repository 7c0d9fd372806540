//! `hoptable info`

use super::options::TableArgs;
use crate::shared::Result;
use crate::shared::exit::print;
use hoptable::survey::info;
use hoptable::survey::summary::Summary;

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
    let summary = args.table.common.on_pool(|| Ok(Summary::of(&table)?))?;
    let describe = if args.json { info::json } else { info::text };
    print(describe(&table, location.path(), &summary))
}
