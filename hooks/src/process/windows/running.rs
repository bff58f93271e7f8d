//! Feeds and reads a child from threads, since Windows cannot poll a pipe.

use crate::process::capture::Capture;
use std::io::{self, PipeReader, Read, Write};
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

pub struct Running {
    exited: mpsc::Receiver<io::Result<ExitStatus>>,
    /// Closes when the last pipe has.
    all_read: mpsc::Receiver<()>,
    captures: Vec<Arc<Mutex<Capture>>>,
}

impl Running {
    pub fn new(mut child: Child, input: &[u8], pipes: Vec<PipeReader>) -> io::Result<Self> {
        if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
            let input = input.to_vec();
            thread::Builder::new().spawn(move || stdin.write_all(&input))?;
        }
        let ((reading, all_read), (exit, exited)) = (mpsc::channel(), mpsc::channel());
        let captures = pipes.into_iter().map(|pipe| read(pipe, reading.clone())).collect();
        thread::spawn(move || exit.send(child.wait()));
        Ok(Self { exited, all_read, captures })
    }

    /// `None` if the child is still running after `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        self.exited.recv_timeout(timeout).ok().transpose()
    }

    /// All that came through each pipe before it closed, or `grace` ran out.
    pub fn output(self, grace: Duration) -> io::Result<Vec<Capture>> {
        let _ = self.all_read.recv_timeout(grace);
        Ok(self.captures.iter().map(|capture| std::mem::take(&mut *lock(capture))).collect())
    }
}

fn read(mut pipe: PipeReader, reading: mpsc::Sender<()>) -> Arc<Mutex<Capture>> {
    let capture = Arc::default();
    let shared = Arc::clone(&capture);
    thread::spawn(move || {
        let mut chunk = [0; 8 << 10];
        while let Ok(count @ 1..) = pipe.read(&mut chunk) {
            lock(&shared).push(&chunk[..count]);
        }
        drop(reading);
    });
    capture
}

fn lock(capture: &Mutex<Capture>) -> MutexGuard<'_, Capture> {
    capture.lock().unwrap_or_else(PoisonError::into_inner)
}
