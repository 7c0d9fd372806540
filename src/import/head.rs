//! The start of a file, which shows its format, and the words of a line that has blanks between them.

use std::path::Path;

use crate::error::{Error, Result};
use crate::limits::MAX_ADJACENCY_LINE_BYTES;
use crate::message::quoted;
use crate::text::record::take_line;
use crate::text::{Input, fields};

/// Enough of a file to hold any format's opening comments.
const HEAD_BYTES: usize = 64 << 10;
/// A wide matrix needs more, to show this many lines.
const HEAD_LINES: usize = 3;

pub(super) struct Head {
    pub bytes: Vec<u8>,
    /// The end of the file's name in lower case, less any `.gz`.
    pub extension: String,
    /// Whether the file ends here.
    pub is_whole: bool,
}

impl Head {
    /// Leaves all of `input` to be read.
    pub(super) fn of(input: &mut Input) -> Result<Self> {
        let name = input.name().to_string_lossy().to_lowercase();
        let extension = Path::new(name.trim_end_matches(".gz")).extension().unwrap_or_default();
        let extension = extension.to_string_lossy().into();
        let mut head = Self { bytes: Vec::new(), extension, is_whole: false };
        let mut wanted = HEAD_BYTES;
        while !head.is_whole
            && head.lines().nth(HEAD_LINES - 1).is_none()
            && wanted <= MAX_ADJACENCY_LINE_BYTES
        {
            head.bytes = input.peek(wanted)?.into();
            head.is_whole = head.bytes.len() < wanted;
            wanted *= 4;
        }
        Ok(head)
    }

    /// Its lines, blank ones too, but not one that is cut short.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let last_end = memchr::memrchr2(b'\n', b'\r', &self.bytes).map_or(0, |at| at + 1);
        let mut rest = if self.is_whole { &self.bytes } else { &self.bytes[..last_end] };
        std::iter::from_fn(move || (!rest.is_empty()).then(|| take_line(&mut rest)))
    }
}

/// The lines of `text` that are not blank, without their padding.
pub(super) fn lines_of(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || (!text.is_empty()).then(|| fields::trim(take_line(&mut text))))
        .filter(|line| !line.is_empty())
}

pub(super) fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// The whole number that `token` spells.
#[inline]
pub(super) fn whole(token: &[u8]) -> Option<u64> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// The next `N` of `tokens`, if they are whole numbers.
#[inline]
pub(super) fn numbers<'a, const N: usize>(
    tokens: &mut impl Iterator<Item = &'a [u8]>,
) -> Option<[u64; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = whole(tokens.next()?)?;
    }
    Some(numbers)
}

/// Whether `token` is one of the words of `list`, in any case.
pub(super) fn is_any(token: impl AsRef<[u8]>, list: &str) -> bool {
    list.split(' ').any(|word| token.as_ref().eq_ignore_ascii_case(word.as_bytes()))
}

/// Refuses `text`, where the format has something else.
pub(super) fn bad_line<T>(text: &[u8], expected: &str) -> Result<T> {
    Err(Error::bad(format!("{} is not {expected}", quoted(text))))
}

/// Refuses any of `indices` that is not from 1 to `size`.
#[inline]
pub(super) fn check_range(indices: &[u64], size: u64) -> Result<()> {
    match indices.iter().find(|index| !(1..=size).contains(index)) {
        Some(index) => Err(Error::bad(format!(
            "the index {index} is not from 1 to {size}, as the file declares"
        ))),
        None => Ok(()),
    }
}

/// Whether `text` starts with a line or a set of shapes in WKT.
pub(super) fn is_shape(text: &[u8]) -> bool {
    let kind = text.split(|&byte| byte == b'(').next().and_then(|start| tokens(start).next());
    let kind = kind.map(|kind| kind.strip_prefix(b"\"").unwrap_or(kind));
    let kinds = "linestring multilinestring polygon multipolygon geometrycollection";
    text.contains(&b'(') && kind.is_some_and(|kind| is_any(kind, kinds))
}
