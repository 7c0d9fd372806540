//! `hoptable export`

use std::path::PathBuf;

use hoptable::export::{Column, Dtype, Export, Format};
use hoptable::generate::OutputFile;
use hoptable::list::{Labelled, states_in_lines};
use hoptable::text::Input;
use hoptable::{Error, State};

use super::options::{TableArgs, one_of};
use super::progress::with_bar;
use super::root_args::listed;
use crate::shared::{Failure, Result, stdio};

/// Write a table for NumPy, a spreadsheet or a database
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable export primes --format npy -o primes-npy\n  \
    hoptable export dslr --format npy --dtype auto --only distance -o dslr-npy\n  \
    hoptable export dslr --format csv --targets 0,1 --show moves -o -\n  \
    hoptable export city.hop --format matrix --sources-from zones --targets-from zones -o times.csv")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// What to write
    #[arg(long, value_parser = one_of(Format::ALL, Format::name))]
    format: Format,
    /// A folder for npy; otherwise a file, or - for standard output
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    ends: EndArgs,
    /// Add these columns to CSV
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',', value_parser = one_of(Column::ALL, Column::name))]
    show: Vec<Column>,
    /// Fill a matrix with the sum of this second cost over each path, or add that column to CSV
    #[arg(long, value_name = "COLUMN")]
    along: Option<String>,
    /// What CSV and a matrix have in place of the distance where there is no path [default: nothing]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    no_path: Option<String>,
    /// The type of the distances in npy or parquet; auto is the narrowest that fits [default: int32;
    /// with weights float64, or in parquet int64 if they are whole]
    #[arg(long, value_name = "TYPE", value_parser = one_of(Dtype::ALL, Dtype::name))]
    dtype: Option<Dtype>,
    /// Leave the predecessors out
    #[arg(long, value_name = "WHAT", value_parser = ["distance"])]
    only: Option<String>,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
}

/// The states that pairs may start and end at.
#[derive(clap::Args)]
pub(super) struct EndArgs {
    /// Only the pairs that start at one of these states
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true)]
    sources: Option<String>,
    /// The same, from a file with one state a line
    #[arg(long, value_name = "FILE")]
    sources_from: Option<PathBuf>,
    /// Only the pairs that end at one of these states
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true)]
    targets: Option<String>,
    /// The same, from a file with one state a line
    #[arg(long, value_name = "FILE")]
    targets_from: Option<PathBuf>,
}

impl EndArgs {
    /// The sources and the targets in the order given, each a list's and then a file's.
    pub(super) fn states(&self, known: &impl Labelled) -> Result<[Option<Vec<State>>; 2]> {
        let read = |path| states_in_lines(known, Input::open(path)?);
        let from = self.sources_from.as_ref().map(read).transpose()?;
        // Standard input or a pipe can be read only once.
        let to = match &self.targets_from {
            same if *same == self.sources_from => from.clone(),
            other => other.as_ref().map(read).transpose()?,
        };
        let joined = |flag, list: &Option<String>, lines: Option<Vec<State>>| {
            let named = list.as_ref().map(|list| listed(known, flag, list)).transpose()?;
            Ok::<_, Failure>(
                named.into_iter().chain(lines).reduce(|first, rest| [first, rest].concat()),
            )
        };
        Ok([joined("--sources", &self.sources, from)?, joined("--targets", &self.targets, to)?])
    }
}

pub(super) fn run(args: &Args) -> Result<()> {
    if args.dtype.is_some() && matches!(args.format, Format::Csv | Format::Matrix) {
        return Err(Failure::Usage("CSV has no types; --dtype is for npy and parquet".into()));
    }
    let location = args.table.locate()?;
    let table = location.open()?;
    let mut export =
        Export::new(&table, args.format).columns(args.show.iter().copied()).replace(args.force);
    let lists = [&args.ends.sources_from, &args.ends.targets_from];
    for input in lists.into_iter().flatten().map(PathBuf::as_path).chain([location.path()]) {
        OutputFile::check_distinct(&args.output, input)?;
        export = export.spare(input);
    }
    let [sources, targets] = args.ends.states(&table)?;
    export = sources.into_iter().fold(export, Export::sources);
    export = targets.into_iter().fold(export, Export::targets);
    export = args.dtype.into_iter().fold(export, Export::dtype);
    export = args.along.iter().fold(export, Export::along);
    export = args.no_path.iter().fold(export, Export::no_path);
    if args.only.is_some() {
        export = export.predecessors(false);
    }
    let to_stdout = args.output.as_os_str() == "-" || OutputFile::is_standard_output(&args.output);
    let written = args.table.common.on_pool(|| {
        with_bar("exporting", |progress| {
            let export = export.progress(progress);
            if to_stdout { export.write(stdio::stdout()) } else { export.save(&args.output) }
        })
    });
    let advice =
        |error: &Error| matches!(error, Error::DoesNotFit(_)).then(|| "pass --dtype auto".into());
    written.map_err(|failure| failure.advised(advice))
}
