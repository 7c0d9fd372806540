//! Reads the text files that people really have: any line end, encoding mark or separator.

pub(crate) mod chunks;
mod decode;
pub(crate) mod fields;
pub(crate) mod header;
pub(crate) mod lines;
pub(crate) mod number;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Something to read, and what messages call it.
pub(crate) struct Input {
    pub name: PathBuf,
    pub reader: Box<dyn Read + Send>,
}

impl Input {
    /// `-` is standard input.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            widen_pipe(io::stdin());
            return Ok(Self::new("standard input", io::stdin()));
        }
        let file = File::open(path).map_err(Error::io("read", path))?;
        widen_pipe(&file);
        Ok(Self::new(path, file))
    }

    pub(crate) fn new(name: impl Into<PathBuf>, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), reader: Box::new(reader) }
    }
}

/// Lets a pipe hold several chunks, so that its two ends seldom wait for each other. On anything
/// but a pipe, or past the user's allowance, it fails and nothing changes.
#[cfg(target_os = "linux")]
pub(crate) fn widen_pipe(pipe: impl std::os::fd::AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn widen_pipe<T>(_: T) {}
