//! What can be learnt by reading a whole table: its proof, its statistics and its picture.

#[cfg(feature = "plot")]
mod canvas;
#[cfg(feature = "cli")]
pub mod info;
#[cfg(feature = "plot")]
pub mod plot;
pub mod proof;
pub mod summary;
