//! Turns a graph into a table, in a file that appears whole or in memory.

mod generator;
pub(crate) mod output;
pub mod staged;
pub(crate) mod write;

pub(crate) use generator::Plan;
pub use generator::{Engine, Generator};
pub use output::OutputFile;
