//! `hoptable check`

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::options::{TableArgs, one_of};
use crate::shared::exit::say;
use crate::shared::{Failure, Result};
use hoptable::generate::staged::check_distinct;
use hoptable::judge::Fault;
use hoptable::judge::check::{Verdict, check};
use hoptable::message::counted;
use hoptable::query::Field as Show;
use hoptable::text::Input;

/// testlib's status for a failure of the checker. Kattis takes any but 42 and 43 so.
pub(super) const FAILURE: u8 = 3;

/// Judge a contestant's output, accepting any shortest answer
#[derive(clap::Args)]
#[command(
    override_usage = "hoptable check TABLE INPUT OUTPUT [ANSWER [REPORT]] [OPTIONS]\n       \
        hoptable check TABLE --kattis INPUT ANSWER FEEDBACK_DIR [OPTIONS] < OUTPUT",
    after_help = "Exit status: 0 accepted, 1 wrong answer, 2 presentation error, 3 the judge failed.\n\
        With --kattis: 42 accepted, 43 not accepted, 3 the judge failed.\n\n\
        Example:\n  hoptable check dslr cases.in contestant.out"
)]
pub(super) struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// The files that the usage names. ANSWER is not read: the table has every answer
    #[arg(value_name = "FILES", num_args = 2..=4, required = true)]
    files: Vec<PathBuf>,
    /// Act as an output validator of the Kattis problem package format
    #[arg(long)]
    kattis: bool,
    /// What the contestant answers [default: moves for DSLR, else distance]
    #[arg(long, value_name = "WHAT", value_parser = one_of(&Show::ALL[..], Show::name))]
    show: Option<Show>,
}

pub(super) fn run(args: &Args) -> ExitCode {
    ExitCode::from(judge_and_report(args).unwrap_or_else(|error| {
        say(format_args!("FAIL {error}"));
        FAILURE
    }))
}

fn judge_and_report(args: &Args) -> Result<u8> {
    let (output, report) = match (args.kattis, &args.files[..]) {
        (true, [_, _, folder]) => (Path::new("-"), Some(folder.join("judgemessage.txt"))),
        (false, [_, output, rest @ ..]) if rest.len() <= 2 => (&**output, rest.get(1).cloned()),
        _ => {
            return Err(Failure::Usage(
                "wrong number of files; see `hoptable check --help`".into(),
            ));
        }
    };
    let (status, message) = match judge(args, output) {
        Ok(Ok(cases)) => ([0, 42], format!("ok {}", counted(cases, "case"))),
        Ok(Err(Fault::Wrong(why))) => ([1, 43], format!("wrong answer {why}")),
        Ok(Err(Fault::Presentation(why))) => ([2, 43], format!("wrong output format {why}")),
        Err(error) => ([FAILURE; 2], format!("FAIL {error}")),
    };
    if let Some(report) = report {
        let table = args.table.locate()?;
        let mut inputs = args.files.iter().take(3).map(PathBuf::as_path).chain([table.path()]);
        inputs.try_for_each(|input| check_distinct(input, &report))?;
        fs::write(&report, format!("{message}\n"))
            .map_err(Failure::io(format!("write {}", hoptable::message::shown(&report))))?;
    }
    say(message);
    Ok(status[usize::from(args.kattis)])
}

fn judge(args: &Args, output: &Path) -> Result<Verdict> {
    let table = args.table.locate()?.open()?;
    let (show, input) = (args.show, Input::open(&args.files[0])?);
    match Input::open(output) {
        // As in testlib, a contestant who writes no file is at fault, not the judge.
        Err(hoptable::Error::Io { action, source, .. }) if source.kind() == ErrorKind::NotFound => {
            Ok(Err(Fault::Presentation(format!("cannot {action}: there is no such file"))))
        }
        output => Ok(check(&table, show, input, output?)?),
    }
}
