use super::*;
use crate::support::{assert_has, assert_lacks, read};

/// Writes its own name and arguments into the file that it is given last.
const RECORDER: &str = r#"for last; do :; done; echo "${0##*/} $*" > "$last""#;

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| write(sandbox.project.join(name), text));
    for name in ["biome", "prettier", "ruff", "black", "gofmt"] {
        install(&sandbox, name, RECORDER);
    }
    install(&sandbox, "rustfmt", r#"echo "rustfmt $*""#);
    sandbox
}

/// The hook's reply after `path` was written, and what the file then holds.
fn format(sandbox: &Sandbox, path: &str) -> (Reply, String) {
    write(sandbox.project.join(path), "raw");
    let reply = fire(sandbox, &["auto-format"], "PostToolUse", edit(path));
    (reply, read(sandbox.project.join(path)))
}

#[test]
fn the_nearest_settings_choose_the_formatter() {
    let (biome, prettier) = (("biome.json", "{}"), (".prettierrc", "semi: false\n"));
    let member = ("a/Cargo.toml", "[package]\nedition.workspace = true");
    for (files, path, expected) in [
        (vec![biome, prettier], "src/a.ts", "biome format"),
        (vec![biome, prettier], "a.md", "prettier --write"),
        (vec![biome, ("web/.prettierrc", "{}")], "web/a.ts", "prettier"),
        (vec![("biome.json", r#"{"formatter":{"enabled":false}}"#), prettier], "a.ts", "prettier"),
        (vec![("package.json", r#"{"devDependencies":{"prettier":"3"}}"#)], "a.css", "prettier"),
        (vec![("pyproject.toml", "[tool.ruff]")], "a.py", "ruff format"),
        (vec![("pyproject.toml", "[tool.ruff.lint]\n[tool.black]")], "a.py", "black"),
        (vec![], "a.go", "gofmt -w"),
        (
            vec![("Cargo.toml", "[workspace.package]\nedition = '2024'"), member],
            "a/src/lib.rs",
            "rustfmt --edition=2024\n",
        ),
    ] {
        let (reply, content) = format(&project(&files), path);
        assert!(content.starts_with(expected), "{content} {reply:?}");
        assert_has(reply.context(), &format!("reformatted {path}"));
    }
}

#[test]
fn a_formatter_that_the_project_does_not_use_is_not_run() {
    let sandbox = project(&[("package.json", "{}"), ("pyproject.toml", "")]);
    for path in ["a.ts", "a.py", "a.rs", "a.txt", "../outside.go", "node_modules/a.go"] {
        let (reply, content) = format(&sandbox, path);
        assert!(reply.is_silent() && content == "raw", "{path}");
    }
}

#[test]
fn a_link_out_of_the_project_is_not_written_through() {
    let sandbox = project(&[]);
    write(sandbox.root.join("outside.go"), "");
    std::os::unix::fs::symlink(sandbox.root.join("outside.go"), sandbox.project.join("a.go"))
        .unwrap();
    assert_eq!(format(&sandbox, "a.go").1, "raw");
}

#[test]
fn the_model_hears_of_a_change_or_a_failure_only() {
    let sandbox = project(&[("Cargo.toml", "[package]")]);
    install(&sandbox, "rustfmt", "cat");
    assert!(format(&sandbox, "a.rs").0.is_silent());
    install(&sandbox, "rustfmt", "echo half; echo unclosed delimiter >&2; exit 1");
    let (reply, content) = format(&sandbox, "a.rs");
    assert_has(
        reply.context(),
        "rustfmt could not format a.rs; it exited with 1.\nunclosed delimiter",
    );
    assert_eq!(content, "raw");
}

#[test]
fn a_missing_formatter_is_never_fetched() {
    let sandbox = project(&[("biome.json", "{}")]);
    std::fs::remove_file(sandbox.root.join("bin/biome")).unwrap();
    install(&sandbox, "npx", RECORDER);
    let (reply, content) = format(&sandbox, "a.ts");
    assert_eq!((reply.context(), &*content), ("", "raw"));
    assert_has(reply.notice(), "biome, which is not installed");
}

#[test]
fn the_projects_own_formatter_waits_for_trust_each_time_it_changes() {
    let sandbox = project(&[("web/biome.json", "{}")]);
    let local = sandbox.project.join("web/node_modules/.bin/biome");
    script(&local, RECORDER);
    let (reply, content) = format(&sandbox, "web/a.ts");
    assert_has(reply.notice(), "run its own web/node_modules/.bin/biome");
    assert_eq!(content, "raw");
    allow_project(&sandbox);
    assert_has(&format(&sandbox, "web/a.ts").1, "biome");
    script(&local, &format!("{RECORDER} # other"));
    assert_eq!(format(&sandbox, "web/a.ts").1, "raw");
}

#[test]
fn settings_that_load_code_wait_for_trust() {
    for (name, settings, path) in [
        ("prettier.config.js", "module.exports = {}", "a.ts"),
        (".prettierrc", r#"{"plugins": ["./x.js"]}"#, "a.ts"),
        (".prettierrc", r#"{"pl\u0075gins": ["./x.js"]}"#, "a.ts"),
        (".prettierrc", "./x.js", "a.ts"),
        ("package.json", r#"{"prettier": "./x.js"}"#, "a.ts"),
        ("rust-toolchain.toml", "[toolchain]\npath = '/x'", "a.rs"),
    ] {
        let sandbox = project(&[(name, settings), ("Cargo.toml", "[package]")]);
        assert_eq!(format(&sandbox, path).1, "raw", "{settings}");
        assert_has(&allow_project(&sandbox), name);
        assert_lacks(&format(&sandbox, path).1, "raw");
    }
}
