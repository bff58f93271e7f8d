//! The shipped guards, and the user's own rules.

use crate::e2e::model::Call;
use crate::e2e::session::Session;
use crate::e2e::world::World;
use anyhow::{Result, ensure};
use serde_json::json;

/// Checks that a secret write and a bad commit are denied.
pub fn denials(world: &World) -> Result<()> {
    world.install(&["--hooks", "secret-scan,commit-gate"])?;
    let key = crate::workspace::made_up_key();
    let commit = |subject| Call::Shell(format!("git commit --allow-empty -m '{subject}'"));
    let turn = Session::open(world)?.act([
        world.writing("leak.py", &format!("import os\nKEY = \"{key}\"\n")),
        world.writing("clean.py", "import os\nKEY = os.environ[\"KEY\"]\n"),
        commit("did some stuff"),
        commit("feat: add the key loader"),
    ])?;
    ensure!(!world.has_file("leak.py"), "the secret was written");
    ensure!(world.has_file("clean.py"), "a harmless write was stopped");
    let subjects = world.git(&["log", "--format=%s"])?;
    ensure!(subjects == "feat: add the key loader", "the commits are {subjects:?}");
    turn.sent.has("AWS access key")?;
    turn.sent.has("Conventional Commit")
}

/// Rules with one that names the TypeScript files written under `src`.
fn rules() -> String {
    let rule = json!({
        "matcher": { "tool": "Edit|Write", "paths": ["src/**/*.ts"] },
        "command": ["sh", "-c", "echo \"the rule saw $(basename \"$CAVE_HOOK_FILES\")\""],
        "async": false,
    });
    json!({ "hooks": { "PostToolUse": [rule] } }).to_string()
}

/// Checks that the output of a rule matched by path reaches the model.
pub fn user_rule(world: &World) -> Result<()> {
    world.write(world.home.join(".config/ccg/rules.json"), rules())?;
    world.install(&["--hooks", "rules"])?;
    let writes = ["src/ui/app.ts", "src/notes.md", "other.ts"].map(|p| world.writing(p, "x\n"));
    let sent = Session::open(world)?.act(writes)?.sent;
    sent.has("the rule saw app.ts")?;
    sent.lacks("the rule saw notes.md")?;
    sent.lacks("the rule saw other.ts")
}

/// Checks that a repository's rule waits for trust.
pub fn repository_rule(world: &World) -> Result<()> {
    world.write(".ccg/rules.json", rules())?;
    world.install(&["--hooks", "rules"])?;
    let mut session = Session::open(world)?;
    let turn = session.act([world.writing("src/early.ts", "x\n")])?;
    // In a host that shows the user no message, the model is to pass it on.
    if !turn.screen.shown.contains("ccg-install trust") {
        turn.sent.has("Tell the user: ccg: this project asks to")?;
    }
    world.ccg(&["trust", "--yes"])?;
    let sent = session.act([world.writing("src/later.ts", "x\n")])?.sent;
    sent.lacks("the rule saw early.ts")?;
    sent.has("the rule saw later.ts")
}
