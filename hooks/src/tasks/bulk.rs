//! Looks at many task folders quickly: no path is resolved, and no link followed.

use super::record::Record;
use super::{RECORD, plan};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

const USUAL_RECORD_BYTES: usize = 8 << 10;
/// Fewer items than this are done before a thread has paid for itself.
const ITEMS_PER_THREAD: usize = 128;
const MAX_THREADS: usize = 4;

/// `.ccg/tasks`, held open where the system can look up names from there.
pub struct Folder(#[cfg(unix)] File, #[cfg(not(unix))] std::path::PathBuf);

impl Folder {
    /// `None` for anything unusual, which [`super::Store::read`] then explains.
    pub fn record(&self, id: &str) -> Option<Record> {
        let mut buffer = [0; USUAL_RECORD_BYTES];
        let length = self.file(&[id, RECORD].join("/"))?.read(&mut buffer).ok()?;
        let whole = (length < buffer.len()).then(|| &buffer[..length])?;
        serde_json::from_str(str::from_utf8(whole).ok()?).ok()
    }

    /// When the task's record or plan was last written.
    pub fn changed(&self, id: &str) -> Option<SystemTime> {
        self.written(&[id, RECORD].join("/")).max(self.written(&[id, plan::FILE].join("/")))
    }
}

#[cfg(unix)]
impl Folder {
    pub fn open(path: &Path) -> Option<Self> {
        crate::files::open(path).ok().map(Self)
    }

    fn file(&self, path: &str) -> Option<File> {
        use rustix::fs::{Mode, OFlags, openat};
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Some(openat(&self.0, path, flags, Mode::empty()).ok()?.into())
    }

    fn written(&self, path: &str) -> Option<SystemTime> {
        let stat = rustix::fs::statat(&self.0, path, rustix::fs::AtFlags::SYMLINK_NOFOLLOW).ok()?;
        let (seconds, nanos) =
            (stat.st_mtime.try_into().ok()?, stat.st_mtime_nsec.try_into().ok()?);
        SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanos))
    }
}

#[cfg(not(unix))]
impl Folder {
    pub fn open(path: &Path) -> Option<Self> {
        Some(Self(path.to_owned()))
    }

    fn file(&self, path: &str) -> Option<File> {
        let path = self.0.join(path);
        path.symlink_metadata().ok()?.is_file().then(|| File::open(path).ok())?
    }

    fn written(&self, path: &str) -> Option<SystemTime> {
        self.0.join(path).symlink_metadata().ok()?.modified().ok()
    }
}

/// `items` mapped in their order, on several threads when there are many.
pub fn map<T: Sync, R: Send>(items: &[T], each: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let all = |part: &[T]| part.iter().map(&each).collect::<Vec<_>>();
    let wanted = (items.len() / ITEMS_PER_THREAD).min(MAX_THREADS);
    if wanted < 2 {
        return all(items);
    }
    let threads = std::thread::available_parallelism().map_or(1, |cores| wanted.min(cores.get()));
    let (own, rest) = items.split_at(items.len().div_ceil(threads));
    std::thread::scope(|scope| {
        let start =
            |part| (part, std::thread::Builder::new().spawn_scoped(scope, move || all(part)));
        let others: Vec<_> = rest.chunks(own.len()).map(start).collect();
        let mut results = all(own);
        for (part, thread) in others {
            results.extend(thread.ok().and_then(|t| t.join().ok()).unwrap_or_else(|| all(part)));
        }
        results
    })
}
