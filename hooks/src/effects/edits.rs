//! The text that filters, in-place editors and patches put into a file.

use super::files::Step;
use super::{Target, WriteKind};
use crate::base::text::is_in;
use crate::shell::{Arguments, Command, Text, Word};

/// An edit whose old text is not known.
pub const IN_PLACE: WriteKind = WriteKind::Edit { old: None, is_everywhere: false };

const SED_VALUED: &str = "-e -f -l -i? --expression --file";
/// Programs that pass their input on, more or less as it is.
const FILTERS: &str = "cat tee sort uniq head tail tr envsubst sed gsed jq yq awk";

/// The text that `command` is known to print, with gaps for the rest.
pub fn printed(command: &Command) -> Option<String> {
    if let Some(text) = command.prints().text() {
        return Some(text.with_gaps().into());
    }
    if is_in(": true", &command.program) {
        return Some(String::new());
    }
    let own = match &*command.program {
        "sed" | "gsed" => {
            Some(sed_text(&scripts(&command.options(SED_VALUED), "-e --expression").0))
        }
        "jq" | "yq" | "awk" | "printf" => Some(joined(command.arguments().iter())),
        _ => None,
    };
    let passed = is_in(FILTERS, &command.program).then(|| input(command)).flatten();
    let parts: Vec<_> = [passed, own].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("{}\n{}", parts.join("\n"), Text::GAP))
}

/// The text that `command` is known to read.
pub fn input(command: &Command) -> Option<String> {
    let direct = command.stdin.text().map(|text| text.with_gaps().into());
    direct.or_else(|| printed(command.piped_from.as_ref()?))
}

impl Step<'_, '_> {
    /// Adds the writes of an in-place editor such as `sed -i`, or of `patch`.
    pub fn edit_in_place(&mut self) {
        let command = self.command;
        let (valued, script_options) = match &*command.program {
            "sed" | "gsed" => (SED_VALUED, "-e -f --expression --file"),
            "perl" | "ruby" => ("-e -E -i? -M? -I? -r", "-e -E"),
            "awk" | "gawk" => ("-i -F -v -f", "-f"),
            "yq" => ("", ""),
            "patch" | "apply_patch" => return self.patch(),
            _ => return,
        };
        let mut options = command.options(valued);
        // On macOS, `-i` takes its suffix as a word of its own.
        let is_suffix = |word: &str| word.is_empty() || is_in(".bak .orig", word);
        options
            .operands
            .retain(|word| !is_suffix(word.as_str()) && !is_in("e eval", word.as_str()));
        if options.has("-i --in-place --inplace") {
            let (script, files) = scripts(&options, script_options);
            let text =
                if is_in("sed gsed perl", &command.program) { sed_text(&script) } else { script };
            files.iter().for_each(|word| self.write(word, &IN_PLACE, Some(&text)));
        }
    }

    /// Adds the files of a unified diff, or of a patch in Codex's format, with their new lines.
    pub fn patch(&mut self) {
        let command = self.command;
        let inline = command.arguments().iter().map(Word::as_str).find(|word| word.contains('\n'));
        let Some(patch) = input(command).or(inline.map(Into::into)) else {
            let folder = command.folder.as_deref().map(Into::into);
            return self.write_to(folder.map_or(Target::Unknown, Target::Within), IN_PLACE, None);
        };
        let target = |name: &str| command.path(name.trim()).map_or(Target::Unknown, Target::Path);
        let mut files: Vec<(&str, String)> = Vec::new();
        let earlier = [""].into_iter().chain(patch.lines());
        for (line, earlier) in patch.lines().zip(earlier) {
            let header = ["+++ b/", "+++ ", "*** Add File: ", "*** Update File: ", "*** Move to: "];
            if line.starts_with("+++ /dev/null") {
                let name =
                    earlier.trim_start_matches("--- ").split('\t').next().unwrap_or_default();
                self.delete_at(target(name.strip_prefix("a/").unwrap_or(name)), false, None);
            } else if let Some(name) = header.iter().find_map(|start| line.strip_prefix(start)) {
                files.push((name.split('\t').next().unwrap_or_default(), String::new()));
            } else if let Some(name) = line.strip_prefix("*** Delete File: ") {
                self.delete_at(target(name), false, None);
            } else if let Some(((_, text), added)) = files.last_mut().zip(line.strip_prefix('+')) {
                text.extend([added, "\n"]);
            }
        }
        files.iter().for_each(|(name, text)| self.write_to(target(name), IN_PLACE, Some(text)));
    }
}

/// An editor's script, from its options or else its first operand, and the files that follow.
fn scripts<'o, 'w>(options: &'o Arguments<'w>, names: &str) -> (String, &'o [&'w Word]) {
    match options.operands.split_first() {
        Some((script, files)) if !options.has(names) => (script.as_str().into(), files),
        _ => (joined(options.values(names)), &options.operands),
    }
}

fn joined<'w>(words: impl Iterator<Item = &'w Word>) -> String {
    words.map(Word::as_str).collect::<Vec<_>>().join("\n")
}

/// The text that a sed script puts in: its replacements and added lines, but not its patterns.
fn sed_text(script: &str) -> String {
    let (mut text, mut rest) = (String::new(), script);
    while let Some(sign) = rest.chars().next() {
        rest = &rest[sign.len_utf8()..];
        match (sign, rest.chars().next()) {
            ('/', _) => drop(delimited(&mut rest, '/')),
            ('s', Some(delimiter)) if delimiter.is_ascii_punctuation() => {
                rest = &rest[1..];
                let closing = if delimiter == '{' { '}' } else { delimiter };
                delimited(&mut rest, closing);
                rest = rest.strip_prefix('{').filter(|_| delimiter == '{').unwrap_or(rest);
                text.extend([&delimited(&mut rest, closing), "\n"]);
                rest = rest.trim_start_matches(char::is_alphanumeric);
            }
            ('a' | 'i' | 'c', _) => {
                rest = rest.trim_start_matches(['\\', ' ', '\n']);
                text.extend([&delimited(&mut rest, '\n'), "\n"]);
            }
            _ => {}
        }
    }
    text
}

/// Takes the text up to `end` off `rest`, without its escapes.
fn delimited(rest: &mut &str, end: char) -> String {
    let (mut text, mut characters) = (String::new(), rest.chars());
    while let Some(character) = characters.next().filter(|&character| character != end) {
        text.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('0'..='9') | None => Text::GAP,
                Some(plain) => plain,
            },
            plain => plain,
        });
    }
    *rest = characters.as_str();
    text
}
