//! What a host will make of its settings. Other people's handlers are read, never run.

use crate::App;
use crate::finding::Finding;
use crate::registration::SettingsFile;
use crate::settings::handler::{self, Handler, Owner};
use crate::settings::view;
use crate::survey::View;
use std::collections::{HashMap, HashSet};

pub fn check(app: &App, view: &View) -> Vec<Finding> {
    let mut findings: Vec<_> = view.unreadable.iter().map(Finding::failure).collect();
    for file in &view.files {
        findings.extend(entries(app, view, file));
    }
    findings.extend(view.obstacles(app).into_iter().map(|obstacle| obstacle.finding));
    findings.extend(duplicates(app, view));
    findings
}

fn entries(app: &App, view: &View, file: &SettingsFile) -> Vec<Finding> {
    let (title, path) = (view.host.title(), app.places.show(&file.path));
    let flaws = (view.host.flaws)(&file.document);
    let mut findings = Vec::new();
    for flaw in &flaws {
        let cause = format!(
            "{title} discards all of {path}, permission rules included: at {}, {}",
            flaw.place, flaw.cause
        );
        findings.push(Finding::error(cause, "Mend that entry. `ccg-install hooks import FILE` moves a hook of this shape to your rules."));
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
    (is_plain && path.is_absolute() && !path.exists()).then(|| view::program(&handler.value))
}

fn duplicates(app: &App, view: &View) -> Vec<Finding> {
    let handlers = view.files.iter().flat_map(|file| {
        handler::all(&file.document).into_iter().map(move |handler| (file, handler))
    });
    let mut handlers: Vec<_> =
        handlers.filter(|(_, handler)| handler.index.is_some() && job(handler).is_some()).collect();
    // A script that appends a handler on every run leaves thousands; two tell as much.
    let mut copies = HashMap::new();
    handlers.retain(|(file, Handler { event, group, value, .. })| {
        let count = copies.entry((&file.path, event.clone(), group.clone(), value.clone()));
        *count.and_modify(|count| *count += 1).or_insert(1) <= 2
    });
    let mut findings = Vec::new();
    for (at, (file, first)) in handlers.iter().enumerate() {
        let is_twin = |second: &Handler| {
            let is_same = |key: &str| first.value[key] == second.value[key];
            let is_repeat = !view.host.merges_identical && first.matcher() == second.matcher();
            let differs = !is_same("command")
                || !is_same("args")
                || first.matcher() == second.matcher() && !is_same("if");
            job(second) == job(first) && second.event == first.event && (differs || is_repeat)
        };
        if let Some((other, _)) = handlers[at + 1..].iter().find(|(_, second)| is_twin(second)) {
            let (hook, here, there) = (
                job(first).unwrap_or_default(),
                app.places.show(&file.path),
                app.places.show(&other.path),
            );
            let place = if here == there { here } else { format!("{here} and {there}") };
            findings.push(Finding::error(
                format!("{hook} runs twice at {}, from two handlers in {place}", first.event),
                "Remove one. Where both are ours and in a file that we manage, `ccg-install doctor --fix` does.",
            ));
        }
    }
    findings
}

/// The hook of ours whose work a handler does.
fn job(handler: &Handler) -> Option<&str> {
    match &handler.owner {
        Owner::Us { hook } => Some(hook),
        Owner::JavaScriptCcg { hook } => Some(hook),
        Owner::Other => {
            handler.value["command"].as_str()?.contains("caucus-hook").then_some("caucus")
        }
    }
}
