//! Answers that are one short line of text, and take so little time that a template would show.

use super::template::{PIECE, Piece, piece};
use crate::error::Result;
use crate::label::{Labels, Pair, Texts};
use crate::query::answers::PackedBatch;
use crate::query::output::TextBuffer;
use crate::query::rounds::{TOKENS_AT_ONCE, token};
use crate::route::packed::bits_for;
use crate::route::{NO_PATH, Routes};
use crate::simd::in_fours;

/// The line for no path, and then those for the distances from 0 up.
pub(super) struct DistanceLines(Box<[Piece; 256]>);

impl DistanceLines {
    pub(super) fn new(no_path: &str) -> Option<Self> {
        let mut lines = Box::new([piece(no_path.as_bytes(), b"\n")?; 256]);
        for (distance, line) in lines[1..].iter_mut().enumerate() {
            *line = piece(distance.to_string().as_bytes(), b"\n")?;
        }
        Some(Self(lines))
    }

    /// Writes a line for each of `distances`, if it has them all, and says whether it did.
    #[inline(never)]
    pub(super) fn write(&self, distances: &[u32], buffer: &mut TextBuffer) -> Result<bool> {
        // No path is all ones, which this takes round to the first line.
        let place = |distance: u32| distance.wrapping_add(1);
        if distances.iter().fold(0, |bits, &distance| bits | place(distance)) >= 256 {
            return Ok(false);
        }
        let (lines, room, mut end) = (&*self.0, buffer.room(PIECE * distances.len())?, 0);
        let line = |at: usize| &lines[place(distances[at]) as usize % 256];
        in_fours(
            distances.len(),
            |at| (line(at), line(at)[PIECE - 1]),
            |(line, length)| {
                room[end..end + PIECE].copy_from_slice(line);
                end += usize::from(length);
            },
        );
        buffer.advance(end);
        Ok(true)
    }
}

/// Spells packed moves whose names are one byte each, by a look-up for each byte of their record.
pub(super) struct MoveLines<'a> {
    letters: Box<[[u8; 4]; 256]>,
    no_path: &'a [u8],
}

impl<'a> MoveLines<'a> {
    pub(super) fn new(names: Texts, no_path: &'a str) -> Option<Self> {
        if names.joined.len() != names.len() {
            return None;
        }
        let token_bits = bits_for(names.len()).next_power_of_two().max(2) as usize;
        let mut letters = Box::new([[0; 4]; 256]);
        for (byte, spelled) in letters.iter_mut().enumerate() {
            for (shift, letter) in (0..8).step_by(token_bits).zip(spelled) {
                let name = byte >> shift & ((1 << token_bits) - 1);
                *letter = names.joined.get(name).copied().unwrap_or(0);
            }
        }
        Some(Self { letters, no_path: no_path.as_bytes() })
    }

    /// Writes a line for each of the first records, which have these `steps`.
    pub(super) fn write(
        &self,
        steps: &[u32],
        packed: PackedBatch,
        to: &mut TextBuffer,
    ) -> Result<()> {
        let places: usize = steps.iter().map(|&steps| Routes::places(steps)).sum();
        let room = to.room(places + steps.len() * (self.no_path.len() + 1) + TOKENS_AT_ONCE)?;
        let written = match packed.0.format.token_bits {
            2 => self.spell::<4>(steps, packed, room),
            4 => self.spell::<2>(steps, packed, room),
            _ => self.spell::<1>(steps, packed, room),
        };
        to.advance(written);
        Ok(())
    }

    #[inline(never)]
    fn spell<const PER_BYTE: usize>(
        &self,
        steps: &[u32],
        (paths, records): PackedBatch,
        room: &mut [u8],
    ) -> usize {
        let (letters, mut end) = (&*self.letters, 0);
        for (&steps, mut record) in steps.iter().zip(paths.read(records)) {
            if steps == NO_PATH {
                room[end..][..self.no_path.len()].copy_from_slice(self.no_path);
                end += self.no_path.len();
            } else {
                let mut spelled = end;
                end += steps as usize;
                loop {
                    let (line, tokens) = (
                        &mut room[spelled..][..TOKENS_AT_ONCE],
                        &record[..TOKENS_AT_ONCE / PER_BYTE],
                    );
                    for (some, &byte) in line.as_chunks_mut::<PER_BYTE>().0.iter_mut().zip(tokens) {
                        some.copy_from_slice(&letters[usize::from(byte)][..PER_BYTE]);
                    }
                    (spelled, record) = (spelled + TOKENS_AT_ONCE, &record[tokens.len()..]);
                    if spelled >= end {
                        break;
                    }
                }
            }
            room[end] = b'\n';
            end += 1;
        }
        end
    }
}

/// Spells packed states whose labels are short and all of one length, as a ladder's are. Each then
/// has a known place in its line, so no copy waits for another.
pub(super) struct PathLines<'a> {
    /// Each label with a space after it. Their number is a power of two.
    pieces: Vec<Piece>,
    /// The bytes in a label and its space.
    width: usize,
    no_path: &'a [u8],
}

impl<'a> PathLines<'a> {
    pub(super) fn new(labels: Labels, no_path: &'a str) -> Option<Self> {
        let states = Some(labels.len()).filter(|&states| states < 1 << 16)?;
        let width = labels.at(0).to_string().len() + 1;
        let texts = (0..states).map(|state| labels.at(state).to_string());
        let mut pieces: Vec<_> = texts
            .map(|text| piece(text.as_bytes(), b" ").filter(|_| text.len() + 1 == width))
            .collect::<Option<_>>()?;
        pieces.resize(states.next_power_of_two(), [0; PIECE]);
        Some(Self { pieces, width, no_path: no_path.as_bytes() })
    }

    /// Writes a line for each of the first `pairs`, which have these `steps`.
    pub(super) fn write(
        &self,
        pairs: &[Pair],
        steps: &[u32],
        packed: PackedBatch,
        buffer: &mut TextBuffer,
    ) -> Result<()> {
        let places: usize = steps.iter().map(|&steps| Routes::places(steps)).sum();
        let room = buffer.room(PIECE * (places + 8) + steps.len() * (self.no_path.len() + 1))?;
        let written = match packed.0.format.token_bits {
            8 => self.spell::<8>(pairs, steps, packed, room),
            _ => self.spell::<16>(pairs, steps, packed, room),
        };
        buffer.advance(written);
        Ok(())
    }

    /// It copies eight labels at a time. The next line overwrites those past the path's end.
    #[inline(never)]
    fn spell<const BITS: usize>(
        &self,
        pairs: &[Pair],
        steps: &[u32],
        (paths, records): PackedBatch,
        room: &mut [u8],
    ) -> usize {
        let Some(last) = self.pieces.len().checked_sub(1) else { return 0 };
        // The remainder changes nothing, and spares the tests of bounds.
        let (pieces, width, mut end) = (&self.pieces[..], self.width % PIECE, 0);
        for ((&steps, mut record), (source, _)) in steps.iter().zip(paths.read(records)).zip(pairs)
        {
            if steps == NO_PATH {
                room[end..][..self.no_path.len()].copy_from_slice(self.no_path);
                end += self.no_path.len() + 1;
            } else {
                room[end..end + PIECE].copy_from_slice(&pieces[source.index() & last]);
                let mut spelled = end + width;
                end = spelled + steps as usize * width;
                while spelled < end {
                    let (line, tokens) = (&mut room[spelled..][..8 * PIECE], &record[..BITS]);
                    for at in 0..8 {
                        let label = &pieces[token::<BITS>(tokens, at) as usize & last];
                        line[at * width..][..PIECE].copy_from_slice(label);
                    }
                    (spelled, record) = (spelled + 8 * width, &record[BITS..]);
                }
            }
            room[end - 1] = b'\n';
        }
        end
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::label::LabelList;

    #[test]
    fn paths_have_lines_of_their_own_only_if_all_labels_are_one_length() {
        let suits = |labels| PathLines::new(LabelList::numbers(labels).view(), "").is_some();
        assert!(suits(1000..2100) && suits(100..300));
        assert!(!suits(0..90) && !suits(900..1001));
    }
}
