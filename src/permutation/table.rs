//! A puzzle's table: each state's distance to solved, from which the moves follow.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::format::{CHECKED_BYTES, Extent, Model, VERSION};
use super::position::{Points, recolouring, then, then_into};
use super::scramble::Vocabulary;
use super::transitions::{RowShape, Transitions};
use crate::error::{Damage, Result};
use crate::format::header::DefaultAnswer;
use crate::format::{Coverage, Direction};
use crate::label::{Label, Pair, State};
use crate::pathfinder::{BATCH_PAIRS, BROKEN_PATH, Columns, Description, Pathfinder, Storage};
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

/// Moves on states' numbers.
struct BulkMoves {
    transitions: Transitions,
    /// The moves of solutions by `packed` name. Empty if a name of several words may start with one.
    numbers: HashMap<u64, usize>,
}

impl PuzzleTable {
    pub(crate) fn open(file: Arc<TableFile>) -> Result<Self> {
        let (model, extent) = Model::decode(file.bytes()).map_err(file.damaged())?;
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
        let (checked, ranks, bulk) =
            (CheckedBlocks::new(extent.blocks()), 0.into(), OnceLock::new());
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

    /// Calls `visit` with the number of each move and the state that it leads to, until it breaks.
    #[inline(always)]
    fn each_move<T>(
        &self,
        state: State,
        mut visit: impl FnMut(usize, State) -> Result<ControlFlow<T>>,
    ) -> Result<Option<T>> {
        let moves = &self.model.solution_moves.permutations;
        if let Some(BulkMoves { transitions, .. }) = self.bulk() {
            let at = transitions.split(state.0.into());
            for number in 0..moves.len() {
                let to = State(transitions.join(transitions.after(at, number)));
                if let ControlFlow::Break(found) = visit(number, to)? {
                    return Ok(Some(found));
                }
            }
            return Ok(None);
        }
        let position = self.position(state);
        let (mut moved, mut scratch) = (position.clone(), self.model.index.scratch());
        for (number, permutation) in moves.iter().enumerate() {
            then_into(&position, permutation, &mut moved);
            let to =
                self.rank(&moved, &mut scratch).ok_or(NO_STATE).map_err(self.file.damaged())?;
            if let ControlFlow::Break(found) = visit(number, to)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn check(&self, block: usize) -> Result<()> {
        if self.checked.has(block) { Ok(()) } else { self.check_now(block) }
    }

    #[cold]
    fn check_now(&self, block: usize) -> Result<()> {
        let (file, bytes) = (self.file.bytes(), self.extent.block(block));
        if self.checked.check(block, &file[bytes.clone()], self.extent.checksums(file)) {
            return Ok(());
        }
        let offset = bytes.start as u64;
        Err(self.file.damaged()(Damage::Checksum { part: "block of cells", offset }))
    }

    /// The distance from `state` to solved, in `file`, which is the table's bytes.
    #[inline(always)]
    fn distance(&self, file: &[u8], state: State) -> Result<u32> {
        let Extent { checksums, cells, cell_bits } = &self.extent;
        let first = u64::from(state.0) * u64::from(*cell_bits);
        let end = cells.start + (first + u64::from(*cell_bits)).div_ceil(8) as usize;
        let start = cells.start + (first / 8) as usize;
        self.check((start - checksums.end) / CHECKED_BYTES)?;
        self.check((end - 1 - checksums.end) / CHECKED_BYTES)?;
        // The word ends with the cell, since the file may.
        let word = u32::from_le_bytes(*file[..end].last_chunk().expect("a header comes first"));
        Ok(word >> (8 * (4 - (end - start)) + (first % 8) as usize) & ((1 << cell_bits) - 1))
    }

    /// `state`, or the solved one if it is solved in another orientation.
    #[inline]
    fn merged(&self, state: State) -> Result<State> {
        let is_goal = self.model.goals > 1 && self.distance(self.file.bytes(), state)? == 0;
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

    /// Fills a route's `states` and `names` with the first shortest way from `start` to solved.
    fn walk(&self, start: State, states: &mut [u32], names: &mut [u32]) -> Result<()> {
        let (file, mut state, steps) = (self.file.bytes(), start, states.len() - 1);
        for step in 0..steps {
            let nearer = self.each_move(state, |number, to| {
                let is_nearer = self.distance(file, to)? as usize == steps - step - 1;
                Ok(if is_nearer {
                    ControlFlow::Break((number, to))
                } else {
                    ControlFlow::Continue(())
                })
            })?;
            let (number, to) = nearer.ok_or(BROKEN_PATH).map_err(self.file.damaged())?;
            (states[step], names[step], state) = (state.0, number as u32, to);
        }
        states[steps] = self.solved.0;
        if self.merged(state)? == self.solved {
            Ok(())
        } else {
            Err(self.file.damaged()(BROKEN_PATH))
        }
    }

    /// Replaces `states` with those that the moves of `names` lead through from `source`.
    fn replay(&self, source: State, states: &mut [u32], names: &[u32]) -> Result<()> {
        states[0] = source.0;
        for step in 1..states.len() {
            let moves = &self.model.solution_moves.permutations;
            let (from, number) = (State(states[step - 1]), names[step - 1] as usize);
            states[step] = match self.bulk() {
                Some(BulkMoves { transitions, .. }) => {
                    transitions.join(transitions.after(transitions.split(from.0.into()), number))
                }
                None => {
                    let moved = then(&self.position(from), &moves[number]);
                    let to = self.rank(&moved, &mut self.model.index.scratch());
                    to.ok_or(NO_STATE).map_err(self.file.damaged())?.0
                }
            };
        }
        Ok(())
    }
}

impl BulkMoves {
    fn new(model: &Model, shape: RowShape) -> Option<Self> {
        let Model { index, pieces, scramble_moves, solution_moves, .. } = model;
        let transitions =
            Transitions::new(index, &pieces.solved, &solution_moves.permutations, shape)?;
        let names = solution_moves.names.iter().enumerate();
        let mut numbers = HashMap::new();
        if !scramble_moves.names.iter().any(|name| name.contains(' ')) {
            numbers.extend(names.filter_map(|(at, name)| Some((packed(name.as_bytes())?, at))));
        }
        Some(Self { transitions, numbers })
    }

    /// Where `text` leads from `solved`, if it is only moves of solutions with a space between.
    #[inline]
    fn scrambled(&self, solved: State, text: &str) -> Option<State> {
        let mut at = self.transitions.split(solved.0.into());
        for word in text.as_bytes().split(|&byte| byte == b' ') {
            at = self.transitions.after(at, *self.numbers.get(&packed(word)?)?);
        }
        (text.len() <= crate::limits::MAX_LINE_BYTES).then(|| State(self.transitions.join(at)))
    }
}

/// A short name as a number that no other has.
#[inline(always)]
fn packed(name: &[u8]) -> Option<u64> {
    (name.len() < 8).then(|| name.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)))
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
            self.each_move(state, |number, to| {
                let (to, name) = (self.merged(to)?, number as u32);
                moves.push(Successor { to, name, cost: 1, number: name });
                Ok(ControlFlow::<()>::Continue(()))
            })?;
        }
        Ok(())
    }

    fn costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        let file = self.file.bytes();
        pairs.iter().zip(costs).try_for_each(|(&pair, cost)| {
            let distance = self.start(pair)?.map(|start| self.distance(file, start)).transpose()?;
            *cost = distance.map_or(NO_COST, u64::from);
            Ok(())
        })
    }

    fn check_checksums(&self) -> Result<()> {
        (0..self.extent.blocks()).try_for_each(|block| self.check(block))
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
        routes.clear();
        for &pair in pairs {
            if routes.used >= Routes::FULL {
                break;
            }
            let Some(start) = self.start(pair)? else {
                routes.push(NO_PATH)?;
                continue;
            };
            let (states, names) = routes.push(self.distance(self.file.bytes(), start)?)?;
            self.walk(start, states, names)?;
            if pair.1 != self.solved {
                self.replay(pair.0, states, names)?;
            }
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
                let file = self.file.bytes();
                states.clone().zip(costs).try_for_each(|(state, cost)| {
                    self.distance(file, State(state)).map(|distance| *cost = distance.into())
                })
            }
            _ => look_up_rows(self, direction, roots, columns, costs),
        }
    }
}
