//! Caveman Code.

use super::wire::{self, edit, text};
use super::{Abilities, Dialect, Tool};
use crate::budget::{Budget, Unit};
use crate::catalog::Tools;
use crate::event::{Action, EventKind::*};
use serde_json::{Value, json};

pub static CAVEMAN: Dialect = Dialect {
    name: "caveman",
    title: "Caveman Code",
    events: &[
        (SessionStart, "SessionStart"),
        (SessionEnd, "SessionEnd"),
        (UserPromptSubmit, "UserPromptSubmit"),
        (PreToolUse, "PreToolUse"),
        (PostToolUse, "PostToolUse"),
        (Stop, "Stop"),
        (PreCompact, "PreCompact"),
        (PostCompact, "PostCompact"),
    ],
    context_at: &[UserPromptSubmit],
    compaction_triggers: &[],
    tools: &[wire::shell_tool("bash"), WRITE, EDIT, READ, AGENT, TASK],
    // The host sets no cap; this keeps the cost of a turn as it is elsewhere.
    budget: Budget::new(10_000, Unit::Utf16),
    can: Abilities {
        deny: false,
        ask: false,
        rewrite: true,
        continue_at_stop: false,
        notify: false,
        restart_on_compaction: false,
    },
    project_variable: Some("CAVE_PROJECT_DIR"),
    session_variable: None,
    process_variable: None,
    provider: |_| None,
    rewrite_key: "updatedInput",
    decide: |_, _| {},
};

const WRITE: Tool = Tool {
    read: |input, cwd| {
        Action::Edit(vec![edit(cwd, text(input, "path"), None, text(input, "content"))])
    },
    sample: |path, content| json!({ "path": path, "content": content }),
    ..wire::write_tool("write")
};

const EDIT: Tool = Tool {
    name: "edit",
    class: Tools::Edit,
    common_names: &["Edit"],
    read: |input, cwd| {
        let changes = input["edits"].as_array().into_iter().flatten();
        let path = text(input, "path");
        Action::Edit(
            changes
                .map(|c| edit(cwd, path, Some(text(c, "oldText")), text(c, "newText")))
                .collect(),
        )
    },
    rewrite: None,
    sample: |path, new| json!({ "path": path, "edits": [{ "oldText": "", "newText": new }] }),
};

const READ: Tool = Tool { sample: |path, _| json!({ "path": path }), ..wire::read_tool("read") };

const AGENT: Tool = Tool {
    name: "agent",
    class: Tools::Agent,
    common_names: &["Agent", "Task"],
    read: |input, _| Action::Agent {
        prompt: text(input, "task"),
        name: "",
        kind: text(input, "agent"),
    },
    rewrite: Some(rewrite_tasks),
    sample: |_, task| json!({ "agent": "implementer", "task": task }),
};

const TASK: Tool = Tool { name: "task", ..AGENT };

/// A call that lists several tasks reads as one empty prompt, so each is given all of `prompt`.
fn rewrite_tasks(input: &mut Value, prompt: &str) {
    if input["task"].is_string() {
        input["task"] = prompt.into();
        return;
    }
    for list in ["tasks", "chain"] {
        let steps = input.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for task in steps.filter_map(|step| step.get_mut("task")) {
            if let Value::String(task) = task {
                task.extend(["\n\n", prompt.trim()]);
            }
        }
    }
}
