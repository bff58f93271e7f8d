//! `cargo xtask ci`: the checks that need no coding agent.

use crate::workspace::{self, cargo};
use anyhow::Result;
use std::process::Command;

pub fn run() -> Result<()> {
    workspace::run(cargo().args(["fmt", "--all", "--check"]))?;
    let lints = ["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"];
    workspace::run(cargo().args(lints))?;
    if cfg!(target_os = "linux") {
        let scripts = [".ci/run", "dist/install.sh"];
        workspace::run(Command::new("shellcheck").args(scripts).current_dir(workspace::root()))?;
    }
    workspace::run(cargo().args(["test", "--workspace", "--locked"]))
}
