//! Makes up the payload that a host would send.

use super::Args;
use anyhow::{Context, Result, ensure};
use ccg_hooks::builtin::rules;
use ccg_hooks::event::EventKind::{self, *};
use ccg_hooks::files::normalize;
use ccg_hooks::hosts::Dialect;
use serde_json::{Map, Value, json};
use std::path::Path;

pub fn make(args: &Args, host: &Dialect, cwd: &Path) -> Result<(EventKind, Value)> {
    let events = || host.events.iter().map(|(kind, _)| kind.name()).collect::<Vec<_>>().join(", ");
    let (kind, name) = (host.event_kind(&args.event).or(rules::event_named(&args.event)))
        .and_then(|kind| Some((kind, host.event_name(kind)?)))
        .with_context(|| {
            format!("{} has no event `{}`; it has {}", host.title, args.event, events())
        })?;
    let more: Map<String, Value> = serde_json::from_str(args.input.as_deref().unwrap_or("{}"))
        .context("--input must be a JSON object")?;
    let path = args.path.as_ref().map(|path| normalize(&cwd.join(path)).display().to_string());
    let is_tool_event = matches!(kind, PreToolUse | PostToolUse | PostToolUseFailure);
    ensure!(is_tool_event || args.tool.is_none(), "{name} has no tool; leave out --tool");
    let mut payload = match kind {
        _ if is_tool_event => tool_call(args, host, path.as_deref()),
        SessionStart => json!({ "source": "startup" }),
        SessionEnd => json!({ "reason": "other" }),
        UserPromptSubmit => json!({ "prompt": args.prompt.as_deref().unwrap_or_default() }),
        Stop => json!({ "stop_hook_active": false }),
        SubagentStart | SubagentStop => json!({ "agent_type": "general-purpose" }),
        PreCompact | PostCompact => json!({ "trigger": "manual" }),
        FileChanged => {
            json!({ "file_path": path.context("FileChanged needs --path")?, "event": "change" })
        }
        CwdChanged => json!({ "old_cwd": cwd, "new_cwd": cwd }),
        _ => json!({ "notification_type": "idle_prompt", "message": "A trial" }),
    };
    payload["session_id"] = "hooks-test".into();
    payload["cwd"] = cwd.display().to_string().into();
    payload["hook_event_name"] = name.into();
    let holder = if is_tool_event { &mut payload["tool_input"] } else { &mut payload };
    more.into_iter().for_each(|(key, value)| holder[key] = value);
    Ok((kind, payload))
}

fn tool_call(args: &Args, host: &Dialect, path: Option<&str>) -> Value {
    let usual = if args.command.is_some() { "Bash" } else { "Edit" };
    let name = args.tool.as_deref().unwrap_or(usual);
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    let mut tools = host.tools.iter();
    let text = [&args.command, &args.content, &args.prompt].into_iter().flatten().next();
    match tools.find(|tool| is_it(tool.name) || tool.common_names.iter().any(|name| is_it(name))) {
        Some(tool) => {
            let input =
                (tool.sample)(path.unwrap_or("example.txt"), text.map_or("", String::as_str));
            json!({ "tool_name": tool.name, "tool_input": input })
        }
        None => {
            let input = path.map_or(json!({}), |path| json!({ "path": path }));
            json!({ "tool_name": name, "tool_input": input })
        }
    }
}
