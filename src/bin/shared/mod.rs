//! What both binaries use.

pub mod exit;
mod failure;
pub mod place;
pub mod request;
pub mod stdio;

pub use failure::{Failure, Result, flag, shell_word, spelled};
