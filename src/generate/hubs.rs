//! Generates a table of hub lists.

use super::write::{Contents, TableOutput, Writer};
use super::{Estimate, TableLayout};
use crate::error::Result;
use crate::format::header::{Header, RoadFields};
use crate::format::hubs::EntryPacking;
use crate::format::layout::{BLOCK_BYTES, HUGE_PAGE, Layout};
use crate::parallel::share_out;
use crate::search::hubs::{HubLists, HubPlan};
use crate::{Coverage, Graph, Progress, memory};

fn contents(graph: &Graph, packing: EntryPacking, lists: usize, entries: u32) -> Contents<'_> {
    let (cell_width, slot_bits) = (packing.bytes as u32, packing.hub_bits);
    let roads = RoadFields { hub_lists: lists as u32, entries, ..RoadFields::default() };
    let body = Header { cell_width, slot_bits, roads, ..Header::default() };
    Contents::new(graph, Coverage::Whole, &[], body)
}

pub(super) fn estimate(graph: &Graph, plan: &HubPlan) -> Estimate {
    let lists = plan.sides * graph.moves.states();
    let header = contents(graph, plan.packing, lists, plan.entries as u32).header;
    Estimate {
        layout: TableLayout::Hubs,
        rows: graph.moves.states(),
        cell_width: plan.packing.bytes,
        hubs_per_list: Some((plan.entries as usize).div_ceil(lists)),
        file_bytes: Layout::new(&header).file_bytes(),
        memory_bytes: plan.memory_bytes(),
        within_limits: true,
        narrower_at_decimals: None,
    }
}

/// Writes the table and gives its size.
pub(super) fn write(
    graph: &Graph,
    lists: &HubLists,
    file: &mut dyn TableOutput,
    progress: &Progress,
) -> Result<u64> {
    let width = lists.packing.bytes;
    let mut bounds = memory::filled(lists.len() + 1, 0)?;
    for list in 0..lists.len() {
        bounds[list + 1] = bounds[list] + (lists.list(list).len() / width) as u32;
    }
    let contents = contents(graph, lists.packing, lists.len(), bounds[lists.len()]);
    let writer = Writer::start(file, contents, &bounds)?;
    let entries = writer.layout.entries.clone();
    let meter = progress.start(entries.len() as u64);
    // Pieces lie on the file's huge pages, so that the system may cache and map them as such.
    let starts = (entries.start / HUGE_PAGE * HUGE_PAGE..entries.end).step_by(HUGE_PAGE);
    let pieces = starts.map(|start| {
        [start, start + HUGE_PAGE].map(|at| at.clamp(entries.start, entries.end) - entries.start)
    });
    let buffer = || memory::filled(HUGE_PAGE.min(entries.len()), 0);
    share_out(rayon::current_num_threads(), pieces, buffer, |buffer, [start, end]| {
        let mut list = bounds.partition_point(|&first| first as usize * width <= start) - 1;
        let (mut skipped, mut filled) = (start - bounds[list] as usize * width, 0);
        while filled < end - start {
            let bytes = &lists.list(list)[skipped..];
            let count = bytes.len().min(end - start - filled);
            buffer[filled..][..count].copy_from_slice(&bytes[..count]);
            (list, skipped, filled) = (list + 1, 0, filled + count);
        }
        writer.put((start / BLOCK_BYTES, start as u64), &buffer[..filled], BLOCK_BYTES)?;
        meter.add(filled as u64)
    })?;
    writer.finish()
}
