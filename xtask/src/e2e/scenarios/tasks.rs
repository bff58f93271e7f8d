//! Starting a task, keeping to the right one, and stopping at its gate.

use super::{GATE, SESSION, STATE, write_task};
use crate::e2e::model::Call;
use crate::e2e::session::{Session, Turn};
use crate::e2e::world::World;
use anyhow::{Result, ensure};

pub fn slash_command(world: &World) -> Result<()> {
    world.install(&[])?;
    let mut session = Session::open(world)?;
    // As a model would, run the very command that the slash command's text gives.
    let follow = |request: &str| {
        let command = request.split('`').find(|code| code.contains(" task new "))?;
        Some(Call::Shell(command.replace("Short title", "Add dark mode")))
    };
    let first = session.play("/ccg:task add a dark mode", vec![Box::new(follow)])?.sent;
    first.has("add a dark mode")?;
    first.lacks(STATE)?;
    session.say("go on")?.sent.last_block(STATE)?.has("Task: Add dark mode (in_progress)")
}

pub fn two_sessions(world: &World) -> Result<()> {
    let mut sessions = each_with_a_task(world)?;
    for (session, title) in sessions.iter_mut().zip(TITLES) {
        session.say("go on")?.sent.last_block(STATE)?.has(&format!("Task: {title}"))?;
    }
    Ok(())
}

pub fn clear(world: &World) -> Result<()> {
    let mut sessions = each_with_a_task(world)?;
    for (session, title) in sessions.iter_mut().zip(TITLES) {
        session.command("/clear")?;
        let sent = session.say("go on")?.sent;
        sent.lacks("task new")?;
        for block in [SESSION, STATE] {
            sent.last_block(block)?.has(&format!("Task: {title}"))?;
        }
    }
    Ok(())
}

const TITLES: [&str; 2] = ["Mend the login", "Write the export"];

/// Sessions that are open at once in one folder.
fn each_with_a_task<'a>(world: &'a World) -> Result<Vec<Session<'a>>> {
    world.install(&[])?;
    let start = |title| {
        let mut session = Session::open(world)?;
        session.act([Call::Shell(format!("~/.local/bin/ccg-install task new '{title}'"))])?;
        Ok(session)
    };
    TITLES.into_iter().map(start).collect()
}

pub fn hard_stop_asks(world: &World) -> Result<()> {
    let questions = write_around_a_gate(world)?.screen.questions;
    let is_ours = questions.len() == 1 && questions[0].to_string().contains("HARD STOP");
    ensure!(is_ours, "the user should be asked once, with the reason: {questions:?}");
    Ok(())
}

pub fn hard_stop_denies(world: &World) -> Result<()> {
    write_around_a_gate(world)?.sent.has("HARD STOP before changing early.txt")
}

/// Gives the turn that was played while the gate was open.
fn write_around_a_gate(world: &World) -> Result<Turn> {
    write_task(world, GATE)?;
    world.install(&["--hooks", "hard-stop"])?;
    let mut session = Session::open(world)?;
    let notes = ".ccg/tasks/add-jwt-auth/notes.md";
    let gated = session.act([world.writing("early.txt", "x\n"), world.writing(notes, "x\n")])?;
    ensure!(!world.has_file("early.txt"), "a write went past the gate");
    ensure!(world.has_file(notes), "a write inside .ccg was stopped");
    world.ccg(&["task", "approve"])?;
    session.act([world.writing("later.txt", "x\n")])?;
    ensure!(world.has_file("later.txt"), "a write was stopped after the approval");
    Ok(gated)
}
