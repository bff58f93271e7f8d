//! Dialects: how each host words events, tools and replies, and what it can do with them.

mod caveman;
mod claude;
mod codex;
mod continuation;
mod copilot;
mod cursor;
pub(crate) mod details;
pub mod expansion;
mod gemini;
mod opencode;
mod patch;
mod plan_mode;
mod qwen;
mod subagents;
mod vscode;
mod wire;

pub use claude::settings::files as claude_settings_files;
pub use {caveman::CAVEMAN, claude::CLAUDE, codex::CODEX, gemini::GEMINI};
pub use {copilot::COPILOT, opencode::OPENCODE, qwen::QWEN};

use crate::base::budget::Budget;
use crate::base::text::is_same_name;
use crate::project::Project;
use crate::protocol::event::Event;
use crate::protocol::event::ToolKind;
use crate::protocol::event::{Action, EventKind};
use crate::protocol::outcome::{Outcome, Verdict};
use crate::sys::env::Env;
use crate::sys::places::Places;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

/// The hosts that we install into.
pub static HOSTS: [&Dialect; 7] = [&CLAUDE, &CODEX, &GEMINI, &COPILOT, &OPENCODE, &QWEN, &CAVEMAN];
/// The editors that run another host's handlers. None has been tried in the real program.
pub static EDITORS: [&Dialect; 2] = [&cursor::CURSOR, &vscode::VSCODE];

/// One host: its events, tools, size cap and abilities, and the format of its payloads.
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
    /// Tools that can write files in ways that we cannot read.
    opaque_tools: &'static [&'static str],
    format: &'static Format,
    plan_mode: plan_mode::PlanMode,
    /// What the user types before the name of one of our commands.
    command_mark: &'static str,
    /// How much context one handler may give or, without a cap, one hook.
    pub budget: Budget,
    /// Whether the host itself enforces that budget.
    pub has_cap: bool,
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
    pub rewrite_keeps_permissions: fn(&Surroundings, &Rewrite) -> Result<bool>,
    /// Corrects what the host misreports in a payload; false if the event did not take place.
    pub correct: fn(&mut Value, &Places) -> Result<bool>,
    /// Puts a verdict into a reply.
    decide: fn(&Verdict, &mut Value),
}

/// How a host's payloads are read and its replies written.
struct Format {
    decode: for<'a> fn(&Dialect, &'a Value, EventKind, &Env) -> Option<Event<'a>>,
    encode: fn(&Dialect, &Event, &Outcome) -> Option<Value>,
    sample: fn(&Dialect, &Sample) -> Value,
}

/// A made-up event, to try hooks without the host.
pub struct Sample<'a> {
    pub kind: EventKind,
    pub session_id: &'a str,
    pub cwd: &'a Path,
    /// The tool's name, at an event that has one.
    pub tool: &'a str,
    pub path: Option<&'a str>,
    /// The prompt, the command, or what is written.
    pub text: &'a str,
    /// Laid over the tool's input, or over the payload at an event without a tool.
    pub more: serde_json::Map<String, Value>,
}

/// Where a settings file belongs.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
    Plugin,
}

impl Scope {
    /// The scope's name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a dialect needs to find the host's own settings for a session.
pub struct Surroundings<'a> {
    pub env: &'a Env,
    pub places: &'a Places,
    pub project: &'a Project,
    /// The folder that the host was opened in.
    pub opened: std::path::PathBuf,
}

/// What a host lets a hook do.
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
    /// The context of every handler at a prompt reaches the model, not only that of the last.
    pub join_prompt_context: bool,
    /// A briefing reaches sub-agents of every kind.
    pub brief_every_agent: bool,
}

/// A shell command, and the same with text added to its calls of one program.
pub struct Rewrite<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub program: &'a str,
    /// Each of those calls as it was written, from the program to its last argument.
    pub calls: &'a [&'a str],
}

/// One of a host's tools, and how to read its input.
pub struct Tool {
    pub name: &'static str,
    pub class: ToolKind,
    pub common_names: &'static [&'static str],
    /// Reads the tool's input; relative paths start from the given folder.
    read: for<'a> fn(&'a Value, &Path) -> Action<'a>,
    /// Replaces the command or prompt in an input, for the tools that have one.
    rewrite: Option<fn(&mut Value, &str)>,
    /// Writes an input for this tool from a path and a text, to try hooks without the host.
    sample: fn(&str, &str) -> Value,
}

/// Finds a host or an editor by its name, as people spell it.
pub fn find(name: &str) -> Result<&'static Dialect> {
    HOSTS.into_iter().chain(EDITORS).find(|host| is_same_name(name, host.name)).with_context(|| {
        let names = HOSTS.map(|host| host.name).join(", ");
        format!("there is no host named `{name}`; the hosts are {names}")
    })
}

impl Dialect {
    /// Tells who sent `payload` to a handler that is registered for this host. Other programs
    /// read the files of Claude Code and of Copilot, and send payloads of their own.
    pub fn caller(&'static self, payload: &Value) -> &'static Self {
        if ![CLAUDE.name, COPILOT.name].contains(&self.name) {
            self
        } else if cursor::sent(payload) {
            &cursor::CURSOR
        } else if vscode::sent(payload) {
            &vscode::VSCODE
        } else if copilot::sent(payload) {
            &COPILOT
        } else {
            self
        }
    }

    /// Reads a payload; `None` at an event that we have no use for. One that names no event is
    /// taken for `assumed`.
    pub fn decode<'a>(
        &self,
        payload: &'a Value,
        assumed: EventKind,
        env: &Env,
    ) -> Option<Event<'a>> {
        (self.format.decode)(self, payload, assumed, env)
    }

    /// Writes the reply; `None` when there is nothing to say.
    pub fn encode(&self, event: &Event, outcome: &Outcome) -> Option<Value> {
        (self.format.encode)(self, event, outcome)
    }

    /// Writes the payload that the host would send for `sample`.
    pub fn sample(&self, sample: &Sample) -> Value {
        (self.format.sample)(self, sample)
    }

    /// The folder that the host was opened in, if it tells hooks that.
    pub(crate) fn opened_folder(&self, env: &Env) -> Option<std::path::PathBuf> {
        env.path(self.project_variable?)
    }

    /// Spells one of our prompt commands as the user types it.
    pub(crate) fn spell_command(&self, name: &str) -> String {
        [self.command_mark, name].concat()
    }

    /// The host's name for an event; `None` if it has no such event.
    pub fn event_name(&self, kind: EventKind) -> Option<&'static str> {
        self.events.iter().find(|(known, _)| *known == kind).map(|(_, name)| *name)
    }

    /// Finds an event by the host's name for it.
    pub fn event_kind(&self, name: &str) -> Option<EventKind> {
        self.events.iter().find(|(_, known)| *known == name).map(|(kind, _)| *kind)
    }

    /// Whether context reaches the model at this event.
    pub fn shows_context(&self, kind: EventKind) -> bool {
        self.context_at.contains(&kind)
    }

    /// Lists the host's tools of this kind.
    pub fn tool_names(&self, class: ToolKind) -> Vec<&'static str> {
        self.tools.iter().filter(|tool| tool.class == class).map(|tool| tool.name).collect()
    }
}
