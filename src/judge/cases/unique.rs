//! Tells whether a pair has only one shortest sequence of moves.
//!
//! It walks towards the root of the pair's row until the way forks, which is mostly far sooner than
//! a count would end.

use crate::adjacency::Adjacency;
use crate::error::Result;
use crate::format::Direction;
use crate::label::{Pair, State};
use crate::memory;
use crate::pathfinder::Pathfinder;
use crate::pathfinder::rows::Link;
use crate::route::NO_COST;

/// Where a path passes a state with more moves than this, counting is quicker than trying them all.
const MOST_TRIED: usize = 64;

pub(super) struct Uniqueness<'a> {
    table: &'a dyn Pathfinder,
    direction: Direction,
    /// The moves towards a root. A permutation puzzle's are worked out as they are needed.
    links: Option<Adjacency<Link>>,
}

impl<'a> Uniqueness<'a> {
    pub(super) fn new(table: &'a dyn Pathfinder, direction: Direction) -> Result<Self> {
        let mut links = table.goal().is_none().then(|| Link::outgoing(table)).transpose()?;
        if direction == Direction::Forward {
            links = links.as_ref().map(Link::incoming).transpose()?;
        }
        Ok(Self { table, direction, links })
    }

    pub(super) fn holds(&self, pair: Pair) -> Result<bool> {
        let (table, (root, mut state)) = (self.table, self.direction.orient(pair));
        let (mut moves, mut worked_out) = (Vec::new(), Vec::new());
        while state != root {
            if self.links.is_none() {
                table.successors(state, &mut moves)?;
                worked_out.clear();
                worked_out.extend(moves.iter().copied().map(Link::from));
            }
            let links =
                self.links.as_ref().map_or(&worked_out[..], |links| links.of(state.index()));
            // With no table, each look-up would be a search.
            if links.len() > MOST_TRIED || table.description().storage.is_none() {
                return Ok(table.count(pair.0, pair.1)?.to_u64() == Some(1));
            }
            let cost_of = |state| table.cost(self.direction.orient((root, state)));
            let Some(nearer) = self.sole_step(links, (root, state), cost_of)? else {
                return Ok(false);
            };
            state = nearer;
        }
        Ok(true)
    }

    /// A test of the other ends of many pairs of `root`, whose row is `costs` unless this is a
    /// permutation puzzle. Its walks end where they meet an earlier one.
    pub(super) fn of_row(
        &self,
        root: State,
        costs: &[u64],
    ) -> Result<impl FnMut(State) -> Result<bool>> {
        let (mut known, mut passed) = (memory::filled(costs.len(), None)?, Vec::new());
        Ok(move |mut state: State| {
            let Some(links) = &self.links else {
                return self.holds(self.direction.orient((root, state)));
            };
            let verdict = loop {
                if let Some(verdict) = known[state.index()].or((state == root).then_some(true)) {
                    break verdict;
                }
                memory::push(&mut passed, state)?;
                let cost_of = |state: State| Ok(costs[state.index()]);
                match self.sole_step(links.of(state.index()), (root, state), cost_of)? {
                    Some(nearer) => state = nearer,
                    None => break false,
                }
            };
            passed.drain(..).for_each(|state| known[state.index()] = Some(verdict));
            Ok(verdict)
        })
    }

    /// Where the only one of `links` leads that takes `state` along a shortest path to the root.
    /// `None` if there are several, or there is no path.
    #[inline]
    fn sole_step(
        &self,
        links: &[Link],
        (root, state): Pair,
        cost_of: impl Fn(State) -> Result<u64>,
    ) -> Result<Option<State>> {
        let (cost, mut found) = (cost_of(state)?, None);
        for link in links {
            let end = State(link.end);
            let is_shortest = cost_of(end)?.saturating_add(link.cost) == cost
                && self.table.description().may_enter(end, root);
            if is_shortest && found.replace(end).is_some() {
                return Ok(None);
            }
        }
        Ok(found.filter(|_| cost != NO_COST))
    }
}
