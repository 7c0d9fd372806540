//! Solves small shortest-path puzzles for every pair of states once, then answers by look-up.
//!
//! A [`Table`] holds the distance and the predecessor of every pair. This one ships with the crate:
//!
//! ```
//! use hoptable::{Label, Table};
//!
//! let table = Table::open("data/primes-4.hop")?;
//! let (source, target) = (table.state(1033)?, table.state(8179)?);
//! assert_eq!(table.distance(source, target)?, Some(6));
//!
//! let before = table.predecessor(source, target)?.expect("there is a path");
//! assert_eq!(table.label(before)?, Label::Number(8779));
//!
//! // Many pairs at once are faster than one call for each.
//! let pairs: Vec<_> = table.states().map(|target| (source, target)).collect();
//! assert_eq!(table.distances(&pairs)?.len(), 1061);
//! # Ok::<(), hoptable::Error>(())
//! ```
//!
//! # Features
//!
//! With `default-features = false` the crate is the reader alone.
//!
//! - `generate`: `Generator` makes the table of a built-in `Puzzle`, or of your own `Graph`.
//! - `cli` (default): `generate`, and the `hoptable` and `hopq` binaries.
//! - `parquet`: `hoptable export --format parquet`.

// Smaller builds leave some internals unused. The full build is the one that finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod error;
mod label;
mod limits;
mod message;
mod simd;
mod table;

pub use error::{Damage, Error};
pub use label::Label;
pub use table::{Route, State, Table};

#[cfg(feature = "generate")]
mod generator;
#[cfg(feature = "generate")]
mod graph;
#[cfg(feature = "generate")]
mod puzzle;
#[cfg(feature = "generate")]
mod search;
#[cfg(feature = "generate")]
mod staged;

#[cfg(feature = "generate")]
pub use {
    generator::{Engine, Generator},
    graph::Graph,
    puzzle::Puzzle,
};

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod query;
#[cfg(feature = "cli")]
mod store;
#[cfg(feature = "cli")]
mod survey;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod testing;
#[cfg(feature = "cli")]
mod text;

/// Runs the README's Rust example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
