use super::*;

#[test]
fn the_status_line_is_added_on_request_and_uninstall_gives_back_the_bytes() {
    let (sandbox, original) = (Sandbox::new(), "{\n\t\"model\": \"opus\"\n}");
    write(sandbox.settings(), original);
    let has_ours = |args: &[&str]| {
        sandbox.cli(&[&["--yes"], args].concat()).ok();
        read(sandbox.settings()).contains(" statusline")
    };
    assert!(!has_ours(&[]) && has_ours(&["--statusline"]) && has_ours(&[]));
    assert!(!has_ours(&["--statusline=false"]) && has_ours(&["--statusline"]));
    sandbox.cli(&["uninstall", "--yes"]).ok();
    assert_eq!(read(sandbox.settings()), original);
}

#[test]
fn our_status_line_follows_the_installer() {
    let sandbox = Sandbox::new();
    let old = json!({ "type": "command", "command": "/gone/ccg-install statusline", "padding": 2 });
    write(sandbox.settings(), json!({ "statusLine": old }).to_string());
    sandbox.cli(&["--yes", "--statusline"]).ok();
    let line = &serde_json::from_str::<Value>(&read(sandbox.settings())).unwrap()["statusLine"];
    assert_has(line["command"].as_str().unwrap(), ".local/bin/ccg-install");
    assert_eq!(line["padding"], 2);
}

#[test]
fn the_users_own_status_line_is_never_touched() {
    let sandbox = Sandbox::new();
    let own = json!({ "type": "command", "command": "ccg-install statusline | cowsay" });
    write(sandbox.settings(), json!({ "statusLine": own }).to_string());
    assert_has(&sandbox.cli(&["--yes", "--statusline"]).ok(), "Your own status line stays");
    for args in [&["--yes", "--statusline=false"], &["uninstall", "--yes"]] {
        sandbox.cli(args).ok();
        assert_eq!(
            serde_json::from_str::<Value>(&read(sandbox.settings())).unwrap()["statusLine"],
            own
        );
    }
}

#[test]
fn init_gives_a_config_that_changes_nothing_and_a_spec_that_works() {
    let sandbox = Sandbox::new();
    sandbox.cli(&["--yes"]).ok();
    assert_has(&sandbox.cli(&["init"]).ok(), "Commit");
    assert_has(&sandbox.cli(&["route", "--path", "example/api/a.ts"]).ok(), "example.md");
    assert_has(&sandbox.cli(&["doctor"]).ok(), "0 error(s), 1 warning(s)");
    // Each commented setting is valid as it stands.
    let config = sandbox.project.join(".ccg/config.toml");
    let uncomment = |line: &str| match line.strip_prefix("# ") {
        Some(setting) if setting.contains(" = ") => format!("{setting}\n"),
        _ => format!("{line}\n"),
    };
    let all_on: String = read(&config).lines().map(uncomment).collect();
    write(&config, &all_on);
    assert_has(&sandbox.cli(&["doctor"]).ok(), "0 error(s)");
    assert_has(&sandbox.cli(&["init"]).ok(), "Kept .ccg/config.toml");
    assert_eq!(read(&config), all_on);
}

#[test]
fn init_refuses_the_home_folder() {
    let sandbox = Sandbox::new();
    let ran = run(sandbox.command(INSTALLER).arg("init").current_dir(&sandbox.home), "");
    assert_has(&ran.failed(), "run this in a repository");
}

#[test]
fn every_command_that_changes_something_accepts_yes() {
    let sandbox = Sandbox::new();
    let commands = "install,init,doctor --fix,hooks enable rules,hooks disable rules,hooks import a.json,trust,\
        task new T,task set --phase p,task step,task use t,task approve,task done,task reopen t,\
        upgrade --from missing,rollback,uninstall";
    for command in commands.split(',') {
        let ran = sandbox.cli(&Vec::from_iter(command.split(' ').chain(["--yes"])));
        assert_ne!(ran.code, Some(2), "{command}: {}", ran.stderr);
    }
}

#[test]
#[cfg(unix)]
fn the_line_for_the_path_works_in_the_users_shell() {
    for (shell, file) in [("/bin/bash", ".bashrc"), ("/bin/sh", ".profile")] {
        let sandbox = Sandbox::new();
        let shown = run(sandbox.command(INSTALLER).arg("--yes").env("SHELL", shell), "").ok();
        let file =
            if cfg!(target_os = "macos") { file.replace("rc", "_profile") } else { file.into() };
        let script =
            format!("{}\n. ~/{file}\nccg-install --version", shown.lines().last().unwrap());
        assert_has(&run(sandbox.command(shell).args(["-c", &script]), "").ok(), "ccg-install 0.");
    }
}
