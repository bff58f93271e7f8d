//! Context that the host cannot take at this event waits for the next prompt.

use crate::call::Call;
use crate::ledger::Ledger;
use crate::outcome::Outcome;
use anyhow::Result;

/// Past this many waiting texts the oldest are dropped.
const MAX_WAITING: usize = 20;
const MORE: &str = "[Older hook output was left out to fit.]";

pub fn push(call: &Call, text: &str) -> Result<()> {
    let mut waiting = call.ledger(&subject(call))?;
    if waiting.contains(text) {
        return Ok(());
    }
    if waiting.entries().len() >= MAX_WAITING {
        let kept = waiting.entries()[MAX_WAITING / 2..].to_vec();
        waiting.clear()?;
        kept.iter().try_for_each(|text| waiting.add(text))?;
    }
    waiting.add(text)
}

/// Adds what waits to `outcome`, newest first, and forgets it once that is delivered.
pub fn attach(call: &Call, mut outcome: Outcome) -> Result<Outcome> {
    let waiting = Ledger::existing(call.places, call.event.session_id, &subject(call))?;
    // Another call may have delivered it all while this one waited for the lock.
    let Some(mut waiting) = waiting.filter(|waiting| !waiting.entries().is_empty()) else {
        return Ok(outcome);
    };
    let texts: Vec<&str> =
        outcome.context.iter().chain(waiting.entries().iter().rev()).map(String::as_str).collect();
    outcome.context = Some(call.host.budget.cut(&texts.join("\n\n"), MORE));
    Ok(outcome.once_delivered(move || waiting.clear()))
}

fn subject(call: &Call) -> String {
    format!("{}.deferred", call.hook.name)
}
