//! `hoptable solve`

use std::ffi::OsString;
use std::io::ErrorKind;

use hoptable::query::{Field, Format};
use hoptable::search::Solver;
use hoptable::store::{BuiltIn, Found};
use hoptable::text::ColumnChoice;
use hoptable::{Error, Table};

use super::options::{Common, NOT_BOTH, Rules, SubjectArgs, one_of, say_damaged};
use crate::shared::exit::say;
use crate::shared::request::{Request, parse_fields, parse_limit};
use crate::shared::{Failure, Result};

/// Answer queries as hopq does: from a table, which it generates if it is small, or by search
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hoptable solve dslr 1 16\n  \
    hoptable solve 2x2x2 \"R U R' U R U2 R'\"\n  \
    hoptable solve primes-7 queries.txt --show path\n  \
    hoptable solve --edges maze.csv --undirected entrance exit")]
pub(super) struct Args {
    #[command(flatten)]
    answers: AnswerArgs,
    /// The queries' source and target columns, where --columns is the graph's
    #[arg(long, value_name = "S,T")]
    query_columns: Option<ColumnChoice>,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    queries: QueryArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = None)]
pub(super) struct QueryArgs {
    /// Queries, one pair a line [default: -, standard input]; or a scramble; or the source, with B
    #[arg(value_name = "FILE | A", value_hint = clap::ValueHint::FilePath)]
    first: Option<OsString>,
    /// The target
    #[arg(value_name = "B")]
    second: Option<OsString>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let Args { answers, query_columns, subject, queries: QueryArgs { first, second } } = args;
    let (rules, common) = (&subject.rules, &subject.common);
    let graph = &rules.graph;
    graph.check(true)?;
    // With a graph, the queries start where the table would be.
    let shifted = rules.path().and(subject.table.clone());
    let queries: Vec<_> = [shifted, first, second].into_iter().flatten().collect();
    let reads_stdin = queries.is_empty() || queries == ["-"];
    if queries.len() > 2 {
        return Err(Failure::Usage(NOT_BOTH.into()));
    } else if reads_stdin && rules.path().is_some_and(|path| path == "-") {
        return Err(Failure::Usage("standard input cannot give both a graph and queries".into()));
    }
    let columns = query_columns.or_else(|| graph.query_columns().cloned());
    let request =
        Request { columns, encoding: graph.encoding, ..answers.request(queries, common.threads) };
    match rules.load(None)? {
        Some(Rules::Graph(graph)) => {
            return search(request, &Solver::new(graph), common).map_err(for_queries);
        }
        Some(Rules::Permutations(puzzle)) => return request.answer(&*common.build(&puzzle)?),
        None => {}
    }
    let place = subject.locate()?;
    let Some(built_in) = place.built_in() else { return request.answer(&*place.open()?) };
    // A stream cannot be taken back, so its table is checked first. One pair can be asked again.
    let is_stream = request.queries.len() < 2;
    let table = match built_in.inspect(is_stream).map_err(|error| place.advise(error))? {
        Found::Usable(table) => match request.clone().answer(&**table) {
            Err(Failure::Library { error: error @ Error::Damaged { .. }, .. }) if !is_stream => {
                provide(built_in, common, Some(&error))?
            }
            outcome => return outcome,
        },
        Found::Nothing => provide(built_in, common, None)?,
        Found::Damaged(error) => provide(built_in, common, Some(&error))?,
    };
    match table {
        Some(table) => request.answer(&*table),
        None => search(request, &Solver::for_puzzle(built_in.puzzle())?, common),
    }
}

/// Where `--columns` is the graph's, advice on the queries' columns must name the other flag.
fn for_queries(mut failure: Failure) -> Failure {
    if let Failure::Library { error: Error::BadInput(problems), .. } = &mut failure {
        let remedies = problems.iter_mut().flat_map(|problem| &mut problem.remedies);
        let options = remedies.flat_map(|remedy| &mut remedy.options);
        options
            .filter(|option| option.0 == "columns")
            .for_each(|option| option.0 = "query-columns");
    }
    failure
}

fn search(request: Request, solver: &Solver, common: &Common) -> Result<()> {
    // One pair needs no thread.
    if request.queries.len() < 2 {
        common.start_global_pool()?;
    }
    request.answer(solver)
}

/// Generates the table, unless it is too large or cannot be written.
fn provide(built_in: &BuiltIn, common: &Common, damage: Option<&Error>) -> Result<Option<Table>> {
    const INSTEAD: &str = "searching instead";
    if !built_in.is_modest() {
        damage.inspect(|damage| say_damaged(damage, INSTEAD));
        return Ok(None);
    }
    match generate(built_in, common, damage) {
        Err(Failure::Library { error, .. })
            if error.io_kind().is_some_and(|kind| kind != ErrorKind::OutOfMemory) =>
        {
            say(format_args!("warning: {error}; {INSTEAD}"));
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

fn generate(built_in: &BuiltIn, common: &Common, damage: Option<&Error>) -> Result<Table> {
    common.generate(built_in, damage)?;
    Ok(built_in.open()?)
}

/// The arguments of `hopq`, for its completions: those of `solve` without a graph's.
#[derive(clap::Args)]
pub(super) struct HopqArgs {
    #[command(flatten)]
    answers: AnswerArgs,
    /// The columns of the source and the target: names from the header, or numbers from 1
    #[arg(long, value_name = "S,T")]
    columns: Option<String>,
    /// The queries' encoding, such as windows-1252 or euc-kr [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    #[command(flatten)]
    table: super::options::TableArgs,
    #[command(flatten)]
    queries: QueryArgs,
}

/// The alias keeps clap from taking the list for a repeated option.
pub(super) type Fields = Vec<Field>;

#[derive(clap::Args)]
pub(super) struct AnswerArgs {
    /// distance, moves, path, predecessor, next, count, steps or along; several with commas between
    /// [default: moves for DSLR and permutation puzzles, else distance]
    #[arg(long, value_name = "FIELDS", value_parser = parse_fields)]
    show: Option<Fields>,
    /// List every shortest moves or path, in move order
    #[arg(long)]
    all: bool,
    /// The most that --all lists for one pair [default: 1000]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    limit: Option<u64>,
    /// What to print in place of `Impossible`
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    no_path: Option<String>,
    /// How to write answers
    #[arg(long, default_value = "text", value_parser = one_of(Format::ALL, Format::name))]
    format: Format,
    /// With csv or jsonl: each input row, then its answer
    #[arg(long)]
    keep_columns: bool,
    /// Every line is a query, with no count, header, title or comment
    #[arg(long)]
    strict: bool,
    /// Answer `Invalid` to a bad line, and go on
    #[arg(long)]
    keep_going: bool,
}

impl AnswerArgs {
    /// `queries` is nothing, a file, or a source and a target.
    pub(super) fn request(self, queries: Vec<OsString>, threads: Option<usize>) -> Request {
        let Self { show, all, limit, no_path, format, keep_columns, strict, keep_going } = self;
        Request {
            queries,
            show: show.unwrap_or_default(),
            format,
            all,
            limit,
            no_path,
            keep_columns,
            strict,
            keep_going,
            threads,
            ..Request::default()
        }
    }
}
