//! The files that we install whole: binaries, the store, knowledge and slash commands.

use super::{Desired, Draft, Mode, backups, own_files};
use crate::app::App;
use crate::app::disk::Content;
use crate::app::package_manager::Owned;
use crate::hosts::prompt_command;
use crate::state::generation::{self, MANIFEST};
use anyhow::Result;
use ccg_hooks::sys::files::real_path;
use ccg_hooks::sys::places::{Places, domains_in, executable};
use ccg_hooks::sys::quoting;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// A file that should be installed.
pub struct Wanted {
    path: PathBuf,
    /// Two profiles can be links to one folder.
    real: PathBuf,
    content: Content,
    role: Role,
}

#[derive(Clone, PartialEq)]
enum Role {
    /// What the hook must answer to `--version`.
    Hook(String),
    Program,
    Manifest,
    Knowledge,
    Command,
    /// Part of our registration in a host.
    Registration,
}

/// Lists the files that `desired` needs.
pub fn wanted(app: &App, desired: &Desired) -> Result<Vec<Wanted>> {
    let Some(generation) = &desired.generation else { return Ok(Vec::new()) };
    let (places, manifest) = (&app.places, &generation.manifest);
    let (mut wanted, mut seen) = (Vec::new(), HashSet::new());
    let mut want = |path: PathBuf, content: Content, role| {
        let real = real_path(&path);
        if seen.insert(real.clone()) {
            wanted.push(Wanted { path, real, content, role });
        }
    };
    let store = generation::folder(places, &manifest.id());
    want(store.join(executable("ccg-hook")), generation.hook.clone(), Role::Program);
    want(store.join(executable("ccg-install")), generation.installer.clone(), Role::Program);
    want(store.join(MANIFEST), generation.stored.clone(), Role::Manifest);
    want(
        places.hook_binary(),
        generation.hook.clone(),
        Role::Hook(format!("ccg-hook {}", manifest.release)),
    );
    let installer = desired.installer(places);
    if desired.managed_installer.is_none() {
        want(installer.clone(), generation.installer.clone(), Role::Program);
    }
    let installer = quoting::installer_at(&installer, places);
    let hooks = [desired.hooks(), Vec::from_iter(desired.for_teams.clone())].concat();
    for target in &desired.targets {
        for (path, text) in own_files::render(app, target, manifest, &hooks)? {
            want(path, Content::new(text), Role::Registration);
        }
        for (name, text) in manifest.host_commands.get(&target.host).into_iter().flatten() {
            let path = target.host_folder(app)?.join(name).components().collect();
            want(path, Content::new(prompt_command::fill(name, text, &installer)), Role::Command);
        }
        for (name, text) in &manifest.knowledge {
            let path = domains_in(&target.profile).join(name).components().collect();
            want(path, Content::new(&**text), Role::Knowledge);
        }
        for (name, text) in
            manifest.commands.iter().filter(|_| target.host().is_ok_and(|host| host.has_commands))
        {
            let text = prompt_command::fill(name, text, &installer);
            want(
                target.profile.join("commands").join("ccg").join(name),
                Content::new(text),
                Role::Command,
            );
        }
    }
    Ok(wanted)
}

/// Plans a write for each wanted file. The user's own versions are kept or backed up.
pub fn install(draft: &mut Draft, wanted: &[Wanted]) -> Result<()> {
    for Wanted { path, content, role, .. } in wanted {
        let (current, recorded) = (draft.disk.hash(path)?, draft.old.files.get(path));
        // A link there leads to a package manager's copy or a checkout's, which is not ours to write.
        if *path == draft.app.places.installer_binary() && path.is_symlink() {
            draft.plan.receipt.files.remove(path);
            if current.as_ref() != Some(&content.hash) {
                let shown = draft.show(path);
                draft.note(format!(
                    "{shown} is your link to another build, and is left alone. To have this \
                     build there, remove it and run this again."
                ));
            }
            continue;
        }
        let is_as_we_left_it = current.is_none()
            || current.as_ref() == recorded
            || current.as_ref() == Some(&content.hash)
            || draft.old.is_displaced_back(path, draft.disk);
        if !is_as_we_left_it {
            let shown = draft.show(path);
            match (role, recorded) {
                (Role::Registration, _) => own_files::back_up(draft, path)?,
                (Role::Knowledge | Role::Command, Some(base)) if *base == content.hash => continue,
                (Role::Knowledge, None) if is_replaceable(draft, path)? => {
                    backups::displace(draft, path)?;
                }
                (Role::Knowledge | Role::Command, _) => {
                    let ours =
                        if recorded.is_some() { "a newer version" } else { "another version" };
                    draft.note(format!(
                        "Your {shown} is kept, though {ours} of it comes with this release. \
                         To take that one, move yours away and run `ccg-install doctor --fix`."
                    ));
                    continue;
                }
                (_, None) if !is_only_ours(&draft.app.places, path) => {
                    backups::displace(draft, path)?
                }
                _ => {}
            }
        }
        if recorded.is_none() && current.as_ref() == Some(&content.hash) {
            draft.adopt_folders(path);
        }
        draft.plan.receipt.files.insert(path.clone(), content.hash.clone());
        let mode =
            if matches!(role, Role::Hook(_) | Role::Program) { Mode::Program } else { Mode::Plain };
        if let (Some(write), Role::Hook(answer)) = (draft.write(path, content.clone(), mode)?, role)
        {
            write.must_answer = Some(answer.clone());
        }
    }
    Ok(())
}

/// Whether `path` is the hook or in the store, where nobody keeps work of their own. The rest of a
/// `CCG_HOME` can be the user's whole home.
fn is_only_ours(places: &Places, path: &Path) -> bool {
    path == places.hook_binary() || path.starts_with(generation::folder(places, ""))
}

/// Whether a note that was there before us gives way to ours. A user's own stay.
fn is_replaceable(draft: &Draft, path: &Path) -> Result<bool> {
    let is_first_time =
        !draft.old.targets.iter().any(|target| path.starts_with(domains_in(&target.profile)));
    let bytes = draft.disk.bytes(path)?.unwrap_or_default();
    Ok(is_first_time
        && !path.is_symlink()
        && crate::hosts::javascript_ccg::is_their_note(&ccg_hooks::base::text::decode(&bytes)))
}

/// Removes the files that we installed and no longer want, unless the user has edited them.
pub fn remove_others(draft: &mut Draft, wanted: &[Wanted]) -> Result<()> {
    let places = &draft.app.places;
    let stores: Vec<_> =
        draft.plan.receipt.history.iter().map(|id| generation::folder(places, id)).collect();
    let mut others: Vec<_> = draft.old.files.iter().collect();
    others.retain(|(path, _)| {
        !wanted.iter().any(|want| want.path == **path)
            && !stores.iter().any(|s| path.starts_with(s))
    });
    // The installer goes last, so that it is there to finish an interrupted uninstall.
    others.sort_by_key(|(path, _)| **path == places.installer_binary());
    let mut handled: HashSet<_> = wanted.iter().map(|want| want.real.clone()).collect();
    for (path, recorded) in others {
        draft.plan.receipt.files.remove(path);
        if !handled.insert(real_path(path)) || Owned::find(path).is_some() {
            continue;
        }
        let is_changed = draft.disk.hash(path)?.is_some_and(|current| current != *recorded);
        let is_edited =
            is_changed && !draft.old.is_displaced_back(path, draft.disk) || path.is_symlink();
        let backup = draft.plan.receipt.displaced_files.remove(path);
        if is_edited && !path.is_symlink() && own_files::includes(&draft.old.targets, path) {
            // If it stayed, so would the hooks.
            own_files::back_up(draft, path)?;
            draft.remove(path)?;
        } else if is_edited && !is_only_ours(places, path) {
            draft.note(format!("{} is kept, since you edited it.", draft.show(path)));
            if let Some(backup) = backup {
                draft.note(format!(
                    "The file that was there before us is kept as {}.",
                    draft.show(&backup)
                ));
            }
        } else if let Some((backup, content)) =
            backup.and_then(|b| draft.disk.content(&b).ok()?.map(|c| (b, c)))
        {
            draft.write(path, content, Mode::Plain)?;
            draft.remove(&backup)?;
        } else {
            draft.remove(path)?;
        }
    }
    Ok(())
}
