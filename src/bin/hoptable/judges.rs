//! The conventions of testlib and Kattis that `check` and `validate` follow.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use super::options::SubjectArgs;
use crate::shared::{Failure, Result};
use hoptable::generate::OutputFile;
use hoptable::judge::Verdict;
use hoptable::message::shown;
use hoptable::search::Solver;
use hoptable::{Error, Pathfinder};

/// testlib's status for a failure of the judge. Kattis and CMS take it so too.
pub(super) const FAILURE: u8 = 3;
pub(super) const KATTIS_YES: u8 = 42;
pub(super) const KATTIS_NO: u8 = 43;

/// What a judge tells a testlib program about the test. Every test is judged alike.
#[derive(clap::Args)]
pub(super) struct TestlibArgs {
    /// Allowed for testlib's sake, and ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, display_order = 99)]
    testset: Option<OsString>,
    /// Allowed for testlib's sake, and ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, display_order = 99)]
    group: Option<OsString>,
}

/// What the right answers come from: a table, or else a search of a graph, or of a built-in puzzle
/// that is too large to be given a table unasked. The import's report goes to `notes`, since a
/// judge wants the verdict first.
pub(super) fn reference(
    subject: &SubjectArgs,
    notes: &mut Vec<String>,
) -> Result<Box<dyn AsRef<dyn Pathfinder>>> {
    subject.rules.graph.check(false)?;
    if let Some(puzzle) = subject.rules.puzzle.load_noting(None, &mut |note| notes.push(note))? {
        return Ok(Box::new(subject.common.build(&puzzle)?));
    }
    let solver = match subject.rules.graph.load_noting(&mut |note| notes.push(note))? {
        Some(graph) => Solver::new(graph),
        None => {
            let place = subject.locate()?;
            match place.built_in().filter(|it| !it.is_modest() && !it.path().exists()) {
                Some(built_in) => Solver::for_puzzle(built_in.puzzle())?,
                None => return Ok(Box::new(place.open()?)),
            }
        }
    };
    subject.common.start_global_pool()?;
    Ok(Box::new(solver))
}

/// The command's files. With a graph, they start where the table would be.
pub(super) fn files<'a>(subject: &'a SubjectArgs, rest: &'a [PathBuf]) -> Vec<&'a Path> {
    let shifted = subject.rules.path().and(subject.table.as_deref()).map(Path::new);
    shifted.into_iter().chain(rest.iter().map(PathBuf::as_path)).collect()
}

/// Writes `text` in place as testlib does, since a judge may hold the file open or mount it alone.
/// It must be none of `inputs`, nor the table or the graph.
pub(super) fn write_report(
    path: &Path,
    text: &str,
    subject: &SubjectArgs,
    inputs: &[&Path],
) -> Result<()> {
    let place = subject.locate().ok();
    let table = place.as_ref().map(|place| place.path()).filter(|_| subject.rules.path().is_none());
    for input in inputs.iter().copied().chain(subject.rules.inputs()).chain(table) {
        OutputFile::check_distinct(path, input)?;
    }
    let mut file = OutputFile::in_place(path)?;
    file.write_all(text.as_bytes()).map_err(Failure::io(format!("write {}", shown(path))))
}

/// The arguments of `check` or `validate` as clap can take them. Kattis and CMS pass a problem's own
/// flags after the files, and those may look like anything, so they are left out.
pub(super) fn own_arguments(command: &clap::Command, arguments: Vec<OsString>) -> Vec<OsString> {
    let is_check = command.get_name() == "check";
    let has = |name| arguments.iter().any(|argument| option_name(argument) == Some(name));
    if !has("kattis") && !has("cms") {
        // clap needs a second hyphen on testlib's one long flag.
        let is_appes = |word: &OsString| is_check && (word == "-appes" || word == "-APPES");
        let respell = |word| if is_appes(&word) { "--appes".into() } else { word };
        return arguments.into_iter().map(respell).collect();
    }
    let tables = usize::from(!has("edges") && !has("words") && !has("puzzle"));
    // The program and the command come first.
    let required = 2 + tables + if is_check { 3 } else { 0 };
    let (mut own, mut words, mut rest) = (Vec::new(), 0, arguments.into_iter());
    while let Some(argument) = rest.next() {
        let name = option_name(&argument).filter(|_| !own.contains(&"--".into()));
        let option =
            name.and_then(|name| command.get_arguments().find(|it| it.get_long() == Some(name)));
        if option.is_some() || name == Some("help") || name == Some("") {
            let takes_value = option.is_some_and(|option| option.get_action().takes_values());
            let value =
                (takes_value && !argument.as_encoded_bytes().contains(&b'=')).then(|| rest.next());
            own.push(argument);
            own.extend(value.flatten());
            continue;
        }
        words += 1;
        // A validator's first flag stands where a person would name the input.
        let is_input = words == required + 1 && (argument == "-" || Path::new(&argument).exists());
        let is_validators = !is_check && (is_input || !own.contains(&"--kattis".into()));
        if words <= required || is_validators {
            own.push(argument);
        }
    }
    own
}

/// `show`, for `--show` or `--show=path`.
fn option_name(argument: &OsString) -> Option<&str> {
    let long = argument.as_encoded_bytes().strip_prefix(b"--")?;
    str::from_utf8(long.split(|&byte| byte == b'=').next()?).ok()
}

/// What is said when the judge itself fails.
pub(super) fn failed(failure: Failure) -> String {
    let advice = |error: &Error| match error {
        Error::NoMoveNames => Some("pass --show path".into()),
        _ => None,
    };
    format!("FAIL {}", failure.advised(advice))
}

/// testlib's exit status.
pub(super) fn status(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::Accepted { .. } => 0,
        Verdict::PresentationError(_) => 2,
        _ => 1,
    }
}

/// The report that `-appes` asks for, from testlib's `status` and what was said with it.
pub(super) fn xml_report(status: u8, message: &str) -> String {
    let (outcome, heading) = match status {
        0 => ("accepted", "ok "),
        1 => ("wrong-answer", "wrong answer "),
        2 => ("presentation-error", "wrong output format "),
        _ => ("fail", "FAIL "),
    };
    let mut text = String::new();
    // All but ASCII goes by number, so that testlib's declared encoding is true.
    for letter in message.strip_prefix(heading).unwrap_or(message).chars() {
        match letter {
            '&' => text.push_str("&amp;"),
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            '"' => text.push_str("&quot;"),
            ' '..='~' => text.push(letter),
            // XML cannot hold these at all.
            ..' ' | '\u{fffe}' | '\u{ffff}' => text.push('.'),
            _ => drop(write!(text, "&#{};", u32::from(letter))),
        }
    }
    let declaration = r#"<?xml version="1.0" encoding="windows-1251"?>"#;
    format!("{declaration}<result outcome = \"{outcome}\">{text}</result>\n")
}
