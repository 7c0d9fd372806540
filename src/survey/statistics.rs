//! What the distances of a table or a graph come to.

use std::cmp::Reverse;
use std::sync::Mutex;

use serde::{Serialize, Serializer};

use crate::error::{Damage, Result};
use crate::format::Direction;
use crate::graph::Graph;
use crate::label::{Pair, State};
use crate::parallel::{lock, share_out};
use crate::pathfinder::rows::Block;
use crate::pathfinder::{Columns, Pathfinder};
use crate::route::NO_COST;
use crate::search::DistanceCounts;
use crate::search::weighted::each_row;
use crate::weight::{Scale, Weight};
use crate::{Progress, memory};

/// The most entries in the histogram of a graph with weights.
const MOST_BINS: u64 = 1000;
const IMPOSSIBLE_DISTANCES: Damage = Damage::Malformed("no graph has its distances");

/// The distances of all the ordered pairs of a graph, or of those that a table holds. With weights,
/// they are in the weights' own units.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The largest distance.
    #[serde(serialize_with = "as_number")]
    pub diameter: Weight,
    /// The mean distance between different states that have a path, if any do.
    pub mean_distance: Option<f64>,
    /// The pairs that have no path.
    pub unreachable: u64,
    /// The pairs at each distance from 0. With weights, entry `i` has those from `i` times
    /// `bin_width` up to, but not including, `i + 1` times.
    pub histogram: Vec<u64>,
    /// With weights, the least power of ten that makes at most 1,000 bins, but no finer than they.
    #[serde(serialize_with = "as_number_if_any", skip_serializing_if = "Option::is_none")]
    pub bin_width: Option<Weight>,
}

fn as_number<S: Serializer>(weight: &Weight, out: S) -> Result<S::Ok, S::Error> {
    match weight.to_u64() {
        Some(whole) => out.serialize_u64(whole),
        None => out.serialize_f64(weight.to_f64()),
    }
}

fn as_number_if_any<S: Serializer>(weight: &Option<Weight>, out: S) -> Result<S::Ok, S::Error> {
    as_number(&weight.unwrap_or_default(), out)
}

impl Statistics {
    /// Reads every pair of `table`. It also gives the first pair at the diameter.
    pub(super) fn of(table: &dyn Pathfinder, progress: &Progress) -> Result<(Self, Pair)> {
        let description = table.description();
        let (roots, all) = (memory::collect(table.roots())?, Columns::Range(0..description.states));
        let (meter, total) = (progress.start(description.pairs()), Mutex::default());
        let count = |costs: &mut Vec<u64>, block: Block| {
            let (roots, columns) = (&roots[block.rows.clone()], all.part(block.columns.clone()));
            let farthest_yet = lock::<Tally>(&total).farthest;
            let tally = Tally::of_block(table, (roots, &columns), farthest_yet, costs)?;
            lock(&total).absorb(tally)?;
            meter.add(block.pairs() as u64)
        };
        let blocks = Block::all(roots.len(), all.len());
        share_out(rayon::current_num_threads(), blocks, || Ok(Vec::new()), count)?;
        let total = std::mem::take(&mut *lock(&total));
        let has_gaps = description.weights.is_none() && total.bins.contains(&0);
        if has_gaps || total.bins.first() < Some(&(roots.len() as u64)) {
            return Err(description.damaged()(IMPOSSIBLE_DISTANCES));
        }
        Ok(total.conclude(description.weights, roots.len(), description.pairs()))
    }

    /// Searches every pair of `graph`, and keeps only the counts.
    pub(super) fn of_graph(graph: &Graph, progress: &Progress) -> Result<(Self, Pair)> {
        let states = graph.states().len();
        let (pairs, all) = ((states as u64).pow(2), Columns::Range(0..states as u32));
        let Some(weights) = &graph.weights else {
            let DistanceCounts { histogram, farthest, .. } =
                DistanceCounts::of(&graph.moves, progress)?;
            return Ok((Self::of_steps(histogram, pairs), farthest));
        };
        let (total, direction) = (Mutex::<Tally>::default(), Direction::Backward);
        let count = |target, costs: &[u64]| {
            let tally = Tally::of_rows(Some(weights.scale), direction, (&[target], &all), costs)?;
            lock(&total).absorb(tally)
        };
        each_row((&graph.moves, weights), direction, 0..states as u32, progress, count)?;
        Ok(std::mem::take(&mut *lock(&total)).conclude(Some(weights.scale), states, pairs))
    }

    /// Those of `pairs` without weights, of which `histogram` counts the ones that have a path.
    pub(super) fn of_steps(histogram: Vec<u64>, pairs: u64) -> Self {
        let paths: u64 = histogram.iter().skip(1).sum();
        let moves = (0..).zip(&histogram).map(|(distance, &count)| distance * u128::from(count));
        Self {
            diameter: Weight::from(histogram.len().saturating_sub(1) as u64),
            mean_distance: (paths > 0).then(|| moves.sum::<u128>() as f64 / paths as f64),
            unreachable: pairs - histogram.iter().sum::<u64>(),
            histogram,
            bin_width: None,
        }
    }
}

/// A distance and a pair, ordered so that the greatest is the first pair at the greatest distance.
type Farthest = Option<(u64, Reverse<Pair>)>;

/// The counts of some pairs. Distances are in moves, or in units of the weights' last decimal.
#[derive(Default)]
struct Tally {
    /// A bin is as wide as this power of ten.
    power: u32,
    bins: Vec<u64>,
    /// The sum of the distances. Without weights it is left to the bins.
    sum: u128,
    farthest: Farthest,
}

impl Tally {
    /// It may leave out a farthest pair that is no greater than the one found `yet`. `costs` is
    /// working memory.
    fn of_block(
        table: &dyn Pathfinder,
        (roots, columns): (&[State], &Columns),
        yet: Farthest,
        costs: &mut Vec<u64>,
    ) -> Result<Self> {
        let (description, mut tally) = (table.description(), Self::default());
        let (direction, weights) = (description.direction(), description.weights);
        if weights.is_some() || !table.count_costs(roots, columns, &mut tally.bins)? {
            memory::resize(costs, roots.len() * columns.len(), 0)?;
            table.find_rows(direction, roots, columns, costs)?;
            // A false distance must not be taken for the length of the histogram.
            if weights.is_none() && largest(costs) > Some(description.most_steps as u64) {
                return Err(description.damaged()(IMPOSSIBLE_DISTANCES));
            }
            return Self::of_rows(weights, direction, (roots, columns), costs);
        }
        let Some(most) = (tally.bins.len() as u64).checked_sub(1) else { return Ok(tally) };
        let rank = |root, other| Some((most, Reverse(direction.orient((root, other)))));
        if rank(roots[0], columns.at(0)) > yet {
            let mut found = vec![Vec::new(); roots.len()];
            table.select_costs(direction, roots, columns, most..=most, &mut found)?;
            let firsts = roots.iter().zip(found).map(|(&root, row)| rank(root, row.first()?.0));
            tally.farthest = firsts.max().flatten();
        }
        Ok(tally)
    }

    /// Counts `costs`, which has a row for each of `roots`.
    fn of_rows(
        weights: Option<Scale>,
        direction: Direction,
        (roots, columns): (&[State], &Columns),
        costs: &[u64],
    ) -> Result<Self> {
        let (scale, mut tally) = (weights.unwrap_or(Scale::STEPS), Self::default());
        for (&root, row) in roots.iter().zip(costs.chunks(columns.len())) {
            let most = largest(row).map(|cost| scale.units(cost));
            if let Some(most) = most.filter(|_| most >= tally.farthest.map(|found| found.0)) {
                let place =
                    row.iter().position(|&cost| cost != NO_COST && scale.units(cost) == most);
                let pair = direction.orient((root, columns.at(place.unwrap_or(0))));
                tally.farthest = tally.farthest.max(Some((most, Reverse(pair))));
            }
        }
        let Some((most, _)) = tally.farthest else { return Ok(tally) };
        tally.power = weights.and((most / MOST_BINS).checked_ilog10()).map_or(0, |log| log + 1);
        let (width, reached) =
            (10u64.pow(tally.power), costs.iter().filter(|&&cost| cost != NO_COST));
        tally.bins = memory::filled((most / width) as usize + 1, 0)?;
        if weights.is_none() {
            reached.for_each(|&cost| tally.bins[cost as usize] += 1);
            return Ok(tally);
        }
        for units in reached.map(|&cost| scale.units(cost)) {
            tally.bins[(units / width) as usize] += 1;
            tally.sum += u128::from(units);
        }
        Ok(tally)
    }

    /// The bins widen as longer distances turn up, so one pass does.
    fn absorb(&mut self, mut other: Self) -> Result<()> {
        if self.power < other.power {
            std::mem::swap(self, &mut other);
        }
        let narrower = other.bins.chunks(10usize.saturating_pow(self.power - other.power));
        let length = self.bins.len().max(narrower.len());
        memory::resize(&mut self.bins, length, 0)?;
        self.bins.iter_mut().zip(narrower).for_each(|(bin, more)| *bin += more.iter().sum::<u64>());
        (self.sum, self.farthest) = (self.sum + other.sum, self.farthest.max(other.farthest));
        Ok(())
    }

    /// The statistics and the farthest pair, once all the `pairs` of that many `roots` are counted.
    fn conclude(self, weights: Option<Scale>, roots: usize, pairs: u64) -> (Statistics, Pair) {
        let (most, Reverse(farthest)) = self.farthest.unwrap_or((0, Reverse((State(0), State(0)))));
        let mut statistics = Statistics::of_steps(self.bins, pairs);
        if let Some(Scale { decimals, .. }) = weights {
            let paths = pairs - statistics.unreachable - roots as u64;
            let mean = self.sum as f64 / paths as f64 / 10u64.pow(decimals) as f64;
            statistics.mean_distance = (paths > 0).then_some(mean);
            statistics.diameter = Weight::from_units(most, decimals);
            statistics.bin_width = Some(Weight::from_units(10u64.pow(self.power), decimals));
        }
        (statistics, farthest)
    }
}

/// The largest of `costs` that has a path.
fn largest(costs: &[u64]) -> Option<u64> {
    // Adding one takes `NO_COST` round to zero.
    let above = crate::simd::Isa::best().run_wide(
        #[inline(always)]
        || costs.iter().fold(0, |most, cost| cost.wrapping_add(1).max(most)),
    );
    above.checked_sub(1)
}
