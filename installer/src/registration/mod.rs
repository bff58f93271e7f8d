//! Where each host keeps its settings, and how a hook is registered there. One file for each host.

mod caveman;
mod claude;
mod codex;
pub mod command;
mod gemini;

use crate::App;
use crate::finding::Finding;
use crate::settings::Document;
use anyhow::Result;
use ccg_hooks::catalog::{Hook, Tools, Trigger};
use ccg_hooks::hosts::{self, Dialect};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

pub static HOSTS: [&Host; 4] = [&claude::CLAUDE, &codex::CODEX, &gemini::GEMINI, &caveman::CAVEMAN];
pub static DEFAULT_HOST: &Host = &claude::CLAUDE;

pub struct Host {
    pub dialect: &'static Dialect,
    /// The settings file of user scope, by the host's own home variable.
    pub user_file: fn(&App) -> PathBuf,
    /// The settings file of project scope, from the project's root.
    pub project_file: &'static str,
    /// Further files that the host reads and we never register in, lowest precedence first.
    pub other_files: fn(&Path) -> Vec<(Scope, PathBuf)>,
    pub allows_comments: bool,
    /// Whether the same handler in two scopes runs once.
    pub merges_identical: bool,
    /// The step that the user must take after hooks change. Such approval goes by position.
    pub approval: Option<&'static str>,
    /// Whether the host reads slash commands from the profile that holds the knowledge.
    pub has_commands: bool,
    pub style: command::Style,
    matcher: fn(&[&str]) -> String,
    /// A handler's fields other than its command.
    options: fn(&Hook, &Trigger) -> Value,
    /// What would make the host discard the whole file.
    pub flaws: fn(&Document) -> Vec<Flaw>,
    /// What else keeps registered hooks from running, given all the files that the host reads.
    pub obstacles: fn(&App, &[SettingsFile]) -> Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    #[value(skip)]
    Local,
    #[value(skip)]
    Managed,
}

pub struct SettingsFile {
    pub scope: Scope,
    pub path: PathBuf,
    pub document: Document,
}

pub struct Flaw {
    pub place: String,
    pub cause: String,
    /// The entry at fault, to know it again after other edits.
    pub entry: Value,
}

/// One handler as data, which a stored generation keeps.
#[derive(Clone, Serialize, Deserialize)]
pub struct Registration {
    pub hook: String,
    pub event: String,
    pub matcher: Option<String>,
    pub options: Map<String, Value>,
}

pub fn find(name: &str) -> Result<&'static Host> {
    let dialect = hosts::find(name)?;
    Ok(HOSTS.into_iter().find(|host| host.name() == dialect.name).expect("each dialect has a host"))
}

impl Host {
    pub fn name(&self) -> &'static str {
        self.dialect.name
    }

    pub fn title(&self) -> &'static str {
        self.dialect.title
    }

    pub fn is_present(&self, app: &App) -> bool {
        app.env.which(self.name()).is_some()
            || (self.user_file)(app).parent().is_some_and(Path::is_dir)
    }

    pub fn registrations(&self, hook: &Hook) -> Vec<Registration> {
        let register = |trigger: Trigger| {
            let names = match trigger.tools {
                Tools::Any => trigger.sources.to_vec(),
                class => self.dialect.tool_names(class),
            };
            Some(Registration {
                hook: hook.name.into(),
                event: self.dialect.event_name(trigger.event)?.into(),
                matcher: (!names.is_empty()).then(|| (self.matcher)(&names)),
                options: (self.options)(hook, &trigger).as_object()?.clone(),
            })
        };
        hook.registrations_in(self.dialect).into_iter().filter_map(register).collect()
    }
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Local => "local",
            Self::Managed => "managed",
        }
    }
}

/// The file with the last word on a switch, if it sets the switch to `value`.
fn decided_by<'a>(
    files: &'a [SettingsFile],
    pointer: &str,
    value: bool,
) -> Option<&'a SettingsFile> {
    let last = files.iter().rfind(|file| file.document.value().pointer(pointer).is_some())?;
    (last.document.value().pointer(pointer)? == value).then_some(last)
}

fn all_hooks_disabled(app: &App, files: &[SettingsFile]) -> Option<Finding> {
    let path = app.places.show(&decided_by(files, "/disableAllHooks", true)?.path);
    Some(Finding::error(format!("disableAllHooks in {path} stops every hook"), "Remove that key."))
}
