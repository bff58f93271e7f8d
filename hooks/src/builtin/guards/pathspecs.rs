//! Git's pathspecs, for files that git cannot be asked about.

use crate::base::glob::{below, matches_across_slashes};
use crate::sys::files::{normalize, real_path};
use std::path::{Path, PathBuf};

/// The paths that a git command is limited to.
pub struct Pathspecs {
    wanted: Vec<PathBuf>,
    excluded: Vec<PathBuf>,
}

impl Pathspecs {
    /// Reads pathspecs that are written in `folder`. With none, all of `default` is meant.
    pub fn new(names: &[String], folder: &Path, top: &Path, default: &Path) -> Self {
        let (mut wanted, mut excluded) = (Vec::new(), Vec::new());
        for name in names {
            let mut signs = [":!", ":^", ":(exclude)"].into_iter();
            let negated = signs.find_map(|sign| name.strip_prefix(sign));
            let name = negated.unwrap_or(name);
            let from_top = name.strip_prefix(":/").map(|name| top.join(name));
            let path = normalize(&from_top.unwrap_or_else(|| folder.join(name)));
            let path = if path.starts_with(top) { path } else { real_path(&path) };
            if negated.is_some() { &mut excluded } else { &mut wanted }.push(path);
        }
        if wanted.is_empty() {
            wanted.push(default.into());
        }
        Self { wanted, excluded }
    }

    /// Whether `path` is wanted and not excluded.
    pub fn cover(&self, path: &Path) -> bool {
        let covers = |spec: &PathBuf| path.starts_with(spec) || fits(spec, path);
        self.wanted.iter().any(covers) && !self.excluded.iter().any(covers)
    }

    /// The wanted paths that lie inside `folder`.
    pub fn inside(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.wanted.iter().filter(move |it| it.starts_with(folder) && self.cover(it))
    }
}

/// In a pathspec, `*` also matches `/`.
fn fits(spec: &Path, path: &Path) -> bool {
    let fixed = spec.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(spec);
    let both =
        below(fixed, spec).filter(|spec| spec.contains(['*', '?', '['])).zip(below(fixed, path));
    both.is_some_and(|(spec, path)| matches_across_slashes(&spec, &path))
}
