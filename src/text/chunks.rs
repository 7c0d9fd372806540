//! Cuts a stream into chunks of whole lines, in bounded memory.

use std::io;

use memchr::{memchr2, memrchr2};

use super::Input;
use super::decode::Decoder;

/// Reads start small, so that even a short input is shared among threads.
pub(crate) const FIRST_READ: usize = 16 << 10;
/// They grow to a size that makes taking turns cheap and still fits the L2 cache.
const LARGEST_READ: usize = 256 << 10;

/// Bytes left unused at the front of a chunk's buffer. AMD's Zen 3 copies four times slower to an
/// address 1 to 31 bytes past its source's place in a page, and large allocations start just there.
const LEAD: usize = 1024;

/// Whole lines, each with its line end.
#[derive(Default)]
pub(crate) struct Chunk {
    /// Longer than the lead and `len`, so that reading need not clear it first.
    buffer: Vec<u8>,
    len: usize,
}

impl Chunk {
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

/// Takes the first line off `bytes`, and gives it without its LF, CRLF or CR.
#[inline]
pub(crate) fn take_line<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let (line, rest) = bytes.split_at(memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()));
    *bytes = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
    line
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
    reader: Decoder<'a>,
    max_line: usize,
    largest_read: usize,
    /// The start of a line whose end has not been read.
    partial: Vec<u8>,
    skip: Skip,
    total: usize,
    ended: bool,
}

impl<'a> Chunker<'a> {
    pub(super) fn new(input: Input<'a>, max_line: usize) -> Self {
        let reader = Decoder::new(input);
        Self {
            reader,
            max_line,
            largest_read: LARGEST_READ,
            partial: Vec::new(),
            skip: Skip::Nothing,
            total: 0,
            ended: false,
        }
    }

    /// Lets reads grow to `bytes`, if that is more than usual.
    pub(crate) fn allow_reads_of(&mut self, bytes: usize) {
        self.largest_read = bytes.max(LARGEST_READ);
    }

    /// Fills `chunk` with the lines that are ready, waiting only if there are none. It is left
    /// empty at the end of the input.
    ///
    /// A line is given as soon as it is known to be over the limit, cut short but still over it.
    pub(crate) fn next(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        chunk.len = 0;
        chunk.extend(&self.partial);
        self.partial.clear();
        while !self.ended && chunk.len <= self.max_line {
            let start = chunk.len;
            chunk.len += self.read(chunk.room(self.read_size())).inspect_err(|_| {
                self.partial.extend_from_slice(&chunk.bytes()[..start]);
            })?;
            let new = &chunk.bytes()[start..];
            if let Some(last) = memrchr2(b'\n', b'\r', new) {
                self.partial.extend_from_slice(&new[last + 1..]);
                if new.ends_with(b"\r") {
                    self.skip = Skip::LineFeed;
                }
                chunk.len = start + last + 1;
                return Ok(());
            }
        }
        if chunk.len > 0 {
            self.skip = Skip::RestOfLine;
            chunk.extend(b"\n");
        }
        Ok(())
    }

    /// As `next`, but it waits through a pause.
    pub(crate) fn wait(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        loop {
            match self.next(chunk) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
        }
    }

    /// Small at first. An input that outlasts that is likely to be much longer, so reads grow fast.
    fn read_size(&self) -> usize {
        let steady =
            if self.total < LARGEST_READ { FIRST_READ } else { self.total.saturating_mul(8) };
        steady.min(self.largest_read)
    }

    /// Reads once, and says how many bytes of `buffer` are to be kept.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                return Ok(0);
            }
            count => count?,
        };
        self.total = self.total.saturating_add(count);
        self.ended = count == 0;
        let mut start = 0;
        if self.skip == Skip::RestOfLine {
            let Some(end) = memchr2(b'\n', b'\r', &buffer[..count]) else { return Ok(0) };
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
