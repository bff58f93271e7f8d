//! Turning other people's bytes into text that is safe inside our tags.

use crate::bytes;
use std::borrow::Cow;

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Ours, and those that hosts wrap our output in.
const TAGS: [&str; 3] = ["ccg-", "system-reminder", "hook_context"];

/// `text` with no way left to open or close one of those tags.
pub fn inert(text: &str) -> Cow<'_, str> {
    let mut safe = String::new();
    let mut copied = 0;
    for at in bytes::positions(b'<', text.as_bytes()) {
        let name = text[at + 1..].trim_start_matches(|c: char| c == '/' || c.is_whitespace());
        let begins =
            |tag: &&str| name.get(..tag.len()).is_some_and(|n| n.eq_ignore_ascii_case(tag));
        if TAGS.iter().any(begins) {
            safe.extend([&text[copied..at], "&lt;"]);
            copied = at + 1;
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(safe + &text[copied..]) }
}

/// `text` as one inert line, cut with an ellipsis after `most` characters.
pub fn one_line(text: &str, most: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty());
    let mut characters = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    inert(&line).into_owned()
}

/// The line and column, both from 1, of a byte offset.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (bytes::positions(b'\n', before.as_bytes()).count() + 1, line.chars().count() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn ordinary_markup_is_left_alone() {
        assert_eq!(inert("a < b, <div></div>"), "a < b, <div></div>");
    }

    #[test]
    fn a_long_line_is_cut_between_characters() {
        assert_eq!(one_line(" 缓存\r\n\x1b优化 x", 4), "缓存 优…");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_can_close_our_tags(text in "(<|/| |\n|ccg-|CCG-state|>|é){0,20}") {
            for safe in [inert(&text).into_owned(), one_line(&text, 50)] {
                let squeezed = safe.to_lowercase().replace([' ', '\n', '/'], "");
                prop_assert!(!squeezed.contains("<ccg-"), "{safe}");
            }
        }
    }
}
