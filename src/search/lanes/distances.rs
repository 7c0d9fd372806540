//! The distances between up to 512 roots and every split state, held as a plane for each bit.
//!
//! A bit stays set for a run of levels. Either each of those levels marks its own states, or one pass
//! over the plane marks all that is unseen before the run, and another unmarks all that is unseen
//! after it. Lanes that never reach a state are left with any bits.

use super::bits::{Lanes, ones};
use super::levels::{Candidate, Levels};
use crate::error::Result;
use crate::format::Direction;
use crate::graph::huge_array::HugeArray;
use crate::simd::Isa;

/// The time of a run's two passes for each state, in marks of one state.
const PASSES_COST: usize = 2;

/// Its memory serves for any number of searches, one after another.
pub(crate) struct DistancePlanes {
    states: usize,
    /// The greatest distance in any lane.
    pub farthest: u32,
    /// The lanes that reach each state, and then a plane for each bit. Those past the bits of
    /// `farthest` are stale, or were never touched.
    planes: HugeArray<Lanes>,
}

impl DistancePlanes {
    /// The memory that it takes once it has found a distance of `farthest`.
    pub(crate) fn bytes(states: usize, farthest: u32) -> usize {
        states.saturating_mul((1 + bits_in(farthest)) * size_of::<Lanes>())
    }

    /// It has room for distances up to `expected`, and grows if it must.
    pub(crate) fn new(states: usize, expected: u32) -> Result<Self> {
        Ok(Self { states, farthest: 0, planes: HugeArray::new(states * (1 + bits_in(expected)))? })
    }

    /// Searches from `roots`, each in the lane of its place.
    pub(crate) fn search(
        &mut self,
        isa: Isa,
        levels: &mut Levels,
        direction: Direction,
        roots: &[u32],
    ) -> Result<()> {
        let moves = levels.moves;
        levels.start(direction, roots, Lanes::only);
        self.follow(
            isa,
            levels,
            u32::MAX,
            #[inline(always)]
            |candidate| candidate.arrivals(moves, direction),
        )
    }

    /// Takes `levels` from its start to its end, or to the first level past `most`.
    pub(super) fn follow(
        &mut self,
        isa: Isa,
        levels: &mut Levels,
        most: u32,
        mut arrivals: impl FnMut(Candidate) -> Lanes,
    ) -> Result<()> {
        // The bits whose present run is written by passes.
        let (states, mut by_passes) = (self.states, 0u32);
        while levels.level() <= most {
            let level = levels.level() + 1;
            self.planes.grow((1 + bits_in(level)) * states)?;
            for bit in ones((level ^ (level - 1)).into()) {
                let plane = &mut self.planes[(1 + bit) * states..][..states];
                if level == 1 << bit {
                    plane.fill(Lanes::NONE);
                }
                let passes = if level >> bit & 1 == 1 {
                    (levels.last().0.len() as u64) << bit > (PASSES_COST * states) as u64
                } else {
                    by_passes >> bit & 1 == 1
                };
                if passes {
                    by_passes ^= 1 << bit;
                    let pairs = plane.iter_mut().zip(levels.seen());
                    isa.run_wide(
                        #[inline(always)]
                        || pairs.for_each(|(lanes, &seen)| *lanes = *lanes ^ !seen),
                    );
                }
            }
            if !levels.advance(
                isa,
                #[inline(always)]
                #[allow(clippy::redundant_closure, reason = "it must be inlined")]
                |candidate| arrivals(candidate),
            ) {
                break;
            }
            // In a loop of their own, these cache misses overlap.
            for bit in ones((level & !by_passes).into()) {
                let plane = &mut self.planes[(1 + bit) * states..][..states];
                let (reached, lanes) = levels.last();
                isa.run_wide(
                    #[inline(always)]
                    || reached.iter().for_each(|&at| plane[at as usize] |= lanes[at as usize]),
                );
            }
        }
        self.farthest = levels.level();
        self.planes[..states].copy_from_slice(levels.seen());
        Ok(())
    }

    /// The distance between the root of `lane` and `state`, if there is a path.
    #[inline]
    pub(crate) fn get(&self, lane: usize, state: usize) -> Option<u32> {
        let has = |plane: usize| self.planes[plane * self.states + state].has(lane);
        let add = |high: u32, plane| high << 1 | u32::from(has(plane));
        has(0).then(|| (1..=bits_in(self.farthest)).rev().fold(0, add))
    }

    /// Fills `cell` with a plane for each bit of the cells of `state`: `slots`, and from `distance_at`
    /// its distances. A lane with no path has all ones.
    #[inline(always)]
    pub(crate) fn cell_planes(
        &self,
        state: usize,
        slots: &[Lanes],
        distance_at: usize,
        cell: &mut [Lanes],
    ) {
        let (planes, distance_bits) = (&*self.planes, bits_in(self.farthest));
        let unreachable = !planes[state];
        for (bit, plane) in cell.iter_mut().enumerate() {
            let high = bit.wrapping_sub(distance_at);
            *plane = unreachable;
            if bit < slots.len() {
                *plane |= slots[bit];
            } else if high < distance_bits {
                *plane |= planes[(1 + high) * self.states + state];
            }
        }
    }
}

fn bits_in(distance: u32) -> usize {
    (u32::BITS - distance.leading_zeros()) as usize
}
