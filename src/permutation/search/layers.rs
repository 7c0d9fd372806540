//! What a search finds: the states at each distance, and perhaps each state's distance.

use crate::error::{Error, Result};
use crate::permutation::format::MAX_CELL_BITS;
use crate::{memory, message::grouped};

/// Bytes of cells that are handed on together.
const PART_BYTES: usize = 1 << 18;

pub(crate) struct Layers {
    states: u64,
    pub histogram: Vec<u64>,
    /// The first of the states that are farthest from solved.
    pub farthest: u64,
    /// A plane has one bit of each state's distance, the lowest first. `None` if they are not kept.
    planes: Option<Vec<Vec<u32>>>,
    /// The states in a block, which starts a word of a plane.
    pub(super) block_bits: usize,
}

impl Layers {
    pub(super) fn new(states: u64, goals: &[u64], keeps_distances: bool) -> Self {
        let (histogram, planes) = (vec![goals.len() as u64], keeps_distances.then(Vec::new));
        Self { states, histogram, farthest: goals[0], planes, block_bits: u32::BITS as usize }
    }

    pub(super) fn unreached(&self) -> u64 {
        self.states - self.histogram.iter().sum::<u64>()
    }

    /// Adds a layer of `count` states, of which `first` is the first. `mark` sets their bits in a
    /// plane of `words`.
    pub(super) fn push(
        &mut self,
        (count, first): (u64, u64),
        words: usize,
        mark: impl Fn(&mut [u32]) -> Result<()>,
    ) -> Result<()> {
        let distance = self.histogram.len();
        if distance >> MAX_CELL_BITS > 0 {
            let limit = grouped(distance as u64 - 1);
            return Err(Error::bad(format!(
                "a position takes more moves than the limit of {limit}"
            )));
        }
        self.histogram.push(count);
        self.farthest = first;
        let Some(planes) = &mut self.planes else { return Ok(()) };
        if distance.is_power_of_two() {
            planes.push(memory::filled(words, 0)?);
        }
        let mut marked = planes.iter_mut().enumerate().filter(|(bit, _)| distance >> bit & 1 == 1);
        marked.try_for_each(|(_, plane)| mark(plane))
    }

    pub(crate) fn cell_bits(&self) -> u32 {
        (self.histogram.len() - 1).max(1).ilog2() + 1
    }

    /// Hands `write` the cells, as a table has them, in parts.
    pub(crate) fn cells(&self, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (planes, width) =
            (self.planes.as_deref().unwrap_or_default(), self.cell_bits() as usize);
        // So many cells are made at once, and fit a word beside the bits of an unfinished byte.
        let group = (56 / width).min(8);
        let spread =
            |bits: usize| (0..group).map(|at| (bits as u64 >> at & 1) << (at * width)).sum();
        let spread: [u64; 256] = std::array::from_fn(spread);
        let (mut part, mut length) = (vec![0; PART_BYTES + 256], 0);
        let (mut pending, mut pending_bits) = (0u64, 0);
        let (words, mut block) = (self.block_bits.div_ceil(32), [0u64; MAX_CELL_BITS as usize]);
        for (number, start) in (0..self.states).step_by(self.block_bits).enumerate() {
            for (bits, plane) in block.iter_mut().zip(planes) {
                let high = if words > 1 { plane[2 * number + 1] } else { 0 };
                *bits = u64::from(plane[words * number]) | u64::from(high) << 32;
            }
            let states = self.block_bits.min((self.states - start) as usize);
            for first in (0..states).step_by(group) {
                let cells = block[..width].iter().rev();
                let cells = cells
                    .fold(0, |cells, bits| cells << 1 | spread[(bits >> first) as u8 as usize]);
                pending |= cells << pending_bits;
                pending_bits += width * group.min(states - first);
                part[length..][..8].copy_from_slice(&pending.to_le_bytes());
                length += pending_bits / 8;
                (pending, pending_bits) = (pending >> (pending_bits & !7), pending_bits % 8);
            }
            if length >= PART_BYTES {
                write(&part[..std::mem::take(&mut length)])?;
            }
        }
        part[length] = pending as u8;
        write(&part[..length + pending_bits.div_ceil(8)])
    }
}
