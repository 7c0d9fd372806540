//! What can be learnt by reading a table through: its facts, its deep check and its picture.
//!
//! All of it runs in parallel, on rayon's current pool.

mod deep_check;
mod facts;
#[cfg(feature = "plot")]
mod image;
#[cfg(feature = "plot")]
mod plot;
mod statistics;
#[cfg(all(test, feature = "cli"))]
mod tests;

pub use deep_check::prove;
pub use facts::Facts;
#[cfg(feature = "plot")]
pub use plot::Plot;
pub use statistics::Statistics;
