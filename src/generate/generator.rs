//! Turns a graph into a table: picks the engine and the cells' width, searches, and writes.

use std::io::{self, Cursor, Seek, Write};
use std::path::Path;

use crate::Progress;
use crate::error::{Error, GraphError, Result};
use crate::format::Coverage;
use crate::format::cell::Packing;
use crate::format::layout::Layout;
use crate::generate::staged::Staged;
use crate::generate::write::{self, Writer};
use crate::graph::Graph;
use crate::label::State;
use crate::limits::{MAX_WHOLE_MOVES, MAX_WHOLE_STATES};
use crate::search::probe::{Probe, probe};
use crate::search::{Method, Rows, Stop, Tile};
use crate::simd::Isa;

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
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Plain, Self::Lanes];

    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Plain => "plain",
            Self::Lanes => "lanes",
        }
    }
}

/// Generates tables, in parallel on rayon's current pool.
#[derive(Debug, Clone, Default)]
pub struct Generator {
    engine: Engine,
    replace: bool,
    rows: Rows,
    progress: Progress,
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

    /// Sets who hears of the progress, and may cancel.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Makes the table a partial one, of the paths from `roots` alone.
    #[must_use]
    pub fn sources(self, roots: impl IntoIterator<Item = State>) -> Self {
        Self { rows: Rows::new(Coverage::Sources, roots), ..self }
    }

    /// Makes the table a partial one, of the paths to `roots` alone.
    #[must_use]
    pub fn targets(self, roots: impl IntoIterator<Item = State>) -> Self {
        Self { rows: Rows::new(Coverage::Targets, roots), ..self }
    }

    /// As [`save`](Self::save), but it gives [`Error::Invalid`] for what is wrong with the graph or the path.
    pub fn to_file(&self, graph: &Graph, path: impl AsRef<Path>) -> Result<()> {
        self.save(graph, path).map(drop).map_err(Error::into_invalid)
    }

    /// As [`build`](Self::build), but it gives [`Error::Invalid`] for what is wrong with the graph.
    pub fn to_bytes(&self, graph: &Graph) -> Result<Vec<u8>> {
        self.build(graph).map_err(Error::into_invalid)
    }

    /// The table of `graph`, for [`Table::from_bytes`](crate::Table::from_bytes).
    pub fn build(&self, graph: &Graph) -> Result<Vec<u8>> {
        Plan::new(graph, self)?.into_bytes()
    }

    /// Writes the table of `graph` to `path`, which gets the whole table or stays as it was. Gives
    /// the file's size.
    pub fn save(&self, graph: &Graph, path: impl AsRef<Path>) -> Result<u64> {
        let staged = Staged::create(path.as_ref(), self.replace)?;
        let reserve = |_: &mut _, bytes| staged.require_room(bytes);
        let bytes = Plan::new(graph, self)?.write(&mut staged.file(), path.as_ref(), reserve)?;
        staged.commit()?;
        Ok(bytes)
    }
}

/// A graph, with the engine and the width of cells to try first.
pub(crate) struct Plan<'a> {
    graph: &'a Graph,
    generator: Generator,
    pub method: Method,
    pub packing: Packing,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(graph: &'a Graph, generator: &Generator) -> Result<Self> {
        let (Generator { engine, rows, .. }, generator) = (generator, generator.clone());
        if rows.coverage != Coverage::Whole {
            graph.own(&[State(*rows.roots.last().ok_or(GraphError::NoRoots)?)])?;
            let packing =
                Packing::narrowest(graph.moves.slot_bits(rows.coverage), 0).ok_or_else(too_wide)?;
            return Ok(Self { graph, generator, method: Method::Plain, packing });
        }
        if graph.moves.states() > MAX_WHOLE_STATES {
            return Err(Error::TooManyStates {
                states: graph.moves.states() as u64,
                limit: MAX_WHOLE_STATES as u64,
            });
        }
        if graph.moves.len() > MAX_WHOLE_MOVES {
            return Err(GraphError::TooMany { what: "moves", limit: MAX_WHOLE_MOVES as u64 }.into());
        }
        let Probe { packing, lanes_are_faster } = probe(&graph.moves).ok_or_else(too_wide)?;
        let lanes = *engine == Engine::Lanes || *engine == Engine::Auto && lanes_are_faster;
        let method = if lanes { Method::Lanes(Isa::best()) } else { Method::Plain };
        Ok(Self { graph, generator, method, packing })
    }

    /// The size of the table, unless the search finds that its cells must be wider.
    pub(crate) fn least_bytes(&self) -> u64 {
        Layout::new(&write::header(self.graph, &self.generator.rows, self.packing)).file_bytes()
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        let (mut file, name) = (Cursor::new(Vec::new()), Path::new("the table in memory"));
        let reserve = |file: &mut Cursor<Vec<u8>>, bytes: u64| {
            let more = usize::try_from(bytes).unwrap_or(usize::MAX) - file.get_ref().len();
            let reserved = file.get_mut().try_reserve_exact(more);
            reserved.map_err(io::Error::from).map_err(Error::io("hold", name))
        };
        self.write(&mut file, name, reserve)?;
        Ok(file.into_inner())
    }

    /// Writes the table and gives its size. When a distance overflows, it starts again with wider
    /// cells, which overwrite all that was written.
    fn write<W: Write + Seek + Send>(
        mut self,
        file: &mut W,
        name: &Path,
        reserve: impl Fn(&mut W, u64) -> Result<()>,
    ) -> Result<u64> {
        loop {
            let header = write::header(self.graph, &self.generator.rows, self.packing);
            let layout = Layout::new(&header);
            reserve(file, layout.file_bytes())?;
            let writer = Writer::start(
                &mut *file,
                &write::front(self.graph, &self.generator.rows, header, &layout)?,
                &layout,
            )
            .map_err(Error::io("write", name))?;
            let meter = self.generator.progress.start(layout.striping.total_bytes());
            let sink = |tile: &Tile| {
                writer.put(tile).map_err(Error::io("write", name))?;
                meter.add(tile.cells.len() as u64)
            };
            match self.method.search(
                &self.graph.moves,
                &self.generator.rows,
                &layout.striping,
                &sink,
            ) {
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
    GraphError::CellsTooWide.into()
}
