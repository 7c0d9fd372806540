//! Opens a table of any format version, and reads those that store a graph.

mod cell_table;
mod cells;
mod counter;
mod high_degree;
mod hub_lists;
mod hub_table;
mod hub_walk;
mod reversed;
mod rooted;
mod rows;
mod sorted;
mod stored_graph;
mod walk;

use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, path::Path};

use crate::error::{Error, Result};
use crate::format::header::{Header, LATEST_VERSION};
pub(crate) use crate::format::index::MoveLists;
use crate::pathfinder::Pathfinder;
use crate::permutation::{self, PuzzleTable};
use crate::table_file::TableFile;
use cell_table::CellTable;
use hub_table::HubTable;
use stored_graph::StoredGraph;

/// The distance and the first shortest path of every pair of states of one puzzle, or, in a
/// partial table, of the pairs that start or end at one of its roots.
///
/// It dereferences to a [`Pathfinder`], which has the look-ups. Each 4 KiB block is checked the
/// first time that it is read, so damage gives an error and not a wrong answer.
pub struct Table {
    file: Arc<TableFile>,
    kind: Box<dyn Pathfinder>,
}

impl Table {
    /// Maps the table file at `path` into memory.
    ///
    /// The file may be deleted or renamed over while it is open. If it is overwritten in place,
    /// look-ups fail. A program that truncates it in the middle of one raises `SIGBUS`: where that
    /// cannot be ruled out, use [`read`](Self::read).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(TableFile::map(path.as_ref())?)
    }

    /// Reads the whole file at `path` into memory, after which nothing that is done to it matters.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(TableFile::read(path.as_ref())?)
    }

    /// Takes a table that is in memory, such as a `Vec<u8>` or the result of `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(TableFile::given(bytes))
    }

    fn new(file: TableFile) -> Result<Self> {
        let file = Arc::new(file);
        let kind: Box<dyn Pathfinder> = match Header::version_of(file.bytes())
            .map_err(file.damaged())?
        {
            permutation::VERSION => Box::new(PuzzleTable::open(file.clone())?),
            found if found > LATEST_VERSION => {
                let table = file.name.clone();
                return Err(Error::NewerFormat { table, found, supported: permutation::VERSION });
            }
            _ => match StoredGraph::open(file.clone())? {
                graph if graph.header.has_hubs() => Box::new(HubTable::new(graph)),
                graph => Box::new(CellTable::new(graph)),
            },
        };
        Ok(Self { file, kind })
    }

    /// The version of its file's format.
    pub fn format_version(&self) -> u32 {
        self.description().storage.as_ref().map_or(0, |storage| storage.version)
    }

    /// All its bytes, unchecked. They can be written to a file, or sent elsewhere.
    pub fn as_bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// Checks every checksum now, and not block by block as look-ups come to them.
    ///
    /// With the `generate` feature it runs in parallel, on rayon's current pool.
    pub fn verify(&self) -> Result<()> {
        self.file.expect_bulk();
        self.description().guarded(|| self.check_all_checksums())
    }
}

impl Deref for Table {
    type Target = dyn Pathfinder;

    #[inline]
    fn deref(&self) -> &dyn Pathfinder {
        &*self.kind
    }
}

impl AsRef<dyn Pathfinder> for Table {
    fn as_ref(&self) -> &dyn Pathfinder {
        &*self.kind
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}
