//! The table that answers, and its replacement should it prove damaged on the way.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::render::Renderer;
use crate::error::{Error, Result};
use crate::label::Pair;
use crate::table::Table;

/// Is told what is wrong with the table, and makes it afresh or gives the error back.
pub type Repair = Box<dyn FnOnce(Error) -> Result<Table> + Send>;

pub struct Source {
    first: Table,
    second: OnceLock<Table>,
    repair: Mutex<Option<Repair>>,
}

impl Source {
    pub fn new(table: Table, repair: Repair) -> Self {
        Self { first: table, second: OnceLock::new(), repair: Mutex::new(Some(repair)) }
    }

    pub fn table(&self) -> &Table {
        self.second.get().unwrap_or(&self.first)
    }

    /// Appends the answers to the first pairs, at least one, and says how many those were. It
    /// fails only if the very first cannot be answered, and then appends nothing.
    pub(crate) fn answer(
        &self,
        renderer: &mut Renderer,
        mut pairs: &[Pair],
        out: &mut Vec<u8>,
    ) -> Result<usize> {
        let start = out.len();
        loop {
            let table = self.table();
            match renderer.render(table, pairs, out) {
                Ok(done) => return Ok(done),
                Err(error) => {
                    out.truncate(start);
                    if pairs.len() > 1 {
                        pairs = &pairs[..1];
                    } else {
                        self.recover(table, error)?;
                    }
                }
            }
        }
    }

    /// Succeeds if there is now another table than `failed` to try.
    fn recover(&self, failed: &Table, error: Error) -> Result<()> {
        let Error::Damaged { damage, .. } = error else { return Err(error) };
        let mut repair = self.repair.lock().unwrap_or_else(PoisonError::into_inner);
        if !std::ptr::eq(failed, self.table()) {
            return Ok(());
        }
        let error = || failed.blame()(damage);
        let fresh = repair.take().ok_or_else(error)?(error())?;
        // States that are already looked up must mean the same in the new table.
        if fresh.header() != self.first.header() {
            return Err(error());
        }
        self.second.get_or_init(|| fresh);
        Ok(())
    }
}
