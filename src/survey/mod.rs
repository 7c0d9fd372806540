//! What can be learnt by reading a whole table: its proof, its statistics and its picture.

mod canvas;
pub(crate) mod info;
pub(crate) mod plot;
pub(crate) mod proof;
pub(crate) mod summary;
