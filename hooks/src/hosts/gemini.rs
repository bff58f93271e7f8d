//! Gemini CLI.

use super::wire;
use super::{Abilities, Dialect};
use crate::budget::{Budget, Unit};
use crate::event::EventKind::*;
use crate::outcome::Verdict;

pub static GEMINI: Dialect = Dialect {
    name: "gemini",
    title: "Gemini CLI",
    // PreCompress is absent: it fires before every request, whether or not anything is compressed.
    events: &[
        (SessionStart, "SessionStart"),
        (SessionEnd, "SessionEnd"),
        (UserPromptSubmit, "BeforeAgent"),
        (PreToolUse, "BeforeTool"),
        (PostToolUse, "AfterTool"),
        (Stop, "AfterAgent"),
        (Notification, "Notification"),
    ],
    context_at: &[SessionStart, UserPromptSubmit, PostToolUse],
    tools: &[
        wire::shell_tool("run_shell_command"),
        wire::write_tool("write_file"),
        wire::replace_tool("replace"),
        wire::read_tool("read_file"),
    ],
    // The host sets no cap; this keeps the cost of a turn as it is elsewhere.
    budget: Budget::new(10_000, Unit::Utf16),
    can: Abilities {
        deny: true,
        ask: false,
        rewrite: false,
        continue_at_stop: true,
        notify: true,
        restart_on_compaction: false,
    },
    project_variable: Some("GEMINI_PROJECT_DIR"),
    session_variable: None,
    process_variable: None,
    provider: |_| Some("google"),
    decide: |verdict, reply| {
        if let Verdict::Deny(reason) | Verdict::Continue(reason) | Verdict::Refuse(reason) = verdict
        {
            wire::decide_at_top("deny", reason, reply);
        }
    },
};
