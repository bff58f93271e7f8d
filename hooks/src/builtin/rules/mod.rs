//! The user's own hooks, from `rules.json`.

mod file;
mod matcher;
mod pattern;
mod rule;

pub use file::{EVENTS, MAX_BYTES, Mistake, RulesFile, VERSION, event_named};
pub use rule::Rule;

use crate::call::Call;
use crate::outcome::Outcome;
use anyhow::{Result, bail};

pub fn run(call: &Call) -> Result<Outcome> {
    bail!("{} is not part of this build", call.hook.name)
}
