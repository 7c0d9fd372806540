//! Writes values so that they stay text: as CSV cells, JSON strings and fields of a query.

use crate::label::Label;

/// What a spreadsheet starts a formula with.
const FORMULA_STARTS: &[u8] = b"=+-@";
/// What a spreadsheet may take for the end of a cell, whatever the quotes. In much of Europe it
/// splits lines at semicolons.
const CELL_ENDS: &[u8] = b";\t\n\r";

/// The kind of file that a value is written into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Plain,
    Csv,
    Json,
    /// A line of queries, which the value must read back from.
    Query,
}

impl Syntax {
    #[inline]
    pub(crate) fn label(self, out: &mut Vec<u8>, label: Label) {
        match label {
            Label::Number(value) => number(out, value),
            Label::Text(text) => self.text(out, text),
        }
    }

    /// Whether `text` needs more in CSV than to be copied, or in JSON than to be put in quotes.
    #[inline]
    pub(crate) fn changes(self, text: &[u8]) -> bool {
        // Unlike `any`, a fold is vectorised.
        let has = |test: fn(u8) -> bool| text.iter().fold(false, |any, &byte| any | test(byte));
        match self {
            Self::Csv => has(needs_quotes) || needs_guard(None, text),
            Self::Json => has(|byte| (byte < b' ') | (byte == b'"') | (byte == b'\\')),
            Self::Plain | Self::Query => false,
        }
    }

    pub(crate) fn text(self, out: &mut Vec<u8>, text: &str) {
        let is_special = |letter: char| letter.is_whitespace() || ",;\"".contains(letter);
        match self {
            Self::Csv => csv_cell(out, text.as_bytes()),
            // Writing a string to memory cannot fail.
            Self::Json => drop(serde_json::to_writer(out, text)),
            Self::Query
                if text.starts_with(['#', '`', '~', '\u{feff}']) || text.contains(is_special) =>
            {
                out.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
            }
            Self::Plain | Self::Query => out.extend_from_slice(text.as_bytes()),
        }
    }
}

#[inline]
pub(crate) fn number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Writes `text` for the inside of a JSON string.
#[cfg(feature = "query")]
pub(crate) fn json_inside(out: &mut Vec<u8>, text: &[u8]) {
    let start = out.len();
    Syntax::Json.text(out, &String::from_utf8_lossy(text));
    out.pop();
    out.remove(start);
}

#[inline(always)]
fn needs_quotes(byte: u8) -> bool {
    matches!(byte, b',' | b'"' | b';' | b'\t' | b'\n' | b'\r')
}

/// Writes `text` as one cell that no spreadsheet runs. A negative number stays a number.
pub(crate) fn csv_cell(out: &mut Vec<u8>, text: &[u8]) {
    let quoted = text.iter().copied().any(needs_quotes);
    out.extend(quoted.then_some(b'"'));
    if is_negative_number(text) {
        out.extend_from_slice(text);
    } else {
        csv_inside(out, text);
    }
    out.extend(quoted.then_some(b'"'));
}

/// Whether `cell` is like `-1`, `-0.5`, `-0,5` or `-1e-05`.
fn is_negative_number(cell: &[u8]) -> bool {
    let [b'-', rest @ ..] = &cell[cell.iter().take_while(|&&byte| byte == b' ').count()..] else {
        return false;
    };
    let are_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let mut parts = rest.splitn(2, |byte| b"eE".contains(byte));
    let mantissa = parts.next().unwrap_or_default();
    let mantissa = mantissa.strip_prefix(b".").unwrap_or(mantissa);
    mantissa.split(|byte| b".,".contains(byte)).all(are_digits)
        && parts.all(|power| {
            are_digits(power) || matches!(power, [b'+' | b'-', size @ ..] if are_digits(size))
        })
}

/// Writes `text` for the inside of a quoted cell, with an apostrophe wherever a spreadsheet could
/// find the start of a formula.
pub(crate) fn csv_inside(out: &mut Vec<u8>, text: &[u8]) {
    out.extend(needs_guard(None, text).then_some(b'\''));
    for (at, &byte) in text.iter().enumerate() {
        out.push(byte);
        if byte == b'"' {
            out.push(b'"');
        } else if needs_guard(Some(byte), &text[at + 1..]) {
            out.push(b'\'');
        }
    }
}

/// Whether a spreadsheet could find a formula in `rest`, which follows the byte `before` in a cell.
/// A formula behind apostrophes gets one more, so that a reader can always take one off.
#[inline]
pub(super) fn needs_guard(before: Option<u8>, rest: &[u8]) -> bool {
    let skipped: &[u8] = if before.is_some() { b" \"'" } else { b" '" };
    before.is_none_or(|byte| CELL_ENDS.contains(&byte))
        && rest
            .iter()
            .find(|byte| !skipped.contains(byte))
            .is_some_and(|byte| FORMULA_STARTS.contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_cell_starts_a_formula() {
        let cases = [
            ("a-b", "a-b"),
            ("-1", "-1"),
            ("-0.5e-07", "-0.5e-07"),
            ("-1,5", "\"-1,5\""),
            ("-1+1", "'-1+1"),
            ("-1 2", "'-1 2"),
            ("-e1", "'-e1"),
            ("'-1", "''-1"),
            ("=1", "'=1"),
            ("'=1", "''=1"),
            ("'a", "'a"),
            ("a,\"b", r#""a,""b""#),
            ("a;=1;b", r#""a;'=1;b""#),
            ("a; \"@x", r#""a;' ""@x""#),
            ("-a\t+b\n-c", "\"'-a\t'+b\n'-c\""),
        ];
        for (text, cell) in cases {
            let mut out = Vec::new();
            Syntax::Csv.text(&mut out, text);
            assert_eq!(String::from_utf8(out).unwrap(), cell);
        }
    }
}
