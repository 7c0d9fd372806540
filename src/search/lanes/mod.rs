//! The lane engine: 512 searches share each pass over the graph, a bit for each.
//!
//! `levels` and `distances` find distances alone. `sweep`, `batch` and `stripes` find a table's
//! cells, which hold predecessors too.

mod batch;
mod bits;
mod clock;
mod distances;
mod levels;
mod memory;
mod pipeline;
mod stripes;
mod sweep;

pub(crate) use bits::LANES;
pub(crate) use distances::{Distances, RUN_WORDS, Run};
pub(crate) use levels::Levels;
pub(super) use stripes::{bytes, search};

#[cfg(all(test, feature = "cli"))]
mod tests;
