//! Runs shell lines in a scratch folder, with the binaries on the path.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const HANG: Duration = Duration::from_secs(300);

/// The four-digit tables, made afresh once for each run. No test may change them.
pub static TABLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
    let mut generate = Command::new(env!("CARGO_BIN_EXE_hoptable"));
    assert!(
        generate
            .args(["generate", "--force", "--dir"])
            .arg(&folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    folder
});

pub struct Scratch {
    folder: TempDir,
    tables: PathBuf,
}

pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Scratch {
    /// A scratch folder whose built-in tables are in `tables`, which is not there yet.
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { tables: folder.path().join("tables"), folder }
    }

    pub fn with_tables() -> Self {
        Self { tables: TABLES.clone(), ..Self::empty() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, line: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_hopq")).parent().unwrap();
        let mut command = Command::new("bash");
        command
            .args(["-o", "pipefail", "-c", line])
            .current_dir(self.folder.path())
            .stdin(Stdio::null());
        command.env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()));
        command.env("HOPTABLE_DIR", &self.tables).env("DATA", Path::new(ROOT).join("data"));
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        outcome(self.command(line))
    }

    /// The output of a line that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.err);
        outcome.out
    }

    /// The output of a line that must end with `status` and a message that has `words`.
    #[track_caller]
    pub fn ends(&self, line: &str, status: i32, words: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(status), "{line}: {}", outcome.err);
        assert!(outcome.err.contains(words), "{line}: {}", outcome.err);
        outcome.out
    }
}

/// Runs `command`. One that hangs is killed with its children, and fails the test.
pub fn outcome(mut command: Command) -> Outcome {
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (child, (sender, receiver)) = (command.spawn().unwrap(), mpsc::channel());
    let group = Pid::from_child(&child);
    thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    let output = receiver.recv_timeout(HANG).unwrap_or_else(|_| {
        kill_process_group(group, Signal::KILL).unwrap();
        panic!("this hangs: {:?}", command.get_args().last())
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}
