//! Answers bulk input in rounds of millions of pairs, where sorting their walks by row pays.
//!
//! The crew reads and sorts chunks until its memory is full, walks them all together, and then
//! spells their answers in order. So a round streams the table once, however many threads there are.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::feed::Feed;
use super::{Outlet, PAIRS_AT_ONCE, Run, Worker};
use crate::error::Result;
use crate::label::Pair;
use crate::parallel::{Turns, crew, lock};
use crate::query::answer::Need;
use crate::query::read::scan::{Batch, Scanner};
use crate::route::NO_PATH;
use crate::table::sorted::{Piece, Replay, Sorted, Sorter, Stage};

/// The memory of a round's pairs and paths, with that of its threads.
const ROUND_BYTES: usize = 44 << 20;
/// What a thread holds besides its answers: a chunk, a batch and a stage.
const THREAD_BYTES: usize = 3 << 19;
/// The longest that a stream which never pauses is gathered before it is answered.
const LONGEST_GATHERING: Duration = Duration::from_millis(200);
/// Chunks that are answered as they are read, before the length of paths is sampled again.
const CHUNKS_BETWEEN_SAMPLES: usize = 1024;

#[derive(Default)]
pub(super) struct Rounds<'a> {
    sorter: Option<Option<Sorter<'a>>>,
    /// The memory of earlier rounds, which spares page faults.
    spare: Vec<Sheaf>,
    pieces: Vec<Piece>,
    stages: Vec<Stage>,
}

/// One chunk's pairs.
#[derive(Default)]
struct Sheaf {
    number: usize,
    batch: Batch,
    sorted: Sorted,
}

impl<'a> Rounds<'a> {
    /// Answers some of the input, of which a chunk is waiting.
    pub(super) fn run(
        &mut self,
        run: &Run<'a>,
        feed: &mut Feed,
        workers: &mut [Worker],
        outlet: &mut Outlet,
    ) -> Result<()> {
        let sorter = self.sorter.get_or_insert_with(|| match run.script.need {
            Need::Route(wanted) => {
let atlas = run.script.source.first;
Sorter::new(atlas.table()?, wanted, run.script.spelling.style.letters(atlas.names()))
}
            _ => None,
        });
        let budget = ROUND_BYTES - workers.len() * THREAD_BYTES;
        let plan = sorter.as_ref().and_then(|sorter| {
            let moves = mean_moves(run, feed.waiting(), &mut workers[0].batch)?;
            let most_pairs = budget / (size_of::<Pair>() + sorter.bytes_per_pair(moves));
            sorter.pays_for(most_pairs * moves).then_some((sorter, moves))
        });
        let Some((sorter, moves)) = plan else {
            return run.answer_as_read(feed, workers, outlet, CHUNKS_BETWEEN_SAMPLES);
        };
        let sheaves = gather(
            run,
            sorter,
            feed,
            workers,
            &mut self.spare,
            (budget, sorter.bytes_per_pair(moves)),
        );
        let pairs: usize = sheaves.iter().map(|sheaf| sheaf.batch.pairs.len()).sum();
        let held: usize =
            sheaves.iter().map(|sheaf| sheaf.batch.bytes() + sheaf.sorted.bytes()).sum();
        self.stages.resize_with(workers.len(), Stage::default);
        // The estimate may be a little short without spoiling the round.
        let allowance = (budget + budget / 8).saturating_sub(held);
        let walked = sorter.pays_for(pairs * moves)
            && walk(sorter, &sheaves, &mut self.pieces, &mut self.stages, allowance);
        outlet.sorted_pairs += if walked { pairs } else { 0 };

        let (next, turns) = (AtomicUsize::new(0), Turns::new(outlet));
        let crew_size = workers.len().min(sheaves.len());
        crew(&mut workers[..crew_size], &|Worker { writer, .. }| {
            while let number = next.fetch_add(1, Relaxed)
                && let Some(sheaf) = sheaves.get(number).filter(|_| !turns.has_stopped())
            {
                let turn = turns.ticket(number as u64);
                let mut replay = walked.then(|| Replay::new(sorter, &self.pieces, number));
                let outcome = writer.answer(run, &sheaf.batch, replay.as_mut(), &turn);
                writer.deliver(run, outcome, turn);
            }
        });
        self.spare = sheaves;
        turns.into_inner().failure.take().map_or(Ok(()), Err)
    }
}

/// The mean length of the paths at the start of `chunk`, rounded up.
fn mean_moves(run: &Run, chunk: &[u8], batch: &mut Batch) -> Option<usize> {
    Scanner::new(run.grammar, chunk).fill(batch, PAIRS_AT_ONCE / 8);
    let mut distances = vec![0; batch.pairs.len()];
    run.script.source.first.find_distances(&batch.pairs, &mut distances).ok()?;
    let moves: usize = distances
        .iter()
        .filter(|&&distance| distance != NO_PATH)
        .map(|&distance| distance as usize)
        .sum();
    Some(moves.div_ceil(distances.len().max(1)))
}

/// Reads chunks until the input pauses or they will take `budget` bytes, and gives them in order.
fn gather(
    run: &Run,
    sorter: &Sorter,
    feed: &mut Feed,
    workers: &mut [Worker],
    spare: &mut Vec<Sheaf>,
    (budget, per_pair): (usize, usize),
) -> Vec<Sheaf> {
    let (used, started) = (AtomicUsize::new(0), Instant::now());
    let (source, gathered) = (Mutex::new((feed, 0, spare)), Mutex::new(Vec::new()));
    let take = |chunk: &mut _| {
        let (feed, taken, spare) = &mut *lock(&source);
        let has_room =
            *taken == 0 || used.load(Relaxed) < budget && started.elapsed() < LONGEST_GATHERING;
        (has_room && feed.take(chunk)).then(|| {
            *taken += 1;
            Sheaf { number: *taken, ..spare.pop().unwrap_or_default() }
        })
    };
    crew(workers, &|Worker { chunk, batch, .. }| {
        while let Some(mut sheaf) = take(chunk) {
            Scanner::new(run.grammar, chunk.bytes()).fill(batch, usize::MAX / 2);
            sheaf.batch.copy_from(batch);
            used.fetch_add(sheaf.batch.bytes() + per_pair * batch.pairs.len(), Relaxed);
            sorter.sort(&batch.pairs, &mut sheaf.sorted);
            lock(&gathered).push(sheaf);
        }
    });
    lock(&source).2.clear();
    let mut sheaves = std::mem::take(&mut *lock(&gathered));
    sheaves.sort_by_key(|sheaf| sheaf.number);
    sheaves
}

/// Fills `pieces` with the paths of `sheaves`, and says whether it could.
fn walk(
    sorter: &Sorter,
    sheaves: &[Sheaf],
    pieces: &mut Vec<Piece>,
    stages: &mut [Stage],
    allowance: usize,
) -> bool {
    let batches: Vec<&Sorted> = sheaves.iter().map(|sheaf| &sheaf.sorted).collect();
    sorter.share_out(&batches, pieces);
    let (queue, allowance, sound) =
        (Mutex::new(pieces.iter_mut()), AtomicUsize::new(allowance), AtomicBool::new(true));
    let take = || lock(&queue).next().filter(|_| sound.load(Relaxed));
    crew(stages, &|stage| {
        while let Some(piece) = take() {
            sound.fetch_and(sorter.walk(&batches, piece, stage, &allowance).is_some(), Relaxed);
        }
    });
    sound.into_inner()
}
