//! Telling from a file's status whether it has changed.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// File times come from a clock that lags by up to one tick of the kernel.
const CLOCK_LAG: Duration = Duration::from_millis(20);
/// The coarsest file times in use, on FAT.
const COARSE_STEP: Duration = Duration::from_secs(2);

/// A time that any change from now on will be later than.
pub fn now() -> SystemTime {
    SystemTime::now() - CLOCK_LAG
}

pub fn has_changed(metadata: &Metadata, since: SystemTime) -> bool {
    let time = change_time(metadata);
    let slack = if time.subsec_nanos() == 0 { COARSE_STEP } else { Duration::ZERO };
    UNIX_EPOCH + time + slack > since
}

/// Unlike the time of writing, `cp -p` and `tar` cannot set this one back.
#[cfg(unix)]
pub fn change_time(metadata: &Metadata) -> Duration {
    use std::os::unix::fs::MetadataExt;
    Duration::new(metadata.ctime().try_into().unwrap_or(0), metadata.ctime_nsec() as u32)
}

#[cfg(windows)]
pub fn change_time(metadata: &Metadata) -> Duration {
    let latest = metadata.modified().into_iter().chain(metadata.created()).max();
    latest.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}
