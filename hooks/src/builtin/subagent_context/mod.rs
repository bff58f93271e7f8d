//! Gets the task and its specs to whoever does the work: a sub-agent or an external model.

mod assignment;
mod wrapper;

use crate::budget::Budget;
use crate::call::Call;
use crate::event::{Action, EventKind};
use crate::outcome::{Outcome, Verdict};
use crate::tasks::briefing;
use crate::tasks::choice::Choice;
use crate::tasks::rows::Role;
use anyhow::Result;

pub fn run(call: &Call) -> Result<Outcome> {
    let outcome = match call.event.tool.as_ref().map(|tool| &tool.action) {
        Some(Action::Agent { prompt, name, kind }) if needs_briefing(prompt) => {
            brief(call, Role::of(&[name, kind]), briefing::BUDGET)
                .map(|block| Outcome::verdict(Verdict::Rewrite(format!("{block}\n\n{prompt}"))))
        }
        Some(Action::Shell { command }) => return wrapper::run(call, command),
        _ if call.event.kind == EventKind::SubagentStart => {
            brief(call, Role::of(&[call.event.agent_type]), call.host.budget).map(Outcome::context)
        }
        _ => None,
    };
    Ok(outcome.unwrap_or_default())
}

fn needs_briefing(prompt: &str) -> bool {
    !prompt.is_empty() && !prompt.contains(briefing::OPENING)
}

fn brief(call: &Call, role: Role, budget: Budget) -> Option<String> {
    let (store, choice) = Choice::of_call(call)?;
    Some(briefing::write(&store, &choice.task?, role, budget))
}
