//! Gives the model the knowledge files that a prompt calls for, each once until it forgets them.

use crate::call::Call;
use crate::ledger::Ledger;
use crate::outcome::Outcome;
use crate::router::{Injection, Library, Query};
use anyhow::Result;

const SUBJECT: &str = "knowledge";

pub fn run(call: &Call) -> Result<Outcome> {
    if call.event.forgets_context()
        && let Some(mut sent) = Ledger::existing(call.places, call.event.session_id, SUBJECT)?
    {
        sent.clear()?;
    }
    let query = Query::new(call.event.prompt);
    if query.is_empty() {
        return Ok(Outcome::silent());
    }
    let library = Library::of(call.places, call.project());
    let mut topics = library.route_by_index(&query, |error| call.or_logged(Err(error)));
    if topics.is_empty() {
        return Ok(Outcome::silent());
    }
    let mut sent = call.ledger(SUBJECT)?;
    topics.retain(|topic| !sent.contains(&topic.name));
    let Injection { text, included } = Injection::of(&topics, call.host.budget);
    Ok(Outcome::context(text).once_delivered(move || sent.extend(included)))
}
