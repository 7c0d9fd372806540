//! What can be wrong with the bytes of a table.

/// How a file falls short of being a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// It does not start as a table does.
    #[error("this is not a hoptable table, or its first bytes are damaged")]
    NotATable,
    /// It is the stand-in that Git LFS leaves for a file that was not fetched.
    #[error("this is a Git LFS pointer, not the table itself")]
    LfsPointer,
    /// It is shorter than it should be.
    #[error("the table is truncated: it has {found} bytes and needs {expected}")]
    #[non_exhaustive]
    Truncated {
        /// The length that it needs.
        expected: u64,
        /// The length that it has.
        found: u64,
    },
    /// It is longer than it should be.
    #[error("the table has extra bytes at its end: it has {found} and should have {expected}")]
    #[non_exhaustive]
    Extended {
        /// The length that it should have.
        expected: u64,
        /// The length that it has.
        found: u64,
    },
    /// A checksum does not match.
    #[error("the table is damaged: the checksum of its {part} at byte {offset} does not match")]
    #[non_exhaustive]
    Checksum {
        /// The header, the index, the list of checksums or a block of cells.
        part: &'static str,
        /// Where that part starts.
        offset: u64,
    },
    /// Its file was changed in place after it was opened.
    #[error("the table was overwritten while it was open")]
    Overwritten,
    /// Its checksums match, but it breaks a rule of the format.
    #[error("the table is malformed: {0}")]
    Malformed(&'static str),
    /// A cell is not what a search of the table's own moves finds.
    #[error(
        "the table is false: the {field} in row {row}, column {column} does not follow from its moves"
    )]
    #[non_exhaustive]
    FalseCell {
        /// The distance, the predecessor or the first move.
        field: &'static str,
        /// The row, from 0. In a whole table it is the source's index, or with weights the target's.
        row: u32,
        /// The index of the pair's other state.
        column: u32,
    },
}

impl Damage {
    pub(super) fn way_out(&self) -> &'static str {
        match self {
            Self::NotATable => "name a .hop file",
            Self::LfsPointer => "fetch it with `git lfs pull`",
            Self::Overwritten => "open it again, and replace a table only by renaming",
            _ => "copy it again, or generate it again",
        }
    }
}
