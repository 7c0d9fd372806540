//! The search that moves one position at a time, for puzzles whose states fall into no rows.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::layers::Layers;
use crate::error::Result;
use crate::permutation::index::{ACCEPT, Decision, StateIndex};
use crate::permutation::position::{Points, inverse, then_into};
use crate::progress::Meter;
use crate::{memory, parallel};

/// Words that a thread takes at a time.
const TASK_WORDS: usize = 32;
/// Positions that are numbered side by side.
const LANES: usize = 8;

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
    let ranker = Ranker::new(index);
    for &goal in goals {
        set(reached, goal);
        set(last, goal);
    }
    while let unreached @ 1.. = layers.unreached() {
        // An unreached state stops at its first move into the last layer, so it costs less.
        let looks_back = unreached / 2 < layers.histogram[layers.histogram.len() - 1];
        parallel::for_each(0..words.div_ceil(TASK_WORDS), |task| {
            let is_member = |word: usize| {
                if looks_back { !reached[word].load(Relaxed) } else { last[word].load(Relaxed) }
            };
            let task_words = task * TASK_WORDS..words.min((task + 1) * TASK_WORDS);
            let members = task_words.flat_map(|word| members(word, is_member(word)));
            let mut batch: Vec<_> = members
                .take_while(|&state| state < states)
                .map(|it| (it, index.unrank(it)))
                .collect();
            for permutation in if looks_back { moves } else { &inverses } {
                let neighbours: Vec<_> =
                    batch.chunks(LANES).map(|lanes| ranker.after(lanes, permutation)).collect();
                let mut neighbours = neighbours.as_flattened().iter();
                batch.retain(|&(state, _)| {
                    let to = *neighbours.next().expect("each has one");
                    let is_found = if looks_back { has(last, to) } else { !has(reached, to) };
                    if is_found {
                        set(next, if looks_back { state } else { to });
                    }
                    !(is_found && looks_back)
                });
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
            Ok(())
        })?;
        std::mem::swap(&mut last, &mut next);
    }
    Ok(())
}

/// Numbers several positions at once. One alone would wait at each test of a diagram, for a load or
/// for a branch that cannot be foreseen.
struct Ranker<'a> {
    index: &'a StateIndex,
    /// By number, with two ends that lead to themselves.
    decisions: Vec<Decision>,
}

impl<'a> Ranker<'a> {
    fn new(index: &'a StateIndex) -> Self {
        let ends = [0, 1].map(|end| Decision { point: 0, colour: 0, no: end, yes: end, skip: 0 });
        Self { index, decisions: [&ends[..], &index.decisions].concat() }
    }

    /// The states that `permutation` takes the positions of `lanes` to.
    fn after(&self, lanes: &[(u64, Points)], permutation: &[u16]) -> [u64; LANES] {
        let (index, points) = (self.index, self.index.points);
        let (mut positions, mut spare) = (vec![0; LANES * points], Vec::new());
        for (moved, (_, position)) in positions.chunks_mut(points).zip(lanes.iter().cycle()) {
            then_into(position, permutation, moved);
        }
        let mut states = [0; LANES];
        for level in index.levels.iter().filter(|level| level.radix > 1) {
            let (mut nodes, mut digits) = ([level.root; LANES], [0; LANES]);
            while nodes.iter().fold(0, |all, node| all | node) > ACCEPT {
                for lane in 0..LANES {
                    let Decision { point, colour, no, yes, skip } =
                        self.decisions[nodes[lane] as usize];
                    let is_yes = positions[lane * points + usize::from(point)] == colour;
                    nodes[lane] = std::hint::select_unpredictable(is_yes, yes, no);
                    digits[lane] += std::hint::select_unpredictable(is_yes, skip, 0);
                }
            }
            states = std::array::from_fn(|at| {
                states[at] * u64::from(level.radix) + u64::from(digits[at])
            });
            if !level.transversals.is_empty() {
                spare.clone_from(&positions);
                for ((moved, old), digit) in
                    positions.chunks_mut(points).zip(spare.chunks(points)).zip(digits)
                {
                    then_into(old, index.transversal(level, digit), moved);
                }
            }
        }
        states
    }
}

/// The states that `bits` has, as the word with this number.
fn members(word: usize, mut bits: u32) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(32 * word as u64 + u64::from(bit))
    })
}
