//! Follows one output through the cases, up to its first fault.
//!
//! It is read a field a line for as long as that gives right answers, since a line tells best what
//! a wrong answer was meant to be. From the first line that does not, it is read by words.

use super::fields::FieldChecker;
use super::reader::{AfterBlanks, OutputReader};
use super::verdict::{Case, Fault};
use crate::error::Result;
use crate::message::{counted, quoted};
use crate::query::Field;
use crate::text::Input;

/// A fault, and where it is.
pub(super) struct LocatedFault {
    pub fault: Fault,
    /// `None` after the last.
    pub case: Option<Case>,
    /// The case's number, and the field's place in its answer.
    place: (u64, usize),
    /// That of the line on which the field starts.
    line_mark: u64,
}

pub(super) struct Grader<'a> {
    output: OutputReader<'a>,
    /// What is wrong with reading by lines, and whether the line at fault is empty.
    by_lines: Option<(LocatedFault, bool)>,
    /// Some answer is an empty line. Words cannot show where, so only lines count.
    needs_lines: bool,
    text: Vec<u8>,
    finding: Option<LocatedFault>,
}

impl<'a> Grader<'a> {
    pub(super) fn new(output: Input<'a>) -> Self {
        let output = OutputReader::new(output);
        Self { output, by_lines: None, needs_lines: false, text: Vec::new(), finding: None }
    }

    #[inline]
    pub(super) fn grade(&mut self, answers: &mut FieldChecker, case: Case) -> Result<()> {
        if self.finding.is_some() {
            return Ok(());
        }
        answers.start_answer();
        self.needs_lines |= answers.is_blank(case);
        let fields = if answers.is_no_path(case) { &answers.fields[..1] } else { answers.fields };
        for (place, &field) in fields.iter().enumerate() {
            let mut line_fault = None;
            if self.by_lines.is_none() {
                let Some(fault) = self.line(answers, case, field)? else { continue };
                line_fault = Some(fault);
            }
            self.go_by_words(answers, case, (place, field), line_fault)?;
            if self.finding.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Reads a field by words, where that is allowed. `line_fault` is that of the first such field.
    #[inline(never)]
    fn go_by_words(
        &mut self,
        answers: &mut FieldChecker,
        case: Case,
        (place, field): (usize, Field),
        line_fault: Option<(Fault, bool)>,
    ) -> Result<()> {
        let place = (case.number, place);
        let found = |fault, line_mark| LocatedFault { fault, case: Some(case), place, line_mark };
        if let Some((fault, is_empty)) = line_fault {
            self.by_lines = Some((found(fault, self.output.line_mark), is_empty));
        }
        if self.needs_lines {
            self.finding = self.by_lines.take().map(|(finding, _)| finding);
            return Ok(());
        }
        let is_cut_off = self.output.pass_blanks()? == AfterBlanks::Blanks;
        let line_mark = self.output.line_mark;
        let fault = if is_cut_off { Some(missing()) } else { self.words(answers, case, field)? };
        if let Some(fault) = fault {
            self.settle(found(fault, line_mark));
        }
        Ok(())
    }

    /// The first fault. It allows blanks after the last of `cases`, but not without end.
    pub(super) fn finish(mut self, cases: u64) -> Result<Option<LocatedFault>> {
        if self.finding.is_some() {
            return Ok(self.finding);
        }
        let surplus = match self.output.pass_blanks()? {
            AfterBlanks::End => return Ok(None),
            AfterBlanks::Blanks => "too many blanks".into(),
            AfterBlanks::Word => quoted(self.output.line(0)?.unwrap_or_default()),
        };
        let why =
            format!("the output goes on after all {}, with {surplus}", counted(cases, "case"));
        let (fault, line_mark) = (Fault::unreadable(why), self.output.line_mark);
        self.settle(LocatedFault { fault, case: None, place: (cases + 1, 0), line_mark });
        Ok(self.finding)
    }

    /// Passes the next line if it is right. If not, gives its fault and whether it is empty.
    #[inline(always)]
    fn line(
        &mut self,
        answers: &mut FieldChecker,
        case: Case,
        field: Field,
    ) -> Result<Option<(Fault, bool)>> {
        let limit = answers.limit(case, field);
        let Some(line) = self.output.line(limit)? else {
            // Empty lines at the end cannot be told from none.
            return Ok((answers.words_in(case, field) != Some(0)).then(|| (missing(), true)));
        };
        if let Some(fault) = judge(answers, case, field, line, limit)? {
            return Ok(Some((fault, line.trim_ascii().is_empty())));
        }
        let length = line.len();
        self.output.pass_line(length).map(|()| None)
    }

    fn words(
        &mut self,
        answers: &mut FieldChecker,
        case: Case,
        field: Field,
    ) -> Result<Option<Fault>> {
        let limit = answers.limit(case, field);
        self.text.clear();
        match answers.words_in(case, field) {
            Some(0) => return Ok(None),
            Some(count) => self.output.take_words(count, limit, &mut self.text)?,
            None => self.output.take_line(limit, &mut self.text)?,
        }
        if self.text.is_empty() {
            return Ok(Some(missing()));
        }
        judge(answers, case, field, self.text.trim_ascii_end(), limit)
    }

    /// Both readings have failed. A line that reads as a wrong answer is the likelier fault, unless
    /// the words get past it to another.
    #[cold]
    fn settle(&mut self, by_words: LocatedFault) {
        let by_lines = self.by_lines.take().filter(|(by_lines, is_empty)| {
            // An answer that is too long leaves words that are taken for the next.
            let is_leftover = by_lines.line_mark == by_words.line_mark
                && by_words.place.0 <= by_lines.place.0 + 1;
            let is_same = by_lines.place == by_words.place && !is_empty;
            by_lines.fault.is_readable && (is_leftover || is_same || !by_words.fault.is_readable)
        });
        self.finding = Some(by_lines.map_or(by_words, |(finding, _)| finding));
    }
}

#[inline(always)]
fn judge(
    answers: &mut FieldChecker,
    case: Case,
    field: Field,
    text: &[u8],
    limit: usize,
) -> Result<Option<Fault>> {
    if text.len() > limit {
        return Ok(Some(Fault::unreadable("the line is far longer than any answer")));
    }
    let fault = answers.judge(case, field, text.trim_ascii())?;
    Ok(fault.map(|fault| Fault { why: format!("got {}: {}", quoted(text), fault.why), ..fault }))
}

fn missing() -> Fault {
    Fault::unreadable("the output ends before this case")
}
