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
const MAX_DEPTH: usize = 200;

pub struct Search<'a> {
    /// Asked before each folder is listed, the root too.
    pub enters: &'a mut dyn FnMut(&Path) -> bool,
    pub wanted: &'a dyn Fn(&DirEntry) -> bool,
    pub found: &'a mut dyn FnMut(PathBuf) -> ControlFlow<()>,
}

impl Search<'_> {
    /// Hands `found` each entry below `root` that is `wanted` and that git would not ignore,
    /// until it says to stop. Links are not followed.
    pub fn run(mut self, env: &Env, root: &Path) -> ControlFlow<()> {
        if !(self.enters)(root) {
            return ControlFlow::Continue(());
        }
        self.folder(root, &mut Ignores::in_folder(env, root).0, MAX_DEPTH)
    }

    fn folder(&mut self, folder: &Path, ignores: &mut Ignores, depth: usize) -> ControlFlow<()> {
        let mut subfolders = Vec::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            // Few entries are wanted, so the rules are asked last.
            let counts = || {
                is_source(entry.file_name().as_ref()) && !ignores.cover(&entry.path(), is_folder)
            };
            // First, so that a watch is on a folder before the folder's own time is read.
            if is_folder && depth > 1 && counts() && (self.enters)(&entry.path()) {
                subfolders.push(entry.path());
            }
            if (self.wanted)(&entry) && counts() {
                (self.found)(entry.path())?;
            }
        }
        subfolders
            .iter()
            .try_for_each(|sub| ignores.within(sub, |ignores| self.folder(sub, ignores, depth - 1)))
    }
}

/// All that a [`Search`] finds.
pub fn find(
    env: &Env,
    root: &Path,
    enters: &mut dyn FnMut(&Path) -> bool,
    wanted: &dyn Fn(&DirEntry) -> bool,
) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let found = &mut |path| {
        paths.push(path);
        ControlFlow::Continue(())
    };
    let _ = Search { enters, wanted, found }.run(env, root);
    paths
}
