//! The program that hosts run.
#![cfg_attr(all(target_os = "linux", target_env = "gnu"), no_main)]

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() {
    ccg_hooks::entry::main();
}

/// Before Rust's own `main`, glibc reads `/proc/self/maps` so that a stack overflow can be named.
/// That is 5% of a hook call. Of the rest of that start, a hook needs only what is done here.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "an entry point cannot be written without it")]
#[unsafe(no_mangle)]
extern "C" fn main() -> libc::c_int {
    // SAFETY: neither call takes a pointer, and no handler is set.
    let has_stdout = unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::fcntl(libc::STDOUT_FILENO, libc::F_GETFD) >= 0
    };
    // Without it, the reply would go into the first file that is opened.
    if has_stdout {
        ccg_hooks::entry::main();
    }
    // SAFETY: the reply is flushed, and nothing else waits for the exit.
    unsafe { libc::_exit(0) }
}
