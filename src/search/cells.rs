//! Has the engine that a plan chose find the cells of a table.

use super::lanes;
use super::plan::{Method, Plan, batches_held};
use super::searcher::Searcher;
use super::tiles::{RowTiles, TileSink, require_fit};
use super::weighted::RowKind;
use crate::error::Result;
use crate::format::Direction;
use crate::format::layout::{BLOCK_BYTES, Striping};
use crate::parallel::share_out;
use crate::simd::Isa;

impl Plan<'_> {
    /// Sends every cell of `striping` to `sink` once, in no set order. It fails with
    /// `Error::DoesNotFit` if the cells are too narrow.
    pub(crate) fn find_cells(&self, striping: &Striping, sink: &TileSink) -> Result<()> {
        let packing = striping.packing;
        match (self.weights, self.method) {
            (Some(weights), _) => {
                let worker = || self.row_search(weights);
                self.row_by_row(striping, sink, worker, |search, roots, tiles| {
                    search.rows(roots, RowKind::Cells, &mut |row, cells| {
                        Isa::best().run_wide(
                            #[inline(always)]
                            || require_fit(packing, cells).map(|()| tiles.put(row, cells)),
                        )
                    })
                })
            }
            (None, Method::Plain) => {
                let worker = || Searcher::new(self.moves);
                self.row_by_row(striping, sink, worker, |searcher, roots, tiles| {
                    for (row, &root) in roots.iter().enumerate() {
                        let cells = searcher.cells(self.direction, root, packing)?;
                        Isa::best().run_wide(
                            #[inline(always)]
                            || tiles.put(row, cells),
                        );
                    }
                    Ok(())
                })
            }
            (None, Method::Lanes(isa)) if self.direction == Direction::Backward => {
                let (roots, threads) = (&self.roots, self.threads(0));
                lanes::find_rows(isa, self.moves, roots, self.farthest, threads, striping, sink)
            }
            (None, Method::Lanes(isa)) => {
                lanes::find_stripes(isa, self.moves, striping, batches_held(striping), sink)
            }
        }
    }

    /// Has `search` put the rows of each batch of roots in tiles, and sends those to `sink`.
    fn row_by_row<W>(
        &self,
        striping: &Striping,
        sink: &TileSink,
        worker: impl Fn() -> Result<W> + Sync,
        search: impl Fn(&mut W, &[u32], &mut RowTiles) -> Result<()> + Sync,
    ) -> Result<()> {
        let size = self.batch_size();
        let worker = || Ok((worker()?, RowTiles::new(striping, size)?));
        let batches = (0..).step_by(size).zip(self.roots.chunks(size));
        let threads = self.threads(striping.stripes * size * BLOCK_BYTES);
        share_out(threads, batches, worker, |(worker, tiles), (first_row, roots)| {
            search(worker, roots, tiles)?;
            tiles.send(first_row, roots.len(), sink)
        })
    }
}
