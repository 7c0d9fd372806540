//! How a walked path is kept until its turn comes: as a trail of as few bytes as will do.

use crate::format::cell::Packing;
use crate::route::NO_PATH;

/// Bytes that follow the last trail, so that any can be read or written by runs of a fixed length.
pub(super) const SLACK: usize = 68;

/// A trail is its distance, or all ones for no path, and then a token for each move, from the root
/// outwards and from the low bits up. A token is the wanted part of a step's word.
#[derive(Clone, Copy)]
pub(super) struct Trails {
    /// A distance is as wide as a cell.
    pub packing: Packing,
    /// A power of two, up to a word.
    pub token_bits: u32,
}

impl Trails {
    /// The bytes of the tokens of a trail at `distance`.
    #[inline(always)]
    pub(super) fn token_bytes(self, distance: u32) -> u32 {
        (moves(distance) << self.token_bits.trailing_zeros()).div_ceil(8)
    }

    #[inline(always)]
    pub(super) fn bytes(self, distance: u32) -> usize {
        self.packing.bytes + self.token_bytes(distance) as usize
    }

    /// The distance of the trail that starts with `first`.
    #[inline(always)]
    pub(super) fn distance(self, first: [u8; 4]) -> u32 {
        let distance = u32::from_le_bytes(first) & self.packing.unreachable();
        if distance == self.packing.unreachable() { NO_PATH } else { distance }
    }
}

#[inline(always)]
pub(super) fn moves(distance: u32) -> u32 {
    if distance == NO_PATH { 0 } else { distance }
}
