//! Runs other programs: input on stdin, bounded output, and a timeout that ends the whole tree.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, PipeReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Of a longer stream, the first and the last half of this are kept.
pub const MAX_OUTPUT_BYTES: usize = 4 << 20;
/// This much can be written without waiting for the reader.
const SMALLEST_PIPE_BYTES: usize = 4 << 10;
/// How long a process gets to clean up after a timeout, and a pipe to close after an exit.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    Killed,
    TimedOut,
}

pub struct Finished {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }

    /// The shell's way of saying that the program is missing or cannot be run.
    pub fn never_started(&self) -> bool {
        matches!(self.end, End::Exited(126 | 127 | 9009))
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(f, "exited with {code}"),
            Self::Killed => f.write_str("was killed"),
            Self::TimedOut => f.write_str("timed out"),
        }
    }
}

pub use system::shell;

/// Runs `command` to its end. What it leaves running in the background is not waited for.
pub fn run(mut command: Command, input: &[u8], timeout: Duration) -> io::Result<Finished> {
    let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
    command.stdout(stdout_end).stderr(stderr_end);
    supervise(command, input, timeout, stdout, Some(stderr))
}

/// Like [`run`], with both streams in `stdout`, in the order that they were written.
pub fn run_merged(mut command: Command, input: &[u8], timeout: Duration) -> io::Result<Finished> {
    let (both, end) = io::pipe()?;
    command.stdout(end.try_clone()?).stderr(end);
    supervise(command, input, timeout, both, None)
}

/// Starts `command`, which must read its input at once, and leaves it running. It holds none of
/// our pipes, so whoever reads those does not wait for it.
pub fn detach(mut command: Command, input: &[u8]) -> io::Result<()> {
    system::detach(&mut command);
    let child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    child.stdin.map_or(Ok(()), |mut stdin| stdin.write_all(input))
}

fn supervise(
    mut command: Command,
    input: &[u8],
    timeout: Duration,
    stdout: PipeReader,
    stderr: Option<PipeReader>,
) -> io::Result<Finished> {
    let started = Instant::now();
    system::isolate(&mut command);
    let mut child = command.stdin(Stdio::piped()).spawn()?;
    // It holds the pipes' other ends, which would never close.
    drop(command);
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        if input.len() <= SMALLEST_PIPE_BYTES {
            // A program need not read its input.
            let _ = stdin.write_all(input);
        } else {
            let input = input.to_vec();
            thread::spawn(move || stdin.write_all(&input));
        }
    }
    let (reading, all_read) = mpsc::channel();
    let stdout = Capture::start(stdout, reading.clone());
    let stderr = stderr.map(move |pipe| Capture::start(pipe, reading));
    let (id, (exit, exited)) = (child.id(), mpsc::channel());
    thread::spawn(move || exit.send(child.wait()));
    let end = match exited.recv_timeout(timeout) {
        Ok(status) => status?.code().map_or(End::Killed, End::Exited),
        Err(_) => {
            system::end_tree(id);
            End::TimedOut
        }
    };
    let elapsed = started.elapsed();
    let _ = all_read.recv_timeout(GRACE);
    let text = |capture: Arc<Mutex<Capture>>| {
        capture.lock().unwrap_or_else(PoisonError::into_inner).take_text()
    };
    Ok(Finished {
        end,
        stdout: text(stdout),
        stderr: stderr.map(text).unwrap_or_default(),
        elapsed,
    })
}

#[derive(Default)]
struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    has_gap: bool,
}

impl Capture {
    /// Reads `pipe` on a thread, which drops `reading` when the pipe closes.
    fn start(mut pipe: PipeReader, reading: mpsc::Sender<()>) -> Arc<Mutex<Self>> {
        let capture = Arc::new(Mutex::new(Self::default()));
        let shared = Arc::clone(&capture);
        thread::spawn(move || {
            let mut chunk = [0; 8 << 10];
            while let Ok(count @ 1..) = pipe.read(&mut chunk) {
                shared.lock().unwrap_or_else(PoisonError::into_inner).push(&chunk[..count]);
            }
            drop(reading);
        });
        capture
    }

    fn push(&mut self, bytes: &[u8]) {
        let half = MAX_OUTPUT_BYTES / 2;
        let (head, tail) = bytes.split_at(bytes.len().min(half - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(half);
        self.tail.drain(..excess);
        self.has_gap |= excess > 0;
    }

    fn take_text(&mut self) -> String {
        let Self { mut head, tail, has_gap } = std::mem::take(self);
        if has_gap {
            head.extend(b"\n[Some output was left out.]\n");
        }
        head.extend(tail);
        crate::text::decode(&head).into_owned()
    }
}

#[cfg(unix)]
mod system {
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
}

#[cfg(windows)]
mod system {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::Command;
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    /// `script` in the system's shell.
    pub fn shell(script: &str) -> Command {
        let mut command = Command::new("cmd.exe");
        command.args(["/d", "/s", "/c"]).raw_arg(format!("\"{script}\""));
        command
    }

    /// A child inherits every handle that allows it, and the host's pipes do.
    pub fn isolate(_: &mut Command) {
        for handle in [std::io::stdout().as_raw_handle(), std::io::stderr().as_raw_handle()] {
            #[expect(unsafe_code, reason = "std has no way to stop a handle being inherited")]
            // SAFETY: the call takes no pointer, and only fails if the handle is not open.
            unsafe {
                SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
            }
        }
    }

    pub fn detach(command: &mut Command) {
        isolate(command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW));
    }

    pub fn end_tree(id: u32) {
        let _ = Command::new("taskkill.exe").args(["/T", "/F", "/PID", &id.to_string()]).output();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    #[test]
    fn a_flood_keeps_its_start_and_end_even_when_input_is_never_read() {
        let script = "echo first; yes | head -c 6000000; echo last; echo why >&2; exit 3";
        let finished = run(shell(script), &vec![b'x'; 1 << 20], LONG).unwrap();
        assert_eq!((finished.end, &*finished.stderr), (End::Exited(3), "why\n"));
        assert!(finished.stdout.starts_with("first\n") && finished.stdout.ends_with("last\n"));
        assert!(finished.stdout.len() < MAX_OUTPUT_BYTES + 100);
    }

    #[test]
    fn merged_streams_keep_their_order() {
        let finished = run_merged(shell("cat; echo b >&2; echo c"), b"a\n", LONG).unwrap();
        assert_eq!(finished.stdout, "a\nb\nc\n");
    }
}
