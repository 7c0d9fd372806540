//! Outputs on their own. `tests/cli/outputs.rs` tries every kind of path through the commands.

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
    assert_eq!(staged.commit().unwrap_err().io_kind(), Some(ErrorKind::AlreadyExists));
    assert!(matches!(Staged::create(&path, false), Err(Error::Exists { .. })));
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
