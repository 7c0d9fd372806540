//! Cuts a stream into chunks of whole records, in bounded memory.

use std::io::{self, ErrorKind};
use std::path::Path;

use memchr::{memchr2, memrchr2};

use super::Input;
use super::input::FIRST_READ;
pub(crate) use super::input::read_failed;
use super::record::Multiline;
use crate::error::Error;

/// Reads grow to a size that makes taking turns cheap and still fits the L2 cache.
const LARGEST_READ: usize = 256 << 10;

/// Bytes left unused at the front of a chunk's buffer. AMD's Zen 3 copies four times slower to an
/// address 1 to 31 bytes past its source's place in a page, and large allocations start just there.
const LEAD: usize = 1024;

/// Whole records, each with its line end.
#[derive(Default)]
pub(crate) struct Chunk {
    /// Longer than the lead and `len`, so that reading need not clear it first.
    buffer: Vec<u8>,
    len: usize,
}

impl Chunk {
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        self.buffer.get(LEAD..LEAD + self.len).unwrap_or_default()
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// The next `count` bytes after the end.
    fn room(&mut self, count: usize) -> &mut [u8] {
        if self.buffer.len() < LEAD + self.len + count {
            // Unlike resizing, a fresh allocation leaves its pages untouched until they are used.
            let mut larger = vec![0; LEAD + (self.len + count).next_power_of_two()];
            larger[LEAD..][..self.len].copy_from_slice(self.bytes());
            self.buffer = larger;
        }
        &mut self.buffer[LEAD + self.len..][..count]
    }

    pub(crate) fn extend(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }
}

/// What to drop from the start of the next read.
#[derive(Clone, Copy, PartialEq)]
enum Skip {
    Nothing,
    /// The second half of a CRLF.
    LineFeed,
    RestOfLine,
}

pub(crate) struct Chunker<'a> {
    input: Input<'a>,
    max_line: usize,
    multiline: Option<Multiline>,
    /// What is read and not yet given.
    held: Chunk,
    /// How much of that is known to end no record, if a read failed or would have waited.
    searched: Option<usize>,
    skip: Skip,
    total: usize,
    ended: bool,
}

impl<'a> Chunker<'a> {
    pub(super) fn new(input: Input<'a>, max_line: usize) -> Self {
        Self {
            input,
            max_line,
            multiline: None,
            held: Chunk::default(),
            searched: None,
            skip: Skip::Nothing,
            total: 0,
            ended: false,
        }
    }

    pub(super) fn max_line(&self) -> usize {
        self.max_line
    }

    /// What to give `take_record` for these chunks.
    pub(crate) fn multiline(&self) -> Option<&Multiline> {
        self.multiline.as_ref()
    }

    /// Takes back some whole `lines` and then the `unused` end of the last chunk, and cuts by
    /// `multiline` from there on.
    pub(super) fn recut(&mut self, lines: &[u8], unused: &[u8], multiline: Option<Multiline>) {
        if self.skip == Skip::LineFeed && !unused.is_empty() {
            self.skip = Skip::Nothing;
        }
        let later = std::mem::take(&mut self.held);
        self.held.extend(lines);
        self.held.extend(unused);
        // The LF of a CRLF between chunks was dropped, and must not be taken from a blank line.
        if unused.ends_with(b"\r") && later.bytes().starts_with(b"\n") {
            self.held.extend(b"\n");
        }
        self.held.extend(later.bytes());
        (self.multiline, self.searched) = (multiline, None);
    }

    /// Fills `chunk` with the records that are ready, waiting only if there are none. It is left
    /// empty at the end of the input. It gives `WouldBlock` at a pause, and also where much input
    /// has given nothing, so no call reads without end. Nothing is then lost: call again.
    ///
    /// A line is given as soon as it is known to be over the limit, cut short but still over it.
    pub(crate) fn next(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        // A swap keeps a long line that comes in many pieces from being copied for each.
        if self.searched.is_some() {
            std::mem::swap(chunk, &mut self.held);
        } else {
            chunk.len = 0;
            chunk.extend(self.held.bytes());
        }
        self.held.len = 0;
        let mut searched = self.searched.take().unwrap_or(0);
        while !self.ended {
            if self.cut(chunk, searched) {
                return Ok(());
            }
            if chunk.len > self.max_line {
                self.skip = Skip::RestOfLine;
                break;
            }
            searched = chunk.len;
            match self.read(chunk.room(self.read_size())) {
                Ok(count) => chunk.len += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    std::mem::swap(chunk, &mut self.held);
                    self.searched = Some(searched);
                    return Err(error);
                }
            }
        }
        if chunk.bytes().last().is_some_and(|last| !b"\n\r".contains(last)) {
            chunk.extend(b"\n");
        }
        Ok(())
    }

    /// As `next` on the input `name`, but it waits through a pause.
    pub(crate) fn wait(&mut self, chunk: &mut Chunk, name: &Path) -> Result<(), Error> {
        loop {
            match self.next(chunk) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome.map_err(read_failed(name)),
            }
        }
    }

    /// Ends `chunk` after its last whole record, if it has one, and holds the rest.
    fn cut(&mut self, chunk: &mut Chunk, searched: usize) -> bool {
        let bytes = chunk.bytes();
        // At the limit, a quote that is still open lets its lines go.
        let from = if bytes.len() > self.max_line { 0 } else { searched };
        let Some(last) = memrchr2(b'\n', b'\r', &bytes[from..]) else { return false };
        let end = from + last + 1;
        let end = self.multiline.map_or(end, |multiline| multiline.whole(bytes, end));
        if end == 0 {
            return false;
        }
        if end == bytes.len() && bytes.ends_with(b"\r") && self.skip == Skip::Nothing {
            self.skip = Skip::LineFeed;
        }
        self.held.extend(&bytes[end..]);
        chunk.len = end;
        true
    }

    /// Small at first. An input that outlasts that is likely to be much longer, so reads grow fast.
    fn read_size(&self) -> usize {
        let steady =
            if self.total < LARGEST_READ { FIRST_READ } else { self.total.saturating_mul(8) };
        steady.min(LARGEST_READ)
    }

    /// Reads once, and says how many bytes of `buffer` are to be kept.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read_text(buffer)?;
        self.total = self.total.saturating_add(count);
        self.ended = count == 0;
        let mut start = 0;
        if self.skip == Skip::RestOfLine {
            // The line may never end, and the caller must get to report it.
            let Some(end) = memchr2(b'\n', b'\r', &buffer[..count]) else {
                return if self.ended { Ok(0) } else { Err(ErrorKind::WouldBlock.into()) };
            };
            self.skip = if buffer[end] == b'\r' { Skip::LineFeed } else { Skip::Nothing };
            start = end + 1;
        }
        if self.skip == Skip::LineFeed && start < count {
            self.skip = Skip::Nothing;
            start += usize::from(buffer[start] == b'\n');
        }
        if start > 0 {
            buffer.copy_within(start..count, 0);
        }
        Ok(count - start)
    }
}
