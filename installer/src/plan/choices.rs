//! The user's `config.toml`.

use super::{Desired, Draft, Mode};
use crate::app::disk::Content;
use anyhow::Result;

/// Plans the write of the user's `config.toml`, or its removal at a purge.
pub fn save(draft: &mut Draft, desired: &Desired) -> Result<()> {
    let path = draft.app.places.config_file();
    match &desired.choices {
        Some(choices) if desired.purge && !choices.has_users_writing() && !path.is_symlink() => {
            draft.remove(&path)?
        }
        _ if desired.purge && path.exists() => {
            draft.note(format!(
                "{} is kept: it holds comments or settings that you wrote.",
                draft.show(&path)
            ));
        }
        Some(choices) => {
            if let Some(text) = choices.changed_text() {
                draft.write(&path, Content::new(text), Mode::Private)?;
            }
        }
        None => {}
    }
    Ok(())
}
