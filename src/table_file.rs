//! The bytes of a table, mapped from a file or held in memory, and what guards them: checksums
//! that are checked block by block, and the check that the file has not been overwritten.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use memmap2::Mmap;

use crate::error::{Damage, Error, Result};
use crate::format::header::HEADER_BYTES;
use crate::format::index::require;
use crate::format::layout::BLOCK_BYTES;
use crate::{memory, message::shown};

/// Bulk queries soon touch every huge page of a table this small, so none is read for nothing.
const READ_WHOLE_BYTES: usize = 256 << 20;

pub(crate) struct TableFile {
    /// What errors call the table.
    pub name: String,
    holder: Holder,
}

enum Holder {
    Mapped {
        map: Mmap,
        file: File,
        /// As it was at opening. It has checksums of the rest, so no other table has the same.
        header: Vec<u8>,
        hinted: Once,
    },
    Given(Box<dyn AsRef<[u8]> + Send + Sync>),
}

impl TableFile {
    pub(crate) fn map(path: &Path) -> Result<Self> {
        let (file, _) = open(path)?;
        // SAFETY: the file must not change while it is read. hoptable replaces a table only by
        // renaming a new file over it, which leaves this mapping whole. Another program may write
        // in place, so every call and every chunk of queries is bracketed by `check_length` and
        // `check_header`. One that truncates the file between those two raises SIGBUS, which the
        // binaries turn into status 1.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }.map_err(Error::io("open", path))?;
        let header = map[..map.len().min(HEADER_BYTES)].to_vec();
        let holder = Holder::Mapped { map, file, header, hinted: Once::new() };
        Ok(Self { name: shown(path), holder })
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let ((file, length), mut bytes) = (open(path)?, Vec::new());
        memory::reserve(&mut bytes, usize::try_from(length).unwrap_or(usize::MAX))?;
        file.take(length).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
        Ok(Self { name: shown(path), ..Self::given(bytes) })
    }

    pub(crate) fn given(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { name: "table in memory".into(), holder: Holder::Given(Box::new(bytes)) }
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.holder {
            Holder::Mapped { map, .. } => map,
            Holder::Given(bytes) => (**bytes).as_ref(),
        }
    }

    /// For `map_err`: says which table has the damage.
    pub(crate) fn damaged(&self) -> impl Fn(Damage) -> Error {
        |damage| Error::Damaged { table: self.name.clone(), damage }
    }

    /// Fails if the file has been cut short, so that reading it would raise SIGBUS.
    pub(crate) fn check_length(&self) -> Result<()> {
        let Holder::Mapped { map, file, .. } = &self.holder else { return Ok(()) };
        // Seeking takes half as long as asking for the metadata.
        match { file }.seek(SeekFrom::End(0)) {
            Ok(length) if length == map.len() as u64 => Ok(()),
            _ => Err(self.damaged()(Damage::Overwritten)),
        }
    }

    /// Fails if the file has been overwritten, which any program does from its start.
    pub(crate) fn check_header(&self) -> Result<()> {
        match &self.holder {
            // The compiler must not take these bytes for constant.
            Holder::Mapped { map, header, .. }
                if !std::hint::black_box(map).starts_with(header) =>
            {
                Err(self.damaged()(Damage::Overwritten))
            }
            _ => Ok(()),
        }
    }

    /// Hints that what is not yet cached should be read in huge pages, which load and map faster.
    pub(crate) fn expect_bulk(&self) {
        if let Holder::Mapped { map, hinted, .. } = &self.holder
            && map.len() <= READ_WHOLE_BYTES
        {
            hinted.call_once(|| {
                #[cfg(target_os = "linux")]
                let _ = map.advise(memmap2::Advice::HugePage);
            });
        }
    }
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

/// A bit for each block that has matched its checksum. Threads need no ordering: at worst two
/// check the same block.
pub(crate) struct CheckedBlocks {
    bits: Box<[AtomicU32]>,
    /// The words of `bits` that still have a bit to set.
    unfinished: AtomicUsize,
}

impl CheckedBlocks {
    pub(crate) fn new(blocks: usize) -> Self {
        let words = blocks.div_ceil(32);
        let spare = |word: usize| u32::MAX.unbounded_shl((blocks - 32 * word).min(32) as u32);
        Self { bits: (0..words).map(|word| spare(word).into()).collect(), unfinished: words.into() }
    }

    pub(crate) fn has_all(&self) -> bool {
        self.unfinished.load(Relaxed) == 0
    }

    #[inline(always)]
    pub(crate) fn has(&self, block: usize) -> bool {
        self.bits[block / 32].load(Relaxed) >> (block % 32) & 1 == 1
    }

    /// Says whether `bytes`, which are block number `block`, match its checksum.
    #[cold]
    pub(crate) fn check(&self, block: usize, bytes: &[u8], checksums: &[[u8; 4]]) -> bool {
        let (sound, bit) =
            (crc32fast::hash(bytes).to_le_bytes() == checksums[block], 1 << (block % 32));
        if sound && self.bits[block / 32].fetch_or(bit, Relaxed) == !bit {
            self.unfinished.fetch_sub(1, Relaxed);
        }
        sound
    }
}

/// A part of a file that has a checksum for each block, which is checked when it is first read.
pub(crate) struct CheckedPart {
    name: &'static str,
    part: Range<usize>,
    checksums: Range<usize>,
    checked: CheckedBlocks,
}

impl CheckedPart {
    pub(crate) fn new(name: &'static str, part: Range<usize>, checksums: Range<usize>) -> Self {
        Self { name, part, checked: CheckedBlocks::new(checksums.len() / 4), checksums }
    }

    /// Checks the blocks that `bytes`, which are within this part of `file`, lie in.
    #[inline(always)]
    pub(crate) fn check(&self, file: &[u8], bytes: &[u8]) -> Result<(), Damage> {
        let start = bytes.as_ptr().addr() - file.as_ptr().addr() - self.part.start;
        let mut blocks = start / BLOCK_BYTES..(start + bytes.len()).div_ceil(BLOCK_BYTES);
        blocks.try_for_each(|block| {
            if self.checked.has(block) { Ok(()) } else { self.check_block(file, block) }
        })
    }

    #[cold]
    fn check_block(&self, file: &[u8], block: usize) -> Result<(), Damage> {
        let start = self.part.start + block * BLOCK_BYTES;
        let bytes = &file[start..self.part.end.min(start + BLOCK_BYTES)];
        let is_sound = self.checked.check(block, bytes, file[self.checksums.clone()].as_chunks().0);
        require(is_sound, Damage::Checksum { part: self.name, offset: start as u64 })
    }
}
