//! Picks the active task: the session's own, else this branch's, else the one changed last.

use super::outline::Outline;
use super::standing::Standing;
use super::{Store, Task, Unreadable, binding};
use crate::call::Call;

/// As many as one line can name.
pub const MAX_RIVALS: usize = 3;

#[derive(Default)]
pub struct Choice {
    /// `None` also when the session's own task is unreadable: no other takes its place.
    pub task: Option<Task>,
    pub is_bound: bool,
    /// Ids of tasks that lost only by being older; one more than is named, if there are so many.
    pub rivals: Vec<String>,
    pub unreadable: Vec<Unreadable>,
}

impl Choice {
    pub fn of_call<'a>(call: &'a Call) -> Option<(Store<'a>, Self)> {
        let store = Store::of(call.project())?;
        let bound = call.or_logged(binding::bound(call.places, call.event.session_id, &store));
        let choice = Self::within(Some(call), &store, bound.as_deref());
        Some((store, choice))
    }

    pub fn of(store: &Store, bound: Option<&str>) -> Self {
        Self::within(None, store, bound)
    }

    fn within(call: Option<&Call>, store: &Store, bound: Option<&str>) -> Self {
        let own = Self { is_bound: true, ..Self::default() };
        match bound.and_then(|id| store.read(id)) {
            Some(Ok(task)) if task.is_open() => Self { task: Some(task), ..own },
            Some(Err(problem)) => Self { unreadable: vec![problem], ..own },
            _ => Self::unbound(call, store),
        }
    }

    fn unbound(call: Option<&Call>, store: &Store) -> Self {
        let (mut open, unreadable) = Outline::of_all(store, call);
        let mut choice = Self { unreadable, ..Self::default() };
        let branch = (open.len() > 1).then(|| store.project.branch()).flatten();
        let is_here = branch.as_deref().map(Standing::is_on);
        let rank = |Outline { standing, .. }: &Outline| {
            (!is_here.as_ref().is_some_and(|is_here| is_here(standing)), standing.stage())
        };
        let is_archived = store.is_archived();
        while choice.task.is_none()
            && let Some(best) = open.iter().map(rank).min()
        {
            let tied: Vec<_> = open.extract_if(.., |task| rank(task) == best).collect();
            let newest_first = store.newest_first(&tied, Outline::age);
            let read = newest_first.into_iter().filter_map(|task| store.read(&task.id)?.ok());
            let mut live = read.filter(|task| !is_archived(task));
            choice.task = live.next();
            choice.rivals = live.take(MAX_RIVALS + 1).map(|task| task.id).collect();
        }
        choice
    }
}
