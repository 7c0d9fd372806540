//! The lane engine: 512 searches share each pass over the graph, a bit for each.
//!
//! `levels` is the search, and `distances` keeps what it finds. `slots` and `cell_planes` add the
//! moves that a table holds: `stripes` writes those of a whole table, and `rows` of one of targets.

mod bits;
mod cell_planes;
mod distances;
mod levels;
mod rows;
mod slots;
mod stripes;

pub(crate) use bits::LANES;
pub(crate) use distances::DistancePlanes;
pub(crate) use levels::Levels;
pub(super) use rows::{RowPieces, find_rows, rows_bytes};
pub(super) use stripes::{find_stripes, stripes_bytes};

#[cfg(all(test, feature = "cli"))]
mod tests;
