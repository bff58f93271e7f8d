use super::*;

fn seen_by(sandbox: &Sandbox, session: &str) -> String {
    breadcrumb_with(sandbox, json!({ "session_id": session }))
}

fn start(sandbox: &Sandbox, pid: u32, session: &str, source: &str) -> String {
    let payload =
        sandbox.payload("SessionStart", json!({ "session_id": session, "source": source }));
    let mut command = sandbox.command(HOOK);
    reply(command.arg("session-start").env("CLAUDE_PID", pid.to_string()), &payload)
        .context()
        .to_owned()
}

/// No process has these ids, so nothing but the order of events tells their owners apart.
const PID: u32 = 2_000_000_001;
const OTHER_PID: u32 = 2_000_000_002;

/// `mine` is bound to session `a`, in process `pid`; `newest` is what a stranger sees.
fn with_bound_task(pid: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    start(&sandbox, pid, "a", "startup");
    task_in(&sandbox, "a", &["new", "mine"]).ok();
    age(&folder(&sandbox, "mine/task.json"), 1);
    task(&sandbox, &["new", "newest"]).ok();
    sandbox
}

#[test]
fn branch_then_progress_then_recency() {
    let sandbox = Sandbox::new();
    add_task(&sandbox, "z-paused", 0, json!({ "status": "paused" }));
    assert_has(&breadcrumb(&sandbox), "Task: z-paused (paused)");
    add_task(&sandbox, "y-old", 9, json!({}));
    assert_eq!(breadcrumb(&sandbox), "<ccg-state>\nTask: y-old\n</ccg-state>");
    add_task(&sandbox, "a-new", 5, json!({}));
    assert_has(&breadcrumb(&sandbox), "Task: a-new\nAlso open: y-old.");
    write(folder(&sandbox, "y-old/plan.md"), "- [x] just ticked");
    assert_has(&breadcrumb(&sandbox), "Task: y-old\nAlso open: a-new.");
    add_task(&sandbox, "m-here", 99, json!({ "branch": "main" }));
    assert_eq!(breadcrumb(&sandbox), "<ccg-state>\nTask: m-here\n</ccg-state>");
}

#[test]
fn many_rivals_take_one_line() {
    let sandbox = Sandbox::new();
    (0..300).for_each(|n| add_task(&sandbox, &format!("t{n}"), n, json!({})));
    let block = breadcrumb(&sandbox);
    assert_has(&block, "Task: t0\nAlso open: t1, t2, t3 and more.");
    assert_eq!(block.lines().count(), 4);
}

#[test]
fn two_sessions_keep_their_own_tasks_across_clear() {
    let sandbox = with_bound_task(PID);
    start(&sandbox, OTHER_PID, "b", "startup");
    add_task(&sandbox, "theirs", 50, json!({ "status": "blocked" }));
    task_in(&sandbox, "b", &["use", "theirs"]).ok();
    assert_has(&start(&sandbox, PID, "a2", "clear"), "Task: mine");
    assert_has(&start(&sandbox, OTHER_PID, "b2", "clear"), "Task: theirs");
    assert_has(&start(&sandbox, PID, "a3", "clear"), "Task: mine");
    for (session, title) in [("a", "mine"), ("a3", "mine"), ("b2", "theirs")] {
        assert_has(&seen_by(&sandbox, session), &format!("Task: {title}"));
        assert_lacks(&seen_by(&sandbox, session), "Also open");
    }
}

#[test]
fn a_reused_process_id_passes_nothing_on() {
    for source in ["startup", "resume", "fork"] {
        let sandbox = with_bound_task(PID);
        assert_has(&start(&sandbox, PID, "stranger", source), "Task: newest");
        assert_has(&start(&sandbox, PID, "stranger2", "clear"), "Task: newest");
        assert_has(&start(&sandbox, OTHER_PID, "a", "resume"), "Task: mine");
        assert_has(&start(&sandbox, OTHER_PID, "a2", "clear"), "Task: mine");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_fork_in_the_same_process_keeps_the_task() {
    let sandbox = with_bound_task(std::process::id());
    assert_has(&start(&sandbox, std::process::id(), "branch", "fork"), "Task: mine");
}

#[test]
fn a_host_started_from_claudes_shell_does_not_take_its_place() {
    let sandbox = with_bound_task(PID);
    let payload =
        sandbox.payload("SessionStart", json!({ "session_id": "inner", "source": "startup" }));
    let mut codex = sandbox.command(HOOK);
    reply(
        codex.args(["session-start", "--host", "codex"]).env("CLAUDE_PID", PID.to_string()),
        &payload,
    );
    assert_has(&start(&sandbox, PID, "a2", "clear"), "Task: mine");
}

#[test]
fn a_broken_task_of_ones_own_is_not_replaced_by_another() {
    let sandbox = with_bound_task(PID);
    write(folder(&sandbox, "mine/task.json"), "{");
    assert_has(&seen_by(&sandbox, "a"), "Unreadable: .ccg/tasks/mine/task.json");
    assert_lacks(&seen_by(&sandbox, "a"), "newest");
    add_task(&sandbox, "mine", 0, json!({ "status": "done" }));
    assert_has(&seen_by(&sandbox, "a"), "Task: newest");
}

#[test]
fn a_binding_holds_only_in_its_project() {
    let mut sandbox = with_bound_task(PID);
    sandbox.project = sandbox.root.join("other");
    add_task(&sandbox, "mine", 5, json!({}));
    add_task(&sandbox, "local", 0, json!({}));
    assert_has(&seen_by(&sandbox, "a"), "Task: local");
}

#[test]
fn a_subfolder_and_a_worktree_find_their_own_task() {
    let mut sandbox = Sandbox::new();
    add_task(&sandbox, "on-main", 0, json!({ "branch": "main" }));
    add_task(&sandbox, "on-topic", 9, json!({ "branch": "topic" }));
    write(sandbox.project.join(".ccg/spec/api.md"), "Use nouns.");
    let subfolder = sandbox.project.join("src/deep");
    std::fs::create_dir_all(subfolder.join(".ccg")).unwrap();
    assert_has(&breadcrumb_with(&sandbox, json!({ "cwd": subfolder })), "Task: on-main");

    let (tree, git) = (sandbox.root.join("tree"), sandbox.project.join(".git/worktrees/tree"));
    write(tree.join(".git"), format!("gitdir: {}\n", git.display()));
    write(git.join("gitdir"), tree.join(".git").display().to_string());
    write(git.join("HEAD"), "ref: refs/heads/topic\n");
    let main = std::mem::replace(&mut sandbox.project, tree);
    assert_has(&breadcrumb(&sandbox), "Task: on-topic");
    task(&sandbox, &["set", "--context", ".ccg/spec/api.md"]).ok();
    assert_eq!(
        read(main.join(".ccg/tasks/on-topic/context.jsonl")),
        "{\"file\":\".ccg/spec/api.md\"}\n"
    );
    assert_has(&agent_prompt(&sandbox, ""), "Use nouns.");
    assert!(!sandbox.project.join(".ccg").exists());
}
