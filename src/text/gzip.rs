//! Unpacks a stream that starts as gzip does, and passes any other on.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::Reader;

/// Two bytes of magic, and the only method that there is.
const MAGIC: [u8; 3] = [0x1f, 0x8b, 0x08];
const PACKED_READ: usize = 64 << 10;

/// Marks an I/O error as the fault of the stream's bytes.
#[derive(Debug, thiserror::Error)]
#[error("the gzip stream is cut short or damaged")]
pub(super) struct Broken;

/// No read waits while there are bytes to give, and `WouldBlock` loses nothing.
pub(super) enum Unpacker<'a> {
    /// The bytes so far may yet be the magic.
    Unknown(Vec<u8>, Reader<'a>),
    Plain(Prefixed<'a>),
    Member(Box<GzDecoder<Packed<'a>>>),
    /// A member has ended, and another may follow.
    Between(Packed<'a>),
    Ended,
}

/// What was read to look for the magic, and then the rest.
type Prefixed<'a> = io::Chain<Cursor<Vec<u8>>, Reader<'a>>;

impl<'a> Unpacker<'a> {
    pub(super) fn new(reader: Reader<'a>) -> Self {
        Self::Unknown(Vec::new(), reader)
    }

    /// Passes on even a stream that starts as gzip does.
    pub(super) fn plain(reader: Reader<'a>) -> Self {
        Self::Plain(Cursor::default().chain(reader))
    }

    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self {
                Self::Plain(reader) => return reader.read(buffer),
                Self::Ended => return Ok(0),
                Self::Unknown(start, reader) => {
                    let count = reader.read(buffer)?;
                    start.extend_from_slice(&buffer[..count]);
                    if start.is_empty() {
                        *self = Self::Ended;
                    } else if count > 0 && start.len() < MAGIC.len() && MAGIC.starts_with(start) {
                        continue;
                    }
                }
                Self::Member(member) => match member.read(buffer) {
                    Ok(0) => {}
                    Ok(count) => {
                        member.get_mut().fruitless = 0;
                        return Ok(count);
                    }
                    Err(error) => {
                        let packed = member.get_mut();
                        match packed.failure.take() {
                            Some(failure) => return Err(failure),
                            None if error.kind() == ErrorKind::WouldBlock => {}
                            None => return Err(io::Error::new(ErrorKind::InvalidData, Broken)),
                        }
                        continue;
                    }
                },
                Self::Between(packed) => {
                    // Tapes and tar pad with zeros, which gzip itself accepts.
                    let next = packed.next_bytes()?;
                    let zeros = next.iter().take_while(|&&byte| byte == 0).count();
                    if next.is_empty() {
                        *self = Self::Ended;
                    } else if zeros > 0 {
                        packed.consume(zeros);
                        continue;
                    }
                }
            }
            *self = std::mem::replace(self, Self::Ended).next_stage();
        }
    }

    fn next_stage(self) -> Self {
        match self {
            Self::Unknown(start, reader) => {
                let is_packed = start.starts_with(&MAGIC[..2]);
                let reader = Cursor::new(start).chain(reader);
                if !is_packed {
                    return Self::Plain(reader);
                }
                let reader = BufReader::with_capacity(PACKED_READ, reader);
                Self::Between(Packed { reader, failure: None, fruitless: 0 })
            }
            Self::Between(packed) => Self::Member(Box::new(GzDecoder::new(packed))),
            Self::Member(member) => Self::Between(member.into_inner()),
            last => last,
        }
    }
}

/// Keeps the reader's own errors apart from the decoder's, which is told only to come back later.
pub(super) struct Packed<'a> {
    reader: BufReader<Prefixed<'a>>,
    failure: Option<io::Error>,
    /// The bytes used since any text came of them. Padding and empty blocks can go on for ever.
    fruitless: usize,
}

impl Packed<'_> {
    fn next_bytes(&mut self) -> io::Result<&[u8]> {
        if self.fruitless > PACKED_READ {
            self.fruitless = 0;
            return Err(ErrorKind::WouldBlock.into());
        }
        self.reader.fill_buf()
    }
}

impl BufRead for Packed<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.failure.is_none() {
            self.failure = self.next_bytes().err();
        }
        match self.failure {
            Some(_) => Err(ErrorKind::WouldBlock.into()),
            None => Ok(self.reader.buffer()),
        }
    }

    fn consume(&mut self, count: usize) {
        self.fruitless += count;
        self.reader.consume(count);
    }
}

impl Read for Packed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
