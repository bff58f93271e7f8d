//! What a host will make of its settings. Other people's handlers are read, never run.

use crate::app::App;
use crate::app::finding::Finding;
use crate::hosts::hook_file::handler::{self, Handler, Owner};
use crate::hosts::hook_file::outline;
use crate::hosts::{SettingsFile, View};
use std::collections::HashSet;

/// Reports what is invalid in a host's settings, and what keeps its hooks from running.
pub fn check(app: &App, view: &View) -> Vec<Finding> {
    let mut findings: Vec<_> = view.unreadable.iter().map(Finding::failure).collect();
    for file in &view.files {
        findings.extend(entries(app, view, file));
        findings.extend(byte_order_mark(app, file));
        findings.extend(long_timeouts(app, view, file));
    }
    findings.extend(view.obstacles(app).into_iter().map(|obstacle| obstacle.finding));
    findings.extend(super::duplicates(app, view));
    findings
}

fn entries(app: &App, view: &View, file: &SettingsFile) -> Vec<Finding> {
    let (title, path) = (view.host.title(), app.places.show(&file.path));
    let flaws = (view.host.flaws)(&file.document);
    let mut findings = Vec::new();
    for flaw in &flaws {
        let cause = format!(
            "{title} discards all of {path}, with any permission rules in it: at {}, {}",
            flaw.place, flaw.cause
        );
        let remedy = if flaw.entry.get("command").is_some() {
            format!(
                "Fix that entry, or move it to your rules with `ccg-install hooks import {path}`."
            )
        } else {
            "Fix that entry.".into()
        };
        findings.push(Finding::error(cause, remedy));
    }
    let flawed: HashSet<_> = flaws.iter().map(|flaw| &flaw.entry).collect();
    for handler in
        handler::all(&file.document).iter().filter(|handler| handler.owner == Owner::Other)
    {
        let about = || {
            format!(
                "the {} handler at {path}, {}",
                handler.event,
                file.document.place(&handler.path())
            )
        };
        if !handler.is_well_formed() && !flawed.contains(&handler.value) {
            let remedy =
                format!("Nest it under \"hooks\", or run `ccg-install hooks import {path}`.");
            findings.push(Finding::warning(
                format!("{title} skips {}, for its shape", about()),
                remedy,
            ));
        } else if let Some(program) = missing_program(app, handler) {
            findings.push(Finding::warning(
                format!("{} runs {program}, which does not exist", about()),
                "Correct or remove it.",
            ));
        }
    }
    findings
}

/// Warns of a byte-order mark. Some tools cannot parse such a file, and write over it.
fn byte_order_mark(app: &App, file: &SettingsFile) -> Option<Finding> {
    file.document.has_byte_order_mark().then(|| {
        let path = app.places.show(&file.path);
        Finding::warning(
            format!(
                "{path} starts with a byte-order mark, which many tools that edit it cannot read"
            ),
            "Save it as UTF-8 without one.",
        )
    })
}

/// Finds the timeouts that were probably meant as milliseconds.
fn long_timeouts(app: &App, view: &View, file: &SettingsFile) -> Vec<Finding> {
    const HOUR: f64 = 3600.0;
    if view.host.counts_milliseconds() {
        return Vec::new();
    }
    let finding = |handler: &Handler| {
        let timeout = handler.value["timeout"].as_f64().filter(|&timeout| timeout > HOUR)?;
        let (path, place) = (app.places.show(&file.path), file.document.place(&handler.path()));
        Some(Finding::warning(
            format!(
                "the {} handler at {path}, {place}, may hold up the agent for {timeout} seconds",
                handler.event
            ),
            format!("{} counts seconds, not milliseconds: lower its `timeout`.", view.host.title()),
        ))
    };
    handler::all(&file.document).iter().filter_map(finding).collect()
}

fn missing_program(app: &App, handler: &Handler) -> Option<String> {
    let command = handler.value["command"].as_str()?;
    let word = if handler.value["args"].is_array() {
        command.to_owned()
    } else {
        shlex::Shlex::new(command).next()?
    };
    let path = app.places.expand(&word.replacen("$HOME", "~", 1));
    let is_plain =
        !word.replacen("$HOME", "", 1).contains(['$', '`', ';', '&', '|', '*', '<', '>']);
    (is_plain && path.is_absolute() && !path.exists()).then(|| outline::program(&handler.value))
}
