//! Walks the paths of many pairs that are sorted by row, one row at a time.
//!
//! The row is copied into the cache, and many walks take each step there together. It is only a
//! faster way: on damage it leaves records unwalked, and the ordinary walk then names the fault.

use super::cells::Cells;
use super::{CellTable, MoveLists};
use crate::format::Direction;
use crate::format::cell::Packing;
use crate::format::layout::BLOCK_BYTES;
use crate::parallel::each_on_threads;
use crate::pathfinder::Description;
use crate::route::NO_PATH;
use crate::route::packed::{
    NOT_WALKED, PathParts, RecordFormat, Section, bits_for, state_bits, word,
};
use crate::simd::{self, Isa};

/// A longer row would not stay in the L2 cache.
const MOST_ROW_BYTES: usize = 512 << 10;
/// The most moves that are copied, and the most places in their grid.
const MOST_MOVES: usize = 1 << 20;
/// The most walks that go together.
const GROUP: usize = 256;
/// Walks are padded to a multiple of this, so that their vector loops have no remainder.
const LANES: usize = 16;
/// The bytes of the next row that are fetched while one walk takes a step: about what memory
/// delivers in that time.
const FETCHED_PER_STEP: usize = 6;
/// Each thread takes about this many runs of rows, so that all finish at nearly the same time.
const TASKS_PER_THREAD: usize = 16;

pub(super) struct RowWalker<'a> {
    file: &'a [u8],
    cells: Cells<'a>,
    lists: MoveLists<'a>,
    format: RecordFormat,
    /// A move is one word: its name, above this many bits of a state.
    state_bits: u32,
    /// By slot and then by state, so that slots which few states have take no room in the cache.
    /// Where a hub would make that grid too large, they are in the order of `lists`.
    moves: Vec<u32>,
    is_grid: bool,
    /// The grid in half the room, if its words fit.
    narrow_grid: Vec<u16>,
}

/// The cells of one row.
#[derive(Default)]
struct LoadedRow {
    root: u32,
    cells: Vec<u8>,
    /// The row below, and how many of its bytes are on their way to the cache.
    next: usize,
    fetched: usize,
}

impl<'a> RowWalker<'a> {
    /// Whether a table's rows and moves are small enough to gain. A weighted cell does not say how
    /// many moves its path has.
    pub(super) fn suits(table: &Description, packing: Packing) -> bool {
        table.weights.is_none()
            && table.states as usize * packing.bytes <= MOST_ROW_BYTES
            && table.moves <= MOST_MOVES as u64
            && state_bits(table.states as usize) + bits_for(table.names().len()) <= u32::BITS
    }

    /// Copies the moves of a table that it suits.
    pub(super) fn new(table: &'a CellTable, format: RecordFormat) -> Option<Self> {
        let (cells, lists) = (table.cells(), table.graph.index().ok()?.lists);
        let state_bits = state_bits(cells.striping.states);
        let grid_bits = state_bits + cells.striping.packing.slot_bits;
        let is_grid = grid_bits <= MOST_MOVES.ilog2();
        let mut moves = vec![u32::MAX; if is_grid { 1 << grid_bits } else { lists.ends.len() }];
        for state in 0..cells.striping.states {
            for (slot, number) in lists.of(state).enumerate() {
                let name = if format.name_bits > 0 { lists.names.at(number) } else { 0 };
                let place = if is_grid { slot << state_bits | state } else { number };
                *moves.get_mut(place)? = name << state_bits | lists.ends.at(number);
            }
        }
        let mut narrow_grid = Vec::new();
        if is_grid && state_bits + format.name_bits <= u16::BITS {
            narrow_grid = std::mem::take(&mut moves).into_iter().map(|word| word as u16).collect();
        }
        let file = table.graph.file.bytes();
        Some(Self { file, cells, lists, format, state_bits, moves, is_grid, narrow_grid })
    }

    /// Replaces each record of `sections`, which starts with its column, with that column's path.
    pub(super) fn walk_all(&self, sections: &mut [Section], threads: usize) {
        let (rows, isa, format) = (self.cells.striping.rows, Isa::best(), self.format);
        let rows_per_task = rows.div_ceil(threads * TASKS_PER_THREAD);
        let tasks = (0..rows).step_by(rows_per_task).map(|first| {
            let count = rows_per_task.min(rows - first);
            (
                first..first + count,
                Vec::from_iter(sections.iter_mut().map(|section| section.take(count, format))),
            )
        });
        each_on_threads(&mut vec![(); threads], tasks, |(), (rows, mut sections)| {
            let (mut loaded, mut words, mut group) = (LoadedRow::default(), Vec::new(), Vec::new());
            for row in rows {
                let mut left: usize =
                    sections.iter().map(|section| section.counts[0] as usize).sum();
                let is_loaded = left > 0 && self.load(row, &mut loaded).is_some();
                for section in &mut sections {
                    for record in section.take(1, format).records.chunks_exact_mut(format.bytes) {
                        group.push(record);
                        left -= 1;
                        if group.len() < GROUP && left > 0 {
                            continue;
                        }
                        let is_walked = is_loaded
                            && isa.run(
                                #[inline(always)]
                                || self.pack(&mut loaded, &mut words, &mut group).is_some(),
                            );
                        if !is_walked {
                            group.iter_mut().for_each(|record| record.fill(0));
                        }
                        group.clear();
                    }
                }
            }
        });
    }

    /// Fills the `records` of a group, unless their walks go astray.
    #[inline(always)]
    fn pack(
        &self,
        row: &mut LoadedRow,
        words: &mut Vec<[u32; GROUP]>,
        records: &mut [&mut [u8]],
    ) -> Option<()> {
        let format = self.format;
        let mut columns = [0; GROUP];
        columns.iter_mut().zip(&*records).for_each(|(column, record)| *column = word(record, 0));
        // The first word of every record, then the second of each, and so on: these loops vectorise.
        words.clear();
        words.resize(format.bytes / 4, [0; GROUP]);
        let (mut steps, longest) = ([0; GROUP], format.longest());
        let unwanted_bits = self.state_bits - format.state_bits;
        let beside_root = self.walk(
            row,
            &columns[..records.len()],
            longest,
            &mut steps,
            #[inline(always)]
            |place, moves| {
                if format.parts == PathParts::Neighbour {
                    return;
                }
                let bit = place * format.token_bits;
                for (word, step) in words[bit as usize / 32].iter_mut().zip(moves) {
                    *word |= step >> unwanted_bits << (bit % 32);
                }
            },
        )?;
        if format.parts == PathParts::Neighbour {
            words[0] = beside_root;
        }
        for (word, &steps) in words.last_mut()?.iter_mut().zip(&steps) {
            let kept = if steps <= longest || steps == NO_PATH { steps } else { NOT_WALKED };
            *word |= kept.wrapping_add(2) << (32 - format.steps_bits);
        }
        for (at, words) in words.iter().enumerate() {
            for (record, word) in records.iter_mut().zip(words) {
                record[4 * at..4 * at + 4].copy_from_slice(&word.to_le_bytes());
            }
        }
        Some(())
    }

    fn load(&self, row: usize, loaded: &mut LoadedRow) -> Option<()> {
        (loaded.root, loaded.next, loaded.fetched) = (self.cells.root(row).0, row + 1, 0);
        loaded.cells.resize(self.cells.striping.states * self.cells.striping.packing.bytes, 0);
        for (stripe, copy) in loaded.cells.chunks_mut(BLOCK_BYTES).enumerate() {
            copy.copy_from_slice(&self.cells.block(stripe, row).ok()?[..copy.len()]);
        }
        Some(())
    }

    /// Walks the paths of up to a group of `columns`, and fills `steps` with their lengths or
    /// `NO_PATH`. Those of more than `longest` moves are left out. For each place along the paths,
    /// `visit` gets every path's move there with the state that it reaches, or 0. It gives
    /// the state beside the root on each path, if the format asks for that.
    #[inline(always)]
    fn walk(
        &self,
        row: &mut LoadedRow,
        columns: &[u32],
        longest: u32,
        steps: &mut [u32; GROUP],
        mut visit: impl FnMut(u32, &[u32]),
    ) -> Option<[u32; GROUP]> {
        let count = columns.len().next_multiple_of(LANES);
        let (steps, packing) = (&mut steps[..count], self.cells.striping.packing);
        let mut arrays = [[row.root; GROUP]; 4];
        let [mut states, mut next, lengths, moves] = arrays.each_mut().map(|all| &mut all[..count]);
        states[..columns.len()].copy_from_slice(columns);
        self.each_cell(row, states, steps, |cell, _| Some(cell))?;
        let no_path = u32::MAX >> (32 - 8 * packing.bytes);
        for (steps, length) in steps.iter_mut().zip(&mut *lengths) {
            *steps = if *steps == no_path { NO_PATH } else { *steps >> packing.slot_bits };
            *length = if *steps <= longest { *steps } else { 0 };
        }
        // Every walk goes through every place, so there is no branch on which have a move there.
        let places = lengths.iter().copied().fold(0, u32::max);
        let (is_forward, state_mask) =
            (self.cells.direction == Direction::Forward, (1 << self.state_bits) - 1);
        let mut beside_root = [0; GROUP];
        for round in 0..places {
            let place = if is_forward { places - 1 - round } else { round };
            self.fetch_next_row(row, count * FETCHED_PER_STEP);
            self.find_moves(row, states, moves)?;
            // A change in place would be compiled to masked stores, which are slow on AMD's CPUs.
            for (((next, &state), word), &length) in
                next.iter_mut().zip(&*states).zip(&mut *moves).zip(&*lengths)
            {
                let (nearer, has_move) = (*word & state_mask, place < length);
                let reaching = if is_forward { *word - nearer + state } else { *word };
                *word = if has_move { reaching } else { 0 };
                *next = if has_move { nearer } else { state };
            }
            // Walks that end at their source all come to it in the last round.
            if self.format.parts == PathParts::Neighbour && (!is_forward || place == 0) {
                for ((beside, &state), &next) in beside_root.iter_mut().zip(&*states).zip(&*next) {
                    *beside |= if (next == row.root) & (state != next) { state } else { 0 };
                }
            }
            std::mem::swap(&mut states, &mut next);
            visit(place, moves);
        }
        let mut is_sound = true;
        for ((&column, &state), &steps) in columns.iter().zip(&*states).zip(&*steps) {
            is_sound &= (steps == 0) == (column == row.root);
            is_sound &= (steps > longest) | (state == row.root);
        }
        is_sound.then_some(beside_root)
    }

    #[inline(always)]
    fn fetch_next_row(&self, row: &mut LoadedRow, bytes: usize) {
        let (file, end) = (self.file, row.cells.len().min(row.fetched + bytes));
        let striping = self.cells.striping;
        for along in (row.fetched..end).step_by(64) {
            let block = striping.block_offset(along / BLOCK_BYTES, row.next) as usize;
            simd::prefetch(file, striping.start + block + along % BLOCK_BYTES);
        }
        row.fetched = end;
    }

    /// Fills `moves` with the move that takes each of `states` towards the root.
    #[inline(always)]
    fn find_moves(&self, row: &LoadedRow, states: &[u32], moves: &mut [u32]) -> Option<()> {
        let (all, state_bits) = (&self.moves[..], self.state_bits);
        let slot_mask = (1 << self.cells.striping.packing.slot_bits) - 1;
        // A grid's length is a power of two, so its last place masks the distance off a cell.
        if let grid @ [_, ..] = &self.narrow_grid[..] {
            return self.each_cell(row, states, moves, |cell, state| {
                Some(grid[(cell << state_bits | state) as usize & (grid.len() - 1)].into())
            });
        }
        if self.is_grid {
            let last = all.len().checked_sub(1)?;
            return self.each_cell(row, states, moves, |cell, state| {
                Some(all[(cell << state_bits | state) as usize & last])
            });
        }
        self.each_cell(row, states, moves, |cell, state| {
            let number = self.lists.of(state as usize).nth((cell & slot_mask) as usize);
            Some(number.map_or(u32::MAX, |number| all[number]))
        })
    }

    /// Fills `results` with what `read` makes of the cell of each of `states`, and of that state.
    #[inline(always)]
    fn each_cell(
        &self,
        row: &LoadedRow,
        states: &[u32],
        results: &mut [u32],
        read: impl Fn(u32, u32) -> Option<u32>,
    ) -> Option<()> {
        match self.cells.striping.packing.bytes {
            1 => each_cell::<1>(row.cells.as_chunks().0, states, results, read),
            2 => each_cell::<2>(row.cells.as_chunks().0, states, results, read),
            _ => each_cell::<4>(row.cells.as_chunks().0, states, results, read),
        }
    }
}

#[inline(always)]
fn each_cell<const WIDTH: usize>(
    cells: &[[u8; WIDTH]],
    states: &[u32],
    results: &mut [u32],
    read: impl Fn(u32, u32) -> Option<u32>,
) -> Option<()> {
    // Four to a turn of the loop, whose own instructions would otherwise be a quarter of it.
    for (results, states) in
        results.as_chunks_mut::<4>().0.iter_mut().zip(states.as_chunks::<4>().0)
    {
        for (result, &state) in results.iter_mut().zip(states) {
            let mut cell = [0; 4];
            cell[..WIDTH].copy_from_slice(cells.get(state as usize)?);
            *result = read(u32::from_le_bytes(cell), state)?;
        }
    }
    Some(())
}
