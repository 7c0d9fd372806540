//! Hub lists: what an entry holds, and how two lists give the cost of a pair.

use crate::simd::{self, Isa};
use crate::weight::NO_COST;

/// The bytes that an entry may have.
pub(crate) const ENTRY_WIDTHS: [u32; 3] = [4, 8, 12];
/// How many pairs ahead lists are fetched. Each pair takes about ten cache lines.
const PREFETCH_AHEAD: usize = 4;

/// An entry is `hub << cost_bits | cost`. The top bit of the cost is clear, so two add up in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct EntryPacking {
    pub bytes: usize,
    pub hub_bits: u32,
}

/// Evaluates `$body` with the constant `$width` set to the bytes in an entry.
macro_rules! for_entry_width {
    ($packing:expr, $width:ident => $body:expr) => {
        match $packing.bytes {
            4 => {
                const $width: usize = 4;
                $body
            }
            8 => {
                const $width: usize = 8;
                $body
            }
            _ => {
                const $width: usize = 12;
                $body
            }
        }
    };
}
pub(crate) use for_entry_width;

impl EntryPacking {
    /// The narrowest packing for that many `hubs` that holds `cost`.
    pub(crate) fn narrowest(hubs: u32, cost: u64) -> Self {
        let hub_bits = u32::BITS - hubs.leading_zeros();
        let [narrow, usual, wide] =
            ENTRY_WIDTHS.map(|bytes| Self { bytes: bytes as usize, hub_bits });
        [narrow, usual].into_iter().find(|packing| cost <= packing.max_cost()).unwrap_or(wide)
    }

    #[inline(always)]
    fn cost_bits(self) -> u32 {
        8 * self.bytes as u32 - self.hub_bits
    }

    #[inline(always)]
    pub(crate) fn max_cost(self) -> u64 {
        (1 << (self.cost_bits() - 1).min(63)) - 1
    }

    /// `WIDTH` is `bytes`, here and below.
    #[inline(always)]
    pub(crate) fn pack<const WIDTH: usize>(self, hub: u32, cost: u64) -> [u8; WIDTH] {
        let bytes = (u128::from(hub) << self.cost_bits() | u128::from(cost)).to_le_bytes();
        std::array::from_fn(|place| bytes[place])
    }

    /// An entry's hub and cost.
    #[inline(always)]
    pub(crate) fn unpack<const WIDTH: usize>(self, entry: &[u8; WIDTH]) -> (u32, u64) {
        let top = entry.last_chunk().map_or(0, |top| u32::from_le_bytes(*top));
        let mut low = [0; 8];
        low[..WIDTH.min(8)].copy_from_slice(&entry[..WIDTH.min(8)]);
        (top >> (u32::BITS - self.hub_bits), u64::from_le_bytes(low) & self.max_cost())
    }

    /// The least sum of costs over the hubs that two lists share, or `NO_COST`.
    #[inline]
    pub(crate) fn least_sum(self, isa: Isa, lists: [&[u8]; 2]) -> u64 {
        for_entry_width!(self, WIDTH => {
            let (lists, most) = (lists.map(|list| list.as_chunks::<WIDTH>().0), 2 * self.max_cost() + 1);
            match simd::least_sum(isa, lists, most) {
                Some(least) if least <= most => least,
                Some(_) => NO_COST,
                None => self.least_sum_by_merging(lists),
            }
        })
    }

    fn least_sum_by_merging<const WIDTH: usize>(self, [from, to]: [&[[u8; WIDTH]]; 2]) -> u64 {
        let (mut from_at, mut to_at, mut least) = (0, 0, NO_COST);
        while let (Some(one), Some(other)) = (from.get(from_at), to.get(to_at)) {
            let ((hub, cost), (other_hub, other_cost)) = (self.unpack(one), self.unpack(other));
            least = least.min(if hub == other_hub { cost + other_cost } else { NO_COST });
            from_at += usize::from(hub <= other_hub);
            to_at += usize::from(other_hub <= hub);
        }
        least
    }

    /// Fills `sums` with the [`least_sum`](Self::least_sum) of each pair of `lists`, and fetches
    /// the next few meanwhile.
    pub(crate) fn least_sums(self, isa: Isa, lists: &[[&[u8]; 2]], sums: &mut [u64]) {
        let fetch = |pair: &[&[u8]; 2]| pair.iter().for_each(|list| prefetch_list(list));
        lists.iter().take(PREFETCH_AHEAD).for_each(fetch);
        for (place, (sum, &pair)) in sums.iter_mut().zip(lists).enumerate() {
            lists.get(place + PREFETCH_AHEAD).into_iter().for_each(fetch);
            *sum = self.least_sum(isa, pair);
        }
    }
}

/// Starts fetching `list` into the cache.
#[inline(always)]
pub(crate) fn prefetch_list(list: &[u8]) {
    (0..list.len() + 63).step_by(64).for_each(|at| simd::prefetch(list, at));
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_instruction_set_finds_the_least_sum_at_every_width() {
        let list = || prop::collection::btree_map(0..127u32, any::<u64>(), 0..60);
        proptest!(crate::testing::seeded(300), |(from in list(), to in list(), bytes in prop::sample::select(&ENTRY_WIDTHS))| {
            let packing = EntryPacking { bytes: bytes as usize, hub_bits: 7 };
            let cut = |cost: &u64| cost & packing.max_cost();
            let sums = from.iter().filter_map(|(hub, cost)| Some(cut(cost) + cut(to.get(hub)?)));
            let expected = sums.min().unwrap_or(NO_COST);
            for_entry_width!(packing, WIDTH => {
                let packed = |list: &BTreeMap<u32, u64>| {
                    Vec::from_iter(list.iter().map(|(&hub, cost)| packing.pack::<WIDTH>(hub, cut(cost))))
                };
                let (from, to) = (packed(&from), packed(&to));
                for (level, isa) in Isa::available().enumerate() {
                    assert_eq!(packing.least_sum(isa, [from.as_flattened(), to.as_flattened()]), expected);
                    let has_blocks = level > 0 && WIDTH <= 8 && from.len().min(to.len()) >= 8;
                    assert_eq!(simd::least_sum(isa, [&from, &to], 1).is_some(), has_blocks);
                }
            });
        });
    }
}
