//! `hoptable cases`

use std::path::PathBuf;

use super::export::EndArgs;
use super::options::{Common, Rules, Subject, SubjectArgs};
use crate::shared::place::TableLocation;
use crate::shared::{Result, stdio};
use hoptable::Weight;
use hoptable::judge::Cases;
use hoptable::list::Labelled;

/// Write a judge's input: a count line, then pairs or scrambles
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable cases dslr -n 1000 --seed 7 --no-equal\n  \
    hoptable cases dslr -n 100 --hardest --unique\n  hoptable cases dslr -n 10 --against mistaken.hop\n  \
    hoptable cases --edges maze.csv -n 20 --hardest")]
pub(super) struct Args {
    /// How many pairs
    #[arg(short = 'n', long)]
    count: u64,
    /// The same seed gives the same pairs, on every machine and in every release
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only pairs at this distance, which with weights is their sum; none repeats until all are used
    #[arg(long, value_name = "D")]
    distance: Option<Weight>,
    /// Distinct pairs that have a path, farthest first
    #[arg(long, conflicts_with = "distance")]
    hardest: bool,
    /// Only pairs of two different states
    #[arg(long)]
    no_equal: bool,
    /// Only pairs that have exactly one shortest answer, so that a plain diff can judge them
    #[arg(long)]
    unique: bool,
    /// Only pairs whose distance differs in this table, such as that of a mistaken rule
    #[arg(long, value_name = "TABLE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    ends: EndArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let common = &args.subject.common;
    if args.subject.rules.path().is_none() {
        provide(&args.subject.locate()?, common)?;
    }
    let subject = args.subject.open()?;
    let open = |name| {
        let place = TableLocation::find(name, common.dir.as_deref())?;
        provide(&place, common).and_then(|()| place.open())
    };
    let against = args.against.as_ref().map(open).transpose()?;
    let mut cases =
        Cases::new(args.count).seed(args.seed).no_equal(args.no_equal).unique(args.unique);
    if args.hardest {
        cases = cases.hardest();
    }
    if let Some(distance) = args.distance {
        cases = cases.distance(distance);
    }
    if let Some(other) = &against {
        cases = cases.against(other);
    }
    common.on_pool(|| match subject {
        Subject::Table(table, _) => {
            Ok(limit(cases, &*table, args)?.write(&*table, stdio::stdout())?)
        }
        Subject::Rules(Rules::Permutations(puzzle)) => {
            let table = common.build(&puzzle)?;
            Ok(limit(cases, &table, args)?.write(&table, stdio::stdout())?)
        }
        Subject::Rules(Rules::Graph(graph)) => {
            Ok(limit(cases, &*graph, args)?.write_from_graph(graph, stdio::stdout())?)
        }
    })
}

/// Generates the table at `place` if it is a small built-in one that is not there.
fn provide(place: &TableLocation, common: &Common) -> Result<()> {
    let missing = place.built_in().filter(|it| it.is_modest() && !it.path().exists());
    missing.map_or(Ok(()), |built_in| common.generate(built_in, None))
}

/// Limits `cases` to the sources and the targets that were asked for.
fn limit<'a>(mut cases: Cases<'a>, known: &impl Labelled, args: &Args) -> Result<Cases<'a>> {
    let [sources, targets] = args.ends.states(known)?;
    if let Some(states) = sources {
        cases = cases.sources(states);
    }
    if let Some(states) = targets {
        cases = cases.targets(states);
    }
    Ok(cases)
}
