//! Turns a stream into UTF-8 with no byte-order mark.

use std::io::{self, Read};

use super::gzip::Unpacker;
use super::{Input, Reader};

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";
const LITTLE_MARK: &[u8] = b"\xff\xfe";
const BIG_MARK: &[u8] = b"\xfe\xff";
/// Stands for bytes that their encoding does not allow. No UTF-8 text has it, so its line is
/// refused rather than misread.
pub(super) const BROKEN: u8 = 0xff;

pub(super) trait Transcode: Send {
    /// Appends `bytes` to `out` as UTF-8, but keeps any whose meaning depends on what follows.
    fn transcode(&mut self, bytes: &[u8], ended: bool, out: &mut Vec<u8>);
}

/// A general transcoder would bring the tables of every legacy encoding into `hopq`.
struct Utf16 {
    unit: fn([u8; 2]) -> u16,
    kept: Vec<u8>,
}

impl Transcode for Utf16 {
    fn transcode(&mut self, bytes: &[u8], ended: bool, out: &mut Vec<u8>) {
        self.kept.extend_from_slice(bytes);
        let mut units = self.kept.as_chunks::<2>().0;
        if let [before @ .., last] = units
            && (0xd800..0xdc00).contains(&(self.unit)(*last))
        {
            units = before;
        }
        for letter in char::decode_utf16(units.iter().copied().map(self.unit)) {
            match letter {
                Ok(letter) => out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(_) => out.push(BROKEN),
            }
        }
        self.kept.drain(..2 * units.len());
        out.extend((ended && !self.kept.is_empty()).then_some(BROKEN));
    }
}

pub(super) struct Decoder<'a> {
    reader: Unpacker<'a>,
    /// The first bytes, for as long as they may be part of a mark.
    start: Option<Vec<u8>>,
    /// `None` for UTF-8.
    transcoder: Option<Box<dyn Transcode>>,
    decoded: io::Cursor<Vec<u8>>,
    ended: bool,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        Self::through(Unpacker::new, input)
    }

    pub(super) fn through(unpacker: fn(Reader<'a>) -> Unpacker<'a>, input: Input<'a>) -> Self {
        Self {
            reader: unpacker(input.reader),
            start: Some(Vec::new()),
            transcoder: input.transcoder,
            decoded: io::Cursor::default(),
            ended: false,
        }
    }

    /// Returns as soon as it has anything, so that a line typed is a line answered.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoded.read(buffer)?;
            if count > 0 || self.ended {
                return Ok(count);
            }
            let count = self.reader.read(buffer)?;
            self.ended = count == 0;
            if let Some(mut start) = self.start.take() {
                start.extend_from_slice(&buffer[..count]);
                match self.take_mark(&start) {
                    Some(text) => self.decode(text),
                    None => self.start = Some(start),
                }
            } else if self.transcoder.is_some() {
                self.decode(&buffer[..count]);
            } else {
                return Ok(count);
            }
        }
    }

    /// Follows the mark that `start` has, and gives the text after it. `None` if it is too soon.
    fn take_mark<'b>(&mut self, start: &'b [u8]) -> Option<&'b [u8]> {
        let utf16 = |unit| Some(Box::new(Utf16 { unit, kept: Vec::new() }) as Box<dyn Transcode>);
        let marks = [UTF8_MARK, LITTLE_MARK, BIG_MARK];
        let Some(mark) = marks.into_iter().find(|mark| start.starts_with(mark)) else {
            let may_come = !self.ended && marks.iter().any(|mark| mark.starts_with(start));
            return (!may_come).then_some(start);
        };
        self.transcoder = match mark {
            LITTLE_MARK => utf16(u16::from_le_bytes),
            BIG_MARK => utf16(u16::from_be_bytes),
            _ => None,
        };
        Some(&start[mark.len()..])
    }

    fn decode(&mut self, bytes: &[u8]) {
        self.decoded.set_position(0);
        let out = self.decoded.get_mut();
        out.clear();
        match &mut self.transcoder {
            Some(transcoder) => transcoder.transcode(bytes, self.ended, out),
            None => out.extend_from_slice(bytes),
        }
    }
}
