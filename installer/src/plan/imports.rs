//! The rules-file half of `hooks import`, and of undoing it.

use super::{Desired, Draft, Mode};
use crate::app::disk::Content;
use crate::hosts::hook_file::displaced::Displaced;
use crate::hosts::hook_file::handler;
use crate::settings::Document;
use anyhow::{Context, Result, ensure};
use ccg_hooks::builtin::rules::{MAX_BYTES, MAX_RULES};
use std::collections::BTreeSet;
use std::path::Path;

const NEW_FILE: &[u8] = b"{\n  \"version\": 1\n}\n";

/// Plans the addition of the imported handlers to their rules files.
pub fn add_rules(draft: &mut Draft, desired: &Desired) -> Result<()> {
    let imported = desired.import.as_ref().map(|import| &import.handlers[..]).unwrap_or_default();
    ensure!(imported.len() <= MAX_RULES, "a rules file holds at most {MAX_RULES} rules");
    edit_each(draft, imported, |rules, moved| {
        ensure!(
            rules.value()["disableAllHooks"] != true,
            "its disableAllHooks would stop these hooks"
        );
        let present = handler::all(rules);
        if present.iter().any(|rule| moved.is(rule)) {
            return Ok(());
        }
        handler::append_entry(rules, &moved.event, &moved.entry())?;
        // Past these the hooks would have left their settings and run nowhere.
        ensure!(
            present.len() < MAX_RULES && rules.to_bytes().len() <= MAX_BYTES,
            "with these hooks it would be over the limit of {MAX_RULES} rules or {} KiB",
            MAX_BYTES >> 10
        );
        Ok(())
    })
}

/// Adds a note if imported hooks will not run because `rules` is off.
pub fn warn_if_stopped(draft: &mut Draft) {
    let records = draft.plan.receipt.settings.iter();
    let has_imports = records.flat_map(|r| &r.footprint.displaced).any(|d| d.moved_to.is_some());
    if has_imports && !draft.plan.hooks.iter().any(|hook| hook == "rules") {
        draft.note(
            "The hooks that you imported do not run while the `rules` hook is off. \
             To have them back: ccg-install hooks enable rules"
                .into(),
        );
    }
}

/// Takes handlers that are back in their settings out of the rules, or a later install would run
/// both. A rule that stands for another file's handler too stays.
pub fn take_back(draft: &mut Draft, restored: &[Displaced]) -> Result<()> {
    let records = &draft.plan.receipt.settings;
    let is_shared = |it: &&Displaced| records.iter().any(|r| r.footprint.displaced.contains(it));
    let restored = Vec::from_iter(restored.iter().filter(|it| !is_shared(it)).cloned());
    let mut changed = BTreeSet::new();
    edit_each(draft, &restored, |rules, moved| {
        let rule = handler::all(rules).into_iter().find(|rule| moved.is(rule));
        changed.extend(moved.moved_to.clone().filter(|_| rule.is_none()));
        rule.map_or(Ok(()), |rule| handler::remove(rules, &[&rule]))
    })?;
    for path in changed {
        draft.note(format!(
            "An imported hook goes back to its settings as it was then, though you have changed or \
             removed its rule in {}. Check both files.",
            draft.show(&path)
        ));
    }
    Ok(())
}

fn edit_each(
    draft: &mut Draft,
    moved: &[Displaced],
    mut edit: impl FnMut(&mut Document, &Displaced) -> Result<()>,
) -> Result<()> {
    let paths: BTreeSet<&Path> =
        moved.iter().filter_map(|handler| handler.moved_to.as_deref()).collect();
    for path in paths {
        let fix = format!("fix {} first", draft.show(path));
        let bytes = draft.disk.bytes(path)?;
        let before =
            Document::parse_loosely(bytes.as_deref().unwrap_or(NEW_FILE)).context(fix.clone())?;
        let mut rules = before.clone();
        for handler in moved.iter().filter(|handler| handler.moved_to.as_deref() == Some(path)) {
            edit(&mut rules, handler).context(fix.clone())?;
        }
        if rules.value() == before.value() {
            continue;
        }
        let has_only_our_keys = rules
            .value()
            .as_object()
            .into_iter()
            .flatten()
            .all(|(key, _)| key == "version" || key == "hooks");
        let is_empty =
            has_only_our_keys && handler::all(&rules).is_empty() && !rules.has_comments();
        if is_empty && !path.is_symlink() {
            draft.remove(path)?;
        } else {
            draft.write(path, Content::new(rules.to_bytes()), Mode::Private)?;
        }
    }
    Ok(())
}
