//! A few trial searches, which tell how wide cells must be at least and which engine suits.

use super::lanes::LANES;
use super::plain::{Searcher, UNREACHED};
use crate::format::cell::Packing;
use crate::graph::moves::Moves;

/// Evenly spread sources to search from. Each costs as much as one row of the plain engine.
const PROBES: usize = 6;
/// The time of a lane engine's visit to a state, in visits of the plain engine. Fitted to the
/// graphs of the benchmark.
const LANE_VISIT_COST: usize = 6;

pub(crate) struct Probe {
    /// The narrowest cells that the distances found allow.
    pub packing: Packing,
    pub lanes_are_faster: bool,
}

/// Gives `None` if the widest cells are too narrow.
pub(crate) fn probe(moves: &Moves) -> Option<Probe> {
    let widest = Packing { bytes: 4, slot_bits: moves.slot_bits(crate::Coverage::Whole) };
    let mut searcher = Searcher::new(moves);
    let (mut plain_visits, mut lane_visits) = (0, 0);
    let mut farthest = (0, 0);
    // By distance: the last batch, counted from 1, that had it.
    let (mut last_batch, mut batches) = (vec![0; moves.states()], 0);
    for probe in 0..PROBES {
        let row = searcher.row(probe * (moves.states() - 1) / (PROBES - 1), widest)?;
        farthest = farthest.max(farthest_in(row));
        // The plain engine visits each target once. The lane engine visits the source once for
        // each different distance to a batch's targets.
        for batch in row.chunks(LANES) {
            batches += 1;
            for &cell in batch.iter().filter(|&&cell| cell != UNREACHED) {
                let last =
                    std::mem::replace(&mut last_batch[widest.distance(cell) as usize], batches);
                plain_visits += 1;
                lane_visits += usize::from(last != batches);
            }
        }
    }
    // The far end of a long path is often the start of a longer one.
    let (cell, _) = farthest.max(farthest_in(searcher.row(farthest.1, widest)?));
    Some(Probe {
        packing: Packing::narrowest(widest.slot_bits, widest.distance(cell))?,
        lanes_are_faster: lane_visits * LANE_VISIT_COST < plain_visits,
    })
}

/// The largest cell that has a path, and its target.
fn farthest_in(row: &[u32]) -> (u32, usize) {
    row.iter().copied().zip(0..).filter(|&(cell, _)| cell != UNREACHED).max().unwrap_or_default()
}
