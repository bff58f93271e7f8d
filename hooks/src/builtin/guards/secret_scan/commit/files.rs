//! Which files a commit would take, counting what earlier commands on its line do.

use super::super::ignored;
use crate::builtin::guards::pathspecs::Pathspecs;
use crate::effects::{Commit, Stage};
use crate::hook::Call;
use crate::project::Ignores;
use crate::project::tree;
use crate::project::work_tree_top;
use crate::sys::files::normalize;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Far more than a commit takes, unless a folder of packages was left out of `.gitignore`.
const MAX_FILES: usize = 50_000;

/// Where the content that a commit takes is now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    OnDisk,
    /// Staged, and changed on disk since.
    InIndex,
    Deleted,
}

/// One row of `git status`.
struct Status {
    index: u8,
    work_tree: u8,
    path: PathBuf,
}

/// Lists the files on disk or in the index that `commit` would take. `top` is the top of the
/// repository, or `None` when that is yet to be made in `folder`.
pub fn taken(
    call: &Call,
    commit: &Commit,
    folder: &Path,
    top: Option<&Path>,
) -> Result<BTreeMap<PathBuf, Content>> {
    let mut files = BTreeMap::new();
    if let Some(top) = top.filter(|_| !commit.only_paths) {
        let rows = status(call, top, top, &["--untracked-files=no"])?;
        let staged = rows.into_iter().filter(|row| row.index != b' ');
        files.extend(staged.map(|row| match (row.index, row.work_tree) {
            (b'D', _) => (row.path, Content::Deleted),
            (b'U', _) | (_, b' ' | b'U') => (row.path, Content::OnDisk),
            _ => (row.path, Content::InIndex),
        }));
    }
    let root = top.unwrap_or(folder);
    let adds = commit.stages.iter().map(|stage| (stage, true));
    let mut steps: Vec<_> = adds.chain(commit.unstages.iter().map(|it| (it, false))).collect();
    steps.sort_by_key(|(stage, _)| stage.step);
    let (mut unstaged, new_rules) = (BTreeMap::new(), ignored::NewRules::new(call));
    for (stage, adds) in steps.into_iter().filter(|(stage, _)| stage.folder.starts_with(root)) {
        if !adds {
            unstaged.extend(files.extract_if(.., |path, _| names(stage, root, path)));
            continue;
        }
        let is_ignored = |path: &Path| !stage.includes_ignored && new_rules.cover(path);
        let again = unstaged.keys().filter(|path| {
            let is_left =
                !stage.includes_ignored && Ignores::cover_on_disk(path, false) || is_ignored(path);
            names(stage, root, path) && !stage.tracked_only && !is_left
        });
        files.extend(again.map(|path| (path.clone(), Content::OnDisk)));
        let changed = match top {
            Some(top) => changed(call, top, stage)?,
            None => in_new_repository(stage, root),
        };
        let is_taken = |row: &Status| !(row.index == b'?' && is_ignored(&row.path));
        let changed = changed.into_iter().filter(|row| !unstaged.contains_key(&row.path));
        files.extend(changed.filter(is_taken).map(|row| (row.path, Content::OnDisk)));
    }
    if let Some(own) = commit.stages.last().filter(|_| commit.only_paths) {
        files.retain(|path, _| names(own, root, path));
    }
    ensure!(files.len() <= MAX_FILES, "it has over {MAX_FILES} files");
    Ok(files)
}

/// Whether the pathspecs of `stage` cover `path`, which git cannot say of a file yet to be made.
pub fn names(stage: &Stage, top: &Path, path: &Path) -> bool {
    !stage.pathspecs.is_empty()
        && Pathspecs::new(&stage.pathspecs, &stage.folder, top, &stage.folder).cover(path)
}

/// Lists what `stage` would bring into the index.
fn changed(call: &Call, top: &Path, stage: &Stage) -> Result<Vec<Status>> {
    if work_tree_top(&stage.folder) != Some(top) || !stage.folder.is_dir() {
        return Ok(Vec::new());
    }
    let untracked =
        if stage.tracked_only { "--untracked-files=no" } else { "--untracked-files=all" };
    let mut options = vec![untracked];
    options.extend((stage.includes_ignored && !stage.tracked_only).then_some("--ignored"));
    options.push("--");
    options.extend(stage.pathspecs.iter().map(String::as_str));
    let mut rows = status(call, top, &stage.folder, &options)?;
    rows.retain(|row| row.work_tree != b' ' || row.index != b'D');
    Ok(rows)
}

fn in_new_repository(stage: &Stage, top: &Path) -> Vec<Status> {
    let is_named = |entry: &std::fs::DirEntry| names(stage, top, &entry.path());
    let mut paths = tree::find(top, tree::MAX_DEPTH, MAX_FILES + 1, &is_named);
    if stage.includes_ignored {
        paths.extend(stage.pathspecs.iter().map(|name| normalize(&stage.folder.join(name))));
    }
    paths.into_iter().map(|path| Status { index: b'?', work_tree: b'?', path }).collect()
}

fn status(call: &Call, top: &Path, folder: &Path, options: &[&str]) -> Result<Vec<Status>> {
    let arguments = [&["status", "--porcelain", "-z", "--no-renames"], options].concat();
    let row = |row: &str| {
        let [index, work_tree] = *row.as_bytes().first_chunk()?;
        Some(Status { index, work_tree, path: top.join(row.get(3..)?) })
    };
    Ok(call.git(folder).output(&arguments)?.split('\0').filter_map(row).collect())
}
