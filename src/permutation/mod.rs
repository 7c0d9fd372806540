//! Permutation puzzles: pieces that moves rearrange and twist, such as a cube's.
//!
//! Their tables store no states and no moves, only each state's distance to solved.
//!
//! ```
//! # #[cfg(feature = "generate")] {
//! use hoptable::permutation::Definition;
//! use hoptable::{Progress, Table};
//!
//! let puzzle = Definition::parse("A := (1,5,4,3,2); B := (1,3,2);")?.puzzle()?;
//! assert_eq!(puzzle.histogram(&Progress::default())?, [1, 6, 14, 16, 14, 8, 1]);
//!
//! let table = Table::from_bytes(puzzle.build(&Progress::default())?)?;
//! let moves = table.moves(table.state("A B A2 B'")?, table.state("solved")?)?;
//! assert_eq!(moves.unwrap(), ["B'", "A"]);
//! # }
//! # Ok::<(), hoptable::Error>(())
//! ```

// Reading a table.
mod bulk;
mod format;
mod index;
mod position;
mod scramble;
mod table;
mod transitions;

// Making one.
#[cfg(feature = "generate")]
mod definition;
#[cfg(feature = "generate")]
mod group;
#[cfg(feature = "generate")]
mod levels;
#[cfg(feature = "generate")]
mod orbit;
#[cfg(feature = "generate")]
mod puzzle;
#[cfg(feature = "generate")]
mod read;
#[cfg(feature = "generate")]
mod resolve;
#[cfg(feature = "generate")]
mod search;
#[cfg(all(test, feature = "cli"))]
mod tests;

#[cfg(feature = "generate")]
pub use {
    definition::{Definition, Metric},
    puzzle::{PermutationPuzzle, PuzzleEstimate},
};
pub(crate) use {format::VERSION, table::PuzzleTable};
