//! What a word names, once its globs are matched and the lists that feed it are worked out.

use super::{Effects, GitCommand, Target, find};
use crate::base::text::is_in;
use crate::shell::{self, Command, Stream, Text, Word};
use crate::sys::files;
use std::path::Path;

const MAX_LIST_BYTES: usize = 1 << 20;
/// `grep` patterns past this are not tried.
const MAX_PATTERN_BYTES: usize = 200;
const GREP_VALUED: &str = "-e -f -m -g -t --regexp --include --exclude --exclude-dir --glob --type";

impl Effects<'_> {
    /// What `words` come to in `folder`, if all of that can be known. This may ask git.
    pub fn names(&self, words: &[&Word], folder: &Path) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for word in words {
            for word in self.filled(word, true)? {
                // A pattern that matches no file reaches the program as it is.
                let matches = word.names(Some(folder)).filter(|names| !names.is_empty());
                names.extend(matches.or_else(|| Some(vec![word.pattern()?]))?);
            }
        }
        Some(names)
    }

    /// The files that `word` names to `command`. For a delete, git may be asked, and an unknown
    /// part of a name counts as any text.
    pub(super) fn targets(&self, word: &Word, command: &Command, deletes: bool) -> Vec<Target> {
        let Some(words) = self.filled(word, deletes) else { return bounds(word, command) };
        words.iter().flat_map(|word| located(word, command, deletes)).collect()
    }

    fn filled(&self, word: &Word, asks_git: bool) -> Option<Vec<Word>> {
        let Some(list) = &word.list else { return Some(vec![word.clone()]) };
        Some(self.lines(list, asks_git)?.iter().map(|line| word.with_item(line)).collect())
    }

    /// The lines that `command` prints, or more than those.
    fn lines(&self, command: &Command, asks_git: bool) -> Option<Vec<String>> {
        let options = command.options(GREP_VALUED);
        let folder = command.folder.as_deref();
        let input = || match (&command.stdin, &command.piped_from) {
            (Stream::File(name), _) if name.literal().is_some() => {
                file_lines(&command.path(name.with_gaps())?)
            }
            (_, Some(from)) => self.lines(from, asks_git),
            (stdin, None) => Some(split(stdin.text()?.literal()?)),
        };
        match &*command.program {
            "find" => find::matches(self, command),
            "git" if asks_git => self.git_lines(&GitCommand::new(command)?),
            "ls" => listing(command),
            "cat" if !options.operands.is_empty() => {
                let files =
                    options.operands.iter().map(|it| file_lines(&command.path(it.as_str())?));
                Some(files.collect::<Option<Vec<_>>>()?.concat())
            }
            "echo" => {
                let names = options.operands.iter().map(|word| word.names(folder));
                Some(split(
                    &names.collect::<Option<Vec<_>>>()?.concat().join("\n").replace(' ', "\n"),
                ))
            }
            "grep" | "egrep" | "rg" if command.piped_from.is_some() => filtered(input()?, command),
            program
                if is_in(
                    "xargs parallel read mapfile readarray cat sort uniq head tail tr",
                    program,
                ) =>
            {
                input()
            }
            _ => Some(split(command.prints().text()?.literal()?)),
        }
    }

    /// Asks git for a list of files or branches, with only those options that choose the items.
    fn git_lines(&self, git: &GitCommand) -> Option<Vec<String>> {
        let options = git.options("--format");
        let words: Vec<_> = git.arguments.iter().map(Word::pattern).collect::<Option<_>>()?;
        let words = words.iter().map(String::as_str);
        let question: Vec<_> = match git.verb {
            "ls-files" if options.has_only("-z -o -m -d -i -c --others --modified --deleted --ignored --cached --exclude-standard --directory") => {
                ["ls-files", "-z"].into_iter().chain(words).collect()
            }
            "diff" if options.has("--name-only") && options.has_only("-z --name-only --cached --staged --diff-filter --relative") => {
                ["diff", "-z"].into_iter().chain(words).collect()
            }
            "branch" if options.has_only("--list --format --merged --no-merged") => {
                let filter = ["--merged", "--no-merged"].into_iter().find(|it| options.has(it));
                let commit = Some(options.operand(0)).filter(|it| !it.is_empty()).unwrap_or("HEAD");
                let start = ["branch", "--list", "--format=%(refname:short)"].into_iter();
                let patterns = options.operands.iter().filter(|_| filter.is_none());
                let patterns: Vec<_> = patterns.map(|word| word.pattern()).collect::<Option<_>>()?;
                let rest = filter.into_iter().flat_map(|it| [it, commit]).chain(["--"]);
                let question: Vec<_> = start.chain(rest).chain(patterns.iter().map(String::as_str)).collect();
                return Some(split(&self.git(git.folder.as_deref()?).output(&question).ok()?));
            }
            _ => return None,
        };
        Some(split(&self.git(git.folder.as_deref()?).output(&question).ok()?))
    }
}

fn located(word: &Word, command: &Command, deletes: bool) -> Vec<Target> {
    let folder = command.folder.as_deref();
    let exact = |name: &String| match command.path(name) {
        // With a slash after it, a link stands for the folder that it leads to.
        Some(path) if name.ends_with('/') && path.is_symlink() => {
            Target::Path(files::real_path(&path))
        }
        path => path.map_or(Target::Unknown, Target::Path),
    };
    let all = |names: Vec<String>| {
        names.iter().filter(|it| !it.is_empty()).map(exact).collect::<Vec<_>>()
    };
    if let Some(names) = word.names(folder) {
        return all(names);
    }
    let text = word.as_str();
    let (parent, name) = text.trim_end_matches('/').rsplit_once('/').unwrap_or(("", text));
    let has_fixed_name = !parent.contains(Text::GAP) && name.contains(char::is_alphanumeric);
    // `rm -rf $UNSET/*` reaches the root.
    let guesses = [Some(word.without_unset()), has_fixed_name.then(|| word.as_glob())];
    for guess in guesses.into_iter().flatten().filter(|_| deletes) {
        let mut found = guess.names(folder).map(all).unwrap_or_default();
        found.retain(|target| target.path().is_some_and(Path::exists));
        if !found.is_empty() {
            return found;
        }
    }
    if deletes && has_fixed_name { vec![Target::Unknown] } else { bounds(word, command) }
}

/// The folders that hold whatever `word` turns out to name.
pub(super) fn bounds(word: &Word, command: &Command) -> Vec<Target> {
    let fixed = word.as_str().split(Text::GAP).next().unwrap_or_default();
    let parent = fixed.rfind('/').map_or("", |slash| &fixed[..=slash]);
    let is_placed = !fixed.is_empty() || word.pattern().is_some();
    let own = command.path(parent).filter(|_| is_placed).map(|folder| vec![Target::Within(folder)]);
    own.or_else(|| searched(word.list.as_deref()?)).unwrap_or_else(|| vec![Target::Unknown])
}

/// The folders from which `command`, or one before it in its pipe, picks files.
pub(super) fn searched(command: &Command) -> Option<Vec<Target>> {
    let options = command.options(GREP_VALUED);
    let words: Vec<&Word> = match &*command.program {
        "find" => find::roots(command).iter().collect(),
        _ if command.piped_from.is_some() => return searched(command.piped_from.as_ref()?),
        "fd" => {
            let own = command
                .arguments()
                .split(|it| is_in("-x -X --exec --exec-batch", it.as_str()))
                .next()?;
            shell::Arguments::new(own, "-e -t -E -d").operands.into_iter().skip(1).collect()
        }
        "grep" | "rg" => {
            options.operands.iter().skip(usize::from(!options.has("-e"))).copied().collect()
        }
        "git" if is_in("ls-files diff status grep", options.operand(0)) => Vec::new(),
        _ => return None,
    };
    let folder = command.folder.as_deref();
    let mut names =
        words.iter().map(|word| word.names(folder)).collect::<Option<Vec<_>>>()?.concat();
    names.extend(words.is_empty().then(String::new));
    names.iter().map(|name| shell::locate(folder, name).map(Target::Within)).collect()
}

fn split(text: &str) -> Vec<String> {
    text.split(['\n', '\0']).map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect()
}

fn file_lines(path: &Path) -> Option<Vec<String>> {
    Some(split(&files::read(path, MAX_LIST_BYTES).ok()??))
}

/// What `ls` prints.
fn listing(command: &Command) -> Option<Vec<String>> {
    let (options, folder) = (command.options(""), command.folder.as_deref());
    let names = options.operands.iter().map(|word| word.names(folder));
    let mut names = names.collect::<Option<Vec<_>>>()?.concat();
    names.extend(options.operands.is_empty().then(|| ".".into()));
    let mut lines = Vec::new();
    for name in names {
        match command.path(&name)?.read_dir().ok().filter(|_| !options.has("-d")) {
            Some(entries) => {
                let inside = entries.flatten().filter_map(|it| it.file_name().into_string().ok());
                lines.extend(inside.filter(|it| !it.starts_with('.') || options.has("-a -A")));
            }
            None => lines.push(name),
        }
    }
    Some(lines)
}

/// The `lines` that a `grep` lets through.
fn filtered(mut lines: Vec<String>, grep: &Command) -> Option<Vec<String>> {
    let options = grep.options(GREP_VALUED);
    let patterns = options.values("-e --regexp").chain(options.operands.first().copied());
    let mut pattern = patterns.map(Word::pattern).collect::<Option<Vec<_>>>()?.join("\n");
    if grep.program == "grep" && !options.has("-E") {
        pattern = pattern.replace("\\|", "\n");
    }
    // Without groups, a pattern this short cannot take long on a file name.
    let is_plain = !pattern.contains(")*")
        && !pattern.contains(")+")
        && pattern.matches(['*', '+']).count() < 4;
    // These mean something else to JavaScript, whose patterns are the ones that we can run.
    let is_posix =
        ["\\(", "\\+", "\\?", "\\{", "\\<", "\\>", "[:"].iter().any(|it| pattern.contains(it));
    if !is_plain
        || is_posix
        || pattern.len() > MAX_PATTERN_BYTES
        || !options.has_only("-v -E -e -i -z --regexp")
    {
        return Some(lines);
    }
    let flags = if options.has("-i") { "i" } else { "" };
    if let Ok(pattern) = regress::Regex::with_flags(&pattern.replace('\n', "|"), flags) {
        lines.retain(|line| pattern.find(line).is_some() != options.has("-v"));
    }
    Some(lines)
}
