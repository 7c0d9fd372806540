//! `hoptable generate`

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::options::say_rebuilding;
use super::options::{Common, one_of};
use super::progress::with_bar;
use crate::shared::exit::say;
use crate::shared::{Failure, Result};
use hoptable::Graph;
use hoptable::Puzzle;
use hoptable::generate::staged;
use hoptable::generate::{Engine, Generator};
use hoptable::import::edges::{self, LabelType};
use hoptable::import::words;
use hoptable::message::shown;
use hoptable::message::{counted, size};
use hoptable::store::BuiltIn;
use hoptable::store::upkeep::Found;
use hoptable::text::Input;

/// Solve a puzzle for every pair of states, and write its table
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable generate dslr primes-5\n  \
    hoptable generate --words words.txt --length 4 -o ladder.hop\n  \
    hoptable generate --edges maze.csv --undirected -o maze.hop")]
pub(super) struct Args {
    /// primes, dslr, primes-1 to primes-6 or dslr-1 to dslr-5 [default: primes and dslr]
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<Puzzle>,
    /// Make a word ladder from this list, a word a line
    #[arg(long, value_name = "FILE", requires = "output", conflicts_with_all = ["puzzles", "edges"])]
    words: Option<PathBuf>,
    /// Take only the words of N letters
    #[arg(long, value_name = "N", requires = "words", conflicts_with_all = ["puzzles", "edges"])]
    length: Option<NonZero<usize>>,
    /// Make a puzzle from this edge list, `source target` a line
    #[arg(long, value_name = "FILE", requires = "output", conflicts_with = "puzzles")]
    edges: Option<PathBuf>,
    /// Let each edge go both ways
    #[arg(long, requires = "edges", conflicts_with_all = ["puzzles", "words"])]
    undirected: bool,
    /// Count every edge as one move, whatever its weight
    #[arg(long, requires = "edges", conflicts_with_all = ["puzzles", "words"])]
    ignore_weights: bool,
    /// What the edge list's labels are [default: numbers if all are plain digits]
    #[arg(long, value_name = "KIND", requires = "edges", conflicts_with_all = ["puzzles", "words"])]
    #[arg(value_parser = one_of(&LabelType::ALL[..], LabelType::name))]
    labels: Option<LabelType>,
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
}

pub(super) fn run(args: &Args) -> Result<()> {
    args.common.on_pool(|| match (&args.output, &args.puzzles[..]) {
        (Some(output), _) => to_file(args, output),
        (None, []) => ["primes", "dslr"].iter().try_for_each(|name| built_in(args, name.parse()?)),
        (None, puzzles) => puzzles.iter().try_for_each(|&puzzle| built_in(args, puzzle)),
    })
}

fn to_file(args: &Args, output: &Path) -> Result<()> {
    if let Some(input) = args.words.as_ref().or(args.edges.as_ref()) {
        staged::check_distinct(input, output)?;
    }
    staged::check_destination(output, args.force)?;
    let Args { undirected, ignore_weights, labels, .. } = *args;
    let graph = match (&args.puzzles[..], &args.words, &args.edges) {
        ([puzzle], ..) => puzzle.graph(),
        (_, Some(list), _) => words::read(Input::open(list)?, args.length.map(NonZero::get))?,
        (.., Some(list)) => {
            let options = edges::Options { undirected, ignore_weights, labels };
            edges::read(Input::open(list)?, options, &mut |warning| {
                say(format_args!("warning: {warning}"))
            })?
        }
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
    let place = BuiltIn::new(puzzle, args.common.dir.as_deref())?;
    match if args.force { Found::Nothing } else { place.inspect(true)? } {
        Found::Usable(_) => {
            staged::sweep(&place.path);
            say(format_args!("kept {}: it is sound (--force makes it again)", shown(&place.path)));
            return Ok(());
        }
        Found::Damaged(error) => say_rebuilding(&error),
        Found::Nothing => {}
    }
    let graph = puzzle.graph();
    let bytes = with_bar(graph.name(), |progress| {
        place.generate(&graph, Generator::new().engine(args.engine).progress(progress))
    })?;
    report(&graph, &place.path, bytes);
    Ok(())
}

fn report(graph: &Graph, path: &Path, bytes: u64) {
    let states = counted(graph.states().len() as u64, "state");
    let moves = counted(graph.move_count() as u64, "move");
    say(format_args!("wrote {}: {states}, {moves}, {}", shown(path), size(bytes)));
}
