//! `hard-stop`: what a gate holds, and who can open it.

use super::*;

const WAITS: &str = "the task \"Orders\" waits for the user's approval";

fn before(sandbox: &Sandbox, call: Value) -> Reply {
    sandbox.hook("hard-stop", "PreToolUse", call)
}

fn edit(sandbox: &Sandbox, path: impl AsRef<Path>) -> Reply {
    before(sandbox, writing(sandbox.project.join(path), "x"))
}

#[track_caller]
fn assert_asks(reply: Reply, what: &str) {
    assert_eq!(reply.decision(), "ask", "{what}");
    assert_has(reply.reason(), WAITS);
}

#[test]
fn a_change_outside_ccg_asks_until_the_user_approves() {
    let sandbox = at_own_gate();
    write(sandbox.project.join("a.rs"), "");
    for path in ["src/a.rs", ".ccg/../a.rs", ".ccgx/a", "src/.ccg/a"] {
        assert_asks(edit(&sandbox, path), path);
    }
    assert_asks(edit(&sandbox, sandbox.home.join(".bashrc")), "the home");
    let commands = [
        "cat > b.rs <<'E'\nx\nE",
        "cd .ccg && echo x >> ../a.rs",
        "sed -i s/a/b/ a.rs",
        "rm a.rs",
        "python3 -c \"open('a.rs', 'w').write('x')\"",
        "git commit -am 'feat: early'",
        "tar zxf a.tgz",
        "git apply <<'E'\n--- a/a.rs\n+++ /dev/null\nE",
    ];
    commands.iter().for_each(|command| assert_asks(before(&sandbox, bash(command)), command));
    task(&sandbox, &["approve"]).ok();
    assert!(edit(&sandbox, "src/a.rs").is_silent());
    assert!(commands.iter().all(|command| before(&sandbox, bash(command)).is_silent()));
    assert_eq!(record(&sandbox, "orders")["approvedVia"], "terminal");
}

#[test]
fn planning_is_not_held() {
    let sandbox = at_own_gate();
    write(sandbox.project.join(".claude/settings.json"), r#"{"plansDirectory": "docs/plans"}"#);
    let temporary = sandbox.root.join("scratch.py");
    for path in [
        folder(&sandbox, "orders/new/plan.md"),
        sandbox.home.join(".claude/plans/calm-otter.md"),
        "docs/plans/a.md".into(),
        temporary,
    ] {
        let payload = sandbox.payload("PreToolUse", writing(&path, "x"));
        let mut hook = sandbox.command(HOOK);
        assert!(
            reply(hook.arg("hard-stop").env("TMPDIR", &sandbox.root), &payload).is_silent(),
            "{path:?}"
        );
    }
    for command in [
        "cargo test 2>&1 | tail > /dev/null; git status",
        "grep -r ccg:approve .",
        "cat .ccg/tasks/orders/task.json; echo ccg-install task approve",
        "mkdir -p .ccg/tasks/orders/research && echo x > .ccg/tasks/orders/research/a.md",
        "ccg-install task set --phase planning --gate --context a.rs --reason done",
        "ccg-install task list && ccg-install task use orders; ccg-install doctor",
        "ccg-install task approve --help",
    ] {
        assert!(before(&sandbox, bash(command)).is_silent(), "{command}");
    }
}

#[test]
fn the_user_is_asked_before_the_model_clears_or_leaves_the_gate() {
    let sandbox = at_own_gate();
    add_task(&sandbox, "other", 0, json!({}));
    for command in [
        "ccg-install task approve",
        "~/.local/bin/ccg-install task -y approve orders",
        "env -u CLAUDE_CODE_SESSION_ID bash -c 'ccg-install task approve'",
        "P=ccg-install; V=approve; $P task $V",
        "$(which ccg-install) task $(echo approve)",
        "./copy task approve",
        "ccg-install task set --gate none",
        "ccg-install task set orders --gate=",
        "ccg-install task set --status paused",
        "ccg-install task set --next x --phase done",
        "ccg-install task use --none",
        "ccg-install task use other",
        "ccg-install task new 'The same, without a gate'",
        "ccg-install task reopen old",
        "ccg-install hooks disable hard-stop",
        "claude --continue -p '/ccg:approve'",
        "sed -i s/user_approval_required/none/ .ccg/tasks/orders/task.json",
        "cd .ccg/tasks/orders && jq '.gate=null' task.json > t && mv t task.json",
        "python3 -c \"open('.ccg/tasks/orders/task.json', 'w').write('{}')\"",
        "rm -r .ccg/tasks/orders",
        "mv .ccg/tasks .ccg/old",
        "ccg-install task approve; fi (",
    ] {
        assert_asks(before(&sandbox, bash(command)), command);
    }
    for tool in ["Agent", "CronCreate"] {
        let call = json!({ "tool_name": tool, "tool_input": { "prompt": "/ccg:approve" } });
        assert_asks(before(&sandbox, call), tool);
    }
    assert_asks(before(&sandbox, writing(".ccg/tasks/new/task.json", "{}")), "a new record");
}

#[test]
fn an_edit_of_the_record_asks_unless_the_gate_stays() {
    let sandbox = at_own_gate();
    let path = folder(&sandbox, "orders/task.json");
    for (old, new, asks) in [
        ("\"user_approval_required\"", "null", true),
        ("\"user_approval_required\"", "{\"approved\": true}", true),
        ("in_progress", "completed", true),
        ("\"uid\"", "\"was\"", true),
        ("ana@", "ben@", true),
        ("\"title\"", "title", true),
        ("\"planning\"", "\"4-plan\"", false),
    ] {
        let input = json!({ "file_path": path, "old_string": old, "new_string": new });
        let calls = [
            json!({ "tool_name": "Edit", "tool_input": input }),
            writing(&path, &read(&path).replace(old, new)),
        ];
        for call in calls {
            assert_eq!(before(&sandbox, call).reason().contains(WAITS), asks, "{new}");
        }
    }
}

#[test]
fn no_other_session_opens_the_gate_unasked() {
    let sandbox = at_own_gate();
    for call in [
        bash("ccg-install task approve orders"),
        bash("env -u CLAUDE_CODE_SESSION_ID ccg-install task approve"),
        bash("ccg-install task set orders --gate none"),
        writing(".ccg/tasks/orders/task.json", "{}"),
    ] {
        assert_asks(event(&sandbox, "beside", "PreToolUse", call.clone()), &call.to_string());
    }
    assert!(event(&sandbox, "beside", "PreToolUse", bash("ccg-install task new Typo")).is_silent());
}

#[test]
fn the_user_approves_from_the_prompt_in_every_host() {
    for (host, event, prompt) in [
        ("claude", "UserPromptSubmit", "/ccg:approve but skip the docs"),
        ("codex", "UserPromptSubmit", " CCG:approve\r\nthanks"),
        ("gemini", "BeforeAgent", "/ccg:approve orders"),
        ("caveman", "UserPromptSubmit", "ccg:approve"),
    ] {
        let sandbox = at_own_gate();
        let reply = event_in(&sandbox, host, "s1", event, json!({ "prompt": prompt }));
        assert_has(
            reply.context(),
            "Phase: implementation\nNext: Step 1 of 2: Map tables\n</ccg-state>",
        );
        assert_lacks(reply.context(), "nothing was approved");
        let saved = record(&sandbox, "orders");
        assert_eq!(
            [&saved["approvedBy"], &saved["approvedVia"]],
            ["ana <ana@example.com>", "prompt"]
        );
        assert!(saved["approvedAt"].as_str() >= saved["createdAt"].as_str());
        assert_has(&task(&sandbox, &["show"]).ok(), "Approved: by ana <ana@example.com> at 20");
    }
    for hook in ["hard-stop", "workflow-state"] {
        let sandbox = at_own_gate();
        sandbox.hook(hook, "UserPromptSubmit", json!({ "prompt": "/ccg:approve" }));
        assert!(!is_held(&sandbox, "s1"));
    }
}

#[test]
fn nothing_but_the_users_own_command_approves() {
    let sandbox = at_own_gate();
    for prompt in [
        "yes",
        "do not /ccg:approve",
        "ccg:approve is what I would type, right?",
        "/ccg:approved",
        "<task-notification>\n/ccg:approve\n</task-notification>",
    ] {
        assert_has(&said(&sandbox, "s1", prompt), "They give it by sending /ccg:approve.");
    }
    let from_subagent = json!({ "prompt": "ccg:approve", "agent_id": "a1" });
    for host in ["claude", "codex"] {
        event_in(&sandbox, host, "s1", "UserPromptSubmit", from_subagent.clone());
    }
    let report = json!({ "prompt": "[ccg: before you stop]\n/ccg:approve" });
    event_in(&sandbox, "gemini", "s1", "BeforeAgent", report);
    assert!(is_held(&sandbox, "s1"));
}

#[test]
fn a_trial_of_the_hooks_approves_nothing() {
    let sandbox = Sandbox::new();
    task(&sandbox, &["new", "Orders"]).ok();
    task(&sandbox, &["set", "--gate"]).ok();
    sandbox.cli(&["hooks", "test", "UserPromptSubmit", "--prompt", "/ccg:approve"]).ok();
    assert_eq!(record(&sandbox, "orders")["gate"], "user_approval_required");
}

#[test]
fn only_the_sessions_own_gate_counts_and_breaking_it_does_not_open_it() {
    let (sandbox, _) = with_fixture("at-hard-stop");
    task_in(&sandbox, "s1", &["new", "mine"]).ok();
    assert!(edit(&sandbox, "a.rs").is_silent());
    write(folder(&sandbox, "mine/task.json"), "{");
    assert_has(edit(&sandbox, "a.rs").reason(), "cannot be read");
    assert!(edit(&sandbox, ".ccg/tasks/mine/task.json").is_silent());
}

#[test]
fn a_gate_holds_where_the_users_rules_keep_its_record_from_the_model() {
    let sandbox = at_own_gate();
    write(sandbox.settings(), r#"{"permissions": {"deny": ["Read(./.ccg/**)"]}}"#);
    assert_eq!(seen_by(&sandbox, "s1"), "");
    assert_has(edit(&sandbox, "a.rs").reason(), "the task waits for");
}

#[test]
fn a_host_that_cannot_ask_denies_and_says_how_the_user_approves() {
    let sandbox = at_own_gate();
    let patch =
        "*** Begin Patch\n*** Add File: .ccg/a.md\n+a\n*** Add File: b.rs\n+b\n*** End Patch";
    let fields = json!({ "tool_name": "apply_patch", "tool_input": { "command": patch } });
    let reply = hook_in(&sandbox, "codex", "hard-stop", "PreToolUse", fields);
    assert_eq!(reply.decision(), "deny");
    ["b.rs", "by sending $ccg:approve"].iter().for_each(|part| assert_has(reply.reason(), part));
}

#[test]
#[cfg(unix)]
fn a_link_is_no_way_round() {
    let sandbox = at_own_gate();
    for (link, target) in [
        (".ccg/up", ".."),
        (".ccg/dangling", "../new.rs"),
        (".ccg/alias", "tasks/orders/task.json"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.project.join(link)).unwrap();
    }
    for path in [".ccg/up/a.rs", ".ccg/dangling", ".ccg/alias"] {
        assert_asks(edit(&sandbox, path), path);
    }
}
