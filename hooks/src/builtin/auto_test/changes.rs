//! Whether what the agent did really changed a file. An edit may have been denied, and most
//! commands change nothing.

use super::activity::Activity;
use crate::file_times::has_changed;
use crate::tree;
use ignore::WalkState;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

/// Threads pay for themselves only in a project with more entries than this.
const WALKED_ALONE: usize = 1000;

pub fn any(root: &Path, activity: &Activity) -> bool {
    activity.edits.iter().any(|(since, path)| was_edited(path, *since))
        || activity.first_command.is_some_and(|since| any_below(root, since))
}

/// A file that is gone shows in the time of the folder that held it.
fn was_edited(path: &Path, since: SystemTime) -> bool {
    let nearest = path.ancestors().find_map(|path| path.metadata().ok());
    nearest.is_some_and(|metadata| has_changed(&metadata, since))
}

/// Folders count too: that is how a removal or a rename shows.
fn any_below(root: &Path, since: SystemTime) -> bool {
    let is_changed = |entry: Result<ignore::DirEntry, ignore::Error>| {
        entry.and_then(|entry| entry.metadata()).is_ok_and(|file| has_changed(&file, since))
    };
    let walker = tree::walker(root);
    let mut alone = walker.build();
    if alone.by_ref().take(WALKED_ALONE).any(is_changed) {
        return true;
    }
    let found = AtomicBool::new(false);
    if alone.next().is_some() {
        walker.build_parallel().run(|| {
            Box::new(|entry| {
                if !is_changed(entry) {
                    return WalkState::Continue;
                }
                found.store(true, Ordering::Relaxed);
                WalkState::Quit
            })
        });
    }
    found.into_inner()
}
