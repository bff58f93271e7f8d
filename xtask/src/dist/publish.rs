//! `cargo xtask publish`: the last steps of the release workflow.

use super::stamp::{Origin, Stamp};
use super::{VERSION, folder, npm, tools};
use crate::workspace;
use anyhow::Result;
use std::process::Command;

#[derive(clap::Subcommand)]
pub enum What {
    /// Create this version's GitHub release from target/dist
    Assets,
    /// Publish target/dist's npm packages, if NODE_AUTH_TOKEN is set
    Npm,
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
        What::Npm => npm_packages(),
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

fn npm_packages() -> Result<()> {
    if workspace::variable(npm::TOKEN).is_none() {
        println!("{} is not set, so the npm packages are not published.", npm::TOKEN);
        return Ok(());
    }
    let program = tools::system("npm", "npm")?;
    npm::publish(&super::output(), VERSION, || Command::new(&program))
}

fn crates(origin: Origin, dry_run: bool) -> Result<()> {
    if !dry_run && workspace::variable("CARGO_REGISTRY_TOKEN").is_none() {
        println!("CARGO_REGISTRY_TOKEN is not set, so the crates are not published.");
        return Ok(());
    }
    let tree = Stamp { version: VERSION.into(), origin }.copy_of_workspace()?;
    // A published crate loses the workspace's profile, whose Cargo.toml says why this matters.
    let manifest = tree.join("installer/Cargo.toml");
    let text = fs_err::read_to_string(&manifest)?;
    fs_err::write(manifest, text + "\n[profile.release]\nstrip = false\n")?;
    let mut cargo = workspace::cargo();
    cargo.arg(if dry_run { "package" } else { "publish" });
    cargo.args([
        "--workspace",
        "--exclude=xtask",
        "--exclude=ccg-fuzz",
        "--locked",
        "--allow-dirty",
        "--target-dir",
    ]);
    workspace::run(cargo.arg(workspace::target_dir()).current_dir(tree))
}
