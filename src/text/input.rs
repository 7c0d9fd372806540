//! Opens an input, unpacks it, and makes it UTF-8 with no byte-order mark.
//!
//! A reader gives `WouldBlock` at a pause, and loses nothing by it. No read waits while there are
//! bytes to give, so that a line typed is a line answered.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, mem};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::stream::{Gathering, Pausing};
use crate::error::{Error, Problem, Result};
use crate::message::{quoted, shown};

const GZIP: &[u8] = b"\x1f\x8b";
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
const BROKEN_GZIP: &str = "the gzip stream is cut short or damaged; fetch or pack it again";
/// Reads start small, so that even a short input is shared among threads.
pub(super) const FIRST_READ: usize = 16 << 10;

type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// Text to read, and what messages call it.
///
/// It is unpacked if it starts as gzip does. It is UTF-8, or UTF-16 with a byte-order mark, and its
/// lines end in LF, CRLF or CR.
///
/// ```
/// use hoptable::text::Input;
///
/// let borrowed = Input::new("pairs", "1 16\n".as_bytes());
/// let file = Input::open("data/samples/dslr.in")?.encoding("windows-1252".parse()?);
/// assert_eq!(file.name().extension().unwrap(), "in");
/// # Ok::<(), hoptable::Error>(())
/// ```
pub struct Input<'a> {
    pub(crate) name: PathBuf,
    reader: Bytes<'a>,
    /// Bytes that were read to see how the input starts, and come before those of `reader`.
    ahead: VecDeque<u8>,
    encoding: Option<Encoding>,
    /// Whether `reader` gives UTF-8 by now.
    is_decoded: bool,
}

/// A text encoding, parsed from any name that web browsers know for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl<'a> Input<'a> {
    /// The file at `path`, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == "-" {
            return Ok(Self::with_pauses("standard input", Gathering::new(io::stdin())));
        }
        let file = File::open(path).map_err(Error::io("read", path))?;
        Ok(Self::with_pauses(path, Gathering::new(file)))
    }

    /// What `reader` gives, which needs no buffer of its own. A read that comes up short is taken
    /// for a pause: the queries so far are answered before the next read.
    pub fn new(name: impl Into<PathBuf>, reader: impl Read + Send + 'a) -> Self {
        Self::with_pauses(name, Pausing::new(reader))
    }

    /// `reader` marks its own pauses, with `WouldBlock`.
    pub(crate) fn with_pauses(name: impl Into<PathBuf>, reader: impl Read + Send + 'a) -> Self {
        let (name, reader) = (name.into(), Box::new(reader));
        Self { name, reader, ahead: VecDeque::new(), encoding: None, is_decoded: false }
    }

    /// Reads the text in `encoding`, unless it starts with a byte-order mark.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// What messages call it.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Takes the encoding that a file declares for itself, after a `peek` and before any read. The
    /// user's choice and a byte-order mark come first.
    #[cfg(feature = "import")]
    pub(crate) fn declare_encoding(&mut self, encoding: Encoding) {
        // A declaration of UTF-16 that could be read as ASCII is false.
        if self.encoding.is_none() && encoding.0.is_ascii_compatible() {
            self.encoding = Some(encoding);
            self.transcode();
        }
    }

    /// Reads some of its text. `read_failed` says what an error comes to.
    pub(super) fn read_text(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decode(true)?;
        self.read_bytes(buffer)
    }

    /// The first `count` bytes of its text, or all if there are fewer. They stay to be read.
    #[cfg(feature = "import")]
    pub(crate) fn peek(&mut self, count: usize) -> Result<&[u8]> {
        let filled = self.decode(true).and_then(|()| self.read_ahead(|start| start.len() < count));
        filled.map_err(read_failed(&self.name))?;
        let start = self.ahead.make_contiguous();
        Ok(&start[..start.len().min(count)])
    }

    /// Its text, with no pauses.
    #[cfg(feature = "import")]
    pub(crate) fn into_reader(mut self) -> impl Read + 'a {
        ReadWith(move |buffer: &mut [u8]| waiting(|| self.read_text(buffer)))
    }

    /// Its bytes as they are.
    #[cfg(feature = "judge")]
    pub(crate) fn into_raw(mut self) -> impl Read + 'a {
        ReadWith(move |buffer: &mut [u8]| waiting(|| self.read_bytes(buffer)))
    }

    /// Its text, never unpacked.
    #[cfg(feature = "judge")]
    pub(crate) fn into_decoded(mut self) -> impl Read + 'a {
        ReadWith(move |buffer: &mut [u8]| {
            self.decode(false)?;
            waiting(|| self.read_bytes(buffer))
        })
    }

    fn read_bytes(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ahead.is_empty() { self.reader.read(buffer) } else { self.ahead.read(buffer) }
    }

    /// Looks at the first bytes once, and puts in the readers that they call for.
    fn decode(&mut self, may_unpack: bool) -> io::Result<()> {
        if mem::replace(&mut self.is_decoded, true) {
            return Ok(());
        }
        let may_become = |start: &[u8], mark: &[u8]| start != mark && mark.starts_with(start);
        self.read_ahead(|start| may_become(start, GZIP))?;
        if may_unpack && self.ahead.make_contiguous().starts_with(GZIP) {
            self.reader = Box::new(unpacked(self.take_reader()));
        }
        self.read_ahead(|start| BYTE_ORDER_MARKS.iter().any(|mark| may_become(start, mark)))?;
        if let Some((marked, length)) = encoding_rs::Encoding::for_bom(self.ahead.make_contiguous())
        {
            self.encoding = Some(Encoding(marked));
            self.ahead.consume(length);
        }
        if self.encoding.is_some_and(|encoding| encoding.0 != UTF_8) {
            // The decoder starts by reading three bytes, and would lose them at a pause.
            self.read_ahead(|start| start.len() < 3)?;
            self.transcode();
        }
        Ok(())
    }

    fn transcode(&mut self) {
        let Some(Encoding(encoding)) = self.encoding.filter(|own| own.0 != UTF_8) else { return };
        let mut builder = DecodeReaderBytesBuilder::new();
        let mut decoder = builder.encoding(Some(encoding)).build(self.take_reader());
        self.reader = Box::new(ReadWith(move |buffer: &mut [u8]| {
            let count = decoder.read(buffer)?;
            // What the encoding does not allow must be refused, so it must not come out as UTF-8.
            let mut start = 0;
            while let Some(at) = memchr::memmem::find(&buffer[start..count], "\u{fffd}".as_bytes())
            {
                start += at;
                buffer[start] = 0xff;
            }
            Ok(count)
        }));
    }

    /// Waits for more bytes while `is_short` says so of those that have come.
    fn read_ahead(&mut self, is_short: impl Fn(&[u8]) -> bool) -> io::Result<()> {
        let mut piece = [0; FIRST_READ];
        while is_short(self.ahead.make_contiguous()) {
            let count = waiting(|| self.reader.read(&mut piece))?;
            if count == 0 {
                // A terminal would wait again.
                self.reader = Box::new(io::empty());
                break;
            }
            self.ahead.extend(&piece[..count]);
        }
        Ok(())
    }

    fn take_reader(&mut self) -> Bytes<'a> {
        let rest = mem::replace(&mut self.reader, Box::new(io::empty()));
        Box::new(mem::take(&mut self.ahead).chain(rest))
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        // Python's and Windows' names for some of them.
        let plain = name.to_ascii_lowercase().replace('_', "-");
        let alias = match &*plain {
            "cp949" | "uhc" => "euc-kr",
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp950" => "big5",
            "cp874" => "windows-874",
            "latin-1" => "latin1",
            "mac-roman" | "macroman" => "macintosh",
            "utf-8-sig" => "utf-8",
            "utf-16-le" => "utf-16le",
            "utf-16-be" => "utf-16be",
            other => other,
        };
        let find = |name: &str| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        find(name).or_else(|| find(alias)).map(Self).ok_or_else(|| {
            let advice = "give a name such as windows-1252 or euc-kr";
            Error::bad(format!("{} is not an encoding; {advice}", quoted(name)))
        })
    }
}

/// For `map_err`: what a failure to read the input `name` comes to.
pub(crate) fn read_failed(name: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| match error.get_ref() {
        Some(cause) if cause.to_string() == BROKEN_GZIP => {
            Problem { file: Some(shown(name)), ..Problem::new(BROKEN_GZIP) }.into()
        }
        _ => Error::io("read", name)(error),
    }
}

fn unpacked(packed: Bytes) -> impl Read + Send {
    let mut decoder = MultiGzDecoder::new(OneRead { reader: packed, is_allowed: true });
    ReadWith(move |buffer: &mut [u8]| {
        decoder.get_mut().is_allowed = true;
        decoder.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => io::Error::other(BROKEN_GZIP),
            _ => error,
        })
    })
}

/// Pauses after one read. Empty gzip blocks can go on for ever, and the lines above them must be
/// answered meanwhile.
struct OneRead<'a> {
    reader: Bytes<'a>,
    is_allowed: bool,
}

impl Read for OneRead<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !mem::take(&mut self.is_allowed) {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.reader.read(buffer)
    }
}

/// Reads again after a pause.
fn waiting(mut read: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match read() {
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            outcome => return outcome,
        }
    }
}

struct ReadWith<F>(F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.0)(buffer)
    }
}
