//! One search backwards from up to 512 targets at once, a lane for each.
//!
//! At each level, a lane that has not reached a state takes that state's first move, in move
//! order, to a state that the lane reached one level before, and inherits the slot found there.
//! That picks the first shortest path in move order, as a first-in-first-out search does.

use std::ops::Range;

use super::bits::{LANES, Lanes, ones};
use crate::graph::moves::Moves;

use crate::format::cell::Packing;

/// The planes of one search. They may start with any contents.
pub(super) struct Sweep<'a> {
    pub moves: &'a Moves,
    pub packing: Packing,
    /// By state: the lanes that have reached it.
    pub seen: &'a mut [Lanes],
    /// By state and then by bit, because a state's bits are read together.
    pub slots: &'a mut [Lanes],
    /// By bit and then by state, so that the bits of large distances stay untouched until needed.
    pub distances: &'a mut [Lanes],
    /// By state: the lanes that reached it at the last level. Those of earlier levels may linger,
    /// since every state with a move to it has them already.
    pub frontier: &'a mut [Lanes],
    pub next: &'a mut [Lanes],
}

impl Sweep<'_> {
    /// Gives the number of distance planes filled, or `None` if a distance does not fit the cells.
    #[inline(always)]
    pub(super) fn run(mut self, targets: Range<usize>) -> Option<usize> {
        let states = self.seen.len();
        let mut reached = self.seed(targets);
        let mut candidates = vec![0; states.div_ceil(64)];
        let mut level = 1u32;
        while !reached.is_empty() {
            if level > self.packing.max_distance() {
                return None;
            }
            level += 1;
            if level.is_power_of_two() {
                self.distances[level.ilog2() as usize * states..][..states].fill(Lanes::NONE);
            }
            mark_candidates(self.moves, &reached, &mut candidates);
            reached.clear();
            match self.packing.slot_bits {
                1 => self.advance::<1>(level, &mut candidates, &mut reached),
                2 => self.advance::<2>(level, &mut candidates, &mut reached),
                3 => self.advance::<3>(level, &mut candidates, &mut reached),
                4 => self.advance::<4>(level, &mut candidates, &mut reached),
                5 => self.advance::<5>(level, &mut candidates, &mut reached),
                _ => self.advance::<0>(level, &mut candidates, &mut reached),
            }
            std::mem::swap(&mut self.frontier, &mut self.next);
        }
        Some(level.ilog2() as usize + 1)
    }

    /// Levels 0 and 1: the targets, and the states with a move to one, which it returns. That
    /// move gives the slot.
    #[inline(always)]
    fn seed(&mut self, targets: Range<usize>) -> Vec<u32> {
        let (bits, slot_bits) = (self.packing.bits() as usize, self.packing.slot_bits as usize);
        // Spare lanes count as seen, so that a state can be recognised as finished.
        let spare = (targets.len()..LANES).map(|place| Lanes::of_cell(place, bits));
        self.seen.fill(spare.fold(Lanes::NONE, |lanes, lane| lanes | lane));
        self.slots.fill(Lanes::NONE);
        self.distances[..self.seen.len()].fill(Lanes::NONE);
        self.frontier.fill(Lanes::NONE);
        self.next.fill(Lanes::NONE);
        let mut reached = Vec::new();
        for (place, target) in targets.enumerate() {
            let lane = Lanes::of_cell(place, bits);
            self.seen[target] |= lane;
            for (slot, arrival) in self.moves.incoming(target).iter().enumerate() {
                let state = arrival.origin as usize;
                if !(self.seen[state] & lane).is_empty() {
                    continue;
                }
                if self.frontier[state].is_empty() {
                    reached.push(arrival.origin);
                }
                self.seen[state] |= lane;
                self.frontier[state] |= lane;
                self.distances[state] |= lane;
                for bit in ones(slot as u64) {
                    self.slots[state * slot_bits + bit] |= lane;
                }
            }
        }
        reached
    }

    /// Finds which `candidates` are at distance `level` from a target, and clears them all.
    ///
    /// `HELD` is the number of slot bits, which lets the compiler hold a state's slots in
    /// registers, or 0 to leave them in memory.
    #[inline(always)]
    fn advance<const HELD: usize>(
        &mut self,
        level: u32,
        candidates: &mut [u64],
        reached: &mut Vec<u32>,
    ) {
        let (seen, slots, distances) = (&mut *self.seen, &mut *self.slots, &mut *self.distances);
        let (moves, frontier, next) = (self.moves, &*self.frontier, &mut *self.next);
        let in_memory = if HELD == 0 { self.packing.slot_bits as usize } else { 0 };
        for (group, members) in candidates.iter_mut().enumerate() {
            for bit in ones(std::mem::take(members)) {
                let state = 64 * group + bit;
                let unseen = !seen[state];
                if unseen.is_empty() {
                    continue;
                }
                let (mut open, mut inherited) = (unseen, [Lanes::NONE; HELD]);
                for departure in moves.outgoing(state) {
                    let to = departure.to as usize;
                    let taken = frontier[to] & open;
                    // With the slots in registers, a wrongly guessed branch costs more than it saves.
                    if HELD == 0 && taken.is_empty() {
                        continue;
                    }
                    open = open ^ taken;
                    for (plane, &theirs) in inherited.iter_mut().zip(&slots[to * HELD..][..HELD]) {
                        *plane |= theirs & taken;
                    }
                    for bit in 0..in_memory {
                        let theirs = slots[to * in_memory + bit];
                        slots[state * in_memory + bit] |= theirs & taken;
                    }
                }
                let new = unseen ^ open;
                if new.is_empty() {
                    continue;
                }
                seen[state] = !open;
                next[state] = new;
                reached.push(state as u32);
                for (plane, inherited) in slots[state * HELD..][..HELD].iter_mut().zip(inherited) {
                    *plane |= inherited;
                }
                for bit in ones(level.into()) {
                    distances[bit * seen.len() + state] |= new;
                }
            }
        }
    }
}

/// Sets a bit for each state that may have a move to one of `reached`.
fn mark_candidates(moves: &Moves, reached: &[u32], candidates: &mut [u64]) {
    let states = moves.states();
    // Past this share, marking costs more than looking at every state.
    if reached.len() > states / 4 {
        candidates.fill(u64::MAX);
        candidates[(states - 1) / 64] >>= 64 * candidates.len() - states;
    } else {
        for arrival in reached.iter().flat_map(|&state| moves.incoming(state as usize)) {
            candidates[arrival.origin as usize / 64] |= 1 << (arrival.origin % 64);
        }
    }
}
