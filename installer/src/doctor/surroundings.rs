//! What the hooks read here: config, tasks, knowledge, rules and the Caucus backbone. And their log.

use crate::App;
use crate::finding::Finding;
use crate::survey;
use ccg_hooks::builtin::caucus;
use ccg_hooks::catalog::{self, HOOKS};
use ccg_hooks::config::Config;
use ccg_hooks::project::Project;
use ccg_hooks::router::Library;
use ccg_hooks::{grants, hosts, log, tasks, text};
use jiff::{SignedDuration, Timestamp};

const NOTES_SHOWN: usize = 3;
const RECENT: SignedDuration = SignedDuration::from_hours(24);

pub fn check(app: &App) -> Vec<Finding> {
    let project = app.project();
    let mut findings = configs(app, &project);
    for task in tasks::unreadable(&project) {
        let cause =
            format!("the task in {} cannot be read: {}", project.show(&task.path), task.cause);
        findings
            .push(Finding::error(cause, "Repair that file, or move its folder out of .ccg/tasks."));
    }
    let problems = Library::of(&app.places, &project).problems(hosts::CLAUDE.budget);
    // The JavaScript CCG leaves dozens of notes without triggers, which do no harm.
    let more = problems.len().saturating_sub(NOTES_SHOWN);
    let more = (more > 0).then(|| format!("{more} more knowledge files can never be injected"));
    findings.extend(problems.into_iter().take(NOTES_SHOWN).chain(more).map(|cause| {
        Finding::warning(cause, "Mend the file, then try it with `ccg-install route`.")
    }));
    findings.extend(rules(app, &project));
    findings.extend(untrusted(app, &project));
    findings.extend(backbone(app));
    findings.extend(recent_errors(app));
    findings
}

fn configs(app: &App, project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    for config in [app.config(), Config::of_project(project)] {
        match config {
            Err(error) => findings.push(Finding::error(
                format!("{error:#}"),
                "Mend it. Until then the hooks ignore that file.",
            )),
            Ok(config) => {
                let unknown = config.hooks.keys().filter_map(|name| catalog::find(name).err());
                findings.extend(unknown.map(|error| {
                    Finding::warning(format!("in a config.toml, {error}"), "Correct the name.")
                }));
            }
        }
    }
    for hook in HOOKS.iter().filter(|hook| app.is_chosen(hook)) {
        if let Some(switch) = survey::off_switch(app, hook) {
            findings.push(Finding::warning(
                format!("{switch} switches off {} here", hook.name),
                "Take that out to have the hook back.",
            ));
        }
    }
    findings
}

fn rules(app: &App, project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (_, file) in survey::rules_files(app, project) {
        let mistakes = file.mistakes();
        findings.extend(mistakes.iter().map(|mistake| {
            Finding::error(mistake.to_string(), "Mend that rule; the others still run.")
        }));
        if !file.rules.is_empty() && !catalog::find("rules").is_ok_and(|hook| app.is_chosen(hook)) {
            findings.push(Finding::warning(
                format!("the rules in {} do not run", file.name),
                "Run `ccg-install hooks enable rules`.",
            ));
        } else if mistakes.is_empty() {
            findings.push(Finding::ok(format!(
                "{} has {} rules and no mistake",
                file.name,
                file.rules.len()
            )));
        }
    }
    findings
}

fn untrusted(app: &App, project: &Project) -> Option<Finding> {
    // A config that cannot be read is reported by another check.
    let config =
        app.config().and_then(|config| Config::of_project(project).map(|_| config)).ok()?;
    let waiting = match grants::waiting(&app.env, &app.places, &config, project) {
        Ok(waiting) => waiting,
        Err(error) => return Some(Finding::failure(&error)),
    };
    let wishes: Vec<_> = waiting.iter().map(|grant| text::one_line(&grant.summary, 80)).collect();
    let cause = format!("this project waits for your trust to {}", wishes.join("; "));
    (!wishes.is_empty()).then(|| Finding::warning(cause, "Review it with `ccg-install trust`."))
}

fn backbone(app: &App) -> Option<Finding> {
    catalog::find("caucus").ok().filter(|hook| app.is_chosen(hook))?;
    let Some(settings) = caucus::Settings::of(&app.env, &app.config().ok()?) else {
        let remedy = "Set CAUCUS_CHANNEL, or `channel` under [caucus] in config.toml.";
        return Some(Finding::warning(
            "caucus has no channel here, so it does nothing".into(),
            remedy,
        ));
    };
    let (origin, channel) =
        (settings.origin().unwrap_or("the Caucus URL".into()), &settings.channel);
    Some(match settings.check(&app.env) {
        Ok(()) => Finding::ok(format!(
            "the Caucus backbone at {origin} answers, and the channel {channel} exists"
        )),
        Err(failure) => Finding::error(
            format!("Caucus channel {channel} at {origin}: {failure}"),
            failure.remedy(),
        ),
    })
}

/// The latest of each hook's errors in the last day.
fn recent_errors(app: &App) -> Vec<Finding> {
    let mut entries = log::entries(&app.places);
    entries.retain(|entry| Timestamp::now().duration_since(entry.time) < RECENT);
    entries.sort_by(|a, b| a.hook.cmp(&b.hook));
    let path = app.places.show(&log::path(&app.places));
    let finding = |of_hook: &[log::Entry]| {
        let (last, count) = (of_hook.last()?, of_hook.len());
        let cause = format!(
            "{} logged {count} error(s) in the last day, the latest at {:.0}: {}",
            last.hook, last.time, last.message
        );
        let remedy = format!(
            "See {path}. Once the cause is gone, `ccg-install doctor --fix` sets these aside."
        );
        // A backbone that was down is checked live instead.
        Some(if last.hook == "caucus" {
            Finding::warning(cause, remedy)
        } else {
            Finding::error(cause, remedy)
        })
    };
    entries.chunk_by(|a, b| a.hook == b.hook).filter_map(finding).collect()
}
