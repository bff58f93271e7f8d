//! The breadcrumb: the active task's state, on every prompt.

use crate::call::Call;
use crate::outcome::Outcome;
use crate::tasks::choice::Choice;
use crate::tasks::{binding, summary};
use anyhow::Result;

pub fn run(call: &Call) -> Result<Outcome> {
    let Some((store, choice)) = Choice::of_call(call) else { return Ok(Outcome::silent()) };
    if choice.is_bound {
        // The session may have started before our hooks were installed.
        call.or_logged(binding::follow_process(call));
    }
    let mut lines = Vec::new();
    if let Some(task) = &choice.task {
        lines.extend(summary::state(task));
        lines.extend(summary::hard_stop(task));
    }
    lines.extend(summary::doubts(call, &store, &choice));
    Ok(Outcome::context(summary::block("ccg-state", &lines)))
}
