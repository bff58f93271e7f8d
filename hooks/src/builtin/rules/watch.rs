//! Lists the paths for the host to watch, since it reports changes to no others.

use super::Rule;
use super::matcher::Subject;
use crate::base::glob::split_fixed;
use crate::hook::Call;
use crate::protocol::event::EventKind::FileChanged;
use crate::sys::files::normalize;
use std::path::{Path, PathBuf};

/// The files and folders that cover every enabled FileChanged rule.
pub(super) fn paths<'a>(call: &Call, rules: impl Iterator<Item = &'a Rule>) -> Vec<String> {
    let root = &call.project().root;
    let mut paths = Vec::new();
    for rule in rules.filter(|rule| rule.enabled && rule.event == FileChanged) {
        let tests = &rule.matcher.tests;
        let patterns = |subject: Subject| {
            tests.iter().filter(move |test| test.subject == subject).flat_map(|test| &test.patterns)
        };
        let names = patterns(Subject::Name).flat_map(|names| names.split('|'));
        let globs = patterns(Subject::Paths).filter(|glob| !glob.starts_with('!'));
        let mut wanted: Vec<_> = names.map(|name| call.event.cwd.join(name.trim())).collect();
        wanted.extend(globs.map(|glob| root.join(call.places.expand(split_fixed(glob).0))));
        if wanted.is_empty() && rule.shape == super::rule::Shape::Flat {
            wanted.push(root.clone());
        }
        paths.extend(wanted.iter().map(|path| normalize(path)));
    }
    if paths.extract_if(.., |path| path == root).count() > 0 {
        paths.extend(top_level(root));
    }
    paths.sort();
    paths.dedup();
    paths.iter().map(|path| path.display().to_string()).collect()
}

/// Lists the root's entries that git does not ignore. The host watches a folder to its full depth,
/// so the root would bring `.git` and build output.
fn top_level(root: &Path) -> Vec<PathBuf> {
    crate::project::tree::find(root, 0, usize::MAX, &|_| true)
}
