//! What both binaries use.

pub mod exit;
mod failure;
pub mod request;
pub mod stdio;

pub use failure::{Failure, Result};
