//! How a cell packs a path's cost and the slot of one of its moves.

/// A cell is `cost << slot_bits | slot`, or all ones where there is no path.
///
/// Without weights the cost is the distance and a cell fits a `u32`, as some methods assume.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Packing {
    pub bytes: usize,
    pub slot_bits: u32,
}

/// Evaluates `$body` with the constant `$width` set to the bytes in a cell, so that a hot loop is
/// compiled once for each width.
macro_rules! for_width {
    ($packing:expr, $width:ident => $body:expr) => {
        match $packing.bytes {
            1 => {
                const $width: usize = 1;
                $body
            }
            2 => {
                const $width: usize = 2;
                $body
            }
            _ => {
                const $width: usize = 4;
                $body
            }
        }
    };
}
pub(crate) use for_width;

/// As `for_width`, where a cell may also have 8 bytes.
macro_rules! for_any_width {
    ($packing:expr, $width:ident => $body:expr) => {
        if $packing.bytes == 8 {
            const $width: usize = 8;
            $body
        } else {
            $crate::format::cell::for_width!($packing, $width => $body)
        }
    };
}
pub(crate) use for_any_width;

impl Packing {
    /// The narrowest packing that holds `distance`, if four bytes do.
    pub(crate) fn narrowest(slot_bits: u32, distance: u32) -> Option<Self> {
        Self::narrowest_weighted(slot_bits, distance.into()).filter(|packing| packing.bytes <= 4)
    }

    /// The narrowest packing that holds the `cost` of a weighted path, if eight bytes do.
    pub(crate) fn narrowest_weighted(slot_bits: u32, cost: u64) -> Option<Self> {
        [1, 2, 4, 8]
            .into_iter()
            .map(|bytes| Self { bytes, slot_bits })
            .find(|packing| slot_bits < packing.bits() && cost <= packing.max_cost())
    }

    /// The bits that a slot takes when no state has more incoming moves than `most_incoming`.
    pub(crate) fn slot_bits_for(most_incoming: u32) -> u32 {
        u32::BITS - most_incoming.saturating_sub(1).leading_zeros()
    }

    pub(crate) fn bits(self) -> u32 {
        8 * self.bytes as u32
    }

    pub(crate) fn unreachable(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    pub(crate) fn max_distance(self) -> u32 {
        (self.unreachable() >> self.slot_bits) - 1
    }

    /// A cell of any width that has no path.
    #[inline(always)]
    pub(crate) fn no_path(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub(crate) fn max_cost(self) -> u64 {
        (self.no_path() >> self.slot_bits) - 1
    }

    /// The cost in a cell of any width. Without weights, that is its distance.
    #[inline(always)]
    pub(crate) fn cost(self, cell: u64) -> u64 {
        cell >> self.slot_bits
    }

    /// The low four bytes of a cell are enough.
    #[inline(always)]
    pub(crate) fn slot(self, cell: u32) -> u32 {
        cell & ((1 << self.slot_bits) - 1)
    }
}

/// The value of a cell of `WIDTH` bytes.
#[inline(always)]
pub(crate) fn widen<const WIDTH: usize>(cell: &[u8; WIDTH]) -> u32 {
    let mut bytes = [0; 4];
    bytes[..WIDTH].copy_from_slice(cell);
    u32::from_le_bytes(bytes)
}

/// Fills `block` with `cells`, at `WIDTH` bytes each.
#[inline(always)]
pub(crate) fn narrow<const WIDTH: usize>(cells: &[impl Copy + Into<u64>], block: &mut [u8]) {
    for (bytes, &cell) in block.as_chunks_mut::<WIDTH>().0.iter_mut().zip(cells) {
        bytes.copy_from_slice(&cell.into().to_le_bytes()[..WIDTH]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_narrowest_cell_leaves_all_ones_free() {
        let bytes = |slot_bits, distance| Packing::narrowest(slot_bits, distance).map(|p| p.bytes);
        assert_eq!(bytes(4, 14), Some(1));
        assert_eq!(bytes(4, 15), Some(2));
        assert_eq!(bytes(8, 0), Some(2));
        assert_eq!(bytes(0, 65_535), Some(4));
        assert_eq!(bytes(17, 32_767), None);
        assert_eq!([0, 1, 2, 5, 8, 9].map(Packing::slot_bits_for), [0, 0, 1, 3, 3, 4]);
    }
}
