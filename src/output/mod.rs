//! Output files that appear whole or not at all, wherever their paths lead.

mod destination;
#[cfg(test)]
mod tests;
mod unfinished;

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::{Error, Result};
use crate::message::{shown, size};
use destination::{folder_of, inherit_access, open_stream, refusal, regular_file};
use unfinished::Unfinished;
pub(crate) use unfinished::{NewFolders, wait_for_writers};

/// A file that appears whole, at [`commit`](Self::commit), or not at all. Tables, exports and plots
/// are all written this way. Writes are not buffered.
///
/// A symbolic link is followed and kept, even one to a file that is not there yet. On Unix, a file
/// that is replaced hands on its permissions, and its owner and group if the system allows. A
/// device, a pipe or an open descriptor such as `/dev/stdout` is written to as it stands.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("report.txt");
/// let mut file = hoptable::generate::OutputFile::create(&path, false)?;
/// file.write_all(b"ok\n")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"ok\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OutputFile(Staged);

impl OutputFile {
    /// Starts the file at `path`. One that is already there is an error, unless `replace` is set.
    pub fn create(path: impl AsRef<Path>, replace: bool) -> Result<Self> {
        Staged::open(path.as_ref(), replace).map(Self)
    }

    /// As [`create`](Self::create), but a file that is there is emptied and written in place, so it
    /// does not appear whole. That suits one that another program holds open or has mounted alone.
    pub fn in_place(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = match regular_file(path, true)? {
            Some(name) => File::create(name).map_err(Error::io("write", path))?,
            None => open_stream(path)?,
        };
        Ok(Self(Staged { file, destination: path.into(), delivery: Delivery::Direct }))
    }

    /// As `create`, for bytes that must not reach a terminal.
    pub(crate) fn for_data(path: &Path, replace: bool) -> Result<Self> {
        let staged = Staged::open(path, replace)?;
        if staged.file.is_terminal() {
            Err(refusal(path, "is a terminal"))
        } else {
            Ok(Self(staged))
        }
    }

    /// Syncs the file and gives it its name. Dropped without this, it leaves nothing behind.
    pub fn commit(self) -> Result<()> {
        self.0.commit()
    }

    /// Fails if [`create`](Self::create) would refuse `path`. It tells so before long work, and
    /// writes nothing.
    pub fn check(path: impl AsRef<Path>, replace: bool) -> Result<()> {
        regular_file(path.as_ref(), replace).map(drop)
    }

    /// Fails if `path` is the file `input`, by whatever name. An `input` of `-` is standard input.
    pub fn check_distinct(path: impl AsRef<Path>, input: impl AsRef<Path>) -> Result<()> {
        let (path, input) = (path.as_ref(), input.as_ref());
        // Opening anything but a regular file might wait for ever.
        let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let source = if input == "-" { Handle::stdin().ok() } else { open(input) };
        if source.is_some() && source == open(path) {
            return Err(Error::bad(format!(
                "{} is also an input; write to another file",
                shown(path)
            )));
        }
        Ok(())
    }

    /// Whether `path` leads to this process's standard output.
    pub fn is_standard_output(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        regular_file(path, false).is_ok()
            && matches!(destination::standard_stream(path), Some((_, true)))
    }

    /// Removes what killed processes left unfinished beside `path`, as `create` does.
    pub fn sweep(path: impl AsRef<Path>) {
        unfinished::sweep(&destination::resolve(path.as_ref()));
    }

    /// For a process that is about to end by a signal: removes every output that it has not
    /// finished, and the folders made for them. From then on they all fail as
    /// [`Cancelled`](crate::Error::Cancelled), as does any new one.
    ///
    /// It takes a lock, so call it from a thread, and not from the signal's handler.
    pub fn abandon_all() {
        unfinished::abandon_all();
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file on its way to its destination.
#[derive(Debug)]
pub(crate) struct Staged {
    file: File,
    destination: PathBuf,
    delivery: Delivery,
}

#[derive(Debug)]
enum Delivery {
    /// The file is the destination itself.
    Direct,
    Rename {
        hidden: Unfinished,
        replace: bool,
    },
    /// The file lies in the system's temporary folder, and is copied to this stream.
    Copy(File),
}

impl Staged {
    /// A file that may be written in any order, and reaches `path` only once it is whole.
    pub(crate) fn create(path: &Path, replace: bool) -> Result<Self> {
        let mut staged = OutputFile::for_data(path, replace)?.0;
        if let Delivery::Direct = staged.delivery {
            let file =
                tempfile::tempfile().map_err(Error::io("write in", &std::env::temp_dir()))?;
            staged.delivery = Delivery::Copy(std::mem::replace(&mut staged.file, file));
        }
        Ok(staged)
    }

    fn open(path: &Path, replace: bool) -> Result<Self> {
        let Some(destination) = regular_file(path, replace)? else {
            let (file, delivery) = (open_stream(path)?, Delivery::Direct);
            return Ok(Self { file, destination: path.into(), delivery });
        };
        unfinished::sweep(&destination);
        let (file, hidden) = Unfinished::beside(&destination)?;
        Ok(Self { file, destination, delivery: Delivery::Rename { hidden, replace } })
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// Fails unless the disk has room for the file to grow to `bytes`.
    pub(crate) fn require_room(&self, bytes: u64) -> Result<()> {
        let folder = match self.delivery {
            Delivery::Copy(_) => std::env::temp_dir(),
            _ => folder_of(&self.destination).into(),
        };
        // ramfs and some FUSE mounts report a size of 0. A full disk still fails the write there.
        let space = fs4::statvfs(folder).ok().filter(|space| space.total_space() > 0);
        let free = space.map_or(u64::MAX, |space| space.available_space());
        if free.saturating_add(self.file.metadata().map_or(0, |file| file.len())) >= bytes {
            return Ok(());
        }
        let (bytes, free) = (size(bytes), size(free));
        let problem =
            format!("it needs {bytes} and the disk has {free} free; make room, or write elsewhere");
        Err(self.failed(io::Error::new(ErrorKind::StorageFull, problem)))
    }

    pub(crate) fn commit(self) -> Result<()> {
        Self::commit_all(vec![self], &[])
    }

    /// Commits `files` and removes `stale` ones. Nothing changes until all are safely written, and
    /// no signal comes between the changes, so that old and new files seldom mix.
    pub(crate) fn commit_all(mut files: Vec<Self>, stale: &[PathBuf]) -> Result<()> {
        for staged in &mut files {
            staged.finish().map_err(|error| staged.failed(error))?;
        }
        let paths = unfinished::lock_paths()?;
        for path in stale {
            fs::remove_file(path).map_err(Error::io("remove", path))?;
        }
        for staged in &files {
            staged.rename().map_err(|error| staged.failed(error))?;
        }
        drop(paths);
        // This makes a rename outlast a power cut, where the system can sync a folder.
        for staged in &files {
            let _ = File::open(folder_of(&staged.destination)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        match &mut self.delivery {
            Delivery::Direct => Ok(()),
            Delivery::Rename { .. } => {
                inherit_access(&self.file, &self.destination)?;
                // Some file systems cannot sync. Any other failure may mean that bytes were lost.
                self.file.sync_all().or_else(|error| match error.kind() {
                    ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
                    _ => Err(error),
                })
            }
            Delivery::Copy(stream) => {
                self.file.rewind().and_then(|()| io::copy(&mut self.file, stream)).map(drop)
            }
        }
    }

    fn rename(&self) -> io::Result<()> {
        let Delivery::Rename { hidden, replace } = &self.delivery else { return Ok(()) };
        if !replace {
            let mut path = tempfile::TempPath::try_from_path(&hidden.0)?;
            path.disable_cleanup(true);
            match path.persist_noclobber(&self.destination) {
                // Some shared folders cannot rename in that way, and are only looked at first.
                Err(_) if self.destination.symlink_metadata().is_err() => {}
                outcome => return Ok(outcome?),
            }
        }
        // On Windows this can replace a file that others have open, and tempfile's rename cannot.
        fs::rename(&hidden.0, &self.destination)
    }

    pub(crate) fn failed(&self, error: io::Error) -> Error {
        Error::io("write", &self.destination)(error)
    }
}
