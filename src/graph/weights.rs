//! The moves of a weighted graph with their costs.

use super::bound::greatest_cost_at_most;
use super::moves::Moves;
use crate::adjacency::Adjacency;
use crate::error::{Error, Problem, Result};
use crate::format::Direction::{self, Backward, Forward};
use crate::format::cell::Packing;
use crate::limits::{MAX_DECIMALS, MAX_DISTANCE_UNITS};
use crate::memory;
use crate::message::counted;
use crate::weight::{Scale, Weight};

/// No move or shortest path costs more, so a search may add any few of them.
const MAX_COST: u64 = (1 << 61) - 1;

/// A move, as one of its ends lists it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Edge {
    /// The state at its other end.
    pub end: u32,
    pub cost: u64,
}

pub(crate) type EdgeLists = Adjacency<Edge>;

/// What each move of a graph costs. The lists are in the order of the graph's own.
#[derive(Debug, Clone)]
pub(crate) struct Weights {
    pub scale: Scale,
    outgoing: EdgeLists,
    incoming: EdgeLists,
    /// No shortest path costs more.
    pub bound: u64,
    /// How many of the weights that were given have been rounded.
    pub rounded: u64,
    split: Option<Box<Self>>,
}

impl Weights {
    /// Takes the weight in `units` of each departure. Gives `None` if a distance might not fit.
    pub(crate) fn new(moves: &Moves, decimals: u32, units: &[u64]) -> Result<Option<Self>> {
        // A shortest path leaves no state twice.
        let has_free = |&state: &usize| units[moves.lists(Forward).numbers(state)].contains(&0);
        let most_free = (0..moves.states()).filter(has_free).count();
        let scale = Scale { decimals, free_bits: usize::BITS - most_free.leading_zeros() };
        if units.iter().any(|&units| units > MAX_DISTANCE_UNITS.min(scale.units(MAX_COST))) {
            return Ok(None);
        }
        let with_costs = |moves: &Moves, bound| {
            let list = |direction| -> Result<EdgeLists> {
                let ends = moves.lists(direction);
                let cost = |number| scale.cost(units[moves.departure(direction, number)]);
                let edge = |(number, &end)| Edge { end, cost: cost(number) };
                let entries = memory::collect(ends.entries.iter().enumerate().map(edge))?;
                Ok(EdgeLists { first: memory::collect(ends.first.iter().copied())?, entries })
            };
            let (outgoing, incoming) = (list(Forward)?, list(Backward)?);
            Result::<_>::Ok(Self { scale, outgoing, incoming, bound, rounded: 0, split: None })
        };
        let mut weights = with_costs(moves.split(), 0)?;
        weights.bound = greatest_cost_at_most(weights.states(), |direction, state| {
            weights.lists(direction).of(state).iter().map(|edge| (edge.end, edge.cost))
        })?;
        if !moves.zones.is_empty() {
            let whole = with_costs(moves, weights.bound)?;
            weights = Self { split: Some(Box::new(weights)), ..whole };
        }
        Ok(weights.fit().then_some(weights))
    }

    /// The same weights for `moves`, whose zones have changed.
    pub(super) fn for_zones(&self, moves: &Moves) -> Result<Self> {
        let (decimals, weights) = (self.scale.decimals, self.outgoing.entries.iter());
        let weights = weights.map(|edge| self.scale.weight(edge.cost));
        let round = |decimals| {
            let units = weights.clone().map(|weight| weight.units(decimals).unwrap_or_default());
            Self::new(moves, decimals, &memory::collect(units)?)
        };
        if let Some(new) = round(decimals)? {
            return Ok(Self { rounded: self.rounded, ..new });
        }
        let largest = weights.clone().max().unwrap_or_default();
        Err(does_not_fit(largest, decimals, |fewer| Ok(round(fewer)?.is_some()))?)
    }

    /// The costs of the [split](Moves::split) moves, which searches follow.
    #[inline]
    pub(crate) fn split(&self) -> &Self {
        self.split.as_deref().unwrap_or(self)
    }

    /// Whether every distance is within the limit, and fits the widest cell beside a move's slot.
    fn fit(&self) -> bool {
        let slot_bits = self.slot_bits(Forward).max(self.slot_bits(Backward));
        self.scale.units(self.bound) <= MAX_DISTANCE_UNITS
            && self.bound <= MAX_COST
            && self.bound < u64::MAX >> slot_bits
    }

    /// The moves that leave each state, or going backward those that reach it.
    #[inline(always)]
    pub(crate) fn lists(&self, direction: Direction) -> &EdgeLists {
        match direction {
            Forward => &self.outgoing,
            Backward => &self.incoming,
        }
    }

    /// The bits in the slot of a cell, in rows that run in `direction`.
    pub(crate) fn slot_bits(&self, direction: Direction) -> u32 {
        Packing::slot_bits_for(self.lists(direction.reversed()).longest() as u32)
    }

    pub(crate) fn states(&self) -> usize {
        self.outgoing.states()
    }

    pub(crate) fn least_above_zero(&self) -> Option<Weight> {
        let costs = self.outgoing.entries.iter().map(|edge| edge.cost);
        costs.filter(|&cost| self.scale.units(cost) > 0).min().map(|cost| self.scale.weight(cost))
    }

    pub(super) fn memory_bytes(&self) -> usize {
        2 * (size_of_val(&*self.outgoing.first) + size_of_val(&*self.outgoing.entries))
            + self.split.as_deref().map_or(0, Self::memory_bytes)
    }
}

/// The refusal of weights of up to `largest` at `decimals`. It names the most decimals that `fit`.
pub(super) fn does_not_fit(
    largest: Weight,
    decimals: u32,
    fit: impl Fn(u32) -> Result<bool>,
) -> Result<Error> {
    let kept = counted(decimals.into(), "decimal");
    let cause = match decimals {
        0..=MAX_DECIMALS => {
            format!("with weights of up to {largest} and {kept}, a distance could overflow")
        }
        _ => format!("the weights cannot keep {kept}; the limit is {MAX_DECIMALS}"),
    };
    for fewer in (0..decimals.min(MAX_DECIMALS + 1)).rev() {
        if largest.units(fewer).is_some_and(|units| units <= MAX_DISTANCE_UNITS) && fit(fewer)? {
            return Ok(Problem::new(cause).set("decimals", fewer, "to round each weight").into());
        }
    }
    Ok(Error::bad(format!(
        "with weights of up to {largest}, a distance could overflow its 15 or so digits; use a \
         larger unit, or `inf` for a move that cannot be made"
    )))
}
