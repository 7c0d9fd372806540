//! Writes labels and other values as text, CSV cells or JSON.

use super::Format;
use crate::label::Labels;
use crate::label::State;

#[inline]
pub(crate) fn number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[inline]
pub(crate) fn label(out: &mut Vec<u8>, format: Format, labels: Labels, state: State) {
    match labels {
        Labels::Numbers(numbers) => number(out, u64::from_le_bytes(numbers[state.index()])),
        Labels::Texts(texts) => {
            text(out, format, |out| out.extend_from_slice(texts.bytes(state.index())))
        }
    }
}

/// Lets `write` append plain UTF-8, and makes that one value of `format`.
#[inline]
pub(crate) fn text(out: &mut Vec<u8>, format: Format, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    write(out);
    match format {
        Format::Text => {}
        Format::Csv => {
            // A spreadsheet would run these as formulas.
            if matches!(out.get(start), Some(b'=' | b'+' | b'-' | b'@')) {
                out.insert(start, b'\'');
            }
            // Spreadsheets in much of Europe split at semicolons.
            if out[start..].iter().any(|byte| b",;\"".contains(byte)) {
                quote(out, start);
            }
        }
        Format::Jsonl => {
            let plain = out.split_off(start);
            // Writing a string to memory cannot fail.
            let _ = serde_json::to_writer(&mut *out, &*String::from_utf8_lossy(&plain));
        }
    }
}

/// Writes a label so that it reads back as one field of a query.
pub(crate) fn field(out: &mut Vec<u8>, labels: Labels, state: State) {
    let start = out.len();
    label(out, Format::Text, labels, state);
    let text = String::from_utf8_lossy(&out[start..]);
    if text.starts_with(['#', '`', '~', '\u{feff}'])
        || text.contains(|c: char| c.is_whitespace() || ",;\"".contains(c))
    {
        quote(out, start);
    }
}

/// Puts `out[start..]` in double quotes, doubling those within.
fn quote(out: &mut Vec<u8>, start: usize) {
    let plain = out.split_off(start);
    out.push(b'"');
    for byte in plain {
        out.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"')));
    }
    out.push(b'"');
}
