//! Merges rows of bits, whose blocks of up to 64 change places and are each put in a new order.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::Isa;

const MAX_BITS: usize = 64;

/// A row, and for each block of the result the block of that row and the number of its order.
pub(crate) type SourceRow<'a> = (&'a [u32], &'a [[u16; 2]]);
/// A byte for each of 32 bits.
pub(crate) type Bytes32 = [u8; 32];

pub(crate) struct BlockShuffler {
    /// In a block: 1 or 2.
    words: usize,
    orders: BitOrders,
}

enum BitOrders {
    /// By order, then by a block's byte, then by its value: the bits that it sets.
    ByteTables(Vec<[u64; 256]>),
    /// By order, then by word: which byte has each bit's source, and the mask of it in that byte.
    #[cfg(target_arch = "x86_64")]
    Avx2(Box<[[[__m256i; 2]; 2]; MAX_BITS]>),
}

impl BlockShuffler {
    /// Each of `orders`, of which there are at most 64, says which bit each bit is taken from.
    pub(crate) fn new(isa: Isa, bits: usize, orders: &[[u8; MAX_BITS]]) -> Self {
        let words = bits.div_ceil(32);
        #[cfg(target_arch = "x86_64")]
        if isa.0 != super::Level::Portable {
            let vectors = |order: usize, word: usize| {
                let from = |bit: usize| orders.get(order)?[..bits].get(32 * word + bit).copied();
                let bytes: Bytes32 = std::array::from_fn(|bit| from(bit).map_or(0, |it| it / 8));
                let masks = std::array::from_fn(|bit| from(bit).map_or(0, |it| 1 << (it % 8)));
                bytemuck::cast([bytes, masks])
            };
            let orders = std::array::from_fn(|order| [vectors(order, 0), vectors(order, 1)]);
            return Self { words, orders: BitOrders::Avx2(Box::new(orders)) };
        }
        let _ = isa;
        let mut tables = vec![[0; 256]; orders.len() * 4 * words];
        for (order, tables) in orders.iter().zip(tables.chunks_mut(4 * words)) {
            for (bit, &from) in order[..bits].iter().enumerate() {
                let values = tables[usize::from(from / 8)].iter_mut().enumerate();
                values.for_each(|(value, set)| *set |= (value as u64 >> (from % 8) & 1) << bit);
            }
        }
        Self { words, orders: BitOrders::ByteTables(tables) }
    }

    /// Fills `merged` with the bits of `row` and of all `sources`, and gives their count.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, clippy::ptr_arg))]
    pub(crate) fn merge(
        &self,
        row: &[u32],
        sources: &[SourceRow],
        merged: &mut [u32],
        scratch: &mut Vec<Bytes32>,
    ) -> u32 {
        merged.copy_from_slice(row);
        match (&self.orders, self.words) {
            (BitOrders::ByteTables(tables), 1) => by_tables::<1>(tables, sources, merged),
            (BitOrders::ByteTables(tables), _) => by_tables::<2>(tables, sources, merged),
            #[cfg(target_arch = "x86_64")]
            (BitOrders::Avx2(orders), words) => {
                let by_vectors = if words == 1 { by_vectors::<1> } else { by_vectors::<2> };
                // SAFETY: `new` makes this variant only for an `Isa` that has AVX2 and POPCNT.
                unsafe { by_vectors(orders, sources, merged, scratch) }
            }
        }
    }
}

fn by_tables<const WORDS: usize>(
    tables: &[[u64; 256]],
    sources: &[SourceRow],
    merged: &mut [u32],
) -> u32 {
    for &(source, steps) in sources {
        let source = source.as_chunks::<WORDS>().0;
        for (block, &[from, order]) in merged.as_chunks_mut::<WORDS>().0.iter_mut().zip(steps) {
            let tables = &tables[usize::from(order) * 4 * WORDS..][..4 * WORDS];
            let from = source[usize::from(from)];
            let byte = |at: usize| usize::from((from[at / 4] >> (8 * (at % 4))) as u8);
            let bits = (0..4 * WORDS).fold(0, |bits, at| bits | tables[at][byte(at)]);
            (0..WORDS).for_each(|word| block[word] |= (bits >> (32 * word)) as u32);
        }
    }
    merged.iter().map(|word| word.count_ones()).sum()
}

/// Each bit has a byte while the sources are merged, so only the result is packed again.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn by_vectors<const WORDS: usize>(
    orders: &[[[__m256i; 2]; 2]; MAX_BITS],
    sources: &[SourceRow],
    merged: &mut [u32],
    scratch: &mut Vec<Bytes32>,
) -> u32 {
    // One more leaves room to align them, so that none lies across two cache lines.
    scratch.resize(merged.len() + 1, [0; 32]);
    let unpacked = bytemuck::pod_align_to_mut::<_, __m256i>(scratch.as_flattened_mut()).1;
    for &(source, steps) in sources {
        let source = source.as_chunks::<WORDS>().0;
        for (block, &[from, order]) in unpacked.as_chunks_mut::<WORDS>().0.iter_mut().zip(steps) {
            let from = source[usize::from(from)];
            let from = match WORDS {
                1 => _mm256_set1_epi32(from[0] as i32),
                _ => _mm256_set1_epi64x(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from))),
            };
            for (word, &[bytes, masks]) in
                block.iter_mut().zip(&orders[usize::from(order) % MAX_BITS])
            {
                *word = _mm256_or_si256(
                    *word,
                    _mm256_and_si256(_mm256_shuffle_epi8(from, bytes), masks),
                );
            }
        }
    }
    let (zeros, mut count) = (_mm256_setzero_si256(), 0);
    for (word, bytes) in merged.iter_mut().zip(unpacked) {
        *word |=
            !_mm256_movemask_epi8(_mm256_cmpeq_epi8(std::mem::replace(bytes, zeros), zeros)) as u32;
        count += word.count_ones();
    }
    count
}
