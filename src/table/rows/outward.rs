//! The moves of a table whose rows are by source, turned round to lead away from the root.

use super::Rows;
use crate::adjacency::Adjacency;
use crate::error::{Damage, Result};
use crate::format::index::{Index, require};

impl Rows<'_> {
    /// For each move of each state, in move order: the state that it reaches, and its slot there.
    /// It also checks that order, which opening a table does not.
    pub(crate) fn outward(&self) -> Result<Adjacency<(u32, u32)>> {
        let (Index { lists, ranks, .. }, reversed) =
            (self.table.graph.index()?, self.table.graph.reversed()?);
        let outgoing = reversed.lists(lists.scale);
        let is_in_order = |state| {
            let arrivals = lists.of(state).map(|number| (lists.ends.at(number), ranks.at(number)));
            let rank = |place: usize| ranks.at(reversed.numbers[place] as usize) as usize;
            arrivals.is_sorted() && outgoing.of(state).map(rank).eq(0..outgoing.of(state).len())
        };
        require(self.columns().all(is_in_order), Damage::Malformed("its moves are out of order"))
            .map_err(self.table.graph.file.damaged())?;
        let entry = |place| {
            let end = outgoing.ends.at(place);
            (end, reversed.numbers[place] - lists.of(end as usize).start as u32)
        };
        let of = |state| outgoing.of(state).map(move |place| (state as u32, entry(place)));
        Adjacency::new(self.columns().len(), self.columns().flat_map(of))
    }
}
