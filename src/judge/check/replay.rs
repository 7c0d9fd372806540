//! Plays a contestant's moves or path through the puzzle, adding up their costs.
//!
//! A name may lead to several states, and names and labels may have spaces in them, so a line can
//! have several readings. All are followed at once, and one right reading is enough.

use std::ops::Range;

use super::names::NameReader;
use super::verdict::{Case, Fault};
use crate::error::{Damage, Result};
use crate::label::State;
use crate::memory;
use crate::message::{counted, quoted};
use crate::pathfinder::{Pathfinder, Successor};
use crate::weight::{Scale, Weight};

/// A list of up to this many moves is scanned, and a longer one searched.
const MOST_SCANNED: usize = 16;
/// The span of a state whose moves have not been needed yet.
const UNSORTED: Range<u32> = u32::MAX..u32::MAX;
/// Past this many readings, those that have left every shortest path are dropped. That bounds the
/// work, at the price of a vaguer reason.
const MOST_READINGS: usize = 16;

/// One way to read the start of a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LineReading {
    state: State,
    /// The bytes of the line that it has taken.
    at: usize,
    cost: u64,
    /// The sum of its weights. `cost` cannot tell it, since a detour's free moves may carry over.
    units: u64,
    steps: usize,
}

impl LineReading {
    #[inline(always)]
    fn then(self, step: KeyedMove, at: usize, scale: Scale) -> Self {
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct KeyedMove {
    /// What a line has for it: its name, or in a path the state that it leads to.
    pub key: u32,
    pub end: u32,
    pub cost: u64,
}

/// Finds a state's moves by their keys. It sorts them when they are first needed, so that a step
/// from a state with very many does not read them all again.
pub(super) struct MoveFinder<'a> {
    puzzle: &'a dyn Pathfinder,
    is_path: bool,
    /// By state: where its moves are in `sorted`. A permutation puzzle has too many states for
    /// that, and only the last one's moves are kept.
    spans: Vec<Range<u32>>,
    sorted: Vec<KeyedMove>,
    successors: Vec<Successor>,
}

impl MoveFinder<'_> {
    /// The moves of `state` that have `key`: the cheapest one to each other end.
    #[inline(always)]
    pub(super) fn find(&mut self, state: State, key: u32) -> Result<&[KeyedMove]> {
        let span = match self.spans.get(state.index()) {
            Some(span) if span.start != UNSORTED.start => span.clone(),
            _ => self.sort(state)?,
        };
        let moves = &self.sorted[span.start as usize..span.end as usize];
        let before = |end: u32| match moves.len() {
            // With no branch, since which move has the key is as good as random.
            ..=MOST_SCANNED => moves.iter().map(|step| usize::from(step.key < end)).sum(),
            _ => moves.partition_point(|step| step.key < end),
        };
        Ok(&moves[before(key)..before(key + 1)])
    }

    #[cold]
    fn sort(&mut self, state: State) -> Result<Range<u32>> {
        self.successors.clear();
        if state != State::UNREACHABLE {
            self.puzzle.successors(state, &mut self.successors)?;
        }
        let keyed = |step: &Successor| KeyedMove {
            key: if self.is_path { step.to.0 } else { step.name },
            end: step.to.0,
            cost: step.cost,
        };
        let mut moves = memory::collect(self.successors.iter().map(keyed))?;
        moves.sort_unstable();
        moves.dedup_by_key(|step| (step.key, step.end));
        if self.spans.is_empty() {
            self.sorted.clear();
        }
        memory::reserve(&mut self.sorted, moves.len())?;
        let span = self.sorted.len() as u32..(self.sorted.len() + moves.len()) as u32;
        self.sorted.append(&mut moves);
        if let Some(kept) = self.spans.get_mut(state.index()) {
            *kept = span.clone();
        }
        Ok(span)
    }
}

pub(super) struct Replayer<'a> {
    puzzle: &'a dyn Pathfinder,
    scale: Scale,
    /// Ascending.
    zones: &'a [State],
    /// The labels if a line lists states, or else the names of moves.
    pub names: NameReader<'a>,
    pub moves: MoveFinder<'a>,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(
        puzzle: &'a dyn Pathfinder,
        is_path: bool,
        names: NameReader<'a>,
    ) -> Result<Self> {
        let spans = memory::filled(puzzle.goal().map_or(puzzle.states().len(), |_| 0), UNSORTED)?;
        let moves =
            MoveFinder { puzzle, is_path, spans, sorted: Vec::new(), successors: Vec::new() };
        Ok(Self { puzzle, scale: puzzle.scale(), zones: &puzzle.description().zones, names, moves })
    }

    /// What is wrong with `line` as a shortest way for `case`.
    pub(super) fn replay(&mut self, case: Case, line: &[u8]) -> Result<Option<Fault>> {
        let Some(start) = self.start(case, line) else { return self.stuck(None, line).map(Some) };
        // Most lines are right and have one reading throughout, which needs no lists.
        if self.follow(start, line, |_, _| ())?.answers(case, line) {
            return Ok(None);
        }
        self.replay_all(case, line, start)
    }

    /// Calls `visit` with each state that `line` leaves and the move that it takes there, for as
    /// long as the line can be read in only one way.
    pub(super) fn trace(
        &mut self,
        case: Case,
        line: &[u8],
        visit: impl FnMut(State, KeyedMove),
    ) -> Result<()> {
        self.start(case, line).map_or(Ok(()), |start| self.follow(start, line, visit).map(drop))
    }

    /// The reading before the first move, unless a path starts elsewhere.
    #[inline(always)]
    fn start(&self, case: Case, line: &[u8]) -> Option<LineReading> {
        let start = LineReading { state: case.pair.0, at: 0, cost: 0, units: 0, steps: 0 };
        if !self.moves.is_path {
            return Some(start);
        }
        let is_source = |name: &(u32, usize)| name.0 == case.pair.0.0;
        let first = self.names.sole(line, 0).filter(is_source);
        let (_, at) = first.or_else(|| self.names.all(line, 0).find(is_source))?;
        Some(LineReading { at, ..start })
    }

    #[inline(always)]
    fn follow(
        &mut self,
        mut reading: LineReading,
        line: &[u8],
        mut visit: impl FnMut(State, KeyedMove),
    ) -> Result<LineReading> {
        while let Some((name, at)) = self.names.sole(line, reading.at)
            && !self.is_at_a_zone(reading)
            && let &[step] = self.moves.find(reading.state, name)?
        {
            visit(reading.state, step);
            reading = reading.then(step, at, self.scale);
        }
        Ok(reading)
    }

    /// Whether `reading` has come to a state that no path goes on from.
    #[inline(always)]
    fn is_at_a_zone(&self, reading: LineReading) -> bool {
        !self.zones.is_empty()
            && reading.steps > 0
            && self.zones.binary_search(&reading.state).is_ok()
    }

    /// Follows every way to read `line`, a move at a time.
    #[inline(never)]
    fn replay_all(&mut self, case: Case, line: &[u8], start: LineReading) -> Result<Option<Fault>> {
        let target = case.pair.1;
        let (mut readings, mut next, mut names) = (vec![start], Vec::new(), Vec::new());
        // A reading of the whole line, the cheapest that ends at the target if any does.
        let mut whole: Option<LineReading> = None;
        let (mut furthest, mut has_dropped, mut has_compared) = (start, false, false);
        while !readings.is_empty() {
            for reading in readings.drain(..) {
                if reading.at == line.len() {
                    if reading.answers(case, line) {
                        return Ok(None);
                    }
                    let is_better = |whole: &LineReading| {
                        whole.state == target
                            && (reading.state != target || whole.cost <= reading.cost)
                    };
                    whole = whole.filter(is_better).or(Some(reading));
                } else if reading.at > furthest.at {
                    furthest = reading;
                }
                if self.is_at_a_zone(reading) {
                    continue;
                }
                names.extend(self.names.all(line, reading.at));
                for (name, at) in names.drain(..) {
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
            None if self.is_at_a_zone(furthest) => {
                format!("it passes through the zone {}", self.label(furthest.state)?)
            }
            None => return self.stuck(Some(furthest.state), &line[furthest.at..]).map(Some),
        };
        Ok(Some(Fault::wrong(why)))
    }

    /// Whether `line` is the moves of the first shortest path.
    fn is_first_answer(&self, case: Case, line: &[u8]) -> Result<bool> {
        let gap = if self.names.are_spaced { " " } else { "" };
        let moves = self.puzzle.moves(case.pair.0, case.pair.1)?.unwrap_or_default();
        Ok(case.steps.is_none_or(|steps| steps == moves.len())
            && moves.join(gap).as_bytes() == line)
    }

    /// Drops the readings that are known to be on no shortest path, and says whether there were any.
    fn drop_detours(&self, case: Case, readings: &mut Vec<LineReading>) -> Result<bool> {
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
    fn too_long(&self, case: Case, reading: LineReading) -> Result<String> {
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
        Ok(match (self.moves.is_path, state) {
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
        self.puzzle.label(state).map(quoted)
    }
}
