//! Reads the text files that people really have: gzipped or not, and with any line end, encoding or
//! separator.

pub(crate) mod chunks;
pub(crate) mod columns;
#[cfg(any(feature = "export", feature = "query"))]
pub(crate) mod decimal;
pub(crate) mod fields;
pub(crate) mod header;
mod input;
pub(crate) mod lines;
pub(crate) mod networkx;
pub(crate) mod number;
pub(crate) mod record;
pub(crate) mod spell;
mod stream;
#[cfg(all(test, feature = "cli"))]
mod tests;
pub(crate) mod top;
pub(crate) mod value;

pub use columns::{Column, ColumnChoice};
pub use input::{Encoding, Input};
