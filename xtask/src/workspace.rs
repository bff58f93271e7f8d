//! Where the workspace is, and how its binaries are built for this machine.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// No dynamic loader and no relocations: together they cost more than a hook's own work.
pub const STATIC_FLAGS: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

/// Strips a release's own programs. Cargo.toml says why the profile does not.
pub const STRIP: &str = "--config=profile.release.package.ccg-install.strip=true";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

#[expect(clippy::disallowed_methods, reason = "the one place where xtask reads its environment")]
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn target_dir() -> PathBuf {
    root().join(variable("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn executable(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    command
}

/// Either variable would take the place of the flags that are set for a target.
pub fn ignore_callers_flags(cargo: &mut Command) {
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

pub fn host_triple() -> Result<String> {
    stdout_of(Command::new("rustc").args(["--print", "host-tuple"]))
}

/// Builds every program of the workspace for debugging, and returns their folder.
pub fn build_debug() -> Result<PathBuf> {
    // With the tests' features, so that neither build undoes the other.
    run(cargo().args(["build", "--locked", "--workspace", "--all-targets"]))?;
    Ok(target_dir().join("debug"))
}

/// Builds both binaries for this machine, static where Linux allows, and returns their folder.
pub fn build_release() -> Result<PathBuf> {
    let triple = host_triple()?;
    let mut build = cargo();
    build.args(["build", "--release", "--locked", "--package", "ccg-install", "--target", &triple]);
    build.arg("--target-dir").arg(target_dir());
    build.args((!cfg!(target_os = "macos")).then_some(STRIP));
    if cfg!(target_os = "linux") && can_link_statically()? {
        let flags = toml_edit::Array::from_iter(STATIC_FLAGS);
        build.arg(format!("--config=target.{triple}.rustflags={flags}"));
        ignore_callers_flags(&mut build);
    }
    run(&mut build)?;
    Ok(target_dir().join(triple).join("release"))
}

/// Whether an empty program links statically. Fedora, for one, has no static glibc by default.
fn can_link_statically() -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("empty.rs");
    fs_err::write(&source, "fn main() {}")?;
    let mut rustc = Command::new("rustc");
    rustc.current_dir(root()).args(STATIC_FLAGS).arg(source).arg("--out-dir").arg(folder.path());
    let can_link = rustc.output()?.status.success();
    if !can_link {
        eprintln!("There is no static C library here, so hooks will start a little more slowly.");
    }
    Ok(can_link)
}

/// A made-up AWS key, in parts so that no scanner takes this file for a leak.
pub fn made_up_key() -> String {
    ["AKIA", "QZ7R4MXT", "B2LW6HVN"].concat()
}
