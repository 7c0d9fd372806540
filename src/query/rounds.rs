//! Answers bulk input in rounds of millions of pairs, where walking their paths by row pays.
//!
//! The threads read chunks until memory is full, sort the pairs by row, walk them, and then spell
//! the answers in order. So a round reads the table once, however many threads there are. Once the
//! pairs rival the cells in number, the path of every cell is walked and kept, and rounds end.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::answers::Lookup;
use super::packed::{PackedPaths, locate, number_cells};
use super::read::Scanner;
use super::read::batch::QueryBatch;
use super::stream::{ChunkQueue, Stream, Worker};
use crate::label::Pair;
use crate::memory;
use crate::parallel::{each_on_threads, lock, on_threads};
use crate::pathfinder::{Description, Pathfinder};
use crate::route::NO_PATH;
use crate::route::packed::{PathParts, RecordFormat, Section};
use crate::simd::in_fours;

/// The memory of a round's pairs and paths, with that of its threads. The rest of the 64 MB is for
/// answers, and for what the allocator keeps of earlier rounds.
const ROUND_BYTES: usize = 40 << 20;
/// What a thread holds besides its answers: a chunk, a batch, a row and its walks.
const THREAD_BYTES: usize = 2 << 20;
/// Pairs are sorted in sections whose records take about this much, since placing and reading them
/// at random in more would miss the cache and the TLB.
const SECTION_BYTES: usize = 1 << 20;
/// Reading this many bytes of cells in order takes as long as sorting saves on one step.
const BYTES_PER_STEP: usize = 96;
/// The pairs whose longest path sets the size of a record. Few others will be longer.
const SAMPLE_PAIRS: usize = 4096;
/// The longest that a stream which never pauses is gathered before it is answered.
const LONGEST_GATHERING: Duration = Duration::from_millis(200);

pub(super) struct Rounds<'a> {
    source: &'a dyn Pathfinder,
    table: &'a Description,
    parts: PathParts,
    /// The path of every cell, by row and column.
    all_paths: Option<PackedPaths>,
    /// The memory of the last round, which spares page faults.
    spare: Vec<GatheredChunk>,
    spare_paths: Option<PackedPaths>,
    gathered_pairs: usize,
}

#[derive(Default)]
struct GatheredChunk {
    turn: u64,
    batch: QueryBatch,
    /// For each pair, the number of its path's record.
    records: Vec<u32>,
}

impl<'a> Rounds<'a> {
    /// Gives `None` unless the answers are paths from a table that can be walked by row.
    pub(super) fn new(source: &'a dyn Pathfinder, lookup: Lookup) -> Option<Self> {
        Some(Self {
            source,
            table: Some(source.description()).filter(|table| table.walks_rows)?,
            parts: lookup.walked_parts(source)?,
            all_paths: None,
            spare: Vec::new(),
            spare_paths: None,
            gathered_pairs: 0,
        })
    }

    /// Answers some of the input, of which a chunk is waiting.
    pub(super) fn run(&mut self, stream: &Stream, chunks: &mut ChunkQueue, workers: &mut [Worker]) {
        if let Some(paths) = &self.all_paths {
            return stream.answer_as_read(chunks, workers, Some(paths));
        }
        let (threads, mut sample) = (workers.len(), QueryBatch::default());
        Scanner::new(stream.parser, chunks.waiting()).fill(&mut sample, SAMPLE_PAIRS);
        let (mean, longest) = self.mean_and_most_steps(&sample.pairs);
        let states = self.table.states as usize;
        let format = RecordFormat::new(self.parts, [states, self.table.names().len()], longest);
        let table_bytes = self.table.file().map_or(0, |file| file.bytes().len());
        let sorting_pays =
            |pairs: usize| pairs.saturating_mul(mean * BYTES_PER_STEP) >= table_bytes;
        let (budget, pair_bytes) =
            (ROUND_BYTES - threads * THREAD_BYTES, size_of::<u32>() + format.bytes);
        if !sorting_pays(budget / (size_of::<Pair>() + pair_bytes)) {
            return stream.answer_as_read(chunks, workers, None);
        }

        // Walking a cell takes about half as long as sorting and walking a pair. If every cell's
        // path can be kept, a round ends soon after it has enough pairs to show that this pays.
        let cells = self.table.rows().saturating_mul(states);
        let beside_all_paths = budget.saturating_sub(cells.saturating_mul(format.bytes));
        let enough = (cells / 2).saturating_mul(size_of::<Pair>() + pair_bytes + 1);
        let most = if cells.saturating_mul(size_of::<Pair>()) < beside_all_paths {
            enough.min(budget)
        } else {
            budget
        };
        let mut round = self.gather(stream, chunks, workers, most, pair_bytes);
        let pairs = pairs_in(&round);
        let held: usize = round.iter().map(|chunk| chunk.batch.bytes()).sum();
        self.gathered_pairs += pairs;
        let mut sorted = None;
        if self.gathered_pairs >= cells / 2 && held + 4 * pairs <= beside_all_paths {
            self.all_paths = self.expand(&mut round, format, threads);
            stream.used.expanded.fetch_add(1, Relaxed);
        } else if sorting_pays(pairs) {
            sorted = self.sort_and_walk(&mut round, format, threads);
            stream.used.sorted.fetch_add(1, Relaxed);
        }

        let paths = sorted.as_ref().or(self.all_paths.as_ref());
        let queue = round.iter().take_while(|_| !stream.turns.has_stopped());
        each_on_threads(&mut workers[..threads.min(round.len())], queue, |worker, chunk| {
            let mut output = stream.output(chunk.turn, &mut worker.buffer);
            let packed = paths.map(|paths| (paths, &chunk.records[..]));
            let outcome = stream.answer(&chunk.batch, packed, &mut worker.answers, &mut output);
            output.finish(outcome);
        });
        if self.all_paths.is_none() {
            (self.spare, self.spare_paths) = (round, sorted);
        }
    }

    /// The mean is rounded up. Damage is left for the answers to report.
    fn mean_and_most_steps(&self, pairs: &[Pair]) -> (usize, u32) {
        let mut steps = vec![0; pairs.len()];
        if self.source.find_steps(pairs, &mut steps).is_err() {
            return (0, 1);
        }
        steps.retain(|&steps| steps != NO_PATH);
        let total: usize = steps.iter().map(|&steps| steps as usize).sum();
        (total.div_ceil(pairs.len().max(1)), steps.into_iter().fold(1, u32::max))
    }

    /// Reads chunks until the input pauses, or they take `budget` with `pair_bytes` more a pair.
    fn gather(
        &mut self,
        stream: &Stream,
        chunks: &mut ChunkQueue,
        workers: &mut [Worker],
        budget: usize,
        pair_bytes: usize,
    ) -> Vec<GatheredChunk> {
        let (used, started) = (AtomicUsize::new(0), Instant::now());
        let has_room = || match used.load(Relaxed) {
            0 => true,
            used => used < budget && started.elapsed() < LONGEST_GATHERING,
        };
        let (chunks, round) = (Mutex::new(chunks), Mutex::new(Vec::new()));
        let spare = Mutex::new(std::mem::take(&mut self.spare));
        on_threads(workers, &|Worker { chunk, batch, .. }| {
            while let Some(turn) = has_room().then(|| lock(&chunks).take(chunk)).flatten() {
                Scanner::new(stream.parser, chunk.bytes()).fill(batch, usize::MAX / 2);
                let mut gathered = GatheredChunk { turn, ..lock(&spare).pop().unwrap_or_default() };
                gathered.batch.copy_from(batch);
                used.fetch_add(gathered.batch.bytes() + batch.pairs.len() * pair_bytes, Relaxed);
                let mut round = lock(&round);
                let place = round.partition_point(|other: &GatheredChunk| other.turn < turn);
                round.insert(place, gathered);
            }
        });
        std::mem::take(&mut *lock(&round))
    }

    fn expand(
        &mut self,
        round: &mut [GatheredChunk],
        format: RecordFormat,
        threads: usize,
    ) -> Option<PackedPaths> {
        let table = self.table;
        each_on_threads(&mut vec![(); threads], round.iter_mut(), |(), chunk| {
            number_cells(table, &chunk.batch.pairs, &mut chunk.records);
        });
        let cells = table.rows() * table.states as usize;
        let mut paths = PackedPaths::new(format, cells, self.spare_paths.take())?;
        let records = &mut paths.memory[..cells * format.bytes];
        each_on_threads(
            &mut vec![(); threads],
            records.chunks_mut(table.states as usize * format.bytes),
            |(), row| {
                for (column, record) in (0u32..).zip(row.chunks_exact_mut(format.bytes)) {
                    record[..4].copy_from_slice(&column.to_le_bytes());
                }
            },
        );
        let counts = &vec![table.states; table.rows()];
        self.source.walk_rows(format, &mut [Section { records, counts }], threads);
        Some(paths)
    }

    fn sort_and_walk(
        &mut self,
        round: &mut [GatheredChunk],
        format: RecordFormat,
        threads: usize,
    ) -> Option<PackedPaths> {
        let (table, pairs) = (self.table, pairs_in(round));
        let mut paths = PackedPaths::new(format, pairs, self.spare_paths.take())?;
        // Each section has a count for every row, which must stay small beside its pairs.
        let sections =
            (pairs * format.bytes / SECTION_BYTES).min(pairs / table.rows() / 4).max(threads);
        let (mut parts, mut free, mut first) = (Vec::new(), &mut paths.memory[..], 0);
        for chunks in round.chunks_mut(round.len().div_ceil(sections)) {
            let count = pairs_in(chunks);
            let records = free.split_off_mut(..count * format.bytes)?;
            parts.push((chunks, first as u32, records, Vec::new()));
            first += count;
        }
        each_on_threads(
            &mut vec![(); threads],
            parts.iter_mut(),
            |(), (chunks, first, records, counts)| {
                *counts = sort(table, chunks, *first, records, format.bytes);
            },
        );
        let sections = parts.iter_mut().map(|(.., records, counts)| Section { records, counts });
        self.source.walk_rows(format, &mut Vec::from_iter(sections), threads);
        Some(paths)
    }
}

fn pairs_in(chunks: &[GatheredChunk]) -> usize {
    chunks.iter().map(|chunk| chunk.batch.pairs.len()).sum()
}

/// A counting sort by row. It gives each pair of `chunks` a record of `section`, where the first
/// has the number `first`, and writes the pair's column there. It returns each row's count.
#[inline(never)]
fn sort(
    table: &Description,
    chunks: &mut [GatheredChunk],
    first: u32,
    section: &mut [u8],
    record_bytes: usize,
) -> Vec<u32> {
    let mut counts = vec![0; table.rows()];
    for pairs in chunks.iter().map(|chunk| &chunk.batch.pairs[..]) {
        in_fours(pairs.len(), |at| locate(table, pairs[at]).0, |row| counts[row] += 1);
    }
    let (mut next, mut total) = (counts.clone(), first);
    for start in &mut next {
        total += std::mem::replace(start, total);
    }
    for GatheredChunk { batch, records, .. } in chunks {
        memory::refit(records, batch.pairs.len());
        records.resize(batch.pairs.len(), 0);
        let (pairs, records) = (&batch.pairs[..], &mut records[..]);
        in_fours(
            pairs.len(),
            |at| (at, locate(table, pairs[at]).0),
            |(at, row)| {
                records[at] = next[row];
                next[row] += 1;
            },
        );
        in_fours(
            pairs.len(),
            |at| ((records[at] - first) as usize * record_bytes, locate(table, pairs[at]).1),
            |(start, column)| section[start..start + 4].copy_from_slice(&column.to_le_bytes()),
        );
    }
    counts
}
