//! Telling from a file's status whether it has changed.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Windows has no change time, so there a file's status cannot vouch for its text.
pub const VOUCHES_FOR_TEXT: bool = cfg!(unix);

/// File times come from a clock that lags by up to one tick of the kernel.
const CLOCK_LAG: Duration = Duration::from_millis(20);
/// The coarsest file times in use, on FAT.
const COARSE_STEP: Duration = Duration::from_secs(2);

/// A time that any change from now on will be later than.
pub fn now() -> SystemTime {
    SystemTime::now() - CLOCK_LAG
}

/// Times count from 1970.
#[derive(Clone, Copy)]
pub struct Status {
    pub is_file: bool,
    pub written: Duration,
    /// Unlike the time of writing, `cp -p` and `tar` cannot set this one back.
    changed: Duration,
    identity: u64,
    size: u64,
}

impl Status {
    /// Of the running program, on which every index depends.
    pub fn of_program() -> Option<Self> {
        std::env::current_exe().and_then(std::fs::metadata).ok().map(Self::from)
    }

    pub fn has_changed(&self, since: SystemTime) -> bool {
        let slack = if self.changed.subsec_nanos() == 0 { COARSE_STEP } else { Duration::ZERO };
        self.changed.saturating_add(slack) > since_1970(since)
    }

    /// Differs after any later change, provided that the file has not changed since [`now`].
    pub fn stamp(&self, seed: u64) -> u64 {
        let parts = [self.identity, self.size, self.changed.as_nanos() as u64];
        xxhash_rust::xxh3::xxh3_64_with_seed(parts.map(u64::to_le_bytes).as_flattened(), seed)
    }
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

impl From<Metadata> for Status {
    fn from(file: Metadata) -> Self {
        let written = file.modified().map(since_1970).unwrap_or_default();
        #[cfg(unix)]
        let (changed, identity) = {
            use std::os::unix::fs::MetadataExt;
            (time(file.ctime(), file.ctime_nsec()), file.ino())
        };
        #[cfg(windows)]
        let (changed, identity) = (file.created().map_or(written, since_1970).max(written), 0);
        Self { is_file: file.is_file(), written, changed, identity, size: file.len() }
    }
}

#[cfg(unix)]
fn time(seconds: impl TryInto<u64>, nanos: impl TryInto<u32>) -> Duration {
    Duration::new(seconds.try_into().unwrap_or(0), nanos.try_into().unwrap_or(0))
}

#[derive(Clone, Copy)]
pub enum Link {
    Followed,
    Itself,
}

/// A folder in which many files are looked up. Unix holds it open, which halves their cost.
pub struct Folder(#[cfg(unix)] std::fs::File, #[cfg(windows)] std::path::PathBuf);

#[cfg(unix)]
impl Folder {
    pub fn open(path: &Path) -> Option<Self> {
        crate::files::open(path).ok().map(Self)
    }

    pub fn status(&self, path: impl AsRef<Path>, link: Link) -> Option<Status> {
        use rustix::fs::{AtFlags, FileType, statat};
        let flags = match link {
            Link::Followed => AtFlags::empty(),
            Link::Itself => AtFlags::SYMLINK_NOFOLLOW,
        };
        let stat = statat(&self.0, path.as_ref(), flags).ok()?;
        Some(Status {
            is_file: FileType::from_raw_mode(stat.st_mode).is_file(),
            written: time(stat.st_mtime, stat.st_mtime_nsec),
            changed: time(stat.st_ctime, stat.st_ctime_nsec),
            identity: stat.st_ino,
            size: stat.st_size.cast_unsigned(),
        })
    }
}

#[cfg(windows)]
impl Folder {
    pub fn open(path: &Path) -> Option<Self> {
        Some(Self(path.to_owned()))
    }

    pub fn status(&self, path: impl AsRef<Path>, link: Link) -> Option<Status> {
        let file = match link {
            Link::Followed => self.0.join(path).metadata(),
            Link::Itself => self.0.join(path).symlink_metadata(),
        };
        file.ok().map(Status::from)
    }
}
