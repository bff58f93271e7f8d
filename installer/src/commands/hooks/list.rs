//! `ccg-install hooks list`

use crate::app::App;
use crate::app::disk::Disk;
use crate::doctor::inspect;
use crate::hosts::View;
use crate::hosts::hook_file::handler::{self, Handler, Owner};
use crate::hosts::hook_file::outline;
use crate::hosts::{Obstacle, SettingsFile};
use crate::state::receipt::Receipt;
use anyhow::Result;
use ccg_hooks::base::text;
use ccg_hooks::builtin::rules::{Rule, RulesFile};
use ccg_hooks::hook::{Spec, Trigger};
use ccg_hooks::protocol::event::ToolKind;
use ccg_hooks::runtime::catalog;
use serde::Serialize;
use std::process::ExitCode;

/// The arguments of `hooks list`.
#[derive(clap::Args)]
pub struct Args {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Row {
    host: &'static str,
    name: String,
    /// `ccg`, `rule` or `other`.
    owner: &'static str,
    scope: &'static str,
    source: String,
    event: String,
    matcher: String,
    status: String,
}

/// Prints each host's hooks and rules, and whether each will run.
pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let disk = Disk::default();
    let receipt = Receipt::load(&app.places, &disk)?;
    let mut views = inspect::views(app, &receipt.targets, &disk);
    let others = inspect::views_of_present_hosts(app, &disk).into_iter();
    let others: Vec<_> =
        others.filter(|other| views.iter().all(|view| view.user_file != other.user_file)).collect();
    views.extend(others);
    let rules = inspect::rules_files(app, &app.project());
    let mut mistakes: Vec<_> =
        rules.iter().flat_map(|(_, file)| file.mistakes()).map(|m| m.to_string()).collect();
    mistakes
        .extend(views.iter().flat_map(|view| &view.unreadable).map(|error| format!("{error:#}")));
    let configs = [app.config(), app.project().load_config()];
    mistakes.extend(configs.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")));
    let tables: Vec<_> = views.iter().map(|view| rows(app, view, &rules)).collect();
    if args.json {
        let hooks: Vec<_> = tables.iter().flatten().collect();
        app.terminal.json(&serde_json::json!({ "hooks": hooks, "mistakes": mistakes }))?;
        return Ok(ExitCode::SUCCESS);
    }
    for (view, rows) in views.iter().zip(tables) {
        app.terminal.heading(format!(
            "{} ({})",
            view.host.title(),
            app.places.show(&view.user_file)
        ));
        let header = ["HOOK", "SCOPE", "EVENT", "MATCHER", "STATUS"].map(String::from).to_vec();
        let cells = rows
            .into_iter()
            .map(|row| vec![row.name, row.scope.into(), row.event, row.matcher, row.status]);
        app.terminal.table("  ", &[header].into_iter().chain(cells).collect::<Vec<_>>());
        app.terminal.print("");
    }
    mistakes.iter().for_each(|mistake| app.terminal.say(format!("Mistake in {mistake}")));
    Ok(ExitCode::SUCCESS)
}

fn rows(app: &App, view: &View, rules: &[(&'static str, RulesFile)]) -> Vec<Row> {
    let (host, obstacles) = (view.host, view.obstacles(app));
    let mut rows = Vec::new();
    for file in &view.files {
        let is_discarded = !(host.flaws)(&file.document).is_empty();
        for handler in handler::all(&file.document) {
            let row = |name, owner, filter: &str, hook| Row {
                host: host.name(),
                name,
                owner,
                scope: file.scope.name(),
                source: app.places.show(&file.path),
                event: text::one_line(&handler.event, 40),
                matcher: text::one_line(filter, 60),
                status: if is_discarded {
                    "never runs: the host discards this file".into()
                } else {
                    status(app, view, file, &handler, hook, &obstacles)
                },
            };
            let filter = handler.value["if"].as_str().or(handler.matcher()).unwrap_or("*");
            match &handler.owner {
                Owner::Us { .. } if handler.reads_choices() => {
                    for (hook, on) in handler.hooks(host.dialect) {
                        if inspect::is_wanted(app, hook) {
                            rows.push(row(
                                hook.name().into(),
                                "ccg",
                                &occasion(view, &on),
                                Some(hook),
                            ));
                        }
                    }
                }
                Owner::Us { name } => rows.push(row(
                    text::one_line(name, 40),
                    "ccg",
                    filter,
                    catalog::find(name).ok(),
                )),
                _ => rows.push(row(outline::program(&handler.value), "other", filter, None)),
            }
        }
    }
    let rank = |row: &Row| {
        catalog::all()
            .position(|hook| row.owner == "ccg" && hook.name() == row.name)
            .unwrap_or(usize::MAX)
    };
    for hook in catalog::all()
        .filter(|hook| !rows.iter().any(|row| row.owner == "ccg" && row.name == hook.name()))
        .collect::<Vec<_>>()
    {
        let (name, status) = (hook.name().into(), unregistered(app, view, hook));
        rows.push(Row { host: host.name(), name, owner: "ccg", status, ..Row::default() });
    }
    rows.sort_by_key(rank);
    let of_file = |(scope, file): &(&'static str, RulesFile)| {
        let is_waiting = *scope == "project" && !inspect::trusts_project_rules(app);
        file.rules
            .iter()
            .map(|rule| rule_row(view, scope, file, rule, is_waiting, &rows))
            .collect::<Vec<_>>()
    };
    let rule_rows: Vec<_> = rules.iter().flat_map(of_file).collect();
    rows.into_iter().chain(rule_rows).collect()
}

/// The tools or sources that a hook is for, as a matcher would say it.
fn occasion(view: &View, trigger: &Trigger) -> String {
    let tools = || view.host.dialect.tool_names(trigger.tools).join("|");
    match (trigger.command, trigger.tools, trigger.sources) {
        (Some(pattern), ..) => format!("{}({pattern})", tools()),
        (None, ToolKind::Any, []) => "*".into(),
        (None, ToolKind::Any, sources) => sources.join("|"),
        _ => tools(),
    }
}

fn status(
    app: &App,
    view: &View,
    file: &SettingsFile,
    handler: &Handler,
    hook: Option<&'static Spec>,
    obstacles: &[Obstacle],
) -> String {
    if !handler.is_well_formed() {
        return "never runs: wrong shape".into();
    }
    if let Some(status) = obstacles.iter().find_map(|obstacle| obstacle.status_of(file, handler)) {
        return status.into();
    }
    if handler.is_for_another_machine(&app.places) {
        return "for another machine".into();
    }
    let Some(hook) = hook else { return "active".into() };
    let dialect = view.host.dialect;
    match (inspect::off_switch(app, hook), hook.limit_in(dialect)) {
        _ if !app.places.hook_binary().exists() => "never runs: ccg-hook is not installed".into(),
        (Some(switch), _) => format!("off: {switch}"),
        _ if !inspect::runs(app, handler, hook) => "waits for `ccg-install trust`".into(),
        (None, Some(limit)) if hook.unavailable_in(dialect).is_some() => {
            format!("unavailable: {limit}")
        }
        (None, Some(limit)) => format!("active ({limit})"),
        (None, None) => "active".into(),
    }
}

fn unregistered(app: &App, view: &View, hook: &Spec) -> String {
    let dialect = view.host.dialect;
    match hook.unavailable_in(dialect) {
        Some(limit) => format!("unavailable: {limit}"),
        None if inspect::is_wanted(app, hook) => "not registered".into(),
        None => "off".into(),
    }
}

fn rule_row(
    view: &View,
    scope: &'static str,
    file: &RulesFile,
    rule: &Rule,
    is_waiting: bool,
    rows: &[Row],
) -> Row {
    let event = view.host.dialect.event_name(rule.event);
    let carrier = rows
        .iter()
        .find(|row| row.owner == "ccg" && row.name == "rules" && Some(&*row.event) == event);
    let status = match carrier {
        _ if !rule.enabled => "off: enabled is false".into(),
        _ if event.is_none() => "unavailable: the host has no such event".into(),
        None => "off: the rules hook is not registered".into(),
        Some(_) if is_waiting => "waits for `ccg-install trust`".into(),
        Some(carrier) => carrier.status.clone(),
    };
    let program = || outline::program(&serde_json::json!({ "command": rule.command_text() }));
    Row {
        host: view.host.name(),
        name: format!("rule: {}", rule.name.clone().unwrap_or_else(program)),
        owner: "rule",
        scope,
        source: file.place(rule),
        event: rule.event.name(),
        matcher: text::one_line(&rule.matcher_text(), 60),
        status,
    }
}
