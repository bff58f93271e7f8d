//! A host that closes its end too early, or never.

use super::*;
use std::io::Write;

#[test]
#[cfg(unix)]
fn a_reply_that_nobody_took_is_logged_and_sent_again() {
    let sandbox = furnished();
    let payload = sandbox.payload("UserPromptSubmit", about_fish());
    // Another test's fork can hold a copy of a pipe's end, but cannot undo a shutdown.
    let (stdout, _host) = std::os::unix::net::UnixStream::pair().unwrap();
    stdout.shutdown(std::net::Shutdown::Write).unwrap();
    let mut command = sandbox.command(HOOK);
    command.arg("skill-router").stdin(std::process::Stdio::piped());
    let mut child = command.stdout(std::os::fd::OwnedFd::from(stdout)).spawn().unwrap();
    child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_has(&sandbox.log(), "the host did not take the reply: Broken pipe");

    let again = hook(&sandbox, "skill-router", "UserPromptSubmit", about_fish());
    assert_has(again.context(), "They have stripes.");
}

#[test]
fn a_whole_payload_is_acted_on_while_stdin_stays_open() {
    let sandbox = furnished();
    let mut child = spawn(sandbox.command(HOOK).arg("workflow-state"));
    let mut stdin = child.stdin.take().unwrap();
    let payload = sandbox.payload("UserPromptSubmit", json!({ "prompt": "} \\\" {" }));
    stdin.write_all(format!("{payload}\n{{\"next\":").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), "Feed the fish");
    assert_eq!((output.status.code(), &*sandbox.log()), (Some(0), ""));
}
