//! Word lists: a word on each line, perhaps with a header and counts, or a hunspell dictionary.

mod hunspell;
mod ladder;
mod list;

use super::formats::{self, foreign};
use super::head::Head;
use super::report::{Imported, Notes};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::limits::MAX_LINE_BYTES;
use crate::text::Input;
use crate::text::lines::Lines;
use ladder::Ladder;

/// Makes a word ladder: a move changes one letter, leftmost first, and the new letter by code point.
///
/// A letter is any character once accents are composed (NFC). Case is folded letter by letter.
///
/// ```
/// use hoptable::{import::WordList, text::Input};
///
/// let list = "word,count\ncold,120\ncord,7\nzoo,3\n";
/// let read = WordList::new().length(4).read(Input::new("list", list.as_bytes()))?;
/// let direct = WordList::new().from_words(["Cold", "cord"])?;
/// assert_eq!((read.graph.move_count(), direct.move_count()), (2, 2));
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct WordList {
    length: Option<usize>,
    header: Option<bool>,
    plain_words: bool,
    all_words: bool,
    stems: bool,
}

impl WordList {
    /// A reader that takes words of every length.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes only the words of this many letters.
    pub fn length(self, letters: impl Into<Option<usize>>) -> Self {
        Self { length: letters.into(), ..self }
    }

    /// Whether the first row is a header. Unless told, it is one if it names a column of counts.
    pub fn header(self, header: impl Into<Option<bool>>) -> Self {
        Self { header: header.into(), ..self }
    }

    /// Whether a file's possessives and names are kept. A spelling list has many, such as `she's`
    /// and `Cody`. Otherwise a word is left out if it has an apostrophe, or a capital in a list
    /// that is mostly lower case.
    pub fn all_words(self, all_words: bool) -> Self {
        Self { all_words, ..self }
    }

    /// Whether the stems of a hunspell dictionary are its words. Otherwise one that has affixes is
    /// refused.
    pub fn stems(self, stems: bool) -> Self {
        Self { stems, ..self }
    }

    /// Whether [`from_words`](Self::from_words) leaves out possessives and names, as a file loses
    /// them.
    pub fn plain_words(self, plain_words: bool) -> Self {
        Self { plain_words, ..self }
    }

    /// The ladder of `words`, taken as they are.
    pub fn from_words(&self, words: impl IntoIterator<Item: AsRef<str>>) -> Result<Graph> {
        let mut ladder = Ladder::new(self.length);
        words.into_iter().try_for_each(|word| ladder.add(word.as_ref(), 1))?;
        if self.plain_words && !self.all_words {
            ladder.keep_plain_words();
        }
        ladder.finish()
    }

    /// Reads `input` to its end. If it is a hunspell dictionary named `X.dic`, the file `X.aff`
    /// names its encoding, and says which of its entries are not words.
    pub fn read(&self, input: Input) -> Result<Imported> {
        let (file, mut notes) = (input.name().to_owned(), Notes::default());
        let graph = self.graph_of(input, &mut notes);
        notes.conclude(&file, graph)
    }

    fn graph_of(&self, mut input: Input, notes: &mut Notes) -> Result<Graph> {
        let head = Head::of(&mut input)?.bytes;
        foreign::refuse_binary(&head)?;
        if let Some(format) = formats::declared(&head) {
            return Err(Error::bad(format!("this is {}, and no list of words", format.names().1)));
        }
        foreign::refuse_textual(&head)?;
        let mut ladder = Ladder::new(self.length);
        if self.header != Some(false) && hunspell::is_dictionary(&head) {
            hunspell::read(input, self.stems, &mut ladder, notes)?;
        } else {
            list::read(&mut Lines::new(input, MAX_LINE_BYTES), self.header, &mut ladder, notes)?;
        }
        if !self.all_words {
            notes.warnings.extend(ladder.keep_plain_words());
        }
        ladder.finish()
    }
}
