//! Turns a graph into a table, in a file that appears whole or in memory. This file has the choices
//! of how, and chooses the layout.

mod cells;
mod hubs;
mod write;

use std::io::Cursor;
use std::path::Path;

use crate::error::{Error, Problem, Result};
use crate::message::{counted, grouped};
pub use crate::output::OutputFile;
use crate::output::Staged;
use crate::search::hubs::{HubBudget, HubPlan};
use crate::{Coverage, Graph, Progress, Puzzle, State};
pub(crate) use cells::Generation;
use cells::check_limits;
use write::TableOutput;

/// Unless a layout is named, a table of cells up to this size is never passed over for hub lists.
const CELL_BYTES: u64 = 1_000_000_000;
/// Past that, hub lists must be this many times smaller, since cells are faster to make and to read.
const HUB_SAVING: u64 = 8;
/// The most hubs that lists may have on average, unasked and if hub lists are asked for. The time
/// to make them grows as the square of this.
const USUAL_LIST_LENGTH: u64 = 1024;
const MAX_LIST_LENGTH: u64 = 4096;

/// How a whole table is stored. Both layouts give the same answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableLayout {
    /// A cell for each pair. It is the faster, and grows as the states squared.
    Cells,
    /// Two short lists of hubs for each state. It suits roads, and others with a few central states.
    Hubs,
}

impl TableLayout {
    /// Every layout.
    pub const ALL: &[Self] = &[Self::Cells, Self::Hubs];

    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cells => "cells",
            Self::Hubs => "hubs",
        }
    }
}

/// What a table would cost, from [`Generator::estimate`].
///
/// The size of cells is exact, unless the search finds a path so much longer than the trial searches
/// did that they must be wider. That of hub lists comes from a sample of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The layout that it would have.
    pub layout: TableLayout,
    /// The rows: one for each root, or in a whole table for each state.
    pub rows: usize,
    /// The bytes in a cell, or in an entry of a hub list.
    pub cell_width: usize,
    /// About the mean length of its hub lists, if it would have those.
    pub hubs_per_list: Option<usize>,
    /// The size of the table.
    pub file_bytes: u64,
    /// About the most memory that writing it to a file takes on rayon's current pool, beside the
    /// graph's own.
    pub memory_bytes: u64,
    /// Whether the graph is within the [limits](crate::limits) of such a table.
    pub within_limits: bool,
    /// If weights rounded to fewer decimals would make cells narrower, the most such decimals.
    pub narrower_at_decimals: Option<u32>,
}

/// How to search for cells. Every engine writes the same bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever a few trial searches show to suit the graph.
    #[default]
    Auto,
    /// One search from each root. The faster on long, thin graphs, and for a few roots.
    Plain,
    /// 512 searches at once, or with weights 32 over a contracted graph, with the widest vector
    /// instructions that the CPU has.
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
///
/// ```
/// use hoptable::{Generator, Puzzle, Table};
///
/// let graph = "dslr-3".parse::<Puzzle>()?.graph();
/// let table = Table::from_bytes(Generator::new().build(&graph)?)?;
/// assert_eq!(table.distance(table.state(1)?, table.state(16)?)?, Some(4));
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Generator {
    engine: Engine,
    layout: Option<TableLayout>,
    replace: bool,
    coverage: Coverage,
    /// Empty for a whole table.
    roots: Vec<State>,
    pub(crate) progress: Progress,
}

impl Generator {
    /// A generator that picks its own layout and engine, and replaces no file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the engine. Without weights, a partial table of sources is always searched root by root.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets how a whole table is stored. With `None`, a built-in puzzle gets cells. So does any other
    /// graph, unless they would pass 1 GB and hub lists are much smaller.
    ///
    /// ```
    /// use hoptable::{Generator, Puzzle, Table, generate::TableLayout};
    ///
    /// let graph = "dslr-2".parse::<Puzzle>()?.graph();
    /// let table = Table::from_bytes(Generator::new().layout(TableLayout::Hubs).build(&graph)?)?;
    /// assert_eq!(table.distance(table.state(1)?, table.state(4)?)?, Some(2));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    #[must_use]
    pub fn layout(self, layout: impl Into<Option<TableLayout>>) -> Self {
        Self { layout: layout.into(), ..self }
    }

    /// Sets whether [`save`](Self::save) may replace a file that is already there.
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
        Self { coverage: Coverage::Sources, roots: roots.into_iter().collect(), ..self }
    }

    /// Makes the table a partial one, of the paths to `roots` alone.
    ///
    /// ```
    /// use hoptable::{Generator, Puzzle, Table};
    ///
    /// let graph = "dslr".parse::<Puzzle>()?.graph();
    /// let table = Table::from_bytes(Generator::new().targets([graph.state(0)?]).build(&graph)?)?;
    /// assert_eq!(table.distance(table.state(9999)?, table.state(0)?)?, Some(12));
    /// assert!(table.distance(table.state(0)?, table.state(9999)?).is_err());
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    #[must_use]
    pub fn targets(self, roots: impl IntoIterator<Item = State>) -> Self {
        Self { coverage: Coverage::Targets, roots: roots.into_iter().collect(), ..self }
    }

    /// What the table of `graph` would cost, from a few trial searches. It answers even for a graph
    /// that is too large for a whole table, unless hub lists are asked for and would be too long.
    ///
    /// ```
    /// use hoptable::{Generator, Puzzle};
    ///
    /// let estimate = Generator::new().estimate(&"dslr".parse::<Puzzle>()?.graph())?;
    /// assert_eq!((estimate.rows, estimate.cell_width), (10_000, 1));
    /// assert_eq!(estimate.file_bytes, 100_720_896);
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn estimate(&self, graph: &Graph) -> Result<Estimate> {
        match self.plan_hubs(graph)? {
            Some(plan) => Ok(hubs::estimate(graph, &plan)),
            None if self.layout == Some(TableLayout::Hubs) => Err(self.no_small_lists(graph)),
            None => Generation::of_any_size(graph, self).map(|cells| cells.estimate()),
        }
    }

    /// The table of `graph`, for [`Table::from_bytes`](crate::Table::from_bytes).
    pub fn build(&self, graph: &Graph) -> Result<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        self.write(graph, &mut file).map(|_| file.into_inner())
    }

    /// Writes the table of `graph` to `path`, which gets the whole table or stays as it was. Gives
    /// the file's size.
    pub fn save(&self, graph: &Graph, path: impl AsRef<Path>) -> Result<u64> {
        let mut staged = Staged::create(path.as_ref(), self.replace)?;
        let bytes = self.write(graph, &mut staged)?;
        staged.commit().map(|()| bytes)
    }

    fn write(&self, graph: &Graph, file: &mut dyn TableOutput) -> Result<u64> {
        if let Some(plan) = self.plan_hubs(graph)? {
            file.make_room(hubs::estimate(graph, &plan).file_bytes)?;
            if let Some(lists) = plan.build(&self.progress)? {
                return hubs::write(graph, &lists, file, &self.progress);
            }
        }
        let has_no_cells = self.layout.is_some() || check_limits(graph, self.coverage).is_err();
        if self.may_have_hubs(graph) && has_no_cells {
            return Err(self.no_small_lists(graph));
        }
        Generation::new(graph, self)?.write(file)
    }

    fn may_have_hubs(&self, graph: &Graph) -> bool {
        let is_same = |puzzle: Puzzle| puzzle.state_count() == graph.moves.states();
        match self.layout {
            Some(layout) => layout == TableLayout::Hubs,
            None => self.coverage == Coverage::Whole && !graph.name().parse().is_ok_and(is_same),
        }
    }

    /// The plan of the hub lists of `graph`, if it is to have those.
    fn plan_hubs<'a>(&self, graph: &'a Graph) -> Result<Option<HubPlan<'a>>> {
        let mut budget =
            HubBudget { mean_length: self.longest_lists(), bytes: u64::MAX, searches: u64::MAX };
        if !self.may_have_hubs(graph) {
            return Ok(None);
        } else if self.coverage != Coverage::Whole {
            let problem =
                Problem::new("hub lists hold every pair, so they have no sources or targets");
            return Err(problem.set("layout", "cells", "for a partial table").into());
        } else if self.layout.is_none() && check_limits(graph, self.coverage).is_ok() {
            // No cell has more than 8 bytes, so most graphs need no trial searches to tell.
            let most = 8 * (graph.moves.states() as u64).pow(2);
            let cell_bytes = if most <= CELL_BYTES { most } else { cells::trial_bytes(graph)? };
            if cell_bytes <= CELL_BYTES {
                return Ok(None);
            }
            budget.bytes = cell_bytes / HUB_SAVING;
        }
        HubPlan::new(&graph.moves, graph.weights.as_ref(), budget, &self.progress)
    }

    fn longest_lists(&self) -> u64 {
        if self.layout.is_some() { MAX_LIST_LENGTH } else { USUAL_LIST_LENGTH }
    }

    fn no_small_lists(&self, graph: &Graph) -> Error {
        let lists = format!(
            "the graph has no small hub lists (at most {} hubs each, and 2^32 in all)",
            grouped(self.longest_lists())
        );
        if check_limits(graph, Coverage::Whole).is_ok() {
            return Problem::new(lists).set("layout", "cells", "for a cell for each pair").into();
        }
        let states = counted(graph.moves.states() as u64, "state");
        let moves = counted(graph.moves.len() as u64, "move");
        smaller_ways(&format!("{lists}, and with {states} and {moves} it is too large for cells"))
    }
}

/// Refuses a whole table for `reason`, and names the ways on.
fn smaller_ways(reason: &str) -> Error {
    Problem::new(format!(
        "{reason}; solve its queries with no table, or write only the rows that you need"
    ))
    .set("targets", "A,B", "for the paths to those states")
    .set("sources", "A,B", "for the paths from them")
    .into()
}
