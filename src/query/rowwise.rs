//! Finds the moves of very many pairs by taking the table's rows in order.
//!
//! Walking pairs as they come costs a cache miss a step. With tens of pairs for each source it is
//! cheaper to sort them by source, stream each row through the L1 cache once, and walk there.
//!
//! This only ever speeds things up. It takes the tables for which it pays, and on anything unusual,
//! damage included, it gives up and leaves the pairs to the ordinary walk.

use super::row::IMPOSSIBLE;
use crate::simd;
use crate::table::Table;
use crate::table::batch::Pair;
use crate::table::cells::Cells;

/// A step is 16 bits: a move's name above the state that it leaves.
const STATE_BITS: u32 = 14;
const NAME_BITS: u32 = 2;
const ROW_ROOM: usize = 1 << STATE_BITS;
/// Where a slot that names no move leads, and which no walk leaves.
const NOWHERE: usize = ROW_ROOM - 1;
/// The only width of slot taken, so that steps stay in the L2 cache and paths are short.
const SLOT_BITS: u32 = 3;
const SLOTS: usize = 1 << SLOT_BITS;
/// An answer is 32 bits: the names of its moves, the first lowest, below their number.
const MAX_MOVES: usize = 14;
const NAMES_BITS: u32 = MAX_MOVES as u32 * NAME_BITS;
const NO_PATH: u32 = u32::MAX;
/// Walks that advance together. Their trails and a row fit the L1 cache.
const GROUP: usize = 96;
/// Sorting pays from about one pair for this many cells.
const CELLS_PER_PAIR: u64 = 1024;
/// How many pairs ahead their places among the sorted are fetched.
const PREFETCH_AHEAD: usize = 24;
/// Answers written in one call, so that the caller can bound its output.
const ANSWERS_PER_CALL: usize = 1 << 13;

pub(super) struct Rowwise {
    /// By slot and then state, so that slots that few states have take no room in the cache.
    steps: Box<[u16; ROW_ROOM * SLOTS]>,
    /// The letters of four moves, by their names.
    letters: Box<[[u8; 4]; 256]>,
    /// By source: the place in `sorted` of its next pair.
    places: Vec<u32>,
    /// The pairs in order of source: first their targets, and then their answers.
    sorted: Vec<u32>,
    /// The pairs in `sorted` whose answers are not yet written.
    unwritten: usize,
}

impl Rowwise {
    /// The fewest pairs that are worth sorting, if `table` is one that this takes. Its moves'
    /// names are `letters`.
    pub(super) fn least_pairs(table: &Table, letters: &[u8]) -> Option<usize> {
        let grid = table.layout().grid;
        let taken = (grid.packing.bytes, grid.packing.slot_bits) == (1, SLOT_BITS)
            && grid.states <= NOWHERE
            && (1..=1 << NAME_BITS).contains(&letters.len());
        taken.then(|| (grid.cell_bytes() / CELLS_PER_PAIR) as usize + 4 * grid.states)
    }

    pub(super) fn new(table: &Table, letters: &[u8]) -> Option<Self> {
        let (index, states) = (table.index(), table.layout().grid.states);
        let mut steps = vec![NOWHERE as u16; ROW_ROOM * SLOTS];
        for state in 0..states {
            for (step, number) in
                steps[state..].iter_mut().step_by(ROW_ROOM).zip(index.incoming(state))
            {
                *step =
                    (index.move_names.at(number) << STATE_BITS | index.origins.at(number)) as u16;
            }
        }
        let mut spelled = Box::new([[0; 4]; 256]);
        for (at, letter) in spelled.as_flattened_mut().iter_mut().enumerate() {
            let name = (at / 4) >> (NAME_BITS as usize * (at % 4)) & 3;
            *letter = letters.get(name).copied().unwrap_or(0);
        }
        Some(Self {
            steps: steps.try_into().ok()?,
            letters: spelled,
            places: Vec::new(),
            sorted: Vec::new(),
            unwritten: 0,
        })
    }

    pub(super) fn has_answers(&self) -> bool {
        self.unwritten > 0
    }

    /// Works out the answers to `pairs`, or gives `None` if it cannot.
    pub(super) fn solve(&mut self, table: &Table, pairs: &[Pair]) -> Option<()> {
        let cells = table.cells();
        self.sort(cells.grid.states, pairs);
        let mut row = [0; ROW_ROOM];
        let mut trails = [[0; GROUP]; MAX_MOVES + 1];
        for (source, span) in self.places.windows(2).enumerate() {
            let targets = &mut self.sorted[span[0] as usize..span[1] as usize];
            if targets.is_empty() {
                continue;
            }
            for stripe in 0..cells.grid.stripes {
                row[cells.grid.targets(stripe)].copy_from_slice(cells.block(stripe, source).ok()?);
            }
            let mut ahead = NextRow::new(&cells, source + 1);
            for group in targets.chunks_mut(GROUP) {
                walk(&self.steps, &row, source, group, &mut trails, &mut ahead)?;
            }
        }
        self.unwritten = pairs.len();
        Some(())
    }

    /// A counting sort that keeps the order of each source's pairs, so that counting again finds
    /// each pair's answer.
    fn sort(&mut self, states: usize, pairs: &[Pair]) {
        self.places.clear();
        self.places.resize(states + 1, 0);
        self.sorted.resize(pairs.len(), 0);
        let (places, sorted) = (self.places.as_mut_slice(), self.sorted.as_mut_slice());
        for (source, _) in pairs {
            places[source.index()] += 1;
        }
        for source in 0..states {
            places[source + 1] += places[source];
        }
        for (source, target) in pairs.iter().rev() {
            let place = &mut places[source.index()];
            *place -= 1;
            sorted[*place as usize] = target.0;
        }
    }

    /// Appends the answers to the first of `pairs`, which are those solved and not yet written,
    /// and says how many that was.
    pub(super) fn write(&mut self, pairs: &[Pair], out: &mut Vec<u8>) -> usize {
        // Each byte of an answer is spelled as four letters.
        const ROOM: usize = 16;
        let count = pairs.len().min(ANSWERS_PER_CALL);
        let (places, sorted) = (self.places.as_mut_slice(), self.sorted.as_slice());
        let mut end = out.len();
        out.resize(end + ROOM * count, 0);
        let (lines, letters) = (out.as_mut_slice(), &*self.letters);
        for (number, (source, _)) in pairs[..count].iter().enumerate() {
            if let Some((ahead, _)) = pairs.get(number + PREFETCH_AHEAD) {
                simd::prefetch(sorted, places[ahead.index()] as usize);
            }
            let answer = sorted[places[source.index()] as usize];
            places[source.index()] += 1;
            let line = &mut lines[end..end + ROOM];
            let length = if answer == NO_PATH {
                line[..IMPOSSIBLE.len()].copy_from_slice(IMPOSSIBLE.as_bytes());
                IMPOSSIBLE.len()
            } else {
                for (four, names) in line.as_chunks_mut().0.iter_mut().zip(answer.to_le_bytes()) {
                    *four = letters[usize::from(names)];
                }
                (answer >> NAMES_BITS) as usize
            };
            line[length] = b'\n';
            end += length + 1;
        }
        out.truncate(end);
        self.unwritten -= count;
        count
    }
}

/// Replaces each of `targets` with its answer.
///
/// Every walk takes as many steps as the longest, which spares all branches, and leaves a trail of
/// its names so far and its state. Its answer is read off the trail at its own distance.
#[inline(never)]
fn walk(
    steps: &[u16; ROW_ROOM * SLOTS],
    row: &[u8; ROW_ROOM],
    source: usize,
    targets: &mut [u32],
    trails: &mut [[u64; GROUP]; MAX_MOVES + 1],
    ahead: &mut NextRow,
) -> Option<()> {
    let cell_of = |target: u32| row[target as usize % ROW_ROOM];
    let mut farthest = 0;
    for (trail, &target) in trails[0].iter_mut().zip(&*targets) {
        *trail = u64::from(target);
        // No path is all ones, which this takes round to nothing.
        farthest = farthest.max(u32::from(cell_of(target).wrapping_add(1)));
    }
    for round in 0..(farthest.saturating_sub(1) >> SLOT_BITS) as usize {
        let [before, after] = trails.get_disjoint_mut([round, round + 1]).ok()?;
        ahead.fetch_some();
        for (after, &before) in after.iter_mut().zip(&before[..targets.len()]) {
            let state = before % ROW_ROOM as u64;
            let slot = usize::from(row[state as usize]) % SLOTS;
            *after = ((before - state) << NAME_BITS)
                + u64::from(steps[slot * ROW_ROOM + state as usize]);
        }
    }
    for (place, target) in targets.iter_mut().enumerate() {
        let cell = cell_of(*target);
        if (cell >> SLOT_BITS == 0) != (*target as usize == source) {
            return None;
        }
        *target = if cell == u8::MAX {
            NO_PATH
        } else {
            let distance = u32::from(cell >> SLOT_BITS);
            let end = trails[distance as usize][place];
            (end as usize % ROW_ROOM == source)
                .then_some(distance << NAMES_BITS | (end >> STATE_BITS) as u32)?
        };
    }
    Some(())
}

/// Prefetches the next row a little at a time, so that it arrives while this one is walked.
struct NextRow<'a> {
    cells: &'a Cells<'a>,
    source: usize,
    target: usize,
}

impl<'a> NextRow<'a> {
    /// A row of DSLR in ten rounds.
    const BYTES_PER_ROUND: usize = 1024;

    fn new(cells: &'a Cells<'a>, source: usize) -> Self {
        Self { cells, source, target: 0 }
    }

    #[inline(always)]
    fn fetch_some(&mut self) {
        if self.source.max(self.target) < self.cells.grid.states {
            self.cells.prefetch_run(self.source as u32, self.target as u32, Self::BYTES_PER_ROUND);
            self.target += Self::BYTES_PER_ROUND;
        }
    }
}
