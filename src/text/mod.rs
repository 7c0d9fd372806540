//! Reads the text files that people really have: any line end, encoding mark or separator.

pub(crate) mod chunks;
mod decode;
pub(crate) mod fields;
pub(crate) mod header;
pub(crate) mod lines;
pub(crate) mod number;
pub(crate) mod spell;
pub(crate) mod stream;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use stream::Gathering;

/// `Read::read` alone. A boxed `Read` would link all its other methods into `hopq`.
type Reader = Box<dyn FnMut(&mut [u8]) -> io::Result<usize> + Send>;

/// Something to read, and what messages call it.
pub struct Input {
    pub name: PathBuf,
    reader: Reader,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            return Ok(Self::new("standard input", Gathering::new(io::stdin())));
        }
        let file = File::open(path).map_err(Error::io("read", path))?;
        Ok(Self::new(path, Gathering::new(file)))
    }

    pub fn new(name: impl Into<PathBuf>, mut reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), reader: Box::new(move |buffer| reader.read(buffer)) }
    }
}
