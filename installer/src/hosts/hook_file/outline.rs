//! Showing settings without showing secrets: other people's values are never printed whole.

use super::handler::{self, Handler};
use crate::settings::Document;
use ccg_hooks::base::text;
use serde_json::Value;

/// Lists the handlers of a file, a line each, for a diff. A command of ours that has its `usual`
/// form is shortened to its name.
pub fn outline(document: &Document, usual: impl Fn(&str) -> Option<Value>) -> String {
    let mut lines = String::new();
    let handlers = handler::all(document);
    for of_event in handlers.chunk_by(|a, b| a.event == b.event) {
        lines += &format!("{}\n", text::one_line(&of_event[0].event, 60));
        for handler in of_event {
            lines += &format!("  {}\n", line(handler, &usual));
        }
    }
    lines
}

fn line(handler: &Handler, usual: impl Fn(&str) -> Option<Value>) -> String {
    let mut details = Vec::new();
    details.extend(
        handler.matcher().map(|matcher| format!("matcher {}", text::one_line(matcher, 80))),
    );
    let command = if handler.our_name().is_none() {
        program(&handler.value)
    } else {
        let set = ["if", "timeout"]
            .into_iter()
            .filter_map(|key| Some(format!("{key} {}", handler.value.get(key)?)));
        details.extend(set);
        let args = handler.value["args"].as_array().into_iter().flatten();
        let words =
            std::iter::once(&handler.value["command"]).chain(args).filter_map(Value::as_str);
        match handler
            .our_name()
            .filter(|hook| usual(hook).as_ref() == Some(&handler.value["command"]))
        {
            Some(hook) => format!("ccg-hook {hook}"),
            None => text::one_line(&words.collect::<Vec<_>>().join(" "), 2000),
        }
    };
    if details.is_empty() { command } else { format!("{command}  ({})", details.join(", ")) }
}

/// Names a handler: ours by its first argument, and any other by its program.
pub fn name(handler: &Handler) -> String {
    handler.our_name().map_or_else(|| program(&handler.value), str::to_owned)
}

/// Names the program that a handler runs, and its script. Other words are left out, since they can
/// be secrets.
pub fn program(handler: &Value) -> String {
    let words: Vec<&str> = match &handler["command"] {
        Value::String(line) => line.split_whitespace().collect(),
        Value::Array(words) => words.iter().filter_map(Value::as_str).collect(),
        _ => {
            return format!(
                "({} handler)",
                text::one_line(handler["type"].as_str().unwrap_or("unknown"), 20)
            );
        }
    };
    if words.first().is_some_and(|first| first.contains('=')) {
        return "(a command that sets variables)".into();
    }
    let is_script = |word: &str| {
        let name = word.trim_matches(['"', '\'']);
        !name.contains(['=', ':', '@'])
            && [".sh", ".py", ".js", ".mjs", ".ts", ".rb", ".ps1"]
                .iter()
                .any(|end| name.ends_with(end))
    };
    let shown =
        words.len().min(if words.get(1).is_some_and(|word| is_script(word)) { 2 } else { 1 });
    let more = if words.len() > shown { " …" } else { "" };
    text::one_line(&words[..shown].join(" "), 120) + more
}
