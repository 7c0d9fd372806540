//! Prime Path: from prime to prime of one length, a digit changed at each move.

use crate::format::packed::words;
use crate::graph::Graph;
use crate::graph::moves::Move;
use crate::label::LabelList;

/// The primes below 10^6, from `build.rs`.
static SIEVED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/primes.bin"));

pub(super) fn graph(puzzle: &str, digits: u32) -> Graph {
    let range = 10u32.pow(digits - 1)..10u32.pow(digits);
    let primes: Vec<u32> =
        words(SIEVED.as_chunks().0).filter(|prime| range.contains(prime)).collect();
    let mut states = vec![None; range.end as usize];
    for (state, &prime) in (0..).zip(&primes) {
        states[prime as usize] = Some(state);
    }
    let mut list = Vec::new();
    for (from, &prime) in (0..).zip(&primes) {
        for place in (0..digits).rev().map(|power| 10u32.pow(power)) {
            let blanked = prime - prime / place % 10 * place;
            let reached = (0..10).filter_map(|digit| states[(blanked + digit * place) as usize]);
            list.extend(reached.filter(|&to| to != from).map(|to| Move { from, to, name: 0 }));
        }
    }
    let labels = LabelList::numbers(primes.into_iter().map(u64::from));
    Graph::new(puzzle, labels, Vec::new(), &list)
}
