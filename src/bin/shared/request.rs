//! A request for answers: what `hopq` and `hoptable solve` both come down to.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use crate::error::{Error, Result};
use crate::limits::MAX_THREADS;
use crate::query::row::Style;
use crate::query::source::{Repair, Source};
use crate::query::turns::Output;
use crate::query::{Format, Show, answer_pair, pipeline};
use crate::table::Table;
use crate::text::Input;
use crate::text::stream::widen_pipe;

pub(super) struct Request {
    /// Nothing, a file, or a source and a target.
    pub queries: Vec<OsString>,
    pub show: Option<Show>,
    pub format: Format,
    pub keep_going: bool,
    pub threads: Option<usize>,
}

impl Request {
    pub(super) fn answer(self, table: Table, repair: Repair) -> Result<()> {
        let show = Show::choose(self.show, &table)?;
        let style = Style { show, format: self.format, keep_going: self.keep_going };
        let (source, output) =
            (Source::new(table, repair), Output::new(io::stdout(), io::stderr()));
        let file = match &self.queries[..] {
            [first, second] => {
                return answer_pair(
                    &source,
                    style,
                    [first.as_encoded_bytes(), second.as_encoded_bytes()],
                    output,
                );
            }
            [file] => Path::new(file),
            _ => Path::new("-"),
        };
        let input = Input::open(file).map_err(|error| {
            let is_state = || file.to_str().is_some_and(|text| source.table().state(text).is_ok());
            if is_state() {
                Error::Invalid("give a target after the source, or a file of queries".into())
            } else {
                error
            }
        })?;
        widen_pipe(io::stdout());
        pipeline::run(source, style, self.threads, input, output)
    }
}

/// Reads the value of `--threads`.
pub(super) fn parse_threads(text: &str) -> Result<usize> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads
        .ok_or_else(|| Error::Invalid(format!("--threads takes a number from 1 to {MAX_THREADS}")))
}
