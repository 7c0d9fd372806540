//! Paths that are walked ahead of their answers, each packed in a record of a few bytes.

use memmap2::MmapMut;

use crate::error::Result;
use crate::label::Pair;
use crate::pathfinder::Description;
use crate::route::Routes;
use crate::route::packed::{NOT_WALKED, PathParts, RecordFormat, word};
use crate::simd::{self, Isa};

/// Tokens unpacked at once. Most paths are shorter, and so take no branch on their length.
pub(super) const TOKENS_AT_ONCE: usize = 16;
/// Records read together. They and their paths fit the L1 cache.
const RECORDS_AT_ONCE: usize = 256;
/// How many records ahead to prefetch: about as many reads as a core keeps in flight.
const PREFETCH_AHEAD: usize = 32;

pub(super) struct PackedPaths {
    pub format: RecordFormat,
    /// The records, and then room to read some tokens past the last.
    pub memory: MmapMut,
}

impl PackedPaths {
    /// Room for `count` records, in the memory of the `old` paths if that suits.
    pub(super) fn new(format: RecordFormat, count: usize, old: Option<Self>) -> Option<Self> {
        let least = count * format.bytes + 4 * TOKENS_AT_ONCE;
        let memory = match old.filter(|old| (least..least + least / 8).contains(&old.memory.len()))
        {
            Some(old) => old.memory,
            None => MmapMut::map_anon(least + least / 16).ok()?,
        };
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Some(Self { format, memory })
    }

    /// Each of `records`, with all that follows it.
    #[inline(always)]
    pub(super) fn read(&self, records: &[u32]) -> impl Iterator<Item = &[u8]> {
        let (memory, bytes) = (&self.memory[..], self.format.bytes);
        records.iter().map(move |&record| &memory[record as usize * bytes..])
    }

    /// Replaces `steps` with those of the first `records`, up to one that is not walked. This also
    /// brings them into the cache: a core overlaps misses of the TLB only in so short a loop.
    pub(super) fn find_steps(&self, records: &[u32], steps: &mut Vec<u32>) {
        let RecordFormat { bytes, steps_bits, .. } = self.format;
        let tokens = 8 * bytes / self.format.token_bits as usize;
        let most = (4 * Routes::FULL / tokens).clamp(1, RECORDS_AT_ONCE);
        let memory = &self.memory[..];
        steps.clear();
        steps.extend(records.iter().take(most).enumerate().map(|(index, &record)| {
            if let Some(&ahead) = records.get(index + PREFETCH_AHEAD) {
                simd::prefetch(memory, ahead as usize * bytes);
                simd::prefetch(memory, ahead as usize * bytes + bytes - 1);
            }
            let last = word(memory, (record as usize + 1) * bytes - 4);
            (last >> (32 - steps_bits)).wrapping_sub(2)
        }));
        if steps.contains(&NOT_WALKED) {
            steps.truncate(steps.iter().take_while(|&&steps| steps != NOT_WALKED).count());
        }
    }

    /// Replaces `states` with the neighbours that `records` keep.
    pub(super) fn neighbours(&self, records: &[u32], states: &mut Vec<u32>) {
        let mask = (1 << self.format.state_bits) - 1;
        states.clear();
        states.extend(self.read(records).map(|record| word(record, 0) & mask));
    }

    /// Gives `routes`, which has the steps of the first `records`, the parts of their paths.
    pub(super) fn unpack(
        &self,
        pairs: &[Pair],
        records: &[u32],
        routes: &mut Routes,
    ) -> Result<()> {
        routes.used = routes.steps.iter().map(|&steps| Routes::places(steps)).sum();
        routes.make_room(routes.used + TOKENS_AT_ONCE + 1)?;
        Isa::best().run(
            #[inline(always)]
            || match self.format.token_bits {
                2 => self.unpack_tokens::<2>(pairs, records, routes),
                4 => self.unpack_tokens::<4>(pairs, records, routes),
                8 => self.unpack_tokens::<8>(pairs, records, routes),
                16 => self.unpack_tokens::<16>(pairs, records, routes),
                _ => self.unpack_tokens::<32>(pairs, records, routes),
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn unpack_tokens<const BITS: usize>(&self, pairs: &[Pair], records: &[u32], to: &mut Routes) {
        let RecordFormat { parts, state_bits, .. } = self.format;
        let (states, names, mut start) = (&mut to.states[..], &mut to.names[..], 0);
        for ((&steps, record), (source, _)) in to.steps.iter().zip(self.read(records)).zip(pairs) {
            states[start] = source.0;
            let places = Routes::places(steps);
            for done in (0..places.saturating_sub(1)).step_by(TOKENS_AT_ONCE) {
                let bytes = &record[done * BITS / 8..][..TOKENS_AT_ONCE * BITS / 8];
                let tokens: [u32; TOKENS_AT_ONCE] =
                    std::array::from_fn(|at| token::<BITS>(bytes, at));
                if parts != PathParts::Names {
                    let reached = tokens.map(|token| token & ((1 << state_bits) - 1));
                    states[start + done + 1..][..TOKENS_AT_ONCE].copy_from_slice(&reached);
                }
                if parts != PathParts::States {
                    let own = tokens.map(|token| token >> state_bits);
                    names[start + done..][..TOKENS_AT_ONCE].copy_from_slice(&own);
                }
            }
            start += places;
        }
    }
}

#[inline(always)]
pub(super) fn token<const BITS: usize>(bytes: &[u8], at: usize) -> u32 {
    match BITS {
        8 => bytes[at].into(),
        16 => u16::from_le_bytes(bytes.as_chunks().0[at]).into(),
        _ => word(bytes, at * BITS / 32 * 4) >> (at * BITS % 32) & (u32::MAX >> (32 - BITS)),
    }
}

/// The row and the column of a pair that the table holds.
#[inline(always)]
pub(super) fn locate(table: &Description, pair: Pair) -> (usize, u32) {
    table.locate(pair).map_or((0, 0), |(row, column)| (row, column.0))
}

/// Replaces `records` with the numbers of the cells of `pairs`, counted row by row.
pub(super) fn number_cells(table: &Description, pairs: &[Pair], records: &mut Vec<u32>) {
    records.clear();
    records.extend(pairs.iter().map(|&pair| {
        let (row, column) = locate(table, pair);
        (row * table.states as usize) as u32 + column
    }));
}
