//! Recognises a table's labels, or its move names, in a line.

use crate::error::Result;
use crate::label::finder::Finder;
use crate::label::{LabelKind, Labels, State};
use crate::pathfinder::Pathfinder;

/// How a name is found.
#[derive(Clone, Copy)]
enum Known<'a> {
    Stored(Labels<'a>, &'a Finder),
    /// The positions of a permutation puzzle.
    Parsed(&'a dyn Pathfinder),
}

pub(super) struct NameReader<'a> {
    known: Known<'a>,
    /// Whether blanks part them. If not, each is one character.
    pub are_spaced: bool,
    /// Whether any has a space inside it.
    pub have_spaces: bool,
    /// The bytes in the longest.
    pub longest: usize,
    /// The name that each ASCII character is, unless they are spaced.
    ascii: [Option<u32>; 128],
}

impl<'a> NameReader<'a> {
    pub(super) fn of_labels(table: &'a dyn Pathfinder) -> Result<Self> {
        let stored = table.finder()?.map(|(finder, labels)| Known::Stored(labels, finder));
        Ok(Self::new(stored.unwrap_or(Known::Parsed(table)), true, table.longest_label()?))
    }

    /// `finder` was built from the names of the moves.
    pub(super) fn of_moves(table: &'a dyn Pathfinder, finder: &'a Finder) -> Self {
        let (names, are_spaced) = (table.names(), !table.description().move_gap().is_empty());
        let longest = names.iter().map(str::len).max().unwrap_or(0);
        let reader = Self::new(Known::Stored(Labels::Texts(names), finder), are_spaced, longest);
        Self { ascii: std::array::from_fn(|byte| reader.find(&[byte as u8])), ..reader }
    }

    fn new(known: Known<'a>, are_spaced: bool, longest: usize) -> Self {
        let have_spaces =
            matches!(known, Known::Stored(Labels::Texts(texts), _) if texts.joined.contains(&b' '));
        Self { known, are_spaced, have_spaces, longest, ascii: [None; 128] }
    }

    pub(super) fn kind(&self) -> LabelKind {
        match self.known {
            Known::Stored(labels, _) => labels.kind(),
            Known::Parsed(_) => LabelKind::Text,
        }
    }

    /// The name that is spelled exactly `text`.
    #[inline]
    pub(super) fn find(&self, text: &[u8]) -> Option<u32> {
        let state = match self.known {
            Known::Stored(Labels::Texts(texts), finder) => finder.text(texts, text),
            Known::Stored(Labels::Numbers(numbers), finder) => {
                finder.number(numbers, number(text)?)
            }
            Known::Parsed(table) => {
                let found = table.find(str::from_utf8(text).ok()?.into()).ok()?;
                found.filter(|&state| !text.is_empty() && state != State::UNREACHABLE)
            }
        };
        state.map(|state| state.0)
    }

    /// The name that stands at `at`, if it is plain to see, and where the next would start.
    #[inline(always)]
    pub(super) fn sole(&self, line: &[u8], at: usize) -> Option<(u32, usize)> {
        let rest = &line[at..];
        match *rest.first()? {
            byte @ ..0x80 if !self.are_spaced => Some((self.ascii[byte as usize]?, at + 1)),
            _ if self.have_spaces => None,
            _ => self.ending_at(line, at, at + self.first_word(rest).len()),
        }
    }

    /// Each name that stands at `at`, and where the next would start.
    #[inline]
    pub(super) fn all(&self, line: &[u8], at: usize) -> impl Iterator<Item = (u32, usize)> {
        let longest = if self.have_spaces { self.longest } else { 0 };
        let ends = at + 1..=line.len().min(at + longest);
        let ends = ends.filter(|&end| line.get(end).is_none_or(u8::is_ascii_whitespace));
        self.sole(line, at)
            .into_iter()
            .chain(ends.filter_map(move |end| self.ending_at(line, at, end)))
    }

    #[inline]
    fn ending_at(&self, line: &[u8], at: usize, end: usize) -> Option<(u32, usize)> {
        let rest = if self.are_spaced { line[end..].trim_ascii_start() } else { &line[end..] };
        Some((self.find(&line[at..end])?, line.len() - rest.len()))
    }

    /// What stands in a name's place at the start of `text`.
    #[inline]
    pub(super) fn first_word<'b>(&self, text: &'b [u8]) -> &'b [u8] {
        let goes_on = |byte: &&u8| match self.are_spaced {
            true => !byte.is_ascii_whitespace(),
            false => (0x80..0xc0).contains(*byte),
        };
        text.get(..=text.iter().skip(1).take_while(goes_on).count()).unwrap_or_default()
    }

    /// Whether `text` is written as the names are, though it may be none of them.
    pub(super) fn resemble(&self, text: &[u8]) -> bool {
        if self.kind() == LabelKind::Number { number(text).is_some() } else { !text.is_empty() }
    }
}

/// The number that `text` spells in plain digits with no leading zero.
#[inline]
pub(super) fn number(text: &[u8]) -> Option<u64> {
    let append = |number: u64, byte: &u8| {
        number.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into())
    };
    matches!(text, [b'0'] | [b'1'..=b'9', ..]).then(|| text.iter().try_fold(0, append))?
}
