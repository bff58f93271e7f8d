//! The patterns of a guard's `allow-paths`.

use crate::base::glob;
use crate::base::text::with_slashes;
use crate::hook::Call;
use crate::sys::files::{normalize, real_path};
use std::path::Path;

/// Whether `pattern` covers `path`. A pattern is read as in `.gitignore`, or else starts at `~`, at
/// `..` or at the root.
pub fn covers(call: &Call, pattern: &str, path: &Path) -> bool {
    let pattern = pattern.trim().replace('\\', "/");
    let root = real_path(&call.project().root);
    let whole = real_path(&normalize(&root.join(call.places.expand(&pattern))));
    let anchor = if pattern.starts_with('/') { "." } else { "" };
    let is_inside = |inside: String| glob::covers(&format!("{anchor}{pattern}"), &inside);
    // A negation would exempt every other file, and a blank the whole project.
    !pattern.is_empty()
        && !pattern.trim_start_matches(['.', '/']).starts_with('!')
        && (glob::below(&root, path).is_some_and(is_inside)
            || glob::covers_from_top(&with_slashes(whole), &with_slashes(path)))
}
