//! A formatter that is set up for one file, and how it is run.

use super::choice::{self, Choice, Evidence};
use super::tools::{BIOME, BLACK, CLANG_FORMAT, OXFMT, PRETTIER, RUFF};
use super::{javascript, rust};
use crate::builtin::automation::folder::Folder;
use crate::project::Project;
use crate::state::trust::{self, TrustRequest};
use crate::sys::env::Env;
use crate::sys::files;
use crate::sys::process::{self, Finished};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const NODE_BINS: &[&str] = &["node_modules/.bin"];
const PYTHON_BINS: &[&str] = &[".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"];

/// A program that reads one file's text on stdin and prints it formatted. It never writes
/// the file, since the result may be unwanted, and a full disk would leave half of it.
pub(super) struct Formatter {
    pub name: &'static str,
    /// `None` when it is not installed.
    pub program: Option<PathBuf>,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    pub trust_requests: Vec<TrustRequest>,
    /// False if the project may only lint with it.
    pub is_certain: bool,
    /// It prints LF where the project's own command would accept CRLF.
    pub loses_crlf: bool,
}

/// A file inside a project.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub env: &'a Env,
    pub file: &'a Path,
    pub folder: Folder<'a>,
}

impl<'a> Site<'a> {
    /// Places `file` in `project`.
    pub fn new(env: &'a Env, project: &'a Project, file: &'a Path) -> Self {
        Self { env, file, folder: Folder { project, path: file.parent().unwrap_or(file) } }
    }

    /// Sets up the formatter that the project uses for this file, if that is clear.
    pub fn formatter(self) -> Option<Formatter> {
        match &*self.file.extension()?.to_str()?.to_ascii_lowercase() {
            "rs" => rust::formatter(self),
            "go" => Some(self.program("gofmt", self.folder, &[])),
            other => self.chosen(&choice::choose(self.folder, self.file, other)?),
        }
    }

    /// Looks for `name` in the `bins` folders at and above `folder`, and then on `PATH`.
    pub fn program(self, name: &'static str, folder: Folder, bins: &[&str]) -> Formatter {
        let project = folder.project;
        let own = folder.and_above().flat_map(|f| bins.iter().map(move |bin| f.path.join(bin)));
        let program = files::find_program(name, own.chain(self.env.search_path()));

        let own = program.iter().filter(|program| program.starts_with(project.top()));
        Formatter {
            name,
            trust_requests: own.map(|program| trust::to_run(project, program)).collect(),
            program,
            arguments: Vec::new(),
            folder: folder.path.into(),
            is_certain: true,
            loses_crlf: false,
        }
    }

    fn chosen(self, choice: &Choice) -> Option<Formatter> {
        let (bins, arguments, path_option): (_, &[&str], _) = match choice.tool {
            tool if *tool == BIOME => (NODE_BINS, &["format"], "--stdin-file-path="),
            tool if *tool == OXFMT => (NODE_BINS, &[], "--stdin-filepath="),
            tool if *tool == PRETTIER => (NODE_BINS, &["--ignore-unknown"], "--stdin-filepath="),
            tool if *tool == RUFF => {
                (PYTHON_BINS, &["format", "--force-exclude", "--no-cache"], "--stdin-filename=")
            }
            tool if *tool == BLACK => (PYTHON_BINS, &["--quiet", "-"], "--stdin-filename="),
            tool if *tool == CLANG_FORMAT => {
                (PYTHON_BINS, &["--fallback-style=none"], "--assume-filename=")
            }
            _ => return None,
        };
        let mut formatter = self.program(choice.tool.name, self.folder, bins);
        formatter.folder = choice.folder.path.into();
        formatter.is_certain = choice.evidence != Evidence::SharedSettings;
        formatter.arguments.extend(arguments.iter().map(Into::into));
        formatter
            .arguments
            .push([path_option.as_ref(), self.file.as_os_str()].into_iter().collect());
        for (name, value) in choice.options.iter().filter(|(name, _)| !javascript::is_config(name))
        {
            let joint = if name.len() > 2 { "=" } else { "" };
            let value = value.as_ref().map(|value| format!("{joint}{value}"));
            formatter.arguments.push(format!("{name}{}", value.unwrap_or_default()).into());
        }
        javascript::add_settings(self, choice, formatter)
    }
}

impl Formatter {
    /// Runs it on `text`.
    pub fn run(&self, text: &str, deadline: Instant) -> Result<Finished> {
        let mut run = self.run_with(&self.arguments, text, deadline)?;
        if self.loses_crlf && has_crlf(text) {
            run.stdout = run.stdout.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        // Reading the output dropped any byte-order mark.
        if text.starts_with('\u{feff}') && !run.stdout.is_empty() {
            run.stdout.insert(0, '\u{feff}');
        }
        Ok(run)
    }

    /// Runs the same program with other arguments.
    pub fn run_with(&self, arguments: &[OsString], input: &str, end: Instant) -> Result<Finished> {
        let mut command = Command::new(self.program.as_ref().context("it is not installed")?);
        command.args(arguments).current_dir(&self.folder);
        // rustup would fetch the toolchain that a repository names.
        command.env("NO_COLOR", "1").env("RUSTUP_AUTO_INSTALL", "0");
        process::run(command, input.as_bytes(), end.saturating_duration_since(Instant::now()))
            .with_context(|| format!("cannot start {}", self.name))
    }
}

/// Whether the first line ends in CRLF.
pub(super) fn has_crlf(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'))
}
