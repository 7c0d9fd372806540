//! The search that moves one position at a time, for puzzles whose states fall into no rows.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::layers::Layers;
use crate::error::Result;
use crate::memory;
use crate::permutation::index::StateIndex;
use crate::permutation::position::{Points, inverse, then_into};
use crate::progress::Meter;

/// Words that a thread takes at a time.
const TASK_WORDS: usize = 256;

pub(super) fn search(
    index: &StateIndex,
    moves: &[Points],
    goals: &[u64],
    layers: &mut Layers,
    meter: &Meter,
) -> Result<()> {
    let (states, inverses) =
        (index.span(..), moves.iter().map(|it| inverse(it)).collect::<Vec<_>>());
    let words = usize::try_from(states.div_ceil(32)).unwrap_or(usize::MAX);
    let all = memory::collect((0..words.saturating_mul(3)).map(|_| AtomicU32::new(0)))?;
    let (reached, (mut last, mut next)) = (&all[..words], all[words..].split_at(words));
    let mask = |state: u64| ((state / 32) as usize, 1 << (state % 32));
    let has = |bits: &[AtomicU32], state| bits[mask(state).0].load(Relaxed) & mask(state).1 != 0;
    let set = |bits: &[AtomicU32], state| bits[mask(state).0].fetch_or(mask(state).1, Relaxed);
    for &goal in goals {
        set(reached, goal);
        set(last, goal);
    }
    while let unreached @ 1.. = layers.unreached() {
        // An unreached state stops at its first move into the last layer, so it costs less.
        let looks_back = unreached / 2 < layers.histogram[layers.histogram.len() - 1];
        (0..words.div_ceil(TASK_WORDS)).into_par_iter().try_for_each(|task| {
            let (mut moved, mut scratch) = (vec![0; index.points], index.scratch());
            for word in task * TASK_WORDS..words.min((task + 1) * TASK_WORDS) {
                let bits = if looks_back {
                    !reached[word].load(Relaxed)
                } else {
                    last[word].load(Relaxed)
                };
                for state in members(word, bits).take_while(|&state| state < states) {
                    let position = index.unrank(state);
                    let mut after = |permutation: &Points| {
                        then_into(&position, permutation, &mut moved);
                        index
                            .rank(&moved, &mut scratch)
                            .expect("the index has all that moves reach")
                    };
                    if !looks_back {
                        let found = inverses.iter().map(after).filter(|&to| !has(reached, to));
                        found.for_each(|to| _ = set(next, to));
                    } else if moves.iter().any(|permutation| has(last, after(permutation))) {
                        set(next, state);
                    }
                }
            }
            meter.add(0)
        })?;
        let (mut count, mut first) = (0, None);
        for word in 0..words {
            let bits = next[word].load(Relaxed);
            reached[word].store(reached[word].load(Relaxed) | bits, Relaxed);
            last[word].store(0, Relaxed);
            count += u64::from(bits.count_ones());
            first = first.or_else(|| members(word, bits).next());
        }
        let Some(first) = first else { break };
        meter.add(count)?;
        layers.push((count, first), words, |plane| {
            plane.iter_mut().zip(next).for_each(|(word, bits)| *word |= bits.load(Relaxed));
        })?;
        std::mem::swap(&mut last, &mut next);
    }
    Ok(())
}

/// The states that `bits` has, as the word with this number.
fn members(word: usize, mut bits: u32) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(32 * word as u64 + u64::from(bit))
    })
}
