//! Judges one field of one answer, and says how much of an output it takes.

use std::borrow::Cow;

use super::Case;
use super::move_finder::Key;
use super::names::{self, NameReader};
use super::replay::Replayer;
use super::verdict::Fault;
use crate::error::Result;
use crate::label::finder::Finder;
use crate::label::{self, LabelKind, Labels, Pair, State};
use crate::limits::MAX_LINE_BYTES;
use crate::message::quoted;
use crate::pathfinder::Pathfinder;
use crate::query::{Field, Style};
use crate::route::{Route, ShortestPaths};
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
    /// Cheapest paths may differ in their steps, so an answer's `steps` must be those of its own
    /// moves and path. These hold whichever it has given so far.
    given_steps: Option<usize>,
    given_lists: Vec<(Field, Vec<u8>)>,
}

impl<'a> FieldChecker<'a> {
    /// `names` finds the names of the moves.
    pub(super) fn new(
        puzzle: &'a dyn Pathfinder,
        style: &'a Style,
        names: &'a Finder,
    ) -> Result<Self> {
        let moves = style.fields.contains(&Field::Moves).then(|| {
            let are_spaced = !puzzle.description().move_gap().is_empty();
            let names = NameReader::new(Labels::Texts(puzzle.names()), names, are_spaced);
            Replayer::new(puzzle, Key::Name, names)
        });
        let labels =
            NameReader::new(puzzle.all_labels()?, puzzle.finder()?.expect("stored labels").0, true);
        let states = puzzle.states().len();
        Ok(Self {
            puzzle,
            weights: puzzle.weights(),
            fields: &style.fields,
            no_path: style.no_path.trim_ascii(),
            paths: Replayer::new(puzzle, Key::OtherEnd, labels)?,
            moves: moves.transpose()?,
            most_words: states.min(puzzle.description().most_steps + 1),
            given_steps: None,
            given_lists: Vec::new(),
        })
    }

    #[inline]
    pub(super) fn start_answer(&mut self) {
        self.given_steps = None;
        self.given_lists.clear();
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
        let steps = case.steps.or(self.given_steps);
        match (field, &self.moves) {
            (Field::Distance | Field::Steps | Field::Count, _) => Some(1),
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
            (Field::Moves | Field::Path, None) => self.replay(case, field, text)?,
            (Field::Moves | Field::Path, Some(_)) => {
                let fault = self.replay(Case { steps: self.given_steps, ..case }, field, text)?;
                if fault.is_none() && self.fields.contains(&Field::Steps) {
                    self.given_lists.push((field, text.into()));
                }
                fault
            }
            _ => self.neighbour(case, field, &self.respell(text))?,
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
            _ => self.paths.replay(case, &self.respell(text)),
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
        for (field, list) in self.given_lists.clone() {
            if self.replay(Case { steps: Some(steps), ..case }, field, &list)?.is_some() {
                return Ok(Some(self.not_the("number of steps in this answer", text)));
            }
        }
        let is_right = !self.given_lists.is_empty()
            || self.puzzle.first_route_is(case.pair, |route| route.steps() as usize == steps)?
            || has_steps(&self.puzzle.shortest_paths(case.pair)?, case.pair, steps);
        if !is_right {
            return Ok(Some(self.not_the("number of steps in a shortest path", text)));
        }
        self.given_steps = Some(steps);
        Ok(None)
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
            if self.is_on_a_shortest_path(case, step, rest)? {
                return Ok(None);
            }
        }
        let place = if field == Field::Next { "after the source" } else { "before the target" };
        Ok(Some(Fault::wrong(format!("that is not the state {place} on a shortest path"))))
    }

    /// Whether a shortest path for `case` takes `step` at one end, which leaves `rest` to go.
    fn is_on_a_shortest_path(&mut self, case: Case, step: Pair, rest: Pair) -> Result<bool> {
        let Some(taken) = self.paths.moves.between(step.0, step.1)? else { return Ok(false) };
        if self.puzzle.holds(rest.0, rest.1) {
            return Ok(self.puzzle.cost(rest)?.checked_add(taken.cost) == Some(case.cost));
        }
        // A partial table has only the pair's own row to go by. Its first path is the likeliest.
        let (from, to) = (step.0.0, step.1.0);
        let takes_it = |route: Route| route.states.windows(2).any(|states| states == [from, to]);
        Ok(self.puzzle.first_route_is(case.pair, takes_it)?
            || self.puzzle.shortest_paths(case.pair)?.has_move(from, to))
    }

    /// `text` with its labels spelled as the table spells them.
    fn respell<'b>(&self, text: &'b [u8]) -> Cow<'b, [u8]> {
        let kind = self.paths.names.known.kind();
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
}

/// Whether any of `paths`, which are those of `pair`, has exactly `steps` moves.
fn has_steps(paths: &ShortestPaths, (source, target): Pair, steps: usize) -> bool {
    let mut reached = vec![source.0];
    for _ in 0..steps {
        reached = reached.iter().flat_map(|&state| paths.moves_from(state)).collect();
        reached.sort_unstable();
        reached.dedup();
        if reached.is_empty() {
            break;
        }
    }
    reached.contains(&target.0)
}
