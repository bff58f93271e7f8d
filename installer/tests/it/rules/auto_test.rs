use super::*;
use crate::support::{assert_has, assert_lacks};

/// A trusted project whose suite fails and writes a file of its own.
pub struct Session(pub Sandbox);

impl Session {
    pub fn new() -> Self {
        Self::running("date > report.txt; echo 1 failed >&2; exit 1")
    }

    fn running(command: &str) -> Self {
        let sandbox = Sandbox::new();
        write(
            sandbox.project.join(".ccg/config.toml"),
            format!("[auto-test]\ncommand = '''{command}'''"),
        );
        write(sandbox.project.join(".gitignore"), "build\n");
        write(sandbox.project.join("build/out"), "");
        write(sandbox.project.join("src/a.rs"), "");
        allow_project(&sandbox);
        Self(sandbox)
    }

    pub fn fire(&self, event: &str, fields: Value) -> Reply {
        fire(&self.0, &["auto-test"], event, fields)
    }

    /// A prompt, perhaps a tool call with what it does, and a stop.
    fn turn(&self, call: Option<(Value, &str)>) -> Reply {
        // Longer than the lag allowed for in file times; a model takes far longer still.
        std::thread::sleep(Duration::from_millis(50));
        assert!(self.fire("UserPromptSubmit", prompt()).is_silent());
        if let Some((call, effect)) = call {
            assert!(self.fire("PreToolUse", call).is_silent());
            self.run(effect);
        }
        self.stop()
    }

    pub fn run(&self, script: &str) {
        support::run(self.0.command("sh").args(["-c", script]), "").ok();
    }

    pub fn stop(&self) -> Reply {
        self.fire("Stop", json!({ "stop_hook_active": false }))
    }

    pub fn shell(&self, command: &str) -> Reply {
        self.turn(Some((bash(command), command)))
    }

    fn edit(&self) -> Reply {
        self.turn(Some((edit("src/a.rs"), "echo b >> src/a.rs")))
    }
}

#[test]
fn a_failure_is_reported_once_and_never_loops() {
    let session = Session::new();
    let reply = session.edit();
    assert_eq!(reply.decision(), "block");
    assert_has(reply.reason(), "<ccg-test-output>\n1 failed\n");
    assert!(session.fire("Stop", json!({})).is_silent());
    session.fire("PreToolUse", edit("src/a.rs"));
    write(session.0.project.join("src/a.rs"), "still wrong");
    assert!(session.fire("Stop", json!({ "stop_hook_active": true })).is_silent());
    assert!(session.turn(None).is_silent());
    assert_eq!(session.edit().decision(), "block");
}

#[test]
fn a_prompt_between_the_edit_and_the_stop_hides_nothing() {
    let session = Session::new();
    session.fire("PreToolUse", edit("src/a.rs"));
    write(session.0.project.join("src/a.rs"), "by a background agent");
    assert_eq!(session.turn(None).decision(), "block");
    assert!(session.turn(None).is_silent());
}

#[test]
fn passing_tests_run_and_say_nothing() {
    let session = Session::running("echo $CI > ran");
    assert!(session.edit().is_silent());
    assert_eq!(support::read(session.0.project.join("ran")), "true\n");
}

#[test]
fn changes_made_through_the_shell_count() {
    let session = Session::new();
    for command in [
        "echo x >> src/a.rs",
        "ls | tee src/b.rs",
        "cp -p .gitignore src/a.rs",
        "mv src/b.rs src/c.rs",
        "rm src/c.rs",
    ] {
        assert_eq!(session.shell(command).decision(), "block", "{command}");
    }
}

#[test]
fn nothing_else_does() {
    let session = Session::new();
    assert!(session.turn(None).is_silent());
    assert_eq!(session.edit().decision(), "block");
    for command in ["sh -c true", "echo x > build/out", "touch .ccg/note .git/index"] {
        assert!(session.shell(command).is_silent(), "{command}");
    }
    let denied = (edit("src/a.rs"), "true");
    let elsewhere = (edit("../notes.md"), "touch ../notes.md");
    let while_the_user_edits = (bash("git status 2>&1 | grep 'a|b'"), "touch src/a.rs");
    for call in [denied, elsewhere, while_the_user_edits] {
        assert!(session.turn(Some(call)).is_silent());
    }
}

#[test]
fn a_long_turn_forgets_no_change() {
    let session = Session::new();
    session.fire("PreToolUse", edit("src/a.rs"));
    write(session.0.project.join("src/a.rs"), "changed");
    for _ in 0..110 {
        session.fire("PreToolUse", edit(".gitignore"));
    }
    assert_eq!(session.fire("Stop", json!({})).decision(), "block");
}

#[test]
fn the_failure_outlives_a_long_list_of_passes() {
    let session = Session::running(
        "printf '\\033[31mFAILED one\\033[0m\\n'; yes 'test a ... ok' | head -9000; exit 1",
    );
    let reply = session.edit();
    assert_has(reply.reason(), "\nFAILED one\n</ccg-test-output>");
}

#[test]
fn a_missing_runner_is_for_the_user_and_not_the_model() {
    let reply = Session::running("no-such-runner").edit();
    assert_eq!(reply.decision(), "");
    assert_has(reply.notice(), "`no-such-runner` is not installed");
}

#[test]
fn a_host_that_cannot_go_on_hears_with_the_next_prompt() {
    let (session, caveman) = (Session::new(), ["auto-test", "--host", "caveman"]);
    assert!(fire(&session.0, &caveman, "Stop", json!({ "stop_hook_active": true })).is_silent());
    assert_has(fire(&session.0, &caveman, "UserPromptSubmit", prompt()).context(), "1 failed");
}

#[test]
fn the_command_is_detected() {
    let package = r#"{"scripts": {"test": "jest"}}"#;
    let untested = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;
    for (files, command) in [
        (vec![("package.json", package)], "npm test"),
        (vec![("package.json", package), ("pnpm-lock.yaml", "")], "pnpm test"),
        (vec![("package.json", untested), ("Cargo.toml", "")], "cargo test"),
        (vec![("go.mod", "")], "go test ./..."),
        (vec![("tests/test_a.py", ""), (".venv/bin/python", "")], ".venv/bin/python -m pytest -q"),
        (vec![("Makefile", "test: all\n")], "make test"),
    ] {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, text)| write(sandbox.project.join(name), text));
        assert_has(&allow_project(&sandbox), &format!("`{command}`"));
    }
}

#[test]
fn nothing_runs_before_trust_or_after_the_script_changes() {
    let session = Session(Sandbox::new());
    let set_script = |script: &str| {
        write(
            session.0.project.join("package.json"),
            json!({ "scripts": { "test": script } }).to_string(),
        );
    };
    set_script("jest");
    write(session.0.project.join("src/a.rs"), "");
    install(&session.0, "npm", "touch ../ran; exit 1");
    install(&session.0, "git", "touch ../ran");
    assert_has(session.shell("touch a").notice(), "ccg-install trust");
    assert!(!session.0.root.join("ran").exists());
    allow_project(&session.0);
    assert_eq!(session.edit().decision(), "block");
    set_script("something else");
    assert_lacks(session.edit().decision(), "block");
}
