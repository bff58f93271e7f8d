//! What the hooks read here: config, tasks, knowledge, rules and the Caucus backbone. And their log.

use crate::app::App;
use crate::app::finding::Finding;
use crate::doctor::inspect;
use ccg_hooks::base::text;
use ccg_hooks::builtin::context::caucus;
use ccg_hooks::hook::HookId;
use ccg_hooks::knowledge::Library;
use ccg_hooks::project::Project;
use ccg_hooks::runtime::catalog;
use ccg_hooks::runtime::trust_requests;
use ccg_hooks::state::log;
use ccg_hooks::{hosts, tasks};
use jiff::{SignedDuration, Timestamp};

const NOTES_SHOWN: usize = 3;
const RECENT: SignedDuration = SignedDuration::from_hours(24);

/// Reports problems in the files that hooks read, and the errors that they logged.
pub fn check(app: &App) -> Vec<Finding> {
    let project = app.project();
    let mut findings = configs(app, &project);
    for task in tasks::unreadable(&project) {
        let cause =
            format!("the task in {} cannot be read: {}", project.show(&task.path), task.cause);
        findings
            .push(Finding::error(cause, "Repair that file, or move its folder out of .ccg/tasks."));
    }
    let problems = Library::new(&app.places, &project).problems(hosts::CLAUDE.budget);
    // The JavaScript CCG leaves dozens of notes without triggers, which do no harm.
    let more = problems.len().saturating_sub(NOTES_SHOWN);
    let more = (more > 0).then(|| format!("{more} more knowledge files can never be injected"));
    findings.extend(problems.into_iter().take(NOTES_SHOWN).chain(more).map(|cause| {
        Finding::warning(cause, "Fix the file, then try it with `ccg-install route`.")
    }));
    findings.extend(rules(app, &project));
    findings.extend(untrusted(app, &project));
    findings.extend(backbone(app));
    findings.extend(recent_errors(app));
    findings
}

fn configs(app: &App, project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    for config in [app.config(), project.load_config()] {
        match config {
            Err(error) => findings.push(Finding::error(
                format!("{error:#}"),
                "Fix it. Until then the hooks take from that file only which of them are on.",
            )),
            Ok(config) => {
                let unknown = config.hooks.keys().filter_map(|name| catalog::find(name).err());
                findings.extend(unknown.map(|error| {
                    Finding::warning(format!("in a config.toml, {error}"), "Correct the name.")
                }));
            }
        }
    }
    for hook in catalog::all().filter(|hook| app.is_chosen(hook.id)) {
        if let Some(switch) = inspect::off_switch(app, hook) {
            let message = format!("{switch} switches off {} here", hook.name());
            // The team's choice is no fault, but a variable may have been left set by mistake.
            findings.push(match switch {
                "CCG_DISABLE" => Finding::warning(message, "Unset it to have the hook back."),
                _ => Finding::ok(message),
            });
        }
    }
    findings
}

fn rules(app: &App, project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (_, file) in inspect::rules_files(app, project) {
        let mistakes = file.mistakes();
        findings.extend(mistakes.iter().map(|mistake| {
            Finding::error(mistake.to_string(), "Fix that rule; the others still run.")
        }));
        if !file.rules.is_empty() && !inspect::is_wanted(app, catalog::get(HookId::Rules)) {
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
    let config = app.config().and_then(|config| project.load_config().map(|_| config)).ok()?;
    let waiting = match trust_requests::waiting(&app.env, &app.places, &config, project) {
        Ok(waiting) => waiting,
        Err(error) => return Some(Finding::failure(&error)),
    };
    let requests: Vec<_> =
        waiting.iter().map(|request| text::one_line(&request.summary, 80)).collect();
    let cause = format!("this project waits for your trust to {}", requests.join("; "));
    (!requests.is_empty()).then(|| Finding::warning(cause, "Review it with `ccg-install trust`."))
}

fn backbone(app: &App) -> Option<Finding> {
    app.is_chosen(HookId::Caucus).then_some(())?;
    let Some(settings) = caucus::Settings::new(&app.env, &app.config().ok()?) else {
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
