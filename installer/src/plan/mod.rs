//! From the state that is wanted and the state that is there, to a list of changes.
//! Nothing here writes.

mod backups;
mod choices;
mod desired;
mod draft;
mod files;
mod imports;
mod old_state;
pub mod own_files;
mod settings;
pub mod show;
mod team;

use crate::app::App;
use crate::app::disk::{Content, Disk, Hash};
use crate::state::generation::Manifest;
use crate::state::receipt::Receipt;
use anyhow::Result;
use ccg_hooks::hook::{HookId, Role};
use ccg_hooks::runtime::catalog;
use draft::Draft;
use std::path::PathBuf;

pub use desired::{Desired, Import};
pub use settings::{parse as parse_settings, wanted as wanted_handlers};
pub use team::{Team, is_personal};

const GENERATIONS_KEPT: usize = 3;

/// The changes that lead to a desired state, and what to tell the user about them.
#[derive(Default)]
pub struct Plan {
    /// In an order at whose every point each registration has its binary.
    pub changes: Vec<Change>,
    pub diffs: Vec<Diff>,
    pub notes: Vec<String>,
    /// What the user has to do once the plan is applied.
    pub next_steps: Vec<String>,
    /// The hooks that are on afterwards.
    pub hooks: Vec<String>,
    /// Those of them whose limits are shown: all at an install, else the ones being switched on.
    pub new_hooks: Vec<String>,
    /// The generation that is left for another, if one is.
    pub leaves: Option<String>,
    pub receipt: Receipt,
}

/// The handlers of a settings file that changes.
pub struct Diff {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
    /// The whole of the command that those two shorten to `ccg-hook NAME`.
    pub form: String,
}

/// One change to one path.
pub struct Change {
    /// As the user knows it; a link stays a link, and its target changes.
    pub path: PathBuf,
    pub kind: Kind,
}

/// What a change does.
pub enum Kind {
    CreateFolder {
        is_private: bool,
    },
    Write(Write),
    Remove {
        before: Hash,
    },
    /// Only if it is empty.
    RemoveFolder,
    /// Hooks' scratch state, which goes whole and is never put back.
    Discard,
}

/// A file to create or replace.
pub struct Write {
    pub content: Content,
    pub before: Option<Hash>,
    pub mode: Mode,
    /// What the program must answer to `--version` before it is put in place.
    pub must_answer: Option<String>,
    /// What to tell the user if it cannot be written.
    pub by_hand: Option<String>,
}

/// The permissions of a new file. A file that is replaced keeps its own, unless it is a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Private,
    Plain,
    Program,
}

/// Works out the changes that lead from the disk's state to `desired`.
pub fn plan(app: &App, desired: &Desired, receipt: &Receipt, disk: &Disk) -> Result<Plan> {
    let mut draft = Draft::new(app, disk, receipt);
    let next = &mut draft.plan.receipt;
    next.generation = desired.generation.as_ref().map(|generation| generation.manifest.id());
    next.history = history(receipt, next.generation.as_ref(), desired.is_newest);
    next.targets.clone_from(&desired.targets);
    next.for_teams.clone_from(&desired.for_teams);
    next.managed_installer.clone_from(&desired.managed_installer);
    let is_left = |old: &String| next.generation.as_ref().is_some_and(|new| new != old);
    draft.plan.leaves = receipt.generation.clone().filter(is_left);
    draft.plan.hooks = desired.hooks();
    let was_on = |name: &str| HookId::from_name(name).is_some_and(|id| app.is_chosen(id));
    draft.plan.new_hooks = desired.hooks();
    draft.plan.new_hooks.retain(|name| desired.is_newest || !was_on(name));

    note_new_questions(&mut draft, app, disk);

    // Binaries come before the registrations that run them, and go after.
    let wanted = files::wanted(app, desired)?;
    files::install(&mut draft, &wanted)?;
    choices::save(&mut draft, desired)?;
    team::save_choices(&mut draft, desired)?;
    imports::add_rules(&mut draft, desired)?;
    let restored = settings::reconcile(&mut draft, desired)?;
    imports::take_back(&mut draft, &restored)?;
    imports::warn_if_stopped(&mut draft);
    team::warn_of_unregistered(&mut draft, desired);
    own_files::warn_of_unknown_hosts(&mut draft, desired);
    files::remove_others(&mut draft, &wanted)?;
    backups::prune(&mut draft, desired)?;
    if desired.is_newest {
        old_state::remove(&mut draft)?;
    }
    draft.finish(desired.purge)
}

/// Warns of a guard that the release before did not have, since a question stalls an unattended run.
fn note_new_questions(draft: &mut Draft, app: &App, disk: &Disk) {
    let left = draft.plan.leaves.as_ref().and_then(|id| Manifest::load(&app.places, id, disk).ok());
    let Some((old, _)) = left else { return };
    let is_new = |name: &&String| !old.hooks.iter().any(|(known, _)| known == *name);
    let asks = |name: &&String| catalog::find(name).is_ok_and(|hook| hook.role == Role::Ask);
    for name in Vec::from_iter(draft.plan.hooks.iter().filter(is_new).filter(asks).cloned()) {
        draft.note(format!(
            "{name} is new, and asks before some commands. In an unattended run, set CCG_DISABLE={name}."
        ));
    }
}

fn history(receipt: &Receipt, active: Option<&String>, is_newest: bool) -> Vec<String> {
    let Some(active) = active else { return Vec::new() };
    let mut history = receipt.history.clone();
    if is_newest && receipt.generation.as_ref() != Some(active) {
        // The one that was in use comes next in line, whatever was rolled back before.
        for id in receipt.generation.iter().chain([active]) {
            history.retain(|known| known != id);
            history.push(id.clone());
        }
    }
    history.split_off(history.len().saturating_sub(GENERATIONS_KEPT))
}
