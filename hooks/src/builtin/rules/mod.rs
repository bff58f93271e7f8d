//! `rules`: the user's own hooks, from `rules.json`.
//!
//! A [`file`] holds [`rule`]s; [`matching`] picks those for the event, [`launch`] runs them,
//! [`reply`] reads what each said, and [`combine`] makes one answer of that.

mod combine;
mod condition;
mod file;
mod git_bash;
mod import;
mod launch;
mod located;
mod matcher;
mod matching;
mod pattern;
mod reply;
mod rule;
mod trust;
mod watch;

pub use file::{MAX_BYTES, MAX_RULES, Mistake, RulesFile, VERSION, event_named};
pub use import::change_of_meaning;
pub use reply::Reply;
pub use rule::Rule;
pub use trust::trust_requests;

use crate::hook::{
    Call, Expected, HookId, LONG_TIMEOUT_SECONDS, Role, Spec, deferred, notices, on, worker,
};
use crate::protocol::event::EventKind::*;
use crate::protocol::outcome::Outcome;
use anyhow::{Context, Result};
use matching::{Facts, Miss};
use pattern::Pace;
use std::path::PathBuf;

/// A rule that is to run, and the files that it matched.
struct Job<'a> {
    file: &'a RulesFile,
    rule: &'a Rule,
    paths: Vec<PathBuf>,
    /// There was no time to tell whether it matches, so the user is asked and nothing runs.
    is_unsure: bool,
}

/// The `rules` hook.
pub(crate) static SPEC: Spec = Spec {
    work,
    trust_requests: |scope| trust::requests_in(scope.project, &scope.env.cwd),
    probe_files: &[(
        "config/ccg/rules.json",
        r#"{"hooks": {"UserPromptSubmit": [{"command": "echo it-ran"}]}}"#,
    )],
    triggers: &[
        // A rule gets 30 s before a tool; the rest is for ending it and answering.
        on(PreToolUse).within(35),
        on(PostToolUse).within(LONG_TIMEOUT_SECONDS),
        on(PostToolUseFailure).within(LONG_TIMEOUT_SECONDS),
        on(SessionStart).within(LONG_TIMEOUT_SECONDS),
        on(SessionEnd).within(60),
        on(UserPromptSubmit).within(LONG_TIMEOUT_SECONDS).probed("", Expected::Text("it-ran")),
        on(Stop).within(LONG_TIMEOUT_SECONDS),
        on(SubagentStop).within(LONG_TIMEOUT_SECONDS),
        on(PreCompact).within(LONG_TIMEOUT_SECONDS),
        on(PostCompact).within(LONG_TIMEOUT_SECONDS),
        on(Notification),
        on(FileChanged).within(LONG_TIMEOUT_SECONDS),
        on(CwdChanged).within(LONG_TIMEOUT_SECONDS),
    ],
    ..Spec::new(HookId::Rules, "Your own hooks, from rules.json", Role::Rules, run)
};

fn run(call: &Call) -> Result<Outcome> {
    let (event, sources) = (call.event, sources(call));
    sources.iter().for_each(|source| report_mistakes(call, &source.file));
    let (later, now): (Vec<_>, Vec<_>) =
        jobs(call, &sources).into_iter().partition(|job| job.rule.is_async);
    if !later.is_empty() {
        call.or_logged(worker::start(call).context("cannot start the async rules"));
    }
    let mut outcome = combine::outcome(call, launch::run_all(call, &now));
    // The host forgets what it watched whenever the folder changes.
    if matches!(event.kind, SessionStart | CwdChanged)
        && call.host.event_name(FileChanged).is_some()
    {
        outcome.watch.extend(watch::paths(call, trusted_rules(&sources).map(|(_, rule)| rule)));
    }
    Ok(outcome)
}

/// Runs this event's async rules, in a process that the host does not wait for.
fn work(call: &Call) -> Result<()> {
    let sources = sources(call);
    let mut jobs = jobs(call, &sources);
    jobs.retain(|job| job.rule.is_async);
    // The hook that started this process tells the user what waits for trust.
    call.take_notices();
    let mut outcome = combine::outcome(call, launch::run_all(call, &jobs));
    call.or_logged(notices::attach(call, &mut outcome));
    let notice = outcome.notice.as_deref().map(notices::by_way_of_model);
    outcome.context.iter().chain(&notice).try_for_each(|text| deferred::push(call, text))?;
    outcome.delivered()
}

/// How one rule fared in [`try_out`].
pub struct Trial {
    pub place: String,
    pub matcher: String,
    pub command: String,
    pub is_async: bool,
    /// What it said, or why it did not run.
    pub result: Result<Reply, String>,
}

/// Runs every rule for this event, async ones too, and gives an account of each.
pub fn try_out(call: &Call) -> (Vec<Trial>, Vec<Mistake>) {
    let (sources, facts) = (sources(call), Facts::new(call));
    let mut trials = Vec::new();
    for LoadedFile { file, is_trusted } in &sources {
        for rule in file.rules.iter().filter(|rule| rule.is_for(call.event.kind)) {
            let job = if *is_trusted { job(&facts, file, rule) } else { Err(Miss::Untrusted) };
            trials.push(Trial {
                place: file.place(rule),
                matcher: rule.matcher_text(),
                command: rule.command_text(),
                is_async: rule.is_async,
                result: job
                    .map(|job| launch::run_all(call, &[job]).remove(0))
                    .map_err(|miss| facts.explain(&miss)),
            });
        }
    }
    (trials, sources.iter().flat_map(|source| source.file.mistakes()).collect())
}

struct LoadedFile {
    file: RulesFile,
    is_trusted: bool,
}

fn sources(call: &Call) -> Vec<LoadedFile> {
    let own = RulesFile::load_user(call.places).map(|file| LoadedFile { file, is_trusted: true });
    let shared = RulesFile::load_project(call.project()).map(|file| LoadedFile {
        is_trusted: trust::for_file(&file).is_none_or(|request| call.trusts(&request)),
        file,
    });
    own.into_iter().chain(shared).collect()
}

fn trusted_rules(sources: &[LoadedFile]) -> impl Iterator<Item = (&RulesFile, &Rule)> {
    let files = sources.iter().filter(|source| source.is_trusted).map(|source| &source.file);
    files.flat_map(|file| file.rules.iter().map(move |rule| (file, rule)))
}

fn jobs<'a>(call: &Call, sources: &'a [LoadedFile]) -> Vec<Job<'a>> {
    let facts = Facts::new(call);
    let mut jobs: Vec<Job> = Vec::new();
    for (file, rule) in trusted_rules(sources).filter(|(_, rule)| rule.is_for(call.event.kind)) {
        if let Ok(job) = job(&facts, file, rule)
            && !jobs.iter().any(|known| {
                known.rule.acts_like(rule)
                    && (&known.paths, known.is_unsure) == (&job.paths, job.is_unsure)
            })
        {
            jobs.push(job);
        }
    }
    jobs
}

fn job<'a>(facts: &Facts, file: &'a RulesFile, rule: &'a Rule) -> Result<Job<'a>, Miss<'a>> {
    let (call, paths, pace) = (facts.call, facts.admit(rule), facts.searcher.take_pace());
    if pace != Pace::Quick {
        call.tell_once(format!(
            "ccg: the regular expression of the rule at {} is too slow. \
             Look for a repeat inside a repeat, such as `(a+)*`.",
            file.place(rule)
        ));
    }
    let (paths, is_unsure) = (paths?, pace == Pace::Unfinished);
    if is_unsure && !(rule.decision.gates() && call.event.kind == PreToolUse) {
        return Err(Miss::TooSlow);
    }
    let named = || trust::for_named_files(call.project(), &call.event.cwd, rule);
    if file.is_shared && !named().iter().all(|request| call.trusts(request)) {
        return Err(Miss::Untrusted);
    }
    Ok(Job { file, rule, paths, is_unsure })
}

fn report_mistakes(call: &Call, file: &RulesFile) {
    // Finding them all compiles every pattern, which is too slow for each tool call.
    if !file.is_malformed() && !matches!(call.event.kind, SessionStart | Stop) {
        return;
    }
    if let Some((first, rest)) = file.mistakes().split_first() {
        let more = match rest.len() {
            0 => String::new(),
            count => format!(" `ccg-install hooks list` shows {count} more."),
        };
        call.tell_once(format!("ccg: there is a mistake at {first}.{more}"));
    }
}
