//! What can be wrong with edge lists and word lists.

use crate::limits::MAX_WORD_LETTERS;
use crate::message::{counted, quoted};

/// Why a file cannot be read as a graph.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A word list has no word.
    #[error("{file} has no words; give a list with one word on each line")]
    #[non_exhaustive]
    NoWords {
        /// The file's name.
        file: String,
    },
    /// A word list has no word of the length that is wanted.
    #[error("{file} has no word of {}; its words have from {least} to {most}", counted(*length as u64, "letter"))]
    #[non_exhaustive]
    NoSuchLength {
        /// The file's name.
        file: String,
        /// The number of letters that is wanted.
        length: usize,
        /// The letters of the shortest word.
        least: usize,
        /// The letters of the longest word.
        most: usize,
    },
    /// A line has more than a word and its counts.
    #[error("{} is more than one word; put one on each line", quoted(text))]
    #[non_exhaustive]
    SeveralWords {
        /// The words.
        text: String,
    },
    /// A text is empty, has a control character, or is a spreadsheet's error.
    #[error("{} is not a word; remove it", quoted(text))]
    #[non_exhaustive]
    NotAWord {
        /// The text.
        text: String,
    },
    /// A word is past [`MAX_WORD_LETTERS`].
    #[error("{} has more letters than the limit of {MAX_WORD_LETTERS}; remove it", quoted(word))]
    #[non_exhaustive]
    LongWord {
        /// The word.
        word: String,
    },
}
