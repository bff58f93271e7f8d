//! Only Linux has a watcher. Elsewhere the tree is walked at the stop.

use crate::call::Call;
use anyhow::Result;
use std::path::PathBuf;
use std::time::SystemTime;

pub fn start(_: &Call) -> Result<()> {
    Ok(())
}

pub use start as work;

pub fn suspects(_: &Call, _: SystemTime) -> Option<Vec<PathBuf>> {
    None
}
