//! Holds a table's bytes: a mapped file, or the caller's memory.

use std::{fs, io, path::Path, sync::Once};

use memmap2::Mmap;

/// Bulk queries soon touch every huge page of a table this small, so none is read for nothing.
const READ_WHOLE_BYTES: usize = 256 << 20;

pub(super) enum Bytes {
    /// With whether it has had the hint of `expect_bulk`.
    Mapped(Mmap, Once),
    Given(Box<dyn AsRef<[u8]> + Send + Sync>),
}

impl Bytes {
    #[inline]
    pub(super) fn get(&self) -> &[u8] {
        match self {
            Self::Mapped(map, _) => map,
            Self::Given(bytes) => (**bytes).as_ref(),
        }
    }

    /// Hints that what is not yet cached should be read in huge pages, which load and map faster.
    pub(super) fn expect_bulk(&self) {
        if let Self::Mapped(map, hinted) = self
            && map.len() <= READ_WHOLE_BYTES
        {
            hinted.call_once(|| {
                #[cfg(target_os = "linux")]
                let _ = map.advise(memmap2::Advice::HugePage);
            });
        }
    }
}

pub(super) fn map(path: &Path) -> io::Result<Bytes> {
    // Checked first, because opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("a table must be a regular file, not a folder or a pipe"));
    }
    let file = fs::File::open(path)?;
    // SAFETY: the file must not change while it is mapped. hoptable replaces a table only by
    // renaming a new file over it, which leaves this mapping whole. If another program rewrites
    // the file in place, blocks that are already checked are not checked again, and if it
    // truncates the file, a read raises SIGBUS. `Table::open` tells its callers so.
    unsafe { Mmap::map(&file) }.map(|map| Bytes::Mapped(map, Once::new()))
}
