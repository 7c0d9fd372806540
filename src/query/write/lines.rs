//! Answers that are one short line of text, and take so little time that a template would show.

use super::template::{PIECE, Piece, piece};
use crate::error::Result;
use crate::label::{Labels, Pair, Texts};
use crate::query::Style;
use crate::query::answers::PackedBatch;
use crate::query::output::TextBuffer;
use crate::query::packed::{TOKENS_AT_ONCE, token};
use crate::route::packed::bits_for;
use crate::route::{NO_COST, NO_PATH, Routes};
use crate::simd::{Isa, in_fours};
use crate::text::decimal::{DECIMAL_ROOM, decimal_into, is_short, short_decimal};
use crate::weight::Scale;

/// The distances that have a line.
const LISTED_DISTANCES: usize = 255;
/// Past this many states, their lines would not stay in the cache.
const LISTED_STATES: usize = 1 << 16;

/// Every line that an answer of one short value can be. The first is that for no path, and their
/// number is a power of two.
pub(super) struct ValueLines(Vec<Piece>);

impl ValueLines {
    pub(super) fn of_distances(no_path: &str) -> Option<Self> {
        Self::new(no_path, (0..LISTED_DISTANCES).map(|distance| distance.to_string()))
    }

    /// For the state beside one end of a path.
    pub(super) fn of_states(labels: Labels, no_path: &str) -> Option<Self> {
        let states = 0..Some(labels.len()).filter(|&states| states < LISTED_STATES)?;
        let texts = states.map(|state| labels.at(state).to_string());
        Self::new(no_path, [Style::NO_STATE.into()].into_iter().chain(texts))
    }

    fn new(no_path: &str, values: impl Iterator<Item = String>) -> Option<Self> {
        let lines =
            [no_path.into()].into_iter().chain(values).map(|text| piece(text.as_bytes(), b"\n"));
        let mut lines: Vec<_> = lines.collect::<Option<_>>()?;
        lines.resize(lines.len().next_power_of_two(), [0; PIECE]);
        Some(Self(lines))
    }

    /// Writes a line for each of `distances`, if it has them all, and says whether it did.
    pub(super) fn write_distances(&self, distances: &[u32], to: &mut TextBuffer) -> Result<bool> {
        // No path is all ones, which this takes round to the first line.
        let line = |distance: u32| distance.wrapping_add(1) as usize;
        let has_all =
            distances.iter().fold(0, |bits, &distance| bits | line(distance)) <= LISTED_DISTANCES;
        if has_all {
            self.write(distances.len(), |at| line(distances[at]), to)?;
        }
        Ok(has_all)
    }

    /// Writes a line for each of `states`, whose paths have these `steps`.
    pub(super) fn write_states(
        &self,
        steps: &[u32],
        states: &[u32],
        to: &mut TextBuffer,
    ) -> Result<()> {
        let line = |at: usize| match steps[at].wrapping_add(1) {
            line @ 0..2 => line as usize,
            _ => states[at] as usize + 2,
        };
        self.write(steps.len(), line, to)
    }

    #[inline(never)]
    fn write(
        &self,
        count: usize,
        number: impl Fn(usize) -> usize,
        to: &mut TextBuffer,
    ) -> Result<()> {
        let Some(last) = self.0.len().checked_sub(1) else { return Ok(()) };
        let (lines, room, mut end) = (&self.0[..], to.room(PIECE * count)?, 0);
        // The mask changes nothing, and spares the tests of bounds.
        let line = |at: usize| &lines[number(at) & last];
        in_fours(
            count,
            |at| (line(at), line(at)[PIECE - 1]),
            |(line, length)| {
                room[end..end + PIECE].copy_from_slice(line);
                end += usize::from(length);
            },
        );
        to.advance(end);
        Ok(())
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
        let states = Some(labels.len()).filter(|&states| states < LISTED_STATES)?;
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

/// Short decimals that are spelled together.
const AT_ONCE: usize = 128;

/// Writes a line for each of `costs`.
pub(super) fn write_weights(
    costs: &[u64],
    scale: Scale,
    no_path: &str,
    to: &mut TextBuffer,
) -> Result<()> {
    for costs in costs.chunks(AT_ONCE) {
        let room = to.room(costs.len() * (DECIMAL_ROOM + no_path.len()))?;
        let written = Isa::best().run(
            #[inline(always)]
            || {
                short_lines(costs, scale, room)
                    .unwrap_or_else(|| any_lines(costs, scale, no_path, room))
            },
        );
        to.advance(written);
    }
    Ok(())
}

/// Gives the bytes written, or `None` unless every pair has a path and a short distance.
#[inline(always)]
fn short_lines(costs: &[u64], scale: Scale, room: &mut [u8]) -> Option<usize> {
    let fits = |&cost: &u64| (cost != NO_COST) & is_short(scale.units(cost), scale.decimals);
    if !costs.iter().fold(true, |all, cost| all & fits(cost)) {
        return None;
    }
    let (mut texts, mut lengths, mut end) = ([0; AT_ONCE], [0; AT_ONCE], 0);
    for ((text, length), &cost) in texts.iter_mut().zip(&mut lengths).zip(costs) {
        (*text, *length) = short_decimal(scale.units(cost) as u32, scale.decimals);
    }
    // The remainders change nothing, and spare the tests of bounds.
    let spelled = |at: usize| (texts[at % AT_ONCE], lengths[at % AT_ONCE] as usize % 16);
    in_fours(costs.len(), spelled, |(text, length): (u64, usize)| {
        let line = &mut room[end..end + 16];
        line[..8].copy_from_slice(&text.to_le_bytes());
        line[length] = b'\n';
        end += length + 1;
    });
    Some(end)
}

#[inline(always)]
fn any_lines(costs: &[u64], scale: Scale, no_path: &str, room: &mut [u8]) -> usize {
    let mut end = 0;
    for &cost in costs {
        end += match room[end..].first_chunk_mut() {
            Some(line) if cost != NO_COST => decimal_into(line, scale.units(cost), scale.decimals),
            _ => {
                room[end..][..no_path.len()].copy_from_slice(no_path.as_bytes());
                no_path.len()
            }
        };
        room[end] = b'\n';
        end += 1;
    }
    end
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

    #[test]
    fn only_short_distances_take_the_short_way() {
        let (scale, mut room) = (Scale { decimals: 2, free_bits: 1 }, [0; 200]);
        let written = short_lines(&[0, 3, 500, 19_999_998, 2000], scale, &mut room).unwrap();
        assert_eq!(&room[..written], b"0\n0.01\n2.5\n99999.99\n10\n");
        for cost in [20_000_000, NO_COST] {
            assert_eq!(short_lines(&[2, cost], scale, &mut room), None);
        }
    }
}
