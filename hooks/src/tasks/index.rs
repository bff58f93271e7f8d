//! Spares a project with many tasks the reading of every record on every prompt.
//!
//! A row is found by the status that its record has now, so no change can leave it stale.

use super::outline::Standing;
use super::{RECORD, Store};
use crate::files;
use crate::places::Places;
use crate::status::{self, Folder, Link, Status};
use anyhow::Result;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use xxhash_rust::xxh3::xxh3_64;

/// Fewer records are read sooner than an index is written.
const WORTHWHILE: usize = 32;
const MAX_BYTES: usize = 32 << 20;
const KEEP_DAYS: u32 = 30;

/// A record's stamp, and its task's standing unless that is finished.
type Row = (u64, Option<Standing>);

pub struct Index {
    path: PathBuf,
    tasks: Folder,
    /// Another program may read a record differently.
    seed: u64,
    opened: SystemTime,
    stored: HashMap<u64, Option<Standing>>,
    current: Vec<Row>,
    new_rows: usize,
}

impl Index {
    /// `None` where an index would not pay, or could not be relied on.
    pub fn open(places: &Places, store: &Store, tasks: usize) -> Option<Self> {
        if tasks < WORTHWHILE || !status::VOUCHES_FOR_TEXT {
            return None;
        }
        let project = xxh3_64(store.folder.as_os_str().as_encoded_bytes());
        // The folder's name holds the format's version.
        let path = places.state().join("tasks-v1").join(format!("{project:016x}"));
        let text = files::read(&path, MAX_BYTES).ok().flatten().unwrap_or_default();
        Some(Self {
            path,
            tasks: Folder::open(&store.folder)?,
            seed: Status::of_program()?.stamp(0),
            opened: status::now(),
            stored: HashMap::from_iter(serde_json::from_str::<Vec<Row>>(&text).unwrap_or_default()),
            current: Vec::with_capacity(tasks),
            new_rows: 0,
        })
    }

    /// What `read` gives for the task, and when its record was written.
    pub fn look_up(
        &mut self,
        id: &str,
        read: impl FnOnce() -> Option<Option<Standing>>,
    ) -> (Option<Option<Standing>>, Option<Duration>) {
        let record = self.tasks.status([id, RECORD].join("/"), Link::Itself);
        let Some(record) = record.filter(|file| file.is_file && !file.has_changed(self.opened))
        else {
            return (read(), None);
        };
        let stamp = record.stamp(self.seed ^ xxh3_64(id.as_bytes()));
        let standing =
            self.stored.remove(&stamp).or_else(|| read().inspect(|_| self.new_rows += 1));
        self.current.extend(standing.clone().map(|standing| (stamp, standing)));
        (standing, Some(record.written))
    }

    pub fn save(self) -> Result<()> {
        if self.new_rows < WORTHWHILE {
            return Ok(());
        }
        let rows = serde_json::to_vec(&self.current)?;
        if let Some(folder) = self.path.parent().filter(|_| rows.len() <= MAX_BYTES) {
            files::write_private(&self.path, &rows)?;
            files::prune_own(folder, KEEP_DAYS);
        }
        Ok(())
    }
}
