//! Text in, answers out: what `hopq` does.
//!
//! A query goes one way, and each stage is a function of the last one's output. Take `1 16`:
//!
//! 1. `run` reads it, and `stream` hands it to a thread in a chunk of whole records.
//! 2. `read/` makes it a pair of states, in a `QueryBatch`.
//! 3. `answers` asks a `Pathfinder` for all that the batch's answers say.
//! 4. `write/` spells them as text, CSV or JSON.
//! 5. `output` sends `DDDD` on, once all earlier chunks have had their turn.
//!
//! With millions of paths to find, `rounds` first gathers many batches and has them walked row by
//! row. The third stage then only takes them from `packed`.

mod answers;
mod output;
mod packed;
pub(crate) mod read;
mod rounds;
mod run;
mod stream;
mod style;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod write;

use std::fmt;
use std::io::Write;

use answers::AnswerPlan;

use crate::error::{Error, Problem, Result};
use crate::pathfinder::Pathfinder;
use crate::text::{ColumnChoice, Input};
use output::{Destination, Report};
use read::careful::state_of_argument;
use read::dialect::Reading;

pub use style::{Field, Format};
pub(crate) use {answers::spell_one, read::each_batch, style::Style};

/// Answers queries as `hopq` does.
///
/// ```
/// use hoptable::query::{Answerer, Field};
/// use hoptable::{Table, text::Input};
///
/// let (table, mut answers) = (Table::open("data/primes-4.hop")?, Vec::new());
/// let queries = Input::new("queries", &b"1033 3733\n"[..]);
/// Answerer::new(&table).show([Field::Distance, Field::Path]).stream(queries, &mut answers)?;
/// assert_eq!(answers, b"2\n1033 1733 3733\n");
/// # Ok::<(), hoptable::Error>(())
/// ```
pub struct Answerer<'a> {
    source: &'a dyn Pathfinder,
    style: Style,
    reading: Reading,
    threads: Option<usize>,
    report: Option<Box<Report<'a>>>,
}

impl<'a> Answerer<'a> {
    /// Answers from a table or a solver, with its default field, as text.
    pub fn new(source: &'a (impl AsRef<dyn Pathfinder> + ?Sized)) -> Self {
        Self {
            source: source.as_ref(),
            style: Style::default(),
            reading: Reading::default(),
            threads: None,
            report: None,
        }
    }

    /// Sets what an answer says. With no field, it says what the puzzle's judges ask for.
    #[must_use]
    pub fn show(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.style.fields = fields.into_iter().collect();
        self
    }

    /// Sets how answers are written.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.style.format = format;
        self
    }

    /// Lists every shortest moves or path, in move order, up to `limit` and at least one.
    #[must_use]
    pub fn all(mut self, limit: u64) -> Self {
        self.style.all = Some(limit);
        self
    }

    /// Sets what text has in place of `Impossible`.
    #[must_use]
    pub fn no_path(mut self, text: impl Into<String>) -> Self {
        self.style.no_path = text.into();
        self
    }

    /// Makes every line a query that gets one answer, at once: there is no count, header, title or
    /// comment. It suits a program that asks and waits.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.reading.strict = strict;
        self
    }

    /// Chooses the columns of the source and the target. With `None`, the header decides.
    #[must_use]
    pub fn columns(mut self, columns: impl Into<Option<ColumnChoice>>) -> Self {
        self.reading.columns = columns.into();
        self
    }

    /// Makes each answer of a stream follow the cells of its own row, in CSV or JSON. No row is
    /// dropped, so one of empty cells is a bad line.
    ///
    /// ```
    /// use hoptable::query::{Answerer, Format};
    /// use hoptable::{Table, text::Input};
    ///
    /// let (table, mut answers) = (Table::open("data/primes-4.hop")?, Vec::new());
    /// Answerer::new(&table)
    ///     .columns(Some("old,new".parse()?))
    ///     .keep_columns(true)
    ///     .format(Format::Csv)
    ///     .stream(Input::new("doors", &b"door;old;new\nA;1033;8179\n"[..]), &mut answers)?;
    /// assert_eq!(answers, b"door,old,new,distance\nA,1033,8179,6\n");
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    #[must_use]
    pub fn keep_columns(mut self, keep: bool) -> Self {
        self.reading.keeps_rows = keep;
        self
    }

    /// Sets the threads for bulk input, of which at most 16 are used. The default is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Makes a bad line get an answer that says so, and not end the run. `report` is told of such
    /// lines, some at a time and in order. The run still fails at its end.
    #[must_use]
    pub fn keep_going(mut self, report: impl FnMut(&[Error]) + Send + 'a) -> Self {
        self.style.keep_going = true;
        self.report = Some(Box::new(report));
        self
    }

    /// Answers the queries of `input`, in order, each as soon as it arrives.
    ///
    /// It fails at the first bad line, once the answers above it are written. Beyond the table, the
    /// longest answer and the paths of a pair that it counts, it takes at most 64 MB.
    pub fn stream(self, input: Input, mut answers: impl Write + Send) -> Result<()> {
        let style = self.style.settled(self.source)?;
        if self.reading.keeps_rows && style.format == Format::Text {
            return Err(Problem::new("answers in plain text have no columns to keep")
                .set("format", "csv", "for a spreadsheet")
                .set("format", "jsonl", "for JSON")
                .into());
        }
        let destination =
            Destination::new(self.source, &mut answers, self.report.map(|report| report as _));
        run::run(self.source, &style, &self.reading, self.threads, input, destination).map(drop)
    }

    /// Answers one pair, whose labels may be written in any way that a line of queries allows. A
    /// permutation puzzle's solved state is written `solved`.
    pub fn pair(
        self,
        source: impl AsRef<[u8]>,
        target: impl AsRef<[u8]>,
        mut answer: impl Write + Send,
    ) -> Result<()> {
        let puzzle = self.source;
        let style = self.style.settled(puzzle)?;
        let pair = state_of_argument(puzzle, source.as_ref()).and_then(|source| {
            let pair = (source, state_of_argument(puzzle, target.as_ref())?);
            puzzle.admit(pair).map(|()| pair)
        });
        AnswerPlan::new(self.source, &style, None).answer_one(pair, &mut answer)
    }
}

impl fmt::Debug for Answerer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answerer")
            .field("style", &self.style)
            .field("reading", &self.reading)
            .finish_non_exhaustive()
    }
}
