//! Gemini CLI.

use super::command::{Style, Windows};
use super::{Host, SettingsFile};
use crate::App;
use crate::finding::Finding;
use crate::settings::handler;
use serde_json::json;

pub static GEMINI: Host = Host {
    dialect: &ccg_hooks::hosts::GEMINI,
    user_file: |app| {
        app.env
            .path("GEMINI_CLI_HOME")
            .as_ref()
            .unwrap_or(&app.places.home)
            .join(".gemini")
            .join("settings.json")
    },
    project_file: ".gemini/settings.json",
    other_files: |_| Vec::new(),
    allows_comments: true,
    merges_identical: true,
    approval: None,
    has_commands: false,
    style: Style {
        shell: Some("bash"),
        expands_variables: true,
        when_missing: "true",
        windows: Windows::PowerShell,
    },
    matcher: |names| format!("^({})$", names.join("|")),
    options: |hook, on| json!({ "name": format!("ccg-{}", hook.name), "timeout": on.timeout_seconds * 1000 }),
    flaws: |_| Vec::new(),
    obstacles,
};

fn obstacles(app: &App, files: &[SettingsFile]) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(file) = super::decided_by(files, "/hooksConfig/enabled", false) {
        let cause =
            format!("hooksConfig.enabled in {} stops every hook", app.places.show(&file.path));
        findings.push(Finding::error(cause, "Remove that key."));
    }
    let handlers: Vec<_> = files.iter().flat_map(|file| handler::all(&file.document)).collect();
    for file in files {
        for entry in
            file.document.value()["hooksConfig"]["disabled"].as_array().into_iter().flatten()
        {
            let mut named = handlers
                .iter()
                .filter(|h| h.value["name"] == *entry || h.value["command"] == *entry);
            if let Some(hook) = named.find_map(|handler| handler.our_hook()) {
                let cause =
                    format!("hooksConfig.disabled in {} names {hook}", app.places.show(&file.path));
                findings.push(Finding::warning(cause, "To have it back, take it off that list."));
            }
        }
    }
    findings
}
