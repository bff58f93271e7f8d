//! What earlier releases left in the state folder.

use super::{Change, Draft, Kind};
use anyhow::Result;

/// Removes what earlier releases kept in the state folder, and this one has no use for.
pub fn remove(draft: &mut Draft) -> Result<()> {
    let state = draft.app.places.state();
    for path in ["watchers-v1", "tasks-v1"]
        .map(|name| state.join(name))
        .into_iter()
        .filter(|path| path.is_dir())
    {
        draft.plan.changes.push(Change { path, kind: Kind::Discard });
    }
    ["watchers.pruned", "tasks-v1.pruned"]
        .iter()
        .try_for_each(|name| draft.remove(&state.join(name)))
}
