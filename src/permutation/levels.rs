//! Counts a puzzle's states, and chooses the levels of its index.
//!
//! Each level holds one more class of points still, which leaves a smaller group. What is left at
//! the end only swaps pieces that are alike, so the states are its cosets.

use num_bigint::BigUint;

use super::group::{Effort, Group};
use super::index::{ACCEPT, Decision, IndexLevel, REJECT, StateIndex};
use super::orbit::Orbit;
use super::position::{Pieces, Points, identity, then};
use crate::error::{Error, Result};
use crate::message::grouped;

/// States of a puzzle that is searched with no table. Their bits alone take 137 GB.
pub(crate) const MAX_SEARCHED_STATES: u64 = 1 << 40;
/// Transversals of one level of pieces that are alike. Each takes some microseconds to find.
const MAX_TRANSVERSALS: u64 = 1 << 17;
/// A colour that no point has.
const BLANK: u16 = u16::MAX;

/// The points of one colour that can reach each other's places.
struct Class {
    points: Points,
    /// Whether they are the places of pieces whose twist matters less than their neighbours' may.
    hides_twist: bool,
    are_stickers: bool,
}

/// The index of the positions that `generators` reach. `room` says how many bytes the transversals
/// of one level may take, in a puzzle of so many states.
pub(super) fn index(
    pieces: &Pieces,
    generators: &[Points],
    room: impl Fn(u64) -> u64,
) -> Result<StateIndex> {
    let (effort, solved) = (&Effort::default(), &pieces.solved[..]);
    // Places come before twists, so that the last radices are small and fill a block well.
    let mut classes = classes(pieces, generators);
    classes.sort_by_key(|class| (!class.hides_twist, class.are_stickers, class.points.len()));
    let (distinct, alike): (Vec<_>, Vec<_>) = classes.iter().partition(|it| it.points.len() == 1);
    let mut base: Points = distinct.iter().map(|class| class.points[0]).collect();
    base.extend(identity(solved.len()).iter().filter(|it| !base.contains(it)).collect::<Vec<_>>());
    let group = Group::new(&base, generators, effort)?;

    let distinct_first = [&distinct[..], &alike[..]].concat();
    let mut rest = group.clone();
    distinct_first.iter().try_for_each(|class| hold_still(&mut rest, class, solved, effort))?;
    let count = group.order() / rest.order();
    let states = u64::try_from(&count).ok().filter(|&states| states <= MAX_SEARCHED_STATES);
    let states = states.ok_or_else(|| too_many(&count, MAX_SEARCHED_STATES))?;
    let most_transversals = MAX_TRANSVERSALS.min(room(states) / (2 * solved.len() as u64));
    let chooser = LevelChooser { solved, states, most_transversals, invisible: rest, effort };

    // A search by rows needs the distinct pieces last.
    let (hiding, showing) = distinct.split_at(distinct.partition_point(|class| class.hides_twist));
    match chooser.index(
        group.clone(),
        &[hiding, &alike[..], showing].concat(),
        showing.is_empty(),
    )? {
        Some(index) => Ok(index),
        None => Ok(chooser.index(group, &distinct_first, true)?.expect("it may end early")),
    }
}

/// The error for a puzzle of `count` states.
pub(super) fn too_many(count: &BigUint, limit: u64) -> Error {
    let thousands = count.to_str_radix(10).into_bytes();
    let thousands: Vec<_> = thousands.rchunks(3).rev().map(String::from_utf8_lossy).collect();
    Error::bad(format!(
        "the puzzle has {} states, and the limit is {}; fewer moves or a mask make it smaller",
        thousands.join(","),
        grouped(limit)
    ))
}

fn classes(pieces: &Pieces, generators: &[Points]) -> Vec<Class> {
    let points = pieces.solved.len();
    let mut orbits = vec![usize::MAX; points];
    for first in 0..points {
        let mut waiting = vec![first];
        while let Some(point) = waiting.pop() {
            if orbits[point] == usize::MAX {
                orbits[point] = first;
                waiting.extend(generators.iter().map(|generator| usize::from(generator[point])));
            }
        }
    }
    let mut classes = Vec::new();
    for (set, places) in pieces.places() {
        for place in places.filter(|&place| usize::from(pieces.solved[place]) == place) {
            let modulus = usize::from(pieces.moduli[place]);
            // One sticker of a piece settles the others.
            for colour in place..=place + usize::from(modulus > 1) {
                let mut members = identity(points);
                members.retain(|&point| usize::from(pieces.solved[usize::from(point)]) == colour);
                let orbit = |point: &u16| orbits[usize::from(*point)];
                members.sort_by_key(orbit);
                classes.extend(members.chunk_by(|a, b| orbit(a) == orbit(b)).map(|points| Class {
                    points: points.to_vec(),
                    hides_twist: modulus < set.stickers,
                    are_stickers: colour > place,
                }));
            }
        }
    }
    classes
}

impl Class {
    fn is_moved_by(&self, group: &Group) -> bool {
        let stays = |point: &u16| self.points.binary_search(point).is_ok();
        let keeps = |by: &Points| self.points.iter().all(|&point| stays(&by[usize::from(point)]));
        !group.generators().iter().all(keeps)
    }

    /// The solved position with only these points coloured.
    fn alone(&self, solved: &[u16]) -> Points {
        let mut position = vec![BLANK; solved.len()];
        self.points.iter().for_each(|&at| position[usize::from(at)] = solved[usize::from(at)]);
        position
    }
}

/// Leaves in `group` the members that keep `class` at home. Classes of one point come in the order
/// of its base.
fn hold_still(group: &mut Group, class: &Class, solved: &[u16], effort: &Effort) -> Result<()> {
    if let [point] = class.points[..] {
        debug_assert_eq!(group.links[0].base, point);
        group.links.remove(0);
    } else if class.is_moved_by(group) {
        let (orbit, home) =
            (Orbit::new(group, &class.points, solved, effort)?, class.alone(solved));
        let brought_home = |member: Points| then(&member, &orbit.way_home(&then(&home, &member)));
        *group = group.subgroup(&(group.order() / orbit.len()), brought_home, effort)?;
    }
    Ok(())
}

struct LevelChooser<'a> {
    solved: &'a [u16],
    states: u64,
    most_transversals: u64,
    /// The members of the group that leave the solved position as it is.
    invisible: Group,
    effort: &'a Effort,
}

impl LevelChooser<'_> {
    /// The index with a level for each of `classes` that moves. If one has too many transversals,
    /// the last level takes it and all the rest, provided that the index `may_end_early`.
    fn index(
        &self,
        mut group: Group,
        classes: &[&Class],
        may_end_early: bool,
    ) -> Result<Option<StateIndex>> {
        let mut index = StateIndex { points: self.solved.len(), ..StateIndex::default() };
        for class in classes {
            if class.is_moved_by(&group) {
                let level = match class.points[..] {
                    [point] => Some(self.level_of_point(&group, point, &mut index.decisions)),
                    _ => self.level_of_class(&group, class, &mut index)?,
                };
                match level {
                    Some(level) => index.levels.push(level),
                    None if may_end_early => break,
                    None => return Ok(None),
                }
                if !self.is_regular(&group) {
                    index.regular_from = index.levels.len();
                }
            }
            hold_still(&mut group, class, self.solved, self.effort)?;
        }
        let radix = u32::try_from(self.states / index.span(..))
            .map_err(|_| too_many(&self.states.into(), u32::MAX.into()))?;
        if radix == 1 {
            // What is left changes no colour, which the orbit would take long to find out.
            group.links.clear();
        }
        let orbit = Orbit::new(&group, &identity(index.points), self.solved, self.effort)?;
        let root = orbit.export(&mut index.decisions);
        index.levels.push(IndexLevel { radix, root, transversals: Vec::new() });
        Ok(Some(index))
    }

    /// Whether what is invisible when solved is so in every position that `group` reaches.
    fn is_regular(&self, group: &Group) -> bool {
        group.generators().iter().map(|generator| then(self.solved, generator)).all(|position| {
            self.invisible.generators().iter().all(|swap| then(&position, swap) == position)
        })
    }

    /// The level of `point`, which is the first in the base of `group`.
    fn level_of_point(&self, group: &Group, point: u16, all: &mut Vec<Decision>) -> IndexLevel {
        let (at, mut root) = (usize::from(point), REJECT);
        let mut ways: Vec<_> = group.links[0].transversals.iter().map(Vec::as_slice).collect();
        ways.sort_by_key(|way| std::cmp::Reverse(way[at]));
        for (skip, way) in (0..).zip(&ways) {
            all.push(Decision {
                point: way[at],
                colour: self.solved[at],
                no: root,
                yes: ACCEPT,
                skip,
            });
            root = all.len() as u32 + 1;
        }
        IndexLevel { radix: ways.len() as u32, root, transversals: ways.concat() }
    }

    fn level_of_class(
        &self,
        group: &Group,
        class: &Class,
        index: &mut StateIndex,
    ) -> Result<Option<IndexLevel>> {
        let orbit = Orbit::new(group, &class.points, self.solved, self.effort)?;
        let radix = u32::try_from(orbit.len()).ok();
        let Some(radix) = radix.filter(|&radix| u64::from(radix) <= self.most_transversals) else {
            return Ok(None);
        };
        let root = orbit.export(&mut index.decisions);
        let way_home = |digit| {
            let mut position = vec![BLANK; index.points];
            index.paint(root, digit, &mut position);
            orbit.way_home(&position)
        };
        Ok(Some(IndexLevel { radix, root, transversals: (0..radix).flat_map(way_home).collect() }))
    }
}
