//! As much of each open task as it takes to choose among them.

use super::index::Index;
use super::record::{Record, Stage};
use super::store::Age;
use super::{Store, Unreadable};
use crate::call::Call;
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub struct Outline {
    pub id: String,
    pub standing: Standing,
    /// When the record was written, if that is known already.
    written: Option<Duration>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Standing {
    pub stage: Stage,
    pub branch: String,
    pub created_at: String,
}

impl Standing {
    /// `None` for a finished task.
    fn of(record: Record) -> Option<Self> {
        let (stage, Record { branch, created_at, .. }) = (record.stage(), record);
        (stage != Stage::Finished).then_some(Self { stage, branch, created_at })
    }
}

impl Outline {
    /// The open tasks, in no order, and the unreadable ones. Only a hook's `call` uses the index.
    pub fn of_all(store: &Store, call: Option<&Call>) -> (Vec<Self>, Vec<Unreadable>) {
        let (names, mut unreadable) = store.names();
        let mut index = call.and_then(|call| Index::open(call.places, store, names.len()));
        let mut open = Vec::new();
        for (id, is_plain_folder) in names {
            let mut read = || {
                let task = store.read(&id)?.map_err(|problem| unreadable.push(problem)).ok()?;
                Some(Standing::of(task.record))
            };
            let (standing, written) = match index.as_mut().filter(|_| is_plain_folder) {
                Some(index) => index.look_up(&id, read),
                None => (read(), None),
            };
            open.extend(standing.flatten().map(|standing| Self { id, standing, written }));
        }
        if let Some((call, index)) = call.zip(index) {
            call.or_logged(index.save());
        }
        unreadable.sort();
        (open, unreadable)
    }

    pub fn age(&self) -> Age<'_> {
        Age { id: &self.id, created_at: &self.standing.created_at, written: self.written }
    }
}
