//! A throw-away user: a home with Claude Code settings of their own, and a project with a task.

use super::expect::{expect, start};
use crate::dist::folder::sha256;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use walkdir::WalkDir;

const SETTINGS: &str = "{\n\t\"model\": \"opus\"\n}";
const TASK: &str = "Rehearse the release";
/// Where Windows and PowerShell keep files of their own.
const SYSTEM_FOLDERS: [&str; 2] = ["Temp", "Microsoft"];

pub struct Home {
    pub root: tempfile::TempDir,
    pub path: PathBuf,
    at_first: BTreeSet<String>,
}

impl Home {
    pub fn new() -> Result<Self> {
        let root = tempfile::tempdir()?;
        let path = root.path().join("a user's home");
        if cfg!(windows) {
            fs_err::create_dir_all(path.join("AppData/Local"))?;
            fs_err::create_dir_all(path.join("AppData/Roaming"))?;
        }
        Self::at(root, path)
    }

    pub fn at(root: tempfile::TempDir, path: PathBuf) -> Result<Self> {
        let task = root.path().join("project/.ccg/tasks/rehearse");
        for folder in [&task, &path.join(".claude"), &root.path().join("tmp")] {
            fs_err::create_dir_all(folder)?;
        }
        let state = json!({ "id": "rehearse", "title": TASK, "status": "in_progress" });
        fs_err::write(task.join("task.json"), state.to_string())?;
        fs_err::write(path.join(".claude/settings.json"), SETTINGS)?;
        Ok(Self { at_first: contents(&path)?, root, path })
    }

    /// Any program, in the project, with nothing of the real environment but the system's paths.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.root.path().join("project"));
        if cfg!(windows) {
            let system = ["PATH", "PATHEXT", "PSModuleAnalysisCachePath", "SYSTEMROOT", "WINDIR"];
            command.envs(
                system.map(|name| (name, crate::workspace::variable(name).unwrap_or_default())),
            );
            command.env("USERPROFILE", &self.path).env("TEMP", self.root.path().join("tmp"));
        } else {
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin:/usr/sbin");
            command.env("HOME", &self.path).env("TMPDIR", self.root.path().join("tmp"));
        }
        command
    }

    /// The installed `ccg-install ARGS`.
    pub fn installer(&self, args: &[&str]) -> Command {
        let program = crate::workspace::executable(&self.path.join(".local/bin"), "ccg-install");
        let mut command = self.command(program);
        command.args(args);
        command
    }

    /// The handler that the settings hold for a prompt.
    pub fn handler(&self) -> Result<Value> {
        let settings = fs_err::read(self.path.join(".claude/settings.json"))?;
        let settings: Value = serde_json::from_slice(&settings)?;
        let groups = settings["hooks"]["UserPromptSubmit"].as_array().into_iter().flatten();
        let mut handlers = groups.map(|group| &group["hooks"][0]);
        let handler = handlers.find(|handler| handler.to_string().contains("dispatch"));
        handler.cloned().context("no handler of ours is registered")
    }

    /// Runs that handler as the host would.
    pub fn call_registered_hook(&self) -> Result<()> {
        let handler = self.handler()?;
        let line = handler["command"].as_str().unwrap_or_default();
        match handler["args"].as_array() {
            Some(args) => call_hook(self.command(line).args(args.iter().filter_map(Value::as_str))),
            None => call_hook(self.command("sh").args(["-c", line])),
        }
    }

    pub fn contents(&self) -> Result<BTreeSet<String>> {
        contents(&self.path)
    }

    pub fn expect_contents(&self, expected: &BTreeSet<String>) -> Result<()> {
        let now = self.contents()?;
        let changed: Vec<_> = now.symmetric_difference(expected).collect();
        ensure!(changed.is_empty(), "the home has changed: {changed:#?}");
        Ok(())
    }

    /// On Windows, a running program's file goes a moment after the program ends.
    pub fn expect_as_at_first(&self) -> Result<()> {
        for _ in 0..50 {
            if self.contents().is_ok_and(|now| now == self.at_first) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        self.expect_contents(&self.at_first)
    }
}

/// Each folder's path, and each file's path and checksum.
fn contents(home: &Path) -> Result<BTreeSet<String>> {
    let is_the_users =
        |entry: &walkdir::DirEntry| !SYSTEM_FOLDERS.iter().any(|name| entry.file_name() == *name);
    let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
        let entry = entry?;
        let bytes = entry.file_type().is_file().then(|| fs_err::read(entry.path())).transpose()?;
        let sum = bytes.as_deref().map(sha256).unwrap_or_default();
        Ok(format!("{} {sum}", entry.path().strip_prefix(home)?.display()))
    };
    WalkDir::new(home).min_depth(1).into_iter().filter_entry(is_the_users).map(describe).collect()
}

/// Sends a prompt to a `workflow-state` command, which must answer with the project's task.
pub fn call_hook(command: &mut Command) -> Result<()> {
    let mut hook = start(command)?;
    // Always one session, since a second would leave the task to the first.
    let prompt = format!("go on with part {}", hook.id());
    let payload =
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": prompt });
    hook.stdin.take().context("no stdin")?.write_all(payload.to_string().as_bytes())?;
    expect(hook, true, TASK).with_context(|| format!("{command:?}"))
}
