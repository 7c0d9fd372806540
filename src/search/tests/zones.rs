//! Zones and second costs in every engine, against a plain search that knows nothing of split moves.

use std::cmp::Reverse;
use std::sync::Mutex;

use proptest::prelude::*;

use super::methods;
use crate::format::Direction::{self, Backward, Forward};
use crate::format::cell::Packing;
use crate::format::layout::Striping;
use crate::graph::GraphBuilder;
use crate::search::{DistanceCounts, DistanceMatrix, Plan, Purpose, Tile, matrix};
use crate::testing::seeded;
use crate::{Graph, NO_PATH, Progress, State};

/// A source, a target, a weight and a length. A move is named by its place among them.
type Link = (usize, usize, u64, u64);

#[derive(Debug, Clone)]
pub(in crate::search) struct Town {
    pub states: usize,
    pub links: Vec<Link>,
    pub zones: Vec<usize>,
    pub is_weighted: bool,
}

/// Full of ties, free moves, loops, parallel moves and pairs with no path. Some keep a core.
pub(in crate::search) fn towns() -> impl Strategy<Value = Town> {
    let densities = prop::sample::select(vec![1, 2, 2, 3, 3, 25]);
    let states = prop_oneof![4 => 1..25usize, 1 => 100..110usize];
    (states, densities, any::<bool>()).prop_flat_map(|(states, density, is_weighted)| {
        let weight = if is_weighted { 0..3u64 } else { 1..2 };
        let count = if states < 100 { states * density } else { states * 3 };
        let links = prop::collection::vec((0..states, 0..states, weight, 0..1000u64), count);
        (links, prop::collection::vec(0..states, 0..=states / 2))
            .prop_map(move |(links, zones)| Town { states, links, zones, is_weighted })
    })
}

impl Town {
    pub(in crate::search) fn graph(&self) -> Graph {
        let mut builder = GraphBuilder::new();
        builder.along(["toll", "km"]).unwrap();
        (0..self.states as u64).for_each(|label| drop(builder.add_state(label)));
        for (place, &(from, to, weight, km)) in self.links.iter().enumerate() {
            let (name, weight) = (place.to_string(), self.is_weighted.then(|| weight.into()));
            builder.link(from, to, Some(&name), weight, &[0.into(), km.into()]).unwrap();
        }
        let zones = self.zones.iter().map(|&zone| State(zone as u32));
        builder.build().unwrap().with_zones(zones).unwrap()
    }

    /// By state: the places of the moves that start a shortest path to `target`, in move order.
    pub(in crate::search) fn shortest_moves(&self, target: usize) -> Vec<Vec<usize>> {
        // The least weight, and then the fewest free moves, by Bellman and Ford's algorithm.
        let mut least: Vec<Option<(u64, u64)>> = vec![None; self.states];
        least[target] = Some((0, 0));
        let through = |least: &[Option<(u64, u64)>], &(_, to, weight, _): &Link| {
            let rest = least[to].filter(|_| to == target || !self.zones.contains(&to))?;
            Some((rest.0 + weight, rest.1 + u64::from(weight == 0)))
        };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for link in &self.links {
                let offered = through(&least, link);
                if offered.is_some() && least[link.0].is_none_or(|known| offered < Some(known)) {
                    (least[link.0], has_changed) = (offered, true);
                }
            }
        }
        let mut moves = vec![Vec::new(); self.states];
        for (place, link) in self.links.iter().enumerate() {
            if least[link.0].is_some() && through(&least, link) == least[link.0] {
                moves[link.0].push(place);
            }
        }
        moves
    }

    /// By target and then by source: the places of the moves of the first shortest path.
    pub(in crate::search) fn paths(&self) -> Vec<Vec<Option<Vec<usize>>>> {
        let paths_to = |target| {
            let moves = self.shortest_moves(target);
            let path_from = |mut at: usize| {
                let mut path = Vec::new();
                while at != target {
                    path.push(*moves[at].first()?);
                    at = self.links[moves[at][0]].1;
                }
                Some(path)
            };
            (0..self.states).map(path_from).collect()
        };
        (0..self.states).map(paths_to).collect()
    }

    pub(in crate::search) fn weight(&self, path: &[usize]) -> u64 {
        path.iter().map(|&place| self.links[place].2).sum()
    }

    /// The slot that a row in `direction` holds for `path`.
    fn slot(&self, direction: Direction, path: &[usize]) -> usize {
        let links = || self.links.iter().enumerate();
        match (direction, path) {
            (Backward, &[first, ..]) => {
                links().filter(|(at, link)| link.0 == self.links[first].0 && *at < first).count()
            }
            (Forward, &[.., last]) => {
                let (from, to, ..) = self.links[last];
                links().filter(|(at, link)| link.1 == to && (link.0, *at) < (from, last)).count()
            }
            _ => 0,
        }
    }
}

/// The cells that `plan` finds, row after row. They fit one stripe.
fn cells_of(plan: &Plan, packing: Packing) -> Vec<u32> {
    let striping = Striping::new(plan.moves.states(), plan.roots.len(), packing);
    let cells = Mutex::new(vec![0u32; plan.roots.len() * plan.moves.states()]);
    let sink = |tile: &Tile| {
        let places = &mut cells.lock().unwrap()[tile.first_row * plan.moves.states()..];
        let found = tile.cells.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell));
        places.iter_mut().zip(found).for_each(|(place, cell)| *place = cell);
        Ok(())
    };
    plan.find_cells(&striping, &sink).unwrap();
    cells.into_inner().unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_engine_finds_the_cells_of_paths_that_pass_no_zone(town in towns(), step in 1..30usize) {
        let (graph, paths, progress) = (town.graph(), town.paths(), Progress::default());
        for (direction, step) in [(Forward, 1), (Forward, step), (Backward, 1), (Backward, step)] {
            let roots = (0..town.states as u32).step_by(step);
            let packing = Packing { bytes: 4, slot_bits: graph.moves.slot_bits(direction) };
            let free_bits = graph.weights.as_ref().map_or(0, |weights| weights.scale.free_bits);
            let cost = |path: &[usize]| {
                let free = path.iter().filter(|&&place| town.links[place].2 == 0).count();
                (town.weight(path) << free_bits) as u32 + free as u32
            };
            let pairs = roots.clone().flat_map(|root| (0..town.states).map(move |end| (root as usize, end)));
            let found = pairs.map(|pair| direction.orient(pair)).map(|(from, to)| paths[to][from].as_ref());
            let cell = |path: &Vec<usize>| cost(path) << packing.slot_bits | town.slot(direction, path) as u32;
            let expected: Vec<u32> = found.clone().map(|path| path.map_or(u32::MAX, cell)).collect();
            let dearest = found.flatten().map(|path| cost(path)).max();
            for method in methods() {
                let (moves, roots) = (&graph.moves, roots.clone());
                let mut plan;
                if let Some(weights) = &graph.weights {
                    plan = Plan::weighted(moves, weights, direction, roots, Some(method), &progress)?;
                    prop_assert!(Some(plan.try_costs(weights)? as u32) <= dearest);
                } else {
                    plan = Plan::new(Purpose::Cells, moves, direction, roots)?;
                    plan.prefer(method);
                }
                prop_assert!(cells_of(&plan, packing) == expected, "{:?} {:?}", method, direction);
            }
        }
    }

    #[test]
    fn a_matrix_holds_the_sums_over_the_first_paths(town in towns()) {
        let (graph, paths) = (town.graph(), town.paths());
        let all: Vec<State> = graph.states().rev().collect();
        let few = [all[0], all[town.states / 2], all[0]];
        for (sources, targets) in [(&all[..], &few[..]), (&few, &all), (&all, &all), (&few, &few)] {
            let sums = |sum: &dyn Fn(&[usize]) -> u64| -> Vec<i64> {
                let pairs = sources.iter().flat_map(|from| targets.iter().map(move |to| (from, to)));
                let found = pairs.map(|(from, to)| paths[to.index()][from.index()].as_deref());
                found.map(|path| path.map_or(-1, |path| sum(path) as i64)).collect()
            };
            let matrix = DistanceMatrix::new(&graph).sources(sources).targets(targets);
            let mut found = vec![7i64; sources.len() * targets.len()];
            // On one thread, a hundred roots repay the lanes.
            super::on_threads(1, || matrix.fill(&mut found))?;
            prop_assert_eq!(&found, &sums(&|path| town.weight(path)));
            super::on_threads(1, || matrix.clone().along("km").fill(&mut found))?;
            prop_assert_eq!(&found, &sums(&|path| path.iter().map(|&at| town.links[at].3).sum()));
            prop_assert!(matrix.along("miles").fill(&mut found).is_err());
        }
    }

    #[test]
    fn every_method_counts_the_distances_round_zones(
        town in towns().prop_filter("no weights", |town| !town.is_weighted),
    ) {
        let (graph, paths, progress) = (town.graph(), town.paths(), Progress::default());
        let all: Vec<u32> = (0..town.states as u32).collect();
        let pairs = || graph.states().flat_map(|from| graph.states().map(move |to| (from, to)));
        let steps = |(from, to): (State, State)| Some(paths[to.index()][from.index()].as_ref()?.len());
        let (most, Reverse(farthest)) = pairs().map(|pair| (steps(pair), Reverse(pair))).max().unwrap();
        let count = |wanted| pairs().filter(|&pair| steps(pair) == wanted).count() as u64;
        let histogram = (0..=most.unwrap()).map(|distance| count(Some(distance))).collect();
        let expected = DistanceCounts { histogram, unreachable: count(None), farthest };
        for (method, direction) in methods().flat_map(|method| [(method, Forward), (method, Backward)]) {
            let mut plan = Plan::new(Purpose::Counts, &graph.moves, direction, all.iter().copied())?;
            plan.method = method;
            prop_assert_eq!(&DistanceCounts::by(&plan, &progress)?, &expected);
            if direction == Forward {
                let mut found = vec![7; all.len() * all.len()];
                matrix::fill(&plan, &all, &all, &progress, &mut found)?;
                prop_assert!(pairs().map(|pair| steps(pair).map_or(NO_PATH, |s| s as u32)).eq(found));
            }
        }
    }
}
