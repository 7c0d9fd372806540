//! Checks every block's checksum.

use super::Table;
use crate::error::Result;

impl Table {
    /// Checks every checksum now, rather than block by block as look-ups reach them.
    ///
    /// With the `generate` feature it runs in parallel, on rayon's current pool.
    pub fn verify(&self) -> Result<()> {
        self.expect_bulk();
        let cells = self.cells();
        let (states, blocks) = (cells.grid.states, 0..cells.grid.blocks());
        let damage = |number| cells.block(number / states, number % states).err();
        #[cfg(feature = "generate")]
        let first = {
            use rayon::prelude::*;
            blocks.into_par_iter().with_min_len(256).find_map_first(damage)
        };
        #[cfg(not(feature = "generate"))]
        let first = blocks.into_iter().find_map(damage);
        first.map(self.blame()).map_or(Ok(()), Err)
    }
}
