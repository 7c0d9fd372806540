//! Makes a pipe that carries bulk input read like a file, and leaves one that does not prompt.

#[cfg(target_os = "linux")]
pub(crate) use linux::{Gathering, widen_pipe};
#[cfg(not(target_os = "linux"))]
pub(crate) use other::{Gathering, widen_pipe};

#[cfg(target_os = "linux")]
mod linux {
    use std::io::{self, Read};
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    /// A read this large is taken for part of a stream, not for a question that awaits its answer.
    const BULK: usize = 4096;
    /// How long a stream may pause before what has come is handed on.
    const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 1_000_000 };

    /// Lets a pipe hold 1 MiB, so that its two ends seldom wait for each other. On anything but a
    /// pipe, or past the user's allowance, it fails and nothing changes.
    pub(crate) fn widen_pipe(pipe: impl AsFd) {
        let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
    }

    /// Fills the whole buffer for as long as input keeps coming in bulk.
    pub(crate) struct Gathering<R> {
        reader: R,
        /// Met after some bytes were read, and kept for the next call.
        failure: Option<io::Error>,
    }

    impl<R: AsFd> Gathering<R> {
        pub(crate) fn new(reader: R) -> Self {
            widen_pipe(&reader);
            Self { reader, failure: None }
        }

        fn has_more(&self) -> bool {
            poll(&mut [PollFd::new(&self.reader, PollFlags::IN)], Some(&PATIENCE)) == Ok(1)
        }
    }

    impl<R: Read + AsFd> Read for Gathering<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let mut filled = self.failure.take().map_or_else(|| self.reader.read(buffer), Err)?;
            while (BULK..buffer.len()).contains(&filled) && self.has_more() {
                match self.reader.read(&mut buffer[filled..]) {
                    Ok(0) => break,
                    Ok(count) => filled += count,
                    Err(error) => {
                        self.failure = Some(error);
                        break;
                    }
                }
            }
            Ok(filled)
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::io::{self, Read};

    pub(crate) fn widen_pipe<T>(_: T) {}

    pub(crate) struct Gathering<R>(R);

    impl<R> Gathering<R> {
        pub(crate) fn new(reader: R) -> Self {
            Self(reader)
        }
    }

    impl<R: Read> Read for Gathering<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer)
        }
    }
}
