//! `ccg-install hooks test`: runs the enabled hooks and the rules on a made-up event.

mod payload;

use crate::app::App;
use crate::app::terminal::escape_controls;
use anyhow::{Context, Result};
use ccg_hooks::builtin::rules::{self, Reply, Trial};
use ccg_hooks::hook::Call;
use ccg_hooks::hook::Role;
use ccg_hooks::hook::Shared;
use ccg_hooks::hosts;
use ccg_hooks::protocol::event::Event;
use ccg_hooks::protocol::event::ToolKind;
use ccg_hooks::protocol::outcome::Verdict;
use ccg_hooks::runtime::catalog;
use ccg_hooks::runtime::handler::Handler;
use ccg_hooks::runtime::{dispatch, switches};
use ccg_hooks::state::{log, trust};
use ccg_hooks::sys::places::Places;
use console::style;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// The arguments of `hooks test`.
#[derive(clap::Args)]
pub struct Args {
    /// Such as PreToolUse, UserPromptSubmit or Stop
    event: String,
    /// The tool, such as Edit, Write or Bash [default: Bash with --command, else Edit]
    #[arg(long)]
    tool: Option<String>,
    /// The file that the tool is given, or that changed
    #[arg(long)]
    path: Option<String>,
    /// The shell command
    #[arg(long)]
    command: Option<String>,
    /// The text that is written
    #[arg(long, allow_hyphen_values = true)]
    content: Option<String>,
    /// The prompt, of the user or for a sub-agent
    #[arg(long)]
    prompt: Option<String>,
    /// More of the tool's arguments, or of the event's fields, as a JSON object
    #[arg(long, value_name = "JSON")]
    input: Option<String>,
    /// The host to act as
    #[arg(long, default_value = "claude")]
    host: String,
}

/// Runs the hooks and rules for one made-up event, and prints what each decides.
pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let (host, config) = (hosts::find(&args.host)?, app.config()?);
    let (kind, payload) = payload::make(&args, host, &app.env.cwd)?;
    let event = host.decode(&payload, kind, &app.env).context("the host has no such event")?;
    // Hooks remember what they sent, and a trial must not count as sent.
    let scratch = tempfile::tempdir()?;
    let places = Places { data: scratch.path().into(), ..app.places.clone() };
    trust::copy(&app.places, &places)?;
    let tool = event.tool.as_ref().map(|tool| format!(" of {}", tool.name)).unwrap_or_default();
    app.terminal.heading(escape_controls(&format!("{}{tool}, as {}", kind.name(), host.title)));
    let (shared, mut shown) = (Shared::new(host, &event, &app.env, &places), 0);
    for hook in catalog::all().filter(|hook| hook.triggers_in(host).any(|t| t.event == kind)) {
        let call = shared.call(hook);
        call.approve_nothing();
        let is_enabled = hook.is_chosen_in(&config) || switches::is_on(&call);
        if hook.role == Role::Rules {
            shown += try_rules(app, &call, is_enabled);
        } else if is_enabled {
            try_hook(app, &call)?;
            shown += 1;
        }
    }
    if shown == 0 {
        app.terminal.say("No enabled hook and no rule is for this event.");
    }
    Ok(ExitCode::SUCCESS)
}

fn try_hook(app: &App, call: &Call) -> Result<()> {
    let name = call.hook.name();
    if let Some(reason) = reason_to_skip(call) {
        app.terminal.say(format!("{}: not run: {reason}", style(name).bold()));
        return Ok(());
    }
    let started = Instant::now();
    let (outcome, _) = dispatch::run(call, Handler::Named(call.hook.id), None);
    let decision = match &outcome.verdict {
        None if outcome.rewrite.is_some() => "rewrite",
        None if outcome.context.is_none() => "nothing to say",
        None => "adds context",
        verdict => decision(verdict.as_ref()),
    };
    app.terminal.say(format!("{}: {decision} {}", style(name).bold(), time(started.elapsed())));
    show_verdict(app, outcome.verdict.as_ref());
    show(app, "new text", outcome.rewrite.as_deref());
    show(app, "context", outcome.context.as_deref());
    show(app, "to the user", outcome.notice.as_deref());
    let mut waiting = Default::default();
    ccg_hooks::hook::deferred::attach(call, &mut waiting)?;
    show(app, "with the next prompt", waiting.context.as_deref());
    let failures = log::entries(call.places).into_iter().filter(|entry| entry.hook == name);
    failures.for_each(|entry| show(app, "failed", Some(&entry.message)));
    Ok(())
}

fn reason_to_skip(call: &Call) -> Option<String> {
    if let Some(switch) = switches::off_switch(call) {
        return Some(format!("{switch} switches it off"));
    }
    if call.hook.id == ccg_hooks::hook::HookId::Caucus {
        return Some("it would use up your team's messages; `doctor` checks the channel".into());
    }
    let Event { kind, tool, .. } = call.event;
    let tool = tool.as_ref()?.name;
    let takes = |class| class == ToolKind::Any || call.host.tool_names(class).contains(&tool);
    let mut triggers = call.hook.triggers_in(call.host).filter(|trigger| trigger.event == *kind);
    (!triggers.any(|trigger| takes(trigger.tools))).then(|| format!("it is not for {tool}"))
}

/// Rules are tried even while the hook is off, so that one can be written first. Gives their count.
fn try_rules(app: &App, call: &Call, is_enabled: bool) -> usize {
    let (trials, mistakes) = rules::try_out(call);
    trials.iter().for_each(|trial| show_trial(app, trial));
    for mistake in &mistakes {
        app.terminal.say(format!(
            "{} {}",
            style("Skipped:").yellow(),
            escape_controls(&mistake.to_string())
        ));
    }
    if !trials.is_empty() {
        if !is_enabled {
            app.terminal.say("No host runs rules until you run `ccg-install hooks enable rules`.");
        } else if let Some(switch) = switches::off_switch(call) {
            app.terminal.say(format!("No host runs these rules: {switch} switches them off."));
        }
    }
    trials.len()
}

fn show_trial(app: &App, trial: &Trial) {
    let place = style(escape_controls(&trial.place)).bold();
    let reply = match &trial.result {
        Ok(reply) => reply,
        Err(reason) => {
            return app.terminal.say(format!("{place}: not run: {}", escape_controls(reason)));
        }
    };
    let Reply { verdict, elapsed, end, .. } = reply;
    let decision = if reply.is_deferred { "defer" } else { decision(verdict.as_ref()) };
    let manner = if trial.is_async { ", async" } else { "" };
    app.terminal.say(format!("{place}: {decision}{manner} {}", time(*elapsed)));
    show(app, "matched", Some(&trial.matcher));
    show(app, "command", end.map(|end| format!("{} ({end})", trial.command)).as_deref());
    show_verdict(app, verdict.as_ref());
    show(app, "context", Some(&reply.context.join("\n")));
    show(app, "new input", reply.input.as_ref().map(ToString::to_string).as_deref());
    show(app, "ends the turn", reply.halt.as_deref());
    show(app, "to the user", Some(&reply.notices.join("\n")));
    show(app, "stderr", Some(&*reply.stderr).filter(|_| verdict.is_none()));
    show(app, "failed", reply.trouble.as_deref());
}

fn decision(verdict: Option<&Verdict>) -> &'static str {
    match verdict {
        None => "allow",
        Some(Verdict::Ask(_)) => "ask",
        Some(Verdict::Deny(_) | Verdict::Refuse(_)) => "deny",
        Some(Verdict::Continue(_)) => "sends the agent back",
    }
}

fn show_verdict(app: &App, verdict: Option<&Verdict>) {
    use Verdict::*;
    show(
        app,
        "reason",
        verdict.map(|(Ask(text) | Deny(text) | Refuse(text) | Continue(text))| &**text),
    );
}

fn show(app: &App, label: &str, text: Option<&str>) {
    let lines: Vec<_> = text.unwrap_or_default().trim().lines().map(escape_controls).collect();
    if !lines.is_empty() {
        app.terminal.print(format!(
            "  {} {}",
            style(format!("{label}:")).dim(),
            lines.join("\n    ")
        ));
    }
}

fn time(elapsed: Duration) -> String {
    style(format!("({:.1} ms)", elapsed.as_secs_f64() * 1000.0)).dim().to_string()
}
