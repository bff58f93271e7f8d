//! Claude Code's `if`: one permission rule, such as `Bash(git commit*)` or `Edit(*.rs)`.

use super::matching::Facts;
use crate::base::glob::{matches_command, matches_stars};
use crate::base::language::Language;
use crate::shell;
use ureq::http::uri::Authority;

/// Whether the call meets `condition`. As in Claude Code, it holds for a call that cannot be
/// judged.
pub(super) fn holds(condition: &str, facts: &Facts) -> bool {
    let condition = condition.trim();
    let (tool, wanted) = match condition.split_once('(') {
        None => (condition, "*"),
        Some((tool, rest)) => match rest.strip_suffix(')') {
            Some(wanted) => (tool, wanted),
            None => return false,
        },
    };
    let is_tool = |name: &str| {
        matches_stars(tool, name)
            || name.strip_prefix(tool).is_some_and(|rest| rest.starts_with("__"))
    };
    let event = facts.call.event;
    if event.tool.is_none() || !facts.names().any(is_tool) {
        return false;
    }
    if matches!(wanted, "" | "*") {
        return true;
    }
    if let Some((source, language)) = event.shell_script() {
        return runs(wanted, source, language);
    }
    if !facts.paths().is_empty() {
        // In a permission rule `//a` is absolute, and `/a` starts at the project.
        let glob = match wanted.strip_prefix('/') {
            Some(absolute) if absolute.starts_with('/') => absolute.into(),
            Some(inside) => format!("./{inside}"),
            None => wanted.into(),
        };
        return facts.paths().iter().any(|path| path.matches(&glob));
    }
    let argument = |key| facts.arguments(key).first().and_then(|value| value.as_str());
    match (wanted.strip_prefix("domain:"), argument("url")) {
        (Some(domain), Some(url)) => {
            host(url).is_none_or(|host| matches_stars(&plain_host(domain), &host))
        }
        _ => argument("subagent_type")
            .or(argument("skill"))
            .is_none_or(|name| matches_stars(wanted, name)),
    }
}

/// The host that a browser would fetch `url` from; `None` if that is not certain.
fn host(url: &str) -> Option<String> {
    let rest = url.trim().split_once(':')?.1.trim_start_matches(['/', '\\']);
    let authority: Authority = rest.split(['/', '\\', '?', '#']).next()?.parse().ok()?;
    Some(plain_host(authority.host()))
}

fn plain_host(name: &str) -> String {
    name.trim().trim_end_matches('.').to_lowercase()
}

fn runs(wanted: &str, source: &str, language: Language) -> bool {
    let is_wanted = |line: &str| matches_command(wanted, line);
    if is_wanted(source.trim()) {
        return true;
    }
    // Only quotes, escapes and expansions can hide a word, so most calls need no parser.
    let first_word =
        wanted.split([' ', '*', ':']).find(|word| !word.is_empty()).unwrap_or_default();
    if !source.contains(first_word) && !source.contains(['\\', '$', '`', '\'', '"']) {
        return false;
    }
    shell::commands(source, language).map_or(true, |commands| {
        commands.iter().any(|command| {
            let words: Vec<_> = command.words.iter().map(|word| word.text.with_gaps()).collect();
            command.program.is_empty() || is_wanted(&words.join(" "))
        })
    })
}
