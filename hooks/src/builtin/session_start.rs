use crate::call::Call;
use crate::outcome::Outcome;
use anyhow::{Result, bail};

pub fn run(call: &Call) -> Result<Outcome> {
    bail!("{} is not part of this build", call.hook.name)
}
