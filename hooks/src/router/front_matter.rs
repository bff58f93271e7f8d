//! Splits a knowledge file into its lists of triggers and its body.
//!
//! This takes the forms of YAML that people use for a list of words, without a YAML parser: one
//! would cost more than the whole hook, and would refuse terms such as `@Transactional`. Quotes,
//! brackets and dashes stay in the terms, where matching passes over them.

use memchr::{memchr, memchr_iter, memchr3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Strong,
    Weak,
    Unless,
}

const KEYS: [(&str, List); 7] = [
    ("strong", List::Strong),
    ("weak", List::Weak),
    ("unless", List::Unless),
    ("triggers", List::Strong),
    ("trigger", List::Strong),
    ("keywords", List::Strong),
    ("keyword", List::Strong),
];

#[derive(Default)]
pub struct Document<'a> {
    lines: Vec<(List, &'a str)>,
    pub body: &'a str,
}

impl<'a> Document<'a> {
    /// A file without front matter has no triggers.
    pub fn parse(text: &'a str) -> Self {
        let (first, mut rest) = split_line(text.trim_start());
        if first.trim_end() != "---" {
            return Self::default();
        }
        let (mut lines, mut list) = (Vec::with_capacity(64), None);
        while !rest.is_empty() {
            let line;
            (line, rest) = split_line(rest);
            if matches!(line.trim_ascii_end(), "---" | "...") {
                return Self { lines, body: rest.trim() };
            }
            let mut terms = without_comment(line).trim_ascii_start();
            if let Some((key, value)) = split_key(terms) {
                let is_key = |name: &str| name.eq_ignore_ascii_case(key);
                if let Some(&(_, named)) = KEYS.iter().find(|(name, _)| is_key(name)) {
                    (list, terms) = (Some(named), value);
                } else if ["en", "zh", "english", "chinese"].into_iter().any(is_key) {
                    terms = value;
                } else if !line.starts_with(char::is_whitespace) {
                    list = None;
                }
            }
            lines.extend(list.map(|list| (list, terms)));
        }
        Self::default()
    }

    pub fn terms(&self, list: List) -> impl Iterator<Item = &'a str> {
        self.lines.iter().filter(move |line| line.0 == list).flat_map(|line| terms(line.1))
    }
}

/// The pieces of `line` between commas, Western or Chinese.
pub fn terms(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut from = 0;
        // The first bytes of `，` and `、`, which no Han character shares.
        while let Some(offset) = memchr3(b',', 0xEF, 0xE3, &line.as_bytes()[from..]) {
            let (term, rest) = line.split_at(from + offset);
            let mut rest = rest.chars();
            if matches!(rest.next(), Some(',' | '，' | '、' | '；')) {
                line = rest.as_str();
                return Some(term);
            }
            from += offset + 1;
        }
        Some(std::mem::take(&mut line)).filter(|last| !last.is_empty())
    })
}

fn split_line(text: &str) -> (&str, &str) {
    memchr(b'\n', text.as_bytes()).map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

fn without_comment(line: &str) -> &str {
    let bytes = line.as_bytes();
    let start = memchr_iter(b'#', bytes).find(|&at| at == 0 || bytes[at - 1].is_ascii_whitespace());
    &line[..start.unwrap_or(line.len())]
}

fn split_key(line: &str) -> Option<(&str, &str)> {
    let is_in_key = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let (key, rest) = line.split_at(line.bytes().take_while(is_in_key).count());
    let value = rest.trim_ascii_start().strip_prefix([':', '：'])?;
    (!value.starts_with(':')).then_some((key, value))
}
