//! The table that cases must get another distance from, such as that of a mistaken rule.

use super::candidates::distance_of;
use super::origin::Origin;
use crate::error::Result;
use crate::format::Coverage;
use crate::label::{Labels, Pair, State};
use crate::memory;
use crate::route::NO_COST;
use crate::table::TableRef;
use crate::weight::Scale;

pub(super) struct OtherTable<'a> {
    pub table: &'a TableRef<'a>,
    /// Its state for each of ours that has the same label.
    states: Vec<Option<State>>,
    /// How many of our units make 1, and how many of its own do.
    units_in_one: (u128, u128),
}

impl<'a> OtherTable<'a> {
    /// `labels` and `scale` are ours.
    pub(super) fn new(table: &'a TableRef<'a>, labels: Labels, scale: Scale) -> Result<Self> {
        let mut states = Vec::new();
        memory::reserve(&mut states, labels.len())?;
        table.find_states(
            (0..labels.len()).map(|state| labels.at(state)),
            labels.len(),
            |state| states.push(state),
        )?;
        let units_in_one = (10u128.pow(scale.decimals), 10u128.pow(table.scale().decimals));
        Ok(Self { table, states, units_in_one })
    }

    pub(super) fn allows(&self, ours: State, end: Coverage) -> bool {
        self.states[ours.index()].is_some_and(|state| Origin::Table(self.table).allows(state, end))
    }

    /// For a possible source or target, all of which it has.
    #[inline]
    pub(super) fn state(&self, ours: State) -> State {
        self.states[ours.index()].unwrap_or(ours)
    }

    /// Whether its distance for a pair of our states is not `ours`.
    pub(super) fn differs(&self, (source, target): Pair, ours: u64) -> Result<bool> {
        Ok(self.cost_differs(self.table.cost((self.state(source), self.state(target)))?, ours))
    }

    /// Whether one of its costs is another distance than `ours`.
    #[inline]
    pub(super) fn cost_differs(&self, cost: u64, ours: u64) -> bool {
        let theirs = distance_of(self.table.scale(), cost);
        if ours == NO_COST || theirs == NO_COST {
            return ours != theirs;
        }
        u128::from(ours) * self.units_in_one.1 != u128::from(theirs) * self.units_in_one.0
    }
}
