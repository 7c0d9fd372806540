//! Reads users' word lists and edge lists into graphs.

pub mod edges;
pub mod words;

#[cfg(all(test, feature = "cli"))]
mod tests;
