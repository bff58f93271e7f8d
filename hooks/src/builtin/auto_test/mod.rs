//! `auto-test`: runs the tests when the agent stops after changing files.

mod activity;
mod changes;
mod excerpt;
mod suite;
#[cfg_attr(not(target_os = "linux"), path = "watcher/none.rs")]
pub(crate) mod watcher;

pub use suite::Suite;

use crate::call::Call;
use crate::catalog::LONG_TIMEOUT_SECONDS;
use crate::event::EventKind;
use crate::outcome::{Outcome, Verdict};
use crate::process::{self, End};
use activity::{Activity, Noted};
use anyhow::{Context, Result};
use std::time::Duration;

/// Less than the host waits, so that the suite is ended and the user told.
const TIMEOUT: Duration = Duration::from_secs(LONG_TIMEOUT_SECONDS as u64 - 10);
const PYTEST_FOUND_NO_TESTS: End = End::Exited(5);

pub fn run(call: &Call) -> Result<Outcome> {
    match call.event.kind {
        EventKind::UserPromptSubmit => activity::note_prompt(call)?,
        EventKind::PreToolUse => {
            if activity::note_tool(call)? == Noted::FirstCommand {
                watcher::start(call)?;
            }
        }
        _ if call.event.continued => activity::note_skipped_stop(call)?,
        _ => return at_stop(call),
    }
    Ok(Outcome::silent())
}

fn at_stop(call: &Call) -> Result<Outcome> {
    let Some(activity) = Activity::of_turn(call)? else { return Ok(Outcome::silent()) };
    let inquiry = activity.first_command.and_then(|since| watcher::Inquiry::begin(call, since));
    let Some(suite) = trusted_suite(call) else { return Ok(Outcome::silent()) };
    let has_changes = changes::any(call, &activity, inquiry);
    let outcome = if has_changes { test(call, &suite) } else { Ok(Outcome::silent()) };
    // Only now, so that what the suite wrote is no change.
    activity::settle(call)?;
    outcome
}

fn trusted_suite(call: &Call) -> Option<Suite> {
    let suite = Suite::find(call.project(), call.project_config(), call.config());
    suite.filter(|suite| call.trusts(&suite.grant))
}

fn test(call: &Call, suite: &Suite) -> Result<Outcome> {
    let mut command = process::shell(&suite.command);
    // Runners take `CI` to mean: do not watch, do not ask.
    command.current_dir(&call.project().root).env("CI", "true").env("NO_COLOR", "1");
    let run = process::run_merged(command, b"", TIMEOUT).context("cannot start the tests")?;
    let name = crate::text::one_line(&suite.command, 200);
    if run.succeeded() || run.end == PYTEST_FOUND_NO_TESTS && name.ends_with("pytest -q") {
        return Ok(Outcome::silent());
    }
    if run.never_started() || run.end == End::TimedOut {
        let how = if run.never_started() { "is not installed" } else { "timed out" };
        call.tell_once(format!(
            "ccg: the test command `{name}` {how}. To use another, set `command` under \
             [auto-test] in .ccg/config.toml."
        ));
        return Ok(Outcome::silent());
    }
    Ok(Outcome::verdict(Verdict::Continue(format!(
        "The tests fail: `{name}` {}. If your changes caused this, fix it; if not, tell the user. \
         This is reported once, so check a fix yourself.\n\
         <ccg-test-output>\n{}\n</ccg-test-output>",
        run.end,
        excerpt::useful_end(&run.stdout, call.host.budget),
    ))))
}
