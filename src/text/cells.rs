//! Gives the cells of a row as they were written, where fields are trimmed and may be dropped.

use super::fields::{self, Field, Separator};
use crate::error::Result;

/// As `fields::split`, but delimited cells keep their padding, and empty ones at the end stay.
pub(crate) fn split_whole<'a>(
    line: &'a [u8],
    separator: Separator,
    cells: &mut Vec<Field<'a>>,
) -> Result<()> {
    fields::split(line, separator, cells)?;
    let Separator::Byte(separator) = separator else { return Ok(()) };
    cells.clear();
    // The quotes are sound, so a separator is inside them if an odd number come before it.
    let (mut start, mut end, mut quotes) = (0, 0, 0);
    for piece in line.split(|&byte| byte == separator) {
        if quotes > 0 || fields::trim(piece).starts_with(b"\"") {
            quotes += piece.iter().filter(|&&byte| byte == b'"').count();
        }
        end += piece.len() + 1;
        if quotes % 2 == 0 {
            let cell = &line[start..end - 1];
            cells.push(match (quotes, fields::trim(cell)) {
                (2, [_, inside @ .., _]) => Field { bytes: inside.into(), quoted: true },
                (3.., [_, inside @ .., _]) => {
                    Field { bytes: undoubled(inside).into(), quoted: true }
                }
                _ => Field { bytes: cell.into(), quoted: false },
            });
            (start, quotes) = (end, 0);
        }
    }
    Ok(())
}

fn undoubled(inside: &[u8]) -> Vec<u8> {
    let mut is_second = false;
    let is_kept = |&byte: &u8| {
        is_second = byte == b'"' && !is_second;
        !is_second
    };
    inside.iter().copied().filter(is_kept).collect()
}
