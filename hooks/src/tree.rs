//! Walks a project's own files without running git, whose config a repository controls.

use ignore::WalkBuilder;
use std::path::Path;

/// Version control, our own task files, and installed packages, whether or not they are ignored.
const NOT_SOURCE: [&str; 8] =
    [".git", ".hg", ".jj", ".svn", ".ccg", "node_modules", ".venv", "__pycache__"];

/// Whether a path from the project's root stays clear of those folders.
pub fn is_source(relative: &Path) -> bool {
    !relative.iter().any(|name| NOT_SOURCE.iter().any(|other| name == *other))
}

/// Everything below `root` that git would not ignore. Links are not followed.
pub fn walker(root: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(root);
    // Outside a checkout a `.gitignore` still says what is build output.
    let is_in_checkout = root.ancestors().any(|folder| folder.join(".git").exists());
    walker.hidden(false).ignore(false).require_git(is_in_checkout);
    walker.filter_entry(|entry| !NOT_SOURCE.iter().any(|name| entry.file_name() == *name));
    walker
}
