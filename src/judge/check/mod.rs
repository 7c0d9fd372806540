//! The special judge: reads the cases and a contestant's output side by side.

mod fields;
mod grader;
mod names;
mod reader;
mod replay;
mod totals;
mod verdict;

use crate::error::{Error, Result};
use crate::label::finder::Finder;
use crate::label::{Labels, State};
use crate::message::{escape, quoted};
use crate::pathfinder::Pathfinder;
use crate::query::{Field, Style, each_batch, spell_one};
use crate::route::NO_COST;
use crate::text::Input;
use fields::FieldChecker;
use grader::{Grader, LocatedFault};
use verdict::{Case, MAX_REASON_BYTES};
pub use verdict::{Rejection, Verdict};

/// Judges outputs, accepting any shortest answer. With weights, that is any cheapest path that has
/// the fewest moves of weight 0.
///
/// Answers are read as words wherever that is unambiguous, and otherwise a field a line. Memory
/// does not grow with the input or the output, and endless output gets its verdict at once.
///
/// ```
/// use hoptable::judge::{Checker, Verdict};
/// use hoptable::{query::Field, text::Input};
///
/// let table = hoptable::Table::open("data/primes-4.hop")?;
/// let checker = Checker::new().show([Field::Distance, Field::Path]);
/// let check = |output: &str| {
///     let input = Input::new("input", "1\n1033 3733\n".as_bytes());
///     checker.check(&table, input, Input::new("output", output.as_bytes()))
/// };
/// assert!(check("2 1033 1733 3733")?.is_accepted());
/// assert!(matches!(check("1\n1033 3733\n")?, Verdict::WrongAnswer(_)));
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Checker {
    style: Style,
}

impl Checker {
    /// Expects the table's default field: the moves for DSLR and for permutation puzzles, and
    /// otherwise the distance.
    pub fn new() -> Self {
        Self::default()
    }

    /// Expects these fields in each answer, in this order.
    pub fn show(self, fields: impl IntoIterator<Item = Field>) -> Self {
        Self { style: Style { fields: fields.into_iter().collect(), ..self.style } }
    }

    /// Expects `text` in place of `Impossible`.
    pub fn no_path(self, text: impl Into<String>) -> Self {
        Self { style: Style { no_path: text.into(), ..self.style } }
    }

    /// Judges `output` as the answers to `input`.
    ///
    /// An error is the setter's fault or the table's, and never the contestant's. The input is read
    /// to its end even after a wrong answer, so that a bad one is always reported.
    pub fn check(
        &self,
        table: &(impl AsRef<dyn Pathfinder> + ?Sized),
        input: Input,
        output: Input,
    ) -> Result<Verdict> {
        self.check_with_answer(table, input, output, None)
    }

    /// As [`check`](Self::check), and judges the jury's `answer` too, if there is one. It is an
    /// error if that would not be accepted.
    pub fn check_with_answer<'a>(
        &self,
        table: &(impl AsRef<dyn Pathfinder> + ?Sized),
        input: Input,
        output: Input<'a>,
        answer: impl Into<Option<Input<'a>>>,
    ) -> Result<Verdict> {
        let table = table.as_ref();
        table.description().guarded(|| self.grade(table, input, output, answer.into()))
    }

    fn grade<'a>(
        &self,
        puzzle: &dyn Pathfinder,
        input: Input,
        output: Input<'a>,
        answer: Option<Input<'a>>,
    ) -> Result<Verdict> {
        let style = self.style.settled(puzzle)?;
        let names = Finder::new(Labels::Texts(puzzle.names()));
        let mut answers = FieldChecker::new(puzzle, &style, &names)?;
        let is_weighted = puzzle.weights().is_some();
        let (mut contestant, mut jury, mut cases) =
            (Grader::new(output), answer.map(Grader::new), 0);
        let mut grade = |pairs: &[_]| {
            let mut costs = vec![0; pairs.len()];
            puzzle.costs(pairs, &mut costs)?;
            for (&pair, cost) in pairs.iter().zip(costs) {
                cases += 1;
                let steps = (!is_weighted && cost != NO_COST).then_some(cost as usize);
                let case = Case { number: cases, pair, cost, steps };
                contestant.grade(&mut answers, case)?;
                jury.as_mut().map(|jury| jury.grade(&mut answers, case)).transpose()?;
            }
            Ok(())
        };
        each_batch(puzzle, input, |pairs| puzzle.description().guarded(|| grade(pairs)))?;
        let fault = contestant.finish(cases)?;
        if let Some(fault) = jury.map(|jury| jury.finish(cases)).transpose()?.flatten() {
            let reason = explain(puzzle, &style, &fault)?.reason;
            return Err(Error::bad(format!("the jury's answer is wrong: {reason}")));
        }
        let Some(found) = fault else { return Ok(Verdict::Accepted { cases }) };
        let kind =
            if found.fault.is_readable { Verdict::WrongAnswer } else { Verdict::PresentationError };
        Ok(kind(explain(puzzle, &style, &found)?))
    }
}

/// Adds the case and a right answer to what was found.
fn explain(puzzle: &dyn Pathfinder, style: &Style, found: &LocatedFault) -> Result<Rejection> {
    let why = &found.fault.why;
    let Some(Case { number, pair, .. }) = found.case else {
        return Ok(Rejection::new(None, why.clone()));
    };
    let name = |state: State| {
        let label = puzzle.label(state).map(quoted);
        label.map(|label| label[1..label.len() - 1].to_owned())
    };
    let (source, target) = (name(pair.0)?, name(pair.1)?);
    let right = spell_one(puzzle, style, pair)?;
    let right = String::from_utf8_lossy(&right[..right.len().min(MAX_REASON_BYTES)]);
    let right = match right.trim_end() {
        "" => "an empty line".into(),
        lines => format!("`{}`", Vec::from_iter(lines.lines().map(escape)).join("`, then `")),
    };
    let reason = format!("case {number} ({source} {target}): {why}; a right answer is {right}");
    Ok(Rejection::new(Some(number), reason))
}

#[cfg(all(test, feature = "cli"))]
mod tests;
