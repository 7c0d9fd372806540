//! Writes a table in formats that other tools read, a few pairs at a time.

mod csv;
mod details;
mod dtype;
mod grid;
mod npy;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::io::Write;
use std::path::Path;

use crate::error::{Error, Problem, Result, write_failed};
use crate::format::{Coverage, Direction};
use crate::output::OutputFile;
pub use dtype::Dtype;
use grid::Grid;
use options::Sink;
pub use options::{Column, Export, Format};

impl Export<'_> {
    /// Writes to `path` as an [`OutputFile`] does. For [`Format::Npy`] it is a folder, which is
    /// made if need be.
    ///
    /// ```
    /// use hoptable::export::{Dtype, Export, Format};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let folder = scratch.path().join("arrays");
    /// let table = hoptable::Table::open("data/primes-4.hop")?;
    /// Export::new(&table, Format::Npy).dtype(Dtype::Auto).predecessors(false).save(&folder)?;
    /// assert_eq!(folder.join("distance.npy").metadata()?.len(), 128 + 1061 * 1061);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, grid) = (path.as_ref(), self.grid()?);
        if self.format == Format::Npy {
            return npy::save(self, &grid, path);
        }
        self.check_destination(path)?;
        let mut file = OutputFile::for_data(path, self.replace)?;
        let failed = |error| Error::io("write", path)(error);
        self.write_file(&grid, Sink { out: &mut file, failed: &failed })?;
        file.commit()
    }

    /// Writes to `out`, which needs no buffer of its own. [`Format::Npy`] is several files, and is
    /// refused.
    pub fn write(&self, mut out: impl Write + Send) -> Result<()> {
        self.write_file(&self.grid()?, Sink { out: &mut out, failed: &write_failed })?;
        out.flush().map_err(write_failed)
    }

    /// Its pairs, unless the options do not go with the format.
    fn grid(&self) -> Result<Grid<'_>> {
        let is_text = matches!(self.format, Format::Csv | Format::Matrix);
        let refuse =
            |message, format| Err(Problem::new(message).set("format", format, "for that").into());
        if !self.columns.is_empty() && self.format != Format::Csv {
            return refuse("only CSV can have further columns", "csv");
        } else if self.along.is_some() && !is_text {
            return refuse("only CSV and a matrix can have a second cost", "matrix");
        } else if self.no_path.is_some() && !is_text {
            return refuse("only CSV and a matrix can have a text for no path", "matrix");
        }
        let by_target = self.table.coverage() == Coverage::Targets && self.format != Format::Matrix;
        let direction = if by_target { Direction::Backward } else { Direction::Forward };
        let chosen = (self.sources.as_deref(), self.targets.as_deref());
        self.table
            .description()
            .guarded(|| Grid::new(self.table, chosen, direction, &self.progress))
    }

    fn write_file(&self, grid: &Grid, mut sink: Sink) -> Result<()> {
        self.table.description().guarded(|| match self.format {
            Format::Npy => Err(npy::not_a_folder()),
            Format::Csv => csv::write_pairs(self, grid, &mut sink),
            Format::Matrix => csv::write_matrix(self, grid, &mut sink),
            #[cfg(feature = "parquet")]
            Format::Parquet => parquet::write(self, grid, &mut sink),
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => Err(Error::bad(
                "this hoptable was built without Parquet; to add it, run \
                 `cargo install --path . --features parquet` in its source folder",
            )),
        })
    }
}
