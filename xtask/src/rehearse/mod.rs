//! `cargo xtask rehearse`: publish two versions on loopback, and use them as people will.
//!
//! The versions are the workspace's with `-rehearsal.1` and `-rehearsal.2` added. Nothing here
//! touches the real home, and the programs under test get none of the real environment.

mod binstall;
mod emulators;
mod expect;
mod home;
mod journey;
mod powershell;
mod refusals;
mod site;

use crate::dist::{self, targets, tools};
use crate::workspace;
use anyhow::{Context, Result, ensure};
use site::Site;
use std::process::Command;

#[derive(clap::Args)]
pub struct Args {
    /// Only the journey and the refusals, with debug builds for this machine and no cross tools
    #[arg(long)]
    pub quick: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let is_supported = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    ensure!(args.quick || is_supported, "the full rehearsal needs x86_64 Linux; try --quick");
    let emulators = (!args.quick).then(emulators::Emulators::find).transpose()?;
    let site = Site::start(args.quick)?;
    step("dist", || site.publish())?;
    step("install, doctor, upgrade, rollback, uninstall", || journey::whole(&site))?;
    step("bad archives are refused", || refusals::run(&site))?;
    let Some(emulators) = emulators else { return Ok(()) };
    step("cargo-binstall", || binstall::run(&site))?;
    step("Linux aarch64 under qemu", || emulators.linux_arm(&site))?;
    step("Windows x86_64 under wine", || emulators.windows(&site))?;
    step("install.ps1 under PowerShell", || powershell::run(&site))?;
    step("actionlint", lint_workflows)
}

/// `cargo xtask smoke`: target/dist's archive for this machine, through its install script.
pub fn smoke(target: targets::Target) -> Result<()> {
    step(target.triple, || journey::smoke(&dist::output(), target.triple))
}

fn step(name: &str, check: impl FnOnce() -> Result<()>) -> Result<()> {
    check().with_context(|| format!("failed: {name}"))?;
    println!("ok: {name}");
    Ok(())
}

fn lint_workflows() -> Result<()> {
    workspace::run(Command::new(tools::actionlint()?).current_dir(workspace::root()))
}
