//! `cargo xtask publish`: the last steps of the release workflow.

use super::stamp::{Origin, Stamp};
use super::{VERSION, folder, tools};
use crate::workspace;
use anyhow::Result;
use std::process::Command;

#[derive(clap::Subcommand)]
pub enum What {
    /// Create this version's GitHub release from target/dist
    Assets,
    /// Publish the stamped crates, if CARGO_REGISTRY_TOKEN is set
    Crates {
        #[command(flatten)]
        origin: Origin,
        /// Only package the crates and build them from their packages
        #[arg(long)]
        dry_run: bool,
    },
}

pub fn run(what: What) -> Result<()> {
    match what {
        What::Assets => assets(),
        What::Crates { origin, dry_run } => crates(origin, dry_run),
    }
}

/// gh keeps the release a draft until every file is there, so `latest` is never half a release.
fn assets() -> Result<()> {
    let mut create = Command::new(tools::system("gh", "gh")?);
    create.args(["release", "create", &format!("v{VERSION}"), "--verify-tag", "--generate-notes"]);
    create.args(VERSION.contains('-').then_some("--prerelease"));
    workspace::run(create.args(folder::names_in(&super::output())?).current_dir(super::output()))
}

fn crates(origin: Origin, dry_run: bool) -> Result<()> {
    if !dry_run && workspace::variable("CARGO_REGISTRY_TOKEN").is_none() {
        println!("CARGO_REGISTRY_TOKEN is not set, so the crates are not published.");
        return Ok(());
    }
    let tree = Stamp { version: VERSION.into(), origin }.copy_of_workspace()?;
    let mut cargo = workspace::cargo();
    cargo.arg(if dry_run { "package" } else { "publish" });
    cargo.args(["--workspace", "--exclude=xtask", "--locked", "--allow-dirty", "--target-dir"]);
    workspace::run(cargo.arg(workspace::target_dir()).current_dir(tree))
}
