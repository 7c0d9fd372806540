//! `hoptable info`

use hoptable::survey::Statistics;

use super::describe::Description;
use super::options::TableArgs;
use super::progress::with_bar;
use crate::shared::Result;
use crate::shared::exit::print;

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
    let count = || with_bar("counting", |progress| Statistics::of_table(&table, &progress));
    let statistics = args.table.common.on_pool(count)?;
    let description = Description::of_table(&table, location.path(), &statistics)?;
    print(if args.json { description.json() } else { description.text() })
}
