//! Globs, read as `.gitignore` reads them. Nothing is compiled.

use std::path::{MAIN_SEPARATOR, Path};

/// Whether `path`, written with `/`, or a folder above it matches `glob`. As in `.gitignore`, a
/// glob with no `/` inside it matches a name at any depth.
pub fn covers(glob: &str, path: &str) -> bool {
    let glob = glob.trim_end_matches('/');
    if !glob.contains('/') {
        return path.split('/').any(|name| fast_glob::glob_match(glob, name));
    }
    covers_from_top(glob.trim_start_matches("./"), path)
}

/// Like [`covers`], for a glob that starts where `path` does.
pub fn covers_from_top(glob: &str, path: &str) -> bool {
    let glob = glob.trim_end_matches('/');
    let glob = glob.strip_suffix("/**").unwrap_or(glob);
    let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    let fixed = &glob[..glob.find(['*', '?', '[', '{', '\\', '!']).unwrap_or(glob.len())];
    path.starts_with(fixed) && ends.any(|end| fast_glob::glob_match(glob, &path[..end]))
}

/// The way from `folder` down to `path`, written with `/` as a glob needs it.
pub fn below(folder: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(folder).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}
