//! Maps a table file into memory.

use std::{fs, io, path::Path};

use memmap2::Mmap;

pub(super) fn map(path: &Path) -> io::Result<Mmap> {
    // Checked first, because opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("a table must be a regular file, not a folder or a pipe"));
    }
    let file = fs::File::open(path)?;
    // SAFETY: the file must not change while it is mapped. hoptable replaces a table only by
    // renaming a new file over it, which leaves this mapping whole. If another program rewrites
    // the file in place, blocks that are already checked are not checked again, and if it
    // truncates the file, a read raises SIGBUS. `Table::open` tells its callers so.
    unsafe { Mmap::map(&file) }
}
