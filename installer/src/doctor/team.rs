//! Whether the hooks that this project's team asks for run here.

use super::inspect;
use crate::app::App;
use crate::app::finding::Finding;
use crate::hosts::View;
use ccg_hooks::hook::{Role, Spec};
use ccg_hooks::runtime::catalog;

/// Warns of each hook that the project switches on and that does not run.
pub fn check(app: &App, views: &[View]) -> Vec<Finding> {
    let team = app.project().load_config().unwrap_or_default();
    let asked = catalog::all().filter(|hook| team.switch(hook.name()) == Some(true));
    let finding = |hook: &'static Spec| {
        let (cause, remedy) = obstacle(app, views, hook)?;
        Some(Finding::warning(
            format!("this project asks for {}, but {cause}", hook.name()),
            remedy,
        ))
    };
    asked.filter_map(finding).collect()
}

/// Why `hook` does not run, and what to do. Another check reports what waits for trust.
fn obstacle(app: &App, views: &[View], hook: &'static Spec) -> Option<(String, String)> {
    let enable = format!("To have it, run `ccg-install hooks enable {}`.", hook.name());
    if let Some(switch) = inspect::off_switch(app, hook) {
        let remedy =
            if switch == "CCG_DISABLE" { "To have it, unset that.".into() } else { enable };
        return Some((format!("{switch} switches it off"), remedy));
    }
    if hook.role == Role::Remote {
        return (!app.is_chosen(hook.id)).then(|| ("only you can switch that on".into(), enable));
    }
    views.iter().find_map(|view| {
        let (host, title) = (view.host.dialect, view.host.title());
        if let Some(limit) = hook.unavailable_in(host) {
            return Some((
                format!("in {title} {limit}"),
                "Use another agent where it matters.".into(),
            ));
        }
        let verb =
            if hook.is_passive() { "ccg-install --scope project" } else { "ccg-install trust" };
        view.lacks(hook)
            .then(|| (format!("{title} has no handler for it here"), format!("Run `{verb}`.")))
    })
}
