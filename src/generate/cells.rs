//! Generates a table of cells: finds how wide they must be, and writes what the search finds.

use super::write::{Contents, TableOutput, Writer};
use super::{Engine, Estimate, Generator, TableLayout, smaller_ways};
use crate::error::{Error, Problem, Result};
use crate::format::cell::Packing;
use crate::format::header::Header;
use crate::format::layout::Layout;
use crate::limits::{MAX_WHOLE_MOVES, MAX_WHOLE_STATES};
use crate::message::{grouped, size};
use crate::search::{
    DistanceCounts, Method, Plan, Purpose, Tile, farthest_at_most, farthest_between,
};
use crate::simd::Isa;
use crate::{Coverage, Graph, Progress, memory};

/// A table of cells to generate, with the width of cells to try first.
pub(crate) struct Generation<'a> {
    pub graph: &'a Graph,
    pub coverage: Coverage,
    pub plan: Plan<'a>,
    pub packing: Packing,
    /// The greatest cost that the trial searches met.
    farthest: u64,
    progress: Progress,
}

impl<'a> Generation<'a> {
    pub(crate) fn new(graph: &'a Graph, generator: &Generator) -> Result<Self> {
        check_limits(graph, generator.coverage)?;
        Self::of_any_size(graph, generator)
    }

    pub(super) fn of_any_size(graph: &'a Graph, generator: &Generator) -> Result<Self> {
        let Generator { engine, coverage, ref roots, ref progress, .. } = *generator;
        let (moves, all) = (&graph.moves, 0..graph.moves.states() as u32);
        let mut listed = memory::collect(roots.iter().map(|root| root.0))?;
        if coverage == Coverage::Whole {
            listed = memory::collect(all.clone())?;
        } else {
            let no_roots = || Error::bad("a partial table needs at least one source or target");
            graph.own(&[*roots.iter().max().ok_or_else(no_roots)?])?;
        }
        let (roots, direction) = (listed.into_iter(), coverage.direction(graph.is_weighted()));
        let method = match engine {
            Engine::Auto => None,
            Engine::Plain => Some(Method::Plain),
            Engine::Lanes => Some(Method::Lanes(Isa::best())),
        };
        let (mut plan, farthest);
        if let Some(weights) = &graph.weights {
            plan = Plan::weighted(moves, weights, direction, roots, method, progress)?;
            farthest = plan.try_costs(weights)?;
        } else {
            plan = Plan::new(Purpose::Cells, moves, direction, roots)?;
            if let Some(method) = method {
                plan.prefer(method);
            }
            farthest = farthest_between(moves, direction, &plan.roots, all)?.into();
        }
        let packing = narrowest(graph, moves.slot_bits(direction), farthest)?;
        Ok(Self { graph, coverage, plan, packing, farthest, progress: progress.clone() })
    }

    fn contents(&self) -> Contents<'_> {
        let roots = if self.coverage == Coverage::Whole { &[] } else { &self.plan.roots[..] };
        let (cell_width, slot_bits) = (self.packing.bytes as u32, self.packing.slot_bits);
        Contents::new(
            self.graph,
            self.coverage,
            roots,
            Header { cell_width, slot_bits, ..Header::default() },
        )
    }

    pub(super) fn estimate(&self) -> Estimate {
        let layout = Layout::new(&self.contents().header);
        Estimate {
            layout: TableLayout::Cells,
            rows: layout.striping.rows,
            cell_width: self.packing.bytes,
            hubs_per_list: None,
            file_bytes: layout.file_bytes(),
            memory_bytes: self.plan.bytes_for(&layout.striping)
                + layout.all_checksums().len() as u64,
            within_limits: check_limits(self.graph, self.coverage).is_ok(),
            narrower_at_decimals: self.narrower_at_decimals(),
        }
    }

    fn narrower_at_decimals(&self) -> Option<u32> {
        let weights = self.graph.weights.as_ref()?;
        let (scale, least) = (weights.scale, weights.least_above_zero()?);
        (0..scale.decimals).rev().take_while(|&fewer| least.units(fewer) != Some(0)).find(
            |&fewer| {
                let units = scale.weight(self.farthest).units(fewer).unwrap_or_default();
                let packing =
                    Packing::narrowest_weighted(self.packing.slot_bits, scale.cost(units + 1));
                packing.is_some_and(|packing| packing.bytes < self.packing.bytes)
            },
        )
    }

    #[cfg(test)]
    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        let mut file = std::io::Cursor::new(Vec::new());
        self.write(&mut file).map(|_| file.into_inner())
    }

    /// Writes the table and gives its size. When a distance overflows, it starts again with wider
    /// cells, which overwrite all that was written.
    pub(crate) fn write(mut self, file: &mut dyn TableOutput) -> Result<u64> {
        if self.may_not_fit()? {
            // Want of room is the quicker refusal.
            file.make_room(self.estimate().file_bytes)?;
            let Plan { moves, direction, ref roots, .. } = self.plan;
            let plan = Plan::new(Purpose::Counts, moves, direction, roots.iter().copied())?;
            let farthest = DistanceCounts::by(&plan, &self.progress)?.histogram.len() - 1;
            self.packing = narrowest(self.graph, self.packing.slot_bits, farthest as u64)?;
        }
        loop {
            match self.attempt(file) {
                Err(Error::DoesNotFit(_)) => {
                    let (slot_bits, cost) = (self.packing.slot_bits, self.packing.max_cost() + 1);
                    self.packing = narrowest(self.graph, slot_bits, cost)?;
                }
                outcome => return outcome,
            }
        }
    }

    /// Whether no quick bound shows that every distance fits the widest cells.
    fn may_not_fit(&self) -> Result<bool> {
        let overflows = |distance| Packing::narrowest(self.packing.slot_bits, distance).is_none();
        // A weighted graph is built only if its distances fit.
        Ok(!self.graph.is_weighted()
            && overflows(self.graph.moves.states() as u32 - 1)
            && overflows(farthest_at_most(self.graph)?))
    }

    fn attempt(&self, file: &mut dyn TableOutput) -> Result<u64> {
        let writer = Writer::start(file, self.contents(), &[])?;
        let striping = writer.layout.striping;
        let meter = self.progress.start(striping.total_bytes());
        let sink = |&Tile { stripe, first_row, cells, .. }: &Tile| {
            let (block, offset) = (
                striping.block_number(stripe, first_row),
                striping.block_offset(stripe, first_row),
            );
            writer.put((block, offset), cells, striping.block_bytes(stripe))?;
            meter.add(cells.len() as u64)
        };
        self.plan.find_cells(&striping, &sink)?;
        writer.finish()
    }
}

/// The size of all the cells of `graph`, as trial searches show it, or `u64::MAX` if no cell is wide enough.
pub(super) fn trial_bytes(graph: &Graph) -> Result<u64> {
    match Generation::of_any_size(graph, &Generator::new().engine(Engine::Plain)) {
        Ok(cells) => Ok((graph.moves.states() as u64).pow(2) * cells.packing.bytes as u64),
        Err(Error::BadInput(_)) => Ok(u64::MAX),
        Err(error) => Err(error),
    }
}

pub(super) fn check_limits(graph: &Graph, coverage: Coverage) -> Result<()> {
    let (states, limit) = (graph.moves.states() as u64, MAX_WHOLE_STATES as u64);
    match coverage {
        Coverage::Whole if states > limit => {
            let (least, [states, limit]) = (size(states * states), [states, limit].map(grouped));
            Err(smaller_ways(&format!(
                "the graph has {states} states, and the limit for cells is {limit}; they would take at least {least}"
            )))
        }
        Coverage::Whole if graph.moves.len() > MAX_WHOLE_MOVES => {
            let most = grouped(MAX_WHOLE_MOVES as u64);
            Err(smaller_ways(&format!("a whole table of cells has at most {most} moves")))
        }
        _ => Ok(()),
    }
}

fn narrowest(graph: &Graph, slot_bits: u32, cost: u64) -> Result<Packing> {
    let packing = Packing::narrowest_weighted(slot_bits, cost);
    let is_allowed = |packing: &Packing| graph.is_weighted() || packing.bytes <= 4;
    let message = "the graph has both very long paths and a state with very many moves, so no cell holds a \
        distance beside a move";
    let too_wide = || Problem::new(message).set("layout", "hubs", "for a whole table").into();
    packing.filter(is_allowed).ok_or_else(too_wide)
}
