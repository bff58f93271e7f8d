use crate::App;
use anyhow::{Result, bail};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &App, _: Args) -> Result<ExitCode> {
    bail!("this command is not part of this build")
}
