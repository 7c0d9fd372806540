//! What can be wrong with edge lists and word lists.

use super::Foreign;
use crate::limits::MAX_WORD_LETTERS;
use crate::message::{counted, quoted};

/// Why a file cannot be read as a graph.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The file has a format that is not read.
    #[error("{file} is {format}, which is not read; {}", format.way_out())]
    #[non_exhaustive]
    Foreign {
        /// The file's name.
        file: String,
        /// Its format.
        format: Foreign,
    },
    /// Columns or an adjacency list were asked of a file that declares its format.
    #[error("{file} is {format}, which has a layout of its own")]
    #[non_exhaustive]
    OwnLayout {
        /// The file's name.
        file: String,
        /// Its format, in words.
        format: String,
    },
    /// The file has no edge and declares no state.
    #[error("{file} has no edges; give `source target` on each line")]
    #[non_exhaustive]
    NoEdges {
        /// The file's name.
        file: String,
    },
    /// A line breaks the rules of its format.
    #[error("{} is not {expected}", quoted(line))]
    #[non_exhaustive]
    BadLine {
        /// The line.
        line: Vec<u8>,
        /// What the format has there.
        expected: &'static str,
    },
    /// A Matrix Market file lists every cell, and not coordinates.
    #[error("this is a dense Matrix Market array, which is not read; save it as a sparse matrix")]
    DenseMatrix,
    /// A matrix's rows and columns cannot be the same states.
    #[error("the matrix has {rows} rows and {columns} columns, but a graph's is square")]
    #[non_exhaustive]
    NotSquare {
        /// Its rows.
        rows: u64,
        /// Its columns.
        columns: u64,
    },
    /// An entry is outside its matrix.
    #[error("the index {index} is not from 1 to {size}, as the size line has it")]
    #[non_exhaustive]
    OutOfRange {
        /// Its row or column.
        index: u64,
        /// The declared size.
        size: u64,
    },
    /// A Matrix Market file has more or fewer entries than it declares.
    #[error(
        "{file} declares {declared} entries and has {found}; fetch it again, or mend its size line"
    )]
    #[non_exhaustive]
    EntryCount {
        /// The file's name.
        file: String,
        /// The entries that it declares.
        declared: u64,
        /// The entries that it has.
        found: u64,
    },
    /// A dynamic KONECT network takes an edge away.
    #[error(
        "this line takes an edge away, and a table is of one graph; list the edges of one moment"
    )]
    RemovedEdge,
    /// An edge has a weight other than 1.
    #[error(
        "{} is a weight other than 1, and a table counts moves, so its paths would not \
         be the lightest",
        quoted(text)
    )]
    #[non_exhaustive]
    Weight {
        /// The weight.
        text: String,
    },
    /// A row has more than two ends and a weight, and no header says what.
    #[error("{} has {fields} fields, and no header says what they are", quoted(line))]
    #[non_exhaustive]
    UnnamedColumns {
        /// The line.
        line: Vec<u8>,
        /// The number of its fields.
        fields: usize,
        /// Whether all after the first two could be weights.
        could_be_weights: bool,
    },
    /// A header does not make the source and the target plain.
    #[error(
        "the header does not say which columns are the source and the target; {}",
        super::text::known(header)
    )]
    #[non_exhaustive]
    UnclearColumns {
        /// Its names.
        header: Vec<String>,
    },
    /// What would be ignored as weights looks like the targets of an adjacency list.
    #[error("the numbers after the first two look like more targets, and not like weights")]
    LikeAdjacency,
    /// A row looks like a header, but one above it looks like an edge.
    #[error(
        "this looks like a header, but line {edge} looks like an edge; start each title with `#`"
    )]
    #[non_exhaustive]
    HeaderBelowEdge {
        /// The line above.
        edge: u64,
    },
    /// The first row looks like a header, but one of its names is a label.
    #[error("this line reads as a header, but {} is also a label", quoted(name))]
    #[non_exhaustive]
    HeaderIsLabel {
        /// The name.
        name: String,
    },
    /// The header comes again among the rows.
    #[error("the header is repeated here; remove this line")]
    RepeatedHeader,
    /// A row has both blanks and another separator.
    #[error(
        "{} mixes separators; use one kind, and quote any label that has another in it",
        quoted(line)
    )]
    #[non_exhaustive]
    MixedSeparators {
        /// The line.
        line: Vec<u8>,
    },
    /// A row has no name in the column of moves.
    #[error("{} has no move name; name every move, or remove the column", quoted(line))]
    #[non_exhaustive]
    NoMoveName {
        /// The line.
        line: Vec<u8>,
    },
    /// A row's `Type` is no direction, though others' are.
    #[error("the type {} is neither `Directed` nor `Undirected`; correct it", quoted(text))]
    #[non_exhaustive]
    UnknownDirection {
        /// The field.
        text: String,
    },
    /// A label is a spreadsheet's error, such as `#N/A`.
    #[error("{} is a spreadsheet's error, not a label; mend that cell", quoted(text))]
    #[non_exhaustive]
    SpreadsheetError {
        /// The field.
        text: String,
    },
    /// A label among numbers is `NA` or the like.
    #[error("{} among numbers is a missing value; remove its rows", quoted(text))]
    #[non_exhaustive]
    MissingValue {
        /// The field.
        text: String,
    },
    /// Labels were said to be numbers, and one is not.
    #[error("{} is not a whole number from 0 to 2^64 - 1; correct it", quoted(text))]
    #[non_exhaustive]
    NotANumber {
        /// The field.
        text: String,
    },
    /// Two labels spell one number.
    #[error("{} and {} are the same number", quoted(label), quoted(other))]
    #[non_exhaustive]
    SameNumber {
        /// The later one.
        label: String,
        /// The earlier one.
        other: String,
    },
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
