//! Feeds and reads a child from one thread: starting others would cost as much as the child.

use crate::process::capture::Capture;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, ioctl_fionbio};
use std::io::{self, PipeReader};
use std::process::{Child, ChildStdin, ExitStatus};
use std::time::{Duration, Instant};

const CHUNK_BYTES: usize = 64 << 10;
/// An exit shows as closed pipes, unless the child has passed them on or closed them early.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
const SHORTEST_PAUSE: Duration = Duration::from_micros(10);

pub struct Running<'a> {
    child: Child,
    stdin: Option<ChildStdin>,
    unsent: &'a [u8],
    /// Each pipe, until it closes.
    outputs: Vec<(Option<PipeReader>, Capture)>,
}

impl<'a> Running<'a> {
    pub fn new(mut child: Child, input: &'a [u8], pipes: Vec<PipeReader>) -> io::Result<Self> {
        let stdin = child.stdin.take().filter(|_| !input.is_empty());
        stdin.iter().try_for_each(|stdin| ioctl_fionbio(stdin, true))?;
        let outputs = pipes.into_iter().map(|pipe| (Some(pipe), Capture::default())).collect();
        Ok(Self { child, stdin, unsent: input, outputs })
    }

    /// `None` if the child is still running after `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        let (started, mut pause) = (Instant::now(), SHORTEST_PAUSE);
        while let Some(left) = timeout.checked_sub(started.elapsed()) {
            if self.has_open_output() {
                self.exchange(left.min(LONGEST_PAUSE))?;
            } else {
                self.exchange(left.min(pause))?;
                pause = LONGEST_PAUSE.min(pause * 2);
            }
            if let Some(status) = self.child.try_wait()? {
                return Ok(Some(status));
            }
        }
        Ok(None)
    }

    /// All that came through each pipe before it closed, or `grace` ran out.
    pub fn output(mut self, grace: Duration) -> io::Result<Vec<Capture>> {
        let started = Instant::now();
        while self.has_open_output()
            && let Some(left) = grace.checked_sub(started.elapsed())
        {
            self.exchange(left)?;
        }
        Ok(self.outputs.into_iter().map(|(_, capture)| capture).collect())
    }

    fn has_open_output(&self) -> bool {
        self.outputs.iter().any(|(pipe, _)| pipe.is_some())
    }

    /// Writes what fits, then reads what arrives within `wait`.
    fn exchange(&mut self, wait: Duration) -> io::Result<()> {
        self.send();
        let open = self.outputs.iter().filter_map(|(pipe, _)| pipe.as_ref());
        let mut polled: Vec<_> = open.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        polled.extend(self.stdin.iter().map(|stdin| PollFd::new(stdin, PollFlags::OUT)));
        match poll(&mut polled, wait.try_into().ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let ready: Vec<_> = polled.iter().map(|pipe| !pipe.revents().is_empty()).collect();
        let open = self.outputs.iter_mut().filter(|(pipe, _)| pipe.is_some());
        for ((pipe, capture), _) in open.zip(ready).filter(|&(_, is_ready)| is_ready) {
            let mut chunk = Vec::with_capacity(CHUNK_BYTES);
            if let Some(pipe) = pipe {
                rustix::io::read(pipe, rustix::buffer::spare_capacity(&mut chunk))?;
            }
            capture.push(&chunk);
            pipe.take_if(|_| chunk.is_empty());
        }
        Ok(())
    }

    fn send(&mut self) {
        let Some(stdin) = &self.stdin else { return };
        self.unsent = match rustix::io::write(stdin, self.unsent) {
            Ok(count) => &self.unsent[count..],
            Err(Errno::AGAIN) => self.unsent,
            // A program need not read its input.
            Err(_) => &[],
        };
        self.stdin.take_if(|_| self.unsent.is_empty());
    }
}
