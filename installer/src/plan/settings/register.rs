//! Putting our handlers into a settings file.

use super::change::{warn_of_shifts, write};
use super::{Job, parse, unreadable};
use crate::app::disk::Hash;
use crate::hosts::hook_file::handler::{self, Handler};
use crate::hosts::hook_file::merge::{self, Removes, Wanted, displace, merge};
use crate::hosts::{DEFAULT_HOST, Scope, status_line};
use crate::plan::{Desired, Draft, backups};
use crate::settings::Document;
use crate::state::receipt::SettingsRecord;
use anyhow::{Result, bail};
use ccg_hooks::runtime::catalog;
use ccg_hooks::sys::quoting;
use serde_json::json;
use std::collections::{BTreeSet, HashSet};

/// Plans the change that gives one file the `wanted` handlers, with a backup.
pub fn register(
    draft: &mut Draft,
    desired: &Desired,
    job: Job,
    wanted: &[Wanted],
    removes: Removes,
) -> Result<()> {
    let Job { host, path, .. } = &job;
    let bytes = draft.disk.bytes(path)?;
    let before = parse(draft.app, host, path, bytes.as_deref().unwrap_or_default())?;
    let mut record = job.record.clone().unwrap_or_else(|| SettingsRecord {
        path: path.clone(),
        host: host.name().into(),
        made_file: bytes.is_none(),
        written: None,
        original: None,
        footprint: Default::default(),
    });
    if record.footprint.added.is_none() && record.written.is_some() {
        let is_untouched = record.written == bytes.as_deref().map(Hash::new);
        record.footprint.added = Some(likely_added(draft, &before, is_untouched));
    }
    let mut after = before.clone();
    displace(&mut after, &mut record.footprint, |handler| {
        job.imports.iter().find(|import| import.is(handler)).cloned()
    })?;
    if job.scope.is_some() {
        merge(&mut after, wanted, &mut record.footprint, removes)
            .map_err(|cause| unreadable(draft.app, host, path, &cause))?;
        refuse_flaws(draft, &job, &before, &after)?;
    }
    if job.scope == Some(Scope::User) && host.name() == DEFAULT_HOST.name() {
        set_status_line(draft, desired, &mut after)?;
    }
    if after.value() != before.value() {
        if let Some(bytes) =
            bytes.as_deref().filter(|bytes| record.written != Some(Hash::new(bytes)))
        {
            let backup = backups::save(draft, path, bytes)?;
            let is_untouched = record.written.is_none()
                && handler::all(&before).iter().all(|h| h.our_name().is_none());
            record.original = is_untouched.then_some(backup);
        } else if bytes.is_none() {
            (record.made_file, record.original) = (true, None);
        }
        record.written = Some(Hash::new(&after.to_bytes()));
        explain(draft, &job, &before, &after);
        write(draft, &job, &before, &after, after.to_bytes(), by_hand(wanted))?;
    }
    draft.plan.receipt.settings.push(record);
    Ok(())
}

/// Follows the user's choice. Without one, a status line that they wrote themselves stays.
fn set_status_line(draft: &mut Draft, desired: &Desired, settings: &mut Document) -> Result<()> {
    let is_possible = desired.generation.as_ref().is_some_and(|it| it.manifest.has_statusline);
    let chosen = desired.choices.as_ref().and_then(|choices| choices.config().statusline);
    if !is_possible || chosen == Some(false) {
        return status_line::remove(settings);
    }
    let places = &draft.app.places;
    let installer = quoting::installer_at(&desired.installer(places), places);
    if chosen.is_some() && !status_line::add(settings, &installer)? {
        draft.note(format!("Your own status line stays. It can call `{installer} statusline`."));
    }
    Ok(())
}

/// Works out which handlers this machine added, for a receipt that does not list them: all if
/// nobody has touched the file since, and otherwise those of the hooks that are chosen here.
fn likely_added(draft: &Draft, document: &Document, is_untouched: bool) -> BTreeSet<String> {
    let key = |handler: &Handler| {
        let name = handler.our_name()?;
        let is_chosen = draft.plan.hooks.iter().any(|hook| hook == name)
            || catalog::find(name).is_ok_and(|hook| hook.default);
        (is_untouched || is_chosen).then(|| merge::key(&handler.event, name))
    };
    handler::all(document).iter().filter_map(key).collect()
}

/// Fails if the host would discard the file, and with it our hooks and the user's deny rules.
fn refuse_flaws(draft: &Draft, job: &Job, before: &Document, after: &Document) -> Result<()> {
    let lasting: HashSet<_> = (job.host.flaws)(after).into_iter().map(|flaw| flaw.entry).collect();
    let flaws = (job.host.flaws)(before).into_iter().filter(|flaw| lasting.contains(&flaw.entry));
    let flaws = Vec::from_iter(flaws);
    let causes: Vec<_> =
        flaws.iter().map(|flaw| format!("  {}: {}", flaw.place, flaw.cause)).collect();
    if !causes.is_empty() {
        let (title, path) = (job.host.title(), draft.show(&job.path));
        let mut remedy = "Fix that first.".to_owned();
        if flaws.iter().any(|flaw| flaw.entry.get("command").is_some()) {
            remedy +=
                &format!(" Such a hook can move to your rules: ccg-install hooks import {path}");
        }
        bail!(
            "{title} discards all of {path}, with any permission rules in it, because of\n{}\n{remedy}",
            causes.join("\n")
        );
    }
    Ok(())
}

fn explain(draft: &mut Draft, job: &Job, before: &Document, after: &Document) {
    let path = draft.show(&job.path);
    if before.was_utf16 {
        draft
            .note(format!("{path} is UTF-16 and will be written as UTF-8; uninstall restores it."));
    }
    if let Some(note) = crate::hosts::javascript_ccg::note_on_takeover(before, after, &path) {
        draft.note(note);
    }
    let has = |document, test: fn(&Handler) -> bool| handler::all(document).iter().any(test);
    let is_shared = job.scope == Some(Scope::Project) || has(before, |it| it.our_name().is_some());
    if is_shared && has(after, Handler::reads_choices) && !has(before, Handler::reads_choices) {
        draft.note(format!(
            "The handlers in {path} need ccg 0.2.0 or later. Whoever shares that file with you \
             has to upgrade, or gets no hooks from it."
        ));
    }
    warn_of_shifts(draft, job, before, after);
    let step = job.host.approval.map(str::to_owned);
    draft.plan.next_steps.extend(step.filter(|step| !draft.plan.next_steps.contains(step)));
}

fn by_hand(wanted: &[Wanted]) -> String {
    format!(
        "make these its only entries that run ccg-hook, by hand:\n{:#}",
        json!({ "hooks": merge::by_event(wanted) })
    )
}
