//! What can be learnt by reading a table through: its statistics, its proof and its picture.
//!
//! All of it runs in parallel, on rayon's current pool.

#[cfg(feature = "plot")]
mod canvas;
#[cfg(feature = "plot")]
mod matrix;
#[cfg(feature = "plot")]
mod plot;
pub(crate) mod proof;
mod statistics;
pub(crate) mod summary;

#[cfg(feature = "plot")]
pub use plot::Plot;
pub use proof::prove;
pub use statistics::Statistics;
