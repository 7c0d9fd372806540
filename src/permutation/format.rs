//! The header and the index of a puzzle's table, as `docs/format-puzzles.md` describes them.

use std::ops::Range;

use super::index::{Decision, IndexLevel, StateIndex};
use super::position::{MAX_POINTS, PieceSet, Pieces, Points, is_permutation};
use crate::error::Damage;
use crate::format::header::{HEADER_BYTES, MAGIC};
use crate::label::flaw;
use crate::limits::MAX_PUZZLE_NAME_BYTES;
use crate::table_file::CheckedBlocks;

pub(crate) const VERSION: u32 = 5;
/// Bytes of the body that have one checksum.
pub(crate) const CHECKED_BYTES: usize = 4096;
/// Moves in a definition, and moves that solutions may use, each power counted.
pub(crate) const MAX_PUZZLE_MOVES: usize = 1024;
/// Ways to hold a puzzle.
pub(crate) const MAX_ORIENTATIONS: usize = 256;
pub(crate) const MAX_CELL_BITS: u32 = 16;

const NAME_AT: usize = 52;
const LATE_FIELDS_AT: usize = 228;
const CHECKSUM_AT: usize = HEADER_BYTES - 4;
const BAD_HEADER: Damage = Damage::Malformed("a field of its header is out of range");
const BAD_INDEX: Damage = Damage::Malformed("its index breaks a rule of the format");

/// Named permutations.
#[derive(Debug, Clone, Default)]
pub(crate) struct MoveList {
    pub names: Vec<String>,
    pub permutations: Vec<Points>,
}

/// All that a table knows of its puzzle, but for the distances.
#[derive(Debug, Clone, Default)]
pub(crate) struct Model {
    pub name: String,
    pub pieces: Pieces,
    pub scramble_moves: MoveList,
    pub solution_moves: MoveList,
    /// What holding the puzzle another way does to the colours. The first changes none.
    pub recolourings: Vec<Points>,
    pub index: StateIndex,
    /// The states at distance 0.
    pub goals: u32,
    pub any_target: bool,
}

/// The order of the fields is the format.
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Counts {
    states: u32,
    points: u32,
    sets: u32,
    levels: u32,
    decisions: u32,
    scramble_moves: u32,
    solution_moves: u32,
    recolourings: u32,
    name_bytes: u32,
    cell_bits: u32,
}

/// Where the parts of a table lie in its file.
#[derive(Debug, Clone)]
pub(crate) struct Extent {
    pub checksums: Range<usize>,
    pub cells: Range<usize>,
    pub cell_bits: u32,
}

impl Model {
    /// The index, as it starts the body.
    #[cfg(feature = "generate")]
    pub(crate) fn encode_index(&self) -> Vec<u8> {
        let Self { pieces, index, scramble_moves, solution_moves, .. } = self;
        let sets = pieces.sets.iter().flat_map(|set| [set.places, set.twists, set.stickers]);
        let levels = index.levels.iter().flat_map(|level| [level.radix, level.root]);
        let decisions = index.decisions.iter();
        let decisions =
            decisions.flat_map(|it| [it.point.into(), it.colour.into(), it.no, it.yes, it.skip]);
        let words = sets.map(|count| count as u32).chain(levels).chain(decisions);
        let lists = [&pieces.solved, &pieces.numbers, &pieces.moduli]
            .into_iter()
            .chain(&self.recolourings)
            .chain(&scramble_moves.permutations)
            .chain(&solution_moves.permutations)
            .chain(index.levels.iter().map(|level| &level.transversals));
        let points = lists.flatten().flat_map(|point| point.to_le_bytes());
        words.flat_map(u32::to_le_bytes).chain(points).chain(self.names().into_bytes()).collect()
    }

    #[cfg(feature = "generate")]
    fn names(&self) -> String {
        let names = self.scramble_moves.names.iter().chain(&self.solution_moves.names);
        names.flat_map(|name| [name, "\n"]).collect()
    }

    #[cfg(feature = "generate")]
    pub(crate) fn encode_header(&self, extent: &Extent, checksums: &[u8]) -> Vec<u8> {
        let counts = Counts {
            states: self.index.span(..) as u32,
            points: self.index.points as u32,
            sets: self.pieces.sets.len() as u32,
            levels: self.index.levels.len() as u32,
            decisions: self.index.decisions.len() as u32,
            scramble_moves: self.scramble_moves.names.len() as u32,
            solution_moves: self.solution_moves.names.len() as u32,
            recolourings: self.recolourings.len() as u32,
            name_bytes: self.names().len() as u32,
            cell_bits: extent.cell_bits,
        };
        let early = [VERSION].into_iter().chain(bytemuck::cast::<_, [u32; 10]>(counts));
        let mut header = MAGIC.to_vec();
        header.extend(early.flat_map(u32::to_le_bytes));
        header.extend((self.name.len() as u64).to_le_bytes().iter().chain(self.name.as_bytes()));
        header.resize(LATE_FIELDS_AT, 0);
        let regular_from = self.index.regular_from as u32;
        let (of_checksums, index_bytes) =
            (crc32fast::hash(checksums), extent.cells.start - extent.checksums.end);
        let late =
            [self.any_target.into(), regular_from, of_checksums, self.goals, index_bytes as u32];
        header.extend(late.into_iter().flat_map(u32::to_le_bytes));
        header.resize(CHECKSUM_AT, 0);
        header.extend(crc32fast::hash(&header).to_le_bytes());
        header
    }

    /// Reads a file of this version. It checks all but the cells.
    pub(crate) fn decode(file: &[u8]) -> Result<(Self, Extent, CheckedBlocks), Damage> {
        let truncated = |expected| Damage::Truncated { expected, found: file.len() as u64 };
        let header = file.get(..HEADER_BYTES).ok_or(truncated(HEADER_BYTES as u64))?;
        if crc32fast::hash(&header[..CHECKSUM_AT]).to_le_bytes() != header[CHECKSUM_AT..] {
            return Err(Damage::Checksum { part: "header", offset: 0 });
        }
        let counts: Counts = bytemuck::cast(Unread(&header[12..]).words::<10>()?);
        let [any_target, regular_from, of_checksums, goals, index_bytes] =
            Unread(&header[LATE_FIELDS_AT..]).words()?;
        let mut name = Unread(&header[NAME_AT..]);
        let [name_bytes, 0] = name.words()? else { return Err(BAD_HEADER) };
        let name = str::from_utf8(name.take(name_bytes as usize)?).map_err(|_| BAD_HEADER)?;
        let is_name = name.len() <= MAX_PUZZLE_NAME_BYTES && flaw(name).is_none();
        if !is_name || any_target > 1 || regular_from >= counts.levels || !counts.are_in_range() {
            return Err(BAD_HEADER);
        }

        let extent = Extent::new(index_bytes.into(), counts.states.into(), counts.cell_bits);
        let (expected, found) = (extent.cells.end as u64, file.len() as u64);
        if expected != found {
            return Err(if expected > found {
                truncated(expected)
            } else {
                Damage::Extended { expected, found }
            });
        } else if crc32fast::hash(&file[extent.checksums.clone()]) != of_checksums {
            return Err(Damage::Checksum {
                part: "list of checksums",
                offset: HEADER_BYTES as u64,
            });
        }
        let checked = CheckedBlocks::new(extent.blocks());
        for block in 0..extent.index_blocks() {
            let bytes = extent.block(block);
            if !checked.check(block, &file[bytes.clone()], extent.checksums(file)) {
                return Err(Damage::Checksum { part: "index", offset: bytes.start as u64 });
            }
        }

        let mut model = Unread(&file[extent.checksums.end..extent.cells.start]).model(counts)?;
        (model.name, model.goals, model.any_target) = (name.into(), goals, any_target == 1);
        model.index.regular_from = regular_from as usize;
        Ok((model, extent, checked))
    }
}

impl Extent {
    pub(crate) fn new(index_bytes: u64, states: u64, cell_bits: u32) -> Self {
        let body = index_bytes + (states * u64::from(cell_bits)).div_ceil(8);
        let start = HEADER_BYTES as u64 + 4 * body.div_ceil(CHECKED_BYTES as u64);
        // No file that fits in memory has the length that this may give.
        let [start, cells, end] = [start, start + index_bytes, start + body]
            .map(|offset| usize::try_from(offset).unwrap_or(usize::MAX));
        Self { checksums: HEADER_BYTES..start, cells: cells..end, cell_bits }
    }

    pub(crate) fn blocks(&self) -> usize {
        self.checksums.len() / 4
    }

    pub(crate) fn index_blocks(&self) -> usize {
        (self.cells.start - self.checksums.end).div_ceil(CHECKED_BYTES)
    }

    pub(crate) fn block(&self, number: usize) -> Range<usize> {
        let start = self.checksums.end + number * CHECKED_BYTES;
        start..self.cells.end.min(start + CHECKED_BYTES)
    }

    pub(crate) fn checksums<'a>(&self, file: &'a [u8]) -> &'a [[u8; 4]] {
        file[self.checksums.clone()].as_chunks().0
    }
}

impl Counts {
    fn are_in_range(self) -> bool {
        (1..=MAX_POINTS as u32).contains(&self.points)
            && (1..=MAX_CELL_BITS).contains(&self.cell_bits)
            && (1..=MAX_ORIENTATIONS as u32).contains(&self.recolourings)
            && self.scramble_moves.max(self.solution_moves) <= MAX_PUZZLE_MOVES as u32
            && self.solution_moves > 0
            && self.levels <= u32::BITS + 1
            && self.states > 0
    }
}

/// The bytes that are still to be read.
struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Damage> {
        self.0.split_off(..count).ok_or(BAD_INDEX)
    }

    fn words<const N: usize>(&mut self) -> Result<[u32; N], Damage> {
        let words = self.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|at| u32::from_le_bytes(words[at])))
    }

    fn points(&mut self, count: usize) -> Result<Points, Damage> {
        let pairs = self.take(count.saturating_mul(2))?.as_chunks().0;
        Ok(pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
    }

    fn lists(&mut self, lists: u32, points: usize) -> Result<Vec<Points>, Damage> {
        (0..lists).map(|_| self.points(points)).collect()
    }

    fn model(mut self, counts: Counts) -> Result<Model, Damage> {
        let (mut model, points) = (Model::default(), counts.points as usize);
        let Model { pieces, index, scramble_moves, solution_moves, recolourings, .. } = &mut model;
        index.points = points;
        for _ in 0..counts.sets {
            let [places, twists, stickers] = self.words()?.map(|count| count as usize);
            require((1..=points).contains(&places) && twists <= MAX_POINTS && stickers <= twists)?;
            pieces.sets.push(PieceSet { places, twists, stickers });
        }
        for _ in 0..counts.levels {
            let [radix, root] = self.words()?;
            require(u64::from(root) < 2 + u64::from(counts.decisions))?;
            index.levels.push(IndexLevel { radix, root, transversals: Vec::new() });
        }
        for number in 2..2 + u64::from(counts.decisions) {
            let [point, colour, no, yes, skip] = self.words()?;
            require(point.max(colour) < counts.points && u64::from(no.max(yes)) < number)?;
            let (point, colour) = (point as u16, colour as u16);
            index.decisions.push(Decision { point, colour, no, yes, skip });
        }
        pieces.solved = self.points(points)?;
        pieces.numbers = self.points(points)?;
        pieces.moduli = self.points(points)?;
        *recolourings = self.lists(counts.recolourings, points)?;
        scramble_moves.permutations = self.lists(counts.scramble_moves, points)?;
        solution_moves.permutations = self.lists(counts.solution_moves, points)?;
        for level in &mut index.levels[..counts.levels as usize - 1] {
            level.transversals = self.points((level.radix as usize).saturating_mul(points))?;
        }
        let names =
            str::from_utf8(self.take(counts.name_bytes as usize)?).map_err(|_| BAD_INDEX)?;
        let mut names = names.split_terminator('\n').map(String::from);
        scramble_moves.names = names.by_ref().take(counts.scramble_moves as usize).collect();
        solution_moves.names = names.collect();
        require(
            self.0.is_empty() && index.span(..) == u64::from(counts.states) && model.is_sound(),
        )?;
        Ok(model)
    }
}

impl Model {
    /// Whether every point and colour is in range, so that no look-up can panic.
    fn is_sound(&self) -> bool {
        let Self { pieces, index, .. } = self;
        let are_colours = |list: &Points| list.iter().all(|&it| usize::from(it) < index.points);
        let are_moves = |moves: &MoveList| {
            moves.names.len() == moves.permutations.len()
                && moves.names.iter().all(|name| flaw(name).is_none())
                && moves.permutations.iter().all(|permutation| is_permutation(permutation))
        };
        let width = |set: &PieceSet| set.places as u64 * set.width() as u64;
        let mut transversals =
            index.levels.iter().flat_map(|it| it.transversals.chunks(index.points));
        pieces.sets.iter().map(width).sum::<u64>() == index.points as u64
            && self.recolourings.iter().chain([&pieces.solved]).all(are_colours)
            && are_moves(&self.scramble_moves)
            && are_moves(&self.solution_moves)
            && transversals.all(is_permutation)
    }
}

fn require(holds: bool) -> Result<(), Damage> {
    if holds { Ok(()) } else { Err(BAD_INDEX) }
}
