use super::*;

fn edit(sandbox: &Sandbox, path: &str) -> Reply {
    let input = json!({ "file_path": sandbox.project.join(path), "content": "x" });
    sandbox.hook("hard-stop", "PreToolUse", json!({ "tool_name": "Write", "tool_input": input }))
}

#[test]
fn an_edit_outside_ccg_asks_until_the_user_approves() {
    let (sandbox, _) = with_fixture("at-hard-stop");
    for path in ["src/a.rs", ".ccg/../a.rs", ".ccgx/a", "src/.ccg/a", "../beyond"] {
        let reply = edit(&sandbox, path);
        assert_eq!(reply.decision(), "ask", "{path}");
        assert_has(reply.reason(), "\"Split the orders service\" waits for the user's approval");
    }
    assert!(edit(&sandbox, ".ccg/tasks/at-hard-stop/new/plan.md").is_silent());
    task(&sandbox, &["approve"]).ok();
    assert!(edit(&sandbox, "src/a.rs").is_silent());
}

#[test]
fn only_the_sessions_own_gate_counts_and_breaking_it_does_not_open_it() {
    let (sandbox, _) = with_fixture("at-hard-stop");
    task_in(&sandbox, "s1", &["new", "mine"]).ok();
    assert!(edit(&sandbox, "a.rs").is_silent());
    write(folder(&sandbox, "mine/task.json"), "{");
    assert_has(edit(&sandbox, "a.rs").reason(), "cannot be read");
}

#[test]
fn a_host_that_cannot_ask_denies_a_patch_with_any_file_outside() {
    let (sandbox, _) = with_fixture("at-hard-stop");
    let patch =
        "*** Begin Patch\n*** Add File: .ccg/a.md\n+a\n*** Add File: b.rs\n+b\n*** End Patch";
    let fields = json!({ "tool_name": "apply_patch", "tool_input": { "command": patch } });
    let reply = hook_in(&sandbox, "codex", "hard-stop", "PreToolUse", fields);
    assert_eq!(reply.decision(), "deny");
    assert_has(reply.reason(), "b.rs");
}

#[test]
#[cfg(unix)]
fn a_link_out_of_ccg_is_no_way_round() {
    let (sandbox, _) = with_fixture("at-hard-stop");
    for (link, target) in [(".ccg/up", ".."), (".ccg/dangling", "../new.rs")] {
        std::os::unix::fs::symlink(target, sandbox.project.join(link)).unwrap();
    }
    assert_eq!(edit(&sandbox, ".ccg/up/a.rs").decision(), "ask");
    assert_eq!(edit(&sandbox, ".ccg/dangling").decision(), "ask");
}
