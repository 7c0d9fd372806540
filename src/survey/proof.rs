//! Proves a table's contents from its own moves.

use rayon::prelude::*;

use crate::Progress;
use crate::error::{Damage, Result};
use crate::graph::moves::Moves;
use crate::search::plain::Searcher;
use crate::table::TableRef;

/// Searches from every source with the plain engine, and compares every cell. That shows each
/// distance to be shortest, and each predecessor to be the one that the move order picks.
pub fn prove(table: &TableRef, progress: &Progress) -> Result<()> {
    let (moves, index, cells) = (Moves::of_index(&table.index()?), table.index()?, table.cells());
    let arrivals = moves.all_incoming().iter().map(|arrival| (arrival.origin, arrival.rank));
    if !arrivals.eq(index.lists.ends.iter().zip(index.ranks.iter())) {
        return Err(table.blame()(Damage::Malformed("its moves are out of order")));
    }
    let (states, packing, done) =
        (cells.striping.states, cells.striping.packing, progress.start(cells.striping.rows as u64));
    let check = |searcher: &mut Searcher, source: usize| {
        let row = searcher
            .row(source, packing)
            .ok_or(Damage::Malformed("its distances do not fit its cells"))?;
        cells.scan_row(source, |target, cell| {
            let right = row[target] & packing.unreachable();
            if cell == right {
                return Ok(());
            }
            let same_distance = packing.distance(cell) == packing.distance(right);
            let field = if same_distance { "predecessor" } else { "distance" };
            Err(Damage::FalseCell { field, row: source as u32, column: target as u32 })
        })
    };
    let rows = (0..states).into_par_iter().map_init(
        || Searcher::new(&moves),
        |searcher, row| check(searcher, row).map_err(table.blame()).and(done.add(1)),
    );
    rows.find_map_first(Result::err).map_or(Ok(()), Err)
}
