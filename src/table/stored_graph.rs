//! The graph that a table's index stores: its labels and its lists of moves, checked as they are read.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::reversed::Reversed;
use crate::error::{Damage, Result};
use crate::format::Direction;
use crate::format::header::Header;
use crate::format::index::{BAD_LABELS, BAD_LISTS, BAD_MOVE, BAD_SLOT, Index, MoveLists};
use crate::format::index::{RoadIndex, guide_to, require};
use crate::format::layout::Layout;
use crate::format::packed::words;
use crate::label::{self, Label, LabelKind, Labels, Pair, State};
use crate::memory;
use crate::pathfinder::{BATCH_PAIRS, Description, SecondCost, Storage, Successor};
use crate::table_file::{CheckedPart, TableFile};

/// A state with more moves in its list is a centre. Fewer are read faster than they are looked up.
pub(super) const MANY_MOVES: usize = 256;

pub(crate) struct StoredGraph {
    pub file: Arc<TableFile>,
    pub header: Header,
    pub layout: Layout,
    checked_index: CheckedPart,
    /// The outcome of checking the whole index, once that is done.
    index_verdict: OnceLock<Result<(), Damage>>,
    reversed: OnceLock<Reversed>,
}

impl StoredGraph {
    pub(super) fn open(file: Arc<TableFile>) -> Result<Self> {
        let (header, layout) = read_header(file.bytes()).map_err(file.damaged())?;
        let checked_index =
            CheckedPart::new("index", layout.index_parts(), layout.index_checksums.clone());
        let (index_verdict, reversed) = Default::default();
        let graph = Self { file, header, layout, checked_index, index_verdict, reversed };
        // The index of a partial table or a city may be huge, so it is checked as it is read.
        if graph.header.is_whole() && graph.header.version() < 4 {
            graph.index()?;
        } else {
            graph.lazy().check_small_parts().map_err(graph.file.damaged())?;
        }
        Ok(graph)
    }

    pub(super) fn describe(&self, layout: &'static str, cell_bytes: Option<usize>) -> Description {
        let (header, index) = (&self.header, self.unchecked_index());
        let (file, version) = (self.file.clone(), header.version());
        let roads = self.roads();
        let second_cost = |(column, decimals)| SecondCost {
            name: roads.cost_names.text(column).into(),
            decimals,
        };
        Description {
            name: header.puzzle.clone(),
            states: header.states,
            moves: header.moves.into(),
            has_number_labels: header.label_kind == LabelKind::Number,
            move_names: index.names.iter().collect(),
            default_answer: header.default_answer,
            weights: header.weights,
            coverage: header.partial.coverage,
            roots: words(index.roots).map(State).collect(),
            rows_are_targets: header.direction() == Direction::Backward,
            most_steps: header.max_cost().min(u64::from(header.states) - 1) as usize,
            zones: words(roads.zones).map(State).collect(),
            second_costs: words(roads.cost_decimals).enumerate().map(second_cost).collect(),
            storage: Some(Storage { file, version, layout, cell_bytes }),
            batch_pairs: BATCH_PAIRS,
            ..Description::default()
        }
    }

    pub(super) fn find(&self, label: Label) -> Result<Option<State>> {
        let index = self.lazy();
        index.index.labels.find_by(label, |state| index.label(state)).map_err(self.file.damaged())
    }

    pub(super) fn spell(&self, state: State) -> Result<Label<'_>> {
        self.lazy().label(state.index()).map_err(self.file.damaged())
    }

    /// Where rows are of sources, the first call reads all the moves.
    pub(super) fn successors(&self, state: State, moves: &mut Vec<Successor>) -> Result<()> {
        moves.clear();
        if self.header.direction() == Direction::Forward {
            let reversed = self.reversed()?;
            let lists = reversed.lists(self.header.scale());
            memory::reserve(moves, lists.of(state.index()).len())?;
            moves.extend(
                lists
                    .of(state.index())
                    .map(|place| lists.successor(place, reversed.numbers[place])),
            );
            return Ok(());
        }
        let (index, damaged) = (self.lazy(), self.file.damaged());
        let numbers = index.list(state.0).map_err(&damaged)?;
        index.check_moves(numbers.clone()).map_err(&damaged)?;
        memory::reserve(moves, numbers.len())?;
        moves.extend(numbers.map(|number| index.lists().successor(number, number as u32)));
        Ok(())
    }

    /// The first of the cheapest moves of `pair`. It reads the list of whichever end is no centre.
    pub(super) fn move_between(&self, pair: Pair) -> Result<Option<Successor>> {
        let (index, damaged) = (self.lazy(), self.file.damaged());
        let (nearer, owner) = self.header.direction().orient(pair);
        let (mut lists, mut numbers) = (index.lists(), &[][..]);
        let (mut places, mut end) = (index.list(owner.0).map_err(&damaged)?, nearer.0);
        if places.len() > MANY_MOVES {
            let reversed = self.reversed()?;
            (lists, numbers) = (reversed.lists(lists.scale), &reversed.numbers);
            (places, end) = (lists.of(nearer.index()), owner.0);
        } else {
            index.check_moves(places.clone()).map_err(&damaged)?;
        }
        let joining = places.filter(|&place| lists.ends.at(place) == end);
        Ok(joining.min_by_key(|&place| lists.cost(place)).map(|place| {
            let number = numbers.get(place).copied().unwrap_or(place as u32);
            Successor { to: pair.1, ..lists.successor(place, number) }
        }))
    }

    pub(super) fn second_cost(&self, column: usize, number: u32) -> Result<u64> {
        let place = number as usize * self.header.roads.second_costs as usize + column;
        let units = &self.file.bytes()[self.layout.second_costs.clone()].as_chunks().0[place];
        self.check_index_blocks(units)
            .map(|()| u64::from_le_bytes(*units))
            .map_err(self.file.damaged())
    }

    /// Checks every checksum but those of the cells or entries, and the whole index.
    pub(super) fn check_checksums(&self) -> Result<()> {
        let (bytes, layout, damaged) = (self.file.bytes(), &self.layout, self.file.damaged());
        if self.header.version() > 2 {
            let part = layout.all_checksums();
            let damage = Damage::Checksum { part: "list of checksums", offset: part.start as u64 };
            let matches = crc32fast::hash(&bytes[part]) == self.header.checksums_checksum;
            require(matches, damage).map_err(&damaged)?;
        }
        if self.header.version() > 1 {
            self.check_index_blocks(&bytes[layout.index_parts()]).map_err(&damaged)?;
        }
        let labels = self.index()?.labels;
        (0..self.header.roads.second_costs as usize)
            .try_for_each(|column| self.check_sums(column))?;
        // Only readers over a network use the guide.
        let guide = [&layout.guide, &layout.guide_text].map(|part| &bytes[part.clone()]);
        let is_sound = self.header.version() < 4 || guide_to(labels) == guide;
        require(is_sound, Damage::Malformed("its guide does not match its labels")).map_err(damaged)
    }

    /// Checks that no path's sum of a second cost could pass 2^63. A path leaves each state once.
    fn check_sums(&self, column: usize) -> Result<()> {
        let (mut moves, mut sum) = (Vec::new(), 0);
        for state in (0..self.header.states).map(State) {
            self.successors(state, &mut moves)?;
            let larger = |most: u64, step: &Successor| {
                self.second_cost(column, step.number).map(|units| most.max(units))
            };
            sum += u128::from(moves.iter().try_fold(0, larger)?);
        }
        require(sum < 1 << 63, Damage::Malformed("a second cost is too large"))
            .map_err(self.file.damaged())
    }

    #[inline]
    pub(super) fn lazy(&self) -> LazyIndex<'_> {
        let is_lazy = self.index_verdict.get() != Some(&Ok(()));
        LazyIndex { index: self.unchecked_index(), is_lazy, graph: self }
    }

    /// The index, all of it checked. Unless opening did so, the first call reads it through.
    #[inline]
    pub(crate) fn index(&self) -> Result<Index<'_>> {
        let verdict = self.index_verdict.get_or_init(|| self.check_index());
        verdict.map(|()| self.unchecked_index()).map_err(self.file.damaged())
    }

    /// The first call builds them.
    pub(super) fn reversed(&self) -> Result<&Reversed> {
        if let Some(built) = self.reversed.get() {
            return Ok(built);
        }
        let built = Reversed::of(&self.index()?)?;
        Ok(self.reversed.get_or_init(|| built))
    }

    #[inline]
    fn unchecked_index(&self) -> Index<'_> {
        Index::new(self.file.bytes(), &self.header, &self.layout)
    }

    #[inline]
    pub(super) fn roads(&self) -> RoadIndex<'_> {
        RoadIndex::new(self.file.bytes(), &self.layout)
    }

    fn check_index(&self) -> Result<(), Damage> {
        let (index, part) = (self.unchecked_index(), self.layout.index());
        let damage = Damage::Checksum { part: "index", offset: part.start as u64 };
        require(crc32fast::hash(&self.file.bytes()[part]) == self.header.index_checksum, damage)?;
        index.check_small_parts()?;
        index.check(&self.header).and_then(|()| self.roads().check(&self.header))
    }

    /// Checks the blocks of the index that `bytes`, which are part of it, lie in.
    #[inline]
    fn check_index_blocks(&self, bytes: &[u8]) -> Result<(), Damage> {
        self.checked_index.check(self.file.bytes(), bytes)
    }
}

/// Checks the header, the length and the padding of `file`.
fn read_header(file: &[u8]) -> Result<(Header, Layout), Damage> {
    let header = Header::decode(file)?;
    let layout = Layout::new(&header);
    let (expected, found) = (layout.file_bytes(), file.len() as u64);
    require(found >= expected, Damage::Truncated { expected, found })?;
    require(found == expected, Damage::Extended { expected, found })?;
    let padding = file[layout.padding.clone()].iter().fold(0, |bits, byte| bits | byte);
    require(padding == 0, Damage::Malformed("its padding is not zero"))?;
    Ok((header, layout))
}

impl MoveLists<'_> {
    /// The move at `place`, where these lists are of outgoing moves.
    #[inline]
    fn successor(&self, place: usize, number: u32) -> Successor {
        let (to, name) = (State(self.ends.at(place)), self.names.at(place));
        Successor { to, name, cost: self.cost(place), number }
    }
}

/// A move in the list of a state.
#[derive(Clone, Copy)]
pub(super) struct ListedMove {
    /// The state at its other end.
    pub end: u32,
    pub name: u32,
    pub cost: u64,
}

/// An index that is checked as it is read. States and moves passed to it are in range, and so are
/// those that it gives.
#[derive(Clone, Copy)]
pub(super) struct LazyIndex<'a> {
    index: Index<'a>,
    /// False once the whole index is checked.
    is_lazy: bool,
    graph: &'a StoredGraph,
}

impl<'a> LazyIndex<'a> {
    /// Checks all that a `Description` has, as opening does.
    fn check_small_parts(&self) -> Result<(), Damage> {
        let Layout { roots, name_bounds, name_text, cost_text, .. } = &self.graph.layout;
        for part in [roots.clone(), name_bounds.clone(), name_text.start..cost_text.end] {
            self.check(&self.graph.file.bytes()[part])?;
        }
        self.index.check_small_parts()?;
        self.graph.roads().check_small_parts(&self.graph.header)
    }

    /// Checks the blocks that `bytes`, which are part of the index, lie in.
    #[inline(always)]
    pub(super) fn check(&self, bytes: &[u8]) -> Result<(), Damage> {
        if self.is_lazy { self.graph.check_index_blocks(bytes) } else { Ok(()) }
    }

    pub(super) fn label(&self, state: usize) -> Result<Label<'a>, Damage> {
        match self.index.labels {
            _ if !self.is_lazy => {}
            Labels::Numbers(numbers) => self.graph.check_index_blocks(&numbers[state])?,
            Labels::Texts(texts) => {
                self.graph.check_index_blocks(texts.bounds[state..state + 2].as_flattened())?;
                let text = texts.joined.get(texts.span(state)).ok_or(BAD_LABELS)?;
                self.graph.check_index_blocks(text)?;
                require(label::flaw(texts.text(state)).is_none(), BAD_LABELS)?;
            }
        }
        Ok(self.index.labels.at(state))
    }

    /// The numbers of the moves in the list of `state`.
    #[inline(always)]
    pub(super) fn list(&self, state: u32) -> Result<Range<usize>, Damage> {
        let (lists, state) = (&self.index.lists, state as usize);
        let moves = lists.of(state);
        if self.is_lazy {
            self.graph.check_index_blocks(lists.first[state..state + 2].as_flattened())?;
            require(moves.start <= moves.end && moves.end <= lists.ends.len(), BAD_LISTS)?;
        }
        Ok(moves)
    }

    #[inline(always)]
    pub(super) fn listed(&self, number: usize) -> Result<ListedMove, Damage> {
        let Index { lists, labels, names, .. } = &self.index;
        let (end, name) = (lists.ends.at(number), lists.names.at(number));
        if self.is_lazy {
            self.graph.check_index_blocks(lists.ends.bytes(number))?;
            self.graph.check_index_blocks(lists.names.bytes(number))?;
            if let Some(weight) = lists.weights.get(number) {
                self.graph.check_index_blocks(weight)?;
            }
            require(
                (end as usize) < labels.len() && (name as usize) < names.len().max(1),
                BAD_MOVE,
            )?;
        }
        Ok(ListedMove { end, name, cost: lists.cost(number) })
    }

    /// The move that a cell of `state` names by its `slot`.
    #[inline(always)]
    pub(super) fn in_slot(&self, state: u32, slot: u64) -> Result<ListedMove, Damage> {
        let slot = usize::try_from(slot).unwrap_or(usize::MAX);
        self.listed(self.list(state)?.nth(slot).ok_or(BAD_SLOT)?)
    }

    #[inline(always)]
    pub(super) fn check_moves(&self, mut numbers: Range<usize>) -> Result<(), Damage> {
        if self.is_lazy {
            numbers.try_for_each(|number| self.listed(number).map(drop))
        } else {
            Ok(())
        }
    }

    /// All the moves, of which only those that have been checked may be read.
    #[inline(always)]
    pub(super) fn lists(&self) -> MoveLists<'a> {
        self.index.lists
    }

    /// The place of an incoming move in the move order of the state that it leaves.
    pub(super) fn rank(&self, number: usize) -> Result<u32, Damage> {
        self.check(self.index.ranks.bytes(number)).map(|()| self.index.ranks.at(number))
    }
}
