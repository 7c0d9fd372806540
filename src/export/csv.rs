//! CSV: a row for each pair.

use super::Sink;
use super::pairs::{Pairs, Run};
use crate::error::Result;
use crate::label::Labels;
use crate::text::spell::{self, Syntax};

/// Labels are spelled once and kept, up to about this many bytes. The rest are spelled at each use.
const KEPT_BYTES: usize = if cfg!(test) { 256 } else { 16 << 20 };
/// What keeping one costs beside its text.
const OVERHEAD_BYTES: usize = 48;

pub(super) fn write(pairs: &Pairs, Sink { out, failed }: Sink) -> Result<()> {
    let (labels, longest) = (pairs.labels, longest(pairs.labels));
    let spelled = |state| {
        let mut cell = Vec::new();
        Syntax::Csv.label(&mut cell, labels.at(state));
        cell
    };
    let kept = labels.len().min(KEPT_BYTES / (longest + OVERHEAD_BYTES));
    let kept: Vec<Vec<u8>> = (0..kept).map(spelled).collect();
    let label = |text: &mut Vec<u8>, state: u32| match kept.get(state as usize) {
        Some(cell) => text.extend_from_slice(cell),
        None => Syntax::Csv.label(text, labels.at(state as usize)),
    };
    let encode = |run: &Run, text: &mut Vec<u8>| {
        text.clear();
        run.scan(
            #[inline(always)]
            |pair| {
                for state in [pair.source, pair.target] {
                    label(text, state);
                    text.push(b',');
                }
                if let Some(distance) = pair.distance {
                    spell::number(text, distance.into());
                }
                if pairs.predecessors {
                    text.push(b',');
                }
                if let Some(state) = pair.predecessor {
                    label(text, state);
                }
                text.push(b'\n');
            },
        )
    };
    let last = if pairs.predecessors { ",predecessor" } else { "" };
    out.write_all(format!("source,target,distance{last}\n").as_bytes()).map_err(failed)?;
    pairs.stream(1 + longest / 2, encode, |text| out.write_all(text).map_err(failed))
}

/// The bytes in the longest label, unquoted.
fn longest(labels: Labels) -> usize {
    match labels {
        Labels::Numbers(_) => labels.at(labels.len() - 1).to_string().len(),
        Labels::Texts(texts) => (0..texts.len()).map(|at| texts.span(at).len()).max().unwrap_or(0),
    }
}
