//! The arguments of `hopq`, read with lexopt because clap alone is larger than all the rest.

#[path = "../shared/mod.rs"]
mod shared;

use std::path::PathBuf;

use lexopt::{Arg, Parser};

use crate::shared::exit::print;
use crate::shared::place::TableLocation;
use crate::shared::request::{Request, parse_fields, parse_limit, parse_threads};
use crate::shared::{Failure, Result};
use hoptable::message::{escape, quoted};
use hoptable::query::Format;

const HELP: &str = "\
Answer shortest-path queries from a table that hoptable has generated

Usage: hopq TABLE [FILE | A B | SCRAMBLE] [OPTIONS]

Arguments:
  TABLE     A built-in puzzle, such as primes, dslr-5 or 2x2x2, or a table's file
  FILE      Queries, one a line [default: -, standard input]
  A B       One source and one target
  SCRAMBLE  One state of a permutation puzzle, to be solved

Options:
      --show FIELDS    distance, moves, path, predecessor, next, count, steps or along; several with
                       commas between [default: moves for DSLR and permutation puzzles, else distance]
      --all            List every shortest moves or path, in move order
      --limit N        The most that --all lists for one pair [default: 1000]
      --no-path TEXT   What to print in place of `Impossible`
      --format FORMAT  text, csv or jsonl [default: text]
      --columns S,T    The source's and the target's columns, by name or by number from 1
      --encoding NAME  The queries' encoding, such as windows-1252 or euc-kr [default: UTF-8]
      --keep-columns   With csv or jsonl: each input row, then its answer
      --strict         Every line is a query, with no count, header, title or comment
      --keep-going     Answer `Invalid` to a bad line, and go on
      --threads N      Threads to use [default: one for each core]
      --dir DIR        The folder of built-in tables [default: $HOPTABLE_DIR, else the user's cache]
  -h, --help           Print help
  -V, --version        Print version

Examples:
  hopq dslr 1 16
  hopq primes queries.txt --show path --format csv
";

fn main() -> std::process::ExitCode {
    shared::exit::survive_limits(1);
    shared::exit::status(run())
}

fn run() -> Result<()> {
    let mut request = Request::default();
    let (mut parser, mut table, mut dir) = (Parser::from_env(), None, None);
    while let Some(argument) = parser.next().map_err(misuse)? {
        match argument {
            Arg::Long("show") => {
                request.show = parse_fields(&text(&mut parser)?).map_err(Failure::Usage)?
            }
            Arg::Long("format") => request.format = parse_format(&text(&mut parser)?)?,
            Arg::Long("all") => request.all = true,
            Arg::Long("limit") => {
                request.limit = Some(parse_limit(&text(&mut parser)?).map_err(Failure::Usage)?)
            }
            Arg::Long("no-path") => request.no_path = Some(text(&mut parser)?),
            Arg::Long("columns") => request.columns = Some(text(&mut parser)?.parse()?),
            Arg::Long("encoding") => request.encoding = Some(text(&mut parser)?.parse()?),
            Arg::Long("keep-columns") => request.keep_columns = true,
            Arg::Long("strict") => request.strict = true,
            Arg::Long("keep-going") => request.keep_going = true,
            Arg::Long("threads") => {
                request.threads = Some(parse_threads(&text(&mut parser)?).map_err(Failure::Usage)?)
            }
            Arg::Long("dir") => dir = Some(PathBuf::from(parser.value().map_err(misuse)?)),
            Arg::Short('h') | Arg::Long("help") => return print(HELP),
            Arg::Short('V') | Arg::Long("version") => {
                return print(concat!("hopq ", env!("CARGO_PKG_VERSION"), "\n"));
            }
            Arg::Value(value) if table.is_none() => table = Some(value),
            Arg::Value(value) if request.queries.len() < 2 => request.queries.push(value),
            other => return Err(misuse(other.unexpected())),
        }
    }
    let table = table.ok_or_else(|| misuse("name a table, as in `hopq dslr 1 16`"))?;
    let table = TableLocation::find(table, dir.as_deref())?.open()?;
    request.answer(&*table)
}

/// The value of the last option.
fn text(parser: &mut Parser) -> Result<String> {
    Ok(parser.value().map_err(misuse)?.to_string_lossy().into())
}

fn parse_format(name: &str) -> Result<Format> {
    let found = Format::ALL.iter().find(|format| format.name() == name);
    found.copied().ok_or_else(|| {
        Failure::Usage(format!("--format takes text, csv or jsonl, not {}", quoted(name)))
    })
}

fn misuse(problem: impl ToString) -> Failure {
    Failure::Usage(format!("{}; see `hopq --help`", escape(&problem.to_string())))
}
