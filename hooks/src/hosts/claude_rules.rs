//! Claude Code's permission rules, as far as a rewritten shell command needs them.
//!
//! The host judges only the rewritten command, whole and in parts, by rules of its own for
//! splitting and unquoting. So this does not predict its verdict: it asks whether the added text
//! touches anything that a rule could match.

use super::Rewrite;
use crate::budget::{Budget, Unit};
use crate::call::Call;
use crate::files;
use crate::project::{Project, main_checkout};
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Past this the host matches no allow rule, and asks.
const LONGEST_MATCHED: Budget = Budget::new(10_000, Unit::Utf16);
const MAX_SETTINGS_BYTES: usize = 4 << 20;
const SHELL_RULE: &str = "Bash(";

/// The administrator's settings file.
pub const MANAGED: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\managed-settings.json"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

/// An error when rules exist that cannot be read.
pub fn judges_alike(call: &Call, rewrite: &Rewrite) -> Result<bool> {
    if LONGEST_MATCHED.fits(rewrite.before) != LONGEST_MATCHED.fits(rewrite.after) {
        return Ok(false);
    }
    let (before, after) = (squeeze(rewrite.before), squeeze(rewrite.after));
    let calls: Vec<_> = rewrite.calls.iter().map(|call| unquote(&squeeze(call))).collect();
    let tells_apart = |rule: &String| {
        let pattern = pattern(rule);
        let bare = unquote(&pattern);
        is_split(&pattern, &before, &after)
            || is_completed(&pattern, rewrite.program, &before, &after)
            || calls.iter().any(|call| names_to_the_end(&bare, call))
    };
    Ok(!rules(call)?.iter().any(tells_apart))
}

/// The added text lands inside something that the pattern spells out.
fn is_split(pattern: &str, before: &str, after: &str) -> bool {
    let is_lost = |piece: &str| after.matches(piece).count() < before.matches(piece).count();
    occurs_in(pattern, before) && pattern.split('*').any(is_lost)
}

/// The added text is what the pattern was missing.
fn is_completed(pattern: &str, program: &str, before: &str, after: &str) -> bool {
    // A plain prefix for another program, such as `cd:*`, occurs in any text by chance.
    let can_reach = pattern.trim_end_matches('*').contains('*') || pattern.contains(program);
    can_reach && occurs_in(pattern, after) && !occurs_in(pattern, before)
}

fn names_to_the_end(pattern: &str, call: &str) -> bool {
    match (pattern.split_once('*'), pattern.rsplit_once('*')) {
        (Some((first, _)), Some((_, last))) => {
            !last.is_empty()
                && call.starts_with(first)
                && call.ends_with(last)
                && occurs_in(pattern, call)
        }
        _ => pattern == call,
    }
}

fn occurs_in(pattern: &str, text: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// A rule's content, with `*` for any text.
fn pattern(content: &str) -> String {
    let pattern = content
        .strip_suffix(":*")
        .map_or_else(|| content.to_owned(), |prefix| format!("{prefix}*"));
    squeeze(&pattern)
}

/// Without the blanks and escapes in which a rule and a command may differ.
fn squeeze(text: &str) -> String {
    text.replace('\\', "").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn unquote(text: &str) -> String {
    text.replace(['\'', '"'], "")
}

/// Passes over the rest of the settings, unless the key is repeated and the last must be found.
fn permissions(settings: &str) -> serde_json::Result<Value> {
    #[derive(serde::Deserialize)]
    struct Settings {
        permissions: Option<Value>,
    }
    match serde_json::from_str(settings) {
        Ok(Settings { permissions }) => Ok(permissions.unwrap_or_default()),
        Err(_) => Ok(crate::json::parse::<Value>(settings)?["permissions"].clone()),
    }
}

/// The content of each shell rule, whether it allows, asks or denies.
fn rules(call: &Call) -> Result<Vec<String>> {
    let (mut rules, mut sources) = (Vec::new(), Vec::new());
    for path in own_settings(call) {
        sources.extend(files::read(&path, MAX_SETTINGS_BYTES)?);
    }
    for folder in project_folders(call).iter().filter(|folder| folder.join(".claude").exists()) {
        let project = Project::find(folder, call.places, call.config());
        for name in ["settings.json", "settings.local.json"] {
            let path = folder.join(".claude").join(name);
            if !path.starts_with(&call.places.claude_dir) {
                sources.extend(project.read(&path, MAX_SETTINGS_BYTES)?);
            }
        }
    }
    let arguments = host_arguments(call).unwrap_or_default();
    let mut words = arguments.split('\0');
    while let Some(word) = words.next() {
        let settings =
            if word == "--settings" { words.next() } else { word.strip_prefix("--settings=") };
        match settings {
            Some(json) if json.trim_start().starts_with('{') => sources.push(json.to_owned()),
            Some(path) => {
                sources.extend(files::read(&opened(call).join(path), MAX_SETTINGS_BYTES)?)
            }
            None => {
                rules.extend(word.split(SHELL_RULE).skip(1).map(|rest| enclosed(rest).to_owned()))
            }
        }
    }
    for source in sources.iter().filter(|source| source.contains(SHELL_RULE)) {
        let permissions = permissions(source)?;
        let lists = ["allow", "ask", "deny"].map(|list| permissions[list].as_array());
        let all = lists.into_iter().flatten().flatten().filter_map(Value::as_str);
        let contents =
            all.filter_map(|rule| rule.trim().strip_prefix(SHELL_RULE)?.strip_suffix(')'));
        rules.extend(contents.map(str::to_owned));
    }
    Ok(rules)
}

/// The user's and their administrator's.
fn own_settings(call: &Call) -> Vec<PathBuf> {
    let managed = Path::new(call.env.fault("MANAGED").unwrap_or(MANAGED));
    let names = ["settings.json", "settings.local.json", "remote-settings.json"];
    let parts = managed.with_extension("d").read_dir().into_iter().flatten().flatten();
    let parts =
        parts.map(|part| part.path()).filter(|part| part.extension() == Some("json".as_ref()));
    let user = names.map(|name| call.places.claude_dir.join(name));
    user.into_iter().chain([managed.to_owned()]).chain(parts).collect()
}

fn project_folders(call: &Call) -> Vec<PathBuf> {
    let project = call.project();
    let mut folders = vec![opened(call), project.root.clone()];
    folders.extend(project.checkout.clone());
    folders.extend(
        project
            .checkout
            .as_deref()
            .filter(|top| top.join(".git").is_file())
            .and_then(main_checkout),
    );
    folders.dedup();
    folders
}

fn opened(call: &Call) -> PathBuf {
    let opened = call.host.project_variable.and_then(|name| call.env.path(name));
    opened.unwrap_or_else(|| call.event.cwd.clone())
}

/// Rules can also be given on the host's command line, which only Linux shows us.
fn host_arguments(call: &Call) -> Option<String> {
    let pid: u32 = call.env.text(call.host.process_variable?)?.parse().ok()?;
    Some(String::from_utf8_lossy(&std::fs::read(format!("/proc/{pid}/cmdline")).ok()?).into_owned())
}

/// `text` up to the bracket that closes one opened before it.
fn enclosed(text: &str) -> &str {
    let mut depth = 1;
    let closes = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    text.split(closes).next().unwrap_or(text)
}
