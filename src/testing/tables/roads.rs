//! Hub lists, zones and second costs in every kind of table, against a plain search.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::format::Direction;
use crate::generate::TableLayout;
use crate::graph::GraphBuilder;
use crate::testing::seeded;
use crate::{Generator, Graph, Weight};

/// The paths of a pair that are compared one by one. All are counted.
const LISTED: usize = 6;

#[derive(Debug, Clone, Copy)]
struct Link {
    from: usize,
    to: usize,
    weight: u64,
    toll: u64,
}

/// A link's name is its number, so that no two are taken for one.
#[derive(Debug, Clone)]
struct Network {
    states: usize,
    links: Vec<Link>,
    zones: BTreeSet<usize>,
    is_weighted: bool,
}

/// A path's weight, and then its free moves.
type Length = (u64, u64);

impl Network {
    fn graph(&self) -> Graph {
        let mut builder = GraphBuilder::new();
        builder.along(["links", "toll"]).unwrap();
        (0..self.states as u64).for_each(|state| drop(builder.add_state(state)));
        for (number, link) in self.links.iter().enumerate() {
            let (name, along) = (number.to_string(), [1, link.toll].map(Weight::from));
            let weight = self.is_weighted.then_some(link.weight.into());
            builder.link(link.from, link.to, Some(&name), weight, &along).unwrap();
        }
        builder
            .build()
            .unwrap()
            .with_zones(self.zones.iter().map(|&zone| State(zone as u32)))
            .unwrap()
    }

    /// The length to `target` by way of `link`, given that from each state.
    fn by_way_of(&self, link: &Link, target: usize, lengths: &[Option<Length>]) -> Option<Length> {
        let (weight, free) =
            lengths[link.to].filter(|_| link.to == target || !self.zones.contains(&link.to))?;
        let own = if self.is_weighted { link.weight } else { 1 };
        Some((weight + own, free + u64::from(own == 0)))
    }

    /// By Bellman and Ford: each state's length to `target`, and its links on shortest paths there.
    fn towards(&self, target: usize) -> (Vec<Option<Length>>, Vec<Vec<usize>>) {
        let (mut lengths, mut has_changed) = (vec![None; self.states], true);
        lengths[target] = Some((0, 0));
        while std::mem::take(&mut has_changed) {
            for link in &self.links {
                let offered = self.by_way_of(link, target, &lengths);
                if offered.is_some()
                    && (lengths[link.from].is_none() || offered < lengths[link.from])
                {
                    (lengths[link.from], has_changed) = (offered, true);
                }
            }
        }
        let mut onward = vec![Vec::new(); self.states];
        for (number, link) in self.links.iter().enumerate() {
            if lengths[link.from].is_some()
                && self.by_way_of(link, target, &lengths) == lengths[link.from]
            {
                onward[link.from].push(number);
            }
        }
        (lengths, onward)
    }

    /// Adds the first few shortest paths that start with the links `taken`, and are now at `state`.
    fn list(
        &self,
        onward: &[Vec<usize>],
        state: usize,
        taken: &[usize],
        paths: &mut Vec<Vec<usize>>,
    ) {
        if onward[state].is_empty() {
            paths.push(taken.into());
        }
        for &link in &onward[state] {
            if paths.len() < LISTED {
                self.list(onward, self.links[link].to, &[taken, &[link]].concat(), paths);
            }
        }
    }

    /// Asks `table` all that can be asked of each pair that it holds and that ends at `target`.
    fn check(&self, table: &Table, target: usize) {
        let ((lengths, onward), end) = (self.towards(target), State(target as u32));
        let mut counts = vec![0u64; self.states];
        let mut reaching =
            Vec::from_iter((0..self.states).filter(|&state| lengths[state].is_some()));
        reaching.sort_by_key(|&state| lengths[state]);
        for state in reaching {
            let through = onward[state].iter().map(|&link| counts[self.links[link].to]);
            counts[state] = through.sum::<u64>().max(1);
        }
        let held = table.states().filter(|&source| table.holds(source, end));
        let (pairs, mut routes) = (Vec::from_iter(held.map(|source| (source, end))), Vec::new());
        let links_of = |route: crate::Route| {
            Vec::from_iter(route.moves().unwrap().map(|name| name.parse::<usize>().unwrap()))
        };
        table.routes(&pairs, |route| routes.push(route.map(links_of))).unwrap();
        let (next, before) =
            (table.next_states(&pairs).unwrap(), table.predecessors(&pairs).unwrap());
        let (tolls, counted) =
            (table.along(&pairs, "toll").unwrap(), table.counts(&pairs).unwrap());
        for (place, &(source, _)) in pairs.iter().enumerate() {
            let (length, mut paths, mut listed) = (lengths[source.index()], Vec::new(), Vec::new());
            length.inspect(|_| self.list(&onward, source.index(), &[], &mut paths));
            let links =
                paths.first().map(|path| Vec::from_iter(path.iter().map(|&link| self.links[link])));
            let links = links.as_deref();
            assert_eq!(
                table.weighted_distance(source, end).unwrap(),
                length.map(|length| length.0.into())
            );
            assert_eq!(routes[place].as_ref(), paths.first());
            assert_eq!(table.steps(source, end).unwrap(), links.map(|links| links.len() as u32));
            assert_eq!(
                next[place].map(State::index),
                links.and_then(<[_]>::first).map(|link| link.to)
            );
            assert_eq!(
                before[place].map(State::index),
                links.and_then(<[_]>::last).map(|link| link.from)
            );
            assert_eq!(
                tolls[place],
                links.map(|links| links.iter().map(|link| link.toll).sum::<u64>().into())
            );
            assert_eq!(counted[place], counts[source.index()].into());
            let visit = |route: crate::Route| {
                listed.push(links_of(route));
                if listed.len() < LISTED {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            table.all_routes((source, end), false, visit).unwrap();
            assert_eq!(listed, paths);
        }
    }
}

/// Rows, either way and however many are read together, are what single look-ups give.
fn check_rows(table: &Table) {
    let states = Vec::from_iter(table.states().rev());
    for direction in [Direction::Forward, Direction::Backward] {
        for columns in [Columns::Range(0..states.len() as u32), Columns::Listed(&states)] {
            let roots = &states[..states.len().min(17)];
            let mut costs = vec![0; roots.len() * states.len()];
            table.find_rows(direction, roots, &columns, &mut costs).unwrap();
            for (place, cost) in costs.into_iter().enumerate() {
                let ends = (roots[place / states.len()], columns.at(place % states.len()));
                assert_eq!(cost, table.cost(direction.orient(ends)).unwrap());
            }
        }
    }
}

/// From forests to dense graphs that keep a core. The weights are a few multiples of one unit.
fn networks() -> impl Strategy<Value = Network> {
    let unit = prop::sample::select(vec![None, Some(1), Some(1 << 28)]);
    (2..48usize, 1..9usize, unit, any::<bool>()).prop_flat_map(
        |(states, density, unit, is_two_way)| {
            let link = (0..states, 0..states, 0..4u64, 0..9u64).prop_map(
                move |(from, to, weight, toll)| Link {
                    from,
                    to,
                    weight: weight * unit.unwrap_or(1),
                    toll,
                },
            );
            let zones = prop_oneof![
                Just(BTreeSet::new()),
                prop::collection::btree_set(0..states, 0..states / 2 + 1)
            ];
            (prop::collection::vec(link, 1..=density * states), zones).prop_map(
                move |(mut links, zones)| {
                    let back =
                        links.iter().map(|link| Link { from: link.to, to: link.from, ..*link });
                    links.extend(Vec::from_iter(back.filter(|_| is_two_way)));
                    Network { states, links, zones, is_weighted: unit.is_some() }
                },
            )
        },
    )
}

fn hubs() -> Generator {
    Generator::new().layout(TableLayout::Hubs)
}

#[test]
fn every_layout_answers_as_a_plain_search_does() {
    let (widths, shared) = (Cell::new(0), Cell::new(0));
    proptest!(seeded(96), |(network in networks())| {
        let (graph, roots) = (network.graph(), [0, network.states as u32 / 2].map(State));
        let new = Generator::new;
        for generator in [hubs(), new(), new().sources(roots), new().targets(roots)] {
            let table = Table::from_bytes(generator.build(&graph).unwrap()).unwrap();
            (0..network.states).step_by(1 + network.states / 8).for_each(|target| network.check(&table, target));
            prove(&table, &Progress::default()).unwrap();
            let header = Header::decode(table.as_bytes()).unwrap();
            if header.has_hubs() {
                check_rows(&table);
                widths.set(widths.get() | 1 << header.cell_width);
                shared.set(shared.get() + u32::from(header.roads.hub_lists == header.states));
            }
        }
    });
    assert_eq!(widths.get(), 1 << 4 | 1 << 8, "a width of entries was not tried");
    assert!(shared.get() > 0, "no graph had one list for both ways");
}

/// A grid with a few one-way streets and zones, whose lists are long and are made on many threads.
fn town(side: usize) -> Network {
    let mut links = Vec::new();
    for from in 0..side * side {
        let ends = [(from + 1, from % side + 1 < side), (from + side, from + side < side * side)];
        for (to, _) in ends.into_iter().filter(|end| end.1) {
            let link = Link { from, to, weight: (from * to % 7 % 4) as u64, toll: to as u64 };
            links.push(link);
            links.extend((to % 11 != 0).then_some(Link { from: to, to: from, ..link }));
        }
    }
    Network {
        states: side * side,
        links,
        zones: (0..side * side).step_by(37).collect(),
        is_weighted: true,
    }
}

#[test]
fn hub_lists_are_the_same_on_any_number_of_threads() {
    let network = town(36);
    let graph = network.graph();
    let [one, several] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| hubs().build(&graph).unwrap())
    });
    assert!(one == several);
    let estimate = hubs().estimate(&graph).unwrap().file_bytes as f64 / one.len() as f64;
    assert!((0.8..1.25).contains(&estimate), "{estimate}");
    let table = Table::from_bytes(one).unwrap();
    [0, 700].into_iter().for_each(|target| network.check(&table, target));
}

#[test]
fn a_band_has_short_lists() {
    let near = |from: usize| (from.saturating_sub(8)..1500.min(from + 9)).map(move |to| (from, to));
    let link = |(from, to)| Link { from, to, weight: 1, toll: 0 };
    let links = (0..1500).flat_map(near).map(link).collect();
    let network = Network { states: 1500, links, zones: BTreeSet::new(), is_weighted: false };
    assert!(hubs().estimate(&network.graph()).unwrap().hubs_per_list < Some(100));
    network.check(&Table::from_bytes(hubs().build(&network.graph()).unwrap()).unwrap(), 700);
}

#[test]
fn the_widest_entries_hold_the_dearest_paths() {
    let mut network = town(12);
    network.links.iter_mut().for_each(|link| link.weight <<= 46);
    let table = Table::from_bytes(hubs().build(&network.graph()).unwrap()).unwrap();
    assert_eq!(Header::decode(table.as_bytes()).unwrap().cell_width, 12);
    [0, 70, 143].into_iter().for_each(|target| network.check(&table, target));
    check_rows(&table);
    table.verify().unwrap();
}

#[test]
fn paths_through_the_centres_of_stars_follow_the_rule_of_ties() {
    // Leaves 2 to 9 join both centres, and some of those are zones.
    let spokes =
        (2..700).map(|leaf| (leaf % 2, leaf)).chain((2..10).map(|leaf| (1 - leaf % 2, leaf)));
    let link = |(from, to): (usize, usize)| Link {
        from,
        to,
        weight: 1 + (from * to % 3 / 2) as u64,
        toll: from as u64,
    };
    let links =
        spokes.flat_map(|(centre, leaf)| [(centre, leaf), (leaf, centre)]).map(link).collect();
    let mut network =
        Network { states: 700, links, zones: [2, 3, 6, 50].into(), is_weighted: true };
    for is_weighted in [true, false] {
        network.is_weighted = is_weighted;
        for generator in [hubs(), Generator::new()] {
            let table = Table::from_bytes(generator.build(&network.graph()).unwrap()).unwrap();
            [0, 3, 50, 699].into_iter().for_each(|target| network.check(&table, target));
        }
    }
}

#[test]
fn entries_widen_for_a_cost_that_the_sample_misses() {
    let link = |from, weight| Link { from, to: from + 1, weight, toll: 0 };
    let links =
        (0..3000).step_by(2).map(|from| link(from, if from == 0 { 1 << 30 } else { 1 })).collect();
    let network = Network { states: 3000, links, zones: BTreeSet::new(), is_weighted: true };
    assert_eq!(hubs().estimate(&network.graph()).unwrap().cell_width, 4);
    let table = Table::from_bytes(hubs().build(&network.graph()).unwrap()).unwrap();
    assert_eq!(Header::decode(table.as_bytes()).unwrap().cell_width, 8);
    network.check(&table, 1);
}

#[test]
fn very_long_paths_are_walked_one_at_a_time() {
    let mut builder = GraphBuilder::new();
    (0..20_000u64).for_each(|from| builder.add_edge(from, from + 1).unwrap());
    let table = Table::from_bytes(hubs().build(&builder.build().unwrap()).unwrap()).unwrap();
    // Short paths first, so that the long ones come in a large batch.
    let ends = std::iter::repeat_n(1, 200).chain(19_960..20_000);
    let (pairs, mut steps) =
        (Vec::from_iter(ends.clone().map(|end| (State(0), State(end)))), Vec::new());
    table.routes(&pairs, |route| steps.push(route.unwrap().steps())).unwrap();
    assert!(steps.into_iter().eq(ends));
}
