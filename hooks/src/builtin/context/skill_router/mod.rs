//! Gives an agent the notes that a prompt calls for, and the specs and notes that cover the files
//! it touches. Each comes once, until the agent's context is compacted.

mod sent;

use crate::base::text;
use crate::hook::{Call, Expected, HookId, Role, Spec, on};
use crate::knowledge::{Block, Injection, Library, Query, Specs};
use crate::protocol::event::EventKind::*;
use crate::protocol::outcome::Outcome;
use anyhow::Result;
use sent::Sent;
use std::path::PathBuf;

pub(crate) static SPEC: Spec = Spec {
    default: true,
    probe_files: &[("project/.ccg/domains/probe.md", "---\nstrong: xylograph\n---\nA note.\n")],
    triggers: &[
        on(UserPromptSubmit).probed("xylograph", Expected::Text("A note.")),
        on(SessionStart)
            .after(&["compact", "clear"])
            .only_where(|host| host.can.restart_on_compaction),
        on(PostCompact).only_where(|host| !host.can.restart_on_compaction),
        on(PreToolUse).only_where(|host| host.shows_context(PreToolUse)),
        on(PostToolUse)
            .only_where(|host| !host.shows_context(PreToolUse) && host.shows_context(PostToolUse)),
    ],
    ..Spec::new(
        HookId::SkillRouter,
        "Notes and specs, when a prompt or a file calls for them",
        Role::Context,
        run,
    )
};

fn run(call: &Call) -> Result<Outcome> {
    let transcript_length = sent::transcript_length(call);
    if call.event.forgets_context() {
        Sent::clear(call)?;
    }
    let settings = || vec![&call.config().knowledge, &call.project_config().knowledge];
    let library = || Library::new(call.places, call.project()).with_settings(&settings);
    let blocks = if call.event.tool.is_some() {
        for_files(call, &library())
    } else {
        let query = Query::new(call.event.prompt);
        if query.is_empty() {
            return Ok(Outcome::silent());
        }
        let topics = library().route_by_index(&query, |error| call.or_logged(Err(error)));
        topics.into_iter().map(|topic| topic.block).collect()
    };
    Ok(send(call, blocks, transcript_length))
}

/// Returns the specs for all that a tool call reads or writes, then the notes for what it writes.
fn for_files(call: &Call, library: &Library) -> Vec<Block> {
    let effects = call.effects();
    let written = Vec::from_iter(effects.writes().iter().filter_map(|write| write.target.path()));
    let read = effects.reads();
    let touched = Vec::from_iter(written.iter().copied().chain(read.iter().map(PathBuf::as_path)));
    if touched.is_empty() {
        return Vec::new();
    }
    let is_sent = |name: &str| Sent::open(call).is_ok_and(|sent| sent.contains(name));
    let tell = |error| call.tell_once(text::one_line(&format!("ccg: {error:#}"), 400));
    let specs = Specs::new(call.project()).covering(&touched, call.room(), is_sent, tell);
    specs.into_iter().chain(library.covering(&written)).map(|found| found.block).collect()
}

/// Sends those of `blocks` that the agent does not have.
fn send(call: &Call, mut blocks: Vec<Block>, transcript_length: Option<u64>) -> Outcome {
    if blocks.is_empty() {
        return Outcome::silent();
    }
    // With nowhere to remember them, twice is better than not at all.
    let sent = call.or_logged(Sent::open(call).map(Some));
    blocks.retain(|block| !sent.as_ref().is_some_and(|sent| sent.contains(&block.name)));
    let Some(best) = blocks.first() else { return Outcome::silent() };
    // At a prompt, text that finds no room beside the task's state goes out with the next call.
    let can_wait = call.event.kind == UserPromptSubmit && !best.fits(call.room());
    let budget = if can_wait { call.host.budget } else { call.room() };
    let Injection { text, included } = Injection::new(&blocks, budget);
    if !included.is_empty() {
        call.announce(format!("ccg: added {}", text::one_line(&included.join(", "), 200)));
    }
    let mut outcome = included.iter().fold(Outcome::context(text), Outcome::about);
    sent.into_iter().for_each(|sent| {
        outcome.after_delivery(sent.add_later(included.clone(), transcript_length))
    });
    outcome
}
