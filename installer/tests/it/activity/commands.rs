use super::*;
use std::io::{BufRead, BufReader};

#[test]
fn status_sums_up_this_projects_last_week_on_one_screen() {
    let sandbox = furnished();
    assert_has(&sandbox.cli(&["status"]).ok(), "Claude Code has not called yet");
    prompt(&sandbox);
    shell(&sandbox, &leak());
    let mut rows = rows(&sandbox);
    let tokens: u64 = rows.iter().map(|row| row["tokens"].as_u64().unwrap()).sum();
    let copy = |key: &str, value: &str| {
        let mut row = rows[1].clone();
        row[key] = value.into();
        row
    };
    let others = [copy("time", "2020-01-01T00:00:00Z"), copy("project", "/elsewhere")];
    rows.extend(others);
    let lines: String = rows.iter().map(|row| format!("{row}\n")).collect();
    write(sandbox.ccg_home().join("state/activity-v1/rows.jsonl"), lines);
    let screen = sandbox.cli(&["status"]).ok();
    for part in [
        "Print it · 1/3 steps",
        "loss-guard",
        "Claude Code last called just now",
        &format!("about {tokens} tokens"),
        "wood",
        "█",
        "1 × secret-scan denied: credential",
    ] {
        assert_has(&screen, part);
    }
    assert!(screen.lines().count() <= 24);
    assert_lacks(&screen, "auto-test");
    let json: Value = serde_json::from_str(&sandbox.cli(&["status", "--json"]).ok()).unwrap();
    assert_eq!(json["week"]["tokens_by_topic"], json!([["wood", rows[1]["tokens"]]]));
}

#[test]
fn status_says_when_the_project_waits_for_trust() {
    let sandbox = furnished();
    write(sandbox.project.join(".ccg/config.toml"), "[secret-scan]\nallow-paths = [\"keys/**\"]\n");
    assert_has(&sandbox.cli(&["status"]).ok(), "ccg-install trust");
    sandbox.cli(&["trust", "--yes"]).ok();
    assert_lacks(&sandbox.cli(&["status"]).ok(), "ccg-install trust");
}

#[test]
fn log_shows_one_session_on_request() {
    let sandbox = furnished();
    assert_has(&sandbox.cli(&["log"]).ok(), "Nothing is recorded yet");
    shell(&sandbox, &leak());
    sandbox.hook("dispatch", "UserPromptSubmit", json!({ "session_id": "s2", "prompt": PROMPT }));
    assert_has(&sandbox.cli(&["log", "--session", "zzz"]).ok(), "for that session");
    let shows = |args: &[&str]| {
        let text = sandbox.cli(&[&["log"], args].concat()).ok();
        (text.contains("denied credential"), text.contains("added wood"))
    };
    assert_eq!(shows(&[]), (true, true));
    assert_eq!(shows(&["--session", "s1"]), (true, false));
    assert_eq!(shows(&["--session"]), (false, true));
}

#[test]
fn log_follows_new_rows_and_repeats_none() {
    let sandbox = furnished();
    shell(&sandbox, &leak());
    let mut log = spawn(sandbox.command(INSTALLER).args(["log", "--follow", "--json"]));
    let mut lines = BufReader::new(log.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_has(&lines.next().unwrap(), "secret-scan");
    prompt(&sandbox);
    assert_has(&lines.next().unwrap(), "workflow-state");
    assert_has(&lines.next().unwrap(), "skill-router");
    log.kill().and_then(|()| log.wait()).unwrap();
}

#[test]
fn doctor_says_when_the_real_host_last_called_and_its_own_probes_do_not_count() {
    let sandbox = furnished();
    for _ in 0..2 {
        assert_has(&sandbox.cli(&["doctor"]).ok(), "Claude Code has never called any of our");
    }
    prompt(&sandbox);
    let report = sandbox.cli(&["doctor"]).ok();
    assert_has(&report, "last ran dispatch at UserPromptSubmit just now");
    assert_has(&report, "never called dispatch at SessionStart, dispatch at PreToolUse");
    shell(&sandbox, "ls");
    sandbox.hook("dispatch", "SessionStart", json!({ "source": "startup" }));
    assert_has(&sandbox.cli(&["doctor"]).ok(), "0 warning(s)");
}

#[test]
fn the_status_line_has_the_sessions_own_task_or_nothing() {
    let sandbox = furnished();
    let line = |input: &str| run(sandbox.command(INSTALLER).arg("statusline"), input).ok();
    let of = |session| {
        let folder = json!({ "current_dir": sandbox.project });
        line(&json!({ "session_id": session, "workspace": folder }).to_string())
    };
    prompt(&sandbox);
    assert_eq!((of("s1"), of("s2")), ("Print it · 1/3 steps\n".into(), String::new()));
    let gated = json!({ "title": "Print\u{1b}[2J\nit", "status": "in_progress", "gate": "review" });
    write(sandbox.project.join(".ccg/tasks/print/task.json"), gated.to_string());
    let shown = of("s1");
    assert!(shown.ends_with("1/3 steps · waits for approval\n") && shown.lines().count() == 1);
    assert_lacks(&shown, "\u{1b}");
    assert_eq!(line("not JSON"), shown);
}
