//! Writes a table in formats that other tools read, a few rows at a time.

mod csv;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use crate::Progress;
use crate::error::write_failed;
use crate::error::{Damage, Error, Result};
use crate::generate::staged::{self, Staged};
use crate::label::State;
use crate::query::careful::state_of;
use crate::table::TableRef;
use crate::table::walk::Hop;
use crate::text::fields::{self, Separator};

/// Pairs that a thread encodes in one go: enough to make writes large, and few enough for the
/// result to stay in the cache.
const PIECE_PAIRS: usize = 1 << 17;
/// Pieces in memory at once, twice over, however many threads there are.
const PIECES_AT_ONCE: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Npy,
    Csv,
    Parquet,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Npy, Self::Csv, Self::Parquet];

    pub fn name(self) -> &'static str {
        match self {
            Self::Npy => "npy",
            Self::Csv => "csv",
            Self::Parquet => "parquet",
        }
    }
}

pub struct Export<'a> {
    pub table: &'a TableRef<'a>,
    /// The table's file, which is never written over.
    pub table_path: &'a Path,
    /// The rows to write, in this order, if not all.
    pub sources: Option<Vec<State>>,
    pub replace: bool,
    pub progress: &'a Progress,
}

/// The states in a list such as `1033,8179`.
pub fn parse_sources(table: &TableRef, list: &str) -> Result<Vec<State>> {
    let mut labels = Vec::new();
    fields::split(list.as_bytes(), Separator::Byte(b','), &mut labels)?;
    if labels.is_empty() {
        return Err(Error::Invalid(
            "--sources names no state; list some with commas between".into(),
        ));
    }
    labels.iter().map(|label| state_of(table, label)).collect()
}

impl Export<'_> {
    /// `-` is standard output, for a format that is one file.
    pub fn write(&self, format: Format, path: &Path) -> Result<()> {
        self.table.expect_bulk();
        match format {
            Format::Npy => npy::write(self, path),
            Format::Csv => self.one_file(path, csv::write),
            #[cfg(feature = "parquet")]
            Format::Parquet => self.one_file(path, parquet::write),
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => Err(Error::Invalid(
                "this hoptable was built without Parquet; to add it, run \
                 `cargo install --path . --features parquet` in its source folder"
                    .into(),
            )),
        }
    }

    fn one_file(&self, path: &Path, write: fn(&Self, Sink) -> Result<()>) -> Result<()> {
        if path == "-" {
            write(self, Sink { out: &mut io::stdout(), failed: &write_failed })?;
            return io::stdout().flush().map_err(write_failed);
        }
        let staged = self.stage(path)?;
        write(
            self,
            Sink { out: &mut staged.file(), failed: &|error| Error::io("write", path)(error) },
        )?;
        staged.commit()
    }

    fn stage(&self, path: &Path) -> Result<Staged> {
        staged::check_distinct(self.table_path, path)?;
        Staged::create(path, self.replace)
    }

    fn rows(&self) -> Vec<State> {
        self.sources.clone().unwrap_or_else(|| self.table.states().collect())
    }

    /// Calls `visit` with each target of `source` and what its cell says.
    #[inline(always)]
    fn scan(&self, source: State, mut visit: impl FnMut(usize, Option<Hop>)) -> Result<(), Damage> {
        let (cells, index) = (self.table.cells(), self.table.guarded());
        cells.scan_row(source.index(), |target, cell| {
            visit(
                target,
                Hop::of(
                    &cells,
                    &index,
                    crate::table::cells::Spot { row: source.0, column: target as u32 },
                    cell,
                )?,
            );
            Ok(())
        })
    }

    /// Encodes runs of rows in parallel, while those before are written in order. A piece is used
    /// again, so `encode` finds old contents in it. `weight` is a pair's share of a piece's room.
    fn stream<P: Default + Send>(
        &self,
        weight: usize,
        encode: impl Fn(&[State], &mut P) -> Result<(), Damage> + Sync,
        mut write: impl FnMut(&P) -> Result<()> + Send,
    ) -> Result<()> {
        let rows = self.rows();
        let meter = self.progress.start(rows.len() as u64);
        let per_piece = (PIECE_PAIRS / weight / self.table.states().len()).max(1);
        let (mut ready, mut next) = (Vec::<P>::new(), Vec::new());
        for batch in rows.chunks(per_piece * PIECES_AT_ONCE).chain([&[][..]]) {
            next.resize_with(batch.len().div_ceil(per_piece), P::default);
            let (pieces, write) = (&mut ready, &mut write);
            let (written, encoded) = rayon::join(
                move || pieces.iter().try_for_each(write),
                || {
                    batch
                        .par_chunks(per_piece)
                        .zip(&mut next)
                        .try_for_each(|(run, piece)| encode(run, piece))
                },
            );
            written.and(encoded.map_err(self.table.blame()))?;
            meter.add(batch.len() as u64)?;
            std::mem::swap(&mut ready, &mut next);
        }
        Ok(())
    }
}

/// Where one file goes, and what to say if it cannot.
struct Sink<'a> {
    out: &'a mut (dyn Write + Send),
    failed: &'a (dyn Fn(io::Error) -> Error + Sync),
}
