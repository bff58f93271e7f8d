//! Gemini CLI.

use super::wire::{self, text};
use super::{Abilities, Dialect, Tool, continuation, expansion};
use crate::base::budget::{Budget, Unit};
use crate::protocol::event::Action;
use crate::protocol::event::EventKind::*;
use crate::protocol::event::ToolKind;
use crate::protocol::outcome::Verdict;
use crate::state::session::SessionState;
use crate::sys::places::Places;
use anyhow::Result;
use serde_json::{Value, json};

/// The dialect of Gemini CLI.
pub static GEMINI: Dialect = Dialect {
    name: "gemini",
    title: "Gemini CLI",
    events: &[
        (SessionStart, "SessionStart"),
        (SessionEnd, "SessionEnd"),
        (UserPromptSubmit, "BeforeAgent"),
        (PreToolUse, "BeforeTool"),
        (PostToolUse, "AfterTool"),
        (Stop, "AfterAgent"),
        // It comes just before, but hooks answer a compaction with the next prompt anyway.
        (PostCompact, "PreCompress"),
        (Notification, "Notification"),
    ],
    // Not SessionStart: the host drops its context after `/clear`, and a headless run that had any
    // loses the user's first prompt when it is resumed.
    context_at: &[UserPromptSubmit, PostToolUse],
    // `auto` comes before every request, whether or not anything is compressed.
    compaction_triggers: &["manual"],
    tools: &[
        wire::native_shell_tool("run_shell_command"),
        wire::write_tool("write_file"),
        wire::replace_tool("replace"),
        wire::read_tool("read_file"),
        INVOKE_AGENT,
    ],
    // This keeps the cost of a turn as it is elsewhere.
    budget: Budget::new(10_000, Unit::Utf16),
    has_cap: false,
    // `ask` turns the user's own denial into a question, and ends a headless run unanswered.
    can: Abilities {
        deny: true,
        ask: false,
        rewrite: true,
        continue_at_stop: true,
        notify: true,
        restart_on_compaction: false,
        join_prompt_context: true,
        brief_every_agent: true,
    },
    opaque_tools: &[],
    format: &wire::FORMAT,
    plan_mode: super::plan_mode::GEMINI,
    command_mark: "/",
    project_variable: Some("GEMINI_PROJECT_DIR"),
    session_variable: None,
    process_variable: None,
    rewrite_keeps_permissions: |_, _| Ok(false),
    provider: |_| Some("google"),
    rewrite_key: "tool_input",
    correct,
    decide: |verdict, reply| match verdict {
        Verdict::Deny(reason) | Verdict::Refuse(reason) => {
            wire::decide_at_top("deny", reason, reply);
        }
        Verdict::Continue(text) => wire::decide_at_top("deny", &continuation::marked(text), reply),
        Verdict::Ask(_) => {}
    },
};

const CONTINUED: &str = "continued";

/// Restores the typed prompt, and marks sub-agents' calls and continued stops. The host forgets
/// `stop_hook_active` once the model has used a tool, so a model that keeps trying would be sent
/// back for ever. Session state holds the flag until the user's next prompt.
fn correct(payload: &mut Value, places: &Places) -> Result<bool> {
    expansion::undo(payload, None);
    wire::move_to_tools_folder(payload, "dir_path");
    // Without state the calls count as the lead's, which is no reason to drop a guard's answer.
    let _ = name_subagent(payload, places);
    let session = text(payload, "session_id");
    let continued = || SessionState::existing(places, session, CONTINUED);
    match text(payload, "hook_event_name") {
        "BeforeAgent" if continuation::is_ours(text(payload, "prompt")) => {
            SessionState::open(places, session, CONTINUED)?.add(CONTINUED)?;
            return Ok(false);
        }
        "BeforeAgent" => continued()?.map_or(Ok(()), |mut flag| flag.clear())?,
        "AfterAgent" if continued()?.is_some() => payload["stop_hook_active"] = true.into(),
        "PreCompress" => return Ok(GEMINI.compaction_triggers.contains(&text(payload, "trigger"))),
        _ => {}
    }
    Ok(true)
}

/// Gives a sub-agent's calls an `agent_id`, which the host does not. The lead waits for its
/// sub-agent, so these are the calls between the start and the end of `invoke_agent`.
fn name_subagent(payload: &mut Value, places: &Places) -> Result<()> {
    const RUNNING: &str = "subagent";
    let (session, tool) = (text(payload, "session_id"), text(payload, "tool_name"));
    let running = || SessionState::existing(places, session, RUNNING);
    match (text(payload, "hook_event_name"), tool == INVOKE_AGENT.name) {
        ("BeforeTool", true) => {
            let id = xxhash_rust::xxh3::xxh3_64(payload["tool_input"].to_string().as_bytes());
            SessionState::open(places, session, RUNNING)?.add(&format!("{id:016x}"))?;
        }
        // A call that is denied has no end of its own.
        ("AfterTool", true) | ("BeforeAgent", _) => {
            running()?.map_or(Ok(()), |mut it| it.clear())?
        }
        _ if GEMINI.tools.iter().any(|known| known.name == tool) => {
            if let Some(id) = running()?.and_then(|running| running.entries().last().cloned()) {
                payload["agent_id"] = id.into();
            }
        }
        _ => {}
    }
    Ok(())
}

const INVOKE_AGENT: Tool = Tool {
    name: "invoke_agent",
    class: ToolKind::Agent,
    common_names: &["Agent", "Task"],
    read: |input, _| Action::Agent {
        prompt: text(input, "prompt"),
        name: "",
        kind: text(input, "agent_name"),
    },
    rewrite: Some(wire::replace_prompt),
    sample: |_, prompt| json!({ "agent_name": "generalist", "prompt": prompt }),
};
