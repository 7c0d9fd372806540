//! `hoptable solve`

use std::ffi::OsString;

use super::options::{Common, TableArgs, say_damaged};
use super::progress::with_bar;
use crate::shared::Result;
use crate::shared::exit::say;
use hoptable::Table;
use hoptable::message::shown;
use hoptable::query::Answerer;
use hoptable::store::{BuiltIn, Found};
use hoptable::{Error, Generator};

/// Answer queries as hopq does, first generating a built-in table that is missing or damaged
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hoptable solve dslr 1 16\n  hoptable solve primes queries.txt --show path"
)]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Queries, one pair a line [default: -, standard input]; or the source, with B
    #[arg(value_name = "FILE | A", value_hint = clap::ValueHint::FilePath)]
    first: Option<OsString>,
    /// The target
    #[arg(value_name = "B")]
    second: Option<OsString>,
    #[command(flatten)]
    answers: super::answer_args::AnswerArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    let Args { table, first, second, answers } = args;
    let (location, common) = (table.locate()?, table.common);
    let request = answers.request(first.into_iter().chain(second).collect(), common.threads);
    let Some(built_in) = location.built_in().cloned() else {
        let table = location.open()?;
        return request.answer(Answerer::new(&table), |label| table.state(label).is_ok());
    };
    let table = match built_in.inspect(false).map_err(|error| location.advise(error))? {
        Found::Usable(table) => *table,
        Found::Nothing => generate(&built_in, &common, None)?,
        Found::Damaged(error) => generate(&built_in, &common, Some(&error))?,
    };
    let repair = move |error: Error| {
        // Since the table was opened, a newer hoptable may have replaced it.
        built_in.inspect(false)?;
        generate(&built_in, &common, Some(&error)).map_err(|failure| match failure {
            crate::shared::Failure::Library { error, .. } => error,
            _ => error,
        })
    };
    request.answer(Answerer::new(&table).repair(repair), |label| table.state(label).is_ok())
}

fn generate(built_in: &BuiltIn, common: &Common, fault: Option<&Error>) -> Result<Table> {
    if !built_in.is_modest() {
        return Ok(built_in.open()?);
    }
    match fault {
        Some(error) => say_damaged(error, "rebuilding it"),
        None => say(format_args!("generating {}", shown(built_in.path()))),
    }
    let title = built_in.puzzle().to_string();
    common.on_pool(|| {
        with_bar(&title, |progress| built_in.generate(Generator::new().progress(progress)))
    })?;
    Ok(built_in.open()?)
}
