//! A request for answers: what `hopq` and `hoptable solve` both come down to.

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;

use hoptable::Error;
use hoptable::error::{QueryError, TextError};
use hoptable::limits::MAX_THREADS;
use hoptable::query::{Answerer, Field, Format};
use hoptable::text::{ColumnChoice, Input};

use super::{Failure, Result, stdio};

/// The answers that `--all` lists unless `--limit` says otherwise.
const DEFAULT_LIMIT: u64 = 1000;

#[derive(Default)]
pub struct Request<'a> {
    /// Nothing, a file, or a source and a target.
    pub queries: Vec<OsString>,
    pub columns: Option<ColumnChoice>,
    pub keep_columns: bool,
    pub strict: bool,
    /// Gives the input a legacy encoding, whose tables `hopq` does without.
    pub decode: Option<&'a dyn Fn(Input<'static>) -> Input<'static>>,
    pub show: Vec<Field>,
    pub format: Format,
    pub all: bool,
    pub limit: Option<u64>,
    pub no_path: Option<String>,
    pub keep_going: bool,
    pub threads: Option<usize>,
}

impl Request<'_> {
    /// `is_state` tells whether a text is the label of a state.
    pub fn answer(self, answerer: Answerer, is_state: impl Fn(&str) -> bool) -> Result<()> {
        let (queries, decode) = (self.queries.clone(), self.decode.unwrap_or(&|input| input));
        if queries.len() == 2 && (self.columns.is_some() || self.keep_columns) {
            let problem =
                "--columns and --keep-columns go with a file of queries, not with one pair";
            return Err(Failure::Usage(problem.into()));
        }
        let answerer = self.set_options(answerer)?;
        let outcome = match &queries[..] {
            [source, target] => {
                answerer.pair(source.as_encoded_bytes(), target.as_encoded_bytes(), stdio::stdout())
            }
            files => {
                let file = files.first().map_or(Path::new("-"), Path::new);
                match Input::open(file) {
                    Err(error)
                        if error.io_kind() == Some(ErrorKind::NotFound)
                            && file.to_str().is_some_and(is_state) =>
                    {
                        return Err(Failure::Usage(
                            "give a target after the source, or a file of queries".into(),
                        ));
                    }
                    input => answerer.stream(decode(input?), stdio::stdout()),
                }
            }
        };
        outcome.map_err(|error| Failure::from(error).advised(advice))
    }

    fn set_options<'t>(self, answerer: Answerer<'t>) -> Result<Answerer<'t>> {
        let mut answerer = answerer
            .show(self.show)
            .format(self.format)
            .strict(self.strict)
            .columns(self.columns)
            .keep_columns(self.keep_columns);
        if self.all {
            answerer = answerer.all(self.limit.unwrap_or(DEFAULT_LIMIT));
        } else if self.limit.is_some() {
            return Err(Failure::Usage("--limit goes with --all".into()));
        }
        if let Some(text) = self.no_path {
            answerer = answerer.no_path(text);
        }
        if let Some(threads) = self.threads {
            answerer = answerer.threads(threads);
        }
        Ok(if self.keep_going { answerer.keep_going(report) } else { answerer })
    }
}

/// If even messages cannot be written, the exit status still tells.
fn report(errors: &[Error]) {
    let line = |error: &Error| match advice(error.cause()) {
        Some(advice) => format!("error: {error}; {advice}\n"),
        None => format!("error: {error}\n"),
    };
    let lines: String = errors.iter().map(line).collect();
    let _ = stdio::stderr().write_all(lines.as_bytes());
}

fn advice(error: &Error) -> Option<String> {
    let advice = match error {
        Error::Query(QueryError::NothingToList) => "--all goes with --show moves or --show path",
        Error::Query(QueryError::TextHasNoColumns) => {
            "--keep-columns goes with --format csv or --format jsonl"
        }
        Error::Text(TextError::UnclearHeader) => "or choose two with --columns",
        Error::Text(TextError::ExtraFields { expected: 2, .. }) => {
            "with no such header, choose two with --columns"
        }
        Error::Text(TextError::NotText { .. }) => {
            "or name its encoding with `hoptable solve --encoding`"
        }
        _ => return None,
    };
    Some(advice.into())
}

/// Reads the value of `--threads`.
pub fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("--threads takes a number from 1 to {MAX_THREADS}"))
}

/// Reads the value of `--show`.
pub fn parse_fields(list: &str) -> Result<Vec<Field>, String> {
    list.split(',').map(|name| name.parse().map_err(|error| format!("--show: {error}"))).collect()
}

/// Reads the value of `--limit`.
pub fn parse_limit(text: &str) -> Result<u64, String> {
    text.parse()
        .ok()
        .filter(|&limit| limit > 0)
        .ok_or_else(|| "--limit takes a number from 1 up".into())
}
