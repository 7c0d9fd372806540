//! `hoptable generate`

use std::path::{Path, PathBuf};

use super::exit::say;
use super::options::{Common, one_of};
use super::progress::with_bar;
use crate::error::{Error, Result, shown};
use crate::generator::{Engine, Generator};
use crate::graph::Graph;
use crate::message::{counted, size};
use crate::puzzle::Puzzle;
use crate::staged;
use crate::store::BuiltIn;
use crate::store::upkeep::Found;

/// Solve a puzzle for every pair of states, and write its table
#[derive(clap::Args)]
pub(super) struct Args {
    /// primes, dslr, primes-1 to primes-6 or dslr-1 to dslr-5 [default: primes and dslr]
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<Puzzle>,
    /// Write the table here, not in the folder of built-in tables
    #[arg(short, long, value_name = "FILE", conflicts_with = "dir")]
    output: Option<PathBuf>,
    /// Replace a file that is already there
    #[arg(long)]
    force: bool,
    /// How to search; all give the same bytes
    #[arg(long, default_value = "auto", value_parser = one_of(&Engine::ALL, Engine::name))]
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
    let graph = match &args.puzzles[..] {
        [puzzle] => puzzle.graph(),
        _ => {
            return Err(Error::Invalid(
                "-o takes one table; name one puzzle, --words or --edges".into(),
            ));
        }
    };
    let generator = Generator::new().engine(args.engine).replace(args.force);
    let bytes = with_bar(&graph.puzzle, |progress| generator.save(&graph, output, progress))?;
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
        Found::Damaged(Error::Damaged { table, damage }) => {
            say(format_args!("{table}: {damage}; rebuilding it"))
        }
        _ => {}
    }
    let graph = puzzle.graph();
    let bytes = with_bar(&graph.puzzle, |progress| place.generate(&graph, args.engine, progress))?;
    report(&graph, &place.path, bytes);
    Ok(())
}

fn report(graph: &Graph, path: &Path, bytes: u64) {
    let states = counted(graph.moves.states() as u64, "state");
    let moves = counted(graph.moves.len() as u64, "move");
    say(format_args!("wrote {}: {states}, {moves}, {}", shown(path), size(bytes)));
}
