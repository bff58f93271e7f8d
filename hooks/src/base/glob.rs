//! Globs, read as `.gitignore` reads them. Nothing is compiled.

use std::path::Path;

const SPECIAL: [char; 6] = ['*', '?', '[', '{', '\\', '!'];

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
    let fixed = &glob[..glob.find(SPECIAL).unwrap_or(glob.len())];
    path.starts_with(fixed) && ends.any(|end| fast_glob::glob_match(glob, &path[..end]))
}

/// Whether `text` matches `glob`, in which `*` also matches `/`, as in a pathspec or `find -path`.
pub fn matches_across_slashes(glob: &str, text: &str) -> bool {
    fast_glob::glob_match(glob.replace('/', "\u{1}"), text.replace('/', "\u{1}"))
}

/// Splits `glob` into the leading names that have no wildcard, and the rest.
pub fn split_fixed(glob: &str) -> (&str, &str) {
    let Some(wildcard) = glob.find(SPECIAL) else { return (glob, "") };
    glob[..wildcard].rfind('/').map_or(("", glob), |at| (&glob[..at], &glob[at + 1..]))
}

/// The way from `folder` down to `path`, written with `/` as a glob needs it.
pub fn below(folder: &Path, path: &Path) -> Option<String> {
    path.strip_prefix(folder).ok().map(super::text::with_slashes)
}

/// Whether `text` is all of `pattern`, in which `*` stands for any text. This is the form of
/// Claude Code's permission rules.
pub fn matches_stars(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let find_parts = |text| middle.split('*').try_fold(text, after);
    between.and_then(find_parts).is_some()
}

/// Like [`matches_stars`], where `git push *` and `git push:*` also take a bare `git push`.
pub fn matches_command(pattern: &str, line: &str) -> bool {
    match pattern.strip_suffix(":*").or(pattern.strip_suffix(" *")) {
        Some(stem) => matches_stars(stem, line) || matches_stars(&format!("{stem} *"), line),
        None => matches_stars(pattern, line),
    }
}

fn after<'a>(text: &'a str, part: &str) -> Option<&'a str> {
    Some(text.split_once(part)?.1)
}
