//! Our entry for Claude Code's status line. It never takes the place of another.

use super::DEFAULT_HOST;
use crate::app::App;
use crate::app::disk::Disk;
use crate::settings::{Document, Step};
use anyhow::Result;
use serde_json::json;

const KEY: &str = "statusLine";

/// Whether the user's settings have no status line.
pub fn is_free(app: &App, disk: &Disk) -> bool {
    let bytes = disk.bytes(&(DEFAULT_HOST.user_file)(app)).ok().flatten().unwrap_or_default();
    DEFAULT_HOST.read(&bytes).is_ok_and(|settings| settings.value().get(KEY).is_none())
}

/// Makes the status line run `installer`, if there is none. Returns false if it is somebody else's.
pub fn add(settings: &mut Document, installer: &str) -> Result<bool> {
    let command = json!(format!("{installer} statusline"));
    if settings.value().get(KEY).is_none() {
        settings.append(&[], Some(KEY), &json!({ "type": "command", "command": command }))?;
    } else if is_ours(settings) && settings.value()[KEY]["command"] != command {
        // The installer has moved, as to a package manager's folder.
        settings.set(&[Step::Key(KEY)], "command", &command)?;
    }
    Ok(is_ours(settings))
}

/// Takes the status line out, if it is ours.
pub fn remove(settings: &mut Document) -> Result<()> {
    if is_ours(settings) { settings.remove(&[Step::Key(KEY)]) } else { Ok(()) }
}

fn is_ours(settings: &Document) -> bool {
    let words = settings.value()[KEY]["command"].as_str().and_then(shlex::split);
    let Some([program, verb]) = words.as_deref() else { return false };
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default();
    name.trim_end_matches(".exe") == "ccg-install" && verb == "statusline"
}
