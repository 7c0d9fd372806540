//! An input as a stream of bytes that is never unpacked, for text that is being judged.

use std::io::{self, ErrorKind, Read};

use super::Input;
use super::decode::Decoder;
use super::gzip::Unpacker;

impl<'a> Input<'a> {
    /// Its bytes as they are.
    pub(crate) fn into_raw(mut self) -> impl Read + 'a {
        Patient(move |buffer: &mut [u8]| self.reader.read(buffer))
    }

    /// Its text as UTF-8 with no byte-order mark.
    pub(crate) fn into_decoded(self) -> impl Read + 'a {
        let mut decoder = Decoder::through(Unpacker::plain, self);
        Patient(move |buffer: &mut [u8]| decoder.read(buffer))
    }
}

/// Reads again where it is told to come back.
struct Patient<F>(F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for Patient<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (self.0)(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                outcome => return outcome,
            }
        }
    }
}
