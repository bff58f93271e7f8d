//! Taking over from the JavaScript CCG, and handing back.

use super::*;

#[test]
fn nested_handlers_and_notes_are_replaced_and_come_back() {
    let sandbox = Sandbox::with_settings("javascript-ccg");
    let theirs = [
        sandbox.home.join(".claude/commands/ccg/go.md"),
        sandbox.note("architecture/SKILL"),
        sandbox.note("architecture/caching"),
    ];
    theirs.iter().for_each(|path| write(path, "---\nname: theirs\n---\nTheir text.\n"));
    let before = snapshot(&sandbox.home);
    assert_has(&sandbox.install_by_default(), "JavaScript CCG");
    assert_lacks(&read(sandbox.settings()), "node ");
    assert_has(&read(sandbox.settings()), "log-prompt.sh");
    assert_eq!(theirs.map(|path| read(path).contains("Their text")), [true, true, false]);
    sandbox.cli(&["doctor"]).ok();
    sandbox.cli(&["uninstall", "--yes"]).ok();
    assert_eq!(snapshot(&sandbox.home), before);
}

#[test]
fn after_other_edits_the_handlers_come_back_with_their_matchers() {
    let sandbox = Sandbox::with_settings("javascript-ccg");
    let original = json_in(sandbox.settings());
    sandbox.install_by_default();
    edit_json(sandbox.settings(), |settings| settings["model"] = "sonnet".into());
    sandbox.cli(&["uninstall", "--yes"]).ok();
    let now = json_in(sandbox.settings());
    assert_eq!(
        (&now["hooks"]["PreToolUse"], &now["model"]),
        (&original["hooks"]["PreToolUse"], &json!("sonnet"))
    );
    assert_eq!(handlers(&now).len(), 5);
}

#[test]
fn flat_handlers_come_back_nested() {
    let sandbox = Sandbox::with_settings("javascript-ccg-flat");
    sandbox.install_by_default();
    assert_lacks(&read(sandbox.settings()), "node ");
    assert_has(&sandbox.cli(&["uninstall", "--yes"]).ok(), "come back nested");
    let settings = json_in(sandbox.settings());
    assert_eq!(
        settings["hooks"]["PreToolUse"],
        json!([group("node ~/.claude/hooks/ccg/subagent-context.js")])
    );
    assert_eq!(handlers(&settings).len(), 4);
}

#[test]
fn every_spelling_is_replaced_and_nothing_that_only_resembles_one() {
    let replaced = [
        r#"node "/home/a b/.claude/hooks/ccg/workflow-state.js""#,
        "node /home/o'neil/.claude/hooks/ccg/workflow-state.js",
        r"node C:\Users\dev\.claude\hooks\ccg\skill-router.js",
        "/usr/bin/node '$HOME/.claude/hooks/ccg/skill-router.js'",
    ];
    let kept = [
        "node ~/.claude/hooks/ccg/mine.js",
        "cat ~/.claude/hooks/ccg/skill-router.js",
        "node log.js && node ~/hooks/ccg/skill-router.js",
    ];
    let sandbox = Sandbox::new();
    let groups: Vec<_> = replaced.iter().chain(&kept).map(|command| group(command)).collect();
    write(sandbox.settings(), json!({ "hooks": { "UserPromptSubmit": groups } }).to_string());
    sandbox.install_by_default();
    let settings = json_in(sandbox.settings());
    let others = handlers(&settings).into_iter().filter(|handler| !runs(handler, ""));
    assert_eq!(others.map(|handler| &handler["command"]).collect::<Vec<_>>(), kept);
}

#[test]
fn a_handler_that_none_of_ours_replaces_stays() {
    let sandbox = Sandbox::with_settings("javascript-ccg");
    sandbox.cli(&["--yes", "--hooks", "secret-scan,skill-router"]).ok();
    assert_eq!(read(sandbox.settings()).matches("node ").count(), 3);
}

#[test]
fn doctor_points_out_the_wide_allow_rule() {
    let sandbox = Sandbox::new();
    write(sandbox.settings(), r#"{"permissions": {"allow": ["Bash(*codeagent-wrapper*)"]}}"#);
    sandbox.install_by_default();
    assert_has(&sandbox.cli(&["doctor"]).ok(), "approves any command that contains those words");
}

#[test]
fn installing_it_again_in_between_leaves_one_set_of_handlers_and_no_litter() {
    for is_mended in [false, true] {
        let sandbox = Sandbox::with_settings("javascript-ccg");
        let note = sandbox.note("architecture/caching");
        write(&note, "Their text.\n");
        sandbox.install_by_default();
        write(&note, "Their text.\n");
        let respelled = group("node /elsewhere/hooks/ccg/skill-router.js");
        edit_json(sandbox.settings(), |settings| {
            settings["hooks"]["UserPromptSubmit"].as_array_mut().unwrap().push(respelled)
        });
        assert_has(&sandbox.cli(&["doctor"]).failed(), "overwritten by another installer");
        if is_mended {
            sandbox.cli(&["doctor", "--fix"]).ok();
            assert_has(&read(&note), "# Caching");
        }
        assert_has(&sandbox.cli(&["uninstall", "--yes", "--purge"]).ok(), "scripts were not found");
        let settings = read(sandbox.settings());
        assert_eq!(settings.matches("skill-router.js").count(), 1);
        assert_has(&settings, "/elsewhere/");
        assert_eq!((read(note), sandbox.ccg_home().exists()), ("Their text.\n".into(), false));
    }
}
