//! Searches a weighted graph, in whole costs.
//!
//! There are two engines, which find the same rows. One runs Dijkstra's search from each root. The
//! other first contracts the graph into a hierarchy, and then sweeps that for many roots at once.

mod contraction;
mod dijkstra;
mod hierarchy;
mod lanes;
mod rows;
#[cfg(all(test, feature = "cli"))]
mod tests;

pub(super) use contraction::Contraction;
pub(super) use dijkstra::{Dijkstra, without_detours};
pub(super) use hierarchy::{Hierarchy, contract};
pub(super) use lanes::LANES;
pub(super) use rows::{RowKind, RowSearch};

pub(crate) use super::plan::each_row;
