//! A group of permutations as a chain of stabilisers, by the Schreier-Sims algorithm.

use std::cell::Cell;
use std::collections::VecDeque;

use num_bigint::BigUint;

use super::position::{Points, identity, inverse, then, then_into};
use crate::error::{Error, Result};

/// The work of one puzzle's groups, in points moved: a few seconds.
const MAX_EFFORT: u64 = 1 << 32;
/// What a point costs if it is kept, which bounds memory too.
const KEPT_POINT_EFFORT: usize = 64;

/// Counts work, so that no definition takes long to be refused.
#[derive(Default)]
pub(super) struct Effort(Cell<u64>);

impl Effort {
    pub(super) fn spend(&self, amount: usize) -> Result<()> {
        self.0.set(self.0.get() + amount as u64);
        if self.0.get() <= MAX_EFFORT {
            return Ok(());
        }
        Err(Error::bad("the puzzle's group is too large even to count its states"))
    }
}

/// The permutations that fix the base points of the links before it.
#[derive(Clone)]
pub(super) struct ChainLink {
    pub base: u16,
    generators: Vec<Points>,
    /// For each point that can stand at `base`, one permutation that has it there.
    pub transversals: Vec<Points>,
    inverses: Vec<Points>,
    /// By point: the number of its transversal.
    numbers: Vec<Option<u16>>,
}

#[derive(Clone)]
pub(super) struct Group {
    points: usize,
    pub links: Vec<ChainLink>,
}

impl Group {
    /// `base` has every point that the generators may move.
    pub(super) fn new(base: &[u16], generators: &[Points], effort: &Effort) -> Result<Self> {
        let mut group = Self::trivial(base.len(), base.iter().copied());
        // Two long products mostly generate it all, and few generators make a quick chain.
        let mut random = Xorshift::default();
        for _ in 0..2 {
            let chosen = generators.iter().chain(generators).filter(|_| random.below(2) == 0);
            group.add(
                0,
                chosen.fold(identity(base.len()), |all, next| then(&all, next)),
                effort,
            )?;
        }
        generators.iter().try_for_each(|generator| group.add(0, generator.clone(), effort))?;
        group.straighten(effort)
    }

    fn trivial(points: usize, base: impl Iterator<Item = u16>) -> Self {
        let link = |base: u16| {
            let mut numbers = vec![None; points];
            numbers[usize::from(base)] = Some(0);
            let (transversals, inverses) = (vec![identity(points)], vec![identity(points)]);
            ChainLink { base, generators: Vec::new(), transversals, inverses, numbers }
        };
        Self { points, links: base.map(link).collect() }
    }

    pub(super) fn generators(&self) -> &[Points] {
        self.links.first().map_or(&[], |link| &link.generators)
    }

    pub(super) fn order(&self) -> BigUint {
        self.links.iter().map(|link| link.transversals.len()).product()
    }

    /// The subgroup of this `order` that `project` takes each member into, evenly.
    pub(super) fn subgroup(
        &self,
        order: &BigUint,
        project: impl Fn(Points) -> Points,
        effort: &Effort,
    ) -> Result<Self> {
        let mut subgroup = Self::trivial(self.points, self.links.iter().map(|link| link.base));
        let mut random = Xorshift::default();
        while subgroup.order() < *order {
            let member = self.moving_links().fold(identity(self.points), |all, link| {
                then(&all, &link.transversals[random.below(link.transversals.len())])
            });
            effort.spend(self.points * self.links.len())?;
            subgroup.add(0, project(member), effort)?;
        }
        subgroup.straighten(effort)
    }

    /// The links whose base point can move.
    pub(super) fn moving_links(&self) -> impl DoubleEndedIterator<Item = &ChainLink> {
        self.links.iter().filter(|link| link.transversals.len() > 1)
    }

    /// Whether the link `at` has `permutation`, which fixes the base points before it.
    fn contains(&self, at: usize, permutation: &[u16], effort: &Effort) -> Result<bool> {
        let (mut rest, mut spare) = (permutation.to_vec(), permutation.to_vec());
        for link in &self.links[at..] {
            match link.numbers[usize::from(rest[usize::from(link.base)])] {
                None => return Ok(false),
                Some(0) => {}
                Some(number) => {
                    effort.spend(self.points)?;
                    then_into(&link.inverses[usize::from(number)], &rest, &mut spare);
                    std::mem::swap(&mut rest, &mut spare);
                }
            }
        }
        Ok(true)
    }

    /// Gives the link `at` a generator, and the later links each Schreier generator that follows.
    fn add(&mut self, at: usize, generator: Points, effort: &Effort) -> Result<()> {
        effort.spend(4 * self.points)?;
        if self.contains(at, &generator, effort)? {
            return Ok(());
        }
        effort.spend(KEPT_POINT_EFFORT * self.points)?;
        let link = &mut self.links[at];
        let newest = link.generators.len();
        link.generators.push(generator);
        let mut waiting: VecDeque<_> = (0..link.inverses.len()).map(|old| (old, newest)).collect();
        while let Some((transversal, generator)) = waiting.pop_front() {
            let link = &mut self.links[at];
            let product = then(&link.generators[generator], &link.transversals[transversal]);
            let number = &mut link.numbers[usize::from(product[usize::from(link.base)])];
            if let Some(known) = *number {
                let fixing_base = then(&link.inverses[usize::from(known)], &product);
                self.add(at + 1, fixing_base, effort)?;
            } else {
                effort.spend(KEPT_POINT_EFFORT * self.points)?;
                let new = link.transversals.len();
                *number = Some(new as u16);
                waiting.extend((0..link.generators.len()).map(|generator| (new, generator)));
                link.inverses.push(inverse(&product));
                link.transversals.push(product);
            }
        }
        Ok(())
    }

    /// Replaces each transversal with the one of its coset that best keeps the order of the base.
    /// Such transversals keep decision diagrams small, and leave few permutations over.
    fn straighten(mut self, effort: &Effort) -> Result<Self> {
        let mut ranks = vec![0; self.points];
        self.links.iter().enumerate().for_each(|(rank, link)| ranks[usize::from(link.base)] = rank);
        for at in 0..self.links.len() {
            let (link, later) = self.links[at..].split_first_mut().expect("`at` is in range");
            for (transversal, undone) in
                link.transversals.iter_mut().zip(&mut link.inverses).skip(1)
            {
                for lower in later.iter().filter(|lower| lower.transversals.len() > 1) {
                    effort.spend(2 * self.points)?;
                    let point = |step: &&Points| usize::from(step[usize::from(lower.base)]);
                    let rank = |step: &&Points| ranks[usize::from(transversal[point(step)])];
                    let least = lower.transversals.iter().min_by_key(rank).expect("it has some");
                    *transversal = then(transversal, least);
                }
                *undone = inverse(transversal);
            }
        }
        Ok(self)
    }
}

/// The same numbers on every run, so that equal puzzles give equal tables.
struct Xorshift(u64);

impl Default for Xorshift {
    fn default() -> Self {
        Self(0x9e37_79b9_7f4a_7c15)
    }
}

impl Xorshift {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }
}
