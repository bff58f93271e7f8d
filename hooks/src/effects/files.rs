//! What each command writes and deletes.

use super::{Changes, Delete, Effects, GitCommand, Target, Write, WriteKind, edits, find, lists};
use crate::base::text::is_in;
use crate::shell::{Command, OutputFile, Stream, Word};
use std::path::Path;

/// Devices that keep nothing.
const SINKS: [&str; 6] =
    ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd", "/dev/tcp"];
/// A text that goes to many files is kept for only as many as fit in this.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// Lists the writes and deletes of all the call's commands.
pub fn changes(effects: &Effects) -> Changes<'static> {
    let mut changes = Changes::default();
    let mut room = MAX_TEXT_BYTES;
    for (index, command) in effects.commands().iter().enumerate() {
        let mut step = Step { effects, command, index, changes: &mut changes, room: &mut room };
        step.redirects();
        if !command.arguments().iter().any(|word| word.as_str() == "--help") {
            step.program();
        }
    }
    changes
}

/// One command, whose changes are being added to those of the commands before it.
pub struct Step<'s, 'a> {
    pub effects: &'s Effects<'a>,
    pub command: &'s Command,
    pub index: usize,
    pub changes: &'s mut Changes<'static>,
    room: &'s mut usize,
}

impl Step<'_, '_> {
    /// Adds a write to each file that `word` names.
    pub fn write(&mut self, word: &Word, kind: &WriteKind<'static>, text: Option<&str>) {
        for target in self.effects.targets(word, self.command, false) {
            self.write_to(target, kind.clone(), text);
        }
    }

    /// Adds a write to `target`, unless that is a device such as `/dev/null`.
    pub fn write_to(&mut self, target: Target, kind: WriteKind<'static>, text: Option<&str>) {
        if target.path().is_some_and(|path| SINKS.iter().any(|sink| is_device(path, sink))) {
            return;
        }
        let text = text.filter(|text| text.len() <= *self.room);
        *self.room -= text.map_or(0, str::len);
        let text = text.map(|text| text.to_owned().into());
        self.changes.writes.push(Write { target, kind, text, step: self.index });
    }

    /// Adds a delete of each file that `word` names.
    pub fn delete(&mut self, word: &Word, is_recursive: bool) {
        let targets = self.effects.targets(word, self.command, true);
        if targets.is_empty() && !word.as_str().is_empty() {
            self.found_nothing(lists::bounds(word, self.command));
        }
        targets.into_iter().for_each(|target| self.delete_at(target, is_recursive, None));
    }

    fn found_nothing(&mut self, searched: Vec<Target>) {
        for target in searched {
            if let Target::Within(folder) = target {
                self.changes.empty_searches.push((self.index, folder));
            }
        }
    }

    /// Adds a delete or a move of `target`.
    pub fn delete_at(&mut self, target: Target, is_recursive: bool, moved_to: Option<&Path>) {
        let moved_to = moved_to.map(Into::into);
        self.changes.deletes.push(Delete { target, is_recursive, moved_to, step: self.index });
    }

    fn redirects(&mut self) {
        let command = self.command;
        for file in &command.other_outputs {
            self.write(&file.path, &replace_or_append(file.appends), None);
        }
        let Some(OutputFile { path, appends }) = &command.stdout else { return };
        let from = match command.prints() {
            Stream::File(name) if !appends => command.path(name.with_gaps()),
            _ => None,
        };
        let kind =
            from.map_or_else(|| replace_or_append(*appends), |from| WriteKind::Copy { from });
        self.write(path, &kind, edits::printed(command).as_deref());
    }

    fn program(&mut self) {
        let command = self.command;
        let options = command.options("");
        match &*command.program {
            "rm" | "unlink" | "rimraf" => {
                let is_recursive = options.has("-r -R --recursive") || command.program == "rimraf";
                options.operands.iter().for_each(|word| self.delete(word, is_recursive));
            }
            "shred" => {
                command.options("-n -s").operands.iter().for_each(|it| self.delete(it, false))
            }
            "find" if command.arguments().iter().any(|word| word.as_str() == "-delete") => {
                let exact =
                    |name: String| command.path(&name).map_or(Target::Unknown, Target::Path);
                let found = find::matches(self.effects, command);
                if found.as_ref().is_some_and(Vec::is_empty) {
                    self.found_nothing(lists::searched(command).unwrap_or_default());
                }
                let found = found.map(|names| names.into_iter().map(exact).collect());
                for target in
                    found.or_else(|| lists::searched(command)).unwrap_or(vec![Target::Unknown])
                {
                    self.delete_at(target, false, None);
                }
            }
            "tee" | "sponge" => {
                let (kind, text) =
                    (replace_or_append(options.has("-a --append")), edits::input(command));
                options.operands.iter().for_each(|word| self.write(word, &kind, text.as_deref()));
            }
            "dd" => {
                let operand = |name| {
                    let word = options.operands.iter().find(|word| word.as_str().starts_with(name));
                    word.map(|word| word.after(3))
                };
                let text = edits::input(command).filter(|_| operand("if=").is_none());
                let appends = options.operands.iter().any(|word| word.as_str().contains("append"));
                let kind = replace_or_append(appends);
                operand("of=").iter().for_each(|word| self.write(word, &kind, text.as_deref()));
            }
            "truncate" => {
                let options = command.options("-s -r --size --reference");
                let grows =
                    options.value("-s --size").is_some_and(|it| it.as_str().starts_with('+'));
                options
                    .operands
                    .iter()
                    .for_each(|it| self.write(it, &replace_or_append(grows), Some("")));
            }
            "touch" | "mkdir" => {
                let valued =
                    if command.program == "touch" { "-d -t -r --date" } else { "-m --mode" };
                let options = command.options(valued);
                options.operands.iter().for_each(|word| self.write(word, &WriteKind::Create, None));
            }
            "curl" => self.output("-o --output", "-H -d -X -u -w -A -F"),
            "wget" => self.output("-O --output-document", ""),
            "sort" => self.output("-o --output", "-k -t"),
            "tar" | "unzip" => self.unpack(),
            "cp" | "mv" | "ln" | "install" => self.copy(command.arguments(), &command.program),
            "rsync" => self.rsync(),
            "git" => GitCommand::new(command).iter().for_each(|git| self.git(git)),
            _ => {
                self.edit_in_place();
                self.script();
            }
        }
    }

    /// Adds the file that one of the options `names` sends the result to.
    fn output(&mut self, names: &str, other_valued: &str) {
        let options = self.command.options(&format!("{names} {other_valued}"));
        for word in options.values(names).filter(|word| word.as_str() != "-") {
            let is_input = options.operands.iter().any(|other| other.as_str() == word.as_str());
            self.write(word, &if is_input { edits::IN_PLACE } else { WriteKind::Replace }, None);
        }
    }

    fn unpack(&mut self) {
        let command = self.command;
        let (unpacks, option) = match &*command.program {
            "unzip" => (!command.options("-d").has("-l -p -t"), "-d"),
            _ => {
                // Only the first argument can be options without a dash, as in `tar xf a.tar`.
                let first = command.arguments().first().map_or("", Word::as_str);
                let unpacks = command.options("-C -f").has("-x --extract")
                    || !first.starts_with('-') && first.contains('x');
                (unpacks, "-C --directory")
            }
        };
        let options = command.options(&format!("{option} -f"));
        let folder = command.path(options.value(option).map_or("", Word::as_str));
        if unpacks {
            self.write_to(folder.map_or(Target::Unknown, Target::Within), WriteKind::Replace, None);
        }
    }

    fn git(&mut self, git: &GitCommand) {
        let options = git.options("-b -B -o --branch --depth --origin");
        let folder = git.folder.as_deref().map(Into::into);
        let command = &Command { folder, ..self.command.clone() };
        let Self { effects, index, .. } = *self;
        let mut step = Step { effects, command, index, changes: self.changes, room: self.room };
        let new_folder = match git.verb {
            "clone" if options.operands.len() == 1 => {
                options.operand(0).trim_end_matches(".git").rsplit(['/', ':']).next()
            }
            "clone" => Some(options.operand(1)),
            "worktree" if options.operand(0) == "add" => Some(options.operand(1)),
            "init" => Some(options.operand(0)),
            _ => None,
        };
        if let Some(path) = new_folder.filter(|it| !it.is_empty()).and_then(|it| command.path(it)) {
            return step.write_to(Target::Path(path), WriteKind::Create, None);
        }
        let is_file = |word: &&Word| {
            word.is_glob() || command.path(word.as_str()).is_some_and(|it| it.exists())
        };
        match git.verb {
            _ if options.has("-n --dry-run --cached --check") => {}
            "rm" => options.operands.iter().for_each(|word| step.delete(word, options.has("-r"))),
            "mv" => step.copy(git.arguments, "mv"),
            "apply" => step.patch(),
            "restore" if options.has("-S --staged") && !options.has("-W --worktree") => {}
            "checkout" if !options.operands.iter().any(is_file) => {}
            "reset" if !options.has("--hard") => {}
            verb if is_in("restore checkout reset clean", verb) => {
                let folder = git.folder.clone().map_or(Target::Unknown, Target::Within);
                step.write_to(folder, edits::IN_PLACE, None);
            }
            _ => {}
        }
    }
}

fn replace_or_append(appends: bool) -> WriteKind<'static> {
    if appends { WriteKind::Append } else { WriteKind::Replace }
}

/// On Windows, `/dev/null` has been given the working folder's drive.
fn is_device(path: &Path, device: &str) -> bool {
    let from_root =
        path.components().skip_while(|it| matches!(it, std::path::Component::Prefix(_)));
    from_root.collect::<std::path::PathBuf>().starts_with(device)
}
