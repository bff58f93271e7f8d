//! `ccg-install hooks enable|disable NAME`

use crate::app::App;
use crate::app::disk::Disk;
use crate::doctor::inspect;
use crate::lifecycle::{self, Consent, Done};
use crate::plan::Desired;
use crate::state::receipt::Receipt;
use anyhow::{Result, ensure};
use ccg_hooks::hook::{HookId, Spec};
use ccg_hooks::runtime::catalog;
use std::process::ExitCode;

/// The arguments of `hooks enable` and `hooks disable`.
#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "NAME", value_delimiter = ',')]
    names: Vec<String>,
    /// Show the plan, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    _yes: crate::commands::Yes,
}

/// Switches the named hooks on or off.
pub fn run(app: &App, args: Args, on: bool) -> Result<ExitCode> {
    let names: Vec<_> =
        args.names.iter().map(|name| Ok(catalog::find(name)?.name())).collect::<Result<_>>()?;
    switch(app, &names, on, Consent { dry_run: args.dry_run, ..Consent::given(true) })?;
    Ok(ExitCode::SUCCESS)
}

/// Asks whether to enable a hook that is off. Without a terminal, prints the command for it.
pub fn offer(app: &App, hook: HookId, yes: bool) -> Result<()> {
    let name = hook.name();
    if inspect::is_wanted(app, catalog::get(hook)) {
        return Ok(());
    }
    let can_switch =
        lifecycle::active_version(app)?.is_some() && (yes || app.terminal.is_interactive);
    if can_switch && app.terminal.confirm(&format!("The `{name}` hook is off. Enable it?"), yes)? {
        return switch(app, &[name], true, Consent::given(true));
    }
    app.terminal
        .say(format!("The `{name}` hook is off. To enable it: ccg-install hooks enable {name}"));
    Ok(())
}

/// Registers the handlers that this project's own choice of hooks needs. They act only in a
/// trusted project that switches the hook on.
pub fn register_for_team(app: &App, yes: bool) -> Result<()> {
    let disk = Disk::default();
    let receipt = Receipt::load(&app.places, &disk)?;
    let views = inspect::views(app, &receipt.targets, &disk);
    let is_missing = |hook: &&Spec| {
        !hook.is_passive()
            && inspect::team_asks_for(app, hook)
            && views.iter().any(|view| view.lacks(hook))
    };
    let missing: Vec<_> =
        catalog::all().filter(is_missing).map(|hook| hook.name().to_owned()).collect();
    if missing.is_empty() || !(yes || app.terminal.is_interactive) {
        return Ok(());
    }
    let done = lifecycle::converge(app, Consent::given(yes), |receipt, disk| {
        let mut desired = Desired::as_installed(app, receipt, disk)?;
        desired.for_teams.extend(missing.clone());
        Ok(desired)
    })?;
    if let Done::Applied(_) = done {
        done.report(
            app,
            &format!("Registered {}, for the projects that ask for it.", missing.join(", ")),
            "",
        );
    }
    Ok(())
}

fn switch(app: &App, names: &[&str], on: bool, consent: Consent) -> Result<()> {
    let done = lifecycle::converge(app, consent, |receipt, disk| {
        let mut desired = Desired::as_installed(app, receipt, disk)?;
        names.iter().try_for_each(|name| set(&mut desired, name, on))?;
        Ok(desired)
    })?;
    let (names, state) = (names.join(", "), if on { "Enabled" } else { "Disabled" });
    done.report(
        app,
        &format!("{state} {names}."),
        &format!("Already {}: {names}.", state.to_lowercase()),
    );
    Ok(())
}

/// Records in `desired` that the hook called `name` is on or off.
pub fn set(desired: &mut Desired, name: &str, on: bool) -> Result<()> {
    let mut hooks = desired.hooks();
    desired.for_teams.remove(name);
    let (Some(choices), Some(generation)) = (&mut desired.choices, &desired.generation) else {
        return Ok(());
    };
    let manifest = &generation.manifest;
    ensure!(
        manifest.hooks.iter().any(|(known, _)| known == name),
        "{} has no hook named {name}; upgrade first",
        manifest.id()
    );
    hooks.retain(|known| known != name);
    hooks.extend(on.then(|| name.to_owned()));
    choices.choose_hooks(manifest, &hooks)?;
    // Only a `false` that is written down wins over a team's `true`.
    if on || choices.config().switch(name).is_some() { Ok(()) } else { choices.switch(name, false) }
}
