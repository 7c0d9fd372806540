//! Turns a graph into a table: picks the engine and the cells' width, searches, and writes.

use std::io::{self, Cursor, Seek, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::search::probe::{Probe, probe};
use crate::search::{Method, Stop, Tile};
use crate::simd::Isa;
use crate::staged::Staged;
use crate::table::cell::Packing;
use crate::table::layout::Layout;
use crate::table::write::{self, Writer};

/// How to search. Every engine writes the same bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever a few trial searches show to suit the graph.
    #[default]
    Auto,
    /// One search from each source. The faster on long, thin graphs.
    Plain,
    /// 512 searches at once, with the widest vector instructions that the CPU has.
    Lanes,
}

impl Engine {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::Plain, Self::Lanes];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Plain => "plain",
            Self::Lanes => "lanes",
        }
    }
}

/// Is told the work done so far and the work in all, from any thread.
pub(crate) type Progress<'a> = dyn Fn(u64, u64) + Sync + 'a;

/// Generates tables, in parallel on rayon's current pool.
#[derive(Debug, Clone, Default)]
pub struct Generator {
    engine: Engine,
    replace: bool,
}

impl Generator {
    /// A generator that picks its own engine and replaces no file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets whether [`to_file`](Self::to_file) may replace a file that is already there.
    #[must_use]
    pub fn replace(self, replace: bool) -> Self {
        Self { replace, ..self }
    }

    /// Writes the table of `graph` to `path`, which gets the whole table or stays as it was.
    pub fn to_file(&self, graph: &Graph, path: impl AsRef<Path>) -> Result<()> {
        self.save(graph, path.as_ref(), &|_, _| ()).map(drop)
    }

    /// The table of `graph`, for [`Table::from_bytes`](crate::Table::from_bytes).
    pub fn to_bytes(&self, graph: &Graph) -> Result<Vec<u8>> {
        Plan::new(graph, self.engine)?.into_bytes()
    }

    /// As `to_file`, and gives the file's size.
    pub(crate) fn save(&self, graph: &Graph, path: &Path, progress: &Progress) -> Result<u64> {
        let staged = Staged::create(path, self.replace)?;
        let reserve = |_: &mut _, bytes| staged.require_room(bytes);
        let bytes =
            Plan::new(graph, self.engine)?.write(&mut staged.file(), path, reserve, progress)?;
        staged.commit()?;
        Ok(bytes)
    }
}

/// A graph, with the engine and the width of cells to try first.
pub(crate) struct Plan<'a> {
    graph: &'a Graph,
    pub method: Method,
    pub packing: Packing,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(graph: &'a Graph, engine: Engine) -> Result<Self> {
        let Probe { packing, lanes_are_faster } = probe(&graph.moves).ok_or_else(too_wide)?;
        let lanes = engine == Engine::Lanes || engine == Engine::Auto && lanes_are_faster;
        let method = if lanes { Method::Lanes(Isa::best()) } else { Method::Plain };
        Ok(Self { graph, method, packing })
    }

    /// The size of the table, unless the search finds that its cells must be wider.
    pub(crate) fn least_bytes(&self) -> u64 {
        Layout::new(&write::header(self.graph, self.packing)).file_bytes()
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        let (mut file, name) = (Cursor::new(Vec::new()), Path::new("the table in memory"));
        let reserve = |file: &mut Cursor<Vec<u8>>, bytes: u64| {
            let more = usize::try_from(bytes).unwrap_or(usize::MAX) - file.get_ref().len();
            let reserved = file.get_mut().try_reserve_exact(more);
            reserved.map_err(io::Error::from).map_err(Error::io("hold", name))
        };
        self.write(&mut file, name, reserve, &|_, _| ())?;
        Ok(file.into_inner())
    }

    /// Writes the table and gives its size. When a distance overflows, it starts again with wider
    /// cells, which overwrite all that was written.
    fn write<W: Write + Seek + Send>(
        mut self,
        file: &mut W,
        name: &Path,
        reserve: impl Fn(&mut W, u64) -> Result<()>,
        progress: &Progress,
    ) -> Result<u64> {
        loop {
            let header = write::header(self.graph, self.packing);
            let layout = Layout::new(&header);
            reserve(file, layout.file_bytes())?;
            let writer =
                Writer::start(&mut *file, &write::front(self.graph, header, &layout)?, &layout)
                    .map_err(Error::io("write", name))?;
            let written = AtomicU64::new(0);
            let sink = |tile: &Tile| {
                writer.put(tile).map_err(Error::io("write", name))?;
                let bytes = tile.cells.len() as u64;
                progress(written.fetch_add(bytes, Relaxed) + bytes, layout.grid.cell_bytes());
                Ok(())
            };
            match self.method.search(&self.graph.moves, &layout.grid, &sink) {
                Ok(()) => return Ok(layout.file_bytes()),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Overflow) => {
                    let wider =
                        Packing::narrowest(self.packing.slot_bits, self.packing.max_distance() + 1);
                    self.packing = wider.ok_or_else(too_wide)?;
                }
            }
        }
    }
}

fn too_wide() -> Error {
    Error::Invalid(
        "the puzzle has both very long paths and a state with very many incoming moves, so a \
         distance and a predecessor do not fit the limit of 4 bytes; use a smaller puzzle"
            .into(),
    )
}
