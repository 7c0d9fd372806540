//! `hoptable check`

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::judges::{self, FAILURE, KATTIS_NO, KATTIS_YES, TestlibArgs, failed};
use super::options::SubjectArgs;
use super::solve::Fields;
use crate::shared::exit::{print, say};
use crate::shared::request::parse_fields;
use crate::shared::{Failure, Result};
use hoptable::judge::Checker;
use hoptable::message::shown;
use hoptable::text::Input;

/// Judge a contestant's output, accepting any shortest answer
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    override_usage = "hoptable check TABLE|GRAPH INPUT OUTPUT [ANSWER [REPORT [-appes]]] [OPTIONS]\n       \
        hoptable check TABLE|GRAPH --kattis INPUT ANSWER FEEDBACK_DIR [FLAG]... [OPTIONS] < OUTPUT\n       \
        hoptable check TABLE|GRAPH --cms INPUT ANSWER OUTPUT [OPTIONS]",
    after_help = "Exit status: 0 accepted, 1 wrong answer, 2 presentation error, 3 the judge failed.\n\
        With --kattis: 42 accepted, 43 not accepted, 3 the judge failed.\n\
        With --cms: 0 and a score of 1.0 or 0.0 on standard output, or 3 if the judge failed.\n\n\
        GRAPH is --edges FILE or --words FILE, which is searched with no table.\n\n\
        Examples:\n  hoptable check dslr cases.in contestant.out\n  \
        hoptable check --edges maze.csv cases.in contestant.out --show path"
)]
pub(super) struct Args {
    /// Act as an output validator of the Kattis problem package format
    #[arg(long)]
    kattis: bool,
    /// Act as a checker of CMS, the Contest Management System
    #[arg(long, conflicts_with = "kattis")]
    cms: bool,
    /// What the contestant answers: distance, moves, path, predecessor, next, steps, count or along;
    /// several with commas between [default: moves for DSLR and permutation puzzles, else distance]
    #[arg(long, value_name = "FIELDS", value_parser = parse_fields)]
    show: Option<Fields>,
    /// What the contestant answers where there is no path [default: Impossible]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    no_path: Option<String>,
    /// Judge ANSWER too, and fail if it is wrong. Otherwise it is not read
    #[arg(long)]
    check_answer: bool,
    /// Write REPORT as testlib's XML. It may be spelled -appes
    #[arg(long, conflicts_with_all = ["kattis", "cms"], display_order = 99)]
    appes: bool,
    #[command(flatten)]
    testlib: TestlibArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    /// The files that the usage names
    #[arg(value_name = "FILES", allow_negative_numbers = true, help_heading = None::<&str>)]
    files: Vec<PathBuf>,
}

struct Files<'a> {
    input: &'a Path,
    output: &'a Path,
    answer: Option<&'a Path>,
    report: Option<PathBuf>,
}

impl Args {
    fn files(&self) -> Result<Files<'_>> {
        let misuse =
            |problem| Err(Failure::Usage(format!("{problem}; see `hoptable check --help`")));
        let (input, output, answer, report) = match judges::files(&self.subject, &self.files)[..] {
            [input, answer, folder] if self.kattis => {
                (input, Path::new("-"), Some(answer), Some(folder.join("judgemessage.txt")))
            }
            [input, answer, output] if self.cms => (input, output, Some(answer), None),
            [input, output, ref rest @ ..] if rest.len() <= 2 && !self.kattis && !self.cms => {
                (input, output, rest.first().copied(), rest.get(1).map(PathBuf::from))
            }
            _ => return misuse("wrong number of files"),
        };
        let files = Files { input, output, answer, report };
        let graph = self.subject.rules.path();
        let read = [Some(input), Some(output), answer.filter(|_| self.check_answer), graph];
        if self.check_answer && answer.is_none() {
            misuse("--check-answer needs ANSWER")
        } else if self.appes && files.report.is_none() {
            misuse("-appes needs REPORT")
        } else if read.into_iter().flatten().filter(|&path| path == "-").count() > 1 {
            misuse("only one file can be standard input")
        } else {
            Ok(files)
        }
    }
}

pub(super) fn run(args: &Args) -> ExitCode {
    ExitCode::from(judge_and_report(args).unwrap_or_else(|failure| {
        say(failed(failure));
        FAILURE
    }))
}

fn judge_and_report(args: &Args) -> Result<u8> {
    let files = args.files()?;
    let mut notes = Vec::new();
    let (status, message) =
        judge(args, &files, &mut notes).unwrap_or_else(|error| (FAILURE, failed(error)));
    if let Some(report) = &files.report {
        let inputs = Vec::from_iter([files.input, files.output].into_iter().chain(files.answer));
        let text =
            if args.appes { judges::xml_report(status, &message) } else { format!("{message}\n") };
        judges::write_report(report, &text, &args.subject, &inputs)?;
    }
    if args.cms && status != FAILURE {
        // CMS shows the contestant the first line alone, which must not give an answer away.
        say(if status == 0 { "translate:success" } else { "translate:wrong" });
        print(if status == 0 { "1.0\n" } else { "0.0\n" })?;
    }
    say(message);
    notes.iter().for_each(say);
    Ok(match status {
        0 if args.kattis => KATTIS_YES,
        1 | 2 if args.kattis => KATTIS_NO,
        1 | 2 if args.cms => 0,
        status => status,
    })
}

/// testlib's exit status, and its message.
fn judge(args: &Args, files: &Files, notes: &mut Vec<String>) -> Result<(u8, String)> {
    let mut checker = Checker::new().show(args.show.iter().flatten().copied());
    if let Some(text) = &args.no_path {
        checker = checker.no_path(text);
    }
    let (reference, input) = (judges::reference(&args.subject, notes)?, Input::open(files.input)?);
    // As in testlib, a contestant who writes no file is at fault. The judge's own faults come first.
    let (output, absence) = match Input::open(files.output) {
        Err(error) if error.io_kind() == Some(ErrorKind::NotFound) => {
            (Input::new(files.output, std::io::empty()), true)
        }
        output => (output?, false),
    };
    let answer = files.answer.filter(|_| args.check_answer).map(Input::open).transpose()?;
    let verdict = checker.check_with_answer(&*reference, input, output, answer)?;
    if absence {
        let name = shown(files.output);
        return Ok((2, format!("wrong output format cannot read {name}: there is no such file")));
    }
    Ok((judges::status(&verdict), verdict.to_string()))
}
