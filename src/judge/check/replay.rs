//! Plays a contestant's moves or path through the puzzle, adding up their costs.
//!
//! A name may lead to several states, and names and labels may have spaces in them, so a line can
//! have several readings. All are followed at once, and one right reading is enough.

use super::Case;
use super::move_finder::{Key, Move, MoveFinder};
use super::names::NameReader;
use super::verdict::Fault;
use crate::error::{Damage, Result};
use crate::label::State;
use crate::memory;
use crate::message::{counted, quoted};
use crate::pathfinder::Pathfinder;
use crate::route::Route;
use crate::weight::{Scale, Weight};

/// Past this many readings, those that have left every shortest path are dropped. That bounds the
/// work, at the price of a vaguer reason.
const MOST_READINGS: usize = 16;

/// One way to read the start of a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reading {
    state: State,
    /// The bytes of the line that it has taken.
    at: usize,
    cost: u64,
    /// The sum of its weights. `cost` cannot tell it, since a detour's free moves may carry over.
    units: u64,
    steps: usize,
}

impl Reading {
    #[inline(always)]
    fn then(self, step: Move, at: usize, scale: Scale) -> Self {
        let cost = self.cost.saturating_add(step.cost);
        let units = self.units.saturating_add(scale.units(step.cost));
        Self { state: State(step.end), at, cost, units, steps: self.steps + 1 }
    }

    fn answers(self, case: Case, line: &[u8]) -> bool {
        (self.state, self.at, self.cost) == (case.pair.1, line.len(), case.cost)
            && case.has_path()
            && case.steps.is_none_or(|steps| steps == self.steps)
    }
}

pub(super) struct Replayer<'a> {
    puzzle: &'a dyn Pathfinder,
    scale: Scale,
    /// Whether a line lists states, rather than moves.
    is_path: bool,
    /// The labels, or else the names of moves.
    pub names: NameReader<'a>,
    pub moves: MoveFinder<'a>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(puzzle: &'a dyn Pathfinder, key: Key, names: NameReader<'a>) -> Result<Self> {
        let (scale, moves) =
            (puzzle.weights().unwrap_or(Scale::STEPS), MoveFinder::new(puzzle, key)?);
        Ok(Self { puzzle, scale, is_path: key == Key::OtherEnd, names, moves })
    }

    /// What is wrong with `line` as a shortest way for `case`.
    pub(super) fn replay(&mut self, case: Case, line: &[u8]) -> Result<Option<Fault>> {
        let mut start = Reading { state: case.pair.0, at: 0, cost: 0, units: 0, steps: 0 };
        if self.is_path {
            let first = self.names.sole(line, 0).filter(|name| name.0 == case.pair.0.0);
            let first =
                first.or_else(|| self.names.all(line, 0).find(|name| name.0 == case.pair.0.0));
            let Some((_, at)) = first else { return self.stuck(None, line).map(Some) };
            start.at = at;
        }
        // Most lines are right and have one reading throughout, which needs no lists.
        let mut reading = start;
        while let Some((name, at)) = self.names.sole(line, reading.at) {
            let step = if self.is_path {
                self.moves.between(reading.state, State(name))?
            } else {
                self.moves.sole(reading.state, name)?
            };
            let Some(step) = step else { break };
            reading = reading.then(step, at, self.scale);
        }
        if reading.answers(case, line) {
            return Ok(None);
        }
        self.replay_all(case, line, start)
    }

    /// Follows every way to read `line`, a move at a time.
    #[inline(never)]
    fn replay_all(&mut self, case: Case, line: &[u8], start: Reading) -> Result<Option<Fault>> {
        let target = case.pair.1;
        let (mut readings, mut next, mut names) = (vec![start], Vec::new(), Vec::new());
        // A reading of the whole line, the cheapest that ends at the target if any does.
        let mut whole: Option<Reading> = None;
        let (mut furthest, mut has_dropped, mut has_compared) = (start, false, false);
        while !readings.is_empty() {
            for reading in readings.drain(..) {
                if reading.at == line.len() {
                    if reading.answers(case, line) {
                        return Ok(None);
                    }
                    let is_better = |whole: &Reading| {
                        whole.state == target
                            && (reading.state != target || whole.cost <= reading.cost)
                    };
                    whole = whole.filter(is_better).or(Some(reading));
                } else if reading.at > furthest.at {
                    furthest = reading;
                }
                names.extend(self.names.all(line, reading.at));
                for (name, at) in names.drain(..) {
                    if self.is_path {
                        let step = self.moves.between(reading.state, State(name))?;
                        next.extend(step.map(|step| reading.then(step, at, self.scale)));
                        continue;
                    }
                    // Where a name forks, one look at the first answer may save following every branch.
                    if !has_compared && self.moves.find(reading.state, name)?.len() > MOST_READINGS
                    {
                        if self.is_first_answer(case, line)? {
                            return Ok(None);
                        }
                        has_compared = true;
                    }
                    for &step in self.moves.find(reading.state, name)? {
                        memory::push(&mut next, reading.then(step, at, self.scale))?;
                    }
                }
            }
            std::mem::swap(&mut readings, &mut next);
            readings.sort_unstable();
            readings.dedup_by_key(|reading| (reading.state, reading.at));
            if readings.len() > MOST_READINGS {
                has_dropped |= self.drop_detours(case, &mut readings)?;
            }
        }
        let why = match whole {
            Some(whole) if whole.state == target => self.too_long(case, whole)?,
            _ if has_dropped => "it is not a shortest way to the target".into(),
            Some(whole) => format!("it ends at {}, not at the target", self.label(whole.state)?),
            None => return self.stuck(Some(furthest.state), &line[furthest.at..]).map(Some),
        };
        Ok(Some(Fault::wrong(why)))
    }

    /// Whether `line` is the moves of the first shortest path.
    fn is_first_answer(&self, case: Case, line: &[u8]) -> Result<bool> {
        let gap = if self.names.are_spaced { " " } else { "" };
        self.puzzle.first_route_is(case.pair, |route: Route| {
            let moves = Vec::from_iter(route.moves().into_iter().flatten());
            case.steps.is_none_or(|steps| steps == moves.len())
                && moves.join(gap).as_bytes() == line
        })
    }

    /// Drops the readings that are known to be on no shortest path, and says whether there were any.
    fn drop_detours(&self, case: Case, readings: &mut Vec<Reading>) -> Result<bool> {
        let (source, target) = case.pair;
        let by_source = readings.iter().all(|reading| self.puzzle.holds(source, reading.state));
        let part = |state| if by_source { (source, state) } else { (state, target) };
        let parts = Vec::from_iter(readings.iter().map(|reading| part(reading.state)));
        let mut costs = memory::filled(parts.len(), 0)?;
        self.puzzle.costs(&parts, &mut costs)?;
        let mut costs = costs.into_iter();
        readings.retain(|reading| {
            let left = case.cost.checked_sub(reading.cost).filter(|_| case.has_path());
            costs.next() == left.map(|left| if by_source { reading.cost } else { left })
        });
        Ok(readings.len() < parts.len())
    }

    /// Why a `reading` that reaches the target is wrong.
    fn too_long(&self, case: Case, reading: Reading) -> Result<String> {
        if reading.cost < case.cost {
            let damage = Damage::Malformed("the contestant found a shorter path than it holds");
            return Err(self.puzzle.description().damaged()(damage));
        }
        let moves = counted(reading.steps as u64, "move");
        Ok(if self.puzzle.weights().is_none() {
            format!("it takes {moves}, and the shortest takes {}", case.cost)
        } else if reading.units > self.scale.units(case.cost) {
            let weight = Weight::from_units(reading.units, self.scale.decimals);
            format!("it costs {weight}, and the cheapest costs {}", self.scale.weight(case.cost))
        } else if reading.cost > case.cost {
            "it is as cheap as can be, but another takes fewer moves of weight 0".into()
        } else {
            format!("it takes {moves}, which is not the number of steps in this answer")
        })
    }

    /// Why no move from `state` fits the start of `rest`. With no state, a path had a false start.
    fn stuck(&self, state: Option<State>, rest: &[u8]) -> Result<Fault> {
        let known = self.names.all(rest, 0).next().map(|(_, next)| rest[..next].trim_ascii_end());
        let word = known.unwrap_or_else(|| self.names.first_word(rest));
        let (could_be_label, word) = (self.names.resemble(word), quoted(word));
        let state = state.map(|state| self.label(state)).transpose()?;
        Ok(match (self.is_path, state) {
            (true, _) if !could_be_label => {
                Fault::unreadable(format!("{word} is not written as a state is"))
            }
            (true, Some(state)) => Fault::wrong(format!("no move leads from {state} to {word}")),
            (true, None) => Fault::wrong(format!("it starts at {word}, not at the source")),
            (false, Some(state)) if known.is_some() => {
                Fault::wrong(format!("{state} has no move {word}"))
            }
            (false, _) => Fault::unreadable(format!("{word} is not a move")),
        })
    }

    fn label(&self, state: State) -> Result<String> {
        Ok(quoted(self.puzzle.label_of(state)?.to_string()))
    }
}
