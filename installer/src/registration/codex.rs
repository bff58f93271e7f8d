//! Codex CLI.

use super::command::{Style, Windows};
use super::{Flaw, Host, Scope, SettingsFile};
use crate::App;
use crate::finding::Finding;
use crate::settings::handler::{self, Handler};
use crate::settings::{Document, Step};
use ccg_hooks::event::EventKind;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::path::Path;

const APPROVAL: &str =
    "Start Codex, run /hooks and trust the ccg-hook entries. Until then it skips them.";

pub static CODEX: Host = Host {
    dialect: &ccg_hooks::hosts::CODEX,
    user_file: |app| {
        app.env
            .path("CODEX_HOME")
            .unwrap_or_else(|| app.places.home.join(".codex"))
            .join("hooks.json")
    },
    project_file: ".codex/hooks.json",
    other_files: |_| Vec::new(),
    allows_comments: false,
    merges_identical: false,
    approval: Some(APPROVAL),
    has_commands: false,
    style: Style {
        shell: Some("bash"),
        expands_variables: false,
        when_missing: "true",
        windows: Windows::PowerShell,
    },
    matcher: |names| names.join("|"),
    // Codex warns about a longer wait at the end of a session.
    options: |_, on| json!({ "timeout": if on.event == EventKind::SessionEnd { 3 } else { on.timeout_seconds } }),
    flaws,
    obstacles,
};

fn flaws(document: &Document) -> Vec<Flaw> {
    let keys = document.value().as_object().into_iter().flat_map(|root| root.keys());
    let flaw = |key: &String| Flaw {
        place: document.place(&[Step::Key(key)]),
        cause: format!("only \"hooks\" and \"description\" may stand at the top, not {key:?}"),
        entry: key.as_str().into(),
    };
    keys.filter(|key| !["hooks", "description"].contains(&key.as_str())).map(flaw).collect()
}

fn obstacles(app: &App, files: &[SettingsFile]) -> Vec<Finding> {
    let user_file =
        files.iter().find(|file| file.scope == Scope::User).map(|file| file.path.clone());
    let path = user_file.unwrap_or_else(|| (CODEX.user_file)(app)).with_file_name("config.toml");
    let text = ccg_hooks::files::read(&path, crate::disk::MAX_TEXT_BYTES)
        .ok()
        .flatten()
        .unwrap_or_default();
    let path = app.places.show(&path);
    let Ok(config) = toml_edit::de::from_str::<Value>(&text) else {
        return vec![Finding::error(
            format!("{path} is not valid TOML"),
            "Start Codex to see where.",
        )];
    };
    let mut findings = Vec::new();
    if ["hooks", "codex_hooks"].iter().any(|name| config["features"][name] == false) {
        findings.push(Finding::error(
            format!("[features] in {path} turns hooks off"),
            "Remove that line.",
        ));
    }
    for file in files {
        let (mut untrusted, mut disabled) = (Vec::new(), Vec::new());
        for handler in handler::all(&file.document) {
            let Some(hook) = handler.our_hook() else { continue };
            let state = trust_state(&config, &file.path, &handler);
            if state["enabled"] == false {
                disabled.push(format!("{hook} ({})", handler.event));
            } else if state["trusted_hash"] != trust_hash(&handler) {
                untrusted.push(format!("{hook} ({})", handler.event));
            }
        }
        if !untrusted.is_empty() {
            let (file, hooks) = (app.places.show(&file.path), untrusted.join(", "));
            findings.push(Finding::error(
                format!("these hooks in {file} are untrusted in Codex: {hooks}"),
                APPROVAL,
            ));
        }
        if !disabled.is_empty() {
            let cause = format!("{path} disables {}", disabled.join(", "));
            findings.push(Finding::warning(cause, "To have them back, run /hooks in Codex."));
        }
    }
    findings
}

/// Codex may know the file by its real path.
fn trust_state<'a>(config: &'a Value, file: &Path, handler: &Handler) -> &'a Value {
    let (event, group, index) =
        (snake_case(&handler.event), handler.group_index, handler.index.unwrap_or(0));
    let in_real_folder =
        file.parent().map(crate::disk::real_path).unwrap_or_default().join("hooks.json");
    let state = |file: &Path| {
        config["hooks"]["state"].get(format!("{}:{event}:{group}:{index}", file.display()))
    };
    state(file).or_else(|| state(&in_real_folder)).unwrap_or(&Value::Null)
}

fn trust_hash(handler: &Handler) -> String {
    let mut fields = json!({ "async": false, "timeout": 600 });
    fields
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.extend(handler.value.as_object().cloned().unwrap_or_default()));
    let mut definition = json!({ "event_name": snake_case(&handler.event), "hooks": [fields] });
    if let Some(matcher) = handler.group.get("matcher") {
        definition["matcher"] = matcher.clone();
    }
    definition.sort_all_objects();
    let digest: String =
        Sha256::digest(definition.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digest}")
}

fn snake_case(name: &str) -> String {
    let spaced = name
        .chars()
        .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()));
    spaced.skip(1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_one_codex_reported() {
        let hooks = r#"{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/home/dev/hook.sh /home/dev"}]}]}}"#;
        let handlers = handler::all(&Document::parse(hooks.as_bytes(), false).unwrap());
        assert_eq!(
            trust_hash(&handlers[0]),
            "sha256:e8cdba26eb79dccd000525e46e1906e48fa89501819b519edf43049fa81fa49b"
        );
    }
}
