//! Decides which task belongs to a session, or to the user's terminal. It never guesses.

use super::holders::{self, Holders};
use super::person::Person;
use super::record::Stage;
use super::session::{Binding, Session, Tie};
use super::{Store, Task, Unreadable, or_logged};
use crate::project::Branches;
use crate::sys::env::Env;
use crate::sys::places::Places;
use anyhow::Result;
use std::cell::LazyCell;

/// A session's task, or why it has none.
#[derive(Default)]
pub struct Choice {
    pub task: Option<Task>,
    /// How the session came by its task, also when that is unreadable.
    pub tie: Option<Tie>,
    /// The task that the model last heard of, if it is over and the model has not been told.
    pub(crate) ended: Option<Ended>,
    /// The session's own record if it has a `tie` but no task, else others that were met.
    pub unreadable: Vec<Unreadable>,
}

/// A task that is no longer its session's active one.
pub(crate) struct Ended {
    pub binding: Binding,
    /// As in "the task is paused".
    pub state: &'static str,
}

impl Choice {
    /// Reads the task that is bound to the session, and changes nothing.
    pub fn bound(store: &Store, session: &Session) -> Self {
        let Some(binding) = session.binding(store) else { return Self::default() };
        let own = Self { tie: Some(binding.tie), ..Self::default() };
        let state = match (!binding.is_freed()).then(|| binding.find(store)) {
            None => "is no longer this session's",
            Some(Some(Err(problem))) => return Self { unreadable: vec![problem], ..own },
            Some(Some(Ok(task))) => match task.record.stage() {
                Stage::Active => return Self { task: Some(task), ..own },
                Stage::Paused => "is paused",
                Stage::Finished => "has ended",
            },
            Some(None) => "has ended",
        };
        let ended = (!binding.is_dismissed).then(|| Ended { binding: binding.clone(), state });
        Self { ended, ..Self::default() }
    }

    /// Like [`Self::bound`], and records that the session is active, and on which branch.
    pub(crate) fn kept(store: &Store, session: &Session) -> Self {
        let choice = Self::bound(store, session);
        if let (Some(task), Some(binding)) = (&choice.task, session.binding(store)) {
            or_logged(session.places, keep(store, session, task, binding));
        }
        choice
    }

    /// Finds the session's task. A session without one takes one up, if that is no guess.
    pub fn for_session(store: &Store, session: &Session, env: &Env) -> Self {
        let choice = Self::kept(store, session);
        let is_free = choice.tie.is_none() && choice.ended.is_none();
        if !is_free
            || !session.may_take_up()
            || session.binding(store).is_some_and(Binding::is_freed)
        {
            return choice;
        }
        let Self { task, unreadable, .. } = Self::only(store, session.places, env, Stage::Active);
        let tie = task.as_ref().and_then(|task| take_up(store, session, task));
        Self { task: task.filter(|_| tie.is_some()), tie, ended: None, unreadable }
    }

    /// Finds the user's one open task on this branch.
    pub fn for_terminal(store: &Store, places: &Places, env: &Env) -> Self {
        let active = Self::only(store, places, env, Stage::Active);
        if active.task.is_some() { active } else { Self::only(store, places, env, Stage::Paused) }
    }

    /// Whether the task's gate binds the session. It does not one that merely found the task.
    pub fn is_held(&self) -> bool {
        matches!(self.tie, Some(Tie::Chosen | Tie::Resumed))
    }

    /// Finds the only task, at `stage` or before, that is the user's or nobody's and is on this
    /// branch or none. Beside an unreadable record, only the user's own is sure enough.
    fn only(store: &Store, places: &Places, env: &Env, stage: Stage) -> Self {
        let user = LazyCell::new(|| Person::from_git(store.project, places, env));
        let checked_out = LazyCell::new(|| store.branch());
        let is_archived = LazyCell::new(|| store.is_archived());
        let (mut here, mut elsewhere, mut unreadable) = (None, Vec::new(), Vec::new());
        for task in store.tasks().filter_map(|read| read.map_err(|it| unreadable.push(it)).ok()) {
            let record = &task.record;
            if record.stage() > stage || !record.owner.is_empty() && !user.is(&record.owner) {
                continue;
            }
            let is_here = record.named_branch().is_none_or(|named| {
                let moved = holders::moved_to(places, store, &task);
                checked_out.as_deref() == Some(moved.as_deref().unwrap_or(named))
            });
            if !is_here {
                elsewhere.push(task);
            } else if !is_archived(&task) && here.replace(task).is_some() {
                return Self::default();
            }
        }
        let branches = LazyCell::new(|| Branches::load(store.project));
        let has_lost_branch =
            |task: &Task| !branches.has(&task.record.branch) && !is_archived(task);
        let task = match here {
            // Work on a branch that is gone was most likely merged into this one.
            Some(task) => {
                let date = task.record.date();
                let is_newer_without_branch =
                    |other: &Task| other.record.date() > date && has_lost_branch(other);
                (!elsewhere.iter().any(is_newer_without_branch)).then_some(task)
            }
            // A branch that a model wrote down by hand need never have existed.
            None => elsewhere.pop().filter(|task| {
                elsewhere.is_empty() && !task.record.is_ours && has_lost_branch(task)
            }),
        };
        unreadable.sort();
        Self {
            task: task.filter(|task| unreadable.is_empty() || !task.record.owner.is_empty()),
            unreadable,
            ..Self::default()
        }
    }
}

/// Whether a running session other than this one has `task`.
pub fn is_in_use(store: &Store, session: &Session, task: &Task) -> bool {
    let key = store.key(task);
    holders::is_in_use(session, &holders::read(session.places, &key), &key)
}

/// Binds `task` unless a running session has it. Without usable state it is taken unrecorded.
fn take_up(store: &Store, session: &Session, task: &Task) -> Option<Tie> {
    let tie = if task.record.owner.is_empty() { Tie::Found } else { Tie::Resumed };
    let binding = Binding::new(store, task, tie);
    let Ok(mut holders) = Holders::lock(session.places, &binding.key) else {
        return (!is_in_use(store, session, task)).then_some(tie);
    };
    if holders::is_in_use(session, holders.sessions(), &binding.key) {
        return None;
    }
    or_logged(
        session.places,
        holders.replace_with(session.id).and_then(|()| session.update(binding)),
    );
    Some(tie)
}

/// Brings a binding up to date with its task's name and its session's branch.
fn keep(store: &Store, session: &Session, task: &Task, binding: &Binding) -> Result<()> {
    let mut renewed = binding.renewed(store, task);
    if let Some(named) = task.record.named_branch()
        && let Some(branch) = store.branch()
        && branch != renewed.branch.as_deref().unwrap_or(named)
    {
        holders::note_move(session.places, store, task, &branch)?;
        renewed.branch = Some(branch);
    }
    if renewed == *binding { session.note_activity(binding) } else { session.bind(renewed) }
}
