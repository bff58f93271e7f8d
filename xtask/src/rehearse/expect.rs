//! Runs a command, and checks how it ends and what it says.

use anyhow::{Context, Result, ensure};
use std::process::{Child, Command, Stdio};

/// Runs a command that must succeed and say `part`.
pub fn succeeds(command: &mut Command, part: &str) -> Result<()> {
    expect(start(command)?, true, part).with_context(|| format!("{command:?}"))
}

/// Runs a command that must fail and say `part`.
pub fn fails(command: &mut Command, part: &str) -> Result<()> {
    expect(start(command)?, false, part).with_context(|| format!("{command:?}"))
}

pub fn start(command: &mut Command) -> Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().with_context(|| format!("cannot start {command:?}"))
}

pub fn expect(child: Child, success: bool, part: &str) -> Result<()> {
    let output = child.wait_with_output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success() == success, "it ended with {}:\n{said}", output.status);
    ensure!(said.contains(part), "it did not say {part:?}:\n{said}");
    Ok(())
}
