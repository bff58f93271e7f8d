//! Files that are not held to the scan: lock files, those that git ignores, and those that a
//! config lists.

use crate::builtin::rules::pattern;
use crate::call::Call;
use crate::config::Config;
use crate::trust::Grant;
use crate::{files, process};
use anyhow::{Context, Result};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Well inside the host's timeout, after which the write would go ahead.
const GIT_TIMEOUT: Duration = Duration::from_secs(3);

pub fn covers(call: &Call, path: &Path) -> bool {
    // A link's name says nothing about the file that is written.
    let Some(path) = real_path(path) else { return false };
    let lists = |config: &Config| {
        config.secret_scan.allow_paths.iter().any(|pattern| matches(call, pattern, &path))
    };
    if is_lock_file(&path) || lists(call.config()) || call.or_logged(is_ignored(call, &path)) {
        return true;
    }
    let project = call.project_config();
    // Braces can make matching outlast the host's timeout, so they are not tried before trust.
    let has_braces = project.secret_scan.allow_paths.iter().any(|pattern| pattern.contains('{'));
    (has_braces || lists(project))
        && grants(project).iter().all(|grant| call.trusts(grant))
        && lists(project)
}

/// What a project's config asks of this hook.
pub fn grants(project_config: &Config) -> Vec<Grant> {
    let patterns = &project_config.secret_scan.allow_paths;
    let grant = || Grant::new("exempt paths from secret-scan".into(), patterns.join("\n"));
    (!patterns.is_empty()).then(grant).into_iter().collect()
}

/// Package managers write these, full of random strings.
fn is_lock_file(path: &Path) -> bool {
    let endings = [".lock", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    endings.iter().any(|ending| name.ends_with(ending))
        || ["go.sum", "npm-shrinkwrap.json"].contains(&&*name)
}

/// `path` with links followed, though it need not exist yet. `None` for a link to nothing.
fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok())?;
    let mut real = existing.canonicalize().ok()?;
    real.extend(path.strip_prefix(existing).ok()?);
    Some(real)
}

/// As in `.gitignore`: a bare name matches at any depth, and a folder covers all that it holds.
fn matches(call: &Call, pattern: &str, path: &Path) -> bool {
    let written = pattern.trim().replace('\\', "/");
    let (base, glob) = match written.strip_prefix('~') {
        Some(glob) if glob.starts_with('/') => (&call.places.home, glob),
        _ => (&call.project().root, &*written),
    };
    let anchor = if glob.starts_with('/') { "." } else { "" };
    let inside = real_path(base).and_then(|base| below(&base, path));
    // A negation would exempt every other file.
    !glob.trim_start_matches(['.', '/']).starts_with('!')
        && inside.is_some_and(|inside| pattern::covers(&format!("{anchor}{glob}"), &inside))
}

/// Git says no for a tracked file.
fn is_ignored(call: &Call, path: &Path) -> Result<bool> {
    // Starting git takes longer than all else, and in a large repository much longer.
    let folder = path.ancestors().skip(1).find(|path| path.is_dir());
    let Some(folder) = folder.filter(|_| may_be_ignored(path)) else {
        return Ok(false);
    };
    let inside = below(folder, path).unwrap_or_default();
    let git = call.env.which("git").context("git is not on PATH, so no file counts as ignored")?;
    let mut command = Command::new(git);
    // A repository can hold a config that names programs for a pager, a file monitor or a fetch.
    command
        .args(["--no-pager", "-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit"])
        .args(["check-ignore", "--quiet", "--", &format!("./{inside}")])
        .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none")])
        .current_dir(folder);
    Ok(process::run(command, b"", GIT_TIMEOUT).context("cannot run git")?.succeeded())
}

/// False only when no line of any ignore file could cover `path`.
fn may_be_ignored(path: &Path) -> bool {
    const MAX_IGNORE_BYTES: usize = 64 << 10;
    let may_cover = |file: &Path, base: &Path| {
        let Ok(lines) = files::read(file, MAX_IGNORE_BYTES) else { return true };
        let inside = below(base, path).unwrap_or_default().to_lowercase();
        let mut lines = lines.iter().flat_map(|text| text.lines()).map(str::trim_end);
        lines.any(|line| match line.chars().next() {
            None | Some('#' | '!') => false,
            // Git reads these otherwise than our globs do.
            _ if line.contains(['{', '\\']) || line.contains("[[") => true,
            Some('/') => pattern::covers_from_top(&line[1..].to_lowercase(), &inside),
            _ => pattern::covers(&line.to_lowercase(), &inside),
        })
    };
    for folder in path.ancestors().skip(1) {
        if may_cover(&folder.join(".gitignore"), folder) {
            return true;
        }
        if let Ok(git) = folder.join(".git").metadata() {
            let global = ignore::gitignore::gitconfig_excludes_path();
            let mut others = global.into_iter().chain([folder.join(".git/info/exclude")]);
            // A worktree's list is kept elsewhere.
            return git.is_file() || others.any(|file| may_cover(&file, folder));
        }
    }
    false
}

/// The way from `folder` down to `path`, written with `/`.
fn below(folder: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(folder).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}
