//! `hoptable generate`

use std::path::{Path, PathBuf};

use super::options::{Common, Rules, RulesArgs, one_of, say_damaged};
use super::progress::with_bar;
use super::root_args::RootArgs;
use crate::shared::exit::{print, say};
use crate::shared::place::TableLocation;
use crate::shared::{Failure, Result};
use hoptable::generate::{Engine, Generator, OutputFile, TableLayout};
use hoptable::limits::{MAX_WHOLE_MOVES, MAX_WHOLE_STATES};
use hoptable::message::{counted, escape, grouped, shown, size};
use hoptable::permutation::PermutationPuzzle;
use hoptable::store::Found;
use hoptable::{Error, Graph, Puzzle};

const SMALLER: &str = "--sources or --targets writes only the rows that you need, and \
    `hoptable solve` and `hoptable info` need no table";

/// Solve a puzzle for every pair of states, or from or to a few, and write its table
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable generate dslr primes-5\n  \
    hoptable generate --words words.txt --length 4 -o ladder.hop\n  \
    hoptable generate --edges maze.csv --undirected -o maze.hop\n  \
    hoptable generate dslr-6 --targets 0 -o to-zero.hop")]
pub(super) struct Args {
    /// primes, dslr, primes-1 to primes-7, dslr-1 to dslr-6, 2x2x2, cross, pyraminx or skewb [default: primes and dslr]
    #[arg(value_name = "PUZZLE", conflicts_with_all = ["list", "puzzle"])]
    puzzles: Vec<Puzzle>,
    /// Write the table here, not in the folder of built-in tables
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace a file that is already there
    #[arg(long)]
    force: bool,
    /// What the table calls its puzzle
    #[arg(long)]
    name: Option<String>,
    /// Print the counts and the sizes, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// How a whole table is stored [default: cells up to 1 GB, then hubs if they are much smaller]
    #[arg(long, value_parser = one_of(TableLayout::ALL, TableLayout::name))]
    layout: Option<TableLayout>,
    /// How to search; all give the same bytes
    #[arg(long, default_value = "auto", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Engine,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(super) fn run(args: &Args) -> Result<()> {
    args.rules.graph.check(false)?;
    let is_own = args.rules.path().is_some()
        || args.roots.are_given()
        || args.name.is_some()
        || args.layout == Some(TableLayout::Hubs);
    let outcome = args.common.on_pool(|| match &args.output {
        _ if args.dry_run && (is_own || args.output.is_some()) => dry_run(args, &one_puzzle(args)?),
        Some(output) => to_file(args, output),
        None if is_own => Err(Failure::Usage("name the table's file with -o".into())),
        None => {
            let usual = ["primes".parse()?, "dslr".parse()?];
            let puzzles = if args.puzzles.is_empty() { &usual[..] } else { &args.puzzles };
            puzzles.iter().try_for_each(|&puzzle| match args.dry_run {
                true => dry_run(args, &Rules::built_in(puzzle)?),
                false => built_in(args, puzzle),
            })
        }
    });
    let is_full = |error: &Error| error.io_kind() == Some(std::io::ErrorKind::StorageFull);
    let advise =
        |error: &Error| (is_full(error) && !args.roots.are_given()).then(|| SMALLER.into());
    outcome.map_err(|failure| failure.advised(advise))
}

fn one_puzzle(args: &Args) -> Result<Rules> {
    if args.rules.path().is_some_and(|path| path == "-" && args.roots.path() == Some(path)) {
        return Err(Failure::Usage("standard input cannot give both a graph and its roots".into()));
    }
    let rules = match (&args.puzzles[..], args.rules.load(args.name.as_deref())?) {
        (&[puzzle], _) => Rules::built_in(puzzle)?,
        (_, Some(rules)) => rules,
        _ => {
            let problem = "this makes one table; name one puzzle, --words, --edges or --puzzle";
            return Err(Failure::Usage(problem.into()));
        }
    };
    match (rules, &args.name) {
        (Rules::Graph(graph), Some(name)) => Ok(Rules::Graph(graph.with_name(name)?.into())),
        (Rules::Permutations(puzzle), name)
            if args.roots.are_given()
                || args.layout.is_some()
                || name.as_ref().is_some_and(|name| name != puzzle.name()) =>
        {
            let problem = "a permutation puzzle has one table, of the distances to its solved state; \
                leave out --sources, --targets and --layout, and --name for a built-in one";
            Err(Failure::Usage(problem.into()))
        }
        (rules, _) => Ok(rules),
    }
}

fn generator(args: &Args, graph: &Graph) -> Result<Generator> {
    let generator = Generator::new().layout(args.layout).engine(args.engine).replace(args.force);
    args.roots.apply(generator, graph)
}

fn dry_run(args: &Args, rules: &Rules) -> Result<()> {
    print(match rules {
        Rules::Graph(graph) => graph_costs(args, graph)?,
        Rules::Permutations(puzzle) => puzzle_costs(puzzle),
    })
}

fn puzzle_costs(puzzle: &PermutationPuzzle) -> String {
    let estimate = puzzle.estimate();
    let limit = "too large: a table holds fewer than 2^32 states; `hoptable info` needs none\n";
    format!(
        "{}: {}\nlayout: distances\non disk: {}\nin memory: about {} to generate\n{}",
        escape(puzzle.name()),
        counted(puzzle.state_count(), "state"),
        size(estimate.file_bytes),
        size(estimate.memory_bytes),
        if estimate.within_limits { "" } else { limit },
    )
}

fn graph_costs(args: &Args, graph: &Graph) -> Result<String> {
    let estimate = generator(args, graph)?.estimate(graph)?;
    let kind = if args.roots.are_given() { "partial" } else { "whole" };
    let width = counted(estimate.cell_width as u64, "byte");
    let shape = match estimate.hubs_per_list {
        Some(hubs) => format!("lists of about {}, {width} an entry", counted(hubs as u64, "hub")),
        None => format!("{}, {width} a cell", counted(estimate.rows as u64, "row")),
    };
    let mut text = format!(
        "{}: {}\nlayout: {}\n{kind} table: {shape}\non disk: {}\nin memory: about {} to generate\n",
        escape(graph.name()),
        counts(graph),
        estimate.layout.name(),
        size(estimate.file_bytes),
        size(graph.memory_bytes() + estimate.memory_bytes),
    );
    if let Some(decimals) = estimate.narrower_at_decimals {
        text += &format!("--decimals {decimals} would narrow the cells, by rounding each weight\n");
    }
    if !estimate.within_limits {
        let [states, moves] = [MAX_WHOLE_STATES, MAX_WHOLE_MOVES].map(|most| grouped(most as u64));
        text +=
            &format!("too large: the limits are {states} states and {moves} moves; {SMALLER}\n");
    }
    Ok(text)
}

fn to_file(args: &Args, output: &Path) -> Result<()> {
    for input in args.rules.inputs().chain(args.roots.path()) {
        OutputFile::check_distinct(output, input)?;
    }
    OutputFile::check(output, args.force)?;
    let (bytes, counts) = match one_puzzle(args)? {
        Rules::Graph(graph) => {
            let generator = generator(args, &graph)?;
            let save = |progress| generator.progress(progress).save(&graph, output);
            (with_bar(graph.name(), save)?, counts(&graph))
        }
        Rules::Permutations(puzzle) => {
            let save = |progress| puzzle.save(output, args.force, &progress);
            (with_bar(puzzle.name(), save)?, counted(puzzle.state_count(), "state"))
        }
    };
    say(format_args!("wrote {}: {counts}, {}", shown(output), size(bytes)));
    Ok(())
}

fn built_in(args: &Args, puzzle: Puzzle) -> Result<()> {
    let name = puzzle.to_string();
    let place = TableLocation::find(&name, args.common.dir.as_deref())?;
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
    let (moves, bytes) = with_bar(&name, |bar| built_in.generate(generator.progress(bar)))?;
    let (states, moves) = (counted(puzzle.state_count() as u64, "state"), counted(moves, "move"));
    say(format_args!("wrote {}: {states}, {moves}, {}", shown(place.path()), size(bytes)));
    Ok(())
}

fn counts(graph: &Graph) -> String {
    let (states, moves) = (graph.states().len() as u64, graph.move_count() as u64);
    format!("{}, {}", counted(states, "state"), counted(moves, "move"))
}
