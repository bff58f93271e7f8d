//! `ccg-install trust`: shows what this project asks for, and allows it.

use crate::App;
use crate::terminal::harmless;
use anyhow::Result;
use ccg_hooks::builtin::rules::RulesFile;
use ccg_hooks::grants;
use ccg_hooks::trust::{Grant, Trust};
use console::style;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Allow it without asking
    #[arg(short, long)]
    yes: bool,
    /// Take back all that this project was allowed
    #[arg(long)]
    revoke: bool,
}

pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let (terminal, project, trust) = (app.terminal, app.project(), Trust::load(&app.places)?);
    let root = harmless(&app.places.show(&project.root));
    if args.revoke {
        trust.save(&app.places, &project, Vec::new())?;
        terminal.say(format!("{root} may no longer run anything or weaken a guard."));
        return Ok(ExitCode::SUCCESS);
    }
    let asked = grants::requested(&app.env, &app.config()?, &project, |_| true)?;
    let rules = RulesFile::of_project(&project).unwrap_or_default();
    for mistake in rules.mistakes() {
        terminal.say(format!("{} {}", style("Skipped:").yellow(), harmless(&mistake.to_string())));
    }
    if asked.is_empty() {
        terminal.say(format!("{root} asks for nothing that needs trust."));
        return Ok(ExitCode::SUCCESS);
    }
    terminal.heading(format!("{root} asks to:"));
    asked.iter().for_each(|grant| show(app, grant, trust.allows(&project, grant)));
    if asked.iter().all(|grant| trust.allows(&project, grant)) {
        terminal.say("All of this is allowed. To take it back, run `ccg-install trust --revoke`.");
    } else {
        terminal.say("Commands run as you, and can run any other code in this project.");
        if !terminal.confirm("Allow this?", args.yes)? {
            terminal.say("Nothing was changed.");
            return Ok(ExitCode::FAILURE);
        }
        trust.save(&app.places, &project, asked)?;
        terminal.say("Allowed, until any of it changes.");
    }
    if rules.rules.iter().any(|rule| rule.enabled) {
        super::switch::offer(app, "rules", args.yes)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn show(app: &App, grant: &Grant, is_allowed: bool) {
    let note = if is_allowed { " (already allowed)" } else { "" };
    app.terminal.say(format!("  - {}{}", harmless(&grant.summary), style(note).dim()));
    // Blank lines could scroll a command out of sight.
    for line in grant.detail.lines().filter(|line| !is_allowed && !line.trim().is_empty()) {
        app.terminal.print(format!("      {}", harmless(line)));
    }
}
