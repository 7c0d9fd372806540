//! Searches a graph: for distances alone, or for the cells of a table.
//!
//! A [`DistanceMatrix`] gives distances with no table, and a [`Solver`] gives paths too.

mod cells;
mod counts;
pub(crate) mod hubs;
mod lanes;
mod matrix;
mod plan;
mod searcher;
mod solver;
mod tiles;
mod trial;
pub(crate) mod weighted;

pub(crate) use counts::DistanceCounts;
pub use matrix::{Distance, DistanceMatrix};
pub(crate) use plan::{Method, Plan, Purpose};
pub use solver::Solver;
pub(crate) use tiles::Tile;
pub use trial::farthest_at_most;
pub(crate) use trial::farthest_between;

#[cfg(all(test, feature = "cli"))]
mod tests;
