//! Reads hub lists. Nothing leaves this module before its block's checksum has matched.

use super::stored_graph::{LazyIndex, StoredGraph};
use crate::error::Damage;
use crate::format::Direction;
use crate::format::hubs::EntryPacking;
use crate::format::index::BAD_HUBS;
use crate::simd::Isa;
use crate::table_file::CheckedPart;

/// A view of the hub lists.
#[derive(Clone, Copy)]
pub(super) struct StoredLists<'a> {
    pub packing: EntryPacking,
    pub isa: Isa,
    pub index: LazyIndex<'a>,
    file: &'a [u8],
    entries: &'a [u8],
    bounds: &'a [[u8; 4]],
    /// The number of the first list in.
    first_in: usize,
    checked: &'a CheckedPart,
}

impl<'a> StoredLists<'a> {
    #[inline]
    pub(super) fn new(graph: &'a StoredGraph, checked: &'a CheckedPart, isa: Isa) -> Self {
        let (StoredGraph { header, layout, .. }, file) = (graph, graph.file.bytes());
        Self {
            packing: header.entry_packing(),
            isa,
            index: graph.lazy(),
            file,
            entries: &file[layout.entries.clone()],
            bounds: file[layout.list_bounds.clone()].as_chunks().0,
            first_in: (header.roads.hub_lists - header.states) as usize,
            checked,
        }
    }

    /// The hubs that `state` reaches, or going backward those that reach it.
    #[inline(always)]
    pub(super) fn of(&self, direction: Direction, state: u32) -> Result<&'a [u8], Damage> {
        let number = state as usize + direction as usize * self.first_in;
        let bounds = &self.bounds[number..number + 2];
        self.index.check(bounds.as_flattened())?;
        let offset = |at: usize| {
            (u32::from_le_bytes(bounds[at]) as usize).saturating_mul(self.packing.bytes)
        };
        let list = self.entries.get(offset(0)..offset(1)).ok_or(BAD_HUBS)?;
        self.checked.check(self.file, list).map(|()| list)
    }
}
