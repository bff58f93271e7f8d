//! Writing one of our paths into a command.

use crate::places::Places;
use anyhow::{Context, Result};
use std::path::Path;

/// A path for a POSIX shell, from the home folder where it can be, so that it serves any machine.
pub fn quote(path: &Path, places: &Places, without_variables: bool) -> Result<String> {
    let literal = |text: &str| {
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let quoted = format!("'{}'", text.replace('\'', r"'\''"));
        if without_variables { quoted.replace('$', "$''") } else { quoted }
    };
    let Some(rest) = path.strip_prefix(&places.home).ok().filter(|_| cfg!(unix)) else {
        return Ok(literal(utf8(path)?));
    };
    let rest = utf8(rest)?;
    let is_plain = rest.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    Ok(match (without_variables, is_plain) {
        (false, true) => format!("\"$HOME/{rest}\""),
        (false, false) => format!("\"$HOME\"/{}", literal(rest)),
        (true, true) => format!("~/{rest}"),
        (true, false) => format!("~/{}", literal(rest)),
    })
}

pub fn utf8(path: &Path) -> Result<&str> {
    path.to_str().with_context(|| {
        format!("{} is not UTF-8, so no settings file can name it", path.display())
    })
}
