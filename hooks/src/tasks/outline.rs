//! As much of each open task as it takes to choose among them.

use super::index::Index;
use super::record::Stage;
use super::standing::Standing;
use super::store::Age;
use super::{Store, Unreadable};
use crate::call::Call;
use std::time::Duration;

pub struct Outline {
    pub id: String,
    pub standing: Standing,
    /// When the record was written, if that is known already.
    written: Option<Duration>,
}

impl Outline {
    /// The open tasks, in no order, and the unreadable ones. Only a hook's `call` uses the index.
    pub fn of_all(store: &Store, call: Option<&Call>) -> (Vec<Self>, Vec<Unreadable>) {
        let (names, mut unreadable) = store.names();
        let mut index = call.and_then(|call| Index::open(call.places, store, names.len()));
        let mut open = Vec::with_capacity(names.len());
        for (id, is_plain_folder) in names {
            let mut read = || {
                let task = store.read(&id)?.map_err(|problem| unreadable.push(problem)).ok()?;
                Some(Standing::of(&task.record))
            };
            let (standing, written) = match index.as_mut().filter(|_| is_plain_folder) {
                Some(index) => index.look_up(&id, read),
                None => (read(), None),
            };
            let standing = standing.filter(|standing| standing.stage() != Stage::Finished);
            open.extend(standing.map(|standing| Self { id, standing, written }));
        }
        if let Some((call, index)) = call.zip(index) {
            call.or_logged(index.save());
        }
        unreadable.sort();
        (open, unreadable)
    }

    pub fn age(&self) -> Age<'_> {
        Age { id: &self.id, created: self.standing.created(), written: self.written }
    }
}
