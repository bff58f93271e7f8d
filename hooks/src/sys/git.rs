//! Asks git about a repository, within a deadline, and without running anything that the
//! repository's config names.

use super::env::Env;
use super::process::{self, End, Finished, MAX_OUTPUT_BYTES};
use crate::base::text::{is_in, one_line};
use anyhow::{Context, Result, ensure};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// Settings that name a program, or that make a question write to the repository.
const SETTINGS: [&str; 6] = [
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "diff.autoRefreshIndex=false",
    "diff.submodule=short",
    "log.showSignature=false",
    "safe.bareRepository=explicit",
];
const VARIABLES: [(&str, &str); 5] = [
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("LC_ALL", "C"),
];
/// Verbs that read no file of the work tree, and so start no filter.
const UNFILTERED: &str = "check-ignore config log rev-list rev-parse symbolic-ref";

/// Finds the nearest folder at or above `path` that has a `.git`.
pub(crate) fn checkout_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Git, as it runs in one folder.
pub struct Git<'a> {
    env: &'a Env,
    folder: PathBuf,
    deadline: Instant,
    without_filters: OnceCell<Vec<String>>,
}

impl<'a> Git<'a> {
    /// Prepares to run git in `folder` until `deadline`, and starts nothing yet.
    pub fn new(env: &'a Env, folder: &Path, deadline: Instant) -> Self {
        Self { env, folder: folder.into(), deadline, without_filters: OnceCell::new() }
    }

    /// Runs git with `arguments`, of which the first is the verb. It is an error if git is
    /// missing or late; the exit code is the caller's to judge.
    pub fn run(&self, arguments: &[&str]) -> Result<Finished> {
        self.run_with_input(arguments, b"")
    }

    /// Like [`Self::run`], with `input` on stdin.
    pub(crate) fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Result<Finished> {
        let (&verb, arguments) = arguments.split_first().context("git needs a verb")?;
        let filters = if is_in(UNFILTERED, verb) { &[] } else { self.without_filters()? };
        let settings = SETTINGS.into_iter().chain(filters.iter().map(String::as_str));
        // Looking into a submodule would run git there, under the submodule's own config.
        let options: &[&str] = match verb {
            "status" => &["--ignore-submodules=dirty"],
            "diff" | "diff-index" | "diff-files" | "diff-tree" | "log" | "show" => {
                &["--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty"]
            }
            _ => &[],
        };
        let mut git = Command::new(self.env.which("git").context("git is not on PATH")?);
        git.arg("--no-pager").args(settings.flat_map(|setting| ["-c", setting]));
        git.arg(verb).args(options).args(arguments).envs(VARIABLES).current_dir(&self.folder);
        let left = self.deadline.saturating_duration_since(Instant::now());
        ensure!(!left.is_zero(), "git did not answer in time");
        let finished = process::run(git, input, left).context("cannot run git")?;
        ensure!(finished.end != End::TimedOut, "git did not answer in time");
        Ok(finished)
    }

    /// All that git prints. It is an error if git fails, or prints more than we keep.
    pub fn output(&self, arguments: &[&str]) -> Result<String> {
        let Finished { end, stdout, stderr, .. } = self.run(arguments)?;
        ensure!(end == End::Exited(0), "git failed: {}", one_line(&stderr, 200));
        ensure!(stdout.len() <= MAX_OUTPUT_BYTES, "git's answer is too long");
        Ok(stdout)
    }

    /// Settings that turn each configured filter off. Git has no switch for all of them.
    fn without_filters(&self) -> Result<&[String]> {
        if let Some(settings) = self.without_filters.get() {
            return Ok(settings);
        }
        let found = self.run(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."])?;
        // `-c` would split such a name, and miss the filter.
        let is_plain = !found.stdout.contains(['=', char::REPLACEMENT_CHARACTER]);
        let is_whole = found.stdout.len() <= MAX_OUTPUT_BYTES;
        ensure!(is_plain && is_whole, "git's config has a filter that cannot be turned off");
        let settings = found.stdout.split_terminator('\0').map(|key| format!("{key}="));
        Ok(self.without_filters.get_or_init(|| settings.collect()))
    }
}
