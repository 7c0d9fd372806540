//! `hoptable cases`

use std::io;

use super::options::TableArgs;
use crate::shared::Result;
use hoptable::judge::cases::{self, Choice};

/// Write a judge's input: a count line, then pairs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hoptable cases dslr -n 1000 --seed 7\n  hoptable cases dslr -n 100 --hardest"
)]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// How many pairs
    #[arg(short = 'n', long)]
    count: u64,
    /// The same seed gives the same pairs, on every machine and in every release
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only pairs at this distance; none repeats until all are used
    #[arg(long, value_name = "D")]
    distance: Option<u64>,
    /// Distinct pairs, farthest first
    #[arg(long, conflicts_with = "distance")]
    hardest: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let table = args.table.locate()?.open()?;
    let choice = if args.hardest {
        Choice::Hardest
    } else {
        args.distance.map_or(Choice::Random, Choice::AtDistance)
    };
    args.table
        .common
        .on_pool(|| Ok(cases::write(&table, choice, args.count, args.seed, io::stdout())?))
}
