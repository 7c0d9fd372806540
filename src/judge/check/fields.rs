//! Judges one field of one answer, and says how much of an output it takes.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::names::{self, NameReader};
use super::replay::Replayer;
use super::totals::any_path_has;
use super::verdict::{Case, Fault};
use crate::error::Result;
use crate::label::finder::Finder;
use crate::label::{self, LabelKind, Pair, State};
use crate::limits::MAX_LINE_BYTES;
use crate::message::quoted;
use crate::pathfinder::{Pathfinder, each_route};
use crate::query::{Field, Style};
use crate::weight::{Scale, Weight};

const NO_STATE: &[u8] = Style::NO_STATE.as_bytes();
/// A line may have this many words more than a shortest answer, and still be judged on its merits.
const SPARE_WORDS: usize = 1 << 14;
/// A step multiplies a count by less than 10^9, which is more than a table has moves.
const DIGITS_A_STEP: usize = 9;

pub(super) struct FieldChecker<'a> {
    puzzle: &'a dyn Pathfinder,
    weights: Option<Scale>,
    pub fields: &'a [Field],
    no_path: &'a str,
    paths: Replayer<'a>,
    moves: Option<Replayer<'a>>,
    /// The most states that a shortest path could have.
    most_words: usize,
    given: GivenPath,
}

/// What an answer has said so far of its own path. Shortest paths may differ in their steps and
/// their second costs, and all of an answer must be true of one.
#[derive(Clone, Default)]
struct GivenPath {
    steps: Option<usize>,
    /// In each second cost's own units.
    sums: Vec<u64>,
    lists: Vec<(Field, Vec<u8>)>,
}

impl<'a> FieldChecker<'a> {
    /// `names` finds the names of the moves.
    pub(super) fn new(
        puzzle: &'a dyn Pathfinder,
        style: &'a Style,
        names: &'a Finder,
    ) -> Result<Self> {
        let moves = || Replayer::new(puzzle, false, NameReader::of_moves(puzzle, names));
        Ok(Self {
            puzzle,
            weights: puzzle.weights(),
            fields: &style.fields,
            no_path: style.no_path.trim_ascii(),
            paths: Replayer::new(puzzle, true, NameReader::of_labels(puzzle)?)?,
            moves: style.fields.contains(&Field::Moves).then(moves).transpose()?,
            most_words: puzzle.states().len().min(puzzle.description().most_steps + 1),
            given: GivenPath::default(),
        })
    }

    #[inline]
    pub(super) fn start_answer(&mut self) {
        self.given.steps = None;
        self.given.sums.clear();
        self.given.lists.clear();
    }

    /// Whether the whole answer to `case` is the text for no path. A count alone is 0 instead.
    #[inline]
    pub(super) fn is_no_path(&self, case: Case) -> bool {
        !case.has_path() && self.fields != [Field::Count]
    }

    /// Whether nothing but an empty line marks the answer to `case`.
    #[inline]
    pub(super) fn is_blank(&self, case: Case) -> bool {
        (case.cost == 0 && self.fields == [Field::Moves])
            || (self.no_path.is_empty() && self.is_no_path(case))
    }

    /// The words in a right `field`, or `None` if only the end of its line can tell where it ends.
    pub(super) fn words_in(&self, case: Case, field: Field) -> Option<usize> {
        if self.is_no_path(case) {
            return Some(self.no_path.split_ascii_whitespace().count());
        }
        let steps = case.steps.or(self.given.steps);
        match (field, &self.moves) {
            (Field::Distance | Field::Steps | Field::Count, _) => Some(1),
            (Field::Along, _) => Some(self.puzzle.second_costs().len()),
            (Field::Moves, _) if case.cost == 0 => Some(0),
            (Field::Moves, Some(Replayer { names, .. })) if names.are_spaced => {
                let is_counted =
                    self.fields.contains(&Field::Distance) || self.fields.contains(&Field::Steps);
                steps.filter(|_| is_counted && !names.have_spaces)
            }
            (Field::Moves, _) => Some(1),
            _ if self.paths.names.have_spaces => None,
            (Field::Path, _) => steps.map(|steps| steps + 1),
            _ => Some(1),
        }
    }

    /// The most bytes that `field` may take.
    #[inline(always)]
    pub(super) fn limit(&self, case: Case, field: Field) -> usize {
        let longest = match (field, &self.moves) {
            (Field::Moves, Some(moves)) => moves.names.longest,
            (Field::Count, _) => DIGITS_A_STEP,
            _ => self.paths.names.longest,
        };
        let steps = case.steps.unwrap_or(if case.has_path() { self.most_words } else { 0 });
        let words = self.most_words.min(steps + SPARE_WORDS);
        words.saturating_mul(longest + 1).saturating_add(MAX_LINE_BYTES + self.no_path.len())
    }

    /// What is wrong with `text` as `field`. It has no blank at either end.
    #[inline(always)]
    pub(super) fn judge(&mut self, case: Case, field: Field, text: &[u8]) -> Result<Option<Fault>> {
        let no_path = self.no_path;
        let says_no_path = || {
            let given = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            given.eq(no_path.split_ascii_whitespace().map(str::as_bytes))
        };
        if self.is_no_path(case) && says_no_path() {
            return Ok(None);
        }
        let fault = match (field, self.weights) {
            (Field::Distance, Some(scale)) => self.weight(case, scale, text),
            (Field::Steps, Some(_)) => self.weighted_steps(case, text)?,
            (Field::Distance | Field::Steps, None) => {
                let is_right = case.has_path() && names::number(text) == Some(case.cost);
                let what = if field == Field::Steps { "number of steps" } else { "distance" };
                (!is_right).then(|| self.not_the(what, text))
            }
            (Field::Count, _) => self.count(case, text)?,
            (Field::Along, _) => self.sums(case, text)?,
            (Field::Moves | Field::Path, _) => {
                let steps = case.steps.or(self.given.steps);
                match self.replay(Case { steps, ..case }, field, text)? {
                    None if self.fields.len() > 1 => self.note_list(case, field, text)?,
                    fault => fault,
                }
            }
            _ => self.neighbour(case, field, &respell(self.paths.names.kind(), text))?,
        };
        // Only now, since a state or a move may itself be spelled as no path is.
        if fault.is_some() && case.has_path() && says_no_path() {
            return Ok(Some(Fault::wrong("there is a path")));
        }
        Ok(fault)
    }

    #[inline(always)]
    fn replay(&mut self, case: Case, field: Field, text: &[u8]) -> Result<Option<Fault>> {
        match &mut self.moves {
            Some(moves) if field == Field::Moves => moves.replay(case, text),
            _ => self.paths.replay(case, &respell(self.paths.names.kind(), text)),
        }
    }

    /// Judges a weighted distance by its value, however that is spelled.
    fn weight(&self, case: Case, scale: Scale, text: &[u8]) -> Option<Fault> {
        match str::from_utf8(text).ok().and_then(|text| text.parse::<Weight>().ok()) {
            Some(given) if case.has_path() && given == scale.weight(case.cost) => None,
            Some(_) => Some(Fault::wrong("that is not the distance")),
            None => Some(self.not_the("distance", text)),
        }
    }

    /// Any shortest path's steps are right, unless the answer has shown which path it means.
    #[inline(never)]
    fn weighted_steps(&mut self, case: Case, text: &[u8]) -> Result<Option<Fault>> {
        let steps = names::number(text).and_then(|steps| usize::try_from(steps).ok());
        let Some(steps) = steps.filter(|_| case.has_path()) else {
            return Ok(Some(self.not_the("number of steps", text)));
        };
        for (field, list) in self.given.lists.clone() {
            if self.replay(Case { steps: Some(steps), ..case }, field, &list)?.is_some() {
                return Ok(Some(self.not_the("number of steps in this answer", text)));
            }
        }
        let is_taken = self.take(case, GivenPath { steps: Some(steps), ..self.given.clone() })?;
        Ok((!is_taken).then(|| self.not_the("number of steps in a shortest path", text)))
    }

    /// So are any shortest path's second costs.
    #[inline(never)]
    fn sums(&mut self, case: Case, text: &[u8]) -> Result<Option<Fault>> {
        let columns = &self.puzzle.description().second_costs;
        let words = str::from_utf8(text).unwrap_or_default().split_ascii_whitespace();
        let numbers: Option<Vec<Weight>> = words.map(|word| word.parse().ok()).collect();
        let Some(numbers) = numbers.filter(|numbers| numbers.len() == columns.len()) else {
            return Ok(Some(Fault::unreadable("that is not a number for each second cost")));
        };
        let units = numbers.iter().zip(columns).map(|(number, column)| {
            let is_exact = *number != Weight::INFINITY && number.decimals() <= column.decimals;
            is_exact.then(|| number.units(column.decimals))?
        });
        let is_taken = match units.collect::<Option<_>>().filter(|_| case.has_path()) {
            Some(sums) => self.take(case, GivenPath { sums, ..self.given.clone() })?,
            None => false,
        };
        let path =
            if self.given.lists.is_empty() { "a shortest path" } else { "this answer's path" };
        Ok((!is_taken).then(|| Fault::wrong(format!("those are not the second costs of {path}"))))
    }

    /// Keeps a right path or right moves for the answer's other fields, where they depend on it.
    #[inline(never)]
    fn note_list(&mut self, case: Case, field: Field, text: &[u8]) -> Result<Option<Fault>> {
        let has_steps = self.weights.is_some() && self.fields.contains(&Field::Steps);
        if !has_steps && !self.fields.contains(&Field::Along) {
            return Ok(None);
        }
        let mut given = self.given.clone();
        given.lists.push((field, text.into()));
        Ok((!self.take(case, given)?)
            .then(|| Fault::wrong("it has other second costs than this answer gives")))
    }

    /// Takes `given` as the answer so far if it is true of one shortest path, and says whether it
    /// is. Its lists have been replayed, with its steps.
    fn take(&mut self, case: Case, given: GivenPath) -> Result<bool> {
        let is_right =
            given.sums.is_empty() && !given.lists.is_empty() || self.has_totals(case, &given)?;
        if is_right {
            self.given = given;
        }
        Ok(is_right)
    }

    fn has_totals(&mut self, case: Case, given: &GivenPath) -> Result<bool> {
        // By state: where the answer goes from there, and by which name if it says.
        let mut taken = HashMap::new();
        for (field, list) in &given.lists {
            let (list, replayer) = match &mut self.moves {
                Some(moves) if *field == Field::Moves => (Cow::from(list), moves),
                _ => (respell(self.paths.names.kind(), list), &mut self.paths),
            };
            replayer.trace(case, &list, |from, step| {
                let name = &mut taken.entry(from).or_insert((step.end, None)).1;
                *name = name.or((*field == Field::Moves).then_some(step.key));
            })?;
        }
        // The first path is the likeliest, and far quicker to try than all.
        let (puzzle, mut sums) = (self.puzzle, vec![0; given.sums.len()]);
        let (path, names) = self.first_path(case.pair)?;
        if !sums.is_empty() {
            puzzle.sum_along(&path, &mut sums, &mut Vec::new())?;
        }
        let allows = |from, to: u32, by: u32| {
            taken
                .get(&from)
                .is_none_or(|&(end, name)| end == to && name.is_none_or(|name| name == by))
        };
        if sums == given.sums
            && given.steps.is_none_or(|steps| steps + 1 == path.len())
            && path.windows(2).zip(names).all(|(step, name)| allows(State(step[0]), step[1], name))
        {
            return Ok(true);
        }
        let sums = given.sums.iter().enumerate().map(|(column, &sum)| (Some(column), sum));
        let wanted = Vec::from_iter(sums.chain(given.steps.map(|steps| (None, steps as u64))));
        any_path_has(puzzle, case.pair, &wanted, |from, step| allows(from, step.to.0, step.name))
    }

    /// The states and the move names of the first shortest path.
    fn first_path(&self, pair: Pair) -> Result<(Vec<u32>, Vec<u32>)> {
        let mut path = Default::default();
        each_route(self.puzzle, &[pair], |_, states, names| {
            path = (states.into(), names.into());
            Ok(())
        })?;
        Ok(path)
    }

    fn count(&self, case: Case, text: &[u8]) -> Result<Option<Fault>> {
        let count = self.puzzle.count(case.pair.0, case.pair.1)?.to_string();
        let is_right = count.as_bytes() == text && !self.is_no_path(case);
        Ok((!is_right).then(|| self.not_the("number of shortest answers", text)))
    }

    #[cold]
    fn not_the(&self, what: &str, text: &[u8]) -> Fault {
        match text {
            [b'0'] | [b'1'..=b'9', ..] if text.iter().all(u8::is_ascii_digit) => {
                Fault::wrong(format!("that is not the {what}"))
            }
            _ if self.fields == [Field::Count] => Fault::unreadable("that is not a plain number"),
            _ => Fault::unreadable(format!(
                "that is neither a plain number nor {}",
                quoted(self.no_path)
            )),
        }
    }

    /// Judges the next state, or the predecessor.
    fn neighbour(&mut self, case: Case, field: Field, text: &[u8]) -> Result<Option<Fault>> {
        if text == NO_STATE && case.cost == 0 {
            return Ok(None);
        }
        if text != NO_STATE && !self.paths.names.resemble(text) {
            return Ok(Some(Fault::unreadable("that is not written as a state is")));
        }
        let (source, target) = case.pair;
        if let Some(state) = self.paths.names.find(text).filter(|_| case.has_path()) {
            let (before, after) = ((source, State(state)), (State(state), target));
            let (step, rest) = if field == Field::Next { (before, after) } else { (after, before) };
            let far_end = if field == Field::Next { target } else { source };
            if self.puzzle.description().may_enter(State(state), far_end)
                && self.is_on_a_shortest_path(case, step, rest)?
            {
                return Ok(None);
            }
        }
        let place = if field == Field::Next { "after the source" } else { "before the target" };
        Ok(Some(Fault::wrong(format!("that is not the state {place} on a shortest path"))))
    }

    /// Whether a shortest path for `case` takes `step` at one end, which leaves `rest` to go.
    fn is_on_a_shortest_path(&mut self, case: Case, step: Pair, rest: Pair) -> Result<bool> {
        let &[taken] = self.paths.moves.find(step.0, step.1.0)? else { return Ok(false) };
        if self.puzzle.holds(rest.0, rest.1) {
            return Ok(self.puzzle.cost(rest)?.checked_add(taken.cost) == Some(case.cost));
        }
        // A partial table has only the pair's own row to go by. Its first path is the likeliest.
        let (from, to) = (step.0.0, step.1.0);
        Ok(self.first_path(case.pair)?.0.windows(2).any(|states| states == [from, to])
            || self.puzzle.shortest_paths(case.pair)?.has_move(from, to))
    }
}

/// `text` with its labels spelled as a table of this `kind` spells them.
#[inline]
fn respell(kind: LabelKind, text: &[u8]) -> Cow<'_, [u8]> {
    if kind == LabelKind::Number {
        return text.into();
    }
    match (kind, str::from_utf8(text)) {
        (LabelKind::Folded, Ok(text)) => label::fold(text).into_bytes().into(),
        (LabelKind::Text, Ok(text)) if !text.is_ascii() => {
            label::compose(text).into_owned().into_bytes().into()
        }
        _ => text.into(),
    }
}
