//! `hoptable validate`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::judges::{self, FAILURE, KATTIS_NO, KATTIS_YES, TestlibArgs, failed};
use super::options::SubjectArgs;
use crate::shared::exit::say;
use crate::shared::{Failure, Result};
use hoptable::Error;
use hoptable::judge::Validator;
use hoptable::message::counted;
use hoptable::text::Input;

/// Check that a judge's input is exactly in form: a count line, then pairs of real states
#[derive(clap::Args)]
#[command(args_override_self = true)]
#[command(after_help = "Exit status: 0 valid, 3 not valid or the validator failed.\n\
    With --kattis: 42 valid, 43 not valid, 3 the validator failed.\n\n\
    Example:\n  hoptable validate dslr cases.in --no-equal --max-cases 10000")]
pub(super) struct Args {
    /// Allow at most this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cases: Option<u64>,
    /// Refuse a case whose source is its target
    #[arg(long)]
    no_equal: bool,
    /// Act as an input validator of the Kattis problem package format, and ignore its flags
    #[arg(long)]
    kattis: bool,
    #[command(flatten)]
    testlib: TestlibArgs,
    /// For testlib's sake: leaves this log empty, since there are no bounds to report
    #[arg(long = "testOverviewLogFileName", value_name = "FILE", display_order = 99)]
    overview: Option<PathBuf>,
    /// Allowed for testlib's sake, and ignored, as are --testCaseFileName and --testMarkupFileName
    #[arg(long = "testCase", aliases = ["testCaseFileName", "testMarkupFileName"])]
    #[arg(value_name = "VALUE", display_order = 99)]
    _ignored: Option<OsString>,
    #[command(flatten)]
    subject: SubjectArgs,
    /// The input [default: -, standard input]
    #[arg(help_heading = None::<&str>)]
    input: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> ExitCode {
    let (valid, invalid) = if args.kattis { (KATTIS_YES, KATTIS_NO) } else { (0, FAILURE) };
    let mut notes = Vec::new();
    let (status, message) = match validate(args, &mut notes) {
        Ok(Ok(cases)) => (valid, format!("ok {}", counted(cases, "case"))),
        Ok(Err(fault)) if fault.is_bad_input() => (invalid, failed(fault.into())),
        Ok(Err(error)) => (FAILURE, failed(error.into())),
        Err(failure) => (FAILURE, failed(failure)),
    };
    say(message);
    notes.iter().for_each(say);
    ExitCode::from(status)
}

/// The outer error is from getting ready, so a bad line of a graph is never taken for the input's.
fn validate(args: &Args, notes: &mut Vec<String>) -> Result<Result<u64, Error>> {
    let path = match judges::files(&args.subject, args.input.as_slice())[..] {
        [] => Path::new("-"),
        [path] => path,
        _ => {
            return Err(Failure::Usage("give a table, or --edges or --words, but not both".into()));
        }
    };
    if path == "-" && args.subject.rules.path() == Some(path) {
        return Err(Failure::Usage("only one file can be standard input".into()));
    }
    // testlib takes these two names for the streams.
    if let Some(log) = args.overview.as_deref().filter(|&log| log != "stdout" && log != "stderr") {
        judges::write_report(log, "", &args.subject, &[path])?;
    }
    let mut validator = Validator::new().no_equal(args.no_equal);
    if let Some(most) = args.max_cases {
        validator = validator.max_cases(most);
    }
    let (reference, input) = (judges::reference(&args.subject, notes)?, Input::open(path)?);
    Ok(validator.validate(&*reference, input))
}
