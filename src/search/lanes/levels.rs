//! The levels of up to 512 searches at once, a lane for each.
//!
//! A state that still lacks a lane pulls it from its neighbours in the last level. While levels are
//! small, only the states next to that level try.

use super::bits::{Lanes, ones};
use crate::error::Result;
use crate::format::Direction;
use crate::graph::huge_array::HugeArray;
use crate::graph::moves::{EndLists, Moves};
use crate::memory;
use crate::simd::{Isa, prefetch};

/// Past one in this many states, marking a level's neighbours costs more than trying every state.
const SMALL_LEVEL: usize = 4;
/// How many moves ahead a pass looks: enough to cover a read from main memory.
const AHEAD: usize = 32;

/// A state that may be in the next level.
pub(crate) struct Candidate<'a> {
    pub state: usize,
    /// The lanes that may reach it now.
    pub open: Lanes,
    /// By state: the lanes for which it is in the last level, and perhaps in earlier ones.
    pub frontier: &'a [Lanes],
}

impl Candidate<'_> {
    /// The open lanes that do reach it.
    #[inline(always)]
    pub(crate) fn arrivals(&self, moves: &Moves, direction: Direction) -> Lanes {
        let (lists, mut offered) = (moves.lists(direction.reversed()), Lanes::NONE);
        for number in lists.numbers(self.state) {
            offered |= self.along(lists, number);
        }
        offered & self.open
    }

    /// The frontier's lanes at the far end of a move. It starts to fetch those of a later one.
    #[inline(always)]
    pub(super) fn along(&self, lists: &EndLists, number: usize) -> Lanes {
        prefetch(
            self.frontier,
            lists.entries[(number + AHEAD).min(lists.entries.len() - 1)] as usize,
        );
        self.frontier[lists.entries[number] as usize]
    }
}

pub(crate) struct Levels<'a> {
    /// The graph's own moves, and the split ones that it follows.
    pub whole: &'a Moves,
    pub moves: &'a Moves,
    direction: Direction,
    /// Three planes, by state: the lanes that have reached it, and those that did so at the last
    /// even and the last odd level. Those of earlier levels may linger in these two, since all
    /// its neighbours have them already. At the start, the odd plane has the lanes of the roots next to it.
    planes: HugeArray<Lanes>,
    level: u32,
    /// The states of the last level are the first `reached_count`.
    reached: Vec<u32>,
    reached_count: usize,
    /// The lanes that have a state in the last level.
    alive: Lanes,
    /// A bit for each state that may be in the next level.
    candidates: Vec<u64>,
}

impl<'a> Levels<'a> {
    /// The memory that it takes.
    pub(crate) fn bytes(states: usize) -> usize {
        states.saturating_mul(3 * size_of::<Lanes>() + 5)
    }

    pub(crate) fn new(whole: &'a Moves) -> Result<Self> {
        let (moves, states) = (whole.split(), whole.split().states());
        Ok(Self {
            whole,
            moves,
            direction: Direction::Forward,
            planes: HugeArray::new(3 * states)?,
            level: 0,
            reached: memory::filled(states, 0)?,
            reached_count: 0,
            alive: Lanes::NONE,
            candidates: memory::filled(states.div_ceil(64), 0)?,
        })
    }

    /// Makes `roots` level 0, each in the `lane` of its place. A zone's entrance is at that level too.
    #[inline(always)]
    pub(crate) fn start(
        &mut self,
        direction: Direction,
        roots: &[u32],
        lane: impl Fn(usize) -> Lanes,
    ) {
        let states = self.moves.states();
        // New memory is clear already.
        if self.reached_count > 0 {
            self.planes.fill(Lanes::NONE);
        }
        (self.direction, self.level, self.reached_count) = (direction, 0, 0);
        self.alive = Lanes::NONE;
        let whole = self.whole;
        let halves = |(place, &root): (usize, &u32)| {
            let entrance = Some(whole.entrance(root)).filter(|&entrance| entrance != root);
            [root].into_iter().chain(entrance).map(move |half| (place, half))
        };
        for (place, root) in roots.iter().enumerate().flat_map(halves) {
            let (lane, state) = (lane(place), root as usize);
            if self.planes[state].is_empty() {
                self.reached[self.reached_count] = root;
                self.reached_count += 1;
            }
            self.planes[state] |= lane;
            self.planes[states + state] |= lane;
            for &end in self.moves.lists(direction).of(state) {
                self.planes[2 * states + end as usize] |= lane;
            }
            self.alive |= lane;
        }
    }

    /// Appends to `histogram` the pairs at each distance from `roots`.
    #[inline(always)]
    pub(crate) fn count(
        &mut self,
        direction: Direction,
        roots: &[u32],
        histogram: &mut Vec<u64>,
    ) -> Result<()> {
        self.start(direction, roots, Lanes::only);
        let moves = self.moves;
        memory::push(histogram, roots.len() as u64)?;
        while self.find_next(
            #[inline(always)]
            |candidate| candidate.arrivals(moves, direction),
        ) {
            let ((reached, lanes), mut pairs) = (self.last(), 0);
            for &state in reached {
                pairs += lanes[state as usize].count();
            }
            memory::push(histogram, pairs)?;
        }
        Ok(())
    }

    /// The distance of the last level.
    pub(crate) fn level(&self) -> u32 {
        self.level
    }

    /// The lanes that have reached each state.
    pub(super) fn seen(&self) -> &[Lanes] {
        &self.planes[..self.moves.states()]
    }

    /// The states of the last level, and by state the lanes for which those are in that level.
    #[inline(always)]
    pub(crate) fn last(&self) -> (&[u32], &[Lanes]) {
        let frontier = &self.planes[(1 + self.level as usize % 2) * self.moves.states()..];
        (&self.reached[..self.reached_count], frontier)
    }

    /// Finds the next level, by asking for the `arrivals` at each candidate. If there is none it
    /// gives false, and the last level stays as it is.
    #[inline(always)]
    pub(crate) fn advance(&mut self, isa: Isa, arrivals: impl FnMut(Candidate) -> Lanes) -> bool {
        isa.run_wide(
            #[inline(always)]
            || self.find_next(arrivals),
        )
    }

    #[inline(always)]
    fn find_next(&mut self, mut arrivals: impl FnMut(Candidate) -> Lanes) -> bool {
        let (lists, states) = (self.moves.lists(self.direction), self.moves.states());
        let (seen, rest) = self.planes.split_at_mut(states);
        let (even, odd) = rest.split_at_mut(states);
        let (frontier, next) =
            if self.level.is_multiple_of(2) { (&*even, odd) } else { (&*odd, even) };
        let (candidates, reached) = (&mut self.candidates[..], &mut self.reached[..]);
        if self.reached_count * SMALL_LEVEL > states {
            candidates.fill(u64::MAX);
            candidates[(states - 1) / 64] >>= states.wrapping_neg() % 64;
        } else {
            for &state in &reached[..self.reached_count] {
                for &end in lists.of(state as usize) {
                    candidates[end as usize / 64] |= 1 << (end % 64);
                }
            }
        }
        let (is_first, was_alive, mut count, mut alive) =
            (self.level == 0, self.alive, 0, Lanes::NONE);
        for (group, members) in candidates.iter_mut().enumerate() {
            for bit in ones(std::mem::take(members)) {
                let state = 64 * group + bit;
                let open = was_alive & !seen[state];
                if open.is_empty() {
                    continue;
                }
                let new = if is_first {
                    open & next[state]
                } else {
                    arrivals(Candidate { state, open, frontier })
                };
                if new.is_empty() {
                    continue;
                }
                seen[state] |= new;
                next[state] = new;
                alive |= new;
                reached[count] = state as u32;
                count += 1;
            }
        }
        if count > 0 {
            (self.level, self.reached_count, self.alive) = (self.level + 1, count, alive);
        }
        count > 0
    }
}
