//! The one table of hooks. It feeds dispatch, registration, the picker, `doctor` and the docs.

use crate::builtin;
use crate::call::Call;
use crate::config::is_same_name;
use crate::event::EventKind::{self, *};
use crate::hosts::Dialect;
use crate::outcome::Outcome;
use anyhow::{Context, Result};

pub struct Hook {
    pub name: &'static str,
    pub summary: &'static str,
    pub default: bool,
    pub role: Role,
    /// The first is assumed when a payload names no event.
    pub triggers: &'static [Trigger],
    /// False for a hook that still has work to do when the payload is unreadable.
    pub needs_payload: bool,
    pub run: fn(&Call) -> Result<Outcome>,
    /// What goes on in a [`crate::worker`], if `run` starts one.
    pub(crate) work: fn(&Call) -> Result<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Tells the model something, at events where the host shows it.
    Context,
    /// Runs a program and reports, with the next prompt if need be.
    Report,
    /// Denies a tool call.
    Deny,
    /// Has the user approve a tool call.
    Ask,
    /// Whatever the user's rules say.
    Rules,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tools {
    Any,
    Shell,
    Edit,
    Agent,
}

#[derive(Clone, Copy)]
pub struct Trigger {
    pub event: EventKind,
    pub tools: Tools,
    /// A pattern for the shell command; a host that can filter starts nothing for others.
    pub command: Option<&'static str>,
    /// Only these kinds of session start or compaction; empty for all.
    pub sources: &'static [&'static str],
    pub timeout_seconds: u32,
    only_where: fn(&Dialect) -> bool,
}

const fn on(event: EventKind) -> Trigger {
    let (command, only_where) = (None, |_: &Dialect| true);
    Trigger { event, tools: Tools::Any, command, sources: &[], timeout_seconds: 10, only_where }
}

impl Trigger {
    const fn of(self, tools: Tools) -> Self {
        Self { tools, ..self }
    }

    const fn running(self, command: &'static str) -> Self {
        Self { tools: Tools::Shell, command: Some(command), ..self }
    }

    const fn after(self, sources: &'static [&'static str]) -> Self {
        Self { sources, ..self }
    }

    const fn within(self, timeout_seconds: u32) -> Self {
        Self { timeout_seconds, ..self }
    }

    const fn only_where(self, only_where: fn(&Dialect) -> bool) -> Self {
        Self { only_where, ..self }
    }
}

const fn hook(
    name: &'static str,
    summary: &'static str,
    role: Role,
    triggers: &'static [Trigger],
    run: fn(&Call) -> Result<Outcome>,
) -> Hook {
    Hook {
        name,
        summary,
        default: false,
        role,
        triggers,
        needs_payload: true,
        run,
        work: |_| Ok(()),
    }
}

/// The longest that a test suite or one of the user's rules may keep the host waiting.
pub const LONG_TIMEOUT_SECONDS: u32 = 600;

const WRAPPER: &str = "*codeagent-wrapper*";

fn hears_only_after_tools(host: &Dialect) -> bool {
    host.shows_context(PostToolUse) && !host.shows_context(PreToolUse)
}

pub static HOOKS: [Hook; 11] = [
    hook(
        "workflow-state",
        "The active task's state, on every prompt",
        Role::Context,
        &[on(UserPromptSubmit)],
        builtin::workflow_state::run,
    )
    .by_default(),
    hook(
        "session-start",
        "Task, plan and stack, at start and after compaction",
        Role::Context,
        &[
            on(SessionStart),
            on(UserPromptSubmit).only_where(|host| !host.shows_context(SessionStart)),
            on(PostCompact).only_where(|host| !host.shows_context(SessionStart)),
        ],
        builtin::session_start::run,
    )
    .by_default(),
    hook(
        "subagent-context",
        "Task and specs, for sub-agents and external models",
        Role::Context,
        &[
            on(PreToolUse).of(Tools::Agent).only_where(|host| host.can.rewrite),
            on(SubagentStart).only_where(|host| !host.can.rewrite),
            on(PreToolUse).running(WRAPPER).only_where(|host| !hears_only_after_tools(host)),
            on(PostToolUse).running(WRAPPER).only_where(hears_only_after_tools),
        ],
        builtin::subagent_context::run,
    )
    .by_default(),
    hook(
        "skill-router",
        "Domain knowledge, when a prompt calls for it",
        Role::Context,
        &[
            on(UserPromptSubmit),
            on(SessionStart).after(&["compact"]).only_where(|host| host.can.restart_on_compaction),
            on(PostCompact).only_where(|host| !host.can.restart_on_compaction),
        ],
        builtin::skill_router::run,
    )
    .by_default(),
    hook(
        "secret-scan",
        "Denies a write or edit that adds a credential",
        Role::Deny,
        &[on(PreToolUse).of(Tools::Edit)],
        builtin::secret_scan::run,
    )
    .by_default(),
    hook(
        "caucus",
        "What is new on your team's Caucus channel",
        Role::Context,
        &[on(UserPromptSubmit)],
        builtin::caucus::run,
    )
    .without_payload(),
    hook(
        "commit-gate",
        "Denies a commit that is not a Conventional Commit",
        Role::Deny,
        &[on(PreToolUse).running("*git*commit*")],
        builtin::commit_gate::run,
    ),
    hook(
        "auto-format",
        "Runs the project's formatter on each changed file",
        Role::Report,
        &[on(PostToolUse).of(Tools::Edit).within(30)],
        builtin::auto_format::run,
    ),
    hook(
        "auto-test",
        "Runs the tests when the agent stops after changes",
        Role::Report,
        // The other two tell a turn that may have changed files from one that cannot have.
        &[on(Stop).within(LONG_TIMEOUT_SECONDS), on(PreToolUse), on(UserPromptSubmit)],
        builtin::auto_test::run,
    )
    .with_worker(builtin::auto_test::watcher::work),
    hook(
        "hard-stop",
        "Asks you before edits while a task waits at a gate",
        Role::Ask,
        &[on(PreToolUse).of(Tools::Edit)],
        builtin::hard_stop::run,
    ),
    hook(
        "rules",
        "Your own hooks, from rules.json",
        Role::Rules,
        &[
            // A rule gets 30 s before a tool; the rest is for ending it and answering.
            on(PreToolUse).within(35),
            on(PostToolUse).within(LONG_TIMEOUT_SECONDS),
            on(PostToolUseFailure).within(LONG_TIMEOUT_SECONDS),
            on(SessionStart).within(LONG_TIMEOUT_SECONDS),
            on(SessionEnd).within(60),
            on(UserPromptSubmit).within(LONG_TIMEOUT_SECONDS),
            on(Stop).within(LONG_TIMEOUT_SECONDS),
            on(SubagentStop).within(LONG_TIMEOUT_SECONDS),
            on(PreCompact).within(LONG_TIMEOUT_SECONDS),
            on(PostCompact).within(LONG_TIMEOUT_SECONDS),
            on(Notification),
            on(FileChanged).within(LONG_TIMEOUT_SECONDS),
            on(CwdChanged).within(LONG_TIMEOUT_SECONDS),
        ],
        builtin::rules::run,
    )
    .with_worker(builtin::rules::work),
];

pub fn find(name: &str) -> Result<&'static Hook> {
    HOOKS.iter().find(|hook| is_same_name(name, hook.name)).with_context(|| {
        let names: Vec<_> = HOOKS.iter().map(|hook| hook.name).collect();
        format!("there is no hook named `{name}`; the hooks are {}", names.join(", "))
    })
}

impl Hook {
    const fn by_default(self) -> Self {
        Self { default: true, ..self }
    }

    const fn without_payload(self) -> Self {
        Self { needs_payload: false, ..self }
    }

    const fn with_worker(self, work: fn(&Call) -> Result<()>) -> Self {
        Self { work, ..self }
    }

    /// A repository needs the user's trust to switch such a hook off.
    pub fn protects(&self) -> bool {
        matches!(self.role, Role::Deny | Role::Ask | Role::Rules)
    }

    /// The triggers that work in `host`. A guard has none where it could not block.
    pub fn triggers_in(&self, host: &Dialect) -> impl Iterator<Item = Trigger> {
        let is_possible = host.can.deny || !matches!(self.role, Role::Deny | Role::Ask);
        let works = move |trigger: &Trigger| {
            is_possible
                && (trigger.only_where)(host)
                && host.event_name(trigger.event).is_some()
                && (trigger.tools == Tools::Any || !host.tool_names(trigger.tools).is_empty())
        };
        self.triggers.iter().copied().filter(works).map(|trigger| match trigger.event {
            PostCompact => trigger.after(host.compaction_triggers),
            _ => trigger,
        })
    }

    /// Whether some of this hook's output has to wait for the next prompt.
    pub fn defers_in(&self, host: &Dialect) -> bool {
        let reaches_model =
            |event| host.shows_context(event) || event == Stop && host.can.continue_at_stop;
        match self.role {
            Role::Rules => true,
            Role::Report => !reaches_model(self.triggers[0].event),
            // Advice on a command that could not be rewritten.
            Role::Context => {
                self.triggers_in(host).any(|on| on.command.is_some() && !reaches_model(on.event))
            }
            _ => false,
        }
    }

    /// What to register: the triggers, and the prompt event where output waits for it.
    pub fn registrations_in(&self, host: &Dialect) -> Vec<Trigger> {
        let mut triggers: Vec<_> = self.triggers_in(host).collect();
        if self.defers_in(host) && !triggers.iter().any(|known| known.event == UserPromptSubmit) {
            triggers.push(on(UserPromptSubmit));
        }
        triggers
    }

    /// How this hook falls short in `host`, if it does.
    pub fn limit_in(&self, host: &Dialect) -> Option<&'static str> {
        let has = |event| self.triggers_in(host).any(|trigger| trigger.event == event);
        Some(match self.role {
            Role::Deny | Role::Ask if !host.can.deny => "the host cannot block a tool",
            _ if self.triggers_in(host).next().is_none() => "the host has no event for it",
            Role::Ask if !host.can.ask => "denies, since the host cannot ask",
            Role::Report if self.defers_in(host) => "reports with the next prompt",
            Role::Rules if !host.can.deny => "cannot block a tool",
            Role::Rules if !host.can.ask => "fewer events, and `ask` denies",
            Role::Rules if self.triggers_in(host).count() < self.triggers.len() => "fewer events",
            Role::Context if has(SubagentStart) || has(PostToolUse) => {
                "the lead model is told to pass on wrapper context"
            }
            Role::Context if has(PostCompact) && !host.compaction_triggers.is_empty() => {
                "not repeated after automatic compaction"
            }
            Role::Context if has(SessionStart) && !host.shows_context(SessionStart) => {
                "comes with the next prompt"
            }
            _ => return None,
        })
    }
}
