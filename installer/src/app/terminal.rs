//! Everything that is shown or asked. A closed pipe is not an error here.

use anyhow::{Result, bail};
use console::{Key, Term, style};
use std::fmt::Display;
use std::io::{IsTerminal, Write};

/// Prints output and asks questions.
#[derive(Clone, Copy)]
pub struct Terminal {
    /// Whether someone is there to answer a question.
    pub is_interactive: bool,
    /// `None` in a pipe, where lines stay whole for the next program.
    width: Option<usize>,
    is_muted: bool,
}

impl Terminal {
    /// Detects whether this process has a terminal, and its width.
    pub fn from_process() -> Self {
        let is_shown = std::io::stdout().is_terminal();
        Self {
            is_muted: false,
            is_interactive: is_shown
                && std::io::stdin().is_terminal()
                && std::io::stderr().is_terminal(),
            width: Term::stdout()
                .size_checked()
                .filter(|_| is_shown)
                .map(|(_, columns)| columns.into()),
        }
    }

    /// Returns a terminal that shows only errors, for a step before JSON output.
    pub fn muted(self) -> Self {
        Self { is_muted: true, ..self }
    }

    /// Prints a line exactly as given.
    pub fn print(self, text: impl Display) {
        if !self.is_muted {
            let _ = std::io::stdout().write_all(format!("{text}\n").as_bytes());
        }
    }

    /// Prints prose, wrapped to the terminal under its own indent.
    pub fn say(self, text: impl Display) {
        for line in text.to_string().split('\n') {
            let (indent, rest) =
                line.split_at(line.len() - line.trim_start_matches([' ', '-']).len());
            self.hanging(indent, rest);
        }
    }

    /// Prints `text` after `label`, with a hanging indent.
    pub fn hanging(self, label: &str, text: &str) {
        self.print(self.wrap(label, text));
    }

    /// Puts `text` after `label`, wrapped between words so that it stays clear of the label.
    pub fn wrap(self, label: &str, text: &str) -> String {
        let indent = " ".repeat(console::measure_text_width(label));
        let options = textwrap::Options::new(self.width.unwrap_or(usize::MAX))
            .initial_indent(label)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(text, options)
    }

    /// Prints a line in bold.
    pub fn heading(self, text: impl Display) {
        self.say(style(text).bold());
    }

    /// Prints `value` as indented JSON.
    pub fn json(self, value: &impl serde::Serialize) -> Result<()> {
        self.print(serde_json::to_string_pretty(value)?);
        Ok(())
    }

    /// Prints rows in aligned columns. One that is too wide continues below its first cell.
    pub fn table(self, indent: &str, rows: &[Vec<String>]) {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let width_of = |column: usize| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| console::measure_text_width(cell)).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..columns).map(width_of).collect();
        for row in rows {
            let pad = |(cell, &width): (&String, &usize)| {
                console::pad_str(cell, width, console::Alignment::Left, None).into_owned()
            };
            let cells: Vec<_> = row.iter().zip(&widths).map(pad).collect();
            let line = [indent, cells.join("  ").trim_end()].concat();
            match (self.width, &row[..]) {
                // Padding that wraps lines nothing up, and hides where a row starts.
                (Some(width), [first, rest @ ..]) if console::measure_text_width(&line) > width => {
                    self.hanging(indent, first);
                    let rest: Vec<_> =
                        rest.iter().filter(|cell| !cell.is_empty()).cloned().collect();
                    self.hanging(&format!("{indent}  "), &rest.join(", "));
                }
                _ => self.print(line),
            }
        }
    }

    /// Prints an error and its causes on stderr.
    pub fn error(self, error: &anyhow::Error) {
        let label = style("error:").red().bold().for_stderr();
        let width = Term::stderr().size_checked().filter(|_| std::io::stderr().is_terminal());
        let on_stderr = Self { width: width.map(|(_, columns)| columns.into()), ..self };
        let _ =
            writeln!(std::io::stderr(), "{}", on_stderr.wrap("", &format!("{label} {error:#}")));
    }

    /// Asks for a yes or a no, unless `yes` is set. Without a terminal it fails rather than waits.
    pub fn confirm(self, question: &str, yes: bool) -> Result<bool> {
        if yes {
            return Ok(true);
        }
        if !self.is_interactive {
            bail!("nothing was changed: there is no terminal to ask in. Add --yes to go ahead");
        }
        Ok(self.ask(question)? == Some(true))
    }

    /// Asks for a yes or a no. `None` if the user leaves with Esc.
    pub fn ask(self, question: &str) -> Result<Option<bool>> {
        let prompt = dialoguer::Confirm::new().with_prompt(question).default(true);
        answer(|| prompt.interact_opt())
    }

    /// Asks for a yes or a no. `None` if the user wants the details first.
    pub fn confirm_or_details(self, question: &str) -> Result<Option<bool>> {
        let screen = Term::stderr();
        screen.write_str(&format!("{question} [Y/n, or d for details] "))?;
        let (answer, word) = loop {
            match answer(|| Ok(screen.read_key()?))? {
                Key::Enter | Key::Char('y' | 'Y') => break (Some(true), "yes"),
                Key::Escape | Key::Char('n' | 'N' | 'q') => break (Some(false), "no"),
                Key::Char('d' | 'D') => break (None, "details"),
                _ => {}
            }
        };
        screen.write_line(word)?;
        Ok(answer)
    }

    /// Has the user choose one of `rows`, each a name and a description. `None` on Esc.
    pub fn choose(self, title: &str, rows: &[(&str, String)]) -> Result<Option<usize>> {
        let items = self.items(rows.iter().map(|(name, about)| (*name, &**about)));
        let prompt =
            dialoguer::Select::new().with_prompt(title).items(items).default(0).report(false);
        let chosen = answer(|| prompt.interact_opt())?;
        chosen.inspect(|&row| self.say(format!("{title}: {}", rows[row].0)));
        Ok(chosen)
    }

    /// Lines up names and descriptions. Each is cut to one line, since more break the redrawing.
    fn items<'a>(self, rows: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Vec<String> {
        let names = rows.clone().map(|(name, _)| name.len()).max().unwrap_or(0);
        let room = self.width.unwrap_or(80).saturating_sub("> [x]  ".len()).max(names);
        let item = |(name, about)| {
            console::truncate_str(&format!("{name:names$}  {about}"), room, "…").into_owned()
        };
        rows.map(item).collect()
    }

    /// Has the user tick any of `rows`, each a name, a description and its first state. `None` on
    /// Esc.
    pub fn pick(self, title: &str, rows: &[(&str, String, bool)]) -> Result<Option<Vec<String>>> {
        let items = self.items(rows.iter().map(|(name, about, _)| (*name, &**about)));
        let items = items.into_iter().zip(rows.iter().map(|&(.., is_ticked)| is_ticked));
        let prompt =
            dialoguer::MultiSelect::new().with_prompt(title).items_checked(items).report(false);
        let Some(ticked) = answer(|| prompt.interact_opt())? else { return Ok(None) };
        let chosen: Vec<_> = ticked.into_iter().map(|row| rows[row].0.to_owned()).collect();
        self.say(format!("{title}: {}", chosen.join(", ")));
        Ok(Some(chosen))
    }
}

fn answer<T>(ask: impl FnOnce() -> dialoguer::Result<T>) -> Result<T> {
    crate::app::interrupts::catch_interrupts();
    ask().map_err(|dialoguer::Error::IO(error)| {
        show_cursor();
        match error.kind() {
            std::io::ErrorKind::Interrupted => {
                anyhow::Error::new(crate::app::interrupts::Interrupted)
                    .context("nothing was changed")
            }
            _ => error.into(),
        }
    })
}

/// Shows the cursor, which prompts hide.
pub fn show_cursor() {
    if std::io::stderr().is_terminal() {
        let _ = Term::stderr().show_cursor();
    }
}

/// Escapes the characters in one line of untrusted text that are invisible, move the cursor or
/// reorder the line.
pub fn escape_controls(line: &str) -> String {
    let show = |c: char| match c {
        '\t' => "    ".into(),
        '\u{200B}'..='\u{200F}'
        | '\u{2028}'..='\u{202E}'
        | '\u{2060}'..='\u{2069}'
        | '\u{FEFF}' => c.escape_unicode().to_string(),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    line.chars().map(show).collect()
}
