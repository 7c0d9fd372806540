//! A request for answers: what `hopq` and `hoptable solve` both come down to.

use std::ffi::OsString;
use std::path::Path;

use crate::shared::{Failure, Result};
use hoptable::Table;
use hoptable::limits::MAX_THREADS;
use hoptable::query::row::Style;
use hoptable::query::source::{Repair, Source};
use hoptable::query::turns::Output;
use hoptable::query::{Format, Show, answer_pair, pipeline};
use hoptable::text::Input;

pub struct Request {
    /// Nothing, a file, or a source and a target.
    pub queries: Vec<OsString>,
    pub show: Option<Show>,
    pub format: Format,
    pub keep_going: bool,
    pub threads: Option<usize>,
}

impl Request {
    pub fn answer(self, table: Table, repair: Repair) -> Result<()> {
        let show = Show::choose(self.show, &table)?;
        let style = Style { show, format: self.format, keep_going: self.keep_going };
        let (source, output) = (
            Source::new(table, repair),
            Output::new(super::stdio::stdout(), super::stdio::stderr()),
        );
        let file = match &self.queries[..] {
            [first, second] => {
                return Ok(answer_pair(
                    &source,
                    style,
                    [first.as_encoded_bytes(), second.as_encoded_bytes()],
                    output,
                )?);
            }
            [file] => Path::new(file),
            _ => Path::new("-"),
        };
        let input = Input::open(file).map_err(|error| {
            let is_state = || file.to_str().is_some_and(|text| source.table().state(text).is_ok());
            if is_state() {
                Failure::Usage("give a target after the source, or a file of queries".into())
            } else {
                error.into()
            }
        })?;
        Ok(pipeline::run(source, style, self.threads, input, output)?)
    }
}

/// Reads the value of `--threads`.
pub fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("--threads takes a number from 1 to {MAX_THREADS}"))
}
