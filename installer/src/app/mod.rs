//! The process that a command runs in: its environment, terminal, interrupts and view of the disk.

pub mod disk;
pub mod finding;
pub mod interrupts;
pub mod package_manager;
pub mod terminal;
pub mod time;
pub mod user_path;

use anyhow::{Context, Result, ensure};
use ccg_hooks::config::Config;
use ccg_hooks::hook::HookId;
use ccg_hooks::project::Project;
use ccg_hooks::runtime::catalog;
use ccg_hooks::sys::env::Env;
use ccg_hooks::sys::places::Places;
use std::path::PathBuf;
use terminal::Terminal;

/// The environment, folders and terminal of the running command.
pub struct App {
    pub env: Env,
    pub places: Places,
    pub terminal: Terminal,
}

impl App {
    /// Reads the user's `config.toml`.
    pub fn config(&self) -> Result<Config> {
        Config::load_user(&self.places)
    }

    /// Whether the user has this hook on, by their config or by default.
    pub fn is_chosen(&self, hook: HookId) -> bool {
        catalog::get(hook).is_chosen_in(&self.config().unwrap_or_default())
    }

    /// The project around the working directory.
    pub fn project(&self) -> Project {
        Project::find(&self.env.cwd, &self.places, &self.config().unwrap_or_default())
    }

    /// Returns the folder in which hosts look for a project's settings.
    pub fn project_root(&self) -> PathBuf {
        let project = self.project();
        project.checkout.unwrap_or(project.root)
    }
}

/// Returns the project's `.ccg` folder, or where it would be created.
pub fn ccg_folder(project: &Project) -> PathBuf {
    project.ccg.clone().unwrap_or_else(|| project.root.join(".ccg"))
}

/// The path of a file in the project's `.ccg` that we are about to write.
pub fn team_file(project: &Project, places: &Places, name: &str) -> Result<PathBuf> {
    let path = ccg_folder(project).join(name);
    // A repository can link its file, or the folder, to one of the user's.
    for part in path.ancestors().take(2) {
        let cannot = || format!("cannot use {}", places.show(part));
        let is_there = project.resolve(part).with_context(cannot)?.is_some();
        ensure!(is_there || !part.is_symlink(), "{}: it is a link to nothing", cannot());
    }
    Ok(path)
}
