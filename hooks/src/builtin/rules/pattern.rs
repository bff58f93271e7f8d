//! Regular expressions, with nothing compiled until it has to be.

use regress::Regex;

const SPECIAL: [char; 14] = ['\\', '.', '^', '$', '*', '+', '?', '(', ')', '[', ']', '{', '}', '|'];

pub fn check_regex(pattern: &str) -> Result<(), regress::Error> {
    if is_plain(pattern) { Ok(()) } else { Regex::new(pattern).map(drop) }
}

/// Whether a JavaScript regular expression is found in `text`. One that is not valid never is.
pub fn is_found(pattern: &str, text: &str) -> bool {
    branches(pattern).any(|branch| text.contains(opening(branch)))
        && (is_plain(pattern) || Regex::new(pattern).is_ok_and(|regex| regex.find(text).is_some()))
}

/// Whether it matches the whole of `name`, in any letter case.
pub fn is_whole(pattern: &str, name: &str) -> bool {
    if is_plain(pattern) {
        return pattern.split('|').any(|branch| branch.trim().eq_ignore_ascii_case(name));
    }
    let starts =
        |start: &str| name.get(..start.len()).is_some_and(|n| n.eq_ignore_ascii_case(start));
    branches(pattern).map(opening).any(starts)
        && Regex::with_flags(&format!("^(?:{pattern})$"), "i").is_ok_and(|r| r.find(name).is_some())
}

fn is_plain(pattern: &str) -> bool {
    pattern.chars().all(|c| c == '|' || !SPECIAL.contains(&c))
}

/// The alternatives at the top level.
fn branches(pattern: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_escaped, mut in_class) = (0_i32, false, false);
    pattern
        .split_terminator(move |c| {
            match c {
                _ if is_escaped => is_escaped = false,
                '\\' => is_escaped = true,
                '[' | ']' => in_class = c == '[',
                _ if in_class => {}
                '(' => depth += 1,
                ')' => depth -= 1,
                '|' => return depth == 0,
                _ => {}
            }
            false
        })
        // An empty last alternative matches anything.
        .chain((pattern.is_empty() || pattern.ends_with('|')).then_some(""))
}

/// The text that every match of `branch` starts with.
fn opening(branch: &str) -> &str {
    let branch = branch.strip_prefix('^').or(branch.strip_prefix(r"\b")).unwrap_or(branch);
    let (literal, rest) = branch.split_at(branch.find(SPECIAL).unwrap_or(branch.len()));
    let mut characters = literal.chars();
    if rest.starts_with(['*', '?', '{']) {
        characters.next_back();
    }
    characters.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::seeded() })]

        #[test]
        fn shortcuts_never_change_the_answer(
            pattern in r"(a|b|B|ab|\||\*|\?|\+|\^|\$|\.|\(|\)|\[|\]|\\|\{0\}){0,7}",
            text in r"[ab|B.]{0,4}",
        ) {
            let Ok(regex) = Regex::new(&pattern) else { return Ok(()) };
            prop_assert_eq!(is_found(&pattern, &text), regex.find(&text).is_some());
            let whole = Regex::with_flags(&format!("^(?:{pattern})$"), "i").unwrap();
            prop_assert_eq!(is_whole(&pattern, &text), whole.find(&text).is_some());
        }
    }
}
