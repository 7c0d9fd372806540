//! The names, weights and second costs of the moves that a builder or an explorer is given.

use super::labels::{Interner, check_text, too_many};
use super::moves::{CostColumn, Move, Moves};
use super::moves_builder::MovesBuilder;
use super::weights::{Weights, does_not_fit};
use crate::adjacency::Adjacency;
use crate::error::{Error, Result};
use crate::format::Direction;
use crate::label::{Label, LabelList, TextList};
use crate::limits::{MAX_DECIMALS, MAX_MOVES, MAX_NAMES, MAX_STATES};
use crate::message::quoted;
use crate::weight::fitting_decimals;
use crate::{Weight, memory};

/// The most second costs that a graph may have.
pub(crate) const MAX_SECOND_COSTS: usize = 16;

#[derive(Clone, Default)]
pub(super) struct MoveDetails {
    pub decimals: Option<u32>,
    count: usize,
    names: Interner,
    /// By move. `None` until a move has a weight.
    weights: Option<Vec<Weight>>,
    /// Each name, with a value for each move.
    second_costs: Vec<(String, Vec<Weight>)>,
}

/// The ends of the moves, in the order in which they were admitted.
pub(super) enum GivenMoves {
    List(Vec<Move>),
    ByState(MovesBuilder),
}

impl MoveDetails {
    pub(super) fn add_second_cost(&mut self, name: &str) -> Result<()> {
        check_text(name, "second cost")?;
        if self.count > 0 {
            return Err(Error::bad("second costs must be named before the first move"));
        } else if self.second_costs.iter().any(|(known, _)| known == name) {
            return Err(Error::bad(format!("the second cost {} is named twice", quoted(name))));
        } else if self.second_costs.len() == MAX_SECOND_COSTS {
            return Err(too_many("second costs", MAX_SECOND_COSTS));
        }
        self.second_costs.push((name.into(), Vec::new()));
        Ok(())
    }

    /// Takes the next move's details, and gives the number of its name. It gives `None` for a move
    /// of infinite weight, which is no move.
    #[inline]
    pub(super) fn admit(
        &mut self,
        name: Option<&str>,
        weight: Option<Weight>,
        along: &[Weight],
    ) -> Result<Option<u32>> {
        if weight.is_some() != self.weights.is_some() && (self.count > 0 || weight.is_none()) {
            let message = "some moves have weights and some do not; give every move one, or none";
            return Err(Error::bad(message));
        }
        if let Some(weight) = weight {
            memory::reserve(self.weights.get_or_insert_default(), 1)?;
            if weight == Weight::INFINITY {
                return Ok(None);
            }
        }
        if name.is_some() != (self.names.len() > 0) && self.count > 0 {
            let message = "some moves have names and some do not; name every move, or none";
            return Err(Error::bad(message));
        }
        if along.len() != self.second_costs.len() {
            return Err(Error::bad("a move needs one value for each second cost"));
        }
        for ((name, values), &value) in self.second_costs.iter_mut().zip(along) {
            if value == Weight::INFINITY {
                let name = quoted(name);
                return Err(Error::bad(format!("the second cost {name} cannot be infinite")));
            }
            memory::reserve(values, 1)?;
        }
        check_moves(self.count + 1)?;
        let name = name.map_or(Ok(0), |name| self.name_number(name.into()))?;
        // Nothing fails from here on, so the lists stay in step.
        if let Some(weights) = &mut self.weights {
            weights.extend(weight);
        }
        self.second_costs.iter_mut().zip(along).for_each(|(cost, &value)| cost.1.push(value));
        self.count += 1;
        Ok(Some(name))
    }

    fn name_number(&mut self, name: Label) -> Result<u32> {
        let number =
            self.names.find(name).map_or_else(|| self.names.intern(name, "move name"), Ok)?;
        let fits = self.names.len() <= MAX_NAMES;
        if fits { Ok(number) } else { Err(too_many("distinct move names", MAX_NAMES)) }
    }

    /// The parts of the graph of `moves`, whose states have these `ranks` among `labels`.
    pub(super) fn finish(
        mut self,
        (labels, ranks): (LabelList, Vec<u32>),
        moves: GivenMoves,
    ) -> Result<(LabelList, TextList, Moves, Option<Weights>)> {
        let states = ranks.len();
        if states == 0 {
            return Err(Error::bad("the graph has no state; add one"));
        }
        let (names, name_ranks) = std::mem::take(&mut self.names).into_store().into_texts()?;
        let has_values = self.weights.is_some() || !self.second_costs.is_empty();
        let mut list = match moves {
            GivenMoves::List(list) => list,
            GivenMoves::ByState(builder) if has_values => builder.into_list()?,
            GivenMoves::ByState(builder) => {
                let builder = builder.renumbered(&ranks, &name_ranks)?;
                drop(ranks);
                return Ok((labels, names, builder.without_repeats()?.finish()?, None));
            }
        };
        for step in &mut list {
            (step.from, step.to) = (ranks[step.from as usize], ranks[step.to as usize]);
            step.name = name_ranks.get(step.name as usize).copied().unwrap_or(0);
        }
        drop(ranks);
        let (moves, weights) = match &self.weights {
            Some(given) => self.weighted(states, &list, given).map(|(m, w)| (m, Some(w)))?,
            None if has_values => (self.kept_moves(states, &list, |_| 0)?.0, None),
            None => (MovesBuilder::of_list(states, list)?.without_repeats()?.finish()?, None),
        };
        Ok((labels, names, moves, weights))
    }

    /// Rounds the weights that were `given` for `list`.
    fn weighted(&self, states: usize, list: &[Move], given: &[Weight]) -> Result<(Moves, Weights)> {
        let largest = given.iter().copied().max().unwrap_or_default();
        let round = |decimals| -> Result<_> {
            if decimals > MAX_DECIMALS || largest.units(decimals).is_none() {
                return Ok(None);
            }
            let units = given.iter().map(|weight| weight.units(decimals).unwrap_or_default());
            let units = memory::collect(units)?;
            let (moves, kept) = self.kept_moves(states, list, |place| units[place])?;
            let kept_units = memory::collect(kept.iter().map(|&place| units[place as usize]))?;
            Ok(Weights::new(&moves, decimals, &kept_units)?.map(|weights| (moves, weights)))
        };
        let decimals = self.decimals.unwrap_or_else(|| fitting_decimals(given));
        let Some((moves, mut weights)) = round(decimals)? else {
            return Err(does_not_fit(largest, decimals, |fewer| Ok(round(fewer)?.is_some()))?);
        };
        weights.rounded = given.iter().filter(|weight| weight.decimals() > decimals).count() as u64;
        Ok((moves, weights))
    }

    /// Of the moves in `list` that have the same ends and name, keeps the first of those with the
    /// fewest `units`. Gives their places in `list` too, by the number of the departure.
    fn kept_moves(
        &self,
        states: usize,
        list: &[Move],
        units: impl Fn(usize) -> u64,
    ) -> Result<(Moves, Vec<u32>)> {
        let places = Adjacency::new(states, list.iter().map(|step| step.from).zip(0u32..))?;
        let (mut builder, mut kept, mut leaving) = (MovesBuilder::new(), Vec::new(), Vec::new());
        memory::reserve(&mut kept, list.len())?;
        for state in 0..states {
            let entry = |&place: &u32| (list[place as usize], units(place as usize), place);
            memory::reserve(&mut leaving, places.of(state).len())?;
            leaving.extend(places.of(state).iter().map(entry));
            leaving.sort_unstable();
            leaving.dedup_by_key(|&mut (step, ..)| step);
            leaving.sort_unstable_by_key(|&(.., place)| place);
            for (step, _, place) in leaving.drain(..) {
                builder.add(step.to, step.name)?;
                kept.push(place);
            }
            builder.end_state()?;
        }
        drop(places);
        let mut moves = builder.finish()?;
        for (name, values) in &self.second_costs {
            let values = memory::collect(kept.iter().map(|&place| values[place as usize]))?;
            let column = cost_column(&moves, name, &values)?;
            moves.second_costs.push(column);
        }
        Ok((moves, kept))
    }
}

/// Rounds the `values` of a second cost as weights are rounded unasked.
fn cost_column(moves: &Moves, name: &str, values: &[Weight]) -> Result<CostColumn> {
    let decimals = fitting_decimals(values);
    let units = values.iter().map(|value| value.units(decimals).unwrap_or(u64::MAX));
    let column = CostColumn { name: name.into(), decimals, units: memory::collect(units)? };
    if sums_fit(moves, &column) {
        return Ok(column);
    }
    Err(Error::bad(format!(
        "the second cost {} has values of up to {} and needs {decimals} decimals, so its sums could \
         overflow; round it, or change its unit",
        quoted(name),
        values.iter().max().unwrap_or(&Weight::ZERO),
    )))
}

/// Whether `column` holds the sum along every shortest path, which leaves no state twice.
pub(super) fn sums_fit(moves: &Moves, column: &CostColumn) -> bool {
    let departures = moves.lists(Direction::Forward);
    let largest = |state| column.units[departures.numbers(state)].iter().max();
    let most: u128 = (0..moves.states()).filter_map(largest).map(|&units| u128::from(units)).sum();
    column.decimals <= MAX_DECIMALS && most <= i64::MAX as u128
}

/// Refuses a number of `states` that is past the limit.
pub(crate) fn check_states(states: usize) -> Result<()> {
    if states <= MAX_STATES { Ok(()) } else { Err(too_many("states", MAX_STATES)) }
}

/// Refuses a number of `moves` that is past the limit.
#[inline]
pub(crate) fn check_moves(moves: usize) -> Result<()> {
    if moves <= MAX_MOVES { Ok(()) } else { Err(too_many("moves", MAX_MOVES)) }
}
