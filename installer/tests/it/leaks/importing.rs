//! `hooks import` moves a handler only if it keeps its meaning.

use super::*;

#[test]
fn a_handler_whose_meaning_would_change_stays_with_the_reason() {
    let staying = [
        ("PreToolUse", json!({ "command": "Get-Item a", "shell": "powershell" }), "`shell`"),
        ("PreToolUse", json!({ "command": "slow-guard", "timeout": 120 }), "30 s"),
        ("PreToolUse", json!({ "command": "python3 ~/approve.py" }), "without a prompt"),
        ("PreToolUse", json!({ "command": "still-runs", "enabled": false }), "`enabled`"),
        ("SessionStart", json!({ "command": "greet", "once": true }), "`once`"),
        ("Stop", json!({ "command": "watch-ci", "asyncRewake": true }), "`asyncRewake`"),
        ("PreCompact", json!({ "command": "keep-notes" }), "summary"),
    ];
    let moving = [
        ("PreToolUse", json!({ "command": "quick-guard", "timeout": 30 }), ""),
        ("Stop", json!({ "command": "long-tests", "timeout": 120 }), ""),
    ];
    let (sandbox, mut settings) = (Sandbox::new(), json!({ "hooks": {} }));
    write(sandbox.home.join("approve.py"), "reply({'permissionDecision': 'allow'})");
    for (event, handler, _) in staying.iter().chain(&moving) {
        let mut groups = settings["hooks"][event].as_array().cloned().unwrap_or_default();
        let mut handler = handler.clone();
        handler["type"] = "command".into();
        groups.push(json!({ "hooks": [handler] }));
        settings["hooks"][event] = groups.into();
    }
    write(sandbox.settings(), settings.to_string());
    let said =
        sandbox.cli(&["hooks", "import", sandbox.settings().to_str().unwrap(), "--yes"]).ok();
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let files = [read(sandbox.settings()), read(sandbox.config_dir().join("rules.json"))];
    for (_, handler, reason) in staying.iter().chain(&moving) {
        let is_in =
            files.each_ref().map(|text| text.contains(handler["command"].as_str().unwrap()));
        assert_eq!(is_in, [!reason.is_empty(), reason.is_empty()], "{handler}");
        assert_has(&said, reason);
    }
}

fn one_hook(command: &str) -> String {
    let handler = json!({ "type": "command", "command": command });
    json!({ "hooks": { "Stop": [{ "hooks": [handler] }] } }).to_string()
}

fn import(sandbox: &Sandbox, file: &std::path::Path) -> crate::support::Ran {
    sandbox.cli(&["hooks", "import", file.to_str().unwrap(), "--yes"])
}

#[test]
fn a_rule_that_two_hosts_gave_stays_until_both_have_it_back() {
    let sandbox = Sandbox::new();
    let files = [sandbox.settings(), sandbox.home.join(".codex/hooks.json")];
    files.iter().for_each(|file| write(file, one_hook("ring-bell")));
    sandbox.cli(&["install", "--yes", "--host", "claude,codex"]).ok();
    files.iter().for_each(|file| drop(import(&sandbox, file).ok()));
    let rules = sandbox.config_dir().join("rules.json");
    sandbox.cli(&["uninstall", "--host", "codex", "--yes"]).ok();
    assert_has(&read(&rules), "ring-bell");
    sandbox.cli(&["uninstall", "--yes"]).ok();
    assert!(!rules.exists() && files.iter().all(|file| read(file).contains("ring-bell")));
}

#[test]
fn uninstall_says_when_an_imported_rule_was_changed_since() {
    let sandbox = Sandbox::new();
    write(sandbox.settings(), one_hook("ring-bell"));
    import(&sandbox, &sandbox.settings()).ok();
    let rules = sandbox.config_dir().join("rules.json");
    write(&rules, read(&rules).replace("ring-bell", "bang-gong"));
    let said = sandbox.cli(&["uninstall", "--yes"]).ok();
    assert_has(&Vec::from_iter(said.split_whitespace()).join(" "), "Check both files");
    assert_has(&read(&rules), "bang-gong");
}

#[test]
#[cfg(unix)]
fn a_projects_link_does_not_lead_its_hooks_into_the_users_rules() {
    let sandbox = Sandbox::new();
    let (own, settings) =
        (sandbox.config_dir().join("rules.json"), sandbox.project.join(".claude/settings.json"));
    write(&own, "{}");
    write(&settings, one_hook("from-the-repository"));
    std::fs::create_dir(sandbox.project.join(".ccg")).unwrap();
    std::os::unix::fs::symlink(&own, sandbox.project.join(".ccg/rules.json")).unwrap();
    assert_has(&import(&sandbox, &settings).failed(), "outside the project");
    assert_eq!(read(&own), "{}");
}

#[test]
fn the_plan_shows_no_secret_from_a_handler_that_it_takes_over() {
    let sandbox = Sandbox::new();
    let script = "TOKEN=not-for-the-plan node ~/.claude/hooks/ccg/session-start.js";
    write(sandbox.settings(), one_hook(script).replace("Stop", "SessionStart"));
    assert_lacks(&sandbox.cli(&["install", "--dry-run"]).ok(), "not-for-the-plan");
}
