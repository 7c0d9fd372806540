//! Where answers and errors go, and how far the input has been answered.

use std::io::Write;

use crate::error::{Error, Result, write_failed};
use crate::query::answer::Sheet;

/// Is told of bad lines, some at a time and in order.
pub(crate) type Report<'a> = dyn FnMut(&[Error]) + Send + 'a;

pub(crate) struct Outlet<'a> {
    answers: &'a mut (dyn Write + Send),
    /// `None` if a bad line ends the run.
    pub(super) report: Option<Box<Report<'a>>>,
    /// The lines above the chunk whose turn it is.
    pub(super) lines: u64,
    pub(super) queries: u64,
    pub(super) bad_lines: u64,
    /// The pairs that were walked in order of row.
    pub(super) sorted_pairs: usize,
    pub(super) failure: Option<Error>,
}

impl<'a> Outlet<'a> {
    pub(crate) fn new(
        answers: &'a mut (dyn Write + Send),
        report: Option<Box<Report<'a>>>,
    ) -> Self {
        Self { answers, report, lines: 0, queries: 0, bad_lines: 0, sorted_pairs: 0, failure: None }
    }

    /// Sends `sheet` and then `errors` on their way, and empties both. The sheet keeps room for
    /// somewhat more than `usual` bytes.
    pub(crate) fn write(
        &mut self,
        sheet: &mut Sheet,
        errors: &mut Vec<Error>,
        usual: usize,
    ) -> Result<()> {
        let written = self.answers.write_all(sheet.bytes()).and_then(|()| self.answers.flush());
        sheet.clear(usual + usual / 2);
        written.map_err(write_failed)?;
        if let Some(report) = self.report.as_mut().filter(|_| !errors.is_empty()) {
            report(errors);
        }
        self.bad_lines += errors.drain(..).len() as u64;
        Ok(())
    }
}
