//! `skill-router` and `route`.

mod by_path;
mod delivery;
#[cfg(unix)]
mod index;
mod learned;
mod own_files;
mod prompts;
mod regression;
mod requests;
mod route;

use crate::support::{Reply, Sandbox, write};
use serde_json::json;
use std::path::PathBuf;

const CACHING: &str = "architecture/caching";

fn domains(sandbox: &Sandbox) -> PathBuf {
    ccg_hooks::sys::places::domains_in(&sandbox.home.join(".claude"))
}

/// A home with the shipped knowledge files in it.
fn stocked() -> Sandbox {
    let sandbox = Sandbox::new();
    ccg_domains::FILES.iter().for_each(|(path, text)| write(domains(&sandbox).join(path), text));
    sandbox
}

fn write_topic(sandbox: &Sandbox, name: &str, triggers: &str, body: &str) {
    write(domains(sandbox).join(format!("{name}.md")), format!("---\n{triggers}\n---\n{body}\n"));
}

#[track_caller]
fn ask_in(sandbox: &Sandbox, session: &str, prompt: &str) -> Reply {
    let fields = json!({ "session_id": session, "prompt": prompt });
    sandbox.hook("skill-router", "UserPromptSubmit", fields)
}

fn topics(reply: &Reply) -> Vec<String> {
    let blocks = reply.context().split("<ccg-knowledge topic=\"").skip(1);
    blocks.map(|block| block.split('"').next().unwrap().to_owned()).collect()
}

/// Asserts which topics `prompt` brings to a new session, in any order.
#[track_caller]
fn assert_brings(sandbox: &Sandbox, prompt: &str, expected: &[&str]) {
    let _ = std::fs::remove_dir_all(sandbox.ccg_home().join("state/sessions-v1"));
    let (mut brought, mut expected) = (topics(&ask_in(sandbox, "s", prompt)), expected.to_vec());
    brought.sort();
    expected.sort();
    assert_eq!(brought, expected, "for {prompt:.300}");
}
