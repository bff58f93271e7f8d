//! A throw-away home and project, and the real binaries run there with a cleared environment.

mod programs;

pub use programs::{STAND_IN, script};

use serde_json::{Value, json};
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub const INSTALLER: &str = env!("CARGO_BIN_EXE_ccg-install");
pub const HOOK: &str = env!("CARGO_BIN_EXE_ccg-hook");

/// Property tests take the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs_err::read_to_string(path).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is missing from:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} should not be in:\n{text}");
}

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        Self::with_home("a user's home")
    }

    pub fn with_home(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // macOS reaches its temporary folder by a link, and Windows often by a short name.
        let root = ccg_hooks::sys::files::real_path(folder.path());
        let (home, project) = (root.join(name), root.join("project"));
        // A Windows profile always has this folder, and PowerShell writes in it.
        let system_folder = if cfg!(windows) { "AppData/Local/Microsoft" } else { "" };
        std::fs::create_dir_all(home.join(system_folder)).unwrap();
        write(project.join(".git/HEAD"), "ref: refs/heads/main\n");
        Self { _folder: folder, root, home, project }
    }

    pub fn ccg_home(&self) -> PathBuf {
        self.home.join(if cfg!(windows) { "AppData/Local/ccg" } else { ".local/share/ccg" })
    }

    pub fn config_dir(&self) -> PathBuf {
        self.home.join(if cfg!(windows) { "AppData/Roaming/ccg" } else { ".config/ccg" })
    }

    pub fn settings(&self) -> PathBuf {
        self.home.join(".claude/settings.json")
    }

    /// A new index in this state folder, once the files are old enough for `use_hook` to make one.
    #[cfg(unix)]
    pub fn index(&self, folder: &str, use_hook: impl Fn()) -> PathBuf {
        let folder = self.ccg_home().join("state").join(folder);
        let _ = std::fs::remove_dir_all(&folder);
        eventually(|| {
            use_hook();
            Some(folder.read_dir().ok()?.next()?.unwrap().path())
        })
    }

    /// What hooks have logged.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.ccg_home().join("state/hooks.log")).unwrap_or_default()
    }

    /// Any program, in the project, with nothing of the real environment but `PATH`'s basics.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = emulated(program.as_ref()).unwrap_or_else(|| Command::new(program));
        command.env_clear().current_dir(&self.project).env("HOME", &self.home);
        if cfg!(windows) {
            // Without PATHEXT, PowerShell opens a program as if it were a document.
            // Without its cache of modules, it reads all of them at each start.
            let needed =
                ["COMSPEC", "PATH", "PATHEXT", "PSModuleAnalysisCachePath", "SYSTEMROOT", "WINDIR"];
            let is_needed = |name: &OsStr| needed.iter().any(|it| name.eq_ignore_ascii_case(it));
            command.envs(std::env::vars_os().filter(|(name, _)| is_needed(name)));
            command.env("USERPROFILE", &self.home).env("TEMP", &self.root);
        } else {
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    /// `ccg-install ARGS`
    pub fn cli(&self, args: &[&str]) -> Ran {
        run(self.command(INSTALLER).args(args), "")
    }

    /// A Claude Code payload for `event` in session `s1`, with `fields` laid over it.
    pub fn payload(&self, event: &str, fields: Value) -> Value {
        let mut payload =
            json!({ "session_id": "s1", "cwd": self.project, "hook_event_name": event });
        payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        payload
    }

    /// `ccg-hook NAME` at `event`.
    #[track_caller]
    pub fn hook(&self, name: &str, event: &str, fields: Value) -> Reply {
        reply(self.command(HOOK).arg(name), &self.payload(event, fields))
    }
}

/// The hook for another processor, where `cargo xtask cross qemu` has named one.
fn emulated(program: &OsStr) -> Option<Command> {
    let env = (program == HOOK).then(ccg_hooks::sys::env::Env::from_process)?;
    let mut command = Command::new(env.text("CCG_TEST_EMULATOR")?);
    command.arg(env.text("CCG_TEST_HOOK")?);
    Some(command)
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// stdout, of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Both streams, of a run that must have failed cleanly.
    #[track_caller]
    pub fn failed(self) -> String {
        assert!(
            matches!(self.code, Some(1 | 2)),
            "{:?}\n{}\n{}",
            self.code,
            self.stdout,
            self.stderr
        );
        self.stdout + &self.stderr
    }
}

/// Starts `command` with pipes for all three streams.
pub fn spawn(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    loop {
        match command.spawn() {
            // Another test's fork can briefly hold a program that this one has just written.
            Err(error) if error.kind() == std::io::ErrorKind::ExecutableFileBusy => {}
            other => return other.unwrap(),
        }
    }
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Ran {
    let mut child = spawn(command);
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// What a hook printed; `Null` when it was silent.
#[derive(Debug)]
pub struct Reply(pub Value);

/// Runs a hook, which must exit 0 and grant nothing.
#[track_caller]
pub fn reply(command: &mut Command, payload: &Value) -> Reply {
    let stdout = run(command, payload.to_string()).ok();
    let reply =
        Reply(if stdout.is_empty() { Value::Null } else { serde_json::from_str(&stdout).unwrap() });
    assert_ne!(reply.decision(), "allow");
    reply
}

impl Reply {
    pub fn is_silent(&self) -> bool {
        self.0.is_null()
    }

    pub fn context(&self) -> &str {
        let at_top = self.0["additionalContext"].as_str();
        self.specific("additionalContext").as_str().or(at_top).unwrap_or_default()
    }

    pub fn decision(&self) -> &str {
        self.specific("permissionDecision")
            .as_str()
            .or(self.0["decision"].as_str())
            .unwrap_or_default()
    }

    pub fn reason(&self) -> &str {
        self.specific("permissionDecisionReason")
            .as_str()
            .or(self.0["reason"].as_str())
            .unwrap_or_default()
    }

    pub fn notice(&self) -> &str {
        self.0["systemMessage"].as_str().unwrap_or_default()
    }

    pub fn updated_input(&self) -> &Value {
        self.specific("updatedInput")
    }

    fn specific(&self, key: &str) -> &Value {
        &self.0["hookSpecificOutput"][key]
    }
}

/// Waits for something that takes time, such as the work of a detached process.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    use std::time::{Duration, Instant};
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A stream that nobody reads.
pub fn unread_stream() -> Stdio {
    // Another test's fork can hold a copy of a pipe's end, but cannot undo a shutdown.
    #[cfg(unix)]
    let stream = {
        let (stream, _) = std::os::unix::net::UnixStream::pair().unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        std::os::fd::OwnedFd::from(stream)
    };
    #[cfg(windows)]
    let (_, stream) = std::io::pipe().unwrap();
    stream.into()
}
