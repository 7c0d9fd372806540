//! `hoptable verify`

use hoptable::Coverage;
use hoptable::message::shown;
use hoptable::survey::prove;

use super::options::TableArgs;
use super::progress::with_bar;
use crate::shared::Result;
use crate::shared::exit::print;

/// Check every checksum of a table
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hoptable verify dslr --deep")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Also prove each distance and path from the table's own moves
    #[arg(long)]
    deep: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let location = args.table.locate()?;
    let table = location.open()?;
    let mut finding = String::from("every checksum matches");
    if args.deep {
        args.table.common.on_pool(|| with_bar("proving", |progress| prove(&table, &progress)))?;
        let choice = match table.coverage() {
            Coverage::Targets => "first move",
            Coverage::Whole if table.decimals().is_some() => "first move",
            _ => "predecessor",
        };
        finding += &format!(", and every distance and {choice} is right");
    } else {
        args.table.common.on_pool(|| Ok(table.verify()?))?;
    }
    print(format!("{}: ok: {finding}\n", shown(location.path())))
}
