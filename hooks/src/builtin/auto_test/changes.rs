//! Whether what the agent did really changed a file. An edit may have been denied, and most
//! commands change nothing.

use super::activity::Activity;
use crate::env::Env;
use crate::file_times::has_changed;
use crate::tree;
use std::fs::{DirEntry, Metadata};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::SystemTime;

pub fn any(env: &Env, root: &Path, activity: &Activity) -> bool {
    activity.edits.iter().any(|(since, path)| was_edited(path, *since))
        || activity.first_command.is_some_and(|since| any_below(env, root, since))
}

/// A file that is gone shows in the time of the folder that held it.
fn was_edited(path: &Path, since: SystemTime) -> bool {
    let nearest = path.ancestors().find_map(|path| path.metadata().ok());
    nearest.is_some_and(|metadata| has_changed(&metadata, since))
}

/// Folders count too: that is how a removal or a rename shows.
fn any_below(env: &Env, root: &Path, since: SystemTime) -> bool {
    let is_changed =
        |file: std::io::Result<Metadata>| file.is_ok_and(|file| has_changed(&file, since));
    let is_wanted = |entry: &DirEntry| is_changed(entry.metadata());
    is_changed(root.metadata())
        || tree::search(env, root, tree::ANY_DEPTH, &is_wanted, &mut |_| ControlFlow::Break(()))
            .is_break()
}
