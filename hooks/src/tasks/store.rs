//! Reads the task folders.

use super::plan;
use super::record::{Record, Stage};
use crate::files;
use crate::project::Project;
use crate::status::{Folder, Link};
use anyhow::Result;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub const RECORD: &str = "task.json";
pub const ARCHIVE: &str = "archive";
pub const MAX_RECORD_BYTES: usize = 256 << 10;

pub struct Store<'a> {
    pub project: &'a Project,
    /// `.ccg/tasks`, which need not exist.
    pub folder: PathBuf,
}

pub struct Task {
    /// The name of the task's folder.
    pub id: String,
    pub record: Record,
}

/// What puts tasks in order of time.
pub struct Age<'a> {
    pub(super) id: &'a str,
    pub(super) created: &'a [u8],
    /// When the record was written, if that is known already.
    pub(super) written: Option<Duration>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Unreadable {
    pub path: PathBuf,
    pub cause: String,
}

/// The tasks that hooks cannot read, for `doctor`.
pub fn unreadable(project: &Project) -> Vec<Unreadable> {
    Store::of(project).map(|store| store.scan().1).unwrap_or_default()
}

impl Task {
    pub fn title(&self) -> &str {
        [&self.record.title, &self.record.id]
            .into_iter()
            .find(|t| !t.is_empty())
            .unwrap_or(&self.id)
    }

    pub fn is_open(&self) -> bool {
        self.record.stage() != Stage::Finished
    }

    pub fn age(&self) -> Age<'_> {
        Age { id: &self.id, created: self.record.created_at.as_bytes(), written: None }
    }
}

impl Age<'_> {
    fn changed(&self, tasks: &Folder) -> Option<Duration> {
        let written = |name| Some(tasks.status([self.id, name].join("/"), Link::Itself)?.written);
        self.written.or_else(|| written(RECORD)).max(written(plan::FILE))
    }
}

impl<'a> Store<'a> {
    pub fn of(project: &'a Project) -> Option<Self> {
        Some(Self { project, folder: project.ccg.as_ref()?.join("tasks") })
    }

    pub fn file(&self, id: &str, name: &str) -> PathBuf {
        self.folder.join(id).join(name)
    }

    /// Like [`Self::file`], for one that a model may have named `PLAN.md` or `Plan.md`.
    pub fn document(&self, id: &str, name: &str) -> PathBuf {
        let usual = self.file(id, name);
        let in_other_case = || {
            let mut entries = usual.parent()?.read_dir().ok()?.flatten();
            entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))
        };
        (!usual.exists()).then(in_other_case).flatten().map_or(usual, |entry| entry.path())
    }

    /// `None` where there is no such task; an id that is a path names none.
    pub fn read(&self, id: &str) -> Option<Result<Task, Unreadable>> {
        let path = is_id(id).then(|| self.file(id, RECORD))?;
        Some(match self.record_at(&path).transpose()? {
            Ok(record) => Ok(Task { id: id.to_owned(), record }),
            Err(error) => Err(Unreadable { path, cause: format!("{error:#}") }),
        })
    }

    /// The tasks outside the archive, in no order, and the unreadable ones.
    pub fn scan(&self) -> (Vec<Task>, Vec<Unreadable>) {
        let (names, mut unreadable) = self.names();
        let reads = names.iter().filter_map(|(id, _)| self.read(id));
        let tasks = reads.filter_map(|read| read.map_err(|p| unreadable.push(p)).ok()).collect();
        unreadable.sort();
        (tasks, unreadable)
    }

    /// The [`Self::entries`] of the tasks folder, or why there are none.
    pub(super) fn names(&self) -> (Vec<(String, bool)>, Vec<Unreadable>) {
        let problem = |error| Unreadable { path: self.folder.clone(), cause: format!("{error:#}") };
        match self.entries(&self.folder) {
            Ok(names) => (names, Vec::new()),
            Err(error) => (Vec::new(), vec![problem(error)]),
        }
    }

    /// When the task's record or plan was last written.
    pub fn changed(&self, task: &Task) -> Option<SystemTime> {
        SystemTime::UNIX_EPOCH.checked_add(task.age().changed(&Folder::open(&self.folder)?)?)
    }

    pub fn newest_first<'t, T>(&self, tasks: &'t [T], age: fn(&T) -> Age<'_>) -> Vec<&'t T> {
        let folder = (tasks.len() > 1).then(|| Folder::open(&self.folder)).flatten();
        let mut sorted: Vec<_> = tasks.iter().collect();
        sorted.sort_by_cached_key(|&task| {
            let age = age(task);
            let changed = folder.as_ref().and_then(|folder| age.changed(folder));
            // A checkout gives many files one time.
            Reverse((changed, age.created, age.id))
        });
        sorted
    }

    /// Tells a task that the archive holds too: a merge can bring back a folder that was moved.
    pub fn is_archived(&self) -> impl Fn(&Task) -> bool {
        let archive = self.folder.join(ARCHIVE);
        let months = self.entries(&archive).unwrap_or_default();
        move |Task { id, record }| {
            let is_copy = |(month, _): &(String, bool)| {
                let copy = self.record_at(&archive.join(month).join(id).join(RECORD));
                matches!(copy, Ok(Some(copy)) if copy.created_at == record.created_at)
            };
            !record.created_at.is_empty() && months.iter().any(is_copy)
        }
    }

    /// The Markdown files in and below `folder`, by name. Links to folders are not followed.
    pub fn markdown_in(&self, folder: &Path) -> Vec<PathBuf> {
        const MAX_FOLDERS: usize = 200;
        let (mut found, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        for _ in 0..MAX_FOLDERS {
            let Some(folder) = folders.pop() else { break };
            for (name, is_folder) in self.entries(&folder).unwrap_or_default() {
                let path = folder.join(name);
                if is_folder {
                    folders.push(path);
                } else if files::is_markdown(&path) {
                    found.push(path);
                }
            }
        }
        found.sort();
        found
    }

    fn record_at(&self, path: &Path) -> Result<Option<Record>> {
        let file = self.project.read_start(path, MAX_RECORD_BYTES)?;
        file.map(|file| Record::parse(&file.require_whole(MAX_RECORD_BYTES)?)).transpose()
    }

    /// Each name in a folder of the project, and whether it is a folder rather than a link to one.
    fn entries(&self, folder: &Path) -> Result<Vec<(String, bool)>> {
        let Some(real) = self.project.resolve(folder)? else { return Ok(Vec::new()) };
        let describe = |entry: std::fs::DirEntry| {
            Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?.is_dir()))
        };
        let listing = files::if_exists(real.read_dir())?;
        Ok(listing.into_iter().flatten().flatten().filter_map(describe).collect())
    }
}

fn is_id(id: &str) -> bool {
    let is_path = id.contains(['/', '\\']) || cfg!(windows) && id.contains(':');
    !(id.is_empty() || is_path || id.starts_with('.') || id.eq_ignore_ascii_case(ARCHIVE))
}
