//! Finds every state's distance to solved, layer by layer, with a bit for each state.

mod layers;
mod plain;
mod rows;

use super::format::Model;
use super::transitions::{Carry, RowShape, Transitions};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::simd::Isa;
use crate::{memory, message::grouped};
use layers::Layers;

/// The tables of a search by rows may always take this much, and otherwise half a byte a state.
const TABLE_BYTES: u64 = 256 << 20;
/// A block takes a word however few its states are, which matters past this many states.
const FEW_STATES: u64 = 1 << 26;

/// How to search. Each way gives the same distances.
#[derive(Debug, Clone, Copy)]
pub(super) enum SearchMethod {
    /// Moves whole rows of bits.
    Rows(RowShape, Isa),
    /// Moves one position at a time.
    Plain,
}

impl SearchMethod {
    pub(super) fn best(model: &Model) -> Self {
        let states = model.index.span(..);
        let pays = |shape: &RowShape| {
            table_bytes(shape) <= TABLE_BYTES.max(states / 2)
                && (shape.bits >= 8 || states <= FEW_STATES)
        };
        let shape = RowShape::of(&model.index, model.solution_moves.names.len()).filter(pays);
        shape.map_or(Self::Plain, |shape| Self::Rows(shape, Isa::best()))
    }

    /// About what it takes to find distances of `cell_bits`.
    pub(super) fn memory_bytes(self, states: u64, cell_bits: u32) -> u64 {
        match self {
            Self::Rows(shape, _) => {
                4 * shape.words() as u64 * u64::from(2 + cell_bits) + table_bytes(&shape)
            }
            Self::Plain => states / 8 * u64::from(3 + cell_bits),
        }
    }

    /// Searches from `goals`, which ascend. Unless it `keeps_distances`, it only counts them.
    pub(super) fn search(
        self,
        model: &Model,
        goals: &[u64],
        keeps_distances: bool,
        progress: &Progress,
    ) -> Result<Layers> {
        let (index, moves) = (&model.index, &model.solution_moves.permutations);
        let (states, meter) = (index.span(..), progress.start(index.span(..)));
        meter.add(goals.len() as u64)?;
        let mut layers = Layers::new(states, goals, keeps_distances);
        match self {
            Self::Rows(shape, isa) => {
                // This comes first, so that a puzzle which does not fit is refused at once.
                let mut bits = memory::filled(2 * shape.words(), 0)?;
                let Some(transitions) = Transitions::new(index, &model.pieces.solved, moves, shape)
                else {
                    drop(bits);
                    return Self::Plain.search(model, goals, keeps_distances, progress);
                };
                rows::search(&transitions, isa, goals, &mut bits, &mut layers, &meter)?;
            }
            Self::Plain => plain::search(index, moves, goals, &mut layers, &meter)?,
        }
        match layers.unreached() {
            0 => Ok(layers),
            unreached => Err(Error::bad(format!(
                "the rotations lead to {} positions that the moves cannot solve; any orientation \
                 needs more moves, or a mask that looks the same however it is held",
                grouped(unreached)
            ))),
        }
    }
}

fn table_bytes(shape: &RowShape) -> u64 {
    shape.entries * size_of::<Carry>() as u64
}
