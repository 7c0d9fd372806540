//! The special judge: reads the cases and a contestant's output side by side.

use std::borrow::Cow;

use super::Fault;
use super::replay::Replayer;
use crate::error::{Damage, Result};
use crate::label::LabelKind;
use crate::label::Pair;
use crate::label::{self, plain_number};
use crate::limits::MAX_LINE_BYTES;
use crate::message::{counted, quoted};
use crate::query::{Field as Show, Style};
use crate::table::TableRef;
use crate::text::Input;
use crate::text::lines::Lines;

const IMPOSSIBLE: &str = "Impossible";
const NO_PREDECESSOR: &str = "-";

/// The number of cases if all are right, and otherwise the first fault.
pub type Verdict = Result<u64, Fault>;

/// Judges `output`. An error is the setter's or the table's fault, never the contestant's.
pub fn check(table: &TableRef, show: Option<Show>, input: Input, output: Input) -> Result<Verdict> {
    let show =
        Style { fields: show.into_iter().collect(), ..Style::default() }.settled(table)?.fields[0];
    let (mut judge, mut done, mut fault) = (Judge::new(table, show, output), 0, None);
    let cases = crate::query::each_batch(table, input, |pairs| {
        if fault.is_none() {
            fault = judge.batch(done, pairs)?;
        }
        done += pairs.len() as u64;
        Ok(())
    })?;
    let fault = if fault.is_none() { judge.surplus(cases)? } else { fault };
    Ok(fault.map_or(Ok(cases), Err))
}

struct Judge<'a> {
    output: Lines<'a>,
    max_line: usize,
    answers: Answers<'a>,
}

impl<'a> Judge<'a> {
    fn new(table: &'a TableRef<'a>, show: Show, output: Input<'a>) -> Self {
        let (replayer, grid) = (Replayer::new(table, show != Show::Moves), table.layout().striping);
        let most_words = grid.states.min(grid.packing.max_distance() as usize + 1);
        let max_line = MAX_LINE_BYTES + most_words * (replayer.longest_word() + 1);
        Self {
            output: Lines::new(output, max_line),
            max_line,
            answers: Answers { table, show, replayer },
        }
    }

    /// Judges the answers to `pairs`, which follow `earlier` cases.
    fn batch(&mut self, earlier: u64, pairs: &[Pair]) -> Result<Option<Fault>> {
        let table = self.answers.table;
        for ((case, &pair), distance) in (earlier + 1..).zip(pairs).zip(table.distances(pairs)?) {
            let fault = match self.output.next()? {
                Some(line) if line.len() > self.max_line => {
                    Some(Fault::Presentation("the line is far longer than any answer".into()))
                }
                Some(line) => {
                    let fault = self
                        .answers
                        .judge(pair, distance, line.trim_ascii())
                        .map_err(table.blame())?;
                    fault.map(|fault| fault.map(|why| format!("got {}: {why}", quoted(line))))
                }
                // Empty lines at the end cannot be told from none.
                None if self.answers.show == Show::Moves && distance == Some(0) => None,
                None => Some(Fault::Presentation("the output ends before this case".into())),
            };
            if let Some(fault) = fault {
                let [source, target] =
                    [pair.0, pair.1].map(|state| table.unchecked_index().labels.at(state.index()));
                let right = self.answers.right_answer(pair)?;
                return Ok(Some(fault.map(|why| {
                    format!("case {case} ({source} {target}): {why}; a right answer is {right}")
                })));
            }
        }
        Ok(None)
    }

    /// Allows blank lines after the last answer, but not without end.
    fn surplus(&mut self, cases: u64) -> Result<Option<Fault>> {
        let mut blank = 0;
        while let Some(line) = self.output.next()? {
            blank += line.len() + 1;
            if !line.trim_ascii().is_empty() || blank > MAX_LINE_BYTES {
                let (cases, line) = (counted(cases, "case"), quoted(line));
                return Ok(Some(Fault::Presentation(format!(
                    "the output goes on after all {cases}, with {line}"
                ))));
            }
        }
        Ok(None)
    }
}

/// Judges single answers.
struct Answers<'a> {
    table: &'a TableRef<'a>,
    show: Show,
    replayer: Replayer<'a>,
}

impl Answers<'_> {
    fn judge(
        &mut self,
        pair: Pair,
        distance: Option<u32>,
        line: &[u8],
    ) -> Result<Option<Fault>, Damage> {
        let says_impossible = line == IMPOSSIBLE.as_bytes();
        if says_impossible && distance.is_none() {
            return Ok(None);
        }
        let fault = match self.show {
            Show::Moves => self.replayer.replay(pair, distance, line)?,
            Show::Path => self.replayer.replay(pair, distance, &self.respell(line))?,
            Show::Predecessor => self.predecessor(pair, distance, &self.respell(line))?,
            _ => match str::from_utf8(line).ok().and_then(plain_number) {
                Some(given) if Some(given) == distance.map(u64::from) => None,
                Some(_) => Some(Fault::Wrong("that is not the distance".into())),
                None => Some(Fault::Presentation(format!(
                    "that is neither a plain number nor `{IMPOSSIBLE}`"
                ))),
            },
        };
        // Only now, since a state or a move may itself be called `Impossible`.
        Ok(fault.map(
            |fault| if says_impossible { Fault::Wrong("there is a path".into()) } else { fault },
        ))
    }

    fn predecessor(
        &self,
        (source, target): Pair,
        distance: Option<u32>,
        line: &[u8],
    ) -> Result<Option<Fault>, Damage> {
        let says_none = line == NO_PREDECESSOR.as_bytes();
        if says_none && distance == Some(0) {
            return Ok(None);
        }
        let (text, cells) = (String::from_utf8_lossy(line), self.table.cells());
        let numeric = self.table.header().label_kind == LabelKind::Number;
        if line.is_empty() || numeric && !says_none && plain_number(&text).is_none() {
            return Ok(Some(Fault::Presentation("that is not written as a state is".into())));
        }
        if let Ok(state) = self.table.state(&*text)
            && self.replayer.has_move(state, target)
            && let Some(before) = cells.distance(cells.get(source.0, state.0)?, state == source)?
            && distance == Some(before + 1)
        {
            return Ok(None);
        }
        Ok(Some(Fault::Wrong("that is not the state before the target on a shortest path".into())))
    }

    /// `line` with its labels spelled as the table spells them.
    fn respell<'b>(&self, line: &'b [u8]) -> Cow<'b, [u8]> {
        match (self.table.header().label_kind, str::from_utf8(line)) {
            (LabelKind::Folded, Ok(text)) => label::fold(text).into_bytes().into(),
            (LabelKind::Text, Ok(text)) if !text.is_ascii() => {
                label::compose(text).into_owned().into_bytes().into()
            }
            _ => line.into(),
        }
    }

    fn right_answer(&self, pair: Pair) -> Result<String> {
        let line = crate::query::spell_one(
            self.table,
            &Style { fields: vec![self.show], ..Style::default() },
            pair,
        )?;
        Ok(match String::from_utf8_lossy(&line).trim_end() {
            "" => "an empty line".into(),
            answer => format!("`{answer}`"),
        })
    }
}
