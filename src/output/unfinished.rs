//! The files and folders that are made for an output, and go again unless it is finished.
//!
//! An output grows in a hidden file beside its destination. Its writer holds a lock on that, which
//! the system drops however the writer ends, so one that nobody holds is a leftover.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::destination::{folder_of, resolve};
use crate::error::{Error, Result};
use crate::parallel::lock;

const PREFIX: &str = ".hoptable-";
const SUFFIX: &str = ".partial";

/// The absolute path of each `Unfinished`, oldest first, or `None` once they have been abandoned.
/// Whoever makes, renames or removes one holds the lock meanwhile, so that none is missed.
static PATHS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

pub(super) fn lock_paths() -> Result<MutexGuard<'static, Option<Vec<PathBuf>>>> {
    Some(lock(&PATHS)).filter(|paths| paths.is_some()).ok_or(Error::Cancelled)
}

pub(super) fn abandon_all() {
    lock(&PATHS).take().into_iter().flatten().rev().for_each(|path| remove(&path));
}

fn remove(path: &Path) {
    let _ = fs::remove_dir(path).or_else(|_| fs::remove_file(path));
}

/// A file, or a folder if it is still empty, that is removed when this is dropped.
#[derive(Debug)]
pub(super) struct Unfinished(pub PathBuf);

impl Unfinished {
    /// Lists the path that `make` creates.
    fn new<T>(make: impl FnOnce() -> Result<(T, PathBuf)>) -> Result<(T, Self)> {
        let mut paths = lock_paths()?;
        let (made, path) = make()?;
        paths.get_or_insert_default().push(path.clone());
        Ok((made, Self(path)))
    }

    /// A hidden file beside `destination`. If that exists, this is its writer's alone.
    pub(super) fn beside(destination: &Path) -> Result<(File, Self)> {
        let (prefix, mut options) = (prefix_for(destination), File::options());
        options.write(true).create_new(true);
        #[cfg(unix)]
        if destination.exists() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(&prefix).suffix(SUFFIX).disable_cleanup(true);
        loop {
            let (file, hidden) = Self::new(|| {
                let made = builder.make_in(folder_of(destination), |path| options.open(path));
                let (file, path) = made.map_err(Error::io("write", destination))?.into_parts();
                Ok((file, path.to_path_buf()))
            })?;
            // Where locks do not work, nobody can take the file for a leftover either.
            let _ = file.lock();
            // Another run may have swept it away before the lock was taken.
            if hidden.0.try_exists().map_err(Error::io("write", destination))? {
                return Ok((file, hidden));
            }
        }
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let Some(paths) = &mut *lock(&PATHS) {
            paths.retain(|listed| *listed != self.0);
            remove(&self.0);
        }
    }
}

/// The folders that were made for an output, innermost first. Empty ones go when this is dropped.
#[must_use]
pub(crate) struct NewFolders(Vec<Unfinished>);

impl NewFolders {
    /// Makes `folder` and those above it, as far as they are missing.
    pub(crate) fn create(folder: &Path) -> Result<Self> {
        let failed = |error: io::Error| Error::io("create the folder", folder)(error);
        let whole = path::absolute(Path::new(".").join(folder)).map_err(failed)?;
        let missing: Vec<&Path> = whole.ancestors().take_while(|above| !above.is_dir()).collect();
        let mut made = Self(Vec::new());
        for path in missing.into_iter().rev().map(|named| resolve(named.components().as_path())) {
            match Unfinished::new(|| Ok((fs::create_dir(&path).map_err(failed)?, path.clone()))) {
                // Another run has just made it.
                Err(error)
                    if error.io_kind() == Some(ErrorKind::AlreadyExists) && path.is_dir() => {}
                outcome => made.0.insert(0, outcome?.1),
            }
        }
        Ok(made)
    }
}

/// Removes the leftovers beside `destination`. One that cannot be removed does no harm.
pub(super) fn sweep(destination: &Path) {
    for (path, file) in hidden_files(destination, PREFIX) {
        // NFS gives an exclusive lock only on a file that is open for writing.
        if file.try_lock_shared().is_ok() {
            let _ = fs::remove_file(path);
        }
    }
}

/// Waits for the runs that are writing `destination` now, and says whether there were any.
pub(crate) fn wait_for_writers(destination: &Path) -> bool {
    let destination = resolve(destination);
    let prefix = prefix_for(&destination);
    let busy = hidden_files(&destination, &prefix)
        .filter(|(_, file)| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)));
    busy.filter(|(_, file)| file.lock_shared().is_ok()).count() > 0
}

fn hidden_files(destination: &Path, prefix: &str) -> impl Iterator<Item = (PathBuf, File)> {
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
