//! `hoptable validate`

use std::path::PathBuf;
use std::process::ExitCode;

use super::judges::{FAILURE, KATTIS_NO, KATTIS_YES, TestlibArgs, failed};
use super::options::TableArgs;

use crate::shared::exit::say;
use crate::shared::{Failure, Result};
use hoptable::Error;
use hoptable::judge::Validator;
use hoptable::message::counted;
use hoptable::text::Input;

/// Check that a judge's input is exactly in form: a count line, then pairs of real states
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 valid, 3 not valid or the validator failed.\n\
    With --kattis: 42 valid, 43 not valid, 3 the validator failed.\n\n\
    Example:\n  hoptable validate dslr cases.in --no-equal --max-cases 10000")]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// The input, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Allow at most this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cases: Option<u64>,
    /// Refuse a case whose source is its target
    #[arg(long)]
    no_equal: bool,
    /// Act as an input validator of the Kattis problem package format
    #[arg(long)]
    kattis: bool,
    #[command(flatten)]
    testlib: TestlibArgs,
}

pub(super) fn run(args: &Args) -> ExitCode {
    let (valid, invalid) = if args.kattis { (KATTIS_YES, KATTIS_NO) } else { (0, FAILURE) };
    ExitCode::from(match validate(args) {
        Ok(cases) => {
            say(format_args!("ok {}", counted(cases, "case")));
            valid
        }
        Err(failure) => {
            let is_invalid = matches!(failure, Failure::Library { error: Error::Input { .. }, .. });
            say(failed(failure));
            if is_invalid { invalid } else { FAILURE }
        }
    })
}

fn validate(args: &Args) -> Result<u64> {
    let mut validator = Validator::new().no_equal(args.no_equal);
    if let Some(most) = args.max_cases {
        validator = validator.max_cases(most);
    }
    Ok(validator.validate(&args.table.locate()?.open()?, Input::open(&args.input)?)?)
}
