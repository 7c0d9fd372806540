//! Drops a byte-order mark, and turns UTF-16 that has one into UTF-8.
//!
//! A general transcoder would bring the tables of every legacy encoding into `hopq`.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::Reader;

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";
const LITTLE_MARK: &[u8] = b"\xff\xfe";
const BIG_MARK: &[u8] = b"\xfe\xff";
/// Stands for broken UTF-16. No UTF-8 text has it, so its line is refused rather than misread.
const BROKEN: u8 = 0xff;

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub(super) struct Decoder {
    reader: Reader,
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl Decoder {
    pub(super) fn new(reader: Reader) -> Self {
        Self { reader, encoding: None, undecoded: Vec::new(), decoded: VecDeque::new() }
    }

    /// Decodes what has been read, but for bytes whose meaning depends on what follows.
    fn decode(&mut self, ended: bool) {
        if self.encoding.is_none() {
            let start = self.undecoded.as_slice();
            let marks = [
                (UTF8_MARK, Encoding::Utf8),
                (LITTLE_MARK, Encoding::Utf16(u16::from_le_bytes)),
                (BIG_MARK, Encoding::Utf16(u16::from_be_bytes)),
            ];
            let found = marks.into_iter().find(|(mark, _)| start.starts_with(mark));
            if found.is_none() && !ended && marks.iter().any(|(mark, _)| mark.starts_with(start)) {
                return;
            }
            let (mark, encoding) = found.unwrap_or((b"", Encoding::Utf8));
            self.undecoded.drain(..mark.len());
            self.encoding = Some(encoding);
        }
        let Some(Encoding::Utf16(unit)) = self.encoding else {
            return self.decoded = std::mem::take(&mut self.undecoded).into();
        };
        let mut units = self.undecoded.as_chunks::<2>().0;
        if let [before @ .., last] = units
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            units = before;
        }
        for letter in char::decode_utf16(units.iter().copied().map(unit)) {
            match letter {
                Ok(letter) => self.decoded.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(_) => self.decoded.push_back(BROKEN),
            }
        }
        self.undecoded.drain(..2 * units.len());
        if ended && !self.undecoded.is_empty() {
            self.undecoded.clear();
            self.decoded.push_back(BROKEN);
        }
    }

    /// Returns as soon as it has anything, so that a line typed is a line answered.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.is_empty() {
            let count = (self.reader)(buffer)?;
            if matches!(self.encoding, Some(Encoding::Utf8)) {
                return Ok(count);
            }
            self.undecoded.extend_from_slice(&buffer[..count]);
            self.decode(count == 0);
            if count == 0 {
                break;
            }
        }
        self.decoded.read(buffer)
    }
}
