//! The calls that users make of a table or a solver. Each is written once, on top of the trait.

use std::fmt;
use std::ops::ControlFlow;

use super::{Columns, Neighbour, Pathfinder, Successor, each_route};
use crate::error::Result;
use crate::format::{Coverage, Direction};
use crate::label::{Label, Pair, State};
use crate::memory;
use crate::route::{Count, NO_COST, NO_PATH, Route, require_length};
use crate::simd::Isa;
use crate::weight::Weight;

/// Building a finder takes about as long as one binary search for this many states.
const STATES_PER_SEARCH: usize = 16;
/// The costs of a row that are held at once.
const ROW_PART: usize = 1 << 16;

/// A move, as the state that it leaves has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step<'a> {
    /// Its name, if moves have names.
    pub name: Option<&'a str>,
    /// The state that it leads to.
    pub to: State,
    /// Its weight, or 1 if moves have none.
    pub weight: Weight,
}

/// States and moves.
impl dyn Pathfinder {
    /// The puzzle's name, such as `dslr-4`.
    pub fn puzzle(&self) -> &str {
        &self.description().name
    }

    /// Every state. Where labels are stored, they come in ascending order of label.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + DoubleEndedIterator + use<> {
        (0..self.description().states).map(State)
    }

    /// The number of moves, all states together, or 0 if they are worked out only as needed.
    pub fn move_count(&self) -> u64 {
        self.description().moves
    }

    /// The state that `label` names.
    ///
    /// Text finds a numeric state if it is plain digits, and a number finds a text label that
    /// spells it. Text is composed (NFC), and folded if the labels are.
    pub fn state<'a>(&self, label: impl Into<Label<'a>>) -> Result<State> {
        self.description().guarded(|| self.known(label.into()))
    }

    /// Calls `visit` with the `state` of each of `labels`, or with `None` for one
    /// that no state has. If about `expected` labels are many, each takes constant time.
    #[inline]
    pub fn find_states<'a>(
        &self,
        labels: impl IntoIterator<Item: Into<Label<'a>>>,
        expected: usize,
        mut visit: impl FnMut(Option<State>),
    ) -> Result<()> {
        let (description, mut labels) = (self.description(), labels.into_iter().map(Into::into));
        let are_many = description.finder.get().is_some()
            || expected.saturating_mul(STATES_PER_SEARCH) >= description.states as usize;
        description.guarded(|| match are_many.then(|| self.finder()).transpose()?.flatten() {
            Some((finder, known)) => {
                labels.for_each(|label| visit(finder.find(known, label)));
                Ok(())
            }
            None => labels.try_for_each(|label| self.find(label).map(&mut visit)),
        })
    }

    /// What `state` is called.
    pub fn label(&self, state: State) -> Result<String> {
        let mut text = String::new();
        self.labels([state], |label| text = label.to_string()).map(|()| text)
    }

    /// Calls `visit` with the label of each of `states`.
    pub fn labels(
        &self,
        states: impl IntoIterator<Item = State>,
        mut visit: impl FnMut(Label),
    ) -> Result<()> {
        let (description, mut buffer) = (self.description(), String::new());
        description.guarded(|| {
            states.into_iter().try_for_each(|state| {
                description.own(&[(state, state)])?;
                self.spell(state, &mut buffer).map(&mut visit)
            })
        })
    }

    /// Whether its labels are numbers, and not text.
    pub fn has_number_labels(&self) -> bool {
        self.description().has_number_labels
    }

    /// The moves that leave `state`, in move order. The first call may read all the moves.
    pub fn moves_from(&self, state: State) -> Result<Vec<Step<'_>>> {
        let (mut moves, names) = (Vec::new(), self.names());
        self.asked(&[(state, state)], || self.successors(state, &mut moves))?;
        let step = |Successor { to, name, cost, .. }| Step {
            name: self.has_move_names().then(|| names.text(name as usize)),
            to,
            weight: self.scale().weight(cost),
        };
        Ok(moves.into_iter().map(step).collect())
    }

    /// Whether its moves have names.
    pub fn has_move_names(&self) -> bool {
        self.names().len() > 0
    }

    /// The decimals that its weights are held to, if moves have weights.
    pub fn decimals(&self) -> Option<u32> {
        self.weights().map(|scale| scale.decimals)
    }

    /// The names of the second costs that `along` sums.
    pub fn second_costs(&self) -> impl ExactSizeIterator<Item = &str> {
        self.description().second_costs.iter().map(|column| &column.name[..])
    }

    /// Which pairs it holds.
    pub fn coverage(&self) -> Coverage {
        self.description().coverage
    }

    /// The states that a partial table's paths start or end at, ascending. In a whole one, all.
    pub fn roots(&self) -> impl ExactSizeIterator<Item = State> + DoubleEndedIterator {
        let description = self.description();
        let root = |row: usize| description.roots.get(row).copied().unwrap_or(State(row as u32));
        (0..description.rows()).map(root)
    }

    /// The solved state, if this is a permutation puzzle.
    pub fn goal(&self) -> Option<State> {
        self.description().goal
    }

    /// Whether it can answer for this pair. Any other gives [`Error::NotHeld`](crate::Error::NotHeld).
    pub fn holds(&self, source: State, target: State) -> bool {
        let pair = [(source, target)];
        self.description().own(&pair).is_ok() && self.count_held(&pair) == 1
    }
}

/// Distances. A call for many pairs is several times as fast as one call for each. With a table it
/// runs on the calling thread, and with a solver on rayon's current pool.
impl dyn Pathfinder {
    /// The fewest moves from `source` to `target`, or `None` if there is no path. It fails where
    /// moves have weights: see `weighted_distance`.
    #[inline]
    pub fn distance(&self, source: State, target: State) -> Result<Option<u32>> {
        self.require_unweighted()?;
        let cost = self.asked(&[(source, target)], || self.cost((source, target)))?;
        Ok((cost != NO_COST).then_some(cost as u32))
    }

    /// The least sum of weights, exactly. Where moves have no weights, each counts as 1.
    pub fn weighted_distance(&self, source: State, target: State) -> Result<Option<Weight>> {
        let cost = self.asked(&[(source, target)], || self.cost((source, target)))?;
        Ok((cost != NO_COST).then(|| self.scale().weight(cost)))
    }

    /// The float nearest to the distance between the states of two labels, or infinity. It checks
    /// a table's file once, so it is the quickest way to one answer.
    pub fn distance_between(&self, source: Label, target: Label) -> Result<f64> {
        let cost =
            self.description().guarded(|| self.cost((self.known(source)?, self.known(target)?)))?;
        Ok(self.scale().to_f64(cost))
    }

    /// The `distance` of each pair.
    pub fn distances(&self, pairs: &[(State, State)]) -> Result<Vec<Option<u32>>> {
        self.require_unweighted()?;
        let mut steps = memory::filled(pairs.len(), 0)?;
        self.steps_into(pairs, &mut steps)?;
        memory::collect(steps.into_iter().map(|steps| (steps != NO_PATH).then_some(steps)))
    }

    /// The number of moves in the path, or `None` if there is no path.
    pub fn steps(&self, source: State, target: State) -> Result<Option<u32>> {
        let mut steps = [NO_PATH];
        self.steps_into(&[(source, target)], &mut steps)?;
        Ok(Some(steps[0]).filter(|&steps| steps != NO_PATH))
    }

    /// Gives each pair the number of moves in its path, or [`NO_PATH`]. Where moves have no
    /// weights, that is its distance.
    pub fn steps_into(&self, pairs: &[(State, State)], steps: &mut [u32]) -> Result<()> {
        require_length(steps, pairs.len())?;
        self.asked(pairs, || self.find_steps(pairs, steps))
    }

    /// Gives each pair the float nearest to its distance, or infinity. Whole numbers are exact.
    pub fn distances_into(&self, pairs: &[(State, State)], distances: &mut [f64]) -> Result<()> {
        require_length(distances, pairs.len())?;
        let (most, scale) = (self.description().batch_pairs, self.scale());
        let mut costs = memory::filled(pairs.len().min(most), 0)?;
        self.asked(pairs, || {
            pairs.chunks(most).zip(distances.chunks_mut(most)).try_for_each(|(pairs, distances)| {
                self.costs(pairs, &mut costs[..pairs.len()])?;
                convert(&costs, distances, |cost| scale.to_f64(cost));
                Ok(())
            })
        })
    }

    /// Fills `distances`, which has a place for each state, with those from `source`, or with
    /// [`NO_PATH`]. It fails where moves have weights.
    pub fn row(&self, source: State, distances: &mut [u32]) -> Result<()> {
        self.line(Direction::Forward, source, distances)
    }

    /// As `row`, with the distances to `target`.
    pub fn column(&self, target: State, distances: &mut [u32]) -> Result<()> {
        self.line(Direction::Backward, target, distances)
    }

    fn line(&self, direction: Direction, root: State, distances: &mut [u32]) -> Result<()> {
        self.require_unweighted()?;
        require_length(distances, self.states().len())?;
        let mut costs = vec![0; distances.len().min(ROW_PART)];
        self.asked(&[(root, root)], || {
            for (part, distances) in distances.chunks_mut(ROW_PART).enumerate() {
                let first = (part * ROW_PART) as u32;
                let columns = Columns::Range(first..first + distances.len() as u32);
                self.find_rows(direction, &[root], &columns, &mut costs[..distances.len()])?;
                convert(&costs, distances, |cost| cost as u32);
            }
            Ok(())
        })
    }
}

/// Paths. Of a pair's shortest paths, each call gives the first in move order.
impl dyn Pathfinder {
    /// The states from `source` to `target`, both included, or `None` if there is no path.
    pub fn path(&self, source: State, target: State) -> Result<Option<Vec<State>>> {
        let mut path = None;
        self.routes(&[(source, target)], |route| path = route.map(|r| r.states().collect()))?;
        Ok(path)
    }

    /// The names of the moves along that path. It fails if moves have none.
    pub fn moves(&self, source: State, target: State) -> Result<Option<Vec<&str>>> {
        self.require_names()?;
        let mut moves = None;
        self.routes(&[(source, target)], |route| {
            moves = route.as_ref().and_then(Route::moves).map(Iterator::collect);
        })?;
        Ok(moves)
    }

    /// Calls `visit` with the route of each pair in turn, or with `None` where there is no path.
    pub fn routes<'a>(
        &'a self,
        pairs: &[(State, State)],
        mut visit: impl FnMut(Option<Route<'a, '_>>),
    ) -> Result<()> {
        let spellings = self.names();
        self.asked(pairs, || {
            each_route(self, pairs, |_, states, names| {
                visit((!states.is_empty()).then_some(Route { states, names, spellings }));
                Ok(())
            })
        })
    }

    /// The state after `source` on the path, or `None` if there is no path or it has no move.
    pub fn next(&self, source: State, target: State) -> Result<Option<State>> {
        Ok(self.next_states(&[(source, target)])?[0])
    }

    /// The state before `target` on the path, or `None` likewise.
    pub fn predecessor(&self, source: State, target: State) -> Result<Option<State>> {
        Ok(self.predecessors(&[(source, target)])?[0])
    }

    /// The `next` state of each pair.
    pub fn next_states(&self, pairs: &[(State, State)]) -> Result<Vec<Option<State>>> {
        self.neighbours(pairs, Neighbour::Next)
    }

    /// The `predecessor` of each pair.
    pub fn predecessors(&self, pairs: &[(State, State)]) -> Result<Vec<Option<State>>> {
        self.neighbours(pairs, Neighbour::Predecessor)
    }

    fn neighbours(&self, pairs: &[Pair], wanted: Neighbour) -> Result<Vec<Option<State>>> {
        let (mut costs, mut states) =
            (memory::filled(pairs.len(), 0)?, memory::filled(pairs.len(), 0)?);
        self.asked(pairs, || self.find_neighbours(pairs, wanted, &mut costs, &mut states))?;
        let state = |(cost, state)| (1..NO_COST).contains(&cost).then_some(State(state));
        memory::collect(costs.into_iter().zip(states).map(state))
    }

    /// The exact sum of the second cost `column` over each pair's path, or `None` if it has none.
    pub fn along(&self, pairs: &[(State, State)], column: &str) -> Result<Vec<Option<Weight>>> {
        let Some(place) = self.second_costs().position(|name| name == column) else {
            return Err(self.no_second_cost(Some(column)));
        };
        let decimals = self.description().second_costs[place].decimals;
        let (mut found, mut moves) = (memory::filled(pairs.len(), None)?, Vec::new());
        let mut sums = vec![0; self.second_costs().len()];
        self.asked(pairs, || {
            each_route(self, pairs, |pair, states, _| {
                self.sum_along(states, &mut sums, &mut moves)?;
                found[pair] =
                    (!states.is_empty()).then(|| Weight::from_units(sums[place], decimals));
                Ok(())
            })
        })?;
        Ok(found)
    }

    /// The number of shortest move sequences: 1 from a state to itself, and 0 if there is no path.
    pub fn count(&self, source: State, target: State) -> Result<Count> {
        Ok(self.counts(&[(source, target)])?.swap_remove(0))
    }

    /// The `count` of each pair.
    pub fn counts(&self, pairs: &[(State, State)]) -> Result<Vec<Count>> {
        let mut counts = Vec::new();
        self.asked(pairs, || self.count_into(pairs, &mut counts)).map(|()| counts)
    }

    /// Calls `visit` with each shortest move sequence, in move order, until it breaks. With
    /// `distinct`, of those that pass through the same states it gives only the first.
    pub fn all_routes<'a>(
        &'a self,
        (source, target): (State, State),
        distinct: bool,
        mut visit: impl FnMut(Route<'a, '_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let paths = self.asked(&[(source, target)], || self.shortest_paths((source, target)))?;
        let paths = if distinct { paths.without_parallel_moves() } else { paths };
        let _ = paths.each(|states, names| visit(Route { states, names, spellings: self.names() }));
        Ok(())
    }
}

impl fmt::Debug for dyn Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pathfinder")
            .field("puzzle", &self.puzzle())
            .field("states", &self.states().len())
            .field("coverage", &self.coverage())
            .finish_non_exhaustive()
    }
}

/// Fills `results` from as many of `costs`, by vector instructions.
fn convert<T>(costs: &[u64], results: &mut [T], result: impl Fn(u64) -> T) {
    Isa::best().run(
        #[inline(always)]
        || results.iter_mut().zip(costs).for_each(|(place, &cost)| *place = result(cost)),
    );
}
