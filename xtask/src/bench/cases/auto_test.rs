//! `auto-test`, whose stop depends on the call before it.

use super::hooks::USUAL_BYTES;
use crate::bench::event::{Event, prompt, shell, stop, write};
use crate::bench::fixtures::{self, CLOCK_STEP, EDITED_FILE, Shape};
use crate::bench::job::Job;
use crate::bench::lab::Lab;
use anyhow::Result;
use std::thread::sleep;
use std::time::Duration;

/// Between a command and the stop lie the command and the model's answer. Here that is 0.5 s for
/// 100,000 files, and in proportion for others, which is time for a watcher to walk them.
const TURN_PER_FILE: Duration = Duration::from_micros(5);
const SHORTEST_TURN: Duration = Duration::from_millis(10);

pub enum Watcher {
    Ready,
    /// As on other systems.
    None,
}

pub fn after_edit(lab: &Lab, shape: Shape) -> Result<Job> {
    let call = write("PreToolUse", &fixtures::source(USUAL_BYTES));
    let (mut before, stop) = turn(lab, shape, &call)?;
    let edit = editor(lab, shape)?;
    lab.standing_in("cargo", true, stop.after(move |_| before.time().and_then(|_| edit())))
}

/// The worst case: only a look at every file shows that the command changed none.
pub fn after_command(lab: &Lab, shape: Shape, watcher: Watcher) -> Result<Job> {
    let (before, stop) = command_turn(lab, shape)?;
    if matches!(watcher, Watcher::None) {
        // A watcher gives up if it cannot have its folder.
        fixtures::write(&stop.home.join(".local/share/ccg/state/watchers-v1"), "")?;
    }
    Ok(stop.after(two_commands(before, shape)))
}

pub fn after_writing_command(lab: &Lab, shape: Shape) -> Result<Job> {
    let ((before, stop), edit) = (command_turn(lab, shape)?, editor(lab, shape)?);
    let stop = stop.after(move |_| edit()).after(two_commands(before, shape));
    lab.standing_in("cargo", true, stop)
}

/// The call that starts a watcher.
pub fn before_command(lab: &Lab, shape: Shape) -> Result<Job> {
    let (before, mut stop) = command_turn(lab, shape)?;
    let mut at_prompt = lab.hook_in(&stop.home, "auto-test", shape, &prompt("Check it"))?;
    let before = before.after(move |_| {
        outlast_edits();
        at_prompt.time().map(drop)
    });
    Ok(before.then(move || {
        sleep(length_of_turn(shape));
        stop.time().map(drop)
    }))
}

/// The hook's call before `call` and at the stop, in a trusted project.
fn turn(lab: &Lab, shape: Shape, call: &Event) -> Result<(Job, Job)> {
    let mut trust = lab.command(shape, &["trust", "--yes"])?.printing("cargo test");
    trust.time()?;
    let hook = |event| lab.hook_in(&trust.home, "auto-test", shape, event);
    Ok((hook(call)?, hook(&stop(false))?))
}

fn command_turn(lab: &Lab, shape: Shape) -> Result<(Job, Job)> {
    let (before, stop) = turn(lab, shape, &shell("./scripts/check.sh"))?;
    // A needless test run fails, since the suite is `cargo test` and there is no cargo.
    Ok((before, stop.with("PATH", "/nonexistent")))
}

/// The second wakes the machine: no other case is timed straight after a pause.
fn two_commands(mut before: Job, shape: Shape) -> impl FnMut(usize) -> Result<()> {
    move |_| {
        outlast_edits();
        before.time()?;
        sleep(length_of_turn(shape));
        before.time().map(drop)
    }
}

/// Another case's edit must be too old to count as this one's.
fn outlast_edits() {
    sleep(CLOCK_STEP);
}

fn length_of_turn(shape: Shape) -> Duration {
    TURN_PER_FILE.mul_f64(shape.files as f64).max(SHORTEST_TURN)
}

fn editor(lab: &Lab, shape: Shape) -> Result<impl Fn() -> Result<()> + use<>> {
    let (file, content) = (lab.project(shape)?.join(EDITED_FILE), fixtures::source(USUAL_BYTES));
    Ok(move || fixtures::write(&file, &content))
}
