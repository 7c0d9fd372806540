//! Outputs on their own. `tests/cli/outputs.rs` tries every kind of path through the commands.

use std::fs;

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
fn a_file_system_that_reports_no_size_is_not_taken_for_full() {
    let folder = tempfile::tempdir().unwrap();
    let mut staged = Staged::create(&folder.path().join("t.hop"), false).unwrap();
    staged.system.space = |_| Ok((0, 0));
    staged.require_room(1 << 30).unwrap();
    staged.system.space = |_| Err(io::ErrorKind::Unsupported.into());
    staged.require_room(1 << 30).unwrap();
    staged.system.space = |_| Ok((1 << 40, 0));
    assert_eq!(staged.require_room(1).unwrap_err().io_kind(), Some(io::ErrorKind::StorageFull));
}

#[test]
#[cfg(unix)]
fn a_sync_that_is_not_supported_is_no_failure_and_any_other_is() {
    use rustix::io::Errno;
    let appears = |sync| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.hop");
        let mut staged = Staged::create(&path, false).unwrap();
        staged.system.sync = sync;
        assert_eq!(staged.commit().is_ok(), path.exists());
        path.exists()
    };
    assert!(appears(|_| Err(Errno::INVAL.into())));
    assert!(appears(|_| Err(Errno::NOTSUP.into())));
    assert!(appears(|_| Err(Errno::NOSYS.into())));
    assert!(!appears(|_| Err(Errno::IO.into())));
    assert!(!appears(|_| Err(Errno::NOSPC.into())));
}

#[test]
fn a_folder_without_hard_links_takes_a_new_file_and_keeps_an_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hop");
    let [first, second] = ["first", "second"].map(|text| {
        let mut staged = Staged::create(&path, false).unwrap();
        staged.system.rename_new = |_, _| Err(io::ErrorKind::PermissionDenied.into());
        staged.file().write_all(text.as_bytes()).unwrap();
        staged
    });
    first.commit().unwrap();
    assert_eq!(second.commit().unwrap_err().io_kind(), Some(io::ErrorKind::AlreadyExists));
    assert_eq!(fs::read(path).unwrap(), b"first");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// The shared lock that is held here refuses an exclusive one, as NFS would.
#[test]
fn a_sweep_needs_no_exclusive_lock() {
    let folder = tempfile::tempdir().unwrap();
    let leftover = folder.path().join(".hoptable-00000000-abcdef.partial");
    fs::write(&leftover, "half").unwrap();
    let held = fs::File::open(&leftover).unwrap();
    held.lock_shared().unwrap();
    OutputFile::sweep(folder.path().join("t.hop"));
    drop(held);
    assert!(!leftover.exists());
}

#[test]
fn a_sweep_spares_a_file_that_is_being_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hop");
    let leftover = folder.path().join(".hoptable-00000000-abcdef.partial");
    let staged = Staged::create(&path, false).unwrap();
    fs::write(&leftover, "half").unwrap();
    staged.file().write_all(b"whole").unwrap();
    OutputFile::sweep(&path);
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

#[test]
#[cfg(unix)]
fn a_private_file_is_never_more_open_while_it_is_replaced() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hop");
    let mode = |found: io::Result<fs::Metadata>| found.unwrap().permissions().mode() & 0o7777;
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let staged = Staged::create(&path, true).unwrap();
    assert_eq!(mode(staged.file().metadata()), 0o600);
    staged.commit().unwrap();
    assert_eq!(mode(path.metadata()), 0o640);
}

#[test]
fn a_table_that_is_mapped_can_be_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hop");
    let save = |name: &str| {
        let graph = name.parse::<crate::Puzzle>().unwrap().graph();
        crate::Generator::new().replace(true).save(&graph, &path).unwrap();
        crate::Table::open(&path).unwrap()
    };
    let (old, new) = (save("dslr-1"), save("dslr-2"));
    old.verify().unwrap();
    assert_eq!((old.puzzle(), new.puzzle()), ("dslr-1", "dslr-2"));
}
