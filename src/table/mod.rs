//! The table file, described byte by byte in `docs/format.md`. This module opens one.

pub(crate) mod batch;
pub(crate) mod cell;
pub(crate) mod cells;
pub(crate) mod header;
pub(crate) mod index;
pub(crate) mod layout;
mod lookup;
mod map;
mod verify;
pub(crate) mod walk;
#[cfg(feature = "generate")]
pub(crate) mod write;

use std::{fmt, io, path::Path};

use crate::error::{Damage, Error, Result, shown};
pub use batch::Route;
use cells::{Cells, Checked};
use header::{Header, VERSION};
use index::Index;
use layout::Layout;
pub use lookup::State;
use map::Bytes;

/// The distance and predecessor of every pair of states of one puzzle.
///
/// Opening checks the header and the index. Each 4 KiB block of cells is checked the first time
/// that it is read, so damage gives an error and never a wrong answer. Threads may share a table.
pub struct Table {
    bytes: Bytes,
    /// What errors call the table.
    origin: String,
    header: Header,
    layout: Layout,
    checked: Checked,
}

impl Table {
    /// Maps the table file at `path` into memory.
    ///
    /// The file may be deleted or renamed over while it is open, but not changed in place: if
    /// another program truncates it, the next look-up raises `SIGBUS`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match map::map(path) {
            Ok(bytes) => Self::new(bytes, shown(path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::Missing {
                table: shown(path),
                advice:
                    "there is no such table; check the path, or make it with `hoptable generate`"
                        .into(),
            }),
            Err(error) => Err(Error::io("open", path)(error)),
        }
    }

    /// Reads a table from memory, such as a `Vec<u8>` or the result of `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(Bytes::Given(Box::new(bytes)), "table in memory".into())
    }

    fn new(bytes: Bytes, origin: String) -> Result<Self> {
        let file = bytes.get();
        let parts = match Header::version(file) {
            Ok(found) if found > VERSION => {
                return Err(Error::NewerFormat { table: origin, found, supported: VERSION });
            }
            version => version.and_then(|_| read_front(file)),
        };
        match parts {
            Ok((header, layout)) => {
                Ok(Self { checked: Checked::new(&layout.grid), bytes, origin, header, layout })
            }
            Err(damage) => Err(Error::Damaged { table: origin, damage }),
        }
    }

    /// The puzzle's name: `dslr-4`, `primes-5`, `words`, `edges` or `custom`, for example.
    pub fn puzzle(&self) -> &str {
        &self.header.puzzle
    }

    /// Says that much of the table is about to be read.
    pub(crate) fn expect_bulk(&self) {
        self.bytes.expect_bulk();
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub(crate) fn index(&self) -> Index<'_> {
        Index::new(self.bytes.get(), &self.header, &self.layout)
    }

    #[inline]
    pub(crate) fn cells(&self) -> Cells<'_> {
        Cells::new(self.bytes.get(), &self.layout, &self.checked)
    }

    /// For `map_err`: says which table has the damage.
    pub(crate) fn blame(&self) -> impl Fn(Damage) -> Error {
        |damage| Error::Damaged { table: self.origin.clone(), damage }
    }
}

/// Checks all of `file` but the cells and their checksums.
fn read_front(file: &[u8]) -> Result<(Header, Layout), Damage> {
    let header = Header::decode(file)?;
    let layout = Layout::new(&header);
    let (expected, found) = (layout.file_bytes(), file.len() as u64);
    if found < expected {
        return Err(Damage::Truncated { expected, found });
    }
    if found > expected {
        return Err(Damage::Extended { expected, found });
    }
    if crc32fast::hash(&file[layout.index()]) != header.index_checksum {
        return Err(Damage::Checksum { part: "index", offset: layout.index().start as u64 });
    }
    if file[layout.padding.clone()].iter().fold(0, |bits, byte| bits | byte) != 0 {
        return Err(Damage::Malformed("its padding is not zero"));
    }
    Index::new(file, &header, &layout).check(&header)?;
    Ok((header, layout))
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("puzzle", &self.header.puzzle)
            .field("states", &self.header.states)
            .finish_non_exhaustive()
    }
}
