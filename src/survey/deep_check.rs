//! Proves a table's contents from its own moves.
//!
//! Every move costs more than nothing. So a row's costs are the least there are if the root's is 0,
//! and each other is the least that its moves and its neighbours' costs add up to. This shares no
//! code with the engines, so it also catches a fault of theirs.

use crate::adjacency::Adjacency;
use crate::error::{Damage, Error, Result};
use crate::format::Direction;
use crate::label::State;
use crate::message::grouped;
use crate::parallel::{for_each, share_out};
use crate::pathfinder::rows::{Block, Branch, Link, MAX_READ_PAIRS, PathTree};
use crate::pathfinder::{ABSENT, Columns, Description, Pathfinder};
use crate::route::NO_COST;
use crate::{Progress, memory};

/// Positions of a permutation puzzle that a thread proves in one go.
const TASK_POSITIONS: usize = 1 << 10;

/// The deep check. It checks every checksum, and then every pair against the table's own moves.
/// That shows each distance to be shortest, and each path to be the one that the move order picks.
/// A false one gives [`Error::Damaged`]. Hub lists that stand for over 2^36 pairs are refused.
///
/// ```
/// let table = hoptable::Table::open("data/primes-4.hop")?;
/// hoptable::survey::prove(&table, &hoptable::Progress::default())?;
/// # Ok::<(), hoptable::Error>(())
/// ```
pub fn prove(table: &(impl AsRef<dyn Pathfinder> + ?Sized), progress: &Progress) -> Result<()> {
    let (table, description) = (table.as_ref(), table.as_ref().description());
    if !description.can_read(description.pairs()) {
        let [pairs, limit] = [description.pairs(), MAX_READ_PAIRS].map(grouped);
        return Err(Error::bad(format!(
            "the table has {pairs} pairs, and the limit of the deep check is {limit}; only its \
             checksums can be verified"
        )));
    }
    description.expect_bulk();
    description.guarded(|| {
        table.check_all_checksums()?;
        table.check_rules()?;
        match description.goal {
            Some(goal) => prove_positions(table, goal, progress),
            None => prove_rows(table, progress),
        }
    })
}

fn false_cell(description: &Description, field: &'static str, row: usize, column: usize) -> Error {
    description.damaged()(Damage::FalseCell { field, row: row as u32, column: column as u32 })
}

/// Where moves are worked out as they are needed, it holds nothing for each state.
fn prove_positions(table: &dyn Pathfinder, goal: State, progress: &Progress) -> Result<()> {
    let description = table.description();
    let (meter, all) = (progress.start(description.pairs()), Columns::Range(0..description.states));
    let prove = |block: Block| {
        let (states, mut claimed) = (all.part(block.columns.clone()), vec![0; block.pairs()]);
        table.find_rows(Direction::Backward, &[goal], &states, &mut claimed)?;
        let (mut moves, mut pairs, mut rests) = (Vec::new(), Vec::new(), Vec::new());
        for (state, cost) in block.columns.clone().map(|at| State(at as u32)).zip(claimed) {
            table.successors(state, &mut moves)?;
            pairs.clear();
            pairs.extend(moves.iter().map(|step| (step.to, goal)));
            rests.resize(pairs.len(), 0);
            table.costs(&pairs, &mut rests)?;
            let offers =
                moves.iter().zip(&rests).map(|(step, rest)| rest.saturating_add(step.cost));
            let least = offers.min().unwrap_or(NO_COST);
            // A puzzle that is solved however it is held has several positions that name its goal.
            let is_solved = state == goal
                || cost == 0 && table.find(table.spell(state, &mut String::new())?)? == Some(goal);
            if cost != if is_solved { 0 } else { least } {
                return Err(false_cell(description, "distance", 0, state.index()));
            }
        }
        meter.add(block.pairs() as u64)
    };
    let blocks = Block::cut((1, all.len()), (1, TASK_POSITIONS));
    for_each(blocks, prove)
}

fn prove_rows(table: &dyn Pathfinder, progress: &Progress) -> Result<()> {
    let (description, roots) = (table.description(), memory::collect(table.roots())?);
    let (direction, states) = (description.direction(), description.states as usize);
    let (towards_root, outgoing) = match (direction, Link::outgoing(table)?) {
        (Direction::Forward, outgoing) => (Link::incoming(&outgoing)?, Some(outgoing)),
        (Direction::Backward, outgoing) => (outgoing, None),
    };
    let (meter, prover) =
        (progress.start(description.pairs()), RowProver { description, towards_root, outgoing });
    let prove = |(costs, moves, memory): &mut (Vec<_>, Vec<_>, _), block: Block| {
        memory::resize(costs, block.pairs(), 0)?;
        table.stored_rows(&roots[block.rows.clone()], costs, moves)?;
        let mut moves = moves.chunks(states);
        for (row, costs) in block.rows.clone().zip(costs.chunks(states)) {
            prover.prove((row, roots[row]), costs, moves.next(), memory)?;
        }
        meter.add(block.pairs() as u64)
    };
    let blocks = Block::cut((roots.len(), states), (Block::height(states), states));
    share_out(rayon::current_num_threads(), blocks, || Ok(Default::default()), prove)
}

struct RowProver<'a> {
    description: &'a Description,
    towards_root: Adjacency<Link>,
    /// Where the roots are sources.
    outgoing: Option<Adjacency<Link>>,
}

impl RowProver<'_> {
    /// Proves the `costs` of a row, and the numbers of its `moves` if it stores any.
    fn prove(
        &self,
        (row, root): (usize, State),
        costs: &[u64],
        moves: Option<&[u32]>,
        (copy, tree): &mut (Vec<u64>, PathTree),
    ) -> Result<()> {
        let fail = |field, state| Err(false_cell(self.description, field, row, state));
        // Ties are broken at the source, so the right last move takes a search to find.
        let mut false_move = None;
        if let (Some(moves), Some(outgoing)) = (moves, &self.outgoing) {
            let all = (Direction::Forward, root, &Columns::Range(0..self.description.states));
            let has_grown = match tree.grow((self.description, outgoing), all, costs) {
                Err(Error::Damaged { .. }) => false,
                outcome => outcome.map(|()| true)?,
            };
            let mut are_levels =
                has_grown && costs[root.index()] == 0 && self.description.weights.is_none();
            false_move = (!has_grown || moves[root.index()] != ABSENT).then_some(root.index());
            for &Branch { state, parent, number } in &tree.branches {
                are_levels &= costs[state as usize] == costs[parent as usize].wrapping_add(1);
                false_move =
                    false_move.or((moves[state as usize] != number).then_some(state as usize));
            }
            // Without weights, that search has proved the distances too.
            if are_levels && false_move.is_none() {
                return Ok(());
            }
        }
        let passable = self.description.past_zones(root, costs, copy)?;
        let first_moves = moves.filter(|_| self.outgoing.is_none());
        let mut false_cost = None;
        for (state, &cost) in costs.iter().enumerate() {
            let links = if state == root.index() { &[] } else { self.towards_root.of(state) };
            let (least, first) = Link::cheapest(links, passable);
            let least = if state == root.index() { 0 } else { least };
            if cost != least {
                // A false cost also sets its neighbours at odds. The nearest to the root is the cause.
                let found = (cost.min(least), state);
                false_cost = Some(false_cost.unwrap_or(found).min(found));
            } else if let Some(moves) = first_moves {
                let right = links.get(first).filter(|_| cost != NO_COST);
                if moves[state] != right.map_or(ABSENT, |link| link.number) {
                    false_move.get_or_insert(state);
                }
            }
        }
        match (false_cost, false_move) {
            (Some((_, state)), _) => fail("distance", state),
            (_, Some(state)) if self.outgoing.is_some() => fail("predecessor", state),
            (_, Some(state)) => fail("first move", state),
            (None, None) => Ok(()),
        }
    }
}
