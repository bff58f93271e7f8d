//! What a hook cannot do in a host, in words for the user.

use super::{Role, Spec, Trigger};
use crate::hosts::Dialect;
use crate::protocol::event::EventKind::*;
use crate::protocol::event::ToolKind;

impl Spec {
    /// Why this hook cannot run in `host` at all, if it cannot.
    pub fn unavailable_in(&self, host: &Dialect) -> Option<&'static str> {
        self.limit_in(host).filter(|_| self.triggers_in(host).next().is_none())
    }

    /// How this hook falls short in `host`, if it does.
    pub fn limit_in(&self, host: &Dialect) -> Option<&'static str> {
        let has = |event| self.triggers_in(host).any(|trigger| trigger.event == event);
        let follows_command = |on: Trigger| on.event == PostToolUse && on.command.is_some();
        let is_for_files = |on: &Trigger| on.event.has_tool() && on.tools == ToolKind::Any;
        Some(match self.role {
            Role::Deny | Role::Ask if !host.can.deny => "the host cannot block a tool",
            _ if self.triggers_in(host).next().is_none() => "the host has no event for it",
            Role::Ask if !host.can.ask => "denies, since the host cannot ask",
            Role::Report if self.defers_in(host) => "reports with the next prompt",
            Role::Rules if !host.can.deny => "cannot block a tool",
            Role::Rules if !host.can.ask => "fewer events, and `ask` denies",
            Role::Rules if self.triggers_in(host).count() < self.triggers.len() => "fewer events",
            Role::Context if self.briefs_agents() && !host.can.brief_every_agent => {
                match has(SubagentStart) {
                    true => "briefs only a custom agent whose text has `${hook_context}`",
                    false => "sub-agents are not briefed",
                }
            }
            Role::Context if has(SubagentStart) || self.triggers_in(host).any(follows_command) => {
                "the lead model is told to pass on wrapper context"
            }
            Role::Context
                if self.triggers.iter().any(is_for_files)
                    && !has(PreToolUse)
                    && !has(PostToolUse) =>
            {
                "nothing comes by a file's path"
            }
            Role::Context if has(PostCompact) && !host.compaction_triggers.is_empty() => {
                "not repeated after automatic compaction"
            }
            Role::Context if has(SessionStart) && !host.shows_context(SessionStart) => {
                "comes with the next prompt"
            }
            Role::Context
                if self.repeats() && !has(PostCompact) && !host.can.restart_on_compaction =>
            {
                "not repeated after compaction"
            }
            _ => return None,
        })
    }

    fn briefs_agents(&self) -> bool {
        self.triggers.iter().any(|trigger| trigger.event == SubagentStart)
    }

    /// Whether it gives its context again after a compaction.
    fn repeats(&self) -> bool {
        self.triggers.iter().any(|trigger| trigger.event == PostCompact)
    }
}
