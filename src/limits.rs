//! Every size limit. `docs/limits.md` states them for users.

/// States in a table. At one byte a pair, a table this large takes 68.7 GB.
pub(crate) const MAX_STATES: usize = 1 << 18;
/// Moves in a table, all states together.
pub(crate) const MAX_MOVES: usize = 1 << 26;
/// Distinct move names in a table.
pub(crate) const MAX_NAMES: usize = 1 << 18;
/// Bytes in a text label or a move name.
pub(crate) const MAX_LABEL_BYTES: usize = 1024;
/// Letters in a word. Finding a word's neighbours takes time quadratic in its length.
pub(crate) const MAX_WORD_LETTERS: usize = 128;
/// Bytes in a line of input, without its line end.
pub(crate) const MAX_LINE_BYTES: usize = 64 << 10;
/// Lines from the first title row to the header.
pub(crate) const MAX_TITLE_LINES: usize = 100;
/// Bytes in a table that `solve` generates without being asked.
pub(crate) const MAX_UNASKED_BYTES: u64 = 1_000_000_000;
/// Threads that may be asked for.
pub(crate) const MAX_THREADS: usize = 1024;
/// Cases in one judge input.
pub(crate) const MAX_CASES: u64 = 1_000_000_000;
/// Cases chosen by distance, which are held in memory.
pub(crate) const MAX_CHOSEN_CASES: u64 = 10_000_000;
