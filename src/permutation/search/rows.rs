//! The search by rows. A state is solved within one more move if any move takes it to one that was
//! already. So a row's new bits are its old ones and, for each move, another row's in a new order.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::layers::Layers;
use crate::error::Result;
use crate::permutation::transitions::{RowShape, Transitions};
use crate::progress::Meter;
use crate::simd::Isa;
use crate::simd::shuffle::BlockShuffler;
use crate::{memory, parallel};

/// Words that a thread takes at a time: enough to be worth a report of progress.
const TASK_WORDS: usize = 1 << 14;

impl RowShape {
    fn row_words(self) -> usize {
        self.blocks * self.bits.div_ceil(32)
    }

    /// Those of a bit for each state.
    pub(super) fn words(self) -> usize {
        self.rows.saturating_mul(self.row_words())
    }
}

/// How far a row has come.
#[derive(Debug, Clone, Copy, Default)]
struct RowCounts {
    reached: u32,
    /// In the last layer.
    gained: u32,
}

/// The states within some distance.
#[derive(Clone, Copy)]
struct RowSet<'a> {
    transitions: &'a Transitions,
    shuffler: &'a BlockShuffler,
    bits: &'a [u32],
    counts: &'a [RowCounts],
}

/// `bits` is zeros, with room for two of each state.
pub(super) fn search(
    transitions: &Transitions,
    isa: Isa,
    goals: &[u64],
    bits: &mut [u32],
    layers: &mut Layers,
    meter: &Meter,
) -> Result<()> {
    let (shape, row_words) = (transitions.shape, transitions.shape.row_words());
    let (block_words, task_rows) = (shape.bits.div_ceil(32), TASK_WORDS.div_ceil(row_words));
    let shuffler = &BlockShuffler::new(isa, shape.bits, &transitions.bits);
    let (mut old, mut new) = bits.split_at_mut(shape.words());
    let mut old_counts = memory::filled(shape.rows, RowCounts::default())?;
    let mut new_counts = memory::filled(shape.rows, RowCounts::default())?;
    for at in goals.iter().map(|&goal| transitions.split(goal)) {
        let (row, word) =
            (at.row as usize, usize::from(at.block) * block_words + usize::from(at.bit / 32));
        old[row * row_words + word] |= 1 << (at.bit % 32);
        old_counts[row].reached += 1;
        old_counts[row].gained += 1;
    }
    layers.block_bits = shape.bits;
    while layers.unreached() > 0 {
        let reached = RowSet { transitions, shuffler, bits: old, counts: &old_counts };
        let tasks = new.chunks_mut(task_rows * row_words).zip(new_counts.chunks_mut(task_rows));
        let gained = AtomicU64::new(0);
        parallel::for_each(tasks.enumerate(), |(task, (bits, counts))| {
            let more = reached.extend(task * task_rows, bits, counts);
            gained.fetch_add(more, Relaxed);
            meter.add(more)
        })?;
        let Some(first_row) = new_counts.iter().position(|counts| counts.gained > 0) else { break };
        let word =
            (first_row * row_words..).find(|&word| old[word] != new[word]).expect("it gained");
        let bit = word % block_words * 32 + (old[word] ^ new[word]).trailing_zeros() as usize;
        let first = (word / block_words) as u64 * shape.bits as u64 + bit as u64;
        layers.push((gained.into_inner(), first), shape.words(), |plane| {
            let tasks = plane.chunks_mut(task_rows * row_words).zip((0..).step_by(task_rows));
            parallel::for_each(tasks, |(rows, first_row)| {
                let rows = (first_row..).zip(rows.chunks_mut(row_words));
                for (row, plane) in rows.filter(|&(row, _)| new_counts[row].gained > 0) {
                    let changes = old[row * row_words..].iter().zip(&new[row * row_words..]);
                    plane.iter_mut().zip(changes).for_each(|(word, (old, new))| *word |= old ^ new);
                }
                Ok(())
            })
        })?;
        std::mem::swap(&mut old, &mut new);
        std::mem::swap(&mut old_counts, &mut new_counts);
    }
    Ok(())
}

impl RowSet<'_> {
    /// Takes the rows from `first` one move further, and gives the states that they gain. `bits`
    /// holds them as they were a layer ago.
    fn extend(self, first: usize, bits: &mut [u32], counts: &mut [RowCounts]) -> u64 {
        let Transitions { shape, rows, blocks, .. } = self.transitions;
        let (row_words, row_states) = (shape.row_words(), (shape.blocks * shape.bits) as u32);
        let old_row = |row: usize| &self.bits[row * row_words..][..row_words];
        let (mut sources, mut scratch, mut gained) = (Vec::new(), Vec::new(), 0);
        for (row, (bits, counts)) in (first..).zip(bits.chunks_mut(row_words).zip(counts)) {
            let old = self.counts[row];
            sources.clear();
            if old.reached < row_states {
                let moves = rows[row..].iter().step_by(shape.rows);
                // A row that gained nothing has nothing new to hand on.
                sources.extend(moves.filter(|to| self.counts[to.to as usize].gained > 0).map(
                    |to| {
                        let blocks = &blocks[to.leftover as usize * shape.blocks..][..shape.blocks];
                        (old_row(to.to as usize), blocks)
                    },
                ));
            }
            let reached = if sources.is_empty() {
                if old.gained > 0 {
                    bits.copy_from_slice(old_row(row));
                }
                old.reached
            } else {
                self.shuffler.merge(old_row(row), &sources, bits, &mut scratch)
            };
            *counts = RowCounts { reached, gained: reached - old.reached };
            gained += u64::from(counts.gained);
        }
        gained
    }
}
