//! Records come out as they went in, however they are packed, encoded and cut into reads.

use std::io::{self, ErrorKind, Read, Write};

use flate2::{Compression, GzBuilder};
use proptest::prelude::*;

use super::chunks::{Chunk, Chunker};
use super::header::Columns;
use super::lines::{Lines, utf8};
use super::record::Multiline;
use super::spell::csv_inside;
use super::{Input, value};
use crate::error::Result;
use crate::limits::MAX_LINE_BYTES;
use crate::testing::seeded;

/// Gives `piece` bytes at a time, and `WouldBlock` before each.
struct Halting<'a> {
    bytes: &'a [u8],
    piece: usize,
    halted: bool,
}

impl Read for Halting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.halted = !self.halted;
        let most = buffer.len().min(self.piece);
        if self.halted {
            Err(ErrorKind::WouldBlock.into())
        } else {
            self.bytes.read(&mut buffer[..most])
        }
    }
}

/// A pipe whose writer waits for its answer.
struct Waiting;

impl Read for Waiting {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("a read waited while a line was ready")
    }
}

fn notes() -> Option<Multiline> {
    Multiline::beside(Columns { count: 4, ..Columns::PAIR }, b',')
}

/// Each record with its first line's number. Only those after the first may have line breaks.
fn records(bytes: &[u8], piece: usize) -> Result<Vec<(u64, String)>> {
    let mut lines = Lines::new(
        Input::with_pauses("in", Halting { bytes, piece, halted: false }),
        MAX_LINE_BYTES,
    );
    let mut found = Vec::new();
    while let number = lines.number + 1
        && let Some(record) = lines.next()?
    {
        // A CRLF that falls between two reads may lose its LF.
        found.push((number, String::from_utf8_lossy(record).replace("\r\n", "\r")));
        if number == 1 {
            lines.put_back(b"", notes());
        }
    }
    Ok(found)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer =
        GzBuilder::new().filename("in").extra([1, 2]).write(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn rows_come_back_whole_with_their_lines(
        cells in prop::collection::vec(["[aé𝒳,\" \n]{0,6}"; 2], 0..12),
        end in prop::sample::select(&["\n", "\r\n", "\r"]),
        (form, piece, cut) in (0..6usize, 1..40usize, any::<prop::sample::Index>()),
    ) {
        let (mut text, mut expected, mut number) = (format!("top{end}"), vec![(1, "top".to_string())], 2);
        for [one, other] in cells.iter().map(|pair| pair.each_ref().map(|cell| cell.replace('"', "\"\""))) {
            let row = format!("1,\"2\",\"{one}\",\"{other}\"");
            text += &(row.replace('\n', end) + end);
            expected.push((number, row.replace('\n', &end[..1])));
            number += row.split('\n').count() as u64;
        }
        let marked = format!("\u{feff}{text}");
        let bytes = match form % 3 {
            0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => marked.into_bytes(),
            _ => text.into_bytes(),
        };
        let (first, second) = bytes.split_at(cut.index(bytes.len()));
        let bytes = if form < 3 { [gzip(first), gzip(second)].concat() } else { bytes };
        prop_assert_eq!(records(&bytes, piece).unwrap(), expected);
    }

    #[test]
    fn any_text_is_cut_alike_in_any_pieces(text in "(1,2,|[a,\"\" \n\r]){0,40}", piece in 1..9usize) {
        prop_assert_eq!(records(text.as_bytes(), piece).unwrap(), records(text.as_bytes(), 999).unwrap());
    }

    #[test]
    fn a_guard_comes_off_as_it_went_on(text in "[a=;@ -]{0,8}") {
        let mut cell = Vec::new();
        csv_inside(&mut cell, text.as_bytes());
        prop_assert_eq!(value::unguarded(str::from_utf8(&cell).unwrap()), text);
    }
}

#[test]
fn a_stray_quote_takes_no_other_line() {
    let long = format!("top\n1,2,\"a\n{}5,6,b\"\n", "3,4\n".repeat(20_000));
    for text in ["top\n1,2,\"a\n3,4\n", "top\n1,2,\"a\n3,4,\"b\"\n", "top\n1,\"2\n3,4\"\n", &long] {
        let expected: Vec<_> = (1..).zip(text.lines().map(String::from)).collect();
        assert_eq!(records(text.as_bytes(), 5000).unwrap(), expected);
    }
}

#[test]
fn a_gzip_stream_that_is_cut_short_or_damaged_is_an_error() {
    let whole = gzip(b"1 2\n3 4\n");
    let mut streams: Vec<_> = (2..whole.len()).map(|length| whole[..length].to_vec()).collect();
    streams.push([&whole[..], &whole[..5]].concat());
    streams.push([&whole[..whole.len() - 8], &[1; 8]].concat());
    for stream in streams {
        let error = records(&stream, 3).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains("cut short"), "{error}");
    }
}

#[test]
fn a_line_is_given_before_more_is_read() {
    let mut packer = GzBuilder::new().write(Vec::new(), Compression::fast());
    packer.write_all(b"\"1,2\n").and_then(|()| packer.flush()).unwrap();
    for sent in [b"\"1,2\n", &packer.get_ref()[..], &gzip(b"\"1,2\n")] {
        let mut lines = Lines::new(Input::new("in", sent.chain(Waiting)), MAX_LINE_BYTES);
        lines.put_back(b"", notes());
        assert_eq!(lines.next().unwrap().unwrap(), b"\"1,2");
    }
}

#[test]
fn input_that_gives_nothing_is_not_read_without_end() {
    let mut open = GzBuilder::new().write(Vec::new(), Compression::fast());
    open.write_all(b"1 2\n").and_then(|()| open.flush()).unwrap();
    let (whole, empty_member, empty_block) = (gzip(b"1 2\n"), gzip(b""), b"\0\0\0\xff\xff");
    let floods: [(&[u8], &[u8]); 3] =
        [(b"", b"x"), (&whole, &empty_member), (open.get_ref(), empty_block)];
    for (start, nothing) in floods {
        let flood = nothing.repeat((4 << 20) / nothing.len());
        let input = Input::with_pauses("in", start.chain(&flood[..]).chain(Waiting));
        let (mut chunker, mut chunk) = (Chunker::new(input, MAX_LINE_BYTES), Chunk::default());
        chunker.wait(&mut chunk, "in".as_ref()).unwrap();
        assert!(!chunk.bytes().is_empty());
        for _ in 0..3 {
            assert_eq!(chunker.next(&mut chunk).unwrap_err().kind(), ErrorKind::WouldBlock);
        }
    }
}

#[test]
fn what_an_encoding_does_not_allow_is_not_text() {
    let first = |bytes: &[u8]| {
        let input = Input::new("in", bytes).encoding("euc-kr".parse().unwrap());
        let mut lines = Lines::new(input, MAX_LINE_BYTES);
        utf8(lines.next()?.unwrap()).map(String::from)
    };
    assert_eq!(first(b"\xbc\xad\xbf\xef\n").unwrap(), "서울");
    assert!(first(b"\xbc\xad\xff a\n").is_err());
}
