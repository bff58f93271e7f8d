//! Walks a project's own files.

use crate::env::Env;
use crate::ignores::Ignores;
use std::fs::DirEntry;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Version control, our own task files, and installed packages, whether or not they are ignored.
const NOT_SOURCE: [&str; 8] =
    [".git", ".hg", ".jj", ".svn", ".ccg", "node_modules", ".venv", "__pycache__"];

/// Whether a path from the project's root stays clear of those folders.
pub fn is_source(relative: &Path) -> bool {
    !relative.iter().any(|name| NOT_SOURCE.iter().any(|other| name == *other))
}

/// Far deeper than any project.
pub const ANY_DEPTH: usize = 200;

/// Hands `found` each entry down to `depth` below `root` that is `wanted` and that git would not
/// ignore, until it says to stop. Links are not followed.
pub fn search(
    env: &Env,
    root: &Path,
    depth: usize,
    wanted: &dyn Fn(&DirEntry) -> bool,
    found: &mut dyn FnMut(PathBuf) -> ControlFlow<()>,
) -> ControlFlow<()> {
    Search { wanted, found }.folder(root, &mut Ignores::in_folder(env, root).0, depth)
}

/// All that [`search`] finds.
pub fn find(
    env: &Env,
    root: &Path,
    depth: usize,
    wanted: &dyn Fn(&DirEntry) -> bool,
) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let _ = search(env, root, depth, wanted, &mut |path| {
        paths.push(path);
        ControlFlow::Continue(())
    });
    paths
}

struct Search<'a> {
    wanted: &'a dyn Fn(&DirEntry) -> bool,
    found: &'a mut dyn FnMut(PathBuf) -> ControlFlow<()>,
}

impl Search<'_> {
    fn folder(&mut self, folder: &Path, ignores: &mut Ignores, depth: usize) -> ControlFlow<()> {
        let mut subfolders = Vec::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            // Few entries are wanted, so the rules are asked last.
            let counts = || {
                is_source(entry.file_name().as_ref()) && !ignores.cover(&entry.path(), is_folder)
            };
            if (self.wanted)(&entry) && counts() {
                (self.found)(entry.path())?;
            }
            subfolders.extend((is_folder && depth > 1 && counts()).then(|| entry.path()));
        }
        subfolders
            .iter()
            .try_for_each(|sub| ignores.within(sub, |ignores| self.folder(sub, ignores, depth - 1)))
    }
}
