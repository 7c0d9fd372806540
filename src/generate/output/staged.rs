//! Output files that appear whole or not at all.
//!
//! A file is written under a temporary name beside its destination, synced, and renamed. Its writer
//! holds a lock on it, which the system drops however the writer ends, so a temporary file that
//! nobody holds is a leftover.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::message::shown;
use crate::message::size;

const PREFIX: &str = ".hoptable-";
const SUFFIX: &str = ".partial";

pub(crate) struct Staged {
    temporary: NamedTempFile,
    destination: PathBuf,
    replace: bool,
}

impl Staged {
    pub(crate) fn create(destination: &Path, replace: bool) -> Result<Self> {
        check_destination(destination, replace)?;
        let destination = resolve(destination);
        sweep(&destination);
        let temporary = create_locked(&destination).map_err(Error::io("write", &destination))?;
        Ok(Self { temporary, destination, replace })
    }

    pub(crate) fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// Fails unless the disk has room for the file to grow to `bytes`.
    pub(crate) fn require_room(&self, bytes: u64) -> Result<()> {
        let held = self.file().metadata().map_or(0, |file| file.len());
        // Where the system cannot tell, a full disk still fails the write.
        let free = fs4::available_space(folder_of(&self.destination)).unwrap_or(u64::MAX);
        if free.saturating_add(held) >= bytes {
            return Ok(());
        }
        let (bytes, free) = (size(bytes), size(free));
        let problem =
            format!("it needs {bytes} and the disk has {free} free; make room, or write elsewhere");
        Err(Error::io("write", &self.destination)(io::Error::new(
            io::ErrorKind::StorageFull,
            problem,
        )))
    }

    pub(crate) fn commit(self) -> Result<()> {
        let Self { temporary, destination, replace } = self;
        let failed = |error| Error::io("write", &destination)(error);
        temporary.as_file().sync_all().map_err(failed)?;
        let persist =
            if replace { NamedTempFile::persist } else { NamedTempFile::persist_noclobber };
        persist(temporary, &destination).map_err(|failure| failed(failure.error))?;
        // This makes the rename outlast a power cut, where the system can sync a folder.
        let _ = File::open(folder_of(&destination)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Fails if `destination` may not be written over.
pub fn check_destination(destination: &Path, replace: bool) -> Result<()> {
    let problem = match fs::metadata(destination) {
        _ if destination == "-" => {
            "stands for standard output, which cannot take this; give a file's name"
        }
        Ok(found) if !found.is_file() => "is not a regular file; give a file's name",
        Ok(_) if !replace => "already exists; pass --force to replace it, or give another name",
        _ => return Ok(()),
    };
    Err(Error::Invalid(format!("{} {problem}", shown(destination))))
}

/// Fails if `destination` is the file `input`, by whatever name. `-` is standard input.
pub fn check_distinct(input: &Path, destination: &Path) -> Result<()> {
    use same_file::Handle;
    // Opening anything but a regular file might wait for ever.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let source = if input == "-" { Handle::stdin().ok() } else { open(input) };
    if source.is_some() && source == open(destination) {
        let destination = shown(destination);
        return Err(Error::Invalid(format!(
            "{destination} is also an input; write to another file"
        )));
    }
    Ok(())
}

/// Removes what killed runs left beside `destination`. What cannot be removed does no harm.
pub fn sweep(destination: &Path) {
    for (path, file) in temporaries(&resolve(destination), PREFIX) {
        if file.try_lock().is_ok() {
            let _ = fs::remove_file(path);
        }
    }
}

/// Waits for the runs that are writing `destination` now, and says whether there were any.
pub(crate) fn wait_for_writers(destination: &Path) -> bool {
    let destination = resolve(destination);
    let prefix = prefix_for(&destination);
    let files = temporaries(&destination, &prefix);
    let busy = files
        .filter(|(_, file)| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)));
    busy.filter(|(_, file)| file.lock_shared().is_ok()).count() > 0
}

fn create_locked(destination: &Path) -> io::Result<NamedTempFile> {
    let prefix = prefix_for(destination);
    loop {
        // Opened here to get the permissions of an ordinary new file, not tempfile's private ones.
        let temporary = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(SUFFIX)
            .make_in(folder_of(destination), |path| File::create_new(path))?;
        // Where locks do not work, nobody can take the file for a leftover either.
        let _ = temporary.as_file().lock();
        // Another run may have swept it away before the lock was taken.
        if temporary.path().try_exists()? {
            return Ok(temporary);
        }
    }
}

fn temporaries(destination: &Path, prefix: &str) -> impl Iterator<Item = (PathBuf, File)> {
    let entries = fs::read_dir(folder_of(destination)).into_iter().flatten().flatten();
    entries.filter_map(move |entry| {
        let name = entry.file_name().into_string().ok()?;
        let ours = name.starts_with(prefix) && name.ends_with(SUFFIX);
        let file = (ours && entry.file_type().ok()?.is_file()).then(|| File::open(entry.path()))?;
        Some((entry.path(), file.ok()?))
    })
}

/// A digest stands for the destination's name, which may be too long to repeat.
fn prefix_for(destination: &Path) -> String {
    let name = destination.file_name().unwrap_or_default();
    format!("{PREFIX}{:08x}-", crc32fast::hash(name.as_encoded_bytes()))
}

/// Follows a symbolic link, so that the file is replaced and the link kept.
fn resolve(destination: &Path) -> PathBuf {
    let linked = destination.is_symlink().then(|| destination.canonicalize().ok());
    linked.flatten().unwrap_or_else(|| destination.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_larger_than_the_disk_is_refused_before_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let staged = Staged::create(&folder.path().join("t.hop"), false).unwrap();
        staged.require_room(1).unwrap();
        let message = staged.require_room(1 << 60).unwrap_err().to_string();
        assert!(message.contains("needs 1152921.5 TB"), "{message}");
        drop(staged);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn a_sweep_spares_a_file_that_is_being_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.hop");
        let leftover = folder.path().join(".hoptable-00000000-abcdef.partial");
        let staged = Staged::create(&path, false).unwrap();
        fs::write(&leftover, "half").unwrap();
        staged.file().write_all(b"whole").unwrap();
        sweep(&path);
        staged.commit().unwrap();
        assert_eq!(fs::read(path).unwrap(), b"whole");
        assert!(!leftover.exists());
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.hop");
        let staged = Staged::create(&path, false).unwrap();
        fs::write(&path, "theirs").unwrap();
        assert!(staged.commit().is_err());
        assert_eq!(fs::read(path).unwrap(), b"theirs");
    }
}
