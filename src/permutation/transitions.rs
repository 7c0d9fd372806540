//! Makes a move on a state's number by three look-ups, with no position.
//!
//! The number's digits fall into a row, a block of that row, and a bit of that block. A move takes a
//! row to a row, and leaves over a permutation of the pieces that the row says nothing of. That
//! takes a block to a block, and leaves over one that takes a bit to a bit. Few permutations are
//! ever left over, so each has a table.

use std::ops::Range;

use hashbrown::HashMap;

use super::index::StateIndex;
use super::position::{Points, inverse, then_into};
use crate::memory;

/// States in a block, so that their bits fit a word.
pub(crate) const MAX_BLOCK_BITS: usize = 64;
/// Entries in the tables of blocks, which a search reads again for every row.
const MAX_BLOCK_ENTRIES: u64 = 1 << 22;
/// An entry for a row costs this many more than one for a block: each makes a search miss the cache.
const ROW_ENTRY_COST: u64 = 16;
/// Points in all the permutations that are left over at one level.
const MAX_LEFTOVER_POINTS: usize = 1 << 26;

/// How the levels of an index are shared out among rows, blocks and bits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RowShape {
    first_block_level: usize,
    first_bit_level: usize,
    pub rows: usize,
    /// In a row.
    pub blocks: usize,
    /// In a block.
    pub bits: usize,
    /// About how many all the tables have.
    pub entries: u64,
}

impl RowShape {
    /// The cheapest of `all`.
    pub(crate) fn of(index: &StateIndex, moves: usize) -> Option<Self> {
        let cost = |shape: &Self| shape.entries + (shape.rows * moves) as u64 * ROW_ENTRY_COST;
        Self::all(index, moves).min_by_key(cost)
    }

    /// Those whose tables of blocks are small. There are none if the last level has a digit, since
    /// no transversal follows it.
    pub(crate) fn all(index: &StateIndex, moves: usize) -> impl Iterator<Item = Self> {
        let last = index.levels.len() - 1;
        let fits = |&at: &usize| index.span(at..) <= MAX_BLOCK_BITS as u64;
        let first_bit_level = (index.regular_from..last).find(fits).unwrap_or(last);
        (index.regular_from..=first_bit_level).filter_map(move |first_block_level| {
            let rows = u32::try_from(index.span(..first_block_level)).ok()?;
            let blocks = u16::try_from(index.span(first_block_level..first_bit_level)).ok()?;
            let of_rows = u64::from(rows) * moves as u64;
            let of_blocks = index.span(first_block_level..).min(of_rows) * u64::from(blocks);
            (of_blocks <= MAX_BLOCK_ENTRIES && index.span(last..) == 1).then(|| Self {
                first_block_level,
                first_bit_level,
                rows: rows as usize,
                blocks: blocks.into(),
                bits: index.span(first_bit_level..) as usize,
                entries: of_rows + of_blocks,
            })
        })
    }
}

/// Where some digits go, and the number of the permutation that is left over.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Carry {
    pub to: u32,
    pub leftover: u32,
}

/// A state's number, in its three parts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Coordinates {
    pub row: u32,
    pub block: u16,
    pub bit: u8,
}

#[derive(Debug)]
pub(crate) struct Transitions {
    pub shape: RowShape,
    /// By move, then by row.
    pub rows: Vec<Carry>,
    /// By what a row leaves over, then by block: where it goes, and what it leaves over.
    pub blocks: Vec<[u16; 2]>,
    /// By what a block leaves over, then by bit.
    pub bits: Vec<[u8; MAX_BLOCK_BITS]>,
}

impl Transitions {
    /// Gives `None` if they would take too much memory, or if the index does not fit the moves.
    pub(crate) fn new(
        index: &StateIndex,
        solved: &[u16],
        moves: &[Points],
        shape: RowShape,
    ) -> Option<Self> {
        let RowShape { first_block_level, first_bit_level, .. } = shape;
        let mut leftovers = moves.to_vec();
        // Only a forged index leaves over more than its shape allows for.
        let mut through = |levels: Range<usize>| {
            let entries = leftovers.len() as u64 * index.span(levels.clone());
            (entries <= shape.entries + MAX_BLOCK_ENTRIES)
                .then(|| table_through(index, solved, levels, &mut leftovers))?
        };
        let rows = through(0..first_block_level)?;
        let narrow = |carry: Carry| {
            let leftover = Some(carry.leftover as usize).filter(|&at| at < MAX_BLOCK_BITS)?;
            Some([carry.to as u16, leftover as u16])
        };
        let blocks = through(first_block_level..first_bit_level)?.into_iter().map(narrow);
        let blocks = blocks.collect::<Option<_>>()?;
        let padded = |bits: &[Carry]| {
            std::array::from_fn(|bit| bits.get(bit).map_or(0, |carry| carry.to as u8))
        };
        let bits = through(first_bit_level..index.levels.len() - 1)?;
        Some(Self { shape, rows, blocks, bits: bits.chunks(shape.bits).map(padded).collect() })
    }

    #[inline(always)]
    pub(crate) fn split(&self, state: u64) -> Coordinates {
        let (bits, blocks) = (self.shape.bits as u64, self.shape.blocks as u64);
        let (block, bit) = (state / bits, (state % bits) as u8);
        Coordinates { row: (block / blocks) as u32, block: (block % blocks) as u16, bit }
    }

    #[inline(always)]
    pub(crate) fn join(&self, at: Coordinates) -> u32 {
        (at.row * self.shape.blocks as u32 + u32::from(at.block)) * self.shape.bits as u32
            + u32::from(at.bit)
    }

    /// Where the move with this `number` leads.
    #[inline(always)]
    pub(crate) fn after(&self, at: Coordinates, number: usize) -> Coordinates {
        let row = self.rows[number * self.shape.rows + at.row as usize];
        let [block, leftover] =
            self.blocks[row.leftover as usize * self.shape.blocks + usize::from(at.block)];
        let bit = self.bits[usize::from(leftover)][usize::from(at.bit) % MAX_BLOCK_BITS];
        Coordinates { row: row.to, block, bit }
    }
}

/// What each of `permutations` makes of each value of the digits of `levels`. It replaces them with
/// those that are left over.
fn table_through(
    index: &StateIndex,
    solved: &[u16],
    levels: Range<usize>,
    permutations: &mut Vec<Points>,
) -> Option<Vec<Carry>> {
    let unmoved = (0..permutations.len() as u32).map(|leftover| Carry { to: 0, leftover });
    let mut table: Vec<_> = unmoved.collect();
    for at in levels {
        let radix = index.levels[at].radix;
        let (of_level, mut wider) = (table_of_level(index, solved, at, permutations)?, Vec::new());
        memory::reserve(&mut wider, table.len() * radix as usize).ok()?;
        for Carry { to, leftover } in table {
            let digits = &of_level[leftover as usize * radix as usize..][..radix as usize];
            wider.extend(digits.iter().map(|&next| Carry { to: to * radix + next.to, ..next }));
        }
        table = wider;
    }
    Some(table)
}

/// As `table_through`, for the level `at` alone.
fn table_of_level(
    index: &StateIndex,
    solved: &[u16],
    at: usize,
    permutations: &mut Vec<Points>,
) -> Option<Vec<Carry>> {
    let level = &index.levels[at];
    let from_home: Vec<_> = level.transversals.chunks(index.points).map(inverse).collect();
    let (mut table, mut leftovers) = (Vec::new(), Vec::new());
    memory::reserve(&mut table, permutations.len() * from_home.len()).ok()?;
    let (mut numbers, mut key) = (HashMap::<Points, u32>::new(), vec![0; index.points]);
    let (mut moved, mut leftover) = (key.clone(), key.clone());
    for permutation in permutations.iter() {
        for start in &from_home {
            then_into(start, permutation, &mut moved);
            let to = index.digit(level, |point| solved[usize::from(moved[point])])?;
            then_into(&moved, index.transversal(level, to), &mut leftover);
            let key = if at + 1 >= index.regular_from {
                then_into(solved, &leftover, &mut key);
                &key
            } else {
                &leftover
            };
            let number = numbers.entry_ref(&key[..]).or_insert_with(|| {
                leftovers.push(leftover.clone());
                leftovers.len() as u32 - 1
            });
            table.push(Carry { to, leftover: *number });
        }
        if leftovers.len() * index.points > MAX_LEFTOVER_POINTS {
            return None;
        }
    }
    *permutations = leftovers;
    Some(table)
}
