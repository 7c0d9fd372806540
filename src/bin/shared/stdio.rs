//! Standard output and standard error, unbuffered.

use std::io::{self, ErrorKind, IsTerminal, Write};

use hoptable::message::escape;

/// It waits for a pipe that is set not to block, and lets no text act on a terminal.
pub struct Stream<S> {
    stream: S,
    is_terminal: bool,
}

pub fn stdout() -> Stream<io::Stdout> {
    Stream { is_terminal: io::stdout().is_terminal(), stream: io::stdout() }
}

/// For messages, which are escaped wherever they go.
pub fn stderr() -> Stream<io::Stderr> {
    Stream { stream: io::stderr(), is_terminal: false }
}

impl<S: Unbuffered> Stream<S> {
    fn write_whole(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.stream.write_some(bytes) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => bytes = &bytes[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.stream.wait(),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl<S: Unbuffered> Write for Stream<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.write_whole(bytes).map(|()| bytes.len());
        }
        let mut harmless = String::new();
        for part in String::from_utf8_lossy(bytes).split_inclusive(['\n', '\t']) {
            let text = part.trim_end_matches(['\n', '\t']);
            harmless.extend([&escape(text), &part[text.len()..]]);
        }
        self.write_whole(harmless.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub trait Unbuffered {
    fn write_some(&mut self, bytes: &[u8]) -> io::Result<usize>;

    /// Waits until there may be room.
    fn wait(&self);
}

#[cfg(unix)]
impl<S: std::os::fd::AsFd> Unbuffered for S {
    fn write_some(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(self, bytes)?)
    }

    fn wait(&self) {
        use rustix::event::{PollFd, PollFlags, poll};
        let _ = poll(&mut [PollFd::new(self, PollFlags::OUT)], None);
    }
}

#[cfg(not(unix))]
impl<S: Write> Unbuffered for S {
    fn write_some(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).and_then(|()| self.flush()).map(|()| bytes.len()).map_err(|error| {
            // Some of it may have been written, so it cannot be tried again.
            if error.kind() == ErrorKind::WouldBlock { io::Error::other(error) } else { error }
        })
    }

    fn wait(&self) {}
}
