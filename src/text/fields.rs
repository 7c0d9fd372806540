//! Splits a line into fields.
//!
//! A CSV reader would not do: the separator may be a run of blanks or differ from line to line,
//! and a broken quote must be an error at its own line.

use std::borrow::Cow;

use crate::error::{Error, Result, TextError};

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
        let mut line = trim(line);
        while let [before @ .., b',' | b';'] = line {
            line = trim(before);
        }
        let (mut tab, mut semicolon, mut comma) = (false, false, false);
        let (mut in_quotes, mut last, mut tab_since_last) = (false, b',', false);
        let mut before = b' ';
        for &byte in line {
            match byte {
                b'"' if in_quotes || b" \t,;\"".contains(&before) => in_quotes = !in_quotes,
                _ if in_quotes => {}
                b';' => semicolon = true,
                b',' => comma = true,
                b'\t' => tab_since_last = true,
                _ => {}
            }
            if !matches!(byte, b' ' | b'\t') {
                tab |= tab_since_last && !b",;".contains(&last) && !b",;".contains(&byte);
                (last, tab_since_last) = (byte, false);
            }
            before = byte;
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
            Some(Self::Byte(separator))
                if known != Some(own) && super::number::is_grouped(trim(line)) =>
            {
                Err(TextError::TwoReadings { line: line.into(), separator }.into())
            }
            _ => Ok(own),
        }
    }

    /// The length of `bytes` up to the first separator.
    fn find(self, bytes: &[u8]) -> usize {
        let byte = match self {
            Self::Blanks => {
                let is_blank =
                    |&at: &usize| !bytes[at].is_ascii_graphic() && blank(&bytes[at..]) > 0;
                return (0..bytes.len()).find(is_blank).unwrap_or(bytes.len());
            }
            Self::Tabs => b'\t',
            Self::Byte(byte) => byte,
        };
        memchr::memchr(byte, bytes).unwrap_or(bytes.len())
    }
}

/// A field without its quotes and padding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Field<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub quoted: bool,
}

/// Replaces `fields` with those of `line`, less any empty ones at its end.
pub(crate) fn split<'a>(
    line: &'a [u8],
    separator: Separator,
    fields: &mut Vec<Field<'a>>,
) -> Result<()> {
    fields.clear();
    let mut rest = line;
    let own_byte = if let Separator::Byte(byte) = separator { Some(byte) } else { None };
    while own_byte.is_none()
        && let [before @ .., b',' | b';'] = trim(rest)
    {
        rest = before;
    }
    loop {
        while let width @ 1.. = blank(rest)
            && rest.first().copied() != own_byte
        {
            rest = &rest[width..];
        }
        let inside = rest.strip_prefix(b"\"").map(unquote);
        let (inside, unquoted) = match inside {
            Some(Some((inside, after))) => (Some(inside), after),
            Some(None) => return Err(bad_quote(line)),
            None => (None, rest),
        };
        let (bare, after) = unquoted.split_at(separator.find(unquoted));
        fields.push(match (inside, trim(bare)) {
            (None, bare) => Field { bytes: bare.into(), quoted: false },
            (Some(bytes), []) => Field { bytes, quoted: true },
            (Some(_), _) => return Err(bad_quote(line)),
        });
        if after.is_empty() {
            break;
        }
        rest = &after[usize::from(own_byte.is_some())..];
    }
    while fields.pop_if(|field| field.bytes.is_empty()).is_some() {}
    Ok(())
}

/// `fields` emptied, for the fields of another line. Its memory is kept.
pub(crate) fn recycle<'a>(mut fields: Vec<Field>) -> Vec<Field<'a>> {
    fields.clear();
    fields.into_iter().map(|_| Field { bytes: Cow::default(), quoted: false }).collect()
}

fn bad_quote(line: &[u8]) -> Error {
    TextError::BadQuote { line: line.into() }.into()
}

/// The text before the closing quote, with doubled quotes made single, and what follows it.
fn unquote(bytes: &[u8]) -> Option<(Cow<'_, [u8]>, &[u8])> {
    let (mut text, mut rest) = (Vec::new(), bytes);
    loop {
        let (before, from_quote) = rest.split_at(rest.iter().position(|&byte| byte == b'"')?);
        let Some(after) = from_quote.strip_prefix(b"\"\"") else {
            let joined = || trim(&[&text, before].concat()).to_vec().into();
            let whole = if text.is_empty() { trim(before).into() } else { joined() };
            return Some((whole, &from_quote[1..]));
        };
        text.extend_from_slice(&rest[..=before.len()]);
        rest = after;
    }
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
    let mut in_quotes = false;
    let end = line.windows(2).position(|pair| {
        in_quotes ^= pair[0] == b'"';
        !in_quotes && matches!(pair, [b' ' | b'\t', b'#'])
    })?;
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
