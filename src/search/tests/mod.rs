//! The engines against each other, against a textbook search, and against published facts.

mod distances;
mod tables;
pub(super) mod zones;

use std::collections::VecDeque;

use proptest::prelude::*;

use super::Method;
use crate::label::LabelList;
use crate::simd::Isa;
use crate::testing::graph;
use crate::{Graph, State};

pub(super) fn numbered(states: u32, moves: &[(u32, u32)]) -> Graph {
    let moves: Vec<_> = moves.iter().map(|&(from, to)| (from, to, 0)).collect();
    graph(LabelList::numbers(0..states.into()), &[], &moves)
}

pub(super) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn methods() -> impl Iterator<Item = Method> {
    Isa::available().map(Method::Lanes).chain([Method::Plain])
}

/// For each source, the distance and the predecessor of each target.
fn textbook(
    states: u32,
    moves: &[(u32, u32)],
) -> impl Iterator<Item = Vec<(Option<u32>, Option<State>)>> {
    let mut successors = vec![Vec::new(); states as usize];
    moves.iter().for_each(|&(from, to)| successors[from as usize].push(State(to)));
    (0..states).map(State).map(move |source| {
        let mut found = vec![(None, None); successors.len()];
        found[source.index()].0 = Some(0);
        let mut queue = VecDeque::from([(source, 0)]);
        while let Some((state, distance)) = queue.pop_front() {
            for &next in &successors[state.index()] {
                if found[next.index()].0.is_none() {
                    found[next.index()] = (Some(distance + 1), Some(state));
                    queue.push_back((next, distance + 1));
                }
            }
        }
        found
    })
}

/// Random moves, some of them loops or repeats, with a chain for long paths and hubs for wide slots.
fn random_moves() -> impl Strategy<Value = (u32, Vec<(u32, u32)>)> {
    let states = prop_oneof![1..40u32, 509..516u32, 1022..1027u32];
    (states, 0..5usize, 0..3u32, 0..11u32).prop_flat_map(|(states, density, chain, hub_bits)| {
        let random = prop::collection::vec(
            (0..states, 0..states),
            0..=density * density * states as usize / 4,
        );
        random.prop_map(move |mut moves| {
            let repeats: Vec<_> =
                moves.iter().step_by(7).flat_map(|&(a, b)| [(a, b), (b, b)]).collect();
            moves.extend(repeats);
            moves.extend((1..states * chain / 2).map(|to| (to - 1, to)));
            moves.extend((0..1 << hub_bits >> 1).map(|from| (from % states, states - 1)));
            moves.extend((0..1 << hub_bits >> 2).map(|to| (states / 2, to * 7 % states)));
            moves.push((states - 1, states / 2));
            (states, moves)
        })
    })
}
