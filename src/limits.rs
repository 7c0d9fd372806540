//! The size limits of tables and graphs. `docs/limits.md` states them all for users.

/// States in a graph or a partial table.
pub(crate) const MAX_STATES: usize = 1 << 24;
/// States in a whole table. At one byte a pair, a table this large takes 68.7 GB.
pub const MAX_WHOLE_STATES: usize = 1 << 18;
/// Moves in a graph or a partial table, all states together.
pub(crate) const MAX_MOVES: usize = 1 << 28;
/// Moves in a whole table.
pub const MAX_WHOLE_MOVES: usize = 1 << 26;
/// Distinct move names.
pub(crate) const MAX_NAMES: usize = 1 << 18;
/// Bytes in a text label or a move name.
pub const MAX_LABEL_BYTES: usize = 1024;
/// Bytes in all the text labels together.
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 31;
/// Bytes in the name of a puzzle.
pub(crate) const MAX_PUZZLE_NAME_BYTES: usize = 128;
/// Decimals in a weight.
pub(crate) const MAX_DECIMALS: u32 = 18;
/// A weighted distance, in units of its last decimal. A float holds every number up to this.
pub(crate) const MAX_DISTANCE_UNITS: u64 = (1 << 53) - 1;
/// Letters in a word. Finding a word's neighbours takes time quadratic in its length.
pub(crate) const MAX_WORD_LETTERS: usize = 128;
/// Bytes in a line of input, without its line end.
pub(crate) const MAX_LINE_BYTES: usize = 64 << 10;
/// Bytes in a line of an adjacency list, a matrix, METIS or Pajek, where a hub has all its targets.
pub(crate) const MAX_ADJACENCY_LINE_BYTES: usize = 4 << 20;
/// Levels of elements or lists in XML, GML and JSON.
pub(crate) const MAX_NESTING: usize = 128;
/// Bytes in one tag, text or value of XML, GML or JSON. Drawings and shapes can be long.
pub(crate) const MAX_TOKEN_BYTES: usize = 16 << 20;
/// Distinct attributes that a file declares, or that its edges have.
pub(crate) const MAX_ATTRIBUTES: usize = 4096;
/// Lines from the first title row to the header.
pub(crate) const MAX_TITLE_LINES: usize = 100;
/// Bytes in a built-in table that is generated without being asked for.
pub(crate) const MAX_UNASKED_BYTES: u64 = 1_000_000_000;
/// Threads that may be asked for.
pub const MAX_THREADS: usize = 1024;
/// Cases in one judge input.
pub(crate) const MAX_CASES: u64 = 1_000_000_000;
/// Cases chosen by distance, which are held in memory.
pub(crate) const MAX_CHOSEN_CASES: u64 = 10_000_000;
