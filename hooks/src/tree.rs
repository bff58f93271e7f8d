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

/// Whether an ignore file may cover `path`, which need not exist. A yes is for git to confirm,
/// since it alone knows what is tracked.
pub fn may_be_ignored(path: &Path) -> bool {
    const MAX_IGNORE_BYTES: u64 = 64 << 10;
    for folder in path.ancestors().skip(1) {
        // The matcher would follow a link, and read without limit.
        let is_odd = |file: std::fs::Metadata| !file.is_file() || file.len() > MAX_IGNORE_BYTES;
        if folder.join(".gitignore").symlink_metadata().is_ok_and(is_odd) {
            return true;
        }
        if folder.join(".git").exists() {
            let mut rules = walker(folder);
            rules.parents(false).ignore_case_insensitive(!cfg!(target_os = "linux"));
            let inside = path.strip_prefix(folder).unwrap_or(path);
            return rules
                .build_matchers()
                .iter_mut()
                .any(|rules| rules.matched(inside, false).is_ignore());
        }
    }
    false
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
