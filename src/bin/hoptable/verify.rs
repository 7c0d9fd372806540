//! `hoptable verify`

use super::options::TableArgs;
use super::progress::with_bar;
use crate::shared::Result;
use crate::shared::exit::print;
use hoptable::message::shown;
use hoptable::survey::proof::prove;

/// Check every checksum of a table
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hoptable verify dslr --deep")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Also prove each distance and predecessor from the table's own moves
    #[arg(long)]
    deep: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let location = args.table.locate()?;
    let table = location.open()?;
    let finding = args.table.common.on_pool(|| {
        table.verify()?;
        if !args.deep {
            return Ok("every checksum matches");
        }
        with_bar("proving", |progress| prove(&table, &progress))?;
        Ok("every checksum matches, and every distance and predecessor is right")
    })?;
    print(format!("{}: ok: {finding}\n", shown(location.path())))
}
