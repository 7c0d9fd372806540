//! Turns a graph into a table, in a file that appears whole or in memory.

mod generator;
pub(crate) mod output;
mod plan;
pub(crate) mod write;

pub use generator::{Engine, Generator};
pub use output::OutputFile;
pub use plan::Estimate;
#[cfg(test)]
pub(crate) use plan::Plan;
