//! Dialects: how each host words events, tools and replies, and what it can do with them.

mod caveman;
mod claude;
mod claude_rules;
mod codex;
mod gemini;
mod wire;

pub use claude_rules::MANAGED as CLAUDE_MANAGED;
pub use {caveman::CAVEMAN, claude::CLAUDE, codex::CODEX, gemini::GEMINI};

use crate::budget::Budget;
use crate::call::Call;
use crate::catalog::Tools;
use crate::config::is_same_name;
use crate::env::Env;
use crate::event::{Action, EventKind};
use crate::outcome::Verdict;
use crate::places::Places;
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::Path;

pub static HOSTS: [&Dialect; 4] = [&CLAUDE, &CODEX, &GEMINI, &CAVEMAN];

pub struct Dialect {
    pub name: &'static str,
    pub title: &'static str,
    /// The events that really fire, with the host's name for each.
    pub events: &'static [(EventKind, &'static str)],
    /// The events at which context reaches the model.
    pub context_at: &'static [EventKind],
    /// The only triggers at which the compaction event means that one took place; empty for all.
    pub compaction_triggers: &'static [&'static str],
    pub tools: &'static [Tool],
    pub budget: Budget,
    pub can: Abilities,
    /// The variable that names the folder the host was opened in.
    pub project_variable: Option<&'static str>,
    /// The variable that gives the model's shell the session's id.
    pub session_variable: Option<&'static str>,
    /// The variable that gives a hook the host's process id.
    pub process_variable: Option<&'static str>,
    /// Who serves the model, where the host lets that be known.
    pub provider: fn(&Env) -> Option<&'static str>,
    /// The key under which a reply holds a tool's changed input.
    rewrite_key: &'static str,
    /// Whether the user's permission rules treat a rewritten command as they do the original.
    pub judges_alike: fn(&Call, &Rewrite) -> Result<bool>,
    /// Puts right what the host misreports in a payload; false if the event did not take place.
    pub mend: fn(&mut Value, &Places) -> Result<bool>,
    /// Puts a verdict other than a rewrite into a reply.
    decide: fn(&Verdict, &mut Value),
}

pub struct Abilities {
    pub deny: bool,
    pub ask: bool,
    /// A tool's input can be changed without granting it, and the host's rules judge the result.
    pub rewrite: bool,
    pub continue_at_stop: bool,
    /// The user can be shown a message.
    pub notify: bool,
    /// Compaction is followed by a session start whose source is `compact`.
    pub restart_on_compaction: bool,
}

/// A shell command, and the same with text added to its calls of one program.
pub struct Rewrite<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub program: &'a str,
    /// Each of those calls as it was written, from the program to its last argument.
    pub calls: &'a [&'a str],
}

pub struct Tool {
    pub name: &'static str,
    pub class: Tools,
    pub common_names: &'static [&'static str],
    /// Reads the tool's input; relative paths start from the given folder.
    read: for<'a> fn(&'a Value, &Path) -> Action<'a>,
    /// Replaces the command or prompt in an input, for the tools that have one.
    rewrite: Option<fn(&mut Value, &str)>,
    /// Writes an input for this tool from a path and a text, to try hooks without the host.
    pub sample: fn(&str, &str) -> Value,
}

pub fn find(name: &str) -> Result<&'static Dialect> {
    HOSTS.into_iter().find(|host| is_same_name(name, host.name)).with_context(|| {
        let names = HOSTS.map(|host| host.name).join(", ");
        format!("there is no host named `{name}`; the hosts are {names}")
    })
}

impl Dialect {
    pub fn event_name(&self, kind: EventKind) -> Option<&'static str> {
        self.events.iter().find(|(known, _)| *known == kind).map(|(_, name)| *name)
    }

    pub fn event_kind(&self, name: &str) -> Option<EventKind> {
        self.events.iter().find(|(_, known)| *known == name).map(|(kind, _)| *kind)
    }

    pub fn shows_context(&self, kind: EventKind) -> bool {
        self.context_at.contains(&kind)
    }

    pub fn tool_names(&self, class: Tools) -> Vec<&'static str> {
        self.tools.iter().filter(|tool| tool.class == class).map(|tool| tool.name).collect()
    }
}
