//! A host that closes its end too early, or never.

use super::*;
use std::io::Write;

/// Runs a hook at a prompt, for a host that has stopped reading.
#[cfg(unix)]
fn unheard(sandbox: &Sandbox, name: &str) {
    let payload = sandbox.payload("UserPromptSubmit", about_fish());
    // Another test's fork can hold a copy of a pipe's end, but cannot undo a shutdown.
    let (stdout, _host) = std::os::unix::net::UnixStream::pair().unwrap();
    stdout.shutdown(std::net::Shutdown::Write).unwrap();
    let mut command = sandbox.command(HOOK);
    command.arg(name).stdin(std::process::Stdio::piped());
    let mut child = command.stdout(std::os::fd::OwnedFd::from(stdout)).spawn().unwrap();
    child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_has(&sandbox.log(), "the host did not take the reply: Broken pipe");
}

#[test]
#[cfg(unix)]
fn a_reply_that_nobody_took_is_logged_and_sent_again() {
    let sandbox = furnished();
    unheard(&sandbox, "skill-router");
    let again = hook(&sandbox, "skill-router", "UserPromptSubmit", about_fish());
    assert_has(again.context(), "They have stripes.");
}

#[test]
#[cfg(unix)]
fn a_notice_that_nobody_took_is_shown_again() {
    let sandbox = Sandbox::new();
    write(sandbox.project.join(".ccg/rules.json"), r#"{"hooks": {"Stop": {"command": "true"}}}"#);
    unheard(&sandbox, "rules");
    let next = || sandbox.hook("rules", "UserPromptSubmit", about_fish());
    assert_has(next().notice(), "ccg-install trust");
    assert!(next().is_silent());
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
