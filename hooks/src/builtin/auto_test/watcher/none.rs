//! Only Linux has a watcher. Elsewhere the tree is walked at the stop.

use crate::call::Call;
use anyhow::Result;
use std::path::PathBuf;
use std::time::SystemTime;

pub fn start(_: &Call) -> Result<()> {
    Ok(())
}

pub use start as work;

pub enum Inquiry {}

impl Inquiry {
    pub fn begin(_: &Call, _: SystemTime) -> Option<Self> {
        None
    }

    pub fn suspects(self) -> Option<Vec<PathBuf>> {
        match self {}
    }
}
