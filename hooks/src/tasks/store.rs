//! Reads the task folders. Every prompt may read them all, so each costs three system calls.

use super::bulk::{Folder, USUAL_RECORD_BYTES};
use super::record::{Record, Stage};
use crate::files;
use crate::project::Project;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub const RECORD: &str = "task.json";
pub const ARCHIVE: &str = "archive";
pub const MAX_RECORD_BYTES: usize = 256 << 10;

pub struct Store<'a> {
    pub project: &'a Project,
    /// `.ccg/tasks`, which need not exist.
    pub folder: PathBuf,
}

#[derive(Default)]
pub struct Task {
    /// The name of the task's folder.
    pub id: String,
    /// Boxed, since a thousand tasks are moved about to be sorted.
    pub record: Box<Record>,
}

pub struct Unreadable {
    pub path: PathBuf,
    pub cause: String,
}

/// The tasks that hooks cannot read, for `doctor`.
pub fn unreadable(project: &Project) -> Vec<Unreadable> {
    Store::of(project).map(|store| store.scan(|_| false).1).unwrap_or_default()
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
            Ok(record) => Ok(Task { id: id.to_owned(), record: Box::new(record) }),
            Err(error) => Err(Unreadable { path, cause: format!("{error:#}") }),
        })
    }

    /// The tasks outside the archive that are `wanted`, in no order, and the unreadable ones.
    pub fn scan(&self, wanted: impl Fn(&Task) -> bool) -> (Vec<Task>, Vec<Unreadable>) {
        let (mut tasks, mut unreadable) = (Vec::new(), Vec::new());
        let entries = self.entries(&self.folder).unwrap_or_else(|error| {
            unreadable.push(Unreadable { path: self.folder.clone(), cause: format!("{error:#}") });
            Vec::new()
        });
        let folder = Folder::open(&self.folder);
        let (mut task, mut buffer) = (Task::default(), [0; USUAL_RECORD_BYTES]);
        for (id, is_plain_folder) in entries {
            let direct = folder.as_ref().filter(|_| is_plain_folder && is_id(&id));
            if direct.and_then(|folder| folder.read(&id, &mut task.record, &mut buffer)).is_some() {
                task.id = id;
            } else {
                let Some(Ok(read)) =
                    self.read(&id).map(|read| read.map_err(|p| unreadable.push(p)))
                else {
                    continue;
                };
                task = read;
            }
            if wanted(&task) {
                tasks.push(std::mem::take(&mut task));
            }
        }
        unreadable.sort_by(|a, b| a.path.cmp(&b.path));
        (tasks, unreadable)
    }

    /// When the task's record or plan was last written.
    pub fn changed(&self, task: &Task) -> Option<SystemTime> {
        Folder::open(&self.folder)?.changed(&task.id)
    }

    pub fn newest_first(&self, tasks: Vec<Task>) -> Vec<Task> {
        let folder = (tasks.len() > 1).then(|| Folder::open(&self.folder)).flatten();
        let changed = |task: &Task| folder.as_ref()?.changed(&task.id);
        let mut dated: Vec<_> = tasks.into_iter().map(|task| (changed(&task), task)).collect();
        // A checkout gives many files one time.
        dated.sort_unstable_by(|(a_time, a), (b_time, b)| {
            (b_time, &b.record.created_at, &b.id).cmp(&(a_time, &a.record.created_at, &a.id))
        });
        dated.into_iter().map(|(_, task)| task).collect()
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
