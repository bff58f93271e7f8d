//! The part of the wire format that all hosts share.

use super::{Dialect, Tool};
use crate::catalog::Tools;
use crate::env::Env;
use crate::event::{Action, Edit, Event, EventKind, ToolCall};
use crate::files::normalize;
use crate::outcome::{Outcome, Verdict};
use serde_json::{Value, json};
use std::path::Path;

impl Dialect {
    /// `None` for an event that we have no use for. A payload that names none is `assumed`.
    pub fn decode<'a>(
        &self,
        payload: &'a Value,
        assumed: EventKind,
        env: &Env,
    ) -> Option<Event<'a>> {
        let kind = payload["hook_event_name"]
            .as_str()
            .map_or(Some(assumed), |name| self.event_kind(name))?;
        let cwd = normalize(&env.cwd.join(text(payload, "cwd")));
        let session_id = text(payload, "session_id");
        Some(Event {
            kind,
            session_id: if session_id.trim().is_empty() { "default" } else { session_id },
            source: text(payload, "source"),
            prompt: text(payload, "prompt"),
            tool: payload["tool_name"]
                .as_str()
                .map(|name| self.tool(name, &payload["tool_input"], &cwd)),
            agent_type: text(payload, "agent_type"),
            // A host that cannot continue has never done so, whatever its flag says.
            continued: self.can.continue_at_stop && payload["stop_hook_active"] == true,
            cwd,
            payload,
        })
    }

    /// `None` when there is nothing to say.
    pub fn encode(&self, event: &Event, outcome: &Outcome) -> Option<Value> {
        let mut reply = Value::Null;
        let has_specifics = matches!(outcome.verdict, Some(Verdict::Rewrite(_)))
            || outcome.context.is_some()
            || outcome.input.is_some()
            || !outcome.watch.is_empty();
        if has_specifics {
            reply["hookSpecificOutput"]["hookEventName"] = self.event_name(event.kind).into();
        }
        if let Some(context) = &outcome.context {
            reply["hookSpecificOutput"]["additionalContext"] = context.as_str().into();
        }
        if let Some(input) = &outcome.input {
            reply["hookSpecificOutput"][self.rewrite_key] = input.clone();
        }
        if !outcome.watch.is_empty() {
            reply["hookSpecificOutput"]["watchPaths"] = outcome.watch.clone().into();
        }
        if let Some(reason) = &outcome.halt {
            reply["continue"] = false.into();
            reply["stopReason"] = reason.as_str().into();
        }
        match (&outcome.verdict, &event.tool) {
            (Some(Verdict::Rewrite(text)), Some(tool)) => {
                // The host replaces the whole input, so every other field is sent back.
                let mut input = Value::Object(tool.input.as_object()?.clone());
                self.known_tool(tool.name)?.rewrite?(&mut input, text);
                reply["hookSpecificOutput"][self.rewrite_key] = input;
            }
            (Some(verdict), _) => (self.decide)(verdict, &mut reply),
            (None, _) => {}
        }
        if let Some(notice) = &outcome.notice {
            reply["systemMessage"] = notice.as_str().into();
        }
        (!reply.is_null()).then_some(reply)
    }

    fn known_tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    fn tool<'a>(&self, name: &'a str, input: &'a Value, cwd: &Path) -> ToolCall<'a> {
        let known = self.known_tool(name);
        let action = known.map_or(Action::Other, |tool| (tool.read)(input, cwd));
        ToolCall { name, common_names: known.map_or(&[], |tool| tool.common_names), input, action }
    }
}

/// A string field; empty when it is missing or is something else.
pub fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

pub fn edit<'a>(cwd: &Path, path: &str, old: Option<&'a str>, new: &'a str) -> Edit<'a> {
    Edit {
        path: normalize(&cwd.join(path)),
        old: old.map(Into::into),
        new: new.into(),
        is_everywhere: false,
    }
}

pub const fn shell_tool(name: &'static str) -> Tool {
    Tool {
        name,
        class: Tools::Shell,
        common_names: &["Bash"],
        read: |input, _| Action::Shell { command: text(input, "command") },
        rewrite: Some(|input, command| input["command"] = command.into()),
        sample: |_, command| json!({ "command": command }),
    }
}

pub const fn write_tool(name: &'static str) -> Tool {
    Tool {
        name,
        class: Tools::Edit,
        common_names: &["Write"],
        read: |input, cwd| {
            Action::Edit(vec![edit(cwd, text(input, "file_path"), None, text(input, "content"))])
        },
        rewrite: None,
        sample: |path, content| json!({ "file_path": path, "content": content }),
    }
}

pub const fn replace_tool(name: &'static str) -> Tool {
    Tool {
        name,
        class: Tools::Edit,
        common_names: &["Edit"],
        read: |input, cwd| {
            let (old, new) = (text(input, "old_string"), text(input, "new_string"));
            let is_everywhere = input["replace_all"] == true
                || input["allow_multiple"] == true
                || input["expected_replacements"].as_u64() > Some(1);
            let edit = edit(cwd, text(input, "file_path"), Some(old), new);
            Action::Edit(vec![Edit { is_everywhere, ..edit }])
        },
        rewrite: None,
        sample: |path, new| json!({ "file_path": path, "old_string": "", "new_string": new }),
    }
}

pub const fn read_tool(name: &'static str) -> Tool {
    Tool {
        name,
        class: Tools::Any,
        common_names: &["Read"],
        read: |_, _| Action::Other,
        rewrite: None,
        sample: |path, _| json!({ "file_path": path }),
    }
}

pub fn replace_prompt(input: &mut Value, prompt: &str) {
    input["prompt"] = prompt.into();
}

/// Verdicts as Claude Code words them, and Codex after it.
pub fn decide_by_permission(verdict: &Verdict, reply: &mut Value) {
    let (decision, reason) = match verdict {
        Verdict::Ask(reason) => ("ask", reason),
        Verdict::Deny(reason) => ("deny", reason),
        Verdict::Continue(reason) | Verdict::Refuse(reason) => {
            return decide_at_top("block", reason, reply);
        }
        Verdict::Rewrite(_) => return,
    };
    let specifics = &mut reply["hookSpecificOutput"];
    specifics["hookEventName"] = "PreToolUse".into();
    specifics["permissionDecision"] = decision.into();
    specifics["permissionDecisionReason"] = reason.as_str().into();
}

pub fn decide_at_top(decision: &str, reason: &str, reply: &mut Value) {
    reply["decision"] = decision.into();
    reply["reason"] = reason.into();
}
