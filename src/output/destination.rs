//! Finds what an output's path leads to: a file, or a device, a pipe or an open descriptor.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use crate::error::{Error, Result};
use crate::message::shown;
pub(super) use system::{inherit_access, open_stream, standard_stream};

/// As many links as Linux follows. Past them, the system reports the loop.
const MOST_LINKS: usize = 40;

/// The own name of the regular file that `path` leads to, whether or not it is there yet. It is
/// `None` for a stream, which is written to as it stands.
pub(super) fn regular_file(path: &Path, replace: bool) -> Result<Option<PathBuf>> {
    if path == "-" {
        return Err(Error::bad("- is not taken as a name here; give a file's name"));
    }
    let end = resolve(path);
    match fs::metadata(path) {
        Ok(found) if found.is_file() && !is_descriptor(&end) => match replace {
            true => Ok(standard_stream(path).is_none().then_some(end)),
            false => Err(Error::Exists { file: shown(path) }),
        },
        Ok(found) if standard_stream(path).is_some() || system::takes_writes(&end, &found) => {
            Ok(None)
        }
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io("write", path)(error)),
        Err(_) if !end.to_string_lossy().ends_with(path::is_separator) => Ok(Some(end)),
        _ => Err(refusal(path, "is not a regular file")),
    }
}

pub(super) fn refusal(path: &Path, flaw: &str) -> Error {
    Error::bad(format!("{} {flaw}; give a file's name", shown(path)))
}

/// Follows symbolic links to the last name, which need not exist. A descriptor's link is not
/// followed: it stands for the open file, and not for the name that the file has.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| {
        let next = fs::read_link(link).ok().filter(|_| !is_descriptor(link))?;
        Some(link.parent()?.join(next))
    };
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS + 1).last().unwrap_or_default()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

fn is_descriptor(path: &Path) -> bool {
    let lists_them = |folder: PathBuf| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    };
    folder_of(path).canonicalize().is_ok_and(lists_them)
}

#[cfg(unix)]
mod system {
    use std::fs::{Metadata, Permissions};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, fchown};
    use std::time::Duration;

    use rustix::fs::{Mode, OFlags, fcntl_setfl, open};

    use super::{Error, File, Path, Result, is_descriptor, refusal};

    /// Whether `found`, which is not a named file, can be written from start to end.
    pub(super) fn takes_writes(path: &Path, found: &Metadata) -> bool {
        // A descriptor's own permissions say how it was opened.
        let read_only = is_descriptor(path)
            && path.symlink_metadata().is_ok_and(|link| link.permissions().readonly());
        let kind = found.file_type();
        !read_only && (kind.is_file() || kind.is_fifo() || kind.is_char_device())
    }

    /// A copy of the standard stream that `path` leads to, and whether that is the output. It is
    /// not opened again, so that what others write to it stays in order.
    pub(crate) fn standard_stream(path: &Path) -> Option<(File, bool)> {
        let identity = |found: io::Result<Metadata>| found.ok().map(|m| (m.dev(), m.ino()));
        let wanted = identity(path.metadata())?;
        let copies = [io::stdout().as_fd(), io::stderr().as_fd()].map(|fd| fd.try_clone_to_owned());
        let files = copies.into_iter().zip([true, false]);
        let mut files = files.filter_map(|(fd, is_output)| Some((File::from(fd.ok()?), is_output)));
        files.find(|(file, _)| identity(file.metadata()) == Some(wanted))
    }

    pub(crate) fn open_stream(path: &Path) -> Result<File> {
        if let Some((file, _)) = standard_stream(path) {
            return Ok(file);
        }
        let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        // A pipe's reader may be starting beside us. One that never comes costs two seconds.
        for _ in 0..200 {
            match open(path, flags, Mode::empty())
                .and_then(|fd| fcntl_setfl(&fd, OFlags::APPEND).map(|()| fd))
            {
                Ok(opened) => return Ok(opened.into()),
                Err(rustix::io::Errno::NXIO) => std::thread::sleep(Duration::from_millis(10)),
                Err(code) => return Err(Error::io("write", path)(code.into())),
            }
        }
        Err(refusal(path, "is a pipe that nothing reads, or a device that is not there"))
    }

    /// Hands the owner and the permissions of `old`, if it exists, on to `new`.
    pub(crate) fn inherit_access(new: &File, old: &Path) -> io::Result<()> {
        let Ok(found) = old.metadata() else { return Ok(()) };
        // Only root may give a file away, and others may give it only to a group of their own.
        let _ = fchown(new, None, Some(found.gid()));
        let mut mode = found.mode() & 0o777;
        if new.metadata()?.gid() != found.gid() || !copy_access_list(new, old) {
            // The group's bits now speak of other people, so all but the owner get what all had.
            let common = mode >> 3 & mode & 0o7;
            mode = mode & 0o700 | common << 3 | common;
        }
        // A file system that has no permissions may refuse, and then has none to lose.
        let _ = new.set_permissions(Permissions::from_mode(mode));
        let _ = fchown(new, Some(found.uid()), None);
        Ok(())
    }

    /// Gives `new` the access control list of `old`, or none, and says whether that went well.
    fn copy_access_list(_new: &File, _old: &Path) -> bool {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
            let (name, mut list) = ("system.posix_acl_access", vec![0; 64 << 10]);
            if let Ok(length) = getxattr(_old, name, &mut list[..]) {
                return fsetxattr(_new, name, &list[..length], XattrFlags::empty()).is_ok();
            }
            // The folder may have given it one.
            let _ = fremovexattr(_new, name);
        }
        true
    }
}

/// Elsewhere no path is taken for a stream, and a new file takes its permissions from its folder.
#[cfg(not(unix))]
mod system {
    use super::{File, Path, Result, refusal};

    pub(super) fn takes_writes(_: &Path, _: &std::fs::Metadata) -> bool {
        false
    }

    pub(crate) fn standard_stream(_: &Path) -> Option<(File, bool)> {
        None
    }

    pub(crate) fn open_stream(path: &Path) -> Result<File> {
        Err(refusal(path, "is not a regular file"))
    }

    pub(crate) fn inherit_access(_: &File, _: &Path) -> std::io::Result<()> {
        Ok(())
    }
}
