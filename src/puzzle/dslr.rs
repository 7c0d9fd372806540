//! DSLR: a decimal register that can be doubled, decremented and rotated either way.

use super::RuledStates;
use crate::error::Result;
use crate::format::header::DefaultAnswer;
use crate::graph::rules::{Direction, Neighbours, Rules};
use crate::label::LabelList;
use crate::memory;

/// In ascending order, as a graph lists them.
const NAMES: [&str; 4] = ["D", "L", "R", "S"];
/// The places in `NAMES` of D, S, L and R.
const MOVE_ORDER: [u32; 4] = [0, 3, 1, 2];

pub(super) fn definition(digits: u32) -> Result<RuledStates> {
    let values = 10u32.pow(digits);
    let labels = memory::collect((0..values).map(|value| u64::from(value).to_le_bytes()))?;
    Ok(RuledStates {
        labels: LabelList::Numbers(labels),
        names: NAMES.into_iter().collect(),
        default_answer: DefaultAnswer::Moves,
        rules: Box::new(Register { values, top: values / 10 }),
    })
}

struct Register {
    values: u32,
    /// What the first digit counts.
    top: u32,
}

impl Neighbours for Register {
    fn gather(&self, direction: Direction, states: &[u32], ends: &mut Vec<u32>) -> Result<()> {
        let Self { values, top } = *self;
        let wrap = |value: u32| value.min(value.wrapping_sub(values));
        let mut at = ends.len();
        memory::resize(ends, at + 5 * states.len(), 0)?;
        for &value in states {
            let (left, right) = (value % top * 10 + value / top, value % 10 * top + value / 10);
            let (found, count) = match direction {
                Direction::Forward => {
                    ([wrap(2 * value), wrap(value + values - 1), left, right, 0], 4)
                }
                Direction::Backward => {
                    // An odd value is the double of none.
                    let count = 5 - 2 * (value % 2) as usize;
                    ([wrap(value + 1), left, right, value / 2, (value + values) / 2], count)
                }
            };
            *ends[at..].first_chunk_mut().expect("there is room for five") = found;
            at += count;
        }
        ends.truncate(at);
        Ok(())
    }
}

impl Rules for Register {
    fn states(&self) -> usize {
        self.values as usize
    }

    fn name(&self, _: u32, rank: usize) -> u32 {
        MOVE_ORDER[rank]
    }

    fn is_cheap(&self) -> bool {
        true
    }
}
