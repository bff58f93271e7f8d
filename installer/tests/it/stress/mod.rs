//! The real binaries under huge inputs, many calls at once, and pipes that misbehave.

mod crowd;
mod growth;
mod limits;
mod pipes;

use crate::support::*;
use serde_json::{Value, json};
use std::process::Command;

const TASK: &str = ".ccg/tasks/t";
const NOTE: &str = "---\nstrong: zebrafish\n---\nThey have stripes.\n";

/// `program` with 256 MiB of address space. Only Linux enforces that.
fn capped(sandbox: &Sandbox, program: &str) -> Command {
    if !cfg!(target_os = "linux") {
        return sandbox.command(program);
    }
    let mut command = sandbox.command("/bin/sh");
    command.args(["-c", r#"ulimit -v 262144 && exec "$0" "$@""#, program]);
    command
}

#[track_caller]
fn hook(sandbox: &Sandbox, name: &str, event: &str, fields: Value) -> Reply {
    reply(capped(sandbox, HOOK).arg(name), &sandbox.payload(event, fields))
}

fn cli(sandbox: &Sandbox, args: &[&str]) -> Ran {
    run(capped(sandbox, INSTALLER).args(args), "")
}

/// A project with one task and one knowledge file.
fn furnished() -> Sandbox {
    let sandbox = Sandbox::new();
    write(sandbox.project.join(TASK).join("task.json"), r#"{"title":"Feed the fish"}"#);
    write(sandbox.project.join(".ccg/domains/fish.md"), NOTE);
    sandbox
}

fn about_fish() -> Value {
    json!({ "prompt": "how do I keep zebrafish" })
}

fn bash(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command } })
}

#[track_caller]
fn briefing(sandbox: &Sandbox) -> String {
    let call = json!({ "tool_name": "Agent", "tool_input": { "prompt": "go" } });
    let reply = hook(sandbox, "subagent-context", "PreToolUse", call);
    reply.updated_input()["prompt"].as_str().unwrap().to_owned()
}

/// A file of hooks that has `entries` at PreToolUse.
fn before_tools(entries: impl IntoIterator<Item = Value>) -> String {
    json!({ "hooks": { "PreToolUse": Value::from_iter(entries) } }).to_string()
}

fn group(command: &str) -> Value {
    json!({ "hooks": [{ "type": "command", "command": command }] })
}
