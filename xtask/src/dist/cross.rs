//! One target's release build. zig compiles the C and links, so no Apple or Microsoft SDK is needed.

use super::{archive, tools};
use crate::workspace::{self, STATIC_FLAGS};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns the folder of the two programs.
pub fn build(tree: &Path, triple: &str) -> Result<PathBuf> {
    ensure!(cfg!(unix), "releases are built on Linux or macOS");
    let (zig, output) = (tools::zig()?, workspace::target_dir().join("cross"));
    let mut build = Command::new(zig.join("cargo-zigbuild"));
    build.args(["zigbuild", "--release", "--locked", "--package=ccg-install", "--target", triple]);
    build.arg("--target-dir").arg(&output).current_dir(tree);
    build.env("PATH", std::env::join_paths([zig].into_iter().chain(tools::search_path()))?);
    for cache in ["CARGO_ZIGBUILD_CACHE_DIR", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"] {
        build.env(cache, tools::folder().join("cache"));
    }
    // Left alone, zig asks for macOS 15, and Windows programs carry the time of the build.
    build.env("MACOSX_DEPLOYMENT_TARGET", "11.0");
    build.env("SOURCE_DATE_EPOCH", archive::EPOCH.to_string());

    let mut flags = anonymous_paths()?;
    let sysroot =
        PathBuf::from(workspace::stdout_of(Command::new("rustc").arg("--print=sysroot"))?);
    if !sysroot.join("lib/rustlib").join(triple).exists() {
        let source = tools::rust_source(&sysroot).with_context(|| {
            format!("no standard library for this target. Run: rustup target add {triple}")
        })?;
        // Unstable, so used only where rustup has not supplied the target.
        build.arg("-Zbuild-std=std,panic_abort").env("RUSTC_BOOTSTRAP", "1");
        build.env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
        flags.extend(triple.ends_with("musl").then(|| "-Clink-self-contained=no".into()));
    }
    if triple.ends_with("musl") {
        flags.extend(STATIC_FLAGS.map(String::from));
    } else if triple.ends_with("darwin") {
        // Link-only lists of the system functions that check certificates.
        flags.push(format!("-Lframework={}", workspace::root().join("xtask/frameworks").display()));
    }
    workspace::run(build.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    Ok(output.join(triple).join("release"))
}

/// Panic messages name source files, and would otherwise show where this machine keeps them.
fn anonymous_paths() -> Result<Vec<String>> {
    let cargo_home = workspace::variable("CARGO_HOME").context("run this as `cargo xtask`")?;
    Ok(vec![
        format!("--remap-path-prefix={cargo_home}=cargo"),
        format!("--remap-path-prefix={}=target", workspace::target_dir().display()),
    ])
}
