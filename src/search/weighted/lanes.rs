//! Finds the costs of 32 roots at once, one to a vector lane, by sweeping a hierarchy up, relaxing
//! its core until nothing changes, and sweeping it down (Delling and others, 2011).
//!
//! It is safe arithmetic on arrays, which the compiler vectorises for each instruction set.

use std::hint::select_unpredictable;
use std::ops::Add;

use super::hierarchy::Hierarchy;
use crate::error::Result;
use crate::graph::weights::{Edge, EdgeLists};
use crate::memory;
use crate::simd::{Isa, prefetch};
use crate::weight::NO_COST;

/// More lanes share the fetching of each edge, but 32 of 64 bits already fill half of AVX2's registers.
pub(crate) const LANES: usize = 32;
/// Lanes that are turned into rows together: a cache line of each state's.
const GROUP: usize = 8;
/// How many moves ahead the costs of their ends are fetched: enough to cover a read from main memory.
const AHEAD: usize = 32;

/// A type that holds the costs of a lane.
pub(super) trait Lane: Copy + Ord + Add<Output = Self> {
    /// Above every cost that it holds. Adding one of those to it does not overflow.
    const UNREACHED: Self;

    fn of(cost: u64) -> Self;

    fn cost(self) -> u64;
}

macro_rules! lane_types {
    ($($type:ty: $unreached:expr;)*) => {$(
        impl Lane for $type {
            const UNREACHED: Self = $unreached;

            #[inline(always)]
            fn of(cost: u64) -> Self {
                cost as Self
            }

            #[inline(always)]
            fn cost(self) -> u64 {
                self as u64
            }
        }
    )*};
}

// AVX2 compares 64-bit numbers only if they are signed.
lane_types! {
    u32: 1 << 31;
    i64: 1 << 62;
}

/// One state's cost in each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneCosts<T>([T; LANES]);

impl<T: Lane> LaneCosts<T> {
    const UNREACHED: Self = Self([T::UNREACHED; LANES]);

    /// Takes the way from `other` by an edge of `cost`, in each lane where that is cheaper.
    #[inline(always)]
    fn relax(&mut self, other: &Self, cost: u64) {
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own = (*own).min(other + T::of(cost));
        }
    }
}

/// One thread's working memory.
pub(super) struct CostLanes<T> {
    isa: Isa,
    costs: Vec<LaneCosts<T>>,
    /// By state: whether the sweep up has reached it.
    reached: Vec<bool>,
    /// The rows of a group of lanes, end to end.
    rows: Vec<u64>,
}

impl<T: Lane> CostLanes<T> {
    pub(super) const BYTES_PER_STATE: usize = size_of::<LaneCosts<T>>() + 1 + 8 * GROUP;

    pub(super) fn new(isa: Isa, states: usize) -> Result<Self> {
        Ok(Self {
            isa,
            costs: memory::filled(states, LaneCosts::UNREACHED)?,
            reached: memory::filled(states, false)?,
            rows: memory::filled(GROUP * states, 0)?,
        })
    }

    /// Finds the costs of up to `LANES` roots. Says whether the core took at most `most_passes`;
    /// if not, the costs mean nothing.
    pub(super) fn sweep(&mut self, hierarchy: &Hierarchy, roots: &[u32], most_passes: u64) -> bool {
        let (costs, reached) = (&mut self.costs[..], &mut self.reached[..]);
        self.isa.run_wide(
            #[inline(always)]
            || {
                costs.fill(LaneCosts::UNREACHED);
                reached.fill(false);
                for (lane, &root) in roots.iter().enumerate() {
                    costs[root as usize].0[lane] = T::of(0);
                    reached[root as usize] = true;
                }
                sweep_up(hierarchy, costs, reached);
                let is_settled = relax_core(hierarchy, costs, most_passes);
                for (state, edges) in hierarchy.down.iter() {
                    costs[state] = cheapest(costs, state, edges);
                }
                is_settled
            },
        )
    }

    /// Calls `visit` with the row of each of the first `count` lanes in turn.
    ///
    /// With `first_moves`, which has each state's moves towards the roots and the bits of a slot,
    /// each cost is shifted above the slot of the first move that lies on a cheapest path.
    pub(super) fn each_row(
        &mut self,
        count: usize,
        first_moves: Option<(&EdgeLists, u32)>,
        mut visit: impl FnMut(&mut [u64]) -> Result<()>,
    ) -> Result<()> {
        for first in (0..count).step_by(GROUP) {
            let (costs, rows) = (&self.costs[..], &mut self.rows[..]);
            self.isa.run_wide(
                #[inline(always)]
                || copy_group(costs, first / GROUP, first_moves, rows),
            );
            rows.chunks_mut(costs.len()).take(count - first).try_for_each(&mut visit)?;
        }
        Ok(())
    }
}

#[inline(always)]
fn sweep_up<T: Lane>(hierarchy: &Hierarchy, costs: &mut [LaneCosts<T>], reached: &mut [bool]) {
    for (state, edges) in hierarchy.up.iter() {
        if reached[state] {
            let own = costs[state];
            for edge in edges {
                costs[edge.end as usize].relax(&own, edge.cost);
                reached[edge.end as usize] = true;
            }
        }
    }
}

/// Says whether a pass that changed nothing came within `most_passes`.
#[inline(always)]
fn relax_core<T: Lane>(
    hierarchy: &Hierarchy,
    costs: &mut [LaneCosts<T>],
    most_passes: u64,
) -> bool {
    for pass in 0..most_passes {
        let (mut states, mut has_changed) = (hierarchy.core.iter(), false);
        // A pass carries costs far only in its own direction, so the two take turns.
        while let Some((state, edges)) =
            if pass % 2 == 0 { states.next() } else { states.next_back() }
        {
            let new = cheapest(costs, state, edges);
            has_changed = has_changed || new.0 != costs[state].0;
            costs[state] = new;
        }
        if !has_changed {
            return true;
        }
    }
    false
}

/// The costs of `state` once the `edges` into it have been tried.
#[inline(always)]
fn cheapest<T: Lane>(costs: &[LaneCosts<T>], state: usize, edges: &[Edge]) -> LaneCosts<T> {
    let mut least = costs[state];
    for edge in edges {
        least.relax(&costs[edge.end as usize], edge.cost);
    }
    least
}

/// Turns one group of lanes into `rows`, as `each_row` gives them.
#[inline(always)]
fn copy_group<T: Lane>(
    costs: &[LaneCosts<T>],
    group: usize,
    first_moves: Option<(&EdgeLists, u32)>,
    rows: &mut [u64],
) {
    let lanes_of = |state: usize| costs[state].0.as_chunks::<GROUP>().0[group];
    let mut rows = rows.chunks_exact_mut(costs.len());
    let rows: [_; GROUP] = std::array::from_fn(|_| rows.next().unwrap_or_default());
    #[allow(clippy::needless_range_loop)]
    for state in 0..costs.len() {
        let own = lanes_of(state);
        let mut cells = own.map(T::cost);
        if let Some((moves, slot_bits)) = first_moves {
            let mut slots = [T::UNREACHED; GROUP];
            for (slot, edge) in moves.of(state).iter().enumerate() {
                if let Some(soon) = moves.entries.get(moves.first[state] as usize + slot + AHEAD) {
                    prefetch(&costs[soon.end as usize].0, group * GROUP);
                }
                // No path is so dear, and a lane could not hold it.
                if edge.cost >= T::UNREACHED.cost() {
                    continue;
                }
                let (next, cost, slot) =
                    (lanes_of(edge.end as usize), T::of(edge.cost), T::of(slot as u64));
                for lane in 0..GROUP {
                    let is_first = (next[lane] + cost == own[lane]) & (slot < slots[lane]);
                    slots[lane] = select_unpredictable(is_first, slot, slots[lane]);
                }
            }
            // A root has no first move, and the mask makes its slot 0.
            let mask = (1 << slot_bits) - 1;
            cells =
                std::array::from_fn(|lane| cells[lane] << slot_bits | slots[lane].cost() & mask);
        }
        for lane in 0..GROUP {
            rows[lane][state] = if own[lane] == T::UNREACHED { NO_COST } else { cells[lane] };
        }
    }
}
