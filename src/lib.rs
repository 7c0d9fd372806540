//! Solves small shortest-path puzzles for every pair of states once, then answers by look-up.
//!
//! A [`Table`] holds the distance and a shortest path of every pair, and [`Pathfinder`] has its
//! look-ups. This one ships with the crate:
//!
//! ```
//! use hoptable::Table;
//!
//! let table = Table::open("data/primes-4.hop")?;
//! let (source, target) = (table.state(1033)?, table.state(8179)?);
//! assert_eq!(table.distance(source, target)?, Some(6));
//!
//! let path = table.path(source, target)?.expect("there is a path");
//! assert_eq!(table.label(path[1])?, "1733");
//!
//! // Many pairs at once are faster than one call for each.
//! let pairs: Vec<_> = table.states().map(|target| (source, target)).collect();
//! assert_eq!(table.distances(&pairs)?.len(), 1061);
//! # Ok::<(), hoptable::Error>(())
//! ```
//!
//! # Features
//!
//! With `default-features = false` the crate is the reader alone. The binaries use nothing that is
//! not documented here.
//!
//! | feature | adds |
//! | --- | --- |
//! | `generate` | `Graph`, `Puzzle`, `graph`, `search`, `generate`, `store`, and definitions in `permutation` |
//! | `import` | `import`: word lists and edge lists, from any reader |
//! | `query` | `query`: a stream of queries in, answers out |
//! | `export` | `export`: NumPy and CSV |
//! | `survey` | `survey`: statistics and the deep check |
//! | `plot` | the heat map in `survey` |
//! | `judge` | `judge`: checking answers, validating inputs and making cases |
//! | `cli` (default) | all of those, and the `hoptable` and `hopq` binaries |
//! | `parquet` | `cli`, and exports to Parquet |

// Smaller builds leave some internals unused. The full build is the one that finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod adjacency;
pub mod error;
mod format;
mod label;
pub mod limits;
mod memory;
pub mod message;
mod parallel;
mod pathfinder;
pub mod permutation;
mod progress;
mod route;
#[allow(unsafe_code)]
mod simd;
mod table;
mod table_file;
mod weight;

pub use error::{Damage, Error, Problem};
pub use format::Coverage;
pub use label::{Label, State};
pub use pathfinder::{Pathfinder, Step};
pub use progress::Progress;
pub use route::{Count, NO_PATH, Route};
pub use table::Table;
pub use weight::Weight;

#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "generate")]
pub mod generate;
#[cfg(feature = "generate")]
pub mod graph;
#[cfg(feature = "import")]
pub mod import;
#[cfg(feature = "judge")]
pub mod judge;
#[cfg(feature = "text")]
pub mod list;
#[cfg(feature = "generate")]
mod output;
#[cfg(feature = "generate")]
mod puzzle;
#[cfg(feature = "query")]
pub mod query;
#[cfg(feature = "generate")]
pub mod search;
#[cfg(feature = "generate")]
pub mod store;
#[cfg(feature = "survey")]
pub mod survey;
#[cfg(feature = "text")]
pub mod text;

#[cfg(feature = "generate")]
pub use {
    generate::{Engine, Generator},
    graph::Graph,
    puzzle::Puzzle,
};

#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod testing;

/// Runs the README's Rust example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// Runs the examples of the page on Rust.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/rust.md")]
struct RustPage;
