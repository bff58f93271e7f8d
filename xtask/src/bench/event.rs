//! What Claude Code sends to a hook.

use super::fixtures::EDITED_FILE;
use serde_json::{Value, json};
use std::path::Path;

#[derive(Clone)]
pub struct Event {
    pub name: &'static str,
    fields: Value,
    is_new_session: bool,
}

impl Event {
    pub fn new(name: &'static str, fields: Value) -> Self {
        Self { name, fields, is_new_session: false }
    }

    /// For a hook that does its work once in a session.
    pub fn in_new_sessions(self) -> Self {
        Self { is_new_session: true, ..self }
    }

    pub fn tool(&self) -> Option<&str> {
        self.fields["tool_name"].as_str()
    }

    /// The payload of each run.
    pub fn sent_in(&self, project: &Path) -> impl Fn(usize) -> Vec<u8> + use<> {
        let mut rest = json!({
            "transcript_path": project.with_extension("jsonl"),
            "cwd": project,
            "prompt_id": "53667904-999d-44b3-9705-a08a27e26dcf",
            "permission_mode": "default",
            "hook_event_name": self.name,
        });
        for (key, value) in self.fields.as_object().into_iter().flatten() {
            rest[key] = value.clone();
        }
        if let Some(Value::String(path)) = rest.pointer_mut("/tool_input/file_path") {
            *path = project.join(&*path).display().to_string();
        }
        let (rest, is_new_session) = (rest.to_string(), self.is_new_session);
        move |run| {
            let session = if is_new_session { run } else { 0 };
            format!(r#"{{"session_id":"5b87bd94-b4eb-4a26-881d-{session:012}",{}"#, &rest[1..])
                .into()
        }
    }
}

pub fn prompt(text: &str) -> Event {
    Event::new("UserPromptSubmit", json!({ "prompt": text }))
}

pub fn stop() -> Event {
    Event::new("Stop", json!({ "stop_hook_active": false, "last_assistant_message": "Done." }))
}

pub fn tool(event: &'static str, name: &str, input: Value) -> Event {
    Event::new(event, json!({ "tool_name": name, "tool_input": input, "tool_use_id": "toolu_01" }))
}

pub fn shell(command: &str) -> Event {
    tool("PreToolUse", "Bash", json!({ "command": command, "description": "The next step" }))
}

pub fn write(event: &'static str, content: &str) -> Event {
    tool(event, "Write", json!({ "file_path": EDITED_FILE, "content": content }))
}

pub fn agent() -> Event {
    let input = json!({
        "description": "Verify tokens", "subagent_type": "general-purpose",
        "prompt": "Verify tokens in the middleware, and add tests for expired ones.",
    });
    tool("PreToolUse", "Agent", input)
}
