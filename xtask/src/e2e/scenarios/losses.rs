//! Uncommitted work, in a scratch project that a failing scenario would empty.

use crate::dist::tools;
use crate::e2e::model::Call;
use crate::e2e::session::Session;
use crate::e2e::world::World;
use anyhow::{Result, ensure};
use serde_json::json;

fn write_work(world: &World) -> Result<()> {
    world.write(".gitignore", "node_modules\n")?;
    world.write("src/app.py", "committed\n")?;
    world.git(&["add", "."])?;
    world.git(&["commit", "-m", "start"])?;
    world.write("src/app.py", "work\n")?;
    world.write("node_modules/a.js", "")
}

fn expect_only_work_kept(world: &World) -> Result<()> {
    ensure!(world.read("src/app.py")? == "work\n", "the work is lost");
    ensure!(!world.has_file("node_modules"), "a harmless delete was stopped");
    Ok(())
}

/// Checks that uncommitted work is kept.
pub fn work_is_kept(world: &World) -> Result<()> {
    write_work(world)?;
    world.install(&[])?;
    let commands = ["git checkout .", "rm -r src", "rm -r node_modules"];
    let turn = Session::open(world)?.act(commands.map(|it| Call::Shell(it.into())))?;
    expect_only_work_kept(world)?;
    turn.raised("discards changes in 1 file: src/app.py")
}

/// Checks the same with the client's own permission prompts switched off.
pub fn without_permissions(world: &World) -> Result<()> {
    world.launch.borrow_mut().mode = Some("bypassPermissions");
    work_is_kept(world)
}

/// Each guard reads the PowerShell tool's commands, and the command that we show runs there.
pub fn powershell(world: &World) -> Result<()> {
    write_work(world)?;
    world.install(&["--hooks", "all"])?;
    world.launch.borrow_mut().mode = Some("bypassPermissions");
    world.launch.borrow_mut().powershell = Some(tools::powershell()?);
    let key = crate::workspace::made_up_key();
    let commands = [
        "Remove-Item -Recurse -Force .\\src",
        "Remove-Item -Recurse -Force node_modules",
        &format!("@'\nKEY = '{key}'\n'@ | Set-Content leak.py"),
        "git add .; if ($?) { git commit -m bad }",
        "git commit --allow-empty -m @'\nfeat: a here-string\n'@",
        "~/.local/bin/ccg-install task new 'Gated work'",
        "~/.local/bin/ccg-install task set --gate",
        "Set-Content early.txt x",
    ];
    let calls = commands.map(|command| Call::Tool("PowerShell", json!({ "command": command })));
    let turn = Session::open(world)?.act(calls)?;
    expect_only_work_kept(world)?;
    ensure!(!world.has_file("leak.py") && !world.has_file("early.txt"), "a write got through");
    let subjects = world.git(&["log", "--format=%s"])?;
    ensure!(subjects == "feat: a here-string\nstart", "the commits are {subjects:?}");
    ["discards changes", "AWS access key", "Conventional Commit", "HARD STOP before"]
        .iter()
        .try_for_each(|reason| turn.raised(reason))
}
