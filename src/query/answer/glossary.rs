//! The labels or the move names, made ready once for a format.

use super::sheet::{Sheet, Snippet};
use crate::error::Result;
use crate::label::{Label, Labels, State, Texts};
use crate::query::atlas::Atlas;
use crate::text::spell::Syntax;

/// Past this many words, a list of them would take more memory than it is worth.
const MOST_LISTED: usize = 1 << 20;
/// In the last byte of a short word, beside its length.
const SPECIAL: u8 = 0x80;

/// Words by number. A word is special if the format does not take it as it is.
pub(super) enum Glossary<'a> {
    /// Words of one byte, none of them special.
    Letters(Box<[u8; 256]>),
    /// Words of up to seven bytes, padded to eight.
    Short(Vec<[u8; 8]>),
    /// With whether each is special, or nothing if none is.
    Long(Texts<'a>, Vec<bool>),
    Numbers(&'a [[u8; 8]]),
    /// Labels that are looked up as they are needed, for a few answers.
    Unprepared(&'a dyn Atlas),
}

impl<'a> Glossary<'a> {
    pub(super) fn new(words: Labels<'a>, syntax: Syntax) -> Self {
        let short = || {
            let mut digits = itoa::Buffer::new();
            let pad = |word| {
                let (text, special) = match words.at(word) {
                    Label::Number(number) => (digits.format(number), false),
                    Label::Text(text) => (text, syntax.changes(text)),
                };
                let mut padded = [0; 8];
                padded[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
                padded[7] = text.len() as u8 | if special { SPECIAL } else { 0 };
                Some(padded)
            };
            (0..words.len()).map(pad).collect::<Option<Vec<_>>>()
        };
        match ((words.len() <= MOST_LISTED).then(short).flatten(), words) {
            (Some(short), _) if short.iter().all(|word| word[7] == 1) => {
                Self::Letters(Box::new(std::array::from_fn(|word| {
                    short.get(word).map_or(0, |word| word[0])
                })))
            }
            (Some(short), _) => Self::Short(short),
            (None, Labels::Numbers(numbers)) => Self::Numbers(numbers),
            (None, Labels::Texts(texts)) => {
                let specials = || texts.iter().map(|text| syntax.changes(text));
                let any = syntax != Syntax::Plain && specials().any(|special| special);
                Self::Long(texts, if any { specials().collect() } else { Vec::new() })
            }
        }
    }

    /// Writes `words` with `gap` between them, and says whether any may be special.
    #[inline(always)]
    pub(super) fn join(&self, sheet: &mut Sheet, words: &[u32], gap: &Snippet) -> Result<bool> {
        let mut special = 0;
        match self {
            Self::Letters(letters) if gap.len() == 0 => {
                let room = sheet.room(words.len())?;
                room.iter_mut()
                    .zip(words)
                    .for_each(|(byte, &word)| *byte = letters[word as usize % 256]);
                sheet.advance(words.len());
                return Ok(false);
            }
            Self::Short(short) => {
                // No gap is longer than four bytes.
                let (room, mut end) = (sheet.room(12 * words.len() + 12)?, 0);
                let (gap_bytes, gap_len) = (&gap.padded()[..4], gap.len());
                for &word in words {
                    let (word, room) = (&short[word as usize], &mut room[end..end + 12]);
                    let len = usize::from(word[7] % 8);
                    room[..8].copy_from_slice(word);
                    room[len..len + 4].copy_from_slice(gap_bytes);
                    (end, special) = (end + len + gap_len, special | word[7]);
                }
                sheet.advance(end.saturating_sub(gap_len));
                Ok(special & SPECIAL != 0)
            }
            _ => self.join_slowly(sheet, words, gap),
        }
    }

    #[inline(never)]
    fn join_slowly(&self, sheet: &mut Sheet, words: &[u32], gap: &Snippet) -> Result<bool> {
        let mut special = false;
        for (place, &number) in words.iter().enumerate() {
            if place > 0 {
                sheet.snippet(gap)?;
            }
            let word = number as usize;
            match self {
                Self::Letters(letters) => sheet.put(&[letters[word % 256]])?,
                Self::Short(short) => {
                    special |= short[word][7] & SPECIAL != 0;
                    sheet.put(&short[word][..usize::from(short[word][7] % 8)])?;
                }
                Self::Long(texts, specials) => {
                    special |= specials.get(word) == Some(&true);
                    sheet.put(texts.bytes(word))?;
                }
                Self::Numbers(numbers) => sheet.large_number(u64::from_le_bytes(numbers[word]))?,
                Self::Unprepared(atlas) => match atlas.label_of(State(number))? {
                    Label::Number(number) => sheet.large_number(number)?,
                    Label::Text(text) => {
                        special = true;
                        sheet.put(text.as_bytes())?;
                    }
                },
            }
        }
        Ok(special)
    }
}
