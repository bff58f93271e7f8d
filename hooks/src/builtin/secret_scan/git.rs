//! Whether git ignores a file.

use crate::call::Call;
use crate::glob::{self, below};
use crate::{files, process};
use anyhow::{Context, Result};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// Well inside the host's timeout, after which the write would go ahead.
const GIT_TIMEOUT: Duration = Duration::from_secs(3);

/// Git says no for a tracked file.
pub fn is_ignored(call: &Call, path: &Path) -> Result<bool> {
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
            Some('/') => glob::covers_from_top(&line[1..].to_lowercase(), &inside),
            _ => glob::covers(&line.to_lowercase(), &inside),
        })
    };
    for folder in path.ancestors().skip(1) {
        if may_cover(&folder.join(".gitignore"), folder) {
            return true;
        }
        if let Ok(git) = folder.join(".git").metadata() {
            let global = ignore::gitignore::gitconfig_excludes_path();
            let mut others = global.into_iter().chain([folder.join(".git/info/exclude")]);
            let names_a_list = || {
                let config = files::read(&folder.join(".git/config"), MAX_IGNORE_BYTES);
                config
                    .ok()
                    .flatten()
                    .is_some_and(|text| text.to_lowercase().contains("excludesfile"))
            };
            // A worktree's list is kept elsewhere.
            return git.is_file() || names_a_list() || others.any(|file| may_cover(&file, folder));
        }
    }
    false
}
