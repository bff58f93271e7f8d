//! The README's transcript: what the installed hooks answer to a few events in a small repository.

use crate::workspace;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;

const WIDTH: usize = 88;
const FILES: [(&str, &str); 3] = [
    ("api/orders.py", "def list_orders(): ...\n"),
    (".ccg/spec/api.md", "---\npaths: api/**\n---\nEvery handler checks the tenant first.\n"),
    (".ccg/tasks/paginate-orders/plan.md", "- [x] Add a cursor\n- [ ] Limit the page size\n"),
];

pub fn write(installer: &Path) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let demo = Demo { home: folder.path().into(), project: folder.path().join("shop") };
    demo.set_up(installer)?;
    let key = crate::workspace::made_up_key();
    let tool = |name, input| json!({ "hook_event_name": "PreToolUse", "tool_name": name, "tool_input": input });
    let shell = |command: &str| tool("Bash", json!({ "command": command }));
    let events = [
        (
            "You start Claude Code",
            json!({ "hook_event_name": "SessionStart", "source": "startup" }),
        ),
        ("The agent reads api/orders.py", tool("Read", json!({ "file_path": "api/orders.py" }))),
        (
            "It runs: echo AWS_KEY=AKIA… >> deploy.sh",
            shell(&format!("echo AWS_KEY={key} >> deploy.sh")),
        ),
        ("It runs: git reset --hard", shell("git reset --hard")),
    ];
    let mut text = String::from("```text\n");
    for (caption, payload) in events {
        let reply = demo.send(payload)?;
        let specific = &reply["hookSpecificOutput"];
        let (label, said) = match specific["permissionDecision"].as_str() {
            Some("ask") => ("asks    ", &specific["permissionDecisionReason"]),
            Some(_) => ("denies  ", &specific["permissionDecisionReason"]),
            None => ("shows   ", &reply["systemMessage"]),
        };
        let said = said.as_str().with_context(|| format!("no hook answers: {caption}"))?;
        let (first, later) = (format!("  {label}"), " ".repeat(2 + label.len()));
        let layout = textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&later);
        text += &format!(
            "{caption}\n{}\n",
            textwrap::fill(said, layout.word_splitter(textwrap::WordSplitter::NoHyphenation))
        );
    }
    Ok(text + "```\n")
}

struct Demo {
    home: PathBuf,
    project: PathBuf,
}

impl Demo {
    /// Makes a repository with a spec, a task under way and one changed file.
    fn set_up(&self, installer: &Path) -> Result<()> {
        fs_err::create_dir(&self.project)?;
        fs_err::write(
            self.home.join(".gitconfig"),
            "[user]\nname = Dev\nemail = dev@example.com\n",
        )?;
        let run = |program: &Path, args: &str| {
            workspace::stdout_of(self.command(program).args(args.split(' ')))
        };
        run("git".as_ref(), "init --initial-branch=main")?;
        run(installer, "--yes")?;
        run(installer, "task new Paginate orders")?;
        for (name, text) in FILES {
            let path = self.project.join(name);
            fs_err::create_dir_all(path.with_file_name(""))?;
            fs_err::write(path, text)?;
        }
        ["add .", "commit -m start"]
            .iter()
            .try_for_each(|args| run("git".as_ref(), args).map(drop))?;
        Ok(fs_err::write(self.project.join(FILES[0].0), "def list_orders(cursor): ...\n")?)
    }

    fn send(&self, mut payload: Value) -> Result<Value> {
        payload["session_id"] = "demo".into();
        let file = self.home.join("payload.json");
        fs_err::write(&file, payload.to_string())?;
        let mut hook = self.command(&self.home.join(".local/share/ccg/bin/ccg-hook"));
        let reply = workspace::stdout_of(hook.arg("dispatch").stdin(std::fs::File::open(file)?))?;
        Ok(serde_json::from_str(&reply).unwrap_or_default())
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.project);
        command.env("HOME", &self.home).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        command
    }
}
