//! Runs one hook, and fits what it wants to what the host can do.

use crate::call::Call;
use crate::event::EventKind;
use crate::outcome::{Outcome, Verdict};
use crate::{deferred, switches};
use anyhow::Result;

const CUT: &str = "[The rest was left out to fit.]";

pub fn run(call: &Call) -> Result<Outcome> {
    let hook = call.hook;
    if switches::off_switch(call).is_some() {
        return Ok(Outcome::silent());
    }
    let is_wanted = hook.triggers_in(call.host).any(|trigger| trigger.event == call.event.kind);
    let mut outcome = if is_wanted { call.or_logged((hook.run)(call)) } else { Outcome::silent() };
    for notice in call.or_logged(unseen_notices(call)) {
        append(&mut outcome.notice, &notice);
    }
    fit_to_host(call, &mut outcome);
    // A refused prompt would take what waits with it.
    if call.event.kind == EventKind::UserPromptSubmit
        && outcome.verdict.is_none()
        && hook.defers_in(call.host)
    {
        outcome = deferred::attach(call, outcome)?;
    }
    Ok(outcome)
}

pub(crate) fn unseen_notices(call: &Call) -> Result<Vec<String>> {
    let mut unseen = Vec::new();
    for notice in call.take_notices() {
        let mut seen = call.ledger("notices")?;
        if !seen.contains(&notice) {
            seen.add(&notice)?;
            unseen.push(notice);
        }
    }
    Ok(unseen)
}

fn append(text: &mut Option<String>, more: &str) {
    *text = Some(text.take().map_or_else(|| more.to_owned(), |text| format!("{text}\n{more}")));
}

fn fit_to_host(call: &Call, outcome: &mut Outcome) {
    let (can, budget) = (&call.host.can, call.host.budget);
    outcome.verdict = match outcome.verdict.take() {
        Some(Verdict::Ask(reason) | Verdict::Deny(reason)) if !can.deny => {
            append(&mut outcome.context, &format!("A hook objected to an earlier call: {reason}"));
            None
        }
        Some(Verdict::Continue(text)) if !can.continue_at_stop => {
            append(&mut outcome.context, &text);
            None
        }
        // Letting the call run unasked would be the opposite of what was meant.
        Some(Verdict::Ask(reason)) if !can.ask => {
            let reason = format!("This needs the user's approval, so ask them. {reason}");
            Some(Verdict::Deny(budget.cut(&reason, CUT)))
        }
        Some(Verdict::Ask(reason)) => Some(Verdict::Ask(budget.cut(&reason, CUT))),
        Some(Verdict::Deny(reason)) => Some(Verdict::Deny(budget.cut(&reason, CUT))),
        Some(Verdict::Continue(text)) => Some(Verdict::Continue(budget.cut(&text, CUT))),
        other => other,
    };
    if let Some(notice) = outcome.notice.take_if(|_| !can.notify) {
        append(&mut outcome.context, &format!("Tell the user: {notice}"));
    }
    if let Some(context) = outcome.context.as_mut().filter(|context| !budget.fits(context)) {
        *context = budget.cut(context, CUT);
    }
    if let Some(context) = outcome.context.take_if(|_| !call.host.shows_context(call.event.kind)) {
        call.or_logged(deferred::push(call, &context));
    }
}
