//! A command's word, and the parts of it that the shell fills in: braces, globs and listed items.

use super::{Command, Text};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

// A grammar writes these in a value for what is special. Like `Text::GAP`, they are code points
// that Unicode keeps out of real text.
/// A `*` that matches file names.
pub const STAR: char = '\u{FDD0}';
const QUESTION: char = '\u{FDD1}';
const BRACKET: char = '\u{FDD2}';
/// One of the lines that another command prints.
pub const ITEM: char = '\u{FDD3}';
/// A variable that nothing is known to have set.
pub const UNSET: char = '\u{FDD4}';
/// The end of one word and the start of the next.
pub const SPLIT: char = '\u{FDD5}';
const OPEN: char = '\u{FDD6}';
const COMMA: char = '\u{FDD7}';
const CLOSE: char = '\u{FDD8}';

const GLOB: [char; 3] = [STAR, QUESTION, BRACKET];
const UNKNOWN: [char; 3] = [Text::GAP, ITEM, UNSET];
const MARKS: [(char, char); 6] =
    [('*', STAR), ('?', QUESTION), ('[', BRACKET), ('{', OPEN), (',', COMMA), ('}', CLOSE)];
/// Braces that make more words than this give a gap.
const MAX_ALTERNATIVES: usize = 256;
const MAX_BRACED_BYTES: usize = 4096;
const MAX_MATCHES: usize = 100_000;

/// One argument of a command.
#[derive(Clone, Debug)]
pub struct Word {
    /// A glob's special characters are gaps here too.
    pub text: Text,
    /// Bytes of the source, quotes included.
    pub range: Range<usize>,
    /// The command that prints what goes into this word, as in `$(ls)` or `find -exec`.
    pub list: Option<Rc<Command>>,
    pub(super) marked: Text,
}

impl Word {
    /// Makes a word from a value with marks.
    pub(super) fn new(marked: String, range: Range<usize>, list: Option<&Rc<Command>>) -> Self {
        let list = list.filter(|_| marked.contains(ITEM)).cloned();
        let is_mark = |c| (STAR..=CLOSE).contains(&c);
        let text = marked.contains(is_mark).then(|| marked.replace(is_mark, "\u{FFFF}").into());
        let marked = Text::from(marked);
        Self { text: text.unwrap_or_else(|| marked.clone()), range, list, marked }
    }

    /// The value, with a gap for each unknown part.
    pub fn as_str(&self) -> &str {
        self.text.with_gaps()
    }

    /// The value with its glob characters as they were written, if nothing else is unknown.
    pub fn pattern(&self) -> Option<String> {
        let marked = self.marked.with_gaps();
        (!marked.contains(UNKNOWN)).then(|| unmarked(marked))
    }

    /// Whether the shell would match this word against file names.
    pub fn is_glob(&self) -> bool {
        self.marked.with_gaps().contains(GLOB)
    }

    /// This word with another value.
    pub fn with_value(&self, value: String) -> Self {
        Self::new(value, self.range.clone(), self.list.as_ref())
    }

    /// This word with another value, in which `*` matches file names.
    pub fn with_glob(&self, value: &str) -> Self {
        self.with_value(value.replace('*', STAR.encode_utf8(&mut [0; 4])))
    }

    /// What is left after the first `bytes` of [`Self::as_str`].
    pub fn after(&self, bytes: usize) -> Self {
        self.with_value(self.marked.with_gaps()[bytes..].into())
    }

    /// The word that one line from [`Self::list`] makes.
    pub fn with_item(&self, item: &str) -> Self {
        self.with_value(self.marked.with_gaps().replace(ITEM, item))
    }

    /// The word as it is if the variables that nothing here sets are empty.
    pub fn without_unset(&self) -> Self {
        self.with_value(self.marked.with_gaps().replace(UNSET, ""))
    }

    /// The word with `*` for each unknown part.
    pub fn as_glob(&self) -> Self {
        self.with_value(self.marked.with_gaps().replace(UNKNOWN, STAR.encode_utf8(&mut [0; 4])))
    }

    /// The names that the shell gives the program for this word, when it runs in `folder`. A `*`
    /// that matches nothing gives none.
    pub fn names(&self, folder: Option<&Path>) -> Option<Vec<String>> {
        let literal = self.pattern()?;
        if !self.is_glob() {
            return Some(vec![literal]);
        }
        let mut names = vec![String::new()];
        for part in self.marked.with_gaps().split_inclusive('/') {
            if !part.contains(GLOB) {
                names.iter_mut().for_each(|name| name.push_str(part));
                continue;
            }
            let mut matches = Vec::new();
            for start in &names {
                let found = matching(super::locate(folder, start)?, part);
                matches.extend(found.iter().map(|name| format!("{start}{name}")));
                if matches.len() > MAX_MATCHES {
                    return None;
                }
            }
            names = matches;
        }
        let exists = |path: PathBuf| path.symlink_metadata().is_ok();
        names.retain(|name| super::locate(folder, name).is_some_and(exists));
        if names.is_empty() && !literal.contains('*') {
            names.push(literal);
        }
        Some(names)
    }
}

/// The names in `folder` that match one part of a glob. With a `/` at its end, only folders do.
fn matching(folder: PathBuf, part: &str) -> Vec<String> {
    let (part, slash) = part.strip_suffix('/').map_or((part, ""), |part| (part, "/"));
    let escape = |c| "*?[{}\\".contains(c).then_some('\\').into_iter().chain([c]);
    let glob = unmarked(&part.chars().flat_map(escape).collect::<String>());
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.starts_with('.') == part.starts_with('.'))
        .filter(|name| fast_glob::glob_match(&glob, name))
        .filter(|name| slash.is_empty() || folder.join(name).is_dir())
        .map(|name| name + slash)
        .collect();
    names.sort();
    names
}

/// The mark for a character that stands outside quotes.
pub fn mark(character: char) -> char {
    MARKS.iter().find(|(plain, _)| *plain == character).map_or(character, |(_, mark)| *mark)
}

/// The mark for a character of a variable's value outside quotes, where braces are plain.
pub fn mark_expanded(character: char) -> char {
    match character {
        ' ' | '\t' | '\n' => SPLIT,
        '*' | '?' | '[' => mark(character),
        plain => plain,
    }
}

/// `value` with globs and braces as plain characters.
pub fn unmarked(value: &str) -> String {
    let plain = |c| MARKS.iter().find(|(_, mark)| *mark == c).map_or(c, |(plain, _)| *plain);
    value.chars().map(plain).collect()
}

/// The words that one written word becomes through braces and splitting.
pub fn split(value: String) -> Vec<String> {
    if !value.contains([SPLIT, OPEN, COMMA, CLOSE]) {
        return vec![value];
    }
    let (mut pending, mut whole) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        match alternatives(&value) {
            Some(more) => pending.extend(more.into_iter().rev()),
            None => whole.push(value.replace(OPEN, "{").replace(COMMA, ",").replace(CLOSE, "}")),
        }
        if pending.len() + whole.len() > MAX_ALTERNATIVES {
            return vec![Text::GAP.into()];
        }
    }
    let words = whole.iter().flat_map(|value| value.split(SPLIT));
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// Expands `1..3`, `08..10`, `3..1` or `a..c`, as far as the limit.
fn range(inside: &str) -> Option<Vec<String>> {
    let (from, to) = inside.split_once("..")?;
    let steps = |from: i64, to: i64| {
        let count = from.abs_diff(to).min(MAX_ALTERNATIVES as u64) as i64;
        (0..=count).map(move |step| if from < to { from + step } else { from - step })
    };
    if let (&[from], &[to]) = (from.as_bytes(), to.as_bytes())
        && from.is_ascii_alphabetic()
        && to.is_ascii_alphabetic()
    {
        return Some(steps(from.into(), to.into()).map(|it| char::from(it as u8).into()).collect());
    }
    let is_padded = [from, to].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if is_padded { from.len().max(to.len()) } else { 0 };
    Some(steps(from.parse().ok()?, to.parse().ok()?).map(|it| format!("{it:0width$}")).collect())
}

/// Expands the first innermost pair of braces.
fn alternatives(value: &str) -> Option<Vec<String>> {
    let (before, after) = value.split_once(CLOSE).filter(|_| value.len() <= MAX_BRACED_BYTES)?;
    let (before, inside) = before.rsplit_once(OPEN)?;
    let parts: Vec<String> = match range(inside) {
        Some(parts) => parts,
        None if inside.contains(COMMA) => inside.split(COMMA).map(Into::into).collect(),
        None => vec![format!("{{{inside}}}")],
    };
    Some(parts.iter().map(|part| format!("{before}{part}{after}")).collect())
}
