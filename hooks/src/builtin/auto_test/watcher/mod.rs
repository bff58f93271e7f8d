//! In all but a small project, a worker walks the tree while the agent works, and watches each
//! folder. At the stop it names those worth a look. With no answer from it, all are looked in.

mod watches;

use super::activity;
use super::{changes, trusted_suite};
use crate::call::Call;
use crate::{files, worker};
use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use watches::Watches;

/// About 50 tracked files, whose walk still fits in the time of a hook call.
const SMALL_GIT_INDEX_BYTES: u64 = 5_000;
/// The system limits a user's watches, and their editor needs some: we take a third at most.
const MAX_WATCHERS: usize = 2;
const WATCH_SHARES: usize = 3 * MAX_WATCHERS;
/// A turn that has taken this long can wait for a walk.
const LIFETIME: Duration = Duration::from_secs(600);
/// How long a stop waits for a watcher that is still walking.
const PATIENCE: Duration = Duration::from_secs(10);
const CHECK_EVERY: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };

/// For a turn's first command.
pub fn start(call: &Call) -> Result<()> {
    let index = call.project().git_dir().and_then(|git| git.join("index").metadata().ok());
    let is_large = index.is_some_and(|index| index.len() > SMALL_GIT_INDEX_BYTES);
    // Most commands follow an edit, and then the tests will run whatever a watcher says.
    if is_large && open_question(call)?.is_some() {
        worker::start(call).context("cannot start the watcher")?;
    }
    Ok(())
}

/// A question that a watcher is answering while the hook gets on with other things.
pub struct Inquiry(UnixStream);

impl Inquiry {
    pub fn begin(call: &Call, since: SystemTime) -> Option<Self> {
        UnixStream::connect(Address::of(call, since).ok()?.path).ok().map(Self)
    }

    /// The folders in which something has happened, or may have.
    pub fn suspects(mut self) -> Option<Vec<PathBuf>> {
        self.0.set_read_timeout(Some(PATIENCE)).ok()?;
        let mut answer = Vec::new();
        self.0.read_to_end(&mut answer).ok()?;
        serde_json::from_slice(&answer).ok()
    }
}

pub fn work(call: &Call) -> Result<()> {
    let (started, root) = (Instant::now(), &call.project().root);
    let Some(since) = open_question(call)? else { return Ok(()) };
    if trusted_suite(call).is_none() || !watches::are_reliable_in(root) {
        return Ok(());
    }
    // Or the folder that the host was in could not be unmounted.
    std::env::set_current_dir("/")?;
    let Some(_slot) = take_slot(&folder(call)) else { return Ok(()) };
    let Some(mut watches) = Watches::new(WATCH_SHARES) else { return Ok(()) };
    // A watcher that is killed leaves its socket.
    let (folder, stamp) = (folder(call), call.places.state().join("watchers.pruned"));
    files::prune_daily(&folder, &stamp, files::DAY, |path| !path.is_file());
    let address = Address::of(call, since)?;
    // An interrupted turn's watcher may still be there, and not every folder can hold a socket.
    let Ok(listener) = UnixListener::bind(&address.path) else { return Ok(()) };
    watches.cover(call.env, root, since);
    let mut serve = || {
        while started.elapsed() < LIFETIME && open_question(call)? == Some(since) {
            if poll(&mut [PollFd::new(&listener, PollFlags::IN)], Some(&CHECK_EVERY))? > 0 {
                answer(listener.accept()?.0, &mut watches);
                break;
            }
        }
        Ok(())
    };
    let served = serve();
    let _ = std::fs::remove_file(&address.path);
    served
}

/// The events are read only now, so that every change before the stop is among them.
fn answer(mut asker: UnixStream, watches: &mut Watches) {
    if let Some(Ok(answer)) = watches.suspects().map(serde_json::to_vec) {
        let _ = asker.write_all(&answer);
    }
}

/// The time from which the next stop will look for a change, unless an edit spares it that.
fn open_question(call: &Call) -> Result<Option<SystemTime>> {
    let activity = activity::so_far(call)?.filter(|activity| !changes::any_edit(activity));
    Ok(activity.and_then(|activity| activity.first_command))
}

/// A lock that only so many can hold.
fn take_slot(folder: &Path) -> Option<File> {
    let open = |number| files::open_private(&folder.join(format!("slot-{number}"))).ok();
    (0..MAX_WATCHERS).filter_map(open).find(|slot| slot.try_lock().is_ok())
}

/// The folder's name holds the version of what is said over its sockets.
fn folder(call: &Call) -> PathBuf {
    call.places.state().join("watchers-v1")
}

/// A socket named for the whole question, so that no watcher can answer another.
struct Address {
    path: PathBuf,
    _folder: File,
}

impl Address {
    fn of(call: &Call, since: SystemTime) -> std::io::Result<Self> {
        let question = format!("{:?}", (call.event.session_id, &call.project().root, since));
        let name = xxhash_rust::xxh3::xxh3_128(question.as_bytes());
        // A socket's path holds 107 bytes, which a home folder can use up.
        let folder = File::open(folder(call))?;
        let path = format!("/proc/self/fd/{}/{name:032x}", folder.as_raw_fd());
        Ok(Self { path: path.into(), _folder: folder })
    }
}
