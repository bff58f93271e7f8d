//! Whether what the agent did really changed a file. An edit may have been denied, and most
//! commands change nothing.

use super::activity::Activity;
use super::watcher::Inquiry;
use crate::call::Call;
use crate::status::Status;
use crate::tree::Search;
use std::collections::HashSet;
use std::fs::{DirEntry, Metadata};
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::SystemTime;

pub fn any(call: &Call, activity: &Activity, inquiry: Option<Inquiry>) -> bool {
    any_edit(activity)
        || activity.first_command.is_some_and(|since| any_in_project(call, since, inquiry))
}

/// A file that is gone shows in the time of the folder that held it.
pub fn any_edit(activity: &Activity) -> bool {
    activity.edits.iter().any(|(since, path)| {
        let nearest = path.ancestors().map(Path::metadata).find(Result::is_ok);
        nearest.is_some_and(|file| has_changed(file, *since))
    })
}

/// Folders count too: that is how a removal or a rename shows.
fn any_in_project(call: &Call, since: SystemTime, inquiry: Option<Inquiry>) -> bool {
    let root = &call.project().root;
    if has_changed(root.metadata(), since) {
        return true;
    }
    let suspects = inquiry.and_then(Inquiry::suspects);
    let ways: Option<HashSet<_>> =
        suspects.as_ref().map(|folders| folders.iter().flat_map(|it| it.ancestors()).collect());
    let search = Search {
        enters: &mut |folder| ways.as_ref().is_none_or(|ways| ways.contains(folder)),
        wanted: &|entry: &DirEntry| has_changed(entry.metadata(), since),
        found: &mut |_| ControlFlow::Break(()),
    };
    search.run(call.env, root).is_break()
}

fn has_changed(file: io::Result<Metadata>, since: SystemTime) -> bool {
    file.is_ok_and(|file| Status::from(file).has_changed(since))
}
