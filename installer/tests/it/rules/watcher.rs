//! In a large project `auto-test` gives the same answers with its watcher as by a walk.

use super::auto_test::Session;
use super::*;
use std::os::unix::fs::FileTypeExt;

/// Only the size of git's index makes a project count as large.
fn large() -> Session {
    let session = Session::new();
    write(session.0.project.join(".git/index"), [0; 30_000]);
    session.run("mkdir -p src/deep/er; touch src/deep/er/b.rs src/linked.rs; ln src/linked.rs ..");
    session
}

fn watchers(session: &Session) -> usize {
    let files = session.0.ccg_home().join("state/watchers-v1").read_dir();
    files.into_iter().flatten().flatten().filter(|f| f.file_type().unwrap().is_socket()).count()
}

fn await_watchers(session: &Session, count: usize) {
    eventually(|| (watchers(session) == count).then_some(()));
}

/// The call of a command, and time for the watcher to finish its walk.
fn begin(session: &Session) {
    std::thread::sleep(Duration::from_millis(50));
    assert!(session.fire("PreToolUse", bash("make")).is_silent());
    await_watchers(session, 1);
    std::thread::sleep(Duration::from_millis(50));
}

const CHANGES: [&str; 7] = [
    "echo x >> src/deep/er/b.rs",
    "cp -p .gitignore src/a.rs",
    "chmod +x src/deep/er/b.rs",
    "echo x >> ../linked.rs",
    "mkdir -p src/new/er; touch src/new/er/c.rs",
    "mv src/new/er/c.rs src/new/er/d.rs",
    "rm -r src/new/er",
];

#[test]
fn a_change_just_before_the_stop_counts() {
    let session = large();
    for command in CHANGES {
        begin(&session);
        session.run(command);
        assert_eq!(session.stop().decision(), "block", "{command}");
        await_watchers(&session, 0);
    }
    assert_eq!(session.0.log(), "");
}

#[test]
fn so_does_one_before_the_watch_is_in_place() {
    let session = large();
    begin(&session);
    // Stands for a slow start: the first watcher is lost, and another begins after the change.
    let folder = session.0.ccg_home().join("state/watchers-v1");
    std::fs::remove_dir_all(folder).unwrap();
    session.run(CHANGES[0]);
    std::thread::scope(|scope| {
        scope.spawn(|| fire(&session.0, &["auto-test", "--worker"], "PreToolUse", bash("make")));
        await_watchers(&session, 1);
        assert_eq!(session.stop().decision(), "block");
    });
}

#[test]
fn a_stop_that_comes_at_once_misses_nothing() {
    let session = large();
    for command in CHANGES {
        assert_eq!(session.shell(command).decision(), "block", "{command}");
    }
}

#[test]
fn activity_that_changes_no_source_runs_nothing() {
    let session = large();
    for command in ["true", "echo x > build/out", "touch .ccg/note", ": >> src/deep/er/b.rs"] {
        begin(&session);
        session.run(command);
        assert!(session.stop().is_silent(), "{command}");
        await_watchers(&session, 0);
    }
}

#[test]
fn one_watcher_serves_a_turn_and_leaves_once_it_is_of_no_use() {
    let session = large();
    begin(&session);
    begin(&session);
    session.fire("PreToolUse", edit("src/a.rs"));
    session.run("echo x >> src/a.rs");
    await_watchers(&session, 0);
    assert_eq!(session.stop().decision(), "block");
    assert_eq!(session.0.log(), "");
}

#[test]
fn it_leaves_at_a_stop_that_runs_nothing_and_the_next_turn_gets_another() {
    let session = large();
    begin(&session);
    session.run(CHANGES[0]);
    assert!(session.fire("Stop", json!({ "stop_hook_active": true })).is_silent());
    await_watchers(&session, 0);
    begin(&session);
    // An interrupted turn, whose watcher goes on.
    session.fire("UserPromptSubmit", prompt());
    begin(&session);
    assert_eq!(session.stop().decision(), "block");
    assert_eq!(session.0.log(), "");
}

#[test]
fn a_folder_that_stops_being_ignored_is_looked_in() {
    let session = large();
    write(session.0.project.join(".git/info/exclude"), "deep\n");
    begin(&session);
    session.run(&format!(": > .git/info/exclude; {}", CHANGES[0]));
    assert_eq!(session.stop().decision(), "block");
}

#[test]
fn a_small_project_gets_none() {
    let session = Session::new();
    assert!(session.shell("sleep 0.1; sh -c true").is_silent());
    assert!(!session.0.ccg_home().join("state/watchers-v1").exists());
}
