//! What both binaries use.

pub mod exit;
pub mod place;
pub mod request;
pub mod stdio;

pub use exit::{Failure, Result, flag, spelled};
