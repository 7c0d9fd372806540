//! Makes a pipe that carries bulk input read like a file, and leaves one that does not prompt.

use std::io::{self, ErrorKind, Read};
use std::time::Duration;

#[cfg(target_os = "linux")]
pub(crate) use linux::Gathering;
#[cfg(not(target_os = "linux"))]
pub(crate) type Gathering<R> = Pausing<R>;

/// A read this large is taken for part of a stream, not for a question that awaits its answer.
const BULK: usize = 4096;

/// For a reader that cannot be asked whether it has more. It gives `WouldBlock` once after a read
/// that came up short, since the next may have to wait, so that its caller can first finish with
/// what has come.
pub(crate) struct Pausing<R> {
    reader: R,
    came_short: bool,
}

impl<R> Pausing<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self { reader, came_short: false }
    }
}

impl<R: Read> Read for Pausing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.came_short) {
            return Err(ErrorKind::WouldBlock.into());
        }
        loop {
            match self.reader.read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    std::thread::sleep(Duration::from_millis(1));
                }
                Ok(count) => {
                    self.came_short = (1..buffer.len().max(BULK)).contains(&count);
                    return Ok(count);
                }
                failure => return failure,
            }
        }
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::{self, ErrorKind, Read};
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};

    use super::BULK;

    /// How long a stream may pause before what has come is handed on.
    const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 1_000_000 };
    /// How long a pipe may stand empty before it gives back its extra room.
    const IDLE: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
    /// In a pipe this wide the two ends seldom wait for each other. All of a user's pipes share an
    /// allowance of 64 times as much, so it is taken only by a stream that is flowing.
    const WIDE_PIPE: usize = 1 << 20;
    /// What must flow without a break first.
    const FLOWING: usize = 2 * WIDE_PIPE;

    /// Fills the whole buffer for as long as input keeps coming in bulk.
    ///
    /// Before it waits for more, it gives `WouldBlock` once, so that its caller can first finish
    /// with what has come.
    pub(crate) struct Gathering<R> {
        reader: R,
        /// Met after some bytes were read, and kept for the next call.
        failure: Option<io::Error>,
        /// What the last call gave. The next may wait only if that was nothing.
        last: usize,
        flowed: usize,
        /// The pipe's own size, while it is widened.
        usual_size: Option<usize>,
    }

    impl<R: Read + AsFd> Gathering<R> {
        pub(crate) fn new(reader: R) -> Self {
            Self { reader, failure: None, last: 0, flowed: 0, usual_size: None }
        }

        fn is_ready(&self, within: Option<&Timespec>) -> bool {
            poll(&mut [PollFd::new(&self.reader, PollFlags::IN)], within) == Ok(1)
        }

        /// Waits for input, even where the pipe is set not to.
        fn read_some(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.flowed >= BULK && !self.is_ready(Some(&IDLE)) {
                self.flowed = 0;
                self.usual_size.take_if(|size| fcntl_setpipe_size(&self.reader, *size).is_ok());
            }
            loop {
                match self.reader.read(buffer) {
                    Err(error) if error.kind() == ErrorKind::WouldBlock => self.is_ready(None),
                    outcome => return outcome,
                };
            }
        }

        /// On anything but a pipe, or past the user's allowance, nothing changes.
        fn widen_if_flowing(&mut self, more: usize) {
            let before = self.flowed;
            self.flowed = before.saturating_add(more);
            if before < FLOWING && self.flowed >= FLOWING && self.usual_size.is_none() {
                let size = fcntl_getpipe_size(&self.reader).ok().filter(|&size| size < WIDE_PIPE);
                self.usual_size =
                    size.filter(|_| fcntl_setpipe_size(&self.reader, WIDE_PIPE).is_ok());
            }
        }
    }

    impl<R: Read + AsFd> Read for Gathering<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.failure.take().map_or(Ok(()), Err)?;
            let last = std::mem::take(&mut self.last);
            if last > 0 && (last < BULK || !self.is_ready(Some(&PATIENCE))) {
                return Err(ErrorKind::WouldBlock.into());
            }
            let mut filled = self.read_some(buffer)?;
            while (BULK..buffer.len()).contains(&filled) && self.is_ready(Some(&PATIENCE)) {
                match self.reader.read(&mut buffer[filled..]) {
                    Ok(0) => break,
                    Ok(count) => filled += count,
                    Err(error) => {
                        self.failure = Some(error);
                        break;
                    }
                }
            }
            self.widen_if_flowing(filled);
            self.last = filled;
            Ok(filled)
        }
    }
}
