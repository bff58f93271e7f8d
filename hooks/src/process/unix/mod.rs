//! Starting and ending processes on Unix.

mod running;

pub use running::Running;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::os::unix::process::CommandExt;
use std::process::Command;

/// `script` in the system's shell.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script);
    command
}

pub fn isolate(command: &mut Command) {
    command.process_group(0);
}

pub use isolate as detach;

/// Tells a child what we were told: unlike Ctrl-C, `kill` reaches one process only.
pub fn pass_on_stop(id: u32) {
    let _ = Pid::from_raw(id.cast_signed()).map(|child| kill_process(child, Signal::TERM));
}

/// The group holds orphans; the descendants are those that made a group of their own.
pub fn end_tree(id: u32) {
    let (mut tree, mut others) = (vec![id.cast_signed()], parents());
    let mut next = 0;
    while let Some(&parent) = tree.get(next) {
        tree.extend(others.extract_if(.., |(_, of)| *of == parent).map(|(child, _)| child));
        next += 1;
    }
    let signal_all = |signal| {
        for process in tree.iter().copied().filter_map(Pid::from_raw) {
            let _ = kill_process_group(process, signal);
            let _ = kill_process(process, signal);
        }
    };
    signal_all(Signal::TERM);
    std::thread::sleep(super::GRACE);
    signal_all(Signal::KILL);
}

/// Every process, with its parent.
#[cfg(target_os = "linux")]
fn parents() -> Vec<(i32, i32)> {
    let read = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        Some((id, stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
fn parents() -> Vec<(i32, i32)> {
    let listing = Command::new("/bin/ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let read = |line: &str| {
        let (id, parent) = line.trim().split_once(' ')?;
        Some((id.parse().ok()?, parent.trim().parse().ok()?))
    };
    String::from_utf8_lossy(&listing).lines().filter_map(read).collect()
}
