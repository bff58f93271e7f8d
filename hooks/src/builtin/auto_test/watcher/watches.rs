//! Keeps track of the folders in which anything may have changed, with inotify.

use crate::env::Env;
use crate::status::Status;
use crate::{ignores, tree};
use rustix::fs::inotify::{self, CreateFlags, Reader, WatchFlags};
use rustix::io::Errno;
use std::collections::{BTreeSet, HashMap};
use std::fs::DirEntry;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Each folder reports once, so a busy one cannot fill the queue. Closing a file counts, since
/// a write through a mapping is not reported.
const ANY_CHANGE: WatchFlags = WatchFlags::ALL_EVENTS
    .difference(WatchFlags::ACCESS.union(WatchFlags::OPEN).union(WatchFlags::CLOSE_NOWRITE))
    .union(WatchFlags::ONESHOT);

/// ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. Another machine can write to a share unseen.
const LOCAL_FILE_SYSTEMS: [u32; 7] =
    [0xEF53, 0x5846_5342, 0x9123_683E, 0x2FC1_2FC1, 0xF2F5_2010, 0x0102_1994, 0x794C_7630];

pub fn are_reliable_in(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|it| LOCAL_FILE_SYSTEMS.contains(&(it.f_type as u32)))
}

pub struct Watches {
    queue: OwnedFd,
    most: usize,
    watched: HashMap<i32, PathBuf>,
    suspects: BTreeSet<PathBuf>,
    /// The ignore rules from outside the tree, which decided what is watched.
    rules: Vec<(Option<u64>, PathBuf)>,
}

impl Watches {
    /// They take at most one of so many `shares` of the user's limit.
    pub fn new(shares: usize) -> Option<Self> {
        let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?;
        Some(Self {
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
            most: limit.trim().parse::<usize>().ok()? / shares,
            watched: HashMap::new(),
            suspects: BTreeSet::new(),
            rules: Vec::new(),
        })
    }

    /// Watches each folder, and then reads its times for what changed before that.
    pub fn cover(&mut self, env: &Env, root: &Path, since: SystemTime) {
        let lists = ignores::lists_for(env, root).into_iter();
        self.rules = lists.map(|list| (stamp(&list), list)).collect();
        let is_suspect = |entry: &DirEntry| {
            entry.metadata().is_ok_and(|file| {
                // A write under a file's other name is reported to that name's folder.
                file.is_file() && file.nlink() > 1 || Status::from(file).has_changed(since)
            })
        };
        let watch = &mut |folder: &Path| {
            self.watch(folder);
            true
        };
        let found = tree::find(env, root, watch, &is_suspect);
        self.suspects.extend(found.iter().filter_map(|path| Some(path.parent()?.to_owned())));
    }

    fn watch(&mut self, folder: &Path) {
        let may_watch = self.watched.len() < self.most && are_reliable_in(folder);
        match may_watch.then(|| inotify::add_watch(&self.queue, folder, ANY_CHANGE)) {
            Some(Ok(watch)) => drop(self.watched.insert(watch, folder.to_owned())),
            _ => drop(self.suspects.insert(folder.to_owned())),
        }
    }

    /// `None` if the system has lost track, or other folders count now.
    pub fn suspects(&mut self) -> Option<&BTreeSet<PathBuf>> {
        if self.rules.iter().any(|(before, list)| stamp(list) != *before) {
            return None;
        }
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut events = Reader::new(&self.queue, &mut buffer);
        loop {
            match events.next() {
                // An overflow comes from no watch.
                Ok(event) => self.suspects.insert(self.watched.get(&event.wd())?.clone()),
                Err(Errno::AGAIN) => return Some(&self.suspects),
                Err(_) => return None,
            };
        }
    }
}

fn stamp(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| Status::from(file).stamp(0))
}
