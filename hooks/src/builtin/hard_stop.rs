//! While the active task waits at a gate, the user decides on each edit outside `.ccg/`.

use crate::call::Call;
use crate::files::real_path;
use crate::outcome::{Outcome, Verdict};
use crate::tasks::choice::Choice;
use crate::tasks::{Store, summary};
use crate::text::one_line;
use anyhow::Result;

pub fn run(call: &Call) -> Result<Outcome> {
    let question = || {
        let (store, choice) = Choice::of_call(call)?;
        let stop = stop(call, &store, &choice)?;
        let ccg = call.project().ccg.as_ref()?.canonicalize().ok()?;
        let lands_in_ccg = |path| real_path(path).is_some_and(|real| real.starts_with(&ccg));
        let edit = call.event.edits().iter().find(|edit| !lands_in_ccg(&edit.path))?;
        Some(format!("HARD STOP before changing {}: {stop}", summary::path(&store, &edit.path)))
    };
    Ok(question().map(Verdict::Ask).map(Outcome::verdict).unwrap_or_default())
}

fn stop(call: &Call, store: &Store, choice: &Choice) -> Option<String> {
    let Some(task) = &choice.task else {
        // Breaking the session's own record must not open its gate.
        let problem = choice.unreadable.first().filter(|_| choice.is_bound)?;
        let (path, cause) = (summary::path(store, &problem.path), one_line(&problem.cause, 120));
        return Some(format!("{path} may hold a gate, but cannot be read: {cause}."));
    };
    task.record.gate()?;
    Some(format!(
        "the task \"{}\" waits for the user's approval. `{} task approve` records it.",
        one_line(task.title(), 120),
        summary::installer(call)
    ))
}
