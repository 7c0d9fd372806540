//! The arguments of `hopq`, read with lexopt because clap alone is larger than all the rest.

#[path = "../shared/mod.rs"]
mod shared;

use std::path::PathBuf;

use lexopt::{Arg, Parser};

use crate::shared::exit::print;
use crate::shared::place::Place;
use crate::shared::request::{Request, parse_threads};
use crate::shared::{Failure, Result};
use hoptable::message::{escape, quoted};
use hoptable::query::{Format, Show};

const HELP: &str = "\
Answer shortest-path queries from a table that hoptable has generated

Usage: hopq TABLE [FILE | A B] [OPTIONS]

Arguments:
  TABLE  primes, dslr, primes-1 to primes-7, dslr-1 to dslr-6, or a table's file
  FILE   Queries, one pair a line [default: -, standard input]
  A B    One source and one target

Options:
      --show WHAT      distance, moves, path or predecessor [default: moves for DSLR, else distance]
      --format FORMAT  text, csv or jsonl [default: text]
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
    shared::exit::survive_aborts(1);
    shared::exit::status(run())
}

fn run() -> Result<()> {
    let mut request = Request {
        queries: Vec::new(),
        show: None,
        format: Format::Text,
        keep_going: false,
        threads: None,
    };
    let (mut parser, mut table, mut dir) = (Parser::from_env(), None, None);
    while let Some(argument) = parser.next().map_err(misuse)? {
        match argument {
            Arg::Long("show") => {
                request.show = Some(choice(&mut parser, "--show", &Show::ALL[..], Show::name)?)
            }
            Arg::Long("format") => {
                request.format = choice(&mut parser, "--format", &Format::ALL[..], Format::name)?
            }
            Arg::Long("keep-going") => request.keep_going = true,
            Arg::Long("threads") => {
                request.threads = Some(
                    parse_threads(&parser.value().map_err(misuse)?.to_string_lossy())
                        .map_err(Failure::Usage)?,
                );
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
    request.answer(Place::find(table, dir.as_deref())?.open()?, Box::new(Err))
}

fn choice<T: Copy>(
    parser: &mut Parser,
    option: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    let value = parser.value().map_err(misuse)?;
    all.iter().copied().find(|&choice| value == name(choice)).ok_or_else(|| {
        let names = all.iter().copied().map(name).collect::<Vec<_>>().join(", ");
        Failure::Usage(format!(
            "{option} takes one of {names}, not {}",
            quoted(value.as_encoded_bytes())
        ))
    })
}

fn misuse(problem: impl ToString) -> Failure {
    Failure::Usage(format!("{}; see `hopq --help`", escape(&problem.to_string())))
}
