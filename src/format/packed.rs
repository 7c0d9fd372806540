//! Lists of little-endian numbers of up to four bytes, at any alignment.

/// Numbers of one width. A list of width 0 is absent from the file, and reads as zeros.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a> {
    /// The numbers and at least four more bytes, so that any one can be read as a whole word.
    bytes: &'a [u8],
    width: usize,
    mask: u32,
    len: usize,
}

impl<'a> Packed<'a> {
    /// The bytes that must follow a list.
    pub(crate) const SLACK: usize = 4;

    /// The `len` numbers that `bytes` starts with.
    pub(crate) fn new(bytes: &'a [u8], width: usize, len: usize) -> Self {
        let (bytes, mask) =
            (&bytes[..len * width + Self::SLACK], ((1u64 << (8 * width)) - 1) as u32);
        Self { bytes, width, mask, len }
    }

    /// The fewest bytes that hold every number below `count`. One number needs none.
    pub(crate) fn width_for(count: u32) -> u32 {
        (u32::BITS - count.saturating_sub(1).leading_zeros()).div_ceil(8)
    }

    #[inline(always)]
    pub(crate) fn at(self, place: usize) -> u32 {
        let word = self.bytes[place * self.width..].first_chunk();
        word.map_or(0, |word| u32::from_le_bytes(*word) & self.mask)
    }

    /// The bytes of one number.
    pub(crate) fn bytes(self, place: usize) -> &'a [u8] {
        &self.bytes[place * self.width..][..self.width]
    }

    pub(crate) fn len(self) -> usize {
        self.len
    }

    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = u32> + 'a {
        (0..self.len).map(move |place| self.at(place))
    }

    /// With no early exit, these vectorise. They run at every start of `hopq`.
    pub(crate) fn all_below(self, end: u32) -> bool {
        let below = |all: bool, number: u32| all & (number < end);
        match self.width {
            0 => true,
            4 => words(&self.bytes.as_chunks().0[..self.len]).fold(true, below),
            _ => self.iter().fold(true, below),
        }
    }
}

/// Fills `part` with `numbers` of `width` bytes each.
pub(crate) fn pack(part: &mut [u8], width: usize, numbers: impl Iterator<Item = u32>) {
    match width {
        0 => {}
        4 => {
            let places = part.as_chunks_mut().0.iter_mut();
            places.zip(numbers).for_each(|(place, number)| *place = number.to_le_bytes());
        }
        _ => part.chunks_exact_mut(width).zip(numbers).for_each(|(place, number)| {
            place.iter_mut().zip(number.to_le_bytes()).for_each(|(to, from)| *to = from);
        }),
    }
}

/// The values of four-byte numbers.
pub(crate) fn words(list: &[[u8; 4]]) -> impl ExactSizeIterator<Item = u32> + '_ {
    list.iter().map(|word| u32::from_le_bytes(*word))
}
