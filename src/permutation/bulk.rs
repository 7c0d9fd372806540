//! Reads a table's cells, and answers many queries at once by moves on states' numbers.

use hashbrown::HashMap;

use super::format::{CHECKED_BYTES, Extent, Model};
use super::transitions::{Coordinates, RowShape, Transitions};
use crate::error::{Damage, Result};
use crate::label::State;
use crate::route::Routes;
use crate::table_file::{CheckedBlocks, TableFile};

/// A table's cells, whose blocks are checked as they are first read.
#[derive(Clone, Copy)]
pub(super) struct Distances<'a> {
    file: &'a TableFile,
    extent: &'a Extent,
    checked: &'a CheckedBlocks,
    are_all_checked: bool,
    /// The cells and the three bytes before them, so that a word can end at any of their bytes.
    bytes: &'a [u8],
    cell_bits: u32,
}

impl<'a> Distances<'a> {
    #[inline]
    pub(super) fn new(file: &'a TableFile, extent: &'a Extent, checked: &'a CheckedBlocks) -> Self {
        let (bytes, cell_bits) = (&file.bytes()[extent.cells.start - 3..], extent.cell_bits);
        Self { file, extent, checked, are_all_checked: checked.has_all(), bytes, cell_bits }
    }

    /// From `state` to solved.
    #[inline(always)]
    pub(super) fn distance(&self, state: State) -> Result<u32> {
        let first_bit = u64::from(state.0) * u64::from(self.cell_bits);
        let last_bit = first_bit + u64::from(self.cell_bits) - 1;
        if !self.are_all_checked {
            let index_bytes = self.extent.cells.start - self.extent.checksums.end;
            self.check((index_bytes + (first_bit / 8) as usize) / CHECKED_BYTES)?;
            self.check((index_bytes + (last_bit / 8) as usize) / CHECKED_BYTES)?;
        }
        let at = (last_bit / 8) as usize;
        let word =
            u32::from_le_bytes(self.bytes[at..at + 4].try_into().expect("it has four bytes"));
        Ok(word << (7 - last_bit % 8) >> (u32::BITS - self.cell_bits))
    }

    #[inline(always)]
    pub(super) fn check(&self, block: usize) -> Result<()> {
        if self.checked.has(block) {
            Ok(())
        } else {
            check_block(self.file, self.extent, self.checked, block)
        }
    }
}

#[cold]
fn check_block(
    file: &TableFile,
    extent: &Extent,
    checked: &CheckedBlocks,
    block: usize,
) -> Result<()> {
    let bytes = extent.block(block);
    if checked.check(block, &file.bytes()[bytes.clone()], extent.checksums(file.bytes())) {
        return Ok(());
    }
    Err(file.damaged()(Damage::Checksum { part: "block of cells", offset: bytes.start as u64 }))
}

/// A path to solved that is being found.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Walk {
    /// That of its latest state, in a batch of routes.
    pub place: u32,
    /// The moves still to come.
    pub left: u32,
}

pub(super) struct BulkMoves {
    pub transitions: Transitions,
    /// The moves of solutions by their short names' bytes. Empty if a name has several words.
    numbers: HashMap<u64, usize>,
}

impl BulkMoves {
    pub(super) fn new(model: &Model, shape: RowShape) -> Option<Self> {
        let Model { index, pieces, scramble_moves, solution_moves, .. } = model;
        let transitions =
            Transitions::new(index, &pieces.solved, &solution_moves.permutations, shape)?;
        let mut numbers = HashMap::new();
        if !scramble_moves.names.iter().any(|name| name.contains(' ')) {
            let short = solution_moves.names.iter().zip(0..).filter(|(name, _)| name.len() < 8);
            numbers.extend(short.map(|(name, number)| (name.bytes().fold(1, shifted_in), number)));
        }
        Some(Self { transitions, numbers })
    }

    /// Where `text` leads from `solved`, if it is only moves of solutions with a space between.
    #[inline]
    pub(super) fn scrambled(&self, solved: State, text: &str) -> Option<State> {
        const MOST_WORDS: usize = 64;
        // Words are cut out with no branch on their lengths, which no CPU could foresee.
        let (mut words, mut count, mut word) = ([0; MOST_WORDS], 0, 1);
        for byte in text.bytes() {
            *words.get_mut(count)? = word;
            count += usize::from(byte == b' ');
            word = if byte == b' ' { 1 } else { shifted_in(word, byte) };
        }
        *words.get_mut(count)? = word;
        let mut at = self.transitions.split(solved.0.into());
        for word in &words[..=count] {
            at = self.transitions.after(at, *self.numbers.get(word)?);
        }
        Some(State(self.transitions.join(at)))
    }

    /// Takes all `walks` to their ends, and says whether each had a way on at every step. They try
    /// each of the `moves` together, so that none waits for the cache or for a branch.
    pub(super) fn walk(
        &self,
        walks: &[Walk],
        moves: usize,
        cells: Distances,
        routes: &mut Routes,
    ) -> Result<bool> {
        let (transitions, states, names) =
            (&self.transitions, &mut routes.states[..], &mut routes.names[..]);
        let started = |&walk: &Walk| (walk, transitions.split(states[walk.place as usize].into()));
        let mut waiting: Vec<(Walk, Coordinates)> =
            walks.iter().filter(|walk| walk.left > 0).map(started).collect();
        let mut moved = Vec::new();
        while !waiting.is_empty() {
            moved.clone_from(&waiting);
            let mut moved_count = 0;
            for number in 0..moves {
                let (trying, mut kept) = (&mut waiting[..], 0);
                for at in 0..trying.len() {
                    let (Walk { place, left }, from) = trying[at];
                    let to = transitions.after(from, number);
                    let state = transitions.join(to);
                    let is_nearer = cells.distance(State(state))? == left - 1;
                    (names[place as usize], states[place as usize + 1]) = (number as u32, state);
                    moved[moved_count] = (Walk { place: place + 1, left: left - 1 }, to);
                    moved_count += usize::from(is_nearer & (left > 1));
                    trying[kept] = trying[at];
                    kept += usize::from(!is_nearer);
                }
                waiting.truncate(kept);
            }
            if !waiting.is_empty() {
                return Ok(false);
            }
            moved.truncate(moved_count);
            std::mem::swap(&mut waiting, &mut moved);
        }
        Ok(true)
    }
}

/// A word's bytes so far, after a 1, and then `byte`. The top byte sticks, so a word of more than
/// seven bytes equals no shorter one.
#[inline(always)]
fn shifted_in(word: u64, byte: u8) -> u64 {
    word << 8 | u64::from(byte) | (u64::from(word >> 56 != 0) << 63)
}
