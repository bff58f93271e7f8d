//! `auto-test`, whose stop depends on the call before it.

use super::events::USUAL_BYTES;
use crate::bench::event::{Event, shell, stop, write};
use crate::bench::fixtures::{self, CLOCK_STEP, EDITED_FILE, Shape};
use crate::bench::job::Job;
use crate::bench::lab::Lab;
use anyhow::Result;
use std::thread::sleep;

pub fn after_edit(lab: &Lab, shape: Shape) -> Result<Job> {
    let call = write("PreToolUse", &fixtures::source(USUAL_BYTES));
    let (mut before, stop) = turn(lab, shape, &call)?;
    let edit = editor(lab, shape)?;
    lab.standing_in("cargo", true, stop.after(move |_| before.time().and_then(|_| edit())))
}

/// The worst case: only a look at every file shows that the command changed none.
pub fn after_command(lab: &Lab, shape: Shape) -> Result<Job> {
    let (mut before, stop) = turn(lab, shape, &shell("./scripts/check.sh"))?;
    // A needless test run fails, since the suite is `cargo test` and there is no cargo.
    Ok(stop.with("PATH", "/nonexistent").after(move |_| {
        // Another case's edit must be too old to count as this one's.
        sleep(CLOCK_STEP);
        before.time().map(drop)
    }))
}

/// The hook's call before `call` and at the stop, in a trusted project.
fn turn(lab: &Lab, shape: Shape, call: &Event) -> Result<(Job, Job)> {
    let mut trust = lab.command(shape, &["trust", "--yes"])?.printing("cargo test");
    trust.time()?;
    let hook = |event| lab.event_in(&trust.home, shape, event);
    Ok((hook(call)?, hook(&stop())?))
}

fn editor(lab: &Lab, shape: Shape) -> Result<impl Fn() -> Result<()> + use<>> {
    let (file, content) = (lab.project(shape)?.join(EDITED_FILE), fixtures::source(USUAL_BYTES));
    Ok(move || fixtures::write(&file, &content))
}
