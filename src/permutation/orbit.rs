//! All the places that a group can take some coloured points to, as a zero-suppressed decision
//! diagram. Half of 32 beads can lie in 601 million ways, which take 272 nodes.

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::group::{Effort, Group};
use super::index::{ACCEPT, Decision, REJECT};
use super::position::{Points, identity, then};
use crate::error::Result;

/// What one step on a diagram costs beside one point of a permutation. It bounds memory too.
const STEP_EFFORT: usize = 256;

/// A point and its colour. Diagrams test them in ascending order.
type Mark = (u16, u16);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DiagramNode {
    mark: Mark,
    no: u32,
    yes: u32,
}

/// Stands for `REJECT` and `ACCEPT`, which come after every test.
const END: DiagramNode = DiagramNode { mark: (u16::MAX, u16::MAX), no: REJECT, yes: REJECT };

pub(super) struct Orbit<'a> {
    group: &'a Group,
    /// Each leads only to earlier ones.
    branches: Vec<DiagramNode>,
    /// The orbit under the last moving links of the chain: none of them, one, and so on to all.
    roots: Vec<u32>,
    numbers: HashMap<DiagramNode, u32>,
    unions: HashMap<(u32, u32), u32>,
    insertions: HashMap<(u32, Mark), u32>,
    effort: &'a Effort,
}

impl<'a> Orbit<'a> {
    /// That of `points`, which ascend, with the colours that they have in `position`.
    pub(super) fn new(
        group: &'a Group,
        points: &[u16],
        position: &[u16],
        effort: &'a Effort,
    ) -> Result<Self> {
        let (numbers, unions, insertions) = Default::default();
        let (branches, roots) = (vec![END; 2], Vec::new());
        let mut orbit = Self { group, branches, roots, numbers, unions, insertions, effort };
        let marks = points.iter().rev().map(|&point| (point, position[usize::from(point)]));
        let mut root = marks.fold(ACCEPT, |rest, mark| orbit.branch(mark, REJECT, rest));
        for link in group.moving_links().rev() {
            orbit.roots.push(root);
            let lower = root;
            for transversal in &link.transversals[1..] {
                let moved = orbit.moved(lower, transversal, &mut HashMap::new())?;
                root = orbit.union(root, moved)?;
            }
        }
        orbit.roots.push(root);
        Ok(orbit)
    }

    fn root(&self) -> u32 {
        self.roots[self.roots.len() - 1]
    }

    /// How many ways there are.
    pub(super) fn len(&self) -> BigUint {
        self.count(self.root(), &mut HashMap::new())
    }

    fn count(&self, node: u32, known: &mut HashMap<u32, BigUint>) -> BigUint {
        if node <= ACCEPT {
            return node.into();
        } else if let Some(count) = known.get(&node) {
            return count.clone();
        }
        let DiagramNode { no, yes, .. } = self.branches[node as usize];
        let count = self.count(no, known) + self.count(yes, known);
        known.insert(node, count.clone());
        count
    }

    /// A member of the group that takes the points home from where they are in `position`.
    pub(super) fn way_home(&self, position: &[u16]) -> Points {
        let (mut position, mut way) = (position.to_vec(), identity(position.len()));
        for (link, &lower) in self.group.moving_links().zip(self.roots.iter().rev().skip(1)) {
            let leads_on = |transversal: &&Points| {
                let mut node = lower;
                while node > ACCEPT {
                    let DiagramNode { mark: (point, colour), no, yes } =
                        self.branches[node as usize];
                    let from = usize::from(transversal[usize::from(point)]);
                    node = if position[from] == colour { yes } else { no };
                }
                node == ACCEPT
            };
            let step =
                link.transversals.iter().find(leads_on).expect("the position is in the orbit");
            (position, way) = (then(&position, step), then(&way, step));
        }
        way
    }

    /// Appends its diagram to `decisions`, and gives the root. It has fewer than 2^32 ways.
    pub(super) fn export(&self, decisions: &mut Vec<Decision>) -> u32 {
        self.exported(self.root(), decisions, &mut HashMap::new()).0
    }

    /// The new number of `node`, and the ways behind it.
    fn exported(
        &self,
        node: u32,
        decisions: &mut Vec<Decision>,
        known: &mut HashMap<u32, (u32, u32)>,
    ) -> (u32, u32) {
        if let Some(done) = known.get(&node).copied().or((node <= ACCEPT).then_some((node, node))) {
            return done;
        }
        let DiagramNode { mark: (point, colour), no, yes } = self.branches[node as usize];
        let (no, skip) = self.exported(no, decisions, known);
        let (yes, ways) = self.exported(yes, decisions, known);
        decisions.push(Decision { point, colour, no, yes, skip });
        *known.entry(node).or_insert((decisions.len() as u32 + 1, skip + ways))
    }

    fn branch(&mut self, mark: Mark, no: u32, yes: u32) -> u32 {
        if yes == REJECT {
            return no;
        }
        *self.numbers.entry(DiagramNode { mark, no, yes }).or_insert_with_key(|&branch| {
            self.branches.push(branch);
            self.branches.len() as u32 - 1
        })
    }

    fn union(&mut self, first: u32, second: u32) -> Result<u32> {
        let pair = (first.min(second), first.max(second));
        if pair.0 == REJECT || first == second {
            return Ok(pair.1);
        } else if let Some(&known) = self.unions.get(&pair) {
            return Ok(known);
        }
        self.effort.spend(STEP_EFFORT)?;
        let mark = self.branches[first as usize].mark.min(self.branches[second as usize].mark);
        let [first, second] = [first, second].map(|node| match self.branches[node as usize] {
            branch if branch.mark == mark => (branch.no, branch.yes),
            _ => (node, REJECT),
        });
        let (no, yes) = (self.union(first.0, second.0)?, self.union(first.1, second.1)?);
        let node = self.branch(mark, no, yes);
        Ok(*self.unions.entry(pair).or_insert(node))
    }

    /// The ways of `node`, each with `mark` too, which none of them has.
    fn with(&mut self, node: u32, mark: Mark) -> Result<u32> {
        let top = self.branches[node as usize];
        if mark < top.mark {
            return Ok(self.branch(mark, REJECT, node));
        } else if let Some(&known) = self.insertions.get(&(node, mark)) {
            return Ok(known);
        }
        self.effort.spend(STEP_EFFORT)?;
        let (no, yes) = (self.with(top.no, mark)?, self.with(top.yes, mark)?);
        let result = self.branch(top.mark, no, yes);
        Ok(*self.insertions.entry((node, mark)).or_insert(result))
    }

    /// The ways of `node`, with each point replaced by its entry in `permutation`.
    fn moved(
        &mut self,
        node: u32,
        permutation: &[u16],
        known: &mut HashMap<u32, u32>,
    ) -> Result<u32> {
        if let Some(done) = known.get(&node).copied().or((node <= ACCEPT).then_some(node)) {
            return Ok(done);
        }
        self.effort.spend(STEP_EFFORT)?;
        let DiagramNode { mark: (point, colour), no, yes } = self.branches[node as usize];
        let (no, yes) = (self.moved(no, permutation, known)?, self.moved(yes, permutation, known)?);
        let yes = self.with(yes, (permutation[usize::from(point)], colour))?;
        let result = self.union(no, yes)?;
        Ok(*known.entry(node).or_insert(result))
    }
}
