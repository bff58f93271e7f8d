//! A throw-away folder with the programs, homes and projects that cases run in.

use super::event::Event;
use super::fixtures::{self, Shape};
use super::job::Job;
use crate::workspace;
use anyhow::{Context, Result};
use serde_json::Value;
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const INSTALL: [&str; 4] = ["install", "--yes", "--hooks", "all"];
const HOOK: &str = "ccg-hook";
/// The workspace's release profile.
const RELEASE_FLAGS: [&str; 5] =
    ["-Copt-level=3", "-Ccodegen-units=1", "-Clto", "-Cpanic=abort", "-Cstrip=symbols"];

pub struct Lab {
    _folder: tempfile::TempDir,
    root: PathBuf,
    pub installer: PathBuf,
    homes: Cell<usize>,
}

impl Lab {
    pub fn build(programs: &Path) -> Result<Self> {
        let installer = workspace::executable(&fs_err::canonicalize(programs)?, "ccg-install");
        let folder = tempfile::Builder::new().prefix("ccg-bench-").tempdir()?;
        let root = folder.path().canonicalize()?;
        let lab = Self { _folder: folder, root, installer, homes: Cell::new(0) };
        for name in ["floor", "gauge", "stand_in"] {
            let mut rustc = Command::new("rustc");
            rustc.current_dir(workspace::root()).arg(format!("xtask/src/bench/programs/{name}.rs"));
            rustc.arg("--edition=2024").args(RELEASE_FLAGS).arg("-o").arg(lab.root.join(name));
            if cfg!(target_os = "linux") {
                rustc.args(workspace::STATIC_FLAGS);
            }
            workspace::run(&mut rustc)?;
        }
        fs_err::copy(workspace::executable(programs, HOOK), lab.program(HOOK))?;
        Ok(lab)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Waits until the fixtures are on disk, so that writing them slows no run.
    pub fn settle(&self) -> Result<()> {
        workspace::run(Command::new("sync").arg("-f").arg(&self.root))?;
        // A program that was just written is cached in large pages, and starts sooner until the
        // system splits or drops them. Read from disk, it is as users have it from then on.
        #[cfg(target_os = "linux")]
        for name in ["floor", HOOK] {
            let program = std::fs::File::open(self.program(name))?;
            rustix::fs::fadvise(program, 0, None, rustix::fs::Advice::DontNeed)?;
        }
        Ok(())
    }

    pub fn empty_home(&self) -> Result<PathBuf> {
        let home = self.root.join(format!("home-{}", self.homes.replace(self.homes.get() + 1)));
        fixtures::reset_home(&home)?;
        Ok(home)
    }

    /// Each case has its own, so that none sees another's state or log.
    pub fn installed_home(&self) -> Result<PathBuf> {
        let home = self.empty_home()?;
        Job::of(&self.installer, &INSTALL, &home, &home)?.printing("").time()?;
        // As on a user's machine, all hooks are one file.
        let installed = home.join(".local/share/ccg/bin").join(HOOK);
        fs_err::remove_file(&installed)?;
        fs_err::hard_link(self.program(HOOK), installed)?;
        Ok(home)
    }

    /// Made on first use, then shared.
    pub fn project(&self, shape: Shape) -> Result<PathBuf> {
        let Shape { tasks, all_open, files } = shape;
        let project = self.root.join(format!("project-{tasks}-{all_open}-{files}"));
        if !project.exists() {
            fixtures::project(&project, shape)?;
        }
        Ok(project)
    }

    /// `ccg-install ARGS` as installed, in a project.
    pub fn command(&self, shape: Shape, args: &[&str]) -> Result<Job> {
        let home = self.installed_home()?;
        Job::of(&home.join(".local/bin/ccg-install"), args, &home, &self.project(shape)?)
    }

    /// The command that the installer registered for `hook`, fed what Claude Code sends.
    pub fn hook(&self, hook: &str, shape: Shape, event: &Event) -> Result<Job> {
        self.hook_in(&self.installed_home()?, hook, shape, event)
    }

    pub fn hook_in(&self, home: &Path, hook: &str, shape: Shape, event: &Event) -> Result<Job> {
        let project = self.project(shape)?;
        let argv = vec![home.join(".local/share/ccg/bin/ccg-hook").into(), hook.into()];
        let job = Job::new(registered(home, hook, event.name)?, argv, home, &project);
        Ok(job
            .with("CLAUDE_PROJECT_DIR", &project)
            .with("CLAUDE_PID", "4242")
            .fed(event.sent_in(&project)))
    }

    /// `job` starts `name` from its `PATH`. That is a program that does nothing, and the time to
    /// run it alone is taken off.
    pub fn standing_in(&self, name: &str, through_shell: bool, job: Job) -> Result<Job> {
        let (tools, proof) = (job.home.join("tools"), job.home.join("proof"));
        fs_err::create_dir(&tools)?;
        fs_err::copy(self.program("stand_in"), tools.join(name))?;
        let equip = |job: Job| job.with("PATH", &tools).with("BENCH_PROOF", &proof);
        let mut alone = equip(Job::new(name.into(), vec![tools.join(name).into()], &tools, &tools));
        Ok(equip(job).less(move || {
            std::fs::remove_file(&proof).context("the hook started no program")?;
            let time = if through_shell { alone.time() } else { alone.time_without_shell() }?;
            fs_err::remove_file(&proof)?;
            Ok(time)
        }))
    }
}

fn registered(home: &Path, hook: &str, event: &str) -> Result<String> {
    let settings: Value =
        serde_json::from_slice(&fs_err::read(home.join(".claude/settings.json"))?)?;
    let groups = settings["hooks"][event].as_array().into_iter().flatten();
    let handlers = groups.flat_map(|group| group["hooks"].as_array()).flatten();
    let mut commands = handlers.filter_map(|handler| handler["command"].as_str());
    let command = commands.find(|command| command.split([' ', ';']).any(|word| word == hook));
    Ok(command.with_context(|| format!("{hook} is not registered at {event}"))?.to_owned())
}
