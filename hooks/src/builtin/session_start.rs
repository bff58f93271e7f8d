//! What a model needs when it starts from nothing: gate, task, plan, specs and stack.

use crate::budget::Budget;
use crate::call::Call;
use crate::event::EventKind;
use crate::outcome::Outcome;
use crate::stack;
use crate::tasks::choice::Choice;
use crate::tasks::plan::Plan;
use crate::tasks::{Store, binding, summary};
use anyhow::Result;

const TAG: &str = "ccg-session";
const MAX_SPEC_LIST: usize = 1500;

pub fn run(call: &Call) -> Result<Outcome> {
    if call.host.shows_context(EventKind::SessionStart) {
        call.or_logged(binding::follow_process(call));
        return Ok(Outcome::context(block(call)));
    }
    // This host shows context only with a prompt, so the block goes with the next one.
    let mut sent = call.ledger("session-start")?;
    if call.event.kind != EventKind::UserPromptSubmit {
        sent.clear()?;
    } else if sent.entries().is_empty() {
        return Ok(Outcome::context(block(call)).once_delivered(move || sent.add("sent")));
    }
    Ok(Outcome::silent())
}

fn block(call: &Call) -> String {
    let stack = stack::describe(call.project());
    let Some((store, choice)) = Choice::of_call(call) else { return stack.unwrap_or_default() };
    let (mut lines, mut plan) = (Vec::new(), Plan::default());
    if let Some(task) = &choice.task {
        plan = Plan::of(&store, task);
        lines = summary::overview(&store, task, &plan);
        lines.push(reminder(call));
    }
    lines.extend(summary::doubts(call, &store, &choice));
    let plan_at = lines.len();
    lines.extend(specs(&store, call.host.budget.at_most(MAX_SPEC_LIST)));
    lines.extend(stack);
    if !plan.text.is_empty() {
        let heading = format!("\nPlan ({}):\n", plan.path);
        let room = call.host.budget.less(&summary::block(TAG, &lines)).less(&heading).less("\n\n");
        lines.insert(plan_at, format!("{heading}{}\n", plan.within(room)));
    }
    summary::block(TAG, &lines)
}

fn reminder(call: &Call) -> String {
    format!(
        "Keep it current: tick steps in plan.md, and run `{} task set --phase PHASE --next ACTION` \
         rather than editing task.json. `task set --gate` stops for the user, `task approve` \
         records their approval, `task done` archives.",
        summary::installer(call)
    )
}

fn specs(store: &Store, budget: Budget) -> Option<String> {
    let folder = store.folder.with_file_name("spec");
    let files = store.markdown_in(&folder);
    let list: String =
        files.iter().map(|file| format!("\n- {}", summary::path(store, file))).collect();
    let note = format!("[{} in all, under {}]", files.len(), summary::path(store, &folder));
    (!files.is_empty()).then(|| {
        budget.cut(&format!("Specs, to read before changing what they cover:{list}"), &note)
    })
}
