//! Spares a project with many tasks the reading of every record on every prompt.
//!
//! A row is found by the status that its record has now, so no change can leave it stale.

use super::standing::Standing;
use super::{RECORD, Store};
use crate::files;
use crate::places::Places;
use crate::status::{self, Folder, Link, Status};
use anyhow::Result;
use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use xxhash_rust::xxh3::xxh3_64;

/// Fewer records are read sooner than an index is written.
const WORTHWHILE: usize = 32;
const MAX_BYTES: u64 = 32 << 20;
const KEEP_DAYS: u32 = 30;

const STAMP_BYTES: usize = 8;
/// A record's stamp, then its task's standing. The file is these in order, and nothing else.
type Row = [u8; STAMP_BYTES + Standing::BYTES];

pub struct Index {
    path: PathBuf,
    tasks: Folder,
    /// Another program may read a record differently.
    seed: u64,
    opened: SystemTime,
    stored: Vec<u8>,
    /// For each stored row, whether its record is still as it was.
    is_current: Vec<bool>,
    added: Vec<Row>,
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
        let mut stored = Vec::with_capacity(tasks * size_of::<Row>() + 1);
        let _ = files::open(&path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut stored));
        Some(Self {
            path,
            tasks: Folder::open(&store.folder)?,
            seed: Status::of_program()?.stamp(0),
            opened: status::now(),
            is_current: vec![false; stored.len() / size_of::<Row>()],
            stored,
            added: Vec::new(),
        })
    }

    /// What `read` gives for the task, and when its record was written.
    pub fn look_up(
        &mut self,
        id: &str,
        read: impl FnOnce() -> Option<Standing>,
    ) -> (Option<Standing>, Option<Duration>) {
        let record = self.tasks.status([id, RECORD].join("/"), Link::Itself);
        let Some(record) = record.filter(|file| file.is_file && !file.has_changed(self.opened))
        else {
            return (read(), None);
        };
        let stamp = record.stamp(self.seed ^ xxh3_64(id.as_bytes()));
        let standing = match self.rows().binary_search_by_key(&stamp, stamp_of) {
            Ok(at) => {
                self.is_current[at] = true;
                self.rows()[at].last_chunk().copied().map(Standing)
            }
            Err(_) => read().inspect(|standing| {
                self.added.extend(Row::try_from([&stamp.to_be_bytes()[..], &standing.0].concat()));
            }),
        };
        (standing, Some(record.written))
    }

    pub fn save(self) -> Result<()> {
        if self.added.len() < WORTHWHILE {
            return Ok(());
        }
        let kept = self.rows().iter().zip(&self.is_current).filter(|(_, is_current)| **is_current);
        let mut rows: Vec<Row> = kept.map(|(row, _)| row).chain(&self.added).copied().collect();
        rows.sort_unstable();
        files::write_private(&self.path, rows.as_flattened())?;
        self.path.parent().inspect(|folder| files::prune_own(folder, KEEP_DAYS));
        Ok(())
    }

    fn rows(&self) -> &[Row] {
        self.stored.as_chunks().0
    }
}

fn stamp_of(row: &Row) -> u64 {
    row.first_chunk().copied().map_or(0, u64::from_be_bytes)
}
