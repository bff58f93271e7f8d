//! `ccg-install`: the command line, and the one place that turns an error into an exit code.

mod apply;
mod choices;
mod commands;
mod disk;
mod doctor;
mod finding;
mod generation;
mod lifecycle;
mod plan;
mod receipt;
mod registration;
mod release;
mod settings;
mod survey;
mod terminal;

use anyhow::Result;
use ccg_hooks::config::Config;
use ccg_hooks::env::Env;
use ccg_hooks::places::Places;
use ccg_hooks::project::Project;
use clap::Parser;
use std::process::ExitCode;
use terminal::Terminal;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// All that a command may know of the process it runs in.
pub struct App {
    pub env: Env,
    pub places: Places,
    pub terminal: Terminal,
}

impl App {
    pub fn config(&self) -> Result<Config> {
        Config::of_user(&self.places)
    }

    /// Whether the user has this hook on, by their config or by default.
    pub fn is_chosen(&self, hook: &ccg_hooks::catalog::Hook) -> bool {
        self.config().ok().and_then(|config| config.switch(hook.name)).unwrap_or(hook.default)
    }

    /// The project around the working directory.
    pub fn project(&self) -> Project {
        Project::find(&self.env.cwd, &self.places, &self.config().unwrap_or_default())
    }

    /// Where hosts look for a project's settings.
    pub fn project_root(&self) -> std::path::PathBuf {
        let project = self.project();
        project.checkout.unwrap_or(project.root)
    }
}

fn main() -> ExitCode {
    let cli = commands::Cli::parse();
    let (env, terminal) = (Env::of_process(), Terminal::of_process());
    let run = || cli.run(&App { places: Places::of(&env)?, env, terminal });
    run().unwrap_or_else(|error| {
        terminal.error(&error);
        if error.is::<apply::Interrupted>() { INTERRUPTED.into() } else { ExitCode::FAILURE }
    })
}
