//! Starting and ending processes on Windows.

mod running;

pub use running::Running;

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

/// A console's signals reach all of its processes already.
pub fn pass_on_stop(_: u32) {}

pub fn end_tree(id: u32) {
    let _ = Command::new("taskkill.exe").args(["/T", "/F", "/PID", &id.to_string()]).output();
}
