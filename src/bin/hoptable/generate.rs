//! `hoptable generate`

use std::path::{Path, PathBuf};

use super::graph_args::GraphArgs;
use super::options::say_damaged;
use super::options::{Common, one_of};
use super::progress::with_bar;
use crate::shared::exit::say;
use crate::shared::place::Place;
use crate::shared::{Failure, Result};
use hoptable::Graph;
use hoptable::Puzzle;
use hoptable::generate::OutputFile;
use hoptable::generate::{Engine, Generator};
use hoptable::message::shown;
use hoptable::message::{counted, size};
use hoptable::store::Found;

/// Solve a puzzle for every pair of states, and write its table
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable generate dslr primes-5\n  \
    hoptable generate --words words.txt --length 4 -o ladder.hop\n  \
    hoptable generate --edges maze.csv --undirected -o maze.hop")]
pub(super) struct Args {
    /// primes, dslr, primes-1 to primes-6 or dslr-1 to dslr-5 [default: primes and dslr]
    #[arg(value_name = "PUZZLE", conflicts_with = "list")]
    puzzles: Vec<Puzzle>,
    /// Write the table here, not in the folder of built-in tables
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace a file that is already there
    #[arg(long)]
    force: bool,
    /// How to search; all give the same bytes
    #[arg(long, default_value = "auto", value_parser = one_of(&Engine::ALL[..], Engine::name))]
    engine: Engine,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    graph: GraphArgs,
}

pub(super) fn run(args: &Args) -> Result<()> {
    args.graph.check(false)?;
    args.common.on_pool(|| match (&args.output, &args.puzzles[..]) {
        (Some(output), _) => to_file(args, output),
        _ if args.graph.path().is_some() => {
            Err(Failure::Usage("name the table's file with -o".into()))
        }
        (None, []) => ["primes", "dslr"].iter().try_for_each(|name| built_in(args, name.parse()?)),
        (None, puzzles) => puzzles.iter().try_for_each(|&puzzle| built_in(args, puzzle)),
    })
}

fn to_file(args: &Args, output: &Path) -> Result<()> {
    if let Some(input) = args.graph.path() {
        OutputFile::check_distinct(output, input)?;
    }
    OutputFile::check(output, args.force)?;
    let graph = match (&args.puzzles[..], args.graph.load(true)?) {
        ([puzzle], _) => puzzle.graph(),
        (_, Some(graph)) => graph,
        _ => {
            return Err(Failure::Usage(
                "-o takes one table; name one puzzle, --words or --edges".into(),
            ));
        }
    };
    let generator = Generator::new().engine(args.engine).replace(args.force);
    let bytes =
        with_bar(graph.name(), |progress| generator.progress(progress).save(&graph, output))?;
    report(&graph, output, bytes);
    Ok(())
}

fn built_in(args: &Args, puzzle: Puzzle) -> Result<()> {
    let name = puzzle.to_string();
    let place = Place::find(&name, args.common.dir.as_deref())?;
    let Some(built_in) = place.built_in() else { unreachable!("{name} is a puzzle's name") };
    let found = if args.force { Ok(Found::Nothing) } else { built_in.inspect(true) };
    match found.map_err(|error| place.advise(error))? {
        Found::Usable(_) => {
            OutputFile::sweep(place.path());
            say(format_args!("kept {}: it is sound (--force makes it again)", shown(place.path())));
            return Ok(());
        }
        Found::Damaged(error) => say_damaged(&error, "rebuilding it"),
        Found::Nothing => {}
    }
    let generator = Generator::new().engine(args.engine);
    let (graph, bytes) = with_bar(&name, |bar| built_in.generate(generator.progress(bar)))?;
    report(&graph, place.path(), bytes);
    Ok(())
}

fn report(graph: &Graph, path: &Path, bytes: u64) {
    let states = counted(graph.states().len() as u64, "state");
    let moves = counted(graph.move_count() as u64, "move");
    say(format_args!("wrote {}: {states}, {moves}, {}", shown(path), size(bytes)));
}
