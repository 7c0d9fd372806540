//! A puzzle's table: each state's distance to solved, from which the moves follow.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::bulk::{BulkMoves, Distances, Walk};
use super::format::{Extent, Model, VERSION};
use super::position::{Points, recolouring, then, then_into};
use super::scramble::Vocabulary;
use super::transitions::RowShape;
use crate::error::{Damage, Result};
use crate::format::header::DefaultAnswer;
use crate::format::{Coverage, Direction};
use crate::label::{Label, Pair, State};
use crate::pathfinder::{
    BATCH_PAIRS, BROKEN_PATH, Columns, Description, Pathfinder, Share, Storage,
};
use crate::pathfinder::{Successor, look_up_rows};
use crate::route::{NO_COST, NO_PATH, Routes};
use crate::table_file::{CheckedBlocks, TableFile};

const NO_STATE: Damage = Damage::Malformed("its index does not have a position that it should");
/// Entries in the tables of moves, which bounds them to about 130 MB.
const MAX_TRANSITION_ENTRIES: u64 = 1 << 24;
/// Numbering one position takes about as long as making this many of those entries.
const ENTRIES_PER_RANK: u64 = 16;

pub(crate) struct PuzzleTable {
    description: Description,
    file: Arc<TableFile>,
    extent: Extent,
    checked: CheckedBlocks,
    model: Model,
    solved: State,
    /// That of the tables of moves, if they are small enough to make.
    shape: Option<RowShape>,
    /// The positions that have been numbered one by one.
    ranks: AtomicU64,
    /// Made once those positions have taken as long as making it does.
    bulk: OnceLock<Option<BulkMoves>>,
}

impl PuzzleTable {
    pub(crate) fn open(file: Arc<TableFile>) -> Result<Self> {
        let (model, extent, checked) = Model::decode(file.bytes()).map_err(file.damaged())?;
        let solved = model.index.rank(&model.pieces.solved, &mut model.index.scratch());
        let solved = State(solved.ok_or(NO_STATE).map_err(file.damaged())? as u32);
        let (states, moves) = (model.index.span(..), &model.solution_moves.names);
        let storage =
            Storage { file: file.clone(), version: VERSION, layout: "distances", cell_bytes: None };
        let description = Description {
            name: model.name.clone(),
            states: states as u32,
            moves: states * moves.len() as u64,
            move_names: moves.iter().collect(),
            default_answer: DefaultAnswer::Moves,
            coverage: Coverage::Targets,
            roots: vec![solved],
            rows_are_targets: true,
            most_steps: (1 << extent.cell_bits) - 1,
            goal: Some(solved),
            storage: Some(storage),
            batch_pairs: BATCH_PAIRS,
            ..Description::default()
        };
        let shape = RowShape::of(&model.index, moves.len());
        let shape = shape.filter(|shape| shape.entries <= MAX_TRANSITION_ENTRIES);
        let (ranks, bulk) = (0.into(), OnceLock::new());
        Ok(Self { description, file, extent, checked, model, solved, shape, ranks, bulk })
    }

    #[inline]
    fn bulk(&self) -> Option<&BulkMoves> {
        self.bulk.get()?.as_ref()
    }

    /// The state of `position`, if it can be reached.
    fn rank(&self, position: &[u16], scratch: &mut [u16]) -> Option<State> {
        if let (Some(shape), None) = (self.shape, self.bulk.get())
            && self.ranks.fetch_add(1, Relaxed) * ENTRIES_PER_RANK > shape.entries
        {
            self.bulk.get_or_init(|| BulkMoves::new(&self.model, shape));
        }
        self.model.index.rank(position, scratch).map(|state| State(state as u32))
    }

    fn position(&self, state: State) -> Points {
        self.model.index.unrank(state.0.into())
    }

    /// The state that each move leads to, in move order, from the move `first` on.
    fn after(&self, state: State, first: usize) -> impl Iterator<Item = Result<State>> {
        let moves = &self.model.solution_moves.permutations;
        let start =
            self.bulk().map(|bulk| (bulk.transitions.split(state.0.into()), &bulk.transitions));
        let position = if start.is_none() { self.position(state) } else { Vec::new() };
        let (mut moved, mut scratch) = (position.clone(), position.repeat(2));
        (first..moves.len()).map(move |number| match start {
            Some((at, transitions)) => Ok(State(transitions.join(transitions.after(at, number)))),
            None => {
                then_into(&position, &moves[number], &mut moved);
                self.rank(&moved, &mut scratch).ok_or(NO_STATE).map_err(self.file.damaged())
            }
        })
    }

    /// `state`, or the solved one if it is solved in another orientation.
    #[inline]
    fn merged(&self, state: State) -> Result<State> {
        let is_goal = self.model.goals > 1 && self.cells().distance(state)? == 0;
        Ok(if is_goal { self.solved } else { state })
    }

    /// The state whose way to solved is that of `pair`, unless it has no path.
    #[inline]
    fn start(&self, pair @ (source, target): Pair) -> Result<Option<State>> {
        if target == self.solved && source != State::UNREACHABLE {
            return Ok(Some(source));
        } else if self.count_held(&[pair]) == 0 {
            return Err((self as &dyn Pathfinder).not_held(pair));
        } else if source == State::UNREACHABLE || target == State::UNREACHABLE {
            return Ok(None);
        }
        let colours = recolouring(&self.position(target), &self.model.pieces.solved);
        let start = colours.and_then(|colours| {
            self.rank(&then(&colours, &self.position(source)), &mut self.model.index.scratch())
        });
        start.ok_or(NO_STATE).map(Some).map_err(self.file.damaged())
    }

    fn state_of(&self, text: &str) -> Result<State> {
        let Model { pieces, scramble_moves, recolourings, index, .. } = &self.model;
        let position = if pieces.is_position(text) {
            pieces.parse(text)?
        } else if let Some(state) = self.bulk().and_then(|bulk| bulk.scrambled(self.solved, text)) {
            return self.merged(state);
        } else if text.eq_ignore_ascii_case("solved") {
            return Ok(self.solved);
        } else {
            let permutation = |at: usize| Ok(&scramble_moves.permutations[at][..]);
            let (points, names) = (index.points, &scramble_moves.names);
            then(
                &pieces.solved,
                &Vocabulary { points, names, permutation: &permutation }.parse(text)?,
            )
        };
        let (mut recoloured, mut scratch) = (position.clone(), index.scratch());
        let state = recolourings.iter().find_map(|colours| {
            // A forged table's pieces may have any colours.
            let colour = |&old: &u16| colours.get(usize::from(old)).copied().unwrap_or(old);
            recoloured.iter_mut().zip(&position).for_each(|(new, old)| *new = colour(old));
            self.rank(&recoloured, &mut scratch)
        });
        state.map_or(Ok(State::UNREACHABLE), |state| self.merged(state))
    }

    /// Fills the places of `routes` that come after each of `walks` starts.
    fn walk(&self, walks: &[Walk], routes: &mut Routes) -> Result<()> {
        let (cells, broken) = (self.cells(), || self.file.damaged()(BROKEN_PATH));
        let mut walks = walks.iter();
        while let (None, Some(walk)) = (self.bulk(), walks.as_slice().first()) {
            for (place, left) in (walk.place as usize..).zip((0..walk.left).rev()) {
                let mut moves = (0..).zip(self.after(State(routes.states[place]), 0));
                (routes.names[place], routes.states[place + 1]) = loop {
                    let (number, to) = moves.next().ok_or_else(broken)?;
                    let to = to?;
                    if cells.distance(to)? == left {
                        break (number, to.0);
                    }
                };
            }
            walks.next();
        }
        let Some(bulk) = self.bulk() else { return Ok(()) };
        let moves = self.model.solution_moves.names.len();
        if bulk.walk(walks.as_slice(), moves, cells, routes)? { Ok(()) } else { Err(broken()) }
    }

    #[inline]
    fn cells(&self) -> Distances<'_> {
        Distances::new(&self.file, &self.extent, &self.checked)
    }
}

#[allow(private_interfaces)]
impl Pathfinder for PuzzleTable {
    fn description(&self) -> &Description {
        &self.description
    }

    fn find(&self, label: Label) -> Result<Option<State>> {
        match label {
            Label::Text(text) => self.state_of(text.trim()),
            Label::Number(number) => self.state_of(&number.to_string()),
        }
        .map(Some)
    }

    fn spell<'a>(&'a self, state: State, buffer: &'a mut String) -> Result<Label<'a>> {
        if state == State::UNREACHABLE {
            return Ok(Label::Text("unreachable"));
        }
        buffer.clear();
        self.model.pieces.spell(&self.position(state), buffer);
        Ok(Label::Text(buffer))
    }

    fn successors(&self, state: State, moves: &mut Vec<Successor>) -> Result<()> {
        moves.clear();
        if state != State::UNREACHABLE {
            for (name, to) in (0..).zip(self.after(state, 0)) {
                moves.push(Successor { to: self.merged(to?)?, name, cost: 1, number: name });
            }
        }
        Ok(())
    }

    fn costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        let cells = self.cells();
        pairs.iter().zip(costs).try_for_each(|(&pair, cost)| {
            let distance = self.start(pair)?.map(|start| cells.distance(start)).transpose()?;
            *cost = distance.map_or(NO_COST, u64::from);
            Ok(())
        })
    }

    fn check_checksums(&self, share: Share) -> Result<()> {
        share.of(self.extent.blocks()).try_for_each(|block| self.cells().check(block))
    }

    fn count_held(&self, pairs: &[Pair]) -> usize {
        let is_held = |&&(source, target): &&Pair| match (
            source == State::UNREACHABLE,
            target == State::UNREACHABLE,
        ) {
            (false, false) => target == self.solved || self.model.any_target,
            (is_source, is_target) => is_source != is_target,
        };
        pairs.iter().take_while(is_held).count()
    }

    fn find_routes(&self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        let (cells, mut walks, mut ends) = (self.cells(), Vec::new(), Vec::new());
        routes.clear();
        for &pair in pairs.iter().take(BATCH_PAIRS) {
            let Some(start) = self.start(pair)? else {
                routes.push(NO_PATH)?;
                continue;
            };
            let (place, left) = (routes.used as u32, cells.distance(start)?);
            routes.push(left)?.0[0] = start.0;
            walks.push(Walk { place, left });
            ends.push(pair);
            if routes.used >= Routes::FULL {
                break;
            }
        }
        self.walk(&walks, routes)?;
        for (walk, (source, target)) in walks.into_iter().zip(ends) {
            let (first, last) = (walk.place as usize, (walk.place + walk.left) as usize);
            if self.merged(State(routes.states[last]))? != self.solved {
                return Err(self.file.damaged()(BROKEN_PATH));
            } else if target != self.solved {
                // The same moves lead from the source itself to the target.
                routes.states[first] = source.0;
                for place in first..last {
                    let mut to =
                        self.after(State(routes.states[place]), routes.names[place] as usize);
                    routes.states[place + 1] = to.next().expect("it is a move's number")?.0;
                }
            }
            routes.states[last] = target.0;
        }
        Ok(())
    }

    fn find_rows(
        &self,
        direction: Direction,
        roots: &[State],
        columns: &Columns,
        costs: &mut [u64],
    ) -> Result<()> {
        match columns {
            Columns::Range(states)
                if direction == Direction::Backward && roots == [self.solved] =>
            {
                let cells = self.cells();
                states.clone().zip(costs).try_for_each(|(state, cost)| {
                    cells.distance(State(state)).map(|distance| *cost = distance.into())
                })
            }
            _ => look_up_rows(self, direction, roots, columns, costs),
        }
    }
}
