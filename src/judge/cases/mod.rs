//! Chooses pairs for a judge's input.
//!
//! A seed gives the same cases in every release, so every draw here is fixed: `docs/judging.md`
//! states them, and a test repeats them from that page.

use std::collections::HashMap;
use std::io::Write;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::error::write_failed;
use crate::error::{Error, Result};
use crate::label::Pair;
use crate::label::State;
use crate::limits::{MAX_CASES, MAX_CHOSEN_CASES};
use crate::message::{counted, grouped};
use crate::survey::summary::Summary;
use crate::table::TableRef;
use crate::table::cells::IMPOSSIBLE_DISTANCE;
use crate::text::spell::Syntax;

/// Output is written once there is this much.
const HELD_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Random,
    AtDistance(u64),
    Hardest,
}

/// Writes a count line and `count` pairs.
pub fn write(
    table: &TableRef,
    choice: Choice,
    count: u64,
    seed: u64,
    mut out: impl Write,
) -> Result<()> {
    let limit = if choice == Choice::Random { MAX_CASES } else { MAX_CHOSEN_CASES };
    if count > limit && choice != Choice::Hardest {
        return Err(too_many(limit));
    }
    let mut dice = Dice(SplitMix64::seed_from_u64(seed));
    let pairs: Box<dyn Iterator<Item = Pair>> = if choice == Choice::Random {
        let mut state = move || State(dice.below(table.header().states.into()) as u32);
        Box::new((0..count).map(move |_| (state(), state())))
    } else {
        let summary = Summary::of(table)?;
        Box::new(locate(table, &deal(&summary, choice, count, &mut dice)?)?.into_iter())
    };
    let (labels, mut text) = (table.unchecked_index().labels, format!("{count}\n").into_bytes());
    for (source, target) in pairs {
        Syntax::Query.label(&mut text, labels.at(source.index()));
        text.push(b' ');
        Syntax::Query.label(&mut text, labels.at(target.index()));
        text.push(b'\n');
        if text.len() >= HELD_BYTES {
            out.write_all(&text).map_err(write_failed)?;
            text.clear();
        }
    }
    out.write_all(&text).and_then(|()| out.flush()).map_err(write_failed)
}

fn too_many(limit: u64) -> Error {
    Error::Invalid(format!(
        "the limit for this kind of case is {}; give a smaller -n",
        grouped(limit)
    ))
}

struct Dice(SplitMix64);

impl Dice {
    /// Uniform below `bound`, by rejecting the draws past its last whole multiple.
    fn below(&mut self, bound: u64) -> u64 {
        let fair = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.0.next_u64();
            if draw < fair {
                return draw % bound;
            }
        }
    }

    /// The first `count` of the numbers below `total`, shuffled. Only those that move are stored.
    fn shuffled(&mut self, total: u64, count: u64) -> impl Iterator<Item = u64> {
        let mut moved = HashMap::new();
        (0..count).map(move |place| {
            let other = place + self.below(total - place);
            let own = moved.remove(&place).unwrap_or(place);
            if other == place { own } else { moved.insert(other, own).unwrap_or(other) }
        })
    }
}

/// Each case as a distance, and a rank among the pairs at that distance.
fn deal(
    summary: &Summary,
    choice: Choice,
    count: u64,
    dice: &mut Dice,
) -> Result<Vec<(usize, u64)>> {
    let (diameter, reachable) = (summary.diameter(), summary.histogram.iter().sum::<u64>());
    let mut distances: Box<dyn Iterator<Item = usize>> = match choice {
        Choice::AtDistance(distance) if distance > diameter as u64 => {
            let farthest = counted(summary.histogram[diameter], "pair");
            return Err(Error::Invalid(format!(
                "no pair is at distance {distance}; the distances run from 0 to {diameter}, which has {farthest}"
            )));
        }
        Choice::AtDistance(distance) => Box::new(std::iter::repeat(distance as usize)),
        _ if count > reachable => {
            let pairs = counted(reachable, "distinct pair");
            return Err(Error::Invalid(format!(
                "the table has only {pairs} with a path; give a smaller -n"
            )));
        }
        _ if count > MAX_CHOSEN_CASES => return Err(too_many(MAX_CHOSEN_CASES)),
        _ => Box::new((0..=diameter).rev()),
    };
    let mut cases = Vec::new();
    while let wanted @ 1.. = count - cases.len() as u64
        && let Some(distance) = distances.next()
    {
        let total = summary.histogram[distance];
        cases.extend(dice.shuffled(total, total.min(wanted)).map(|rank| (distance, rank)));
    }
    Ok(cases)
}

/// The pair of each case. Ranks count by source and then by target.
fn locate(table: &TableRef, cases: &[(usize, u64)]) -> Result<Vec<Pair>> {
    // By distance: the pairs passed so far, and the ranks still wanted with their cases, least last.
    let mut wanted = vec![(0, Vec::new()); cases.iter().map(|case| case.0 + 1).max().unwrap_or(0)];
    for (place, &(distance, rank)) in cases.iter().enumerate() {
        wanted[distance].1.push((rank, place));
    }
    wanted.iter_mut().for_each(|(_, ranks)| ranks.sort_unstable_by(|a, b| b.cmp(a)));
    let (cells, mut pairs) = (table.cells(), vec![None; cases.len()]);
    for source in table.states() {
        let row = cells.scan_row(source.index(), |target, cell| {
            let distance = cells.distance(cell, source.index() == target)?;
            if let Some((passed, ranks)) =
                distance.and_then(|distance| wanted.get_mut(distance as usize))
            {
                while let Some((_, place)) = ranks.pop_if(|(rank, _)| rank == passed) {
                    pairs[place] = Some((source, State(target as u32)));
                }
                *passed += 1;
            }
            Ok(())
        });
        row.map_err(table.blame())?;
    }
    pairs.into_iter().collect::<Option<_>>().ok_or(IMPOSSIBLE_DISTANCE).map_err(table.blame())
}
