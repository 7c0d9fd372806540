//! Every shortest path of one pair, held as the moves that lie on any of them.

use std::collections::VecDeque;
use std::fmt;
use std::num::Saturating;
use std::ops::{AddAssign, ControlFlow};

use hashbrown::HashSet;
use num_bigint::BigUint;

use crate::error::Result;
use crate::memory;

/// A number of shortest move sequences. It displays in plain digits, exact however large.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The number in base 256, least significant digit first, padded to a multiple of 8 bytes.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let mut bytes = self.0.to_bytes_le();
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(count.into())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_u64() {
            Some(count) => count.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

/// A move that lies on a shortest path.
#[derive(Clone, Copy)]
struct PathMove {
    from: u32,
    /// It ascends in the move order of `from`.
    rank: u32,
    to: u32,
    name: u32,
    /// The place of the first move that leaves `to`. At the target it is past the last move.
    next: usize,
}

/// Its moves form no circle, and all lead on to the target, which is the one state that none leaves.
#[derive(Default)]
pub(crate) struct ShortestPaths {
    /// `None` if there is no path.
    source: Option<u32>,
    /// By the state that they leave, and then in move order.
    moves: Vec<PathMove>,
}

impl ShortestPaths {
    /// Starts afresh. Then add each move once, in any order, and `finish`.
    pub(crate) fn reset(&mut self, source: u32, has_path: bool) {
        self.source = has_path.then_some(source);
        self.moves.clear();
    }

    /// `rank` ascends in the move order of `from`.
    #[inline]
    pub(crate) fn add_move(&mut self, from: u32, rank: u32, to: u32, name: u32) -> Result<()> {
        memory::push(&mut self.moves, PathMove { from, rank, to, name, next: 0 })
    }

    pub(crate) fn finish(&mut self) {
        self.moves.sort_unstable_by_key(|step| (step.from, step.rank));
        for place in 0..self.moves.len() {
            self.moves[place].next = self.first_from(self.moves[place].to);
        }
    }

    /// Whether a move from `from` to `to` lies on one of the paths.
    pub(crate) fn has_move(&self, from: u32, to: u32) -> bool {
        self.moves_from(from).any(|end| end == to)
    }

    /// The state that each move of the paths leads to from `state`, in move order.
    pub(crate) fn moves_from(&self, state: u32) -> impl Iterator<Item = u32> {
        self.moves_at(self.first_from(state)).map(|step| step.to)
    }

    /// The number of move sequences. It takes an addition for each move.
    pub(crate) fn count(&self) -> Count {
        match self.sum(Saturating(1u64)).0 {
            u64::MAX => Count(self.sum(BigUint::from(1u8))),
            count => count.into(),
        }
    }

    /// Each state hands its number of paths on, once all the moves into it have brought theirs.
    fn sum<T: Clone + Default + for<'a> AddAssign<&'a T>>(&self, one: T) -> T {
        let Some(source) = self.source else { return T::default() };
        // A state goes by the place of its first move.
        let (source, target) = (self.first_from(source), self.moves.len());
        let (mut paths, mut awaited) = (vec![T::default(); target + 1], vec![0u32; target + 1]);
        self.moves.iter().for_each(|step| awaited[step.next] += 1);
        paths[source] = one;
        let mut ready = VecDeque::from([source]);
        while let Some(state) = ready.pop_front().filter(|&state| state != target) {
            let arrived = std::mem::take(&mut paths[state]);
            for step in self.moves_at(state) {
                paths[step.next] += &arrived;
                awaited[step.next] -= 1;
                if awaited[step.next] == 0 {
                    ready.push_back(step.next);
                }
            }
        }
        paths.swap_remove(target)
    }

    /// The same without each move that joins the two states of an earlier one, so that no path repeats.
    pub(crate) fn without_parallel_moves(&self) -> Self {
        let (mut moves, mut reached) = (Vec::new(), HashSet::new());
        for leaving in self.moves.chunk_by(|a, b| a.from == b.from) {
            reached.clear();
            moves.extend(leaving.iter().filter(|step| reached.insert(step.to)));
        }
        let mut paths = Self { source: self.source, moves };
        paths.finish();
        paths
    }

    /// Calls `visit` with the states and the names of each move sequence, in move order.
    pub(crate) fn each<B>(
        &self,
        mut visit: impl FnMut(&[u32], &[u32]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(source) = self.source else { return ControlFlow::Continue(()) };
        let (mut states, mut names, mut taken) = (vec![source], Vec::new(), Vec::new());
        let mut place = self.first_from(source);
        loop {
            while let Some(step) = self.moves.get(place) {
                taken.push(place);
                states.push(step.to);
                names.push(step.name);
                place = step.next;
            }
            visit(&states, &names)?;
            // Back to the last state that has another move.
            loop {
                let Some(last) = taken.pop() else { return ControlFlow::Continue(()) };
                states.pop();
                names.pop();
                place = last + 1;
                if self.moves.get(place).is_some_and(|step| step.from == self.moves[last].from) {
                    break;
                }
            }
        }
    }

    /// The place of the first move that leaves `state`, or past the last move if none does.
    fn first_from(&self, state: u32) -> usize {
        let place = self.moves.partition_point(|step| step.from < state);
        let is_found = self.moves.get(place).is_some_and(|step| step.from == state);
        if is_found { place } else { self.moves.len() }
    }

    /// The moves of the state whose first move is at `first`.
    fn moves_at(&self, first: usize) -> impl Iterator<Item = &PathMove> {
        let rest = &self.moves[first..];
        rest.iter().take_while(|step| step.from == rest[0].from)
    }
}
