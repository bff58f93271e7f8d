//! Looks at many task folders quickly: no path is resolved, and no link followed.

use super::record::Record;
use super::{RECORD, plan};
use serde::Deserialize;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

pub const USUAL_RECORD_BYTES: usize = 8 << 10;

/// `.ccg/tasks`, held open where the system can look up names from there.
pub struct Folder(#[cfg(unix)] File, #[cfg(not(unix))] std::path::PathBuf);

impl Folder {
    /// Reads over `record`, so that its room is used again. `None` for anything unusual, which
    /// [`super::Store::read`] then explains.
    pub fn read(&self, id: &str, record: &mut Record, buffer: &mut [u8]) -> Option<()> {
        let length = self.file(&[id, RECORD].join("/"))?.read(buffer).ok()?;
        let whole = (length < buffer.len()).then(|| &buffer[..length])?;
        let mut json = serde_json::Deserializer::from_str(str::from_utf8(whole).ok()?);
        Record::deserialize_in_place(&mut json, record).and_then(|()| json.end()).ok()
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
