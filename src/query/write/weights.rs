//! Answers that are one weighted distance on a line.

use crate::error::Result;
use crate::query::output::TextBuffer;
use crate::route::NO_COST;
use crate::simd::{Isa, in_fours};
use crate::text::decimal::{DECIMAL_ROOM, decimal_into, is_short, short_decimal};
use crate::weight::Scale;

/// Short decimals that are spelled together.
const AT_ONCE: usize = 128;

/// Writes a line for each of `costs`.
pub(super) fn write(costs: &[u64], scale: Scale, no_path: &str, to: &mut TextBuffer) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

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
