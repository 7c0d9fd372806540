//! Chooses pairs for a judge's input.
//!
//! A seed gives the same cases in every release, so every draw here is fixed: `docs/judging.md`
//! states them, and a test repeats them from that page.

mod candidates;
mod numbering;
mod unique;

use std::cmp::Reverse;
use std::io::Write;
use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, Problem, Result, write_failed};
use crate::format::Coverage;
use crate::label::{Pair, State};
use crate::limits::{MAX_CASES, MAX_CHOSEN_CASES, MAX_WHOLE_STATES};
use crate::message::{counted, grouped};
use crate::pathfinder::{Pathfinder, each_route};
use crate::route::NO_COST;
use crate::search::Solver;
use crate::text::spell::Syntax;
use crate::{Graph, Weight, memory};
use candidates::{Candidates, Conditions};
use numbering::{Numbering, Random, beyond, farthest, nearest};

/// Output is written once there is this much.
const HELD_BYTES: usize = 64 << 10;
/// After this many random pairs in a row have not qualified, those that do are counted instead.
const MOST_MISSES: usize = 1000;

/// Draws cases from the pairs that a table holds, or from a graph's. The conditions combine. With
/// weights, a distance is the least sum of them.
///
/// The same options give the same cases on every machine and in every release. Where every row
/// has to be read, that is done on rayon's current pool.
///
/// ```
/// use hoptable::judge::Cases;
///
/// let table = hoptable::Table::open("data/primes-4.hop")?;
/// for (source, target) in Cases::new(3).distance(4).unique(true).seed(7).draw(&table)? {
///     assert_eq!(table.distance(source, target)?, Some(4));
///     assert_eq!(table.count(source, target)?.to_u64(), Some(1));
/// }
///
/// let mut input = Vec::new();
/// Cases::new(8).hardest().write(&table, &mut input)?;
/// assert!(String::from_utf8_lossy(&input).contains("4651 6983\n"));
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Cases<'a> {
    count: u64,
    seed: u64,
    choice: Choice,
    conditions: Conditions<'a>,
}

/// What has the states, and the graph that it searches if it stores no distances.
type Subject<'a> = (&'a dyn Pathfinder, Option<&'a Graph>);

#[derive(Debug, Clone, Copy)]
enum Choice {
    Random,
    AtDistance(Weight),
    Hardest,
}

impl<'a> Cases<'a> {
    /// `count` uniformly random pairs. Some may repeat, be equal, or have no path.
    pub fn new(count: u64) -> Self {
        Self { count, seed: 0, choice: Choice::Random, conditions: Conditions::default() }
    }

    /// Starts the random draws from `seed`, and not from 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Takes pairs at `distance`, shuffled. None repeats until all are used. It undoes
    /// [`hardest`](Self::hardest).
    pub fn distance(self, distance: impl Into<Weight>) -> Self {
        Self { choice: Choice::AtDistance(distance.into()), ..self }
    }

    /// Takes distinct pairs that have a path, farthest first, shuffled within each distance. It
    /// undoes [`distance`](Self::distance).
    pub fn hardest(self) -> Self {
        Self { choice: Choice::Hardest, ..self }
    }

    /// Whether to take only pairs of two different states.
    pub fn no_equal(self, no_equal: bool) -> Self {
        Self { conditions: Conditions { no_equal, ..self.conditions }, ..self }
    }

    /// Whether to take only pairs that have exactly one shortest sequence of moves.
    pub fn unique(self, unique: bool) -> Self {
        Self { conditions: Conditions { unique, ..self.conditions }, ..self }
    }

    /// Takes only pairs that `other` holds too, and at another distance or with no path where this
    /// table has one, or the reverse. States are matched by label.
    pub fn against(mut self, other: &'a (impl AsRef<dyn Pathfinder> + ?Sized)) -> Self {
        self.conditions.against = Some(other.as_ref());
        self
    }

    /// Takes only pairs that start at one of `states`.
    pub fn sources(mut self, states: impl IntoIterator<Item = State>) -> Self {
        self.conditions.sources = Some(states.into_iter().collect());
        self
    }

    /// Takes only pairs that end at one of `states`.
    pub fn targets(mut self, states: impl IntoIterator<Item = State>) -> Self {
        self.conditions.targets = Some(states.into_iter().collect());
        self
    }

    /// The source and the target of each case.
    pub fn draw(
        &self,
        table: &(impl AsRef<dyn Pathfinder> + ?Sized),
    ) -> Result<Vec<(State, State)>> {
        let mut pairs = Vec::new();
        self.each((table.as_ref(), None), |pair| memory::push(&mut pairs, pair)).map(|()| pairs)
    }

    /// Writes a count line and a line for each case, as a [`Validator`](super::Validator) wants
    /// them. A permutation puzzle's case is a scramble. If too few qualify, it writes nothing.
    pub fn write(
        &self,
        table: &(impl AsRef<dyn Pathfinder> + ?Sized),
        out: impl Write,
    ) -> Result<()> {
        self.spell((table.as_ref(), None), out)
    }

    /// As [`write`](Self::write) with no table. It gives the cases that the graph's whole table
    /// would, and works out only the distances that the conditions need.
    pub fn write_from_graph(&self, graph: impl Into<Arc<Graph>>, out: impl Write) -> Result<()> {
        let graph: Arc<Graph> = graph.into();
        self.spell((&Solver::new(graph.clone()), Some(&graph)), out)
    }

    fn spell(&self, subject: Subject, mut out: impl Write) -> Result<()> {
        let (table, mut text) = (subject.0, format!("{}\n", self.count).into_bytes());
        let (labels, goal) = (table.stored_labels()?, table.goal().unwrap_or(State(0)));
        self.each(subject, |(source, target)| {
            if let Some(labels) = labels {
                Syntax::Query.label(&mut text, labels.at(source.index()));
                text.push(b' ');
                Syntax::Query.label(&mut text, labels.at(target.index()));
            } else {
                text.extend(scramble(table, (source, goal))?.bytes());
                if target != goal {
                    text.extend(format!("\t{}", scramble(table, (target, goal))?).bytes());
                }
            }
            text.push(b'\n');
            if text.len() >= HELD_BYTES {
                self.guarded(table, || Ok(()))?;
                out.write_all(&text).map_err(write_failed)?;
                text.clear();
            }
            Ok(())
        })?;
        out.write_all(&text).and_then(|()| out.flush()).map_err(write_failed)
    }

    fn each(&self, subject: Subject, mut visit: impl FnMut(Pair) -> Result<()>) -> Result<()> {
        self.guarded(subject.0, || {
            let (candidates, mut random) =
                (Candidates::new(subject, &self.conditions)?, Random::new(self.seed));
            let held = match self.choice {
                Choice::Random => self.random(&candidates, &mut random, &mut visit)?,
                Choice::AtDistance(distance) => {
                    self.at_distance(&candidates, &mut random, distance)?
                }
                Choice::Hardest => self.hardest_first(&candidates, &mut random)?,
            };
            held.into_iter().try_for_each(visit)
        })
    }

    /// Runs `read`, and fails if either table is overwritten before it ends.
    fn guarded(&self, table: &dyn Pathfinder, read: impl FnOnce() -> Result<()>) -> Result<()> {
        let other = self.conditions.against.unwrap_or(table);
        table.description().guarded(|| other.description().guarded(read))
    }

    /// Calls `visit` with the cases that trying finds, and gives the rest.
    fn random(
        &self,
        candidates: &Candidates,
        random: &mut Random,
        mut visit: impl FnMut(Pair) -> Result<()>,
    ) -> Result<Vec<Pair>> {
        self.require_within(if candidates.needs_distances() {
            MAX_CHOSEN_CASES
        } else {
            MAX_CASES
        })?;
        let (mut left, mut misses) = (self.count, 0);
        let (sources, targets) = candidates.sides();
        let [down, across] = [sources.len() as u64, targets.len() as u64];
        while left > 0 && misses < MOST_MISSES && down > 0 && across > 0 {
            let source = sources.at(random.below(down) as usize);
            let pair = (source, targets.at(random.below(across) as usize));
            misses += 1;
            if candidates.qualifies(pair)? {
                visit(pair)?;
                (left, misses) = (left - 1, 0);
            }
        }
        if left == 0 {
            return Ok(Vec::new());
        }
        let all = Numbering::new(candidates, candidates.runs()?, 0..=NO_COST)?;
        let total @ 1.. = all.total() else { return Err(self.too_few(0)) };
        let mut numbers = memory::filled(left as usize, 0)?;
        numbers.fill_with(|| random.below(total));
        all.pairs(&numbers)
    }

    fn at_distance(
        &self,
        candidates: &Candidates,
        random: &mut Random,
        distance: Weight,
    ) -> Result<Vec<Pair>> {
        self.require_within(MAX_CHOSEN_CASES)?;
        let decimals = candidates.table.scale().decimals;
        let units = distance.units(decimals).unwrap_or(NO_COST).min(NO_COST - 1);
        if distance.decimals() <= decimals {
            let level = Numbering::new(candidates, candidates.runs()?, units..=units)?;
            if level.total() > 0 {
                return level.pairs(&random.shuffled(level.total(), self.count)?);
            }
        }
        let Candidates { table, graph, .. } = *candidates;
        let steps = distance.to_u64().filter(|_| table.weights().is_none());
        let is_quick =
            table.states().len() <= MAX_WHOLE_STATES || table.coverage() != Coverage::Whole;
        let Some(steps) = steps.filter(|_| is_quick) else {
            // Sums of weights have gaps that nobody could guess.
            let nearest = nearest(candidates, units)?.ok_or_else(|| self.too_few(0))?;
            return Err(Error::bad(format!(
                "no pair that qualifies is at distance {distance}; the nearest is at {}",
                Weight::from_units(nearest, decimals)
            )));
        };
        let none = Conditions::default();
        let all = Candidates::new((table, graph), &none)?;
        let (greatest, runs) = farthest(&all, 1)?.unwrap_or_default();
        if steps <= greatest {
            return Err(self.too_few(0));
        }
        let farthest = counted(Numbering::new(&all, runs, greatest..=greatest)?.total(), "pair");
        Err(Error::bad(format!(
            "no pair is at distance {distance}; the distances run from 0 to {greatest}, which has {farthest}"
        )))
    }

    /// All the pairs beyond some distance are taken, and the rest are drawn from those at it.
    fn hardest_first(&self, candidates: &Candidates, random: &mut Random) -> Result<Vec<Pair>> {
        let is_allowed = (1..=MAX_CHOSEN_CASES).contains(&self.count);
        let found = if is_allowed { farthest(candidates, self.count)? } else { None };
        let Some((cutoff, runs)) = found else {
            let total = Numbering::new(candidates, candidates.runs()?, 0..=NO_COST - 1)?.total();
            if total < self.count {
                return Err(self.too_few(total));
            }
            self.require_within(MAX_CHOSEN_CASES)?;
            return Ok(Vec::new());
        };
        let mut beyond = beyond(candidates, &runs, cutoff)?;
        beyond
            .par_sort_unstable_by_key(|&(distance, root, other)| (Reverse(distance), root, other));
        beyond.chunk_by_mut(|a, b| a.0 == b.0).for_each(|level| random.shuffle(level));
        let mut pairs = Vec::new();
        memory::reserve(&mut pairs, self.count as usize)?;
        pairs.extend(
            beyond.into_iter().map(|(_, root, other)| candidates.direction.orient((root, other))),
        );

        let level = Numbering::new(candidates, runs, cutoff..=cutoff)?;
        let left = self.count.saturating_sub(pairs.len() as u64);
        pairs.extend(level.pairs(&random.shuffled(level.total(), left)?)?);
        Ok(pairs)
    }

    fn require_within(&self, limit: u64) -> Result<()> {
        if self.count <= limit {
            return Ok(());
        }
        let problem =
            Problem::new(format!("the limit for this kind of case is {}", grouped(limit)));
        Err(problem.set("count", limit, "or less").into())
    }

    fn too_few(&self, qualifying: u64) -> Error {
        let (pairs, wanted) = (counted(qualifying, "distinct pair"), counted(self.count, "case"));
        if qualifying == 0 {
            return Error::bad(format!(
                "{pairs} qualify, which is too few for {wanted}; drop a condition"
            ));
        }
        let verb = if qualifying == 1 { "qualifies" } else { "qualify" };
        let problem = Problem::new(format!("only {pairs} {verb}, which is too few for {wanted}"));
        problem.set("count", qualifying, "or less").into()
    }
}

/// A scramble for a position of a permutation puzzle: its solution, undone.
fn scramble(table: &dyn Pathfinder, (position, goal): Pair) -> Result<String> {
    let names = table.names();
    let mut solution = Vec::new();
    if table.cost((position, goal))? != 0 {
        each_route(table, &[(position, goal)], |_, _, moves| {
            solution.extend(moves.iter().rev().map(|&name| names.text(name as usize)));
            Ok(())
        })?;
    }
    if solution.is_empty() {
        return Ok("solved".into());
    }
    let find = |text: &str| table.find(text.into()).ok().flatten();
    let join = |undo: &dyn Fn(&str) -> String| {
        Vec::from_iter(solution.iter().map(|name| undo(name))).join(" ")
    };
    let exact = join(&|name| format!("({name})'"));
    // People write `R` for `(R')'`, and `R2` for `(R2)'` where that is the same. Names prove
    // nothing, so a plainer spelling is taken only if it leads to the same position.
    let turned =
        |name: &str| name.strip_suffix('\'').map_or_else(|| format!("{name}'"), String::from);
    let listed =
        |name: &str| Some(turned(name)).filter(|turned| names.iter().any(|it| it == turned));
    let plainer = [join(&|name| listed(name).unwrap_or_else(|| name.into())), join(&turned)];
    let wanted = find(&exact);
    Ok(plainer.into_iter().find(|text| find(text) == wanted).unwrap_or(exact))
}
