//! Whether git ignores a file.

use crate::call::Call;
use crate::glob::below;
use crate::ignores::Ignores;
use crate::process;
use anyhow::{Context, Result};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// Well inside the host's timeout, after which the write would go ahead.
const GIT_TIMEOUT: Duration = Duration::from_secs(3);

/// A tracked file is not ignored, and only git knows which those are.
pub fn is_ignored(call: &Call, path: &Path) -> Result<bool> {
    let (rules, is_in_ignored_folder) = Ignores::in_folder(call.env, path.parent().unwrap_or(path));
    let is_covered = is_in_ignored_folder || rules.cover(path, false);
    // Starting git takes longer than all else, and in a large repository much longer.
    let folder = path.ancestors().skip(1).find(|path| path.is_dir());
    let Some(folder) = folder.filter(|_| is_covered && rules.has_index) else {
        return Ok(is_covered);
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
