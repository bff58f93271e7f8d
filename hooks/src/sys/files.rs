//! File access with limits: nothing here blocks on a FIFO or reads without bound.

use anyhow::{Context, Result, ensure};
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The start of a text file.
pub struct Excerpt {
    pub text: String,
    /// False when the file goes on past the limit.
    pub whole: bool,
    /// False when some bytes could not be decoded, and stand as U+FFFD.
    is_intact: bool,
}

impl Excerpt {
    /// Reads the first `limit` bytes of a regular file.
    pub fn new(file: File, limit: usize) -> Result<Self> {
        let metadata = file.metadata()?;
        ensure!(metadata.is_file(), "it is not a regular file");
        let length = metadata.len().min(limit as u64);
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(length).read_to_end(&mut bytes)?;
        let whole = length == metadata.len();
        let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
        // The limit can fall inside a character.
        let is_only_cut = || !whole && !text.trim_end_matches('\u{FFFD}').contains('\u{FFFD}');
        Ok(Self { is_intact: !has_errors || is_only_cut(), text: text.into_owned(), whole })
    }

    /// Refuses text that is garbled: neither UTF-8, nor UTF-16 with a byte-order mark.
    pub(crate) fn require_utf8(self) -> Result<Self> {
        ensure!(self.is_intact, "it is not UTF-8 text; save it as UTF-8");
        Ok(self)
    }

    /// Returns the text, unless the file goes on past the `limit` that it was read with.
    pub(crate) fn require_whole(self, limit: usize) -> Result<String> {
        ensure!(self.whole, "it is over the limit of {} KiB", limit >> 10);
        Ok(self.text)
    }
}

/// Turns "no such file" into `None`.
pub fn if_exists<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// Resolves the links in a path that exists; `None` if it does not.
pub(crate) fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    if_exists(dunce::canonicalize(path))
}

/// Opens for reading without waiting for a FIFO's writer.
pub fn open(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits().cast_signed(),
    );
    options.read(true).open(path)
}

/// Reads a whole text file of the user's own. A repository's text that is passed on goes
/// through [`crate::project::Project`].
pub fn read(path: &Path, limit: usize) -> Result<Option<String>> {
    read_checked(path, limit, Ok)
}

/// Like [`read`], but refuses a file that is not UTF-8. Use it for text that a model is shown.
pub(crate) fn read_utf8(path: &Path, limit: usize) -> Result<Option<String>> {
    read_checked(path, limit, Excerpt::require_utf8)
}

fn read_checked(
    path: &Path,
    limit: usize,
    check: fn(Excerpt) -> Result<Excerpt>,
) -> Result<Option<String>> {
    let read = || {
        let file = if_exists(open(path))?;
        file.map(|file| check(Excerpt::new(file, limit)?)?.require_whole(limit)).transpose()
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Makes a folder, and any above it, that only the user can enter.
pub fn create_private_dirs(path: &Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file that only the user can read, for reading and appending; makes it if need be.
pub fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true);
    with_parent(path, || options.open(path))
}

/// Replaces one of our state files in one step, so that a reader sees the old content or the new.
/// Only the user can read it. Other files go through [`super::replace::file`].
pub(crate) fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        let mut staged = with_parent(path, || tempfile::NamedTempFile::new_in(folder))?;
        staged.write_all(content)?;
        super::replace::rename(&staged.into_temp_path(), path, super::replace::BRIEFLY)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn with_parent<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
    if let Some(created) = if_exists(create())? {
        return Ok(created);
    }
    create_private_dirs(path.parent().unwrap_or(path))?;
    create()
}

/// Removes the files in `folder` that `is_ours` and that nothing has written for `age`. A stamp
/// file holds this to one sweep a day, since a sweep costs more than a hook's own work. One that
/// runs out of time leaves the rest to the next call.
pub(crate) fn prune_daily(
    folder: &Path,
    stamp: &Path,
    age: Duration,
    is_ours: impl Fn(&Path) -> bool,
) {
    const MAX_TIME: Duration = Duration::from_millis(50);
    const MAX_REMOVED: usize = 500;
    /// One call can make several files, and each would start a sweep.
    static IS_SPENT: AtomicBool = AtomicBool::new(false);
    let is_recent = || idle_time(stamp).is_some_and(|idle| idle < DAY);
    if IS_SPENT.load(Relaxed) || is_recent() || write_private(stamp, b"").is_err() {
        return;
    }
    let (started, mut removed) = (Instant::now(), 0);
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if idle_time(&path) > Some(age) && is_ours(&path) {
            removed += usize::from(std::fs::remove_file(path).is_ok());
        }
        if removed == MAX_REMOVED || started.elapsed() > MAX_TIME {
            IS_SPENT.store(true, Relaxed);
            // A sweep that found nothing would find nothing again.
            let _ = (removed > 0).then(|| std::fs::remove_file(stamp));
            return;
        }
    }
}

/// [`prune_daily`] for a folder that is ours alone.
pub(crate) fn prune_own(folder: &Path, keep_days: u32) {
    prune_daily(folder, &folder.with_extension("pruned"), DAY * keep_days, |_| true);
}

/// How long ago `path` was written.
pub fn idle_time(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// Twenty-four hours.
pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Whether `path` leads to a file that can be run.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
            return false;
        }
        metadata.is_file()
    })
}

/// `path` with `.` and `..` worked out by name alone.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// Resolves the links in `path`, which need not exist yet, to where a write would land.
pub fn real_path(path: &Path) -> PathBuf {
    match (dunce::canonicalize(path), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (Err(error), Some(parent), Some(name)) if error.kind() == ErrorKind::NotFound => path
            .read_link()
            .map_or_else(|_| real_path(parent).join(name), |to| real_path(&parent.join(to))),
        _ => path.to_owned(),
    }
}

/// Finds the program `name` in the first of `folders` that has it.
pub(crate) fn find_program(name: &str, folders: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    folders
        .flat_map(|dir| endings.iter().map(move |end| dir.join(format!("{name}{end}"))))
        .find(|path| is_executable(path))
}

/// Whether `path` has the extension of a Markdown file.
pub(crate) fn is_markdown(path: &Path) -> bool {
    let is_known = |ending: &std::ffi::OsStr| {
        ["md", "markdown", "mdx", "mdc"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_known)
}
