//! `gauge PROGRAM ARGS…` runs it, then adds its peak memory in bytes to stderr.
//!
//! A child's peak starts at its parent's size, so the parent has to be smaller than any hook.

const RUSAGE_CHILDREN: i32 = -1;
/// `struct rusage` on 64-bit systems: two times of two words each, then `ru_maxrss`.
type Usage = [i64; 18];

unsafe extern "C" {
    fn getrusage(who: i32, usage: &mut Usage) -> i32;
}

fn main() -> std::io::Result<()> {
    let args: Vec<_> = std::env::args_os().collect();
    let status = std::process::Command::new(&args[1]).args(&args[2..]).status()?;
    let mut usage = Usage::default();
    // SAFETY: `Usage` is at least as large as what the call fills.
    assert_eq!(unsafe { getrusage(RUSAGE_CHILDREN, &mut usage) }, 0);
    eprint!("\n{}", usage[4] * if cfg!(target_os = "macos") { 1 } else { 1024 });
    std::process::exit(status.code().unwrap_or(1))
}
