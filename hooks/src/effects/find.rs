//! Works out which files a `find` command acts on, by walking the same folders.

use super::Effects;
use crate::base::glob::matches_across_slashes;
use crate::base::text::{is_in, with_slashes};
use crate::shell::{Command, Text, Word};
use walkdir::{DirEntry, WalkDir};

const ACTIONS: &str = "-delete -print -print0 -exec -execdir -ok -okdir";
const VALUED: &str = "-name -iname -path -ipath -wholename -type -maxdepth -mindepth -mtime -mmin \
    -atime -amin -ctime -cmin -size -newer -newermt -regex -iregex -regextype -user -group -perm \
    -links -lname -printf";
/// These change how the search goes, or join tests, and hold for every file.
const ALWAYS_MET: &str =
    "-a -and -true -maxdepth -mindepth -regextype -depth -xdev -mount -daystart";
const MAX_WORDS: usize = 500;

/// The folders that the search starts from; none means the current one.
pub fn roots(find: &Command) -> &[Word] {
    let (start, end) = root_range(find.arguments());
    &find.arguments()[start..end]
}

fn root_range(words: &[Word]) -> (usize, usize) {
    let start = words.iter().take_while(|word| is_in("-H -L -P -E", word.as_str())).count();
    let is_root = |word: &&Word| !word.as_str().starts_with(['-', '(', '!']);
    (start, start + words[start..].iter().take_while(is_root).count())
}

/// The paths that `find` prints, deletes or runs a command for, as it spells them. `None` if
/// that cannot be known in time.
pub fn matches(effects: &Effects, find: &Command) -> Option<Vec<String>> {
    let expression = &find.arguments()[root_range(find.arguments()).1..];
    let words: Vec<_> =
        expression.iter().map(|it| it.pattern().unwrap_or_else(|| Text::GAP.into())).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    if words.len() > MAX_WORDS {
        return None;
    }
    let number = |name| words.windows(2).find(|pair| pair[0] == name)?[1].parse::<usize>().ok();
    let has_action = words.iter().any(|word| is_in(ACTIONS, word));
    let deletes = words.contains(&"-delete");
    let names = roots(find).iter().map(|word| word.names(find.folder.as_deref()));
    let mut names = names.collect::<Option<Vec<_>>>()?.concat();
    names.extend(roots(find).is_empty().then(|| ".".into()));
    let mut found = Vec::new();
    for name in names {
        let root = find.path(&name)?;
        let walk = WalkDir::new(&root).min_depth(number("-mindepth").unwrap_or(0));
        let mut entries = walk.max_depth(number("-maxdepth").unwrap_or(usize::MAX)).into_iter();
        while let Some(entry) = entries.next() {
            if effects.is_out_of_search_time() {
                return None;
            }
            let Ok(entry) = entry else { continue };
            let path = match with_slashes(entry.path().strip_prefix(&root).ok()?) {
                below if below.is_empty() => name.clone(),
                below => format!("{}/{below}", name.trim_end_matches('/')),
            };
            let (acts, prunes) = (false, false);
            let mut trial =
                Trial { words: &words, entry: &entry, path: &path, deletes, acts, prunes };
            let is_match = trial.any(Some(true)) != Some(false);
            if trial.prunes && entry.file_type().is_dir() {
                entries.skip_current_dir();
            }
            if trial.acts || is_match && !has_action {
                found.push(path);
            }
        }
    }
    Some(found)
}

/// Whether something holds; `None` where that cannot be told, as for `-regex`.
type Truth = Option<bool>;

fn both(a: Truth, b: Truth) -> Truth {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

fn not(truth: Truth) -> Truth {
    truth.map(|it| !it)
}

/// Applies the expression to one file. `live` says whether `find` gets to a word: an action that
/// it may get to counts, and a `-prune` only if it surely does.
struct Trial<'t> {
    words: &'t [&'t str],
    entry: &'t DirEntry,
    path: &'t str,
    /// With a `-delete` in the expression, what is only printed is not acted on.
    deletes: bool,
    acts: bool,
    prunes: bool,
}

impl<'t> Trial<'t> {
    fn next(&mut self) -> &'t str {
        self.words.split_off_first().copied().unwrap_or_default()
    }

    fn any(&mut self, live: Truth) -> Truth {
        let mut none = not(self.all(live));
        while let ["-o" | "-or", rest @ ..] = self.words {
            self.words = rest;
            none = both(none, not(self.all(both(live, none))));
        }
        not(none)
    }

    fn all(&mut self, live: Truth) -> Truth {
        let mut result = Some(true);
        while !matches!(self.words, [] | ["-o" | "-or" | ")", ..]) {
            result = both(result, self.one(both(live, result)));
        }
        result
    }

    fn one(&mut self, live: Truth) -> Truth {
        let (word, may_run) = (self.next(), live != Some(false));
        match word {
            "!" | "-not" => return not(self.one(live)),
            "(" => return (self.any(live), self.next()).0,
            "-prune" => self.prunes |= live == Some(true),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                self.acts |= may_run;
                while !matches!(self.next(), "" | ";" | "+") {}
            }
            "-delete" => self.acts |= may_run,
            "-print" | "-print0" => self.acts |= may_run && !self.deletes,
            _ => {
                let value = if is_in(VALUED, word) { self.next() } else { "" };
                if !is_in(ALWAYS_MET, word) {
                    return (may_run && !value.contains(Text::GAP))
                        .then(|| self.test(word, value))?;
                }
            }
        }
        Some(true)
    }

    fn test(&self, test: &str, value: &str) -> Option<bool> {
        let name = self.path.rsplit('/').find(|name| !name.is_empty()).unwrap_or_default();
        let fits = matches_across_slashes;
        let kind = self.entry.file_type();
        let metadata = || self.entry.metadata().ok();
        let age = || Some(metadata()?.modified().ok()?.elapsed().ok()?.as_secs());
        match test {
            "-name" => Some(fits(value, name)),
            "-iname" => Some(fits(&value.to_lowercase(), &name.to_lowercase())),
            "-path" | "-wholename" => Some(fits(value, self.path)),
            "-ipath" => Some(fits(&value.to_lowercase(), &self.path.to_lowercase())),
            "-type" => Some(value.contains(if kind.is_dir() {
                'd'
            } else if kind.is_symlink() {
                'l'
            } else {
                'f'
            })),
            "-empty" if kind.is_dir() => Some(self.entry.path().read_dir().ok()?.next().is_none()),
            "-empty" => Some(metadata()?.len() == 0),
            "-mtime" => compare(age()? / 86_400, value),
            "-mmin" => compare(age()? / 60, value),
            "-size" => {
                let units = [('c', 1), ('k', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)];
                let unit = units.iter().find(|(letter, _)| value.ends_with(*letter));
                let size = metadata()?.len().div_ceil(unit.map_or(512, |(_, bytes)| *bytes));
                compare(size, value.trim_end_matches(char::is_alphabetic))
            }
            _ => None,
        }
    }
}

/// Whether `actual` is what `+n`, `-n` or `n` asks for.
fn compare(actual: u64, wanted: &str) -> Option<bool> {
    let number: u64 = wanted.trim_start_matches(['+', '-']).parse().ok()?;
    Some(match wanted.chars().next() {
        Some('+') => actual > number,
        Some('-') => actual < number,
        _ => actual == number,
    })
}
