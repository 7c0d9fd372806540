//! Stop-gap: the old names of what `output` has.
#![allow(missing_docs)]

use std::path::Path;

use super::OutputFile;
pub(crate) use super::output::{Staged, wait_for_writers};
use crate::error::Result;

pub fn check_destination(destination: &Path, replace: bool) -> Result<()> {
    OutputFile::check(destination, replace)
}

pub fn check_distinct(input: &Path, destination: &Path) -> Result<()> {
    OutputFile::check_distinct(destination, input)
}

pub fn sweep(destination: &Path) {
    OutputFile::sweep(destination);
}
