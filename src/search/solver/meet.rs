//! A first-in-first-out search from each end of a pair, until the two meet.
//!
//! A state's mark says which side reached it, and at which place in that side's queue. The forward
//! queue is in the order of first shortest paths, so marks settle ties as well as distances.

use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::graph::rules::Neighbours;
use crate::limits::MAX_STATES;
use crate::memory;
use crate::route::NO_PATH;

/// A mark is a side's tag above a place.
const PLACE_BITS: u32 = MAX_STATES.ilog2();
/// The tag of no search. Each search takes lower ones, so marks are cleared once in 127.
const BLANK: u32 = u32::MAX >> PLACE_BITS;
/// States whose moves are fetched together. More overlap more waits, but overshoot a meeting.
const GATHERED: usize = 32;
/// A list with this many moves for each state that might be next to it is a hub's. It is cheaper to
/// start from those states than to read it.
pub(super) const HUB_MOVES: usize = 32;

/// How much a search must find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Distance,
    FirstPath,
    AllPaths,
}

/// Where the shortest paths of a pair pass from one side's marks to the other's.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    /// The distances from the source to the junctions, and from them to the target.
    pub before: u32,
    pub after: u32,
}

impl Meeting {
    pub(super) fn distance(meeting: Option<Self>) -> u32 {
        meeting.map_or(NO_PATH, |meeting| meeting.before + meeting.after)
    }
}

#[derive(Default)]
pub(super) struct Side {
    tag: u32,
    /// It may be longer than its places in use.
    queue: Vec<u32>,
    /// Where each whole level starts in the queue, and where the last one ends.
    starts: Vec<u32>,
}

impl Side {
    /// The place in the queue of the state that has `mark`, or more than any if it is not there.
    #[inline(always)]
    pub(super) fn place(&self, mark: u32) -> u32 {
        mark ^ (self.tag << PLACE_BITS)
    }

    /// The number of states that are nearer to this side's end than `level`.
    pub(super) fn nearer_than(&self, level: u32) -> u32 {
        self.starts[level as usize]
    }

    pub(super) fn level(&self, level: u32) -> &[u32] {
        &self.queue[self.nearer_than(level) as usize..self.nearer_than(level + 1) as usize]
    }

    fn last_level(&self) -> u32 {
        self.starts.len() as u32 - 2
    }

    fn frontier(&self) -> std::ops::Range<usize> {
        let level = self.last_level() as usize;
        self.starts[level] as usize..self.starts[level + 1] as usize
    }
}

/// The working memory of one search at a time.
pub(super) struct StepSearch {
    pub marks: Vec<u32>,
    /// By direction.
    pub sides: [Side; 2],
    /// After a meeting: the junction of the first path, or for `AllPaths` every one, ascending.
    pub junctions: Vec<u32>,
    pub ends: Vec<u32>,
    /// The root whose side has reached all that it can.
    flooded: Option<(Direction, u32)>,
    /// States whose moves have been followed, in all searches.
    pub work: u64,
}

impl StepSearch {
    pub(super) fn new(states: usize) -> Result<Self> {
        let side = || Side { tag: BLANK - 1, ..Side::default() };
        Ok(Self {
            marks: memory::filled(states, u32::MAX)?,
            sides: [side(), side()],
            junctions: Vec::new(),
            ends: Vec::new(),
            flooded: None,
            work: 0,
        })
    }

    /// Finds where the shortest paths from `source` to `target` cross, if there are any.
    pub(super) fn meet(
        &mut self,
        moves: &dyn Neighbours,
        [source, target]: [u32; 2],
        goal: Goal,
    ) -> Result<Option<Meeting>> {
        self.junctions.clear();
        if source == target {
            self.junctions.push(source);
            return Ok(Some(Meeting { before: 0, after: 0 }));
        } else if self.flooded == Some((Forward, source)) {
            return Ok(self.look_up(Forward, target).map(|before| Meeting { before, after: 0 }));
        } else if self.flooded == Some((Backward, target)) {
            return Ok(self.look_up(Backward, source).map(|after| Meeting { before: 0, after }));
        }
        self.forget();
        self.start(Forward, source);
        self.start(Backward, target);
        loop {
            let [ahead, behind] = self.sides.each_ref().map(|side| side.frontier().len());
            if ahead == 0 || behind == 0 {
                return Ok(None);
            }
            let mut direction = if ahead <= behind { Forward } else { Backward };
            if let Some(listed) = moves.listed() {
                let cost = |way: Direction| {
                    let side = &self.sides[way as usize];
                    listed.lists(way).count(&side.queue[side.frontier()])
                };
                let own = cost(direction);
                if own > HUB_MOVES * ahead.max(behind) && own > cost(direction.reversed()) {
                    direction = direction.reversed();
                }
            }
            if self.advance(moves, direction, goal)? {
                let mut levels = self.sides.each_ref().map(Side::last_level);
                levels[direction as usize] += 1;
                return Ok(Some(Meeting { before: levels[0], after: levels[1] }));
            }
        }
    }

    /// Searches all that `root` reaches in `direction`, so that its pairs need no more searching.
    pub(super) fn flood(
        &mut self,
        moves: &dyn Neighbours,
        (direction, root): (Direction, u32),
    ) -> Result<()> {
        if self.flooded != Some((direction, root)) {
            self.forget();
            self.start(direction, root);
            while !self.sides[direction as usize].frontier().is_empty() {
                self.advance(moves, direction, Goal::Distance)?;
            }
            self.flooded = Some((direction, root));
        }
        Ok(())
    }

    /// The level of `state` on a flooded side, which makes it the junction.
    fn look_up(&mut self, direction: Direction, state: u32) -> Option<u32> {
        let side = &self.sides[direction as usize];
        let place = side.place(self.marks[state as usize]);
        let next_level = side.starts.partition_point(|&start| start <= place);
        self.junctions.push(state);
        (next_level < side.starts.len()).then(|| next_level as u32 - 1)
    }

    fn forget(&mut self) {
        self.flooded = None;
        self.junctions.clear();
        let tag = self.sides[0].tag.checked_sub(2).unwrap_or_else(|| {
            self.marks.fill(u32::MAX);
            BLANK - 3
        });
        [self.sides[0].tag, self.sides[1].tag] = [tag, tag ^ 1];
    }

    fn start(&mut self, direction: Direction, state: u32) {
        let side = &mut self.sides[direction as usize];
        side.queue.resize(side.queue.len().max(1), 0);
        side.queue[0] = state;
        side.starts.clear();
        side.starts.extend([0, 1]);
        self.marks[state as usize] = side.tag << PLACE_BITS;
    }

    /// Adds a level to one side, or finds the junctions in it and says so.
    fn advance(
        &mut self,
        moves: &dyn Neighbours,
        direction: Direction,
        goal: Goal,
    ) -> Result<bool> {
        let Self { marks, sides, junctions, ends, work, .. } = self;
        let side = &mut sides[direction as usize];
        let (frontier, other) = (side.frontier(), side.tag ^ 1);
        let mut tail = frontier.end;
        for first in frontier.clone().step_by(GATHERED) {
            let states = &side.queue[first..frontier.end.min(first + GATHERED)];
            *work += states.len() as u64;
            ends.clear();
            moves.gather(direction, states, ends)?;
            let mut passed = 0;
            if junctions.is_empty() {
                let places = (tail + ends.len()).min(marks.len() + 1);
                if side.queue.len() < places {
                    memory::resize(&mut side.queue, places, 0)?;
                }
                (passed, tail) = enqueue(ends, marks, &mut side.queue, side.tag, tail);
            }
            for &state in &ends[passed..] {
                if marks[state as usize] >> PLACE_BITS == other {
                    memory::push(junctions, state)?;
                    // Forward, moves come in the order of the paths that they extend.
                    if goal == Goal::Distance || (goal, direction) == (Goal::FirstPath, Forward) {
                        return Ok(true);
                    }
                }
            }
        }
        if junctions.is_empty() {
            return memory::push(&mut side.starts, tail as u32).map(|()| false);
        }
        if goal == Goal::AllPaths {
            junctions.sort_unstable();
            junctions.dedup();
        } else {
            junctions.select_nth_unstable_by_key(0, |&state| marks[state as usize]);
        }
        Ok(true)
    }
}

/// Marks and queues those of `ends` that are new, up to one that the other side has. Gives how
/// many it passed, and the queue's new tail. It has no branch on what is new, which is anyone's guess.
#[inline(never)]
fn enqueue(
    ends: &[u32],
    marks: &mut [u32],
    queue: &mut [u32],
    tag: u32,
    mut tail: usize,
) -> (usize, usize) {
    for (passed, &state) in ends.iter().enumerate() {
        let mark = &mut marks[state as usize];
        let found = *mark >> PLACE_BITS;
        if found == tag ^ 1 {
            return (passed, tail);
        }
        // Earlier searches left higher marks, and this side lower ones.
        *mark = (*mark).min((tag << PLACE_BITS) + tail as u32);
        queue[tail] = state;
        tail += usize::from(found != tag);
    }
    (ends.len(), tail)
}
