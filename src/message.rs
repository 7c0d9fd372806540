//! Puts users' text and sizes into messages.

use std::fmt::Write;
use std::path::Path;

/// Enough to recognise a value, and too little to flood a terminal.
const SHOWN_CHARS: usize = 60;

/// Whether a terminal would act on `letter`, hide it, or reorder the text around it.
pub fn misleads(letter: char) -> bool {
    let reorders = matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}');
    let hides = matches!(
        letter,
        '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{2060}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
    );
    letter.is_control() || reorders || hides
}

/// Spells out the characters that a terminal would act on or hide.
///
/// ```
/// assert_eq!(hoptable::message::escape("a\u{202e}b"), r"a\u{202e}b");
/// ```
#[cold]
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if misleads(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// A path, escaped.
pub fn shown(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// A user's value in backticks, escaped and cut short.
pub fn quoted(value: impl AsRef<[u8]>) -> String {
    quoted_bytes(value.as_ref())
}

#[cold]
fn quoted_bytes(value: &[u8]) -> String {
    let text = String::from_utf8_lossy(&value[..value.len().min(4 * SHOWN_CHARS + 4)]);
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((cut, _)) => format!("`{}...`", escape(&text[..cut])),
        None => format!("`{}`", escape(&text)),
    }
}

/// A count with thousands separators.
#[cold]
pub fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count and its noun, such as "1 pair" or "1,061 pairs".
#[cold]
pub fn counted(count: u64, noun: &str) -> String {
    let mut text = grouped(count);
    let _ = write!(text, " {noun}{}", if count == 1 { "" } else { "s" });
    text
}

/// A size in decimal units, rounded down to a tenth.
#[cold]
pub fn size(bytes: u64) -> String {
    let units = [(12, "TB"), (9, "GB"), (6, "MB"), (3, "kB")];
    for (power, unit) in units {
        let tenths = bytes / 10u64.pow(power - 1);
        if tenths >= 10 {
            return format!("{}.{} {unit}", tenths / 10, tenths % 10);
        }
    }
    counted(bytes, "byte")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_escaped_and_cut() {
        assert_eq!(quoted("a\x1b[2J\u{202e}é"), "`a\\u{1b}[2J\\u{202e}é`");
        assert_eq!(quoted("😀".repeat(99)), format!("`{}...`", "😀".repeat(60)));
    }

    #[test]
    fn sizes_and_counts_read_well() {
        assert_eq!(size(999), "999 bytes");
        assert_eq!(size(68_720_001_025), "68.7 GB");
        assert_eq!(counted(1, "pair"), "1 pair");
        assert_eq!(counted(1_125_721, "pair"), "1,125,721 pairs");
    }
}
