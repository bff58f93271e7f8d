//! Caveman Code.

use super::wire::{self, edit, text};
use super::{Abilities, Dialect, Tool};
use crate::budget::{Budget, Unit};
use crate::catalog::Tools;
use crate::event::{Action, EventKind::*};
use serde_json::json;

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
    tools: &[wire::shell_tool("bash"), WRITE, EDIT, READ],
    // The host sets no cap; this keeps the cost of a turn as it is elsewhere.
    budget: Budget::new(10_000, Unit::Utf16),
    can: Abilities {
        deny: false,
        ask: false,
        rewrite: false,
        continue_at_stop: false,
        notify: false,
        restart_on_compaction: false,
    },
    project_variable: Some("CAVE_PROJECT_DIR"),
    session_variable: None,
    process_variable: None,
    provider: |_| None,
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
    sample: |path, new| json!({ "path": path, "edits": [{ "oldText": "", "newText": new }] }),
};

const READ: Tool = Tool { sample: |path, _| json!({ "path": path }), ..wire::read_tool("read") };
