//! Small weighted graphs that are full of ties, with answers that share no code with the library.

use proptest::prelude::*;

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
}

/// The first cheapest path of a pair.
pub(crate) struct Answer {
    pub hundredths: u64,
    pub states: Vec<usize>,
    pub moves: Vec<usize>,
}

pub(crate) fn samples() -> impl Strategy<Value = Sample> {
    let moves = prop::collection::vec(any::<(u8, u8, u8)>(), 1..110);
    (1..40usize, prop::sample::select(&WEIGHTS[..]), moves).prop_map(|(states, weights, moves)| {
        let fit = |(from, to, weight): (u8, u8, u8)| {
            (from as usize % states, to as usize % states, weights[weight as usize % weights.len()])
        };
        Sample { states, moves: moves.into_iter().map(fit).collect() }
    })
}

/// `hundredths` as a plain decimal.
pub(crate) fn decimal(hundredths: u64) -> String {
    let text = format!("{}.{:02}", hundredths / 100, hundredths % 100);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

impl Sample {
    pub(crate) fn graph(&self) -> Graph {
        let mut builder = GraphBuilder::new();
        (0..self.states as u64).for_each(|state| drop(builder.add_state(state)));
        for (number, &(from, to, hundredths)) in self.moves.iter().enumerate() {
            let weight: Weight = decimal(hundredths).parse().unwrap();
            builder
                .add_weighted_move(from as u64, to as u64, &format!("m{number}"), weight)
                .unwrap();
        }
        builder.build().unwrap()
    }

    /// The whole table, and those from and to every third state, each with its sources and targets.
    pub(crate) fn tables(&self) -> [(Table, Vec<State>, Vec<State>); 3] {
        let all = || (0..self.states as u32).map(State).collect::<Vec<_>>();
        let roots = || all().into_iter().step_by(3).collect::<Vec<_>>();
        let graph = self.graph();
        let table = |generator: Generator| Table::from_bytes(generator.build(&graph).unwrap());
        [
            (table(Generator::new()).unwrap(), all(), all()),
            (table(Generator::new().sources(roots())).unwrap(), roots(), all()),
            (table(Generator::new().targets(roots())).unwrap(), all(), roots()),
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
        for via in all() {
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
