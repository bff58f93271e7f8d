//! Runs each of our registered commands as its host would, and checks what comes out.

use super::{FIX, inspect};
use crate::app::App;
use crate::app::disk::Disk;
use crate::app::finding::Finding;
use crate::hosts::hook_file::handler::Handler;
use crate::hosts::{Host, Scope, command};
use crate::state::receipt::Target;
use anyhow::{Context, Result};
use ccg_hooks::base::text;
use ccg_hooks::hook::{Expected, PROBE_MARK, Spec, Trigger};
use ccg_hooks::hosts::Sample;
use ccg_hooks::protocol::event::EventKind::*;
use ccg_hooks::runtime::catalog;
use ccg_hooks::state::log;
use ccg_hooks::sys::places::Places;
use ccg_hooks::sys::process;
use ccg_hooks::tasks::record::{APPROVAL_GATE, IN_PROGRESS};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(10);

/// Runs each registered hook on a sample event in a scratch project.
pub fn run_all(app: &App, targets: &[Target], disk: &Disk) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Another check reports that once; here every hook would fail for it.
    if !ccg_hooks::sys::files::is_executable(&app.places.hook_binary()) {
        return findings;
    }
    for view in inspect::views(app, targets, disk) {
        // A project's file can name any program `ccg-hook`, so only our own lines are run.
        let is_as_we_write_it = |handler: &Handler| {
            let scopes = [Scope::User, Scope::Project]
                .into_iter()
                .filter(|&scope| scope == Scope::User || command::serves_projects(&app.places));
            let mut usual = scopes.filter_map(|scope| {
                view.host.command(&app.places, handler.our_name()?, scope).ok()
            });
            usual.any(|usual| {
                ["command", "args"].iter().all(|&key| usual.get(key) == handler.value.get(key))
            })
        };
        let ours: Vec<_> =
            view.handlers().map(|(_, handler)| handler).filter(is_as_we_write_it).collect();
        let host = view.host;
        match Scratch::new() {
            Ok(scratch) => findings.extend(scratch.probe_each(app, host, &ours)),
            Err(error) => findings.push(Finding::error(
                format!("{error:#}"),
                "Check that the temporary folder has room.",
            )),
        }
    }
    findings
}

struct Trial<'a> {
    handler: &'a Handler,
    hook: &'static Spec,
    number: usize,
    /// The event, and the tool if there is one.
    occasion: String,
    payload: Value,
    /// Text that the reply must hold, if the hook has to answer.
    expected: Option<&'static str>,
}

/// A project, config and state that give every hook something to do.
struct Scratch {
    folder: tempfile::TempDir,
}

impl Scratch {
    fn new() -> Result<Self> {
        let scratch = Self { folder: tempfile::tempdir().context("cannot make a scratch folder")? };
        let task = json!({ "title": PROBE_MARK, "owner": PROBE_MARK, "status": IN_PROGRESS, "gate": APPROVAL_GATE });
        let task = task.to_string();
        let all_on: String =
            catalog::all().map(|hook| format!("hooks.{} = true\n", hook.name())).collect();
        let files = [
            ("project/.git/HEAD", "ref: refs/heads/main\n"),
            ("project/.ccg/tasks/probe/task.json", &task),
            ("config/ccg/config.toml", &all_on),
        ];
        for (name, content) in files.iter().chain(catalog::all().flat_map(|hook| hook.probe_files))
        {
            let path = scratch.path(name);
            fs_err::create_dir_all(path.parent().unwrap_or(&path))?;
            fs_err::write(path, content)?;
        }
        Ok(scratch)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs each hook that is on at each event where it must answer, or else once.
    fn probe_each(&self, app: &App, host: &Host, handlers: &[Handler]) -> Vec<Finding> {
        let mut trials = Vec::new();
        for handler in handlers {
            for (hook, trigger) in handler.hooks(host.dialect) {
                if !handler.reads_choices()
                    || app.is_chosen(hook.id)
                    || inspect::runs(app, handler, hook)
                {
                    trials.push(self.trial(host, handler, hook, trigger, trials.len()));
                }
            }
        }
        let adds_nothing = |at: usize, trial: &Trial| {
            let is_same = |other: &Trial| {
                other.hook.id == trial.hook.id
                    && other.handler.value["command"] == trial.handler.value["command"]
            };
            let mut others = trials.iter().enumerate().filter(|(_, other)| is_same(other));
            trial.expected.is_none()
                && others.any(|(earlier, other)| earlier < at || other.expected.is_some())
        };
        let needed = trials.iter().enumerate().filter(|(at, trial)| !adds_nothing(*at, trial));
        let needed: Vec<_> = needed.map(|(_, trial)| trial).collect();
        let (first, second) = needed.split_at(needed.len() / 2);
        let probe =
            |half: &[&Trial]| Vec::from_iter(half.iter().map(|it| self.probe(app, host, it)));
        let (first, second) = super::in_parallel(|| probe(first), || probe(second));
        [first, second].concat()
    }

    fn probe(&self, app: &App, host: &Host, trial: &Trial) -> Finding {
        let &Trial { handler, hook, number, ref occasion, ref payload, expected } = trial;
        // With shared state, the first trial's session would have the task, and no other.
        let data = &self.path(&format!("data-{number}"));
        let name = format!("{}: {} at {occasion}", host.name(), hook.name());
        let mut command = host.style.invocation(&app.env, &handler.value);
        command.current_dir(self.path("project"));
        command.env("CCG_HOME", data).env("CLAUDE_CONFIG_DIR", self.path("profile"));
        command.env(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" }, self.path("config"));
        command
            .envs(host.dialect.project_variable.map(|variable| (variable, self.path("project"))));
        command.env("GIT_AUTHOR_NAME", PROBE_MARK);
        // With a channel, `caucus` would write a checkpoint in the real home.
        command.env_remove("CAUCUS_CHANNEL");
        let others = catalog::all().filter(|other| other.id != hook.id).map(Spec::name);
        command.env("CCG_DISABLE", others.collect::<Vec<_>>().join(","));
        let ran = match process::run(command, payload.to_string().as_bytes(), TIMEOUT) {
            Ok(ran) => ran,
            Err(error) => return Finding::error(format!("{name} cannot start: {error}"), FIX),
        };
        let logged = log::entries(&Places { data: data.clone(), ..app.places.clone() }).pop();
        let fault = match expected {
            _ if !ran.succeeded() => format!("{} {}", ran.end, text::one_line(&ran.stderr, 200)),
            _ if let Some(entry) = logged => format!("failed: {}", entry.message),
            Some(_) if ran.stdout.is_empty() => "ran but printed nothing".into(),
            _ if !ran.stdout.is_empty() && serde_json::from_str::<Value>(&ran.stdout).is_err() => {
                "printed something that is not JSON".into()
            }
            Some(part) if !ran.stdout.contains(part) => "gave a wrong answer".into(),
            _ => {
                let how = if expected.is_some() { "answers" } else { "runs" };
                return Finding::ok(format!(
                    "{name} {how} ({:.1} ms)",
                    ran.elapsed.as_secs_f64() * 1e3
                ));
            }
        };
        Finding::error(format!("{name} {}", fault.trim_end()), FIX)
    }

    fn trial<'a>(
        &self,
        host: &Host,
        handler: &'a Handler,
        hook: &'static Spec,
        trigger: Trigger,
        number: usize,
    ) -> Trial<'a> {
        let (dialect, kind) = (host.dialect, trigger.event);
        let tool = dialect.tool_names(trigger.tools).first().copied().filter(|_| kind.has_tool());
        let (text, expected) = trigger.probe.unzip();
        let expected = expected.and_then(|expected| match expected {
            Expected::Text(_) if kind == SessionStart && !dialect.shows_context(kind) => None,
            Expected::Text(text) => Some(text),
            Expected::Question if dialect.can.ask => Some("\"ask\""),
            Expected::Question | Expected::Denial => Some("\"deny\""),
        });
        let payload = dialect.sample(&Sample {
            kind,
            session_id: &format!("{PROBE_MARK}-{number}"),
            cwd: &self.path("project"),
            tool: tool.unwrap_or_default(),
            path: Some(&self.path("project/notes.txt").to_string_lossy()),
            text: text.unwrap_or("true"),
            more: Default::default(),
        });
        let occasion =
            tool.map_or(handler.event.clone(), |tool| format!("{} {tool}", handler.event));
        Trial { handler, hook, number, occasion, payload, expected }
    }
}
