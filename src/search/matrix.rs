//! Distances alone, for any sources and targets, into the caller's buffer.

use std::slice::ChunksExactMut;

use super::lanes::{DistancePlanes, LANES, RowPieces};
use super::plan::{Plan, Purpose, Searching};
use super::searcher::UNREACHED;
use super::trial::{dearest_between, farthest_between};
use super::weighted::RowKind;
use crate::error::{Error, Result};
use crate::format::Direction::{self, Backward, Forward};
use crate::format::cell::{Packing, for_width, widen};
use crate::graph::moves::CostColumn;
use crate::graph::weights::Weights;
use crate::message::{grouped, quoted};
use crate::route::require_length;
use crate::simd::Isa;
use crate::weight::{NO_COST, Scale};
use crate::{Graph, NO_PATH, Progress, State, memory};

/// The rows that are filled together from columns. A cache line of each stays in the L1 cache.
const TRANSPOSED: usize = 32;

/// A type that holds a distance, or says that there is no path.
///
/// | type | no path |
/// | --- | --- |
/// | `i8`, `i16`, `i32`, `i64` | -1 |
/// | `u32` | [`NO_PATH`] |
/// | `f32`, `f64` | infinity |
///
/// With no weights, only `i8` and `i16` can be too narrow. With weights, an integer type takes whole
/// ones alone, `i64` holds any sum of those, and a float is the nearest to the distance.
pub trait Distance: Copy + Send + Sync + sealed::Sealed {
    /// What stands where there is no path.
    const NO_PATH: Self;
    /// The greatest distance that it holds exactly, in a graph with no weights.
    const MOST: u32;
}

mod sealed {
    pub trait Sealed {
        /// The greatest weighted distance that it holds, unless it is a float.
        const MOST_UNITS: Option<u64>;

        /// `distance` is at most `MOST`.
        fn of(distance: u32) -> Self;

        /// A weighted distance, from its `units` if it is an integer and otherwise from `float`.
        fn of_weight(units: u64, float: f64) -> Self;
    }
}

macro_rules! distances {
    ($($type:ty: $none:expr, $most:expr, $most_units:expr;)*) => {$(
        impl Distance for $type {
            const NO_PATH: Self = $none;
            const MOST: u32 = $most;
        }

        impl sealed::Sealed for $type {
            const MOST_UNITS: Option<u64> = $most_units;

            #[inline(always)]
            fn of_weight(units: u64, float: f64) -> Self {
                if Self::MOST_UNITS.is_some() { units as Self } else { float as Self }
            }

            #[inline(always)]
            fn of(distance: u32) -> Self {
                // Vector instructions convert signed numbers alone.
                distance as i32 as Self
            }
        }
    )*};
}

distances! {
    i8: -1, i8::MAX as u32, Some(i8::MAX as u64);
    i16: -1, i16::MAX as u32, Some(i16::MAX as u64);
    i32: -1, i32::MAX as u32, Some(i32::MAX as u64);
    i64: -1, i32::MAX as u32, Some(i64::MAX as u64);
    u32: NO_PATH, i32::MAX as u32, Some(NO_PATH as u64 - 1);
    f32: f32::INFINITY, 1 << f32::MANTISSA_DIGITS, None;
    f64: f64::INFINITY, i32::MAX as u32, None;
}

/// The distances from some sources to some targets, worked out with no table.
///
/// Up to 512 sources share each pass over the graph, so that many make a good block of a matrix
/// that is too large to hold. The work is shared out on rayon's current pool. Each thread takes
/// about 200 bytes a state, and 64 more for each bit of the greatest distance; fewer threads take
/// part where that would come to over 1.6 GB.
///
/// A weighted graph gives the least sums of weights, in the units that those were given in. If it
/// is searched from its targets, the work takes as much memory again as the matrix. That is done for
/// under half as many targets as sources, and with a second cost for up to three times as many.
///
/// ```
/// use hoptable::{Puzzle, search::DistanceMatrix};
///
/// let graph = "dslr".parse::<Puzzle>()?.graph();
/// let states = [graph.state(9999)?, graph.state(0)?];
/// let mut matrix = [0f32; 4];
/// DistanceMatrix::new(&graph).sources(&states).targets(&states).fill(&mut matrix)?;
/// assert_eq!(matrix, [0.0, 12.0, 1.0, 0.0]);
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct DistanceMatrix<'a> {
    graph: &'a Graph,
    sources: Option<&'a [State]>,
    targets: Option<&'a [State]>,
    along: Option<&'a str>,
    progress: Progress,
}

impl<'a> DistanceMatrix<'a> {
    /// The matrix from every state to every state, in the order of [`Graph::states`].
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, sources: None, targets: None, along: None, progress: Progress::default() }
    }

    /// Sets the source of each row. They may come in any order, and more than once.
    #[must_use]
    pub fn sources(self, sources: &'a [State]) -> Self {
        Self { sources: Some(sources), ..self }
    }

    /// Sets the target of each column. They may come in any order, and more than once.
    #[must_use]
    pub fn targets(self, targets: &'a [State]) -> Self {
        Self { targets: Some(targets), ..self }
    }

    /// Makes it hold, in place of each distance, the sum of the second cost `name` over the first
    /// shortest path.
    #[must_use]
    pub fn along(self, name: &'a str) -> Self {
        Self { along: Some(name), ..self }
    }

    /// Sets who hears of the progress, in distinct sources, and may cancel.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// The greatest distance that a few trial searches find in the matrix.
    ///
    /// No type that is too narrow for it will do, and the narrowest that holds it is likely to.
    pub fn farthest_at_least(&self) -> Result<u32> {
        let (sources, targets) = (self.chosen(self.sources)?, self.chosen(self.targets)?);
        if let Some(weights) = &self.graph.weights {
            let graph = (&self.graph.moves, weights);
            let cost = dearest_between(graph, Forward, &sources, targets.into_iter())?;
            return Ok(weights.scale.to_f64(cost) as u32);
        }
        farthest_between(&self.graph.moves, Forward, &sources, targets.iter().copied())
    }

    /// Fills `matrix`, row after row.
    ///
    /// It fails unless there is one place for each pair. It gives [`Error::DoesNotFit`] if a distance
    /// is too large for the type, or if that is no float and there are decimals. After a failure the
    /// contents mean nothing.
    pub fn fill<T: Distance>(&self, matrix: &mut [T]) -> Result<()> {
        let (sources, targets) = (self.chosen(self.sources)?, self.chosen(self.targets)?);
        require_length(matrix, sources.len().saturating_mul(targets.len()))?;
        let column = self.along.map(|name| self.column(name)).transpose()?;
        if matrix.is_empty() {
            return Ok(());
        }
        if let Some(weights) = &self.graph.weights {
            return self.fill_weighted(weights, column, &sources, &targets, matrix);
        } else if column.is_some() {
            let ones = memory::filled(self.graph.moves.len(), 1)?;
            let weights = Weights::new(&self.graph.moves, 0, &ones)?.expect("steps always fit");
            return self.fill_weighted(&weights, column, &sources, &targets, matrix);
        }
        let roots = sources.iter().copied();
        let plan = Plan::new(Purpose::Distances, &self.graph.moves, Forward, roots)?;
        fill(&plan, &sources, &targets, &self.progress, matrix)
    }

    fn fill_weighted<T: Distance>(
        &self,
        weights: &Weights,
        column: Option<&CostColumn>,
        sources: &[u32],
        targets: &[u32],
        matrix: &mut [T],
    ) -> Result<()> {
        let scale = column.map_or(weights.scale, |c| Scale { decimals: c.decimals, free_bits: 0 });
        if scale.decimals > 0 && T::MOST_UNITS.is_some() {
            let message =
                "the distances have decimals, which whole numbers cannot hold; use floats";
            return Err(Error::DoesNotFit(message.into()));
        }
        let fill_rows = |direction: Direction, matrix: &mut [T]| {
            let ((roots, ends), progress) = (direction.orient((sources, targets)), &self.progress);
            let (moves, listed) = (&self.graph.moves, roots.iter().copied());
            let plan = Plan::weighted(moves, weights, direction, listed, None, progress)?;
            let kind = column.map_or(RowKind::Costs, |c| RowKind::Sums { units: &c.units, ends });
            fill_weighted_rows(&plan, (kind, scale), roots, ends, progress, matrix)
        };
        // Each root takes a search, so the fewer are the roots. Sums are far quicker to a target.
        if targets.len() > if column.is_some() { 3 * sources.len() } else { sources.len() / 2 } {
            return fill_rows(Forward, matrix);
        }
        let mut columns = memory::filled(matrix.len(), T::NO_PATH)?;
        fill_rows(Backward, &mut columns)?;
        for (first, rows) in
            (0..).step_by(TRANSPOSED).zip(matrix.chunks_mut(TRANSPOSED * targets.len()))
        {
            for (target, column) in columns.chunks_exact(sources.len()).enumerate() {
                let rows = rows.chunks_exact_mut(targets.len());
                rows.zip(&column[first..]).for_each(|(row, &cell)| row[target] = cell);
            }
        }
        Ok(())
    }

    fn column(&self, name: &str) -> Result<&'a CostColumn> {
        let found = self.graph.moves.second_costs.iter().find(|column| column.name == name);
        found.ok_or_else(|| Error::bad(format!("the graph keeps no second cost {}", quoted(name))))
    }

    fn chosen(&self, states: Option<&[State]>) -> Result<Vec<u32>> {
        let Some(states) = states else {
            return memory::collect(self.graph.states().map(|state| state.0));
        };
        self.graph.own(states)?;
        memory::collect(states.iter().map(|state| state.0))
    }
}

/// A row of the matrix, after the place of its source among the plan's roots.
type PlacedRow<'a, T> = (usize, &'a mut [T]);

/// Pairs the `rows` of a matrix with their `sources`, in the order of the plan's roots.
fn rows_by_root<'a, T>(
    plan: &Plan,
    sources: &[u32],
    rows: ChunksExactMut<'a, T>,
) -> Result<Vec<PlacedRow<'a, T>>> {
    let mut places = memory::filled(plan.moves.states(), 0)?;
    (0u32..).zip(&plan.roots).for_each(|(place, &root)| places[root as usize] = place);
    let places = sources.iter().map(|&source| places[source as usize] as usize);
    let mut rows = memory::collect(places.zip(rows))?;
    rows.sort_unstable_by_key(|&(place, _)| place);
    Ok(rows)
}

pub(super) fn fill<T: Distance>(
    plan: &Plan,
    sources: &[u32],
    targets: &[u32],
    progress: &Progress,
    matrix: &mut [T],
) -> Result<()> {
    let mut rows = rows_by_root(plan, sources, matrix.chunks_exact_mut(targets.len()))?;
    let (size, direction) = (plan.batch_size(), plan.direction);
    let tasks = rows.chunk_by_mut(|a, b| a.0 / size == b.0 / size);
    let entrances = memory::collect(targets.iter().map(|&target| plan.moves.entrance(target)))?;
    plan.each_batch(progress, tasks, |worker, batch, rows| match worker {
        Searching::Lanes(isa, levels, distances) => {
            distances.search(*isa, levels, direction, batch)?;
            let packing = Packing::narrowest(0, distances.farthest);
            for_width!(packing.expect("four bytes hold any distance"), WIDTH => isa.run(
                #[inline(always)]
                || copy_lanes::<T, WIDTH>(distances, &entrances, rows),
            ))
        }
        Searching::Plain(searcher) => {
            for (&root, rows) in batch.iter().zip(rows.chunk_by_mut(|a, b| a.0 == b.0)) {
                let reached = searcher.distances(direction, root);
                for (_, row) in rows {
                    let cells = targets.iter().map(|&target| reached.row[target as usize]);
                    convert(cells, UNREACHED, reached.farthest, row)?;
                }
            }
            Ok(())
        }
    })
}

#[inline(always)]
fn copy_lanes<T: Distance, const WIDTH: usize>(
    distances: &DistancePlanes,
    targets: &[u32],
    rows: &mut [PlacedRow<T>],
) -> Result<()> {
    let mut pieces = RowPieces::new()?;
    let (columns, unreachable) = (RowPieces::BYTES / WIDTH, u32::MAX >> (32 - 8 * WIDTH));
    for (first, targets) in (0..).step_by(columns).zip(targets.chunks(columns)) {
        pieces.fill::<WIDTH>(
            targets.len(),
            #[inline(always)]
            |place, planes| distances.cell_planes(targets[place] as usize, &[], 0, planes),
        );
        for (place, row) in rows.iter_mut() {
            let cells = pieces.of(*place % LANES).as_chunks::<WIDTH>().0;
            let cells = cells[..targets.len()].iter().map(widen);
            convert(cells, unreachable, distances.farthest, &mut row[first..])?;
        }
    }
    Ok(())
}

/// Puts `cells` at the start of `row`. Each is `unreachable`, or at most `farthest`.
#[inline(always)]
fn convert<T: Distance>(
    cells: impl Iterator<Item = u32> + Clone,
    unreachable: u32,
    farthest: u32,
    row: &mut [T],
) -> Result<()> {
    if farthest > T::MOST && cells.clone().any(|cell| cell != unreachable && cell > T::MOST) {
        return Err(too_far(T::MOST.into()));
    }
    for (place, cell) in row.iter_mut().zip(cells) {
        *place = if cell == unreachable { T::NO_PATH } else { T::of(cell) };
    }
    Ok(())
}

/// Gives `matrix` a row for each of `roots`, with a place for each of `ends`.
fn fill_weighted_rows<T: Distance>(
    plan: &Plan,
    (kind, scale): (RowKind, Scale),
    roots: &[u32],
    ends: &[u32],
    progress: &Progress,
    matrix: &mut [T],
) -> Result<()> {
    let mut rows = rows_by_root(plan, roots, matrix.chunks_exact_mut(ends.len()))?;
    let (size, isa) = (plan.batch_size(), Isa::best());
    let are_all = ends.iter().copied().eq(0..plan.moves.states() as u32);
    let tasks = rows.chunk_by_mut(|a, b| a.0 / size == b.0 / size);
    plan.each_weighted_batch(progress, tasks, |search, batch, rows| {
        let mut rows = rows.chunk_by_mut(|a, b| a.0 == b.0);
        let mut chosen = Vec::new();
        search.rows(batch, kind, &mut |_, costs| {
            if !are_all {
                chosen.clear();
                chosen.extend(ends.iter().map(|&end| costs[end as usize]));
            }
            let costs = if are_all { costs } else { &chosen };
            for (_, row) in rows.next().into_iter().flatten() {
                isa.run_wide(
                    #[inline(always)]
                    || convert_costs(scale, costs, row),
                )?;
            }
            Ok(())
        })
    })
}

#[inline(always)]
fn convert_costs<T: Distance>(scale: Scale, costs: &[u64], row: &mut [T]) -> Result<()> {
    if let Some(most) = T::MOST_UNITS {
        let is_too_far = |&cost: &u64| (cost != NO_COST) & (scale.units(cost) > most);
        if costs.iter().fold(false, |any, cost| any | is_too_far(cost)) {
            return Err(too_far(most));
        }
    }
    for (place, &cost) in row.iter_mut().zip(costs) {
        let distance = T::of_weight(scale.units(cost), scale.to_f64(cost));
        *place = if cost == NO_COST { T::NO_PATH } else { distance };
    }
    Ok(())
}

fn too_far(most: u64) -> Error {
    let most = grouped(most);
    Error::DoesNotFit(format!(
        "a distance is above {most}, the most that the type holds; use a wider one"
    ))
}
