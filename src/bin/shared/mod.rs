//! What both binaries use.

pub mod exit;
mod failure;
pub mod request;

pub use failure::{Failure, Result};
