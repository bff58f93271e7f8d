//! Programs that only start another: `env`, `timeout`, `bash -c` and their like.

use super::{Command, Stream, Text, Word};

struct Launcher {
    name: &'static str,
    /// Options whose value is the next word.
    valued: &'static [&'static str],
    /// Words of its own after the options.
    operands: usize,
}

const fn launcher(name: &'static str, valued: &'static [&'static str]) -> Launcher {
    Launcher { name, valued, operands: 0 }
}

const TIMEOUT_OPTIONS: &[&str] = &["-k", "-s", "--kill-after", "--signal"];

const LAUNCHERS: [Launcher; 11] = [
    launcher("command", &[]),
    launcher("env", &["-u", "-C", "--unset", "--chdir"]),
    launcher("exec", &["-a"]),
    launcher("nice", &["-n", "--adjustment"]),
    launcher("nohup", &[]),
    launcher("setsid", &[]),
    launcher("stdbuf", &["-i", "-o", "-e"]),
    launcher("sudo", &["-u", "-g", "-C", "-D", "-p", "--user", "--group"]),
    launcher("time", &["-f", "-o"]),
    Launcher { operands: 1, ..launcher("timeout", TIMEOUT_OPTIONS) },
    Launcher { operands: 1, ..launcher("gtimeout", TIMEOUT_OPTIONS) },
];

pub fn program(word: &Word) -> String {
    let name = word.text.with_gaps().rsplit(['/', '\\']).next().unwrap_or_default();
    if name.contains(Text::GAP) {
        return String::new();
    }
    let name = name.to_ascii_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}

/// How many words come before the program that really runs.
pub fn length(words: &[Word]) -> usize {
    let mut start = 0;
    while let Some(length) = launcher_length(&words[start..]) {
        start += length;
    }
    start
}

fn launcher_length(words: &[Word]) -> Option<usize> {
    let name = program(words.first()?);
    let launcher = LAUNCHERS.iter().find(|launcher| launcher.name == name)?;
    let mut length = 1;
    loop {
        let word = words.get(length)?.text.with_gaps();
        let is_assignment = word.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
        match word {
            // These only look the program up.
            "-v" | "-V" if name == "command" => return None,
            _ if launcher.valued.contains(&word) => length += 2,
            _ if word.starts_with('-') || is_assignment => length += 1,
            _ => return Some(length + launcher.operands).filter(|&length| length < words.len()),
        }
    }
}

/// The script that `command` has a shell run, where the command line holds it.
pub fn script(command: &Command) -> Option<Word> {
    let arguments = command.arguments();
    if command.program == "eval" {
        let words: Vec<_> = arguments.iter().map(|word| word.text.with_gaps()).collect();
        let range = arguments.first()?.range.start..arguments.last()?.range.end;
        return Some(Word { text: words.join(" ").into(), range });
    }
    if !["bash", "sh", "zsh", "dash", "ksh"].contains(&&*command.program) {
        return None;
    }
    let mut has_script = false;
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let Some(flags) = word.text.with_gaps().strip_prefix(['-', '+']) else {
            return has_script.then(|| word.clone());
        };
        if !flags.starts_with('-') {
            has_script |= flags.contains('c');
            if flags.ends_with(['o', 'O']) {
                words.next();
            }
        }
    }
    match &command.stdin {
        Stream::Heredoc(doc) => Some(Word { text: doc.text.clone(), range: doc.body.clone() }),
        Stream::HereString(word) => Some(word.clone()),
        _ => None,
    }
}
