//! Small graphs that are full of ties, with answers that share no code with the library.

use proptest::prelude::*;

use crate::generate::TableLayout;
use crate::graph::GraphBuilder;
use crate::{Generator, Graph, State, Table, Weight};

/// Weights to draw from, in hundredths. They give cells of every width.
const WEIGHTS: [&[u64]; 5] = [
    &[100],
    &[0, 100, 200],
    &[0, 10, 20, 30, 125],
    &[0, 700, 50_000, 50_700],
    &[0, 100, 400_000_000_000, 400_000_000_100],
];

#[derive(Debug, Clone)]
pub(crate) struct Sample {
    pub states: usize,
    /// Each move's ends and its weight in hundredths. Move `i` is named `m{i}`.
    moves: Vec<(usize, usize, u64)>,
    is_weighted: bool,
    /// Every so many states are zones, and then moves have the second cost `km`.
    zone_gap: Option<usize>,
}

/// The first cheapest path of a pair.
pub(crate) struct Answer {
    pub hundredths: u64,
    pub states: Vec<usize>,
    pub moves: Vec<usize>,
}

impl Answer {
    /// The sum of the second cost, in hundredths.
    pub(crate) fn km(&self) -> u64 {
        self.moves.iter().copied().map(km_of).sum()
    }
}

fn km_of(number: usize) -> u64 {
    number as u64 * 37 % 5 * 25
}

/// Graphs with weights, and with no zones.
pub(crate) fn samples() -> impl Strategy<Value = Sample> {
    let moves = prop::collection::vec(any::<(u8, u8, u8)>(), 1..110);
    (1..40usize, prop::sample::select(&WEIGHTS[..]), moves).prop_map(|(states, weights, moves)| {
        let fit = |(from, to, weight): (u8, u8, u8)| {
            (from as usize % states, to as usize % states, weights[weight as usize % weights.len()])
        };
        let moves = moves.into_iter().map(fit).collect();
        Sample { states, moves, is_weighted: true, zone_gap: None }
    })
}

/// Graphs with weights and without, half of which have zones and a second cost.
pub(crate) fn mixed_samples() -> impl Strategy<Value = Sample> {
    let kinds = (samples(), prop::bool::weighted(0.6), prop::option::of(2..9usize));
    kinds.prop_map(|(mut sample, is_weighted, zone_gap)| {
        sample.moves.iter_mut().filter(|_| !is_weighted).for_each(|step| step.2 = 100);
        Sample { is_weighted, zone_gap, ..sample }
    })
}

/// `hundredths` as a plain decimal.
pub(crate) fn decimal(hundredths: u64) -> String {
    let text = format!("{}.{:02}", hundredths / 100, hundredths % 100);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

impl Sample {
    fn is_zone(&self, state: usize) -> bool {
        self.zone_gap.is_some_and(|gap| state % gap == 1)
    }

    pub(crate) fn graph(&self) -> Graph {
        let (mut builder, weight) =
            (GraphBuilder::new(), |it| decimal(it).parse::<Weight>().unwrap());
        builder.along(self.zone_gap.map(|_| "km")).unwrap();
        (0..self.states as u64).for_each(|state| drop(builder.add_state(state)));
        for (number, &(from, to, hundredths)) in self.moves.iter().enumerate() {
            let (name, km) = (format!("m{number}"), self.zone_gap.map(|_| weight(km_of(number))));
            let weight = self.is_weighted.then(|| weight(hundredths));
            builder.link(from, to, Some(&name), weight, km.as_slice()).unwrap();
        }
        let zones = (0..self.states as u32).map(State).filter(|state| self.is_zone(state.index()));
        builder.build().unwrap().with_zones(zones).unwrap()
    }

    /// The whole table of cells, those from and to every third state, and the hub table, each with
    /// its sources and targets.
    pub(crate) fn tables(&self) -> [(Table, Vec<State>, Vec<State>); 4] {
        let all = || (0..self.states as u32).map(State).collect::<Vec<_>>();
        let roots = || all().into_iter().step_by(3).collect::<Vec<_>>();
        let graph = self.graph();
        let table = |generator: Generator| Table::from_bytes(generator.build(&graph).unwrap());
        [
            (table(Generator::new()).unwrap(), all(), all()),
            (table(Generator::new().sources(roots())).unwrap(), roots(), all()),
            (table(Generator::new().targets(roots())).unwrap(), all(), roots()),
            (table(Generator::new().layout(TableLayout::Hubs)).unwrap(), all(), all()),
        ]
    }

    /// By source and target. It is Floyd and Warshall's method, on weight and then free moves.
    pub(crate) fn answers(&self) -> Vec<Vec<Option<Answer>>> {
        let all = || 0..self.states;
        let length = |weight: u64| (weight, u64::from(weight == 0));
        let sum = |a: Option<(u64, u64)>, b: Option<(u64, u64)>| Some((a?.0 + b?.0, a?.1 + b?.1));
        let lesser = |a: Option<(u64, u64)>, b| a.into_iter().chain(b).min();
        let mut least = vec![vec![None; self.states]; self.states];
        all().for_each(|state| least[state][state] = Some((0, 0)));
        for &(from, to, weight) in &self.moves {
            least[from][to] = lesser(least[from][to], Some(length(weight)));
        }
        for via in all().filter(|&via| !self.is_zone(via)) {
            for (from, to) in all().flat_map(|from| all().map(move |to| (from, to))) {
                least[from][to] = lesser(least[from][to], sum(least[from][via], least[via][to]));
            }
        }
        let answer = |source: usize, target: usize| {
            let (hundredths, _) = least[source][target]?;
            let (mut states, mut moves, mut here) = (vec![source], vec![], source);
            while here != target {
                let first = self.moves.iter().position(|&(from, to, weight)| {
                    from == here
                        && (to == target || !self.is_zone(to))
                        && sum(Some(length(weight)), least[to][target]) == least[here][target]
                })?;
                here = self.moves[first].1;
                states.push(here);
                moves.push(first);
            }
            Some(Answer { hundredths, states, moves })
        };
        all().map(|source| all().map(|target| answer(source, target)).collect()).collect()
    }
}
