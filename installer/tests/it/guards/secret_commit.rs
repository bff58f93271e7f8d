//! Credentials that a commit would add.

use super::secret_formats::fill;
use super::secret_scan::{git, repository, token};
use super::secret_shell::bash;
use super::set_user_config;
use crate::support::{Sandbox, assert_has, write};

fn commit_all(sandbox: &Sandbox) {
    git(sandbox, &["add", "--all"]);
    git(sandbox, &["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "a"]);
}

/// A repository with one commit, and a token in its ignored `.env`.
fn project() -> Sandbox {
    let sandbox = repository(".env\n");
    write(sandbox.project.join(".env"), format!("KEY={}\n", token(2)));
    write(sandbox.project.join("src/a.py"), "one\n");
    write(sandbox.project.join("clean"), "one\n");
    commit_all(&sandbox);
    sandbox
}

#[track_caller]
fn assert_denied(sandbox: &Sandbox, place: &str, commands: &[&str]) {
    for command in commands {
        let denied = bash(sandbox, command);
        assert_eq!(denied.decision(), "deny", "{command}");
        assert_has(
            denied.reason(),
            &format!("the commit adds a credential ({place}: GitHub token)"),
        );
    }
}

#[track_caller]
fn assert_pass(sandbox: &Sandbox, commands: &[&str]) {
    for command in commands {
        let reply = bash(sandbox, command);
        assert!(reply.is_silent(), "{command}: {reply:?}");
    }
    assert_eq!(sandbox.log(), "");
}

#[test]
fn an_ignored_file_counts_only_when_it_is_forced_in() {
    let sandbox = project();
    assert_denied(
        &sandbox,
        ".env, line 1",
        &["git add -f .env && git commit -m a", "cd src; git add --force .. ; rtk git commit -m a"],
    );
    assert_denied(
        &sandbox,
        "src/.env, line 1",
        &[
            "echo TOKEN > src/.env && git add -f src && git commit -m a",
            "cp .env src/.env && git add -f src/.env && git commit -m a",
        ],
    );
    assert_pass(
        &sandbox,
        &[
            "git add -A && git commit -m a",
            "git add -f src && git commit -m a",
            "echo TOKEN > src/.env && git add . && git commit -m a",
            "git commit -m a; git add -f .env",
            "echo 'git add -f .env && git commit -m a'",
        ],
    );
}

#[test]
fn a_new_file_counts_when_the_same_call_adds_it() {
    let sandbox = project();
    write(sandbox.project.join("新 dir/b.py"), format!("\u{feff}one\r\n{}\r\n", token(1)));
    assert_denied(
        &sandbox,
        "新 dir/b.py, line 2",
        &[
            "git add . && git commit -m a",
            "git add '*.py'; git commit -m a",
            "cd src && git add -A && git commit -m a",
        ],
    );
    assert_pass(
        &sandbox,
        &[
            "git commit -am a",
            "git add src && git commit -m a",
            "git add -A && git reset -q '新 dir' && git commit -m a",
            "rm -r '新 dir' && git add -A && git commit -m a",
            "echo clean > '新 dir/b.py' && git add -A && git commit -m a",
            "echo b.py >> .gitignore && git add -A && git commit -m a",
        ],
    );
}

#[test]
fn the_index_counts_unless_the_call_replaces_it() {
    let sandbox = project();
    let file = sandbox.project.join("src/a.py");
    write(&file, token(1));
    assert_pass(&sandbox, &["git commit -m a"]);
    assert_denied(&sandbox, "src/a.py, line 1", &["git commit -am a", "git commit -m a src"]);
    git(&sandbox, &["add", "src"]);
    assert_denied(
        &sandbox,
        "src/a.py, line 1",
        &[
            "git commit --amend --no-edit",
            "git reset && git add . && git commit -m a",
            "git commit -m a -- './src/*.py'",
            "git commit -m a -- 'src/?.py'",
            "git commit -m a -- ':!clean'",
        ],
    );
    assert_pass(
        &sandbox,
        &[
            "git add . && git commit -m a clean",
            "git commit --dry-run",
            "git restore --staged src/a.py && git commit -m a",
        ],
    );
    write(&file, "clean again\n");
    assert_denied(&sandbox, "src/a.py, line 1", &["git commit -m a"]);
    assert_pass(&sandbox, &["git commit -am a", "git add src && git commit -m a"]);
}

#[test]
fn what_is_committed_already_can_stay_move_and_go() {
    let sandbox = project();
    write(sandbox.project.join("src/a.py"), format!("{}\n", token(1)));
    git(&sandbox, &["add", "--force", ".env"]);
    commit_all(&sandbox);
    assert_pass(&sandbox, &["mv src/a.py b.py && git add -A && git commit -m a"]);
    write(sandbox.project.join("src/a.py"), format!("more\n{}\n", token(1)));
    assert_pass(
        &sandbox,
        &["git commit -am a", "git rm --cached .env && git add . && git commit -m a"],
    );
    std::fs::rename(sandbox.project.join("src/a.py"), sandbox.project.join("b.py")).unwrap();
    assert_pass(&sandbox, &["git add -A && git commit -m a"]);
}

#[test]
fn a_merge_may_bring_what_the_other_branch_committed() {
    let sandbox = project();
    git(&sandbox, &["checkout", "-qb", "side"]);
    write(sandbox.project.join("b.py"), token(1));
    commit_all(&sandbox);
    git(&sandbox, &["checkout", "-q", "-"]);
    let merge = "-c user.name=a -c user.email=a@example.com merge -q --no-ff --no-commit side";
    git(&sandbox, &merge.split(' ').collect::<Vec<_>>());
    assert_pass(&sandbox, &["git commit --no-edit"]);
}

#[test]
fn the_first_commit_of_a_repository_that_the_call_makes_is_scanned() {
    let sandbox = repository("");
    std::fs::remove_dir_all(sandbox.project.join(".git")).unwrap();
    write(sandbox.project.join(".env"), token(1));
    assert_denied(&sandbox, ".env, line 1", &["git init -b main && git add . && git commit -m a"]);
    assert_pass(
        &sandbox,
        &[
            "git init && echo .env > .gitignore && git add . && git commit -m a",
            "git add . && git commit -m a",
        ],
    );
    git(&sandbox, &["init", "-q"]);
    assert_denied(&sandbox, ".env, line 1", &["git add . && git commit -m a"]);
}

#[test]
fn markers_allowed_paths_and_encrypted_files_pass_and_a_guess_is_asked_about() {
    let sandbox = project();
    set_user_config(&sandbox, "[secret-scan]\nallow-paths = ['*.pem']");
    write(sandbox.project.join("marked"), format!("{} # ccg:allow-secret", token(1)));
    write(sandbox.project.join("a.pem"), token(1));
    write(sandbox.project.join("binary"), format!("\0 {}", token(1)));
    write(sandbox.project.join("vault"), token(1));
    write(sandbox.project.join(".gitattributes"), "vault filter=git-crypt\n");
    assert_pass(&sandbox, &["git add . && git commit -m a"]);
    write(sandbox.project.join("settings"), fill("password: <a24>", 1));
    let asked = bash(&sandbox, "git add . && git commit -m a");
    assert_eq!(asked.decision(), "ask");
    assert_has(asked.reason(), "the commit adds what may be a secret (settings, line 1");
}

#[test]
fn the_message_is_committed_too() {
    let sandbox = project();
    assert_denied(&sandbox, "its message", &["git commit -m 'fix: use TOKEN'"]);
}

#[test]
fn the_user_is_asked_when_git_cannot_say_what_is_committed() {
    let sandbox = project();
    write(sandbox.project.join(".git/index"), "damaged");
    let asked = bash(&sandbox, "git commit -m a");
    assert_eq!(asked.decision(), "ask");
    assert_has(asked.reason(), "the commit cannot be checked for credentials");
}

#[cfg(unix)]
#[test]
fn scanning_a_commit_runs_nothing_that_the_repository_names() {
    let sandbox = project();
    write(sandbox.project.join(".gitattributes"), "* filter=x diff=x\n");
    for key in ["core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.external"] {
        git(&sandbox, &["config", key, "touch ran; cat"]);
    }
    write(sandbox.project.join("clean"), "two\n");
    write(sandbox.project.join("src/a.py"), token(1));
    assert_denied(&sandbox, "src/a.py, line 1", &["git add . && git commit -m a"]);
    assert!(!sandbox.project.join("ran").exists());
}
