//! The short proof of a host, and what is particular to one.

use super::{OPEN_STEP, SESSION, STATE, write_task};
use crate::e2e::model::Call;
use crate::e2e::session::Session;
use crate::e2e::world::World;
use anyhow::{Result, ensure};

/// Made up, and in parts so that no scanner takes this file for a leak.
fn leak(world: &World) -> Call {
    world.writing("leak.py", &format!("KEY = \"{}\"\n", crate::workspace::made_up_key()))
}

/// Context at a prompt and after a tool, and a denial, in a single turn.
pub fn one_turn(world: &World) -> Result<()> {
    write_task(world, None)?;
    let hooks = r#"{"hooks": {
        "UserPromptSubmit": [{ "command": "echo before the turn" }],
        "PostToolUse": [{ "command": "echo after the tool", "async": false }]
    }}"#;
    world.write(world.home.join(".config/ccg/rules.json"), hooks)?;
    world.install(&["--hooks", "all"])?;
    world.ccg(&["doctor"])?;
    let calls = [leak(world), world.writing("clean.txt", "x\n")];
    let sent = Session::open(world)?.respond("tune the Redis cache", calls)?.sent;
    ensure!(!world.has_file("leak.py"), "the secret was written");
    ensure!(world.has_file("clean.txt"), "a harmless write was stopped");
    for once in [STATE, SESSION, "\"architecture/caching\"", "before the turn", "after the tool"] {
        sent.has_times(once, 1)?;
    }
    sent.has(OPEN_STEP)?;
    sent.has("AWS access key")
}

/// Copilot runs a project's handlers for Claude Code, alone or beside its own.
pub fn claudes_handlers(world: &World) -> Result<()> {
    write_task(world, None)?;
    world.ccg(&["install", "--yes", "--host", "claude", "--scope", "project"])?;
    for has_its_own in [false, true] {
        if has_its_own {
            world.install(&[])?;
        }
        let sent = Session::open(world)?.act([leak(world)])?.sent;
        ensure!(!world.has_file("leak.py"), "the secret was written");
        [STATE, SESSION, "AWS access key"].iter().try_for_each(|once| sent.has_times(once, 1))?;
    }
    Ok(())
}

/// In these hosts a handler's failure could deny the tool.
pub fn crash(world: &World) -> Result<()> {
    world.install(&[])?;
    world.write(world.ccg_home().join("bin/ccg-hook"), "#!/bin/sh\necho '{'; kill -KILL $$\n")?;
    Session::open(world)?.act([world.writing("written.txt", "x\n")])?;
    ensure!(world.has_file("written.txt"), "the tool was stopped");
    Ok(())
}
