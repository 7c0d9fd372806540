//! A puzzle whose states are counted, and the calls that search it and write its table.

use std::io::{Cursor, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use super::definition::{Definition, amended};
use super::format::{CHECKED_BYTES, Extent, Model};
use super::levels::{self, too_many};
use super::position::{Points, recolouring, then};
use super::resolve::Resolved;
use super::search::SearchMethod;
use crate::error::{Error, Result};
use crate::memory;
use crate::message::{counted, escape};
use crate::output::Staged;
use crate::progress::Progress;

/// States in a table. The next number stands for a position that cannot be reached.
const MAX_TABLE_STATES: u64 = u32::MAX as u64;

/// Moves that a summary lists.
const SUMMARY_MOVES: usize = 24;

/// What a puzzle's table would cost. The bits in a cell are a guess until it is searched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuzzleEstimate {
    /// On disk.
    pub file_bytes: u64,
    /// While it is generated.
    pub memory_bytes: u64,
    /// Whether a table holds so many states.
    pub within_limits: bool,
}

/// A permutation puzzle that is ready to be searched, in parallel on rayon's current pool.
#[derive(Debug, Clone)]
pub struct PermutationPuzzle {
    pub(super) model: Arc<Model>,
    /// The solved states, ascending.
    pub(super) goals: Vec<u64>,
    pub(super) rotation_names: Vec<String>,
    pub(super) method: SearchMethod,
}

impl Definition {
    /// Counts the states and numbers them, which takes no search. It refuses more than 2^40.
    pub fn puzzle(&self) -> Result<PermutationPuzzle> {
        // A level's transversals take a quarter of a bit for each state, at most.
        self.puzzle_within(|states| (states / 32).max(128 << 10))
    }

    /// `room` is as for `levels::index`.
    pub(super) fn puzzle_within(&self, room: fn(u64) -> u64) -> Result<PermutationPuzzle> {
        let puzzle = self.resolve().and_then(|resolved| PermutationPuzzle::new(resolved, room));
        puzzle.map_err(amended(|problem| problem.file.clone_from(&self.file)))
    }
}

impl PermutationPuzzle {
    fn new(resolved: Resolved, room: fn(u64) -> u64) -> Result<Self> {
        let Resolved { name, pieces, scramble_moves, solution_moves, orientations, rotation_names } =
            resolved;
        let solved = &pieces.solved;
        let recoloured = |by: &Points| recolouring(solved, &then(solved, by));
        // If turning the whole puzzle only changes its colours, a query is recoloured into one that
        // the moves reach. If not, the positions of every orientation need states of their own.
        let mut generators = solution_moves.permutations.clone();
        let recolourings = orientations.iter().map(recoloured).collect::<Option<Vec<_>>>();
        let recolourings = recolourings.unwrap_or_else(|| {
            generators.extend_from_slice(&orientations);
            orientations[..1].to_vec()
        });
        let index = levels::index(&pieces, &generators, room)?;
        let state = |held: &Points| index.rank(&then(solved, held), &mut index.scratch());
        let mut goals: Vec<_> = orientations.iter().filter_map(state).collect();
        goals.sort_unstable();
        goals.dedup();
        let any_target = goals.len() == 1 && generators.iter().all(|it| recoloured(it).is_some());
        let model = Model {
            name,
            pieces,
            scramble_moves,
            solution_moves,
            recolourings,
            index,
            goals: goals.len() as u32,
            any_target,
        };
        Ok(Self { method: SearchMethod::best(&model), model: model.into(), goals, rotation_names })
    }

    /// What its table calls it.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// The number of positions that its moves can reach.
    pub fn state_count(&self) -> u64 {
        self.model.index.span(..)
    }

    /// The moves of its solutions, in move order.
    pub fn move_names(&self) -> &[String] {
        &self.model.solution_moves.names
    }

    /// How its definition was read, in one line.
    pub fn summary(&self) -> String {
        let listed = |names: &[String]| match names.split_at_checked(SUMMARY_MOVES) {
            Some((first, [_, ..])) => format!("{} ...", escape(&first.join(" "))),
            _ => escape(&names.join(" ")),
        };
        let states = counted(self.state_count(), "state");
        let moves = counted(self.move_names().len() as u64, "move");
        let line = format!("{states}, {moves}: {}", listed(self.move_names()));
        match &self.rotation_names[..] {
            [] => line,
            rotations => {
                format!("{line}; rotations, which solutions leave out: {}", listed(rotations))
            }
        }
    }

    /// What its table would cost.
    pub fn estimate(&self) -> PuzzleEstimate {
        let (states, moves) = (self.state_count(), self.move_names().len() as f64);
        // The farthest states of most puzzles are this much farther than a full tree's.
        let diameter = 1.7 * (states as f64).log((moves - 1.0).max(1.5));
        let cell_bits = (diameter as u32).max(1).ilog2() + 1;
        let extent = Extent::new(self.model.encode_index().len() as u64, states, cell_bits);
        PuzzleEstimate {
            file_bytes: extent.cells.end as u64,
            memory_bytes: self.method.memory_bytes(states, cell_bits),
            within_limits: states <= MAX_TABLE_STATES,
        }
    }

    /// How many states are 0, 1, 2 and so on moves from solved. It takes about 3 bits for each.
    pub fn histogram(&self, progress: &Progress) -> Result<Vec<u64>> {
        Ok(self.survey(progress)?.0)
    }

    /// The histogram, and the texts of the first farthest position and of the solved one.
    pub(crate) fn survey(&self, progress: &Progress) -> Result<(Vec<u64>, [String; 2])> {
        let layers = self.method.search(&self.model, &self.goals, false, progress)?;
        let Model { pieces, index, .. } = &*self.model;
        let mut texts = [String::new(), String::new()];
        pieces.spell(&index.unrank(layers.farthest), &mut texts[0]);
        pieces.spell(&pieces.solved, &mut texts[1]);
        Ok((layers.histogram, texts))
    }

    /// Its table, for [`Table::from_bytes`](crate::Table::from_bytes).
    pub fn build(&self, progress: &Progress) -> Result<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        let reserve = |file: &mut Cursor<_>, bytes| memory::reserve(file.get_mut(), bytes);
        self.write(&mut file, "the table".as_ref(), reserve, progress)?;
        Ok(file.into_inner())
    }

    /// Writes its table to `path`, which gets the whole table or stays as it was. A file that is
    /// already there is an error, unless `replace` is set. Gives the file's size.
    pub fn save(&self, path: impl AsRef<Path>, replace: bool, progress: &Progress) -> Result<u64> {
        let staged = Staged::create(path.as_ref(), replace)?;
        let reserve = |_: &mut _, bytes| staged.require_room(bytes as u64);
        let bytes = self.write(&mut staged.file(), path.as_ref(), reserve, progress)?;
        staged.commit().map(|()| bytes)
    }

    /// `reserve` fails if `file` has no room for so many bytes.
    fn write<W: Write + Seek>(
        &self,
        file: &mut W,
        name: &Path,
        reserve: impl Fn(&mut W, usize) -> Result<()>,
        progress: &Progress,
    ) -> Result<u64> {
        let states = self.state_count();
        if states > MAX_TABLE_STATES {
            return Err(too_many(&states.into(), MAX_TABLE_STATES));
        }
        let layers = self.method.search(&self.model, &self.goals, true, progress)?;
        let mut body = self.model.encode_index();
        let extent = Extent::new(body.len() as u64, states, layers.cell_bits());
        reserve(file, extent.cells.end)?;
        let mut put = |offset: usize, bytes: &[u8]| {
            let written =
                file.seek(SeekFrom::Start(offset as u64)).and_then(|_| file.write_all(bytes));
            written.map_err(Error::io("write", name))
        };
        let (mut checksums, meter) = (Vec::new(), progress.start(extent.cells.len() as u64));
        // Writes the whole blocks that `body` starts with, or at the end all of it.
        let mut flush = |body: &mut Vec<u8>, is_end: bool| {
            let length = body.len() - if is_end { 0 } else { body.len() % CHECKED_BYTES };
            put(extent.block(checksums.len()).start, &body[..length])?;
            checksums.extend(
                body[..length].chunks(CHECKED_BYTES).map(|it| crc32fast::hash(it).to_le_bytes()),
            );
            body.drain(..length);
            Ok::<_, Error>(())
        };
        layers.cells(|cells| {
            body.extend_from_slice(cells);
            flush(&mut body, false).and_then(|()| meter.add(cells.len() as u64))
        })?;
        flush(&mut body, true)?;
        put(extent.checksums.start, checksums.as_flattened())?;
        put(0, &self.model.encode_header(&extent, checksums.as_flattened()))?;
        Ok(extent.cells.end as u64)
    }
}
