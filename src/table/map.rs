//! Holds a table's bytes: a mapped file, or memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::{fmt, path::Path, sync::Once};

use memmap2::Mmap;

use crate::error::{Error, Result};
use crate::{memory, message::shown};

/// Bulk queries soon touch every huge page of a table this small, so none is read for nothing.
const READ_WHOLE_BYTES: usize = 256 << 20;

/// Where a [`Table`](crate::Table) keeps its bytes. `'a` is how long they are borrowed for.
pub struct Bytes<'a>(Holder<'a>);

enum Holder<'a> {
    /// With whether it has had the hint of `expect_bulk`.
    Mapped(Mmap, Once),
    Given(Box<dyn AsRef<[u8]> + Send + Sync>),
    Borrowed(&'a [u8]),
}

impl<'a> Bytes<'a> {
    pub(super) fn given(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Holder::Given(Box::new(bytes)))
    }

    pub(super) fn borrowed(bytes: &'a [u8]) -> Self {
        Self(Holder::Borrowed(bytes))
    }

    #[inline]
    pub(super) fn get(&self) -> &[u8] {
        match &self.0 {
            Holder::Mapped(map, _) => map,
            Holder::Given(bytes) => (**bytes).as_ref(),
            Holder::Borrowed(bytes) => bytes,
        }
    }

    /// Hints that what is not yet cached should be read in huge pages, which load and map faster.
    pub(super) fn expect_bulk(&self) {
        if let Holder::Mapped(map, hinted) = &self.0
            && map.len() <= READ_WHOLE_BYTES
        {
            hinted.call_once(|| {
                #[cfg(target_os = "linux")]
                let _ = map.advise(memmap2::Advice::HugePage);
            });
        }
    }
}

impl fmt::Debug for Bytes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bytes").field("len", &self.get().len()).finish()
    }
}

pub(super) fn map(path: &Path) -> Result<Bytes<'static>> {
    let (file, _) = open(path)?;
    // SAFETY: the file must not change while it is mapped. hoptable replaces a table only by
    // renaming a new file over it, which leaves this mapping whole. If another program rewrites
    // the file in place, blocks that are already checked are not checked again, and if it
    // truncates the file, a read raises SIGBUS. `Table::open` tells its callers so.
    let map = unsafe { Mmap::map(&file) }.map_err(Error::io("open", path))?;
    Ok(Bytes(Holder::Mapped(map, Once::new())))
}

pub(super) fn read(path: &Path) -> Result<Bytes<'static>> {
    let ((file, length), mut bytes) = (open(path)?, Vec::new());
    memory::reserve(&mut bytes, usize::try_from(length).unwrap_or(usize::MAX))?;
    file.take(length).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    Ok(Bytes::given(bytes))
}

/// The file and its length.
fn open(path: &Path) -> Result<(File, u64)> {
    // Looked at first, because opening a named pipe would wait for a writer.
    let opened = fs::metadata(path).and_then(|found| match found.is_file() {
        true => Ok((File::open(path)?, found.len())),
        false => Err(io::Error::other("a table must be a regular file, not a folder or a pipe")),
    });
    opened.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::Missing {
            table: shown(path),
            advice: "there is no such table; check the path, or generate it".into(),
        },
        _ => Error::io("open", path)(error),
    })
}
