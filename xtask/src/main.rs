//! `cargo xtask VERB`: one module for each verb.

mod install;
mod workspace;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Verb {
    /// Build both binaries and run the installer with ARGS
    #[command(disable_help_flag = true)]
    Install(install::Args),
}

fn main() -> anyhow::Result<ExitCode> {
    match Verb::parse() {
        Verb::Install(args) => install::run(&args),
    }
}
