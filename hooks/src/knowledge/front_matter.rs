//! Splits a knowledge file into its lists of triggers and its body.
//!
//! This takes the forms of YAML that people use for a list of words, without a YAML parser: one
//! would cost more than the whole hook, and would refuse terms such as `@Transactional`. Quotes,
//! brackets and dashes stay in the terms, where matching passes over them.

use std::borrow::Cow;
use std::cell::OnceCell;

/// A key of the front matter. The manual says what each is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Strong,
    Mentions,
    Pasted,
    Weak,
    Symptoms,
    Hints,
    Unless,
    Paths,
    Learned,
}

const KEYS: [(&str, List); 13] = [
    ("strong", List::Strong),
    ("mentions", List::Mentions),
    ("pasted", List::Pasted),
    ("paths", List::Paths),
    ("weak", List::Weak),
    ("hints", List::Hints),
    ("symptoms", List::Symptoms),
    ("unless", List::Unless),
    ("learned", List::Learned),
    ("triggers", List::Strong),
    ("trigger", List::Strong),
    ("keywords", List::Strong),
    ("keyword", List::Strong),
];
/// Keys that only divide the list they stand in.
const LANGUAGES: [&str; 4] = ["en", "zh", "english", "chinese"];

/// A knowledge file or a spec, split into its front matter and its body.
#[derive(Default)]
pub struct Document<'a> {
    /// Runs of terms, with commas or line ends between the terms.
    runs: Vec<Run<'a>>,
    pub body: &'a str,
}

/// Its text is tidied when first asked for, since an edit needs only the run with the paths.
struct Run<'a> {
    list: List,
    written: &'a str,
    tidied: OnceCell<Cow<'a, str>>,
}

impl<'a> Document<'a> {
    /// Splits `text`. A file without front matter has no triggers and no paths.
    pub fn parse(text: &'a str) -> Self {
        let (first, mut rest) = split_line(text.trim_start());
        if first.trim_end() != "---" {
            return Self::default();
        }
        let (mut runs, mut list, mut run) = (Vec::new(), None, rest);
        while !rest.is_empty() {
            let (line, after) = split_line(rest);
            let is_last = matches!(line.trim_ascii_end(), "---" | "...");
            let key = split_key(rest.trim_start_matches([' ', '\t']));
            let next = key.and_then(|(key, value)| Some((list_after(key, line, list)?, value)));
            if is_last || next.is_some() {
                let written = &run[..run.len() - rest.len()];
                runs.extend(list.map(|list| Run { list, written, tidied: OnceCell::new() }));
                let Some(next) = next else { return Self { runs, body: after.trim() } };
                (list, run) = next;
            }
            rest = after;
        }
        Self::default()
    }

    /// Returns the runs of terms that stand under the key `list`.
    pub fn lists(&self, list: List) -> impl Iterator<Item = &str> {
        let runs = self.runs.iter().filter(move |run| run.list == list);
        runs.map(|run| &**run.tidied.get_or_init(|| tidy(run.written)))
    }

    /// Whether the learned weights may bring this file.
    pub fn is_learned(&self) -> bool {
        let mut values = self.lists(List::Learned).map(|it| it.trim().trim_matches(['"', '\'']));
        values.any(|value| value.eq_ignore_ascii_case("true"))
    }

    /// Returns the globs under `paths`, which may be a YAML list of either style or one string.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let runs = self.lists(List::Paths).map(str::trim).map(|run| {
            run.strip_prefix('[').and_then(|items| items.strip_suffix(']')).unwrap_or(run)
        });
        let items = runs.flat_map(|run| {
            // The comma in `*.{ts,tsx}` is the glob's own.
            let mut depth = 0;
            run.split(move |c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                c == '\n' || c == ',' && depth <= 0
            })
        });
        let items = items.map(|item| item.trim().trim_start_matches("- ").trim());
        items
            .map(|item| item.trim_matches(['"', '\'', '“', '”', '‘', '’']))
            .filter(|glob| !matches!(*glob, "" | "-" | ">" | ">-" | "|" | "|-"))
    }
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

fn split_key(text: &str) -> Option<(&str, &str)> {
    let is_in_key = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let (key, rest) = text.split_at(text.bytes().take_while(is_in_key).count());
    let value = rest.trim_start_matches(' ').strip_prefix([':', '：'])?;
    (!value.starts_with(':')).then_some((key, value))
}

/// The list that `key` opens, which is none for a key that is not ours. `None` if it is no key at
/// all but the start of a term, as in an indented `tlp:amber`.
fn list_after(key: &str, line: &str, current: Option<List>) -> Option<Option<List>> {
    let is_key = |name: &str| name.eq_ignore_ascii_case(key);
    match KEYS.iter().find(|(name, _)| is_key(name)) {
        Some(&(_, list)) => Some(Some(list)),
        None if LANGUAGES.into_iter().any(is_key) => Some(current),
        None => (!line.starts_with([' ', '\t'])).then_some(None),
    }
}

/// `run` without comments, with whole accented letters, and with plain commas for Chinese ones.
fn tidy(run: &str) -> Cow<'_, str> {
    let run = super::passage::composed(run);
    if !run.contains(['#', '，', '、', '；']) {
        return run;
    }
    let code = |line: &str| {
        let line = format!(" {line}").replace('\t', " ");
        line.split(" #").next().unwrap_or_default().to_owned()
    };
    Cow::Owned(
        run.lines().map(code).collect::<Vec<_>>().join("\n").replace(['，', '、', '；'], ","),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_body_survives_any_front_matter(
            matter in "(strong|weak|en|name|:|：| |#|，|,|\r\n|\n|缓|\\[|-x){0,30}",
            body in "a(\n---\n|strong: x|缓){0,5}b",
        ) {
            let text = format!("---\n{matter}\n---\n{body}\n");
            prop_assert_eq!(Document::parse(&text).body, body);
        }
    }
}
