//! A request for answers: what `hopq` and `hoptable solve` both come down to.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use hoptable::limits::MAX_THREADS;
use hoptable::query::{Answerer, Field, Format};
use hoptable::text::{ColumnChoice, Encoding, Input};
use hoptable::{Error, Pathfinder};

use super::{Failure, Result, spelled, stdio};

/// The answers that `--all` lists unless `--limit` says otherwise.
const DEFAULT_LIMIT: u64 = 1000;

#[derive(Default, Clone)]
pub struct Request {
    /// Nothing, a file, a scramble, or a source and a target.
    pub queries: Vec<OsString>,
    pub columns: Option<ColumnChoice>,
    pub keep_columns: bool,
    pub strict: bool,
    pub encoding: Option<Encoding>,
    pub show: Vec<Field>,
    pub format: Format,
    pub all: bool,
    pub limit: Option<u64>,
    pub no_path: Option<String>,
    pub keep_going: bool,
    pub threads: Option<usize>,
}

impl Request {
    pub fn answer(mut self, source: &dyn Pathfinder) -> Result<()> {
        let (mut queries, encoding) = (std::mem::take(&mut self.queries), self.encoding);
        // A lone argument that names no file is a state.
        if let [lone] = &queries[..]
            && lone != "-"
            && !Path::new(lone).exists()
        {
            if source.goal().is_some() {
                queries.push("solved".into());
            } else if lone.to_str().is_some_and(|label| source.state(label).is_ok()) {
                let problem = "give a target after the source, or a file of queries";
                return Err(Failure::Usage(problem.into()));
            }
        }
        if queries.len() == 2 && (self.columns.is_some() || self.keep_columns) {
            let problem =
                "--columns and --keep-columns go with a file of queries, not with one pair";
            return Err(Failure::Usage(problem.into()));
        }
        let answerer = self.set_options(Answerer::new(source))?;
        if let [source, target] = &queries[..] {
            let ends = [source, target].map(|end| end.as_encoded_bytes());
            return Ok(answerer.pair(ends[0], ends[1], stdio::stdout())?);
        }
        let input = Input::open(queries.first().map_or(Path::new("-"), Path::new))?;
        Ok(answerer.stream(encoding.into_iter().fold(input, Input::encoding), stdio::stdout())?)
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
    let lines: String = errors.iter().map(|error| format!("error: {}\n", spelled(error))).collect();
    let _ = stdio::stderr().write_all(lines.as_bytes());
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
