//! `route`: what `skill-router` would send to a new session for a prompt or a file, and why.

use crate::app::App;
use anyhow::{Context, Result};
use ccg_hooks::base::budget::Budget;
use ccg_hooks::config::Config;
use ccg_hooks::hosts;
use ccg_hooks::knowledge::{
    Block, Clue, Injection, Library, PathMatch, Query, Specs, Topic, Weight,
};
use ccg_hooks::project::Project;
use ccg_hooks::sys::files;
use serde_json::{Value, json};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The arguments of `route`.
#[derive(clap::Args)]
pub struct Args {
    /// The prompt, or `-` to read it from standard input
    #[arg(required_unless_present = "path")]
    prompt: Vec<String>,
    /// Show the specs and notes that reading or editing this file brings
    #[arg(long, value_name = "FILE", conflicts_with = "prompt")]
    path: Option<PathBuf>,
    /// The host whose size limit applies
    #[arg(long, default_value = "claude")]
    host: String,
    /// Print JSON, with the text that would be injected
    #[arg(long)]
    json: bool,
}

/// A note or a spec that was chosen, with the reason in words and as JSON fields.
struct Choice {
    block: Block,
    reason: String,
    fields: Value,
}

/// Prints the notes and specs that a prompt or a path selects.
pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let budget = hosts::find(&args.host)?.budget;
    let project = app.project();
    let (mut configs, mut problems) = (Vec::new(), Vec::new());
    for config in [Config::load_user(&app.places), project.load_config()] {
        match config {
            Ok(config) => configs.push(config),
            Err(error) => problems.push(format!("these settings are ignored: {error:#}")),
        }
    }
    let settings = || configs.iter().map(|config| &config.knowledge).collect();
    let library = Library::new(&app.places, &project).with_settings(&settings);
    // Unreadable files are among the problems, so their errors are dropped below.
    problems.extend(library.problems(budget));
    let unknown = |name| format!("`{name}`, under `[knowledge] off`, is no topic or folder");
    problems.extend(library.unknown_names().into_iter().map(unknown));
    let choices = match &args.path {
        Some(path) => {
            for_path(&files::normalize(&app.env.cwd.join(path)), &project, &library, budget)
        }
        None => {
            library.route(&Query::new(&prompt(&args)?), drop).into_iter().map(by_prompt).collect()
        }
    };
    let injection = Injection::new(choices.iter().map(|choice| &choice.block), budget);
    let is_injected = |choice: &Choice| injection.included.contains(&choice.block.name);
    let size = budget.size(&injection.text);

    if args.json {
        let describe = |choice: &Choice| {
            let mut fields = choice.fields.clone();
            fields["topic"] = choice.block.name.as_str().into();
            fields["file"] = choice.block.file.as_str().into();
            fields["injected"] = is_injected(choice).into();
            fields["size"] = budget.size(&choice.block.text).into();
            fields
        };
        app.terminal.json(&json!({
            "version": 1,
            "topics": Vec::from_iter(choices.iter().map(describe)),
            "size": size,
            "limit": budget.limit,
            "text": injection.text,
            "problems": problems,
        }))?;
        return Ok(ExitCode::SUCCESS);
    }

    let row = |choice: &Choice| {
        let remark = if is_injected(choice) { "" } else { ", does not fit" };
        let size = format!("{}{remark}", budget.size(&choice.block.text));
        vec![choice.block.name.clone(), size, choice.reason.clone()]
    };
    let (heading, kind) =
        if args.path.is_some() { ("Spec or note", "spec or note") } else { ("Topic", "topic") };
    if choices.is_empty() {
        app.terminal.say(format!("No {kind} matches, so nothing would be injected."));
    } else {
        let heading = [heading, "Size", "Decided by"].map(String::from).to_vec();
        app.terminal
            .table("", &Vec::from_iter([heading].into_iter().chain(choices.iter().map(row))));
        let (limit, unit) = (budget.limit, budget.unit.name());
        app.terminal.say(format!("\nSize in all: {size} of the {limit} {unit} allowed."));
    }
    if !app.places.domains().is_dir() {
        let folder = app.places.show(&app.places.domains());
        app.terminal.say(format!("There is no {folder}: run `ccg-install install` to fill it."));
    }
    problems.iter().for_each(|problem| app.terminal.say(format!("warning: {problem}")));
    Ok(ExitCode::SUCCESS)
}

fn by_prompt(Topic { block, evidence }: Topic) -> Choice {
    let reason = Vec::from_iter(evidence.clues.iter().map(describe_clue)).join(", ");
    Choice { block, reason, fields: json!({ "score": evidence.score, "terms": evidence.clues }) }
}

fn for_path(path: &Path, project: &Project, library: &Library, budget: Budget) -> Vec<Choice> {
    let choice = |PathMatch { block, glob }, on: &[&str]| Choice {
        block,
        reason: format!("{glob} (on {})", on.join(" or ")),
        fields: json!({ "glob": glob, "on": on }),
    };
    let specs = Specs::new(project).covering(&[path], budget, |_| false, drop);
    let specs = specs.into_iter().map(|spec| choice(spec, &["read", "edit"]));
    specs.chain(library.covering(&[path]).into_iter().map(|note| choice(note, &["edit"]))).collect()
}

fn prompt(args: &Args) -> Result<String> {
    if args.prompt != ["-"] {
        return Ok(args.prompt.join(" "));
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context("cannot read the prompt")?;
    Ok(ccg_hooks::base::text::decode(&bytes).into_owned())
}

fn describe_clue(clue: &Clue) -> String {
    match clue.weight {
        Weight::Strong => clue.words.clone(),
        Weight::Weak => format!("{} (weak)", clue.words),
        Weight::Symptom => format!("{} (symptom)", clue.words),
        Weight::Hint => format!("{} (hint)", clue.words),
        Weight::Learned => format!("{} (learned)", clue.words),
    }
}
