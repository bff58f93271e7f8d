//! Finds the statement in a database client's input that drops or empties something.

use crate::base::text::is_in;
use crate::builtin::guards::loss_guard::disposable::is_for_tests;

/// The start of the first such statement in SQL, or in a MongoDB or Redis script. One that is
/// rolled back, or that names a table for tests, does not count.
pub fn destructive(script: &str) -> Option<String> {
    let code = without_strings(script);
    let squeezed: String = code.split_whitespace().collect();
    let calls = [".dropDatabase(", ".drop()", ".deleteMany({})", ".deleteMany()", ".remove({})"];
    if let Some(call) = calls.iter().find(|call| squeezed.contains(*call)) {
        return Some(call.trim_matches(['.', '(']).into());
    }
    let (mut found, mut before_transaction) = (None, None);
    for statement in code.split(';') {
        let upper = statement.to_ascii_uppercase();
        let words: Vec<_> = upper.split_whitespace().collect();
        let takes_all = match words.iter().position(|&word| word == "WHERE") {
            Some(at) => is_in("1=1 TRUE 1", &words[at + 1..].concat()),
            None => true,
        };
        let length = match words[..] {
            ["BEGIN" | "COMMIT", ..] | ["START", "TRANSACTION", ..] => {
                before_transaction.clone_from(&found);
                continue;
            }
            ["ROLLBACK"] => {
                found.clone_from(&before_transaction);
                continue;
            }
            ["DROP", "TABLE" | "DATABASE" | "SCHEMA" | "KEYSPACE" | "OWNED", "IF", ..] => 5,
            ["DROP", "TABLE" | "DATABASE" | "SCHEMA" | "KEYSPACE" | "OWNED", ..] => 3,
            ["TRUNCATE", "TABLE", ..] => 3,
            ["TRUNCATE", _, ..] | ["FLUSHALL" | "FLUSHDB", ..] => 2,
            ["DELETE", "FROM", ..] if takes_all => 3,
            ["UPDATE", _, "SET", ..] if takes_all => 2,
            ["ALTER", "TABLE", ..] if words.windows(2).any(|pair| pair == ["DROP", "COLUMN"]) => 6,
            _ => continue,
        };
        let start = statement.split_whitespace().take(length).collect::<Vec<_>>().join(" ");
        if !is_for_tests(&start) {
            found.get_or_insert(start);
        }
    }
    found
}

/// `script` without its comments, its client's own commands, and what is inside its strings.
fn without_strings(script: &str) -> String {
    let (mut code, mut rest) = (String::new(), script);
    while let Some(at) = rest.find(['\'', '-', '/', '\\']) {
        code.push_str(&rest[..at]);
        let (sign, after) = rest[at..].split_at(1);
        let end = match (sign, after.chars().next()) {
            ("'", _) => "'",
            ("-", Some('-')) | ("\\", _) => "\n",
            ("/", Some('*')) => "*/",
            _ => "",
        };
        code.push_str(if end.is_empty() || sign == "'" { sign } else { " " });
        rest = after.split_once(end).map_or("", |(_, later)| later);
    }
    code + rest
}
