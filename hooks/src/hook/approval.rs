//! Acts on the user's approval. These are the only occasions on which a hook writes to a task.

use super::Call;
use crate::base::text::one_line;
use crate::protocol::event::EventKind::UserPromptSubmit;
use crate::protocol::outcome::Outcome;
use crate::tasks::actions::{self, Route};
use crate::tasks::choice::{self, Choice};
use crate::tasks::kept_plan::KeptPlan;
use crate::tasks::plan::Document;
use crate::tasks::session::Tie;
use crate::tasks::{Store, Task, Writer, summary, typed};
use anyhow::{Context, Result, ensure};

/// Handles `/ccg:approve`, an approval in plan mode, and a bare `/ccg:task` after one. `hard-stop`
/// and `workflow-state` both need this, and either may be off, so whichever asks first does it.
pub fn act(call: &Call) -> Outcome {
    let event = call.event;
    let is_subagents = !event.agent_type.is_empty() || !event.payload["agent_id"].is_null();
    if is_subagents || !call.is_first_to_look_for_approval() {
        return Outcome::silent();
    }
    let prompt = if event.kind == UserPromptSubmit { event.prompt } else { "" };
    let done = match (typed::approval(prompt), call.host.approved_plan(event).transpose()) {
        (Some(rest), _) => approve(call, rest),
        (_, Some(plan)) => plan.and_then(|plan| accept_plan(call, &plan)),
        _ if typed::is_bare_task(prompt) => start_from_plan(call),
        _ => return Outcome::silent(),
    };
    done.unwrap_or_else(|error| {
        let cause = one_line(&format!("{error:#}"), 400);
        let mut outcome = Outcome::context(format!("ccg: nothing was approved: {cause}."));
        if call.host.can.notify {
            outcome.notice.clone_from(&outcome.context);
        }
        outcome
    })
}

/// Opens the gate of the session's task, or of the one that the first word of `rest` names.
fn approve(call: &Call, rest: &str) -> Result<Outcome> {
    const NO_TASK: &str = "this session has no task. Give the task's id after the command";
    let ((store, choice), session) = (call.task_for_guard().context(NO_TASK)?, call.session());
    let named = rest.split_whitespace().next().and_then(|id| store.read(id)?.ok());
    let id = match (named, choice) {
        (Some(named), Choice { task, .. }) => {
            let is_own = task.is_some_and(|own| own.id == named.id);
            ensure!(
                is_own || !choice::is_in_use(&store, &session, &named),
                "another session is working on that task"
            );
            named.id
        }
        (None, Choice { task: Some(task), .. }) => task.id,
        (None, Choice { tie: Some(_), .. }) => {
            anyhow::bail!("this session's task.json cannot be read")
        }
        (None, _) => anyhow::bail!(NO_TASK),
    };
    let writer = Writer::lock(call.places, &store)?.context(NO_TASK)?;
    let task = writer.read(&id)?;
    ensure!(task.record.waits_for().is_some(), "the task is not waiting for approval");
    actions::approve(&writer, call.env, &task, Route::Prompt)?;
    call.or_logged(session.choose(&store, &task));
    Ok(approved(call, &task, "The user has approved the task: its HARD STOP is over.".into()))
}

/// Gives the plan to the session's chosen task. With none, keeps it outside the repository.
fn accept_plan(call: &Call, plan: &str) -> Result<Outcome> {
    let Some((store, Choice { task: Some(task), tie: Some(Tie::Chosen), .. })) =
        call.task_for_guard()
    else {
        let saved = KeptPlan::save(call.project(), &call.session(), plan);
        if call.or_logged(saved.map(Some)).is_some() {
            let command = call.host.spell_command("ccg:task");
            call.announce(format!("ccg: the plan is kept; {command} makes it a task."));
        }
        return Ok(Outcome::silent());
    };
    let writer = Writer::lock(call.places, &store)?.context("the task is gone")?;
    let earlier = Document::plan(&store, &task).progress().filter(|steps| steps.done > 0);
    let kept_as = actions::adopt_plan(&writer, call.env, &writer.read(&task.id)?, plan)?;
    let Some((steps, name)) = earlier.zip(kept_as) else {
        return Ok(approved(call, &task, now_in(&store, &task)));
    };
    // The user may have meant to start something else.
    call.announce(format!(
        "ccg: this is now the plan of \"{}\". The one before, with {steps} steps done, is kept as {name}.",
        summary::title(&task)
    ));
    Ok(Outcome::context(now_in(&store, &task)).about(task.id))
}

fn start_from_plan(call: &Call) -> Result<Outcome> {
    let (store, session) = (Store::for_writing(call.project()), call.session());
    let has_chosen = Choice::bound(&store, &session).tie == Some(Tie::Chosen);
    let Some(plan) = KeptPlan::known_to(store.project, &session).filter(|_| !has_chosen) else {
        return Ok(Outcome::silent());
    };
    let writer = Writer::lock_new(call.places, &store)?;
    let task = actions::start(&writer, call.env, &plan.title(), None)?;
    actions::take_over_plan(&writer, call.env, &task, plan)?;
    call.or_logged(session.choose(&store, &task));
    call.announce(format!("ccg: started the task \"{}\" from your plan.", summary::title(&task)));
    Ok(Outcome::context(now_in(&store, &task)).about(task.id))
}

fn now_in(store: &Store, task: &Task) -> String {
    format!(
        "The plan that the user approved is now the plan of this session's task, with no HARD STOP. \
         Tick each finished step with `[x]` in {}.",
        summary::path(store, &store.file(&task.id, "plan.md"))
    )
}

fn approved(call: &Call, task: &Task, context: String) -> Outcome {
    call.announce(format!("ccg: approved \"{}\".", summary::title(task)));
    Outcome::context(context).about(&task.id)
}
