//! The questions of a guided install. They start from the saved choices.

use super::install::Selection;
use crate::app::App;
use crate::app::disk::Disk;
use crate::hosts::{DEFAULT_HOST, HOSTS, Scope, status_line};
use crate::state::choices::Choices;
use crate::state::receipt::Receipt;
use anyhow::Result;
use ccg_hooks::hook::{HookId, Spec};
use ccg_hooks::runtime::catalog;

const INTRODUCTION: &str = "Hooks that keep a coding agent on its task, hand it your team's rules,
and stop it before it leaks a secret or destroys your work.";

/// Asks for what the flags left open. Returns false if the user cancels.
pub fn ask(app: &App, selection: &mut Selection, scope: Option<Scope>) -> Result<bool> {
    let disk = Disk::default();
    let (receipt, choices) =
        (Receipt::load(&app.places, &disk)?, Choices::load(&app.places, &disk)?);
    app.terminal.heading(format!("ccg-install {}", env!("CARGO_PKG_VERSION")));
    app.terminal.say(INTRODUCTION);
    app.terminal.say("\nArrows move, Space ticks, Enter goes on, Esc leaves.");
    if selection.hosts.is_none() {
        let saved = choices.hosts()?.unwrap_or_else(|| receipt.hosts());
        let Some(hosts) = ask_hosts(app, &saved)? else { return Ok(false) };
        (selection.hosts, selection.drops_other_hosts) = (Some(hosts), true);
    }
    let is_for_team = scope == Some(Scope::Project);
    if selection.hooks.is_none() {
        let team = is_for_team.then(|| Choices::load_team(&app.project(), &app.places, &disk));
        let Some(hooks) = ask_hooks(app, team.transpose()?.as_ref().unwrap_or(&choices))? else {
            return Ok(false);
        };
        selection.hooks = Some(hooks);
    }
    let has_claude = selection.hosts.iter().flatten().any(|host| host == DEFAULT_HOST.name());
    let is_open = selection.statusline.or(choices.config().statusline).is_none();
    if has_claude && is_open && !is_for_team && status_line::is_free(app, &disk) {
        let question = "Show the task in Claude Code's status line?";
        let Some(is_wanted) = app.terminal.ask(question)? else { return Ok(false) };
        selection.statusline = Some(is_wanted);
    }
    app.terminal.print("");
    Ok(true)
}

fn ask_hosts(app: &App, saved: &[String]) -> Result<Option<Vec<String>>> {
    let found = HOSTS.map(|host| host.is_present(app));
    let is_ticked = |name: &str, is_found: bool| match saved {
        [] => is_found || name == DEFAULT_HOST.name() && !found.contains(&true),
        saved => saved.iter().any(|known| known == name),
    };
    let rows = HOSTS.iter().zip(found).map(|(host, is_found)| {
        let about = format!("{}, {}", host.title(), if is_found { "found" } else { "not found" });
        (host.name(), about, is_ticked(host.name(), is_found))
    });
    Ok(app.terminal.pick("Agents", &Vec::from_iter(rows))?.filter(|hosts| !hosts.is_empty()))
}

fn ask_hooks(app: &App, choices: &Choices) -> Result<Option<Vec<String>>> {
    let has_channel = app.env.text("CAUCUS_CHANNEL").is_some()
        || app.config().is_ok_and(|config| config.caucus.channel.is_some());
    let is_recommended = |hook: &Spec| hook.default || hook.id == HookId::Caucus && has_channel;
    let is_on = |hook: &Spec| choices.config().switch(hook.name()).unwrap_or(is_recommended(hook));
    let names = |test: &dyn Fn(&Spec) -> bool| {
        Vec::from_iter(catalog::all().filter(|hook| test(hook)).map(|hook| hook.name().to_owned()))
    };
    let mut sets = vec![
        ("current", "Keep what you chose before", Some(names(&is_on))),
        ("recommended", "Tasks, knowledge and guards", Some(names(&is_recommended))),
        ("custom", "Choose each hook, such as formatting and tests", None),
    ];
    if sets[0].2 == sets[1].2 {
        sets.remove(0);
    }
    let rows = Vec::from_iter(sets.iter().map(|&(name, about, _)| (name, about.to_owned())));
    let Some(chosen) = app.terminal.choose("Set of hooks", &rows)? else { return Ok(None) };
    let rows = catalog::all().map(|hook| (hook.name(), hook.summary.to_owned(), is_on(hook)));
    match sets.swap_remove(chosen) {
        (.., None) => app.terminal.pick("Hooks", &Vec::from_iter(rows)),
        (.., set) => Ok(set),
    }
}
