//! A table that has two lists of hubs for each state. A pair's cost is the least sum over the hubs
//! that the source's list out and the target's list in share.

use super::counter;
use super::hub_lists::StoredLists;
use super::hub_walk::walk;
use super::rooted::{NearerMovesCache, Position, RootedTable};
use super::stored_graph::StoredGraph;
use crate::error::{Damage, Result};
use crate::format::Direction;
use crate::format::hubs::{EntryPacking, for_entry_width, prefetch_list};
use crate::format::index::{BAD_HUBS, require};
use crate::label::{Label, Labels, Pair, State};
use crate::memory;
use crate::pathfinder::{BATCH_PAIRS, Columns, Description, Neighbour, Pathfinder, Successor};
use crate::pathfinder::{Share, look_up_rows, walk_to_neighbours};
use crate::route::{NO_COST, NO_PATH, Routes, ShortestPaths};
use crate::simd::Isa;
use crate::table_file::CheckedPart;

const IMPOSSIBLE_COST: Damage = Damage::Malformed("its hub lists give an impossible distance");
/// Paths that are walked together: enough to overlap their waits, and few enough for the L1 cache.
const WALKED_AT_ONCE: usize = 64;
/// Rows that share one pass over the columns' lists, a vector lane for each.
const LANES: usize = 16;
/// Columns whose lanes are turned into rows together. Stored whole, the lanes stay in vector registers.
const TILE_COLUMNS: usize = 64;
/// Clearing a place for each hub takes as long as looking up one pair for this many hubs.
const HUBS_PER_PAIR: usize = 512;
/// How many columns ahead lists are fetched.
const COLUMNS_AHEAD: usize = 4;
/// The cost of a hub that a list lacks. No sum with it is a cost, and none overflows.
const UNLISTED: u64 = 1 << 62;

pub(super) struct HubTable {
    graph: StoredGraph,
    description: Description,
    checked: CheckedPart,
    centres: NearerMovesCache,
    isa: Isa,
}

impl HubTable {
    pub(super) fn new(graph: StoredGraph) -> Self {
        let (entries, checksums) = (graph.layout.entries.clone(), graph.layout.checksums.clone());
        let checked = CheckedPart::new("block of hub lists", entries, checksums);
        let (description, centres) = (graph.describe("hubs", None), NearerMovesCache::default());
        Self { graph, description, checked, centres, isa: Isa::best() }
    }

    #[inline]
    fn lists(&self) -> StoredLists<'_> {
        StoredLists::new(&self.graph, &self.checked, self.isa)
    }

    /// Fills `costs` with those of the `pairs` that are given by their places.
    #[inline(always)]
    fn look_up(
        &self,
        pairs: impl Fn(usize) -> (u32, u32),
        costs: &mut [u64],
    ) -> Result<(), Damage> {
        let (stored, mut lists) = (self.lists(), Vec::with_capacity(costs.len().min(BATCH_PAIRS)));
        for (first, costs) in (0..).step_by(BATCH_PAIRS).zip(costs.chunks_mut(BATCH_PAIRS)) {
            lists.clear();
            for (source, target) in (first..first + costs.len()).map(&pairs) {
                lists.push([
                    stored.of(Direction::Forward, source)?,
                    stored.of(Direction::Backward, target)?,
                ]);
            }
            stored.packing.least_sums(self.isa, &lists, costs);
            let is_at_rest =
                |place: usize| matches!(pairs(first + place), (source, target) if source == target);
            self.settle(costs, is_at_rest)?;
        }
        Ok(())
    }

    /// Gives a state the cost 0 to itself, which a zone's lists do not, and refuses what no graph has.
    #[inline(always)]
    fn settle(&self, costs: &mut [u64], is_at_rest: impl Fn(usize) -> bool) -> Result<(), Damage> {
        let (max_cost, mut are_possible) = (self.graph.header.max_cost(), true);
        for (place, cost) in costs.iter_mut().enumerate() {
            are_possible &= is_at_rest(place) | (1..=max_cost).contains(cost) | (*cost == NO_COST);
            *cost = if is_at_rest(place) { 0 } else { *cost };
        }
        require(are_possible, IMPOSSIBLE_COST)
    }

    /// Fills the rows of up to `LANES` roots, in one pass over the lists of the `columns`.
    ///
    /// `places` is by hub, and is all zeros before and after.
    fn read_rows(
        &self,
        (direction, roots, columns): (Direction, &[State], &Columns),
        places: &mut [u32],
        costs: &mut [u64],
    ) -> Result<(), Damage> {
        let (lists, lanes) = (self.lists(), if roots.len() == 1 { 1 } else { LANES });
        // By place: a hub, and its cost in the list of each root. Place 0 stands for all other hubs.
        let (mut hubs, mut of_roots) = (vec![0], vec![UNLISTED; lanes]);
        for (lane, root) in roots.iter().enumerate() {
            for entry in lists.of(direction, root.0)?.chunks_exact(lists.packing.bytes) {
                let (hub, cost) = for_entry_width!(lists.packing, WIDTH => {
                    lists.packing.unpack::<WIDTH>(&entry.as_chunks().0[0])
                });
                let place = &mut places[hub as usize];
                if *place == 0 {
                    *place = hubs.len() as u32;
                    hubs.push(hub);
                    of_roots.resize(hubs.len() * lanes, UNLISTED);
                }
                of_roots[*place as usize * lanes + lane] = cost.min(UNLISTED);
            }
        }
        let (count, mut tile) = (columns.len(), vec![0; TILE_COLUMNS * lanes]);
        let mut column_lists = Vec::with_capacity(TILE_COLUMNS);
        for first in (0..count).step_by(TILE_COLUMNS) {
            column_lists.clear();
            for column in first..count.min(first + TILE_COLUMNS) {
                column_lists.push(lists.of(direction.reversed(), columns.at(column).0)?);
            }
            let spread = SpreadLists { packing: lists.packing, places, costs: &of_roots };
            for_entry_width!(lists.packing, WIDTH => match lanes {
                1 => spread.least_sums::<WIDTH, 1>(&column_lists, &mut tile),
                _ => self.isa.run_wide(
                    #[inline(always)]
                    || spread.least_sums::<WIDTH, LANES>(&column_lists, &mut tile),
                ),
            });
            for (lane, row) in costs.chunks_mut(count).enumerate() {
                for (cost, found) in row[first..].iter_mut().zip(tile.chunks_exact(lanes)) {
                    *cost = if found[lane] < UNLISTED { found[lane] } else { NO_COST };
                }
            }
        }
        hubs.into_iter().for_each(|hub| places[hub as usize] = 0);
        let mut rows = roots.iter().zip(costs.chunks_mut(count));
        rows.try_for_each(|(&root, costs)| self.settle(costs, |column| columns.at(column) == root))
    }

    /// Checks that the lists of `state` ascend, and hold only what an entry may.
    fn check_lists<const WIDTH: usize>(
        &self,
        lists: &StoredLists,
        state: u32,
    ) -> Result<(), Damage> {
        let hubs = self.graph.header.states + self.graph.header.roads.zones;
        for direction in [Direction::Forward, Direction::Backward] {
            let mut least_hub = 0;
            for entry in lists.of(direction, state)?.as_chunks::<WIDTH>().0 {
                let (hub, cost) = lists.packing.unpack(entry);
                require(
                    (least_hub..hubs).contains(&hub) && lists.packing.pack(hub, cost) == *entry,
                    BAD_HUBS,
                )?;
                least_hub = hub + 1;
            }
        }
        Ok(())
    }
}

/// The lists of some roots, arranged so that the cost of any hub in all of them is one read.
struct SpreadLists<'a> {
    packing: EntryPacking,
    /// By hub: its place in `costs`, where it has a lane for each root.
    places: &'a [u32],
    costs: &'a [u64],
}

impl SpreadLists<'_> {
    /// Fills `sums` with the least sum of each of `lists` with each root's.
    #[inline(always)]
    fn least_sums<const WIDTH: usize, const ROOTS: usize>(
        &self,
        lists: &[&[u8]],
        sums: &mut [u64],
    ) {
        let packing = EntryPacking { bytes: WIDTH, ..self.packing };
        let of_roots = self.costs.as_chunks::<ROOTS>().0;
        for (at, (list, found)) in lists.iter().zip(sums.as_chunks_mut().0).enumerate() {
            lists.get(at + COLUMNS_AHEAD).inspect(|ahead| prefetch_list(ahead));
            let mut least = [UNLISTED; ROOTS];
            for entry in list.as_chunks().0 {
                let (hub, cost) = packing.unpack::<WIDTH>(entry);
                let of_roots = &of_roots[self.places[hub as usize] as usize];
                for (least, of_root) in least.iter_mut().zip(of_roots) {
                    *least = (of_root + cost.min(UNLISTED)).min(*least);
                }
            }
            *found = least;
        }
    }
}

/// A row is that of a target, as in a whole table of weighted cells.
impl RootedTable for HubTable {
    fn graph(&self) -> &StoredGraph {
        &self.graph
    }

    fn centres(&self) -> &NearerMovesCache {
        &self.centres
    }

    fn positions(&self, pairs: &[Pair]) -> Result<Vec<Position>> {
        Ok(pairs
            .iter()
            .map(|(source, target)| Position { row: target.0, column: source.0 })
            .collect())
    }

    fn costs_at(&self, positions: &[Position], costs: &mut [u64]) -> Result<(), Damage> {
        self.look_up(|place| (positions[place].column, positions[place].row), costs)
    }
}

#[allow(private_interfaces)]
impl Pathfinder for HubTable {
    fn description(&self) -> &Description {
        &self.description
    }

    fn find(&self, label: Label) -> Result<Option<State>> {
        self.graph.find(label)
    }

    fn spell<'a>(&'a self, state: State, _: &'a mut String) -> Result<Label<'a>> {
        self.graph.spell(state)
    }

    fn successors(&self, state: State, moves: &mut Vec<Successor>) -> Result<()> {
        self.graph.successors(state, moves)
    }

    fn costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        let pair = |place: usize| (pairs[place].0.0, pairs[place].1.0);
        self.look_up(pair, &mut costs[..pairs.len()]).map_err(self.graph.file.damaged())
    }

    fn stored_labels(&self) -> Result<Option<Labels<'_>>> {
        Ok(Some(self.graph.index()?.labels))
    }

    fn move_between(&self, pair: Pair, _: &mut Vec<Successor>) -> Result<Option<Successor>> {
        self.graph.move_between(pair)
    }

    fn second_cost(&self, column: usize, number: u32) -> Result<u64> {
        self.graph.second_cost(column, number)
    }

    fn check_checksums(&self, share: Share) -> Result<()> {
        share.of(1).try_for_each(|_| self.graph.check_checksums())?;
        let (lists, mut states) = (self.lists(), share.of(self.description.states as usize));
        let check = |state| for_entry_width!(lists.packing, WIDTH => self.check_lists::<WIDTH>(&lists, state as u32));
        states.try_for_each(check).map_err(self.graph.file.damaged())
    }

    fn find_routes(&self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        let pairs = &pairs[..pairs.len().min(routes.likely_to_fit()).min(WALKED_AT_ONCE)];
        let mut costs = vec![0; pairs.len()];
        self.costs(pairs, &mut costs)?;
        let (paths, moves) =
            (walk(self, self.lists(), pairs, &costs, usize::MAX)?, self.graph.lazy().lists());
        routes.clear();
        for ((source, _), (cost, numbers)) in pairs.iter().zip(costs.into_iter().zip(paths)) {
            let (states, names) =
                routes.push(if cost == NO_COST { NO_PATH } else { numbers.len() as u32 })?;
            let Some((first, later)) = states.split_first_mut() else { continue };
            *first = source.0;
            for ((state, name), number) in later.iter_mut().zip(names).zip(numbers) {
                (*state, *name) = (moves.ends.at(number as usize), moves.names.at(number as usize));
            }
        }
        Ok(())
    }

    fn quick_neighbour(&self) -> Option<Neighbour> {
        Some(Neighbour::Next)
    }

    fn find_neighbours(
        &self,
        pairs: &[Pair],
        wanted: Neighbour,
        costs: &mut [u64],
        states: &mut [u32],
    ) -> Result<()> {
        if wanted != Neighbour::Next {
            return walk_to_neighbours(self, pairs, wanted, costs, states);
        }
        self.costs(pairs, costs)?;
        let ends = self.graph.lazy().lists().ends;
        let batches = pairs.chunks(WALKED_AT_ONCE).zip(costs.chunks(WALKED_AT_ONCE));
        for ((pairs, costs), states) in batches.zip(states.chunks_mut(WALKED_AT_ONCE)) {
            for (state, numbers) in
                states.iter_mut().zip(walk(self, self.lists(), pairs, costs, 1)?)
            {
                *state = numbers.first().map_or(0, |&number| ends.at(number as usize));
            }
        }
        Ok(())
    }

    fn find_all_paths(&self, pair: Pair, paths: &mut ShortestPaths) -> Result<()> {
        counter::find_all_paths(self, pair, paths)
    }

    fn find_counts(&self, pairs: &[Pair], counts: &mut [u64]) -> Result<()> {
        counter::find_counts(self, pairs, counts)
    }

    fn find_rows(
        &self,
        direction: Direction,
        roots: &[State],
        columns: &Columns,
        costs: &mut [u64],
    ) -> Result<()> {
        let packing = self.graph.header.entry_packing();
        let hubs = 1 << packing.hub_bits;
        if roots.len() * columns.len() <= hubs / HUBS_PER_PAIR {
            return look_up_rows(self, direction, roots, columns, costs);
        }
        let places = &mut memory::filled(hubs, 0)?;
        for (roots, costs) in roots.chunks(LANES).zip(costs.chunks_mut(LANES * columns.len())) {
            let read = self.read_rows((direction, roots, columns), places, costs);
            read.map_err(self.graph.file.damaged())?;
        }
        Ok(())
    }
}
