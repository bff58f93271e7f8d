//! `ccg-install log`: the rows of the activity record.

use crate::app::terminal::escape_controls;
use crate::app::{App, time};
use anyhow::Result;
use ccg_hooks::state::activity::{self, Action, Reader, Row};
use console::style;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

const CHECK_EVERY: Duration = Duration::from_millis(200);
/// How much of a session's id is shown, which is enough for `--session`.
const SHORT_ID: usize = 8;

/// The arguments of `log`.
#[derive(clap::Args)]
pub struct Args {
    /// Only the session whose id starts with ID [default: this project's latest]
    #[arg(long, value_name = "ID")]
    session: Option<Option<String>>,
    /// Keep running, and show each new row
    #[arg(short, long)]
    follow: bool,
    /// Print each row as a line of JSON
    #[arg(long)]
    json: bool,
}

/// Prints the recorded rows, and with `--follow` each new one.
pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let rows = activity::rows(&app.places);
    let latest = || super::status::in_project(app, &rows).last().map(|row| row.session.clone());
    let session = args.session.clone().map(|id| id.or_else(latest));
    let is_wanted = |row: &Row| {
        session.as_ref().is_none_or(|id| id.as_ref().is_some_and(|id| row.session.starts_with(id)))
    };
    let mut heading = String::new();
    // Unlike other output, this must end when nobody reads it any more.
    let mut show = |rows: &[Row]| {
        let lines = rows.iter().filter(|row| is_wanted(row)).map(|row| match args.json {
            true => Ok(serde_json::to_string(row)? + "\n"),
            false => Ok(describe(app, row, &mut heading)),
        });
        let text = lines.collect::<Result<String>>()?;
        anyhow::Ok(std::io::stdout().write_all(text.as_bytes()).is_ok())
    };
    if !args.json && rows.is_empty() {
        app.terminal.say(super::status::why_empty(app));
    } else if !args.json && !rows.iter().any(is_wanted) {
        app.terminal.say("Nothing is recorded for that session.");
    }
    let mut is_open = show(&rows)?;
    let mut follower = Follower { newest: rows.last().map(|row| row.time), open: None };
    while args.follow && is_open {
        is_open = show(&follower.new_rows(&activity::path(&app.places)))?;
        std::thread::sleep(CHECK_EVERY);
    }
    Ok(ExitCode::SUCCESS)
}

/// One line, after a heading if the row is from another session than the `last` one.
fn describe(app: &App, row: &Row, last: &mut String) -> String {
    let session: String = row.session.chars().take(SHORT_ID).collect();
    let heading =
        format!("{}, {}, session {session}", app.places.show(Path::new(&row.project)), row.host);
    let mut text = String::new();
    if *last != heading {
        text = format!("{}\n", style(escape_controls(&heading)).bold());
        *last = heading;
    }
    let action = style(<&str>::from(row.action));
    let action = match row.action {
        Action::Denied | Action::Failed => action.red(),
        Action::Asked | Action::Continued => action.yellow(),
        Action::Added | Action::Ran => action,
    };
    let size = if row.size > 0 { format!("{} chars, ", row.size) } else { String::new() };
    let cost = style(format!("({size}{:.1} ms)", row.microseconds as f64 / 1e3)).dim();
    let what = [action.to_string(), escape_controls(&row.subjects.join(", ")), cost.to_string()];
    let what: Vec<_> = what.into_iter().filter(|part| !part.is_empty()).collect();
    let label = format!("  {} {:16} ", time::local(row.time), escape_controls(&row.hook));
    text + &app.terminal.wrap(&label, &what.join(" ")) + "\n"
}

/// Reads on from file to file, as the record sets full ones aside.
struct Follower {
    /// The time of the last row that was shown before any file was opened.
    newest: Option<jiff::Timestamp>,
    open: Option<(same_file::Handle, Reader)>,
}

impl Follower {
    fn new_rows(&mut self, path: &Path) -> Vec<Row> {
        let current = same_file::Handle::from_path(path).ok();
        let mut rows = self.open.as_mut().map(|(_, reader)| reader.new_rows()).unwrap_or_default();
        if let Some(handle) =
            current.filter(|now| self.open.as_ref().is_none_or(|(old, _)| old != now))
            && let Ok(file) = handle.as_file().try_clone()
        {
            let (_, reader) = self.open.insert((handle, Reader::new(file)));
            let shown = self.newest.take();
            let all = reader.new_rows();
            let unseen = all.iter().rposition(|row| Some(row.time) == shown).map_or(0, |at| at + 1);
            rows.extend(all.into_iter().skip(unseen));
        }
        rows
    }
}
