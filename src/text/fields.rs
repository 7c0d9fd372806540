//! The tokenizer: all that knows about quotes and separators is built on [`take_cell`] and
//! [`outside_quotes`].
//!
//! A CSV crate would not do: the separator may be a run of blanks or differ from line to line, a
//! quote may have padding before it, and a broken quote must be an error at its own line.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::message::quoted;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    /// Any run of white space.
    Blanks,
    /// Any run of white space with a tab in it, where no header gives empty cells a meaning.
    Tabs,
    Byte(u8),
}

impl Separator {
    /// The separator of `line`: a tab if it has one, else a semicolon, else a comma, else blanks.
    /// Those inside quotes or at either end do not count, nor does a tab that pads another.
    pub(crate) fn detect(line: &[u8]) -> Self {
        let line = without_last_separators(line);
        let (mut tab, mut semicolon, mut comma) = (false, false, false);
        let (mut last, mut tab_since_last) = (b',', false);
        for byte in outside_quotes(line).map(|at| line[at]) {
            semicolon |= byte == b';';
            comma |= byte == b',';
            tab_since_last |= byte == b'\t';
            if !matches!(byte, b' ' | b'\t') {
                tab |= tab_since_last && !b",;".contains(&last) && !b",;".contains(&byte);
                (last, tab_since_last) = (byte, false);
            }
        }
        match (tab, semicolon, comma) {
            (true, ..) => Self::Tabs,
            (_, true, _) => Self::Byte(b';'),
            (.., true) => Self::Byte(b','),
            _ => Self::Blanks,
        }
    }

    /// The separator that Excel's `sep=;` line declares.
    pub(crate) fn declared(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix(b"\"").unwrap_or(line);
        let (start, rest) = line.split_at_checked(4)?;
        let (&byte, rest) = rest.split_first().filter(|_| start.eq_ignore_ascii_case(b"sep="))?;
        let alone = rest.iter().all(|&after| after == byte || b" \"".contains(&after));
        let usable = byte == b'\t' || byte.is_ascii_punctuation() && byte != b'"';
        (alone && usable).then_some(Self::Byte(byte))
    }

    /// The separator for a header and its rows, where an empty cell keeps its column.
    pub(crate) fn for_columns(self) -> Self {
        if self == Self::Tabs { Self::Byte(b'\t') } else { self }
    }

    /// `known` if `line` has it, and otherwise the line's own.
    pub(crate) fn choose(known: Option<Self>, line: &[u8]) -> Self {
        match known {
            Some(Self::Byte(byte)) if line.contains(&byte) => Self::Byte(byte),
            _ => Self::detect(line),
        }
    }

    /// As `choose`, but refuses a line that may be one number with its thousands marked, as `1,033`
    /// may be in a file of semicolons.
    pub(crate) fn choose_surely(known: Option<Self>, line: &[u8]) -> Result<Self> {
        let own = Self::choose(known, line);
        match known {
            Some(Self::Byte(separator)) if known != Some(own) && is_grouped(trim(line)) => {
                Err(two_readings(line, separator))
            }
            _ => Ok(own),
        }
    }

    /// The separator as one byte, where blanks are a space.
    pub(crate) fn byte(self) -> u8 {
        match self {
            Self::Blanks => b' ',
            Self::Tabs => b'\t',
            Self::Byte(byte) => byte,
        }
    }

    /// The length of `bytes` up to the first separator.
    #[inline]
    fn find(self, bytes: &[u8]) -> usize {
        let found = match self {
            Self::Blanks => (0..bytes.len())
                .find(|&at| !bytes[at].is_ascii_graphic() && blank(&bytes[at..]) > 0),
            Self::Tabs => memchr::memchr(b'\t', bytes),
            Self::Byte(byte) => memchr::memchr3(byte, b'\n', b'\r', bytes),
        };
        found.unwrap_or(bytes.len())
    }
}

/// Whether `bytes` may be digits in groups of three, as `1,033` and `1 033` are.
fn is_grouped(bytes: &[u8]) -> bool {
    let text = str::from_utf8(bytes).unwrap_or_default();
    let mut groups = text.split(|mark: char| mark == ',' || mark != '\t' && mark.is_whitespace());
    let are_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    // `1 234` is far likelier to be two numbers.
    (!text.contains(' ') || text.contains(" 0"))
        && groups.next().is_some_and(|first| {
            matches!(first.as_bytes(), [b'1'..=b'9', ..]) && first.len() <= 3 && are_digits(first)
        })
        && text.len() > 3
        && groups.all(|group| group.len() == 3 && are_digits(group))
}

/// The refusal of a `line` that lacks the file's separator.
pub(crate) fn two_readings(line: &[u8], separator: u8) -> Error {
    let (line, separator) = (quoted(line), quoted([separator]));
    Error::bad(format!(
        "{line} could be one value or two; part the fields with {separator}, as above"
    ))
}

/// A cell as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    /// What is between its separators, or else between its quotes.
    pub raw: &'a [u8],
    pub quoted: bool,
}

impl<'a> Cell<'a> {
    /// Its text, with its padding, and with doubled quotes made single.
    #[inline]
    pub(crate) fn whole(self) -> Cow<'a, [u8]> {
        if !self.quoted || !self.raw.contains(&b'"') {
            return self.raw.into();
        }
        let mut is_first_quote = false;
        let is_kept = |&byte: &u8| {
            is_first_quote = byte == b'"' && !is_first_quote;
            !is_first_quote
        };
        self.raw.iter().copied().filter(is_kept).collect()
    }
}

/// A cell without its quotes and padding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Field<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub quoted: bool,
}

impl Field<'_> {
    /// For a message or a report.
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }
}

impl AsRef<[u8]> for Field<'_> {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub(super) enum BadQuote {
    Open,
    TextAfter,
}

/// Takes the first cell off `rest`, and leaves the separator or line end that follows it.
#[inline]
pub(super) fn take_cell<'a>(
    rest: &mut &'a [u8],
    separator: Separator,
) -> Result<Cell<'a>, BadQuote> {
    let mut unpadded = *rest;
    while let width @ 1.. = blank(unpadded)
        && Separator::Byte(unpadded[0]) != separator
    {
        unpadded = &unpadded[width..];
    }
    if !unpadded.starts_with(b"\"") {
        let start = if let Separator::Byte(_) = separator { *rest } else { unpadded };
        let raw;
        (raw, *rest) = start.split_at(separator.find(start));
        return Ok(Cell { raw, quoted: false });
    }
    let (quoted, after) = unpadded.split_at(quoted_len(unpadded).ok_or(BadQuote::Open)?);
    let padding;
    (padding, *rest) = after.split_at(separator.find(after));
    if !trim(padding).is_empty() {
        return Err(BadQuote::TextAfter);
    }
    Ok(Cell { raw: &quoted[1..quoted.len() - 1], quoted: true })
}

/// The length of the quoted text that `bytes` starts with, both its quotes included.
#[inline]
pub(crate) fn quoted_len(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    while bytes.get(length) == Some(&b'"') {
        length += 2 + memchr::memchr(b'"', &bytes[length + 1..])?;
    }
    (length > 0).then_some(length)
}

/// The places in `line` that are not inside a quoted cell, whatever the separator turns out to be.
/// Those of opening quotes are among them.
pub(crate) fn outside_quotes(line: &[u8]) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| {
        let opens = line.get(at)? == &b'"' && (at == 0 || b" \t,;|".contains(&line[at - 1]));
        Some(at + if opens { quoted_len(&line[at..])? } else { 1 })
    };
    std::iter::successors(Some(0), next).take_while(|&at| at < line.len())
}

/// The cells of `line`, up to any that has a broken quote.
#[inline]
pub(crate) fn cells(line: &[u8], separator: Separator) -> impl Iterator<Item = Result<Cell<'_>>> {
    let is_delimited = matches!(separator, Separator::Byte(_));
    let mut left = Some(if is_delimited { line } else { without_last_separators(line) });
    std::iter::from_fn(move || {
        let mut rest = left.take()?;
        let Ok(cell) = take_cell(&mut rest, separator) else {
            let flaw = "has a quote that does not close at the end of its field; mend it";
            return Some(Err(Error::bad(format!("{} {flaw}", quoted(line)))));
        };
        if !rest.is_empty() {
            left = Some(&rest[usize::from(is_delimited)..]);
        }
        Some(Ok(cell))
    })
}

/// Replaces `fields` with those of `line`, less any empty ones at its end.
pub(crate) fn split<'a>(
    line: &'a [u8],
    separator: Separator,
    fields: &mut Vec<Field<'a>>,
) -> Result<()> {
    fields.clear();
    for cell in cells(line, separator) {
        let Cell { raw, quoted } = cell?;
        fields.push(Field { bytes: Cell { raw: trim(raw), quoted }.whole(), quoted });
    }
    while fields.pop_if(|field| field.bytes.is_empty()).is_some() {}
    Ok(())
}

/// As `split`, but delimited cells keep their padding, and empty ones at the end stay.
#[cfg(feature = "query")]
pub(crate) fn split_whole<'a>(
    line: &'a [u8],
    separator: Separator,
    fields: &mut Vec<Field<'a>>,
) -> Result<()> {
    let Separator::Byte(_) = separator else { return split(line, separator, fields) };
    fields.clear();
    for cell in cells(line, separator) {
        fields.push(cell.map(|cell| Field { bytes: cell.whole(), quoted: cell.quoted })?);
    }
    Ok(())
}

/// The fields of `line`, or none if it has a broken quote.
pub(crate) fn of(line: &[u8], separator: Separator) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    split(line, separator, &mut fields).map_or(Vec::new(), |()| fields)
}

/// `fields` emptied, for the fields of another line. Its memory is kept.
pub(crate) fn recycle<'a>(mut fields: Vec<Field>) -> Vec<Field<'a>> {
    fields.clear();
    fields.into_iter().map(|_| Field { bytes: Cow::default(), quoted: false }).collect()
}

fn without_last_separators(line: &[u8]) -> &[u8] {
    let mut line = trim(line);
    while let [before @ .., b',' | b';'] = line {
        line = trim(before);
    }
    line
}

/// The length of the white space character that `bytes` starts with, or 0.
#[inline]
fn blank(bytes: &[u8]) -> usize {
    match bytes {
        [b' ' | b'\t' | b'\x0b' | b'\x0c', ..] => 1,
        [0xc2..=0xe3, ..] => {
            let start = bytes[..bytes.len().min(3)].utf8_chunks().next();
            let letter = start.and_then(|start| start.valid().chars().next());
            letter.filter(|letter| letter.is_whitespace()).map_or(0, char::len_utf8)
        }
        _ => 0,
    }
}

/// `bytes` without the white space at either end.
#[inline]
pub(crate) fn trim(mut bytes: &[u8]) -> &[u8] {
    while let width @ 1.. = blank(bytes) {
        bytes = &bytes[width..];
    }
    trim_end(bytes)
}

#[inline]
pub(super) fn trim_end(mut bytes: &[u8]) -> &[u8] {
    while !bytes.last().is_some_and(u8::is_ascii_graphic)
        && let Some(start) = (bytes.len().saturating_sub(3)..bytes.len())
            .find(|&start| start + blank(&bytes[start..]) == bytes.len())
    {
        bytes = &bytes[..start];
    }
    bytes
}

/// `line` up to a `#` that follows a blank outside quotes, if it has one.
pub(crate) fn before_comment(line: &[u8]) -> Option<&[u8]> {
    memchr::memchr(b'#', line)?;
    let end = outside_quotes(line).find(|&at| matches!(line[at..], [b' ' | b'\t', b'#', ..]))?;
    Some(&line[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields_of(line: &str) -> Result<Vec<String>> {
        let mut fields = Vec::new();
        split(line.as_bytes(), Separator::detect(line.as_bytes()), &mut fields)?;
        Ok(fields.iter().map(|field| String::from_utf8_lossy(&field.bytes).into()).collect())
    }

    #[test]
    fn each_separator_and_padding_gives_the_same_fields() {
        let lines = [
            "a b",
            " a \t b ",
            "a\t\tb\t",
            "a,b",
            "a ,\tb,,",
            "a;b;",
            "a b,",
            "\"a\" \"b\"",
            " \" a\" , \"b\" ",
            "a\u{a0}b",
            "\u{3000}a,b\u{a0}",
            "\"a\"\t\"b\"\t\"\"",
        ];
        for line in lines {
            assert_eq!(fields_of(line).unwrap(), ["a", "b"], "{line:?}");
        }
    }

    #[test]
    fn weaker_separators_and_quoted_ones_are_text() {
        assert_eq!(fields_of("New York,Rome").unwrap(), ["New York", "Rome"]);
        assert_eq!(fields_of("Paris, TX\tRome").unwrap(), ["Paris, TX", "Rome"]);
        assert_eq!(fields_of("1,5;2").unwrap(), ["1,5", "2"]);
        assert_eq!(fields_of(r#""a;""b"",c" d"#).unwrap(), [r#"a;"b",c"#, "d"]);
        assert_eq!(fields_of(r#"5" nail,b"#).unwrap(), [r#"5" nail"#, "b"]);
        assert_eq!(fields_of("a,,b").unwrap(), ["a", "", "b"]);
    }

    #[test]
    fn a_broken_quote_is_refused() {
        assert!(fields_of("\"a,b").is_err());
        assert!(fields_of("\"a\"x,b").is_err());
    }
}
