//! Whether any shortest path has the steps and the second costs that an answer gives.
//!
//! Tied paths may be too many to try. So each state first learns which totals the ways on from it
//! could have, and a search follows only the moves that leave the answer possible.

use hashbrown::{HashMap, HashSet};

use crate::error::{Problem, Result};
use crate::label::{Pair, State};
use crate::memory;
use crate::pathfinder::{Pathfinder, Successor};

/// The dead ends that the search may meet. Only sums as hard as a subset's come near it.
const MOST_TRIED: usize = 1 << 20;

/// What a move adds to one total: a second cost by its place, or with none the one step.
pub(super) type Measure = Option<usize>;

/// The totals that are `least` plus a multiple of `period`, up to `most`. A path has each end.
#[derive(Clone, Copy)]
struct Possible {
    least: u64,
    most: u64,
    period: u64,
}

impl Possible {
    fn after(self, amount: u64) -> Self {
        Self {
            least: self.least.saturating_add(amount),
            most: self.most.saturating_add(amount),
            ..self
        }
    }

    fn or(self, other: Self) -> Self {
        let period = gcd(gcd(self.period, other.period), self.least.abs_diff(other.least));
        Self { least: self.least.min(other.least), most: self.most.max(other.most), period }
    }

    fn has(self, total: u64) -> bool {
        (self.least..=self.most).contains(&total)
            && (total - self.least).is_multiple_of(self.period)
    }
}

fn gcd(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { gcd(other, one % other) }
}

/// A move on a shortest path, and what it adds to each total.
struct Leg {
    from: State,
    to: State,
    amounts: Vec<u64>,
}

/// Whether a shortest path of `pair` has each of the `wanted` totals, and takes only moves that
/// `allows` passes.
pub(super) fn any_path_has(
    table: &dyn Pathfinder,
    pair: Pair,
    wanted: &[(Measure, u64)],
    allows: impl Fn(State, &Successor) -> bool,
) -> Result<bool> {
    let legs = legs(table, pair, wanted, allows)?;
    // By state: the moves that leave it, and what each total could be from there on.
    let at_target = vec![Possible { least: 0, most: 0, period: 0 }; wanted.len()];
    let mut ways = HashMap::<_, _>::from([(pair.1, (&legs[..0], at_target))]);
    for leaving in legs.chunk_by(|a, b| a.from == b.from).rev() {
        let possible = |total: usize| {
            let by = |leg: &Leg| Some(ways.get(&leg.to)?.1[total].after(leg.amounts[total]));
            leaving.iter().filter_map(by).reduce(Possible::or)
        };
        if let Some(totals) = (0..wanted.len()).map(possible).collect() {
            ways.insert(leaving[0].from, (leaving, totals));
        }
    }
    let start = (pair.0, Vec::from_iter(wanted.iter().map(|&(_, total)| total)));
    let (mut waiting, mut tried) = (vec![start], HashSet::new());
    while let Some((state, left)) = waiting.pop() {
        let Some((leaving, totals)) = ways.get(&state) else { continue };
        if !totals.iter().zip(&left).all(|(possible, &total)| possible.has(total)) {
            continue;
        } else if state == pair.1 {
            return Ok(true);
        } else if !tried.insert((state, left.clone())) {
            continue;
        } else if tried.len() > MOST_TRIED + ways.len() {
            let problem =
                Problem::new("too many shortest paths tie to tell whether one has these totals");
            return Err(problem
                .set("show", "path,FIELD", "so that each answer shows its own")
                .into());
        }
        for leg in *leaving {
            let rest =
                left.iter().zip(&leg.amounts).map(|(total, &amount)| total.checked_sub(amount));
            waiting.extend(rest.collect::<Option<_>>().map(|rest| (leg.to, rest)));
        }
    }
    Ok(false)
}

/// The moves of the shortest paths, state by state, and those nearer to the source first.
fn legs(
    table: &dyn Pathfinder,
    pair: Pair,
    wanted: &[(Measure, u64)],
    allows: impl Fn(State, &Successor) -> bool,
) -> Result<Vec<Leg>> {
    let (paths, mut spent) = (table.shortest_paths(pair)?, HashMap::<_, _>::from([(pair.0, 0u64)]));
    let (mut waiting, mut legs, mut moves) = (vec![pair.0], Vec::new(), Vec::new());
    while let Some(from) = waiting.pop() {
        let ends: HashSet<u32> = paths.moves_from(from.0).collect();
        table.successors(from, &mut moves)?;
        moves.retain(|step| ends.contains(&step.to.0));
        moves.sort_unstable_by_key(|step| (step.to, step.cost));
        for parallel in moves.chunk_by(|a, b| a.to == b.to) {
            for step in
                parallel.iter().filter(|step| step.cost == parallel[0].cost && allows(from, step))
            {
                let amount = |&(measure, _): &(Measure, u64)| {
                    measure.map_or(Ok(1), |column| table.second_cost(column, step.number))
                };
                let amounts = wanted.iter().map(amount).collect::<Result<_>>()?;
                memory::push(&mut legs, Leg { from, to: step.to, amounts })?;
                if spent.insert(step.to, spent[&from].saturating_add(step.cost)).is_none() {
                    memory::push(&mut waiting, step.to)?;
                }
            }
        }
    }
    legs.sort_by_cached_key(|leg| (spent[&leg.from], leg.from));
    Ok(legs)
}
