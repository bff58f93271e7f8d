//! `cargo xtask order`: rewrites the linker script that puts the hooks' usual code side by side.
//!
//! Linux maps a program 64 KiB at a time, so a call pays for each such stretch that it touches.

use super::cases::{self, Case};
use super::lab::Lab;
use crate::dist::tools;
use crate::workspace;
use anyhow::{Context, Result};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub fn run() -> Result<()> {
    let valgrind = tools::system("valgrind", "valgrind")?;
    let lab = Lab::build(&workspace::build_release_with_symbols()?)?;
    let mut users = BTreeMap::<String, Vec<usize>>::new();
    for (number, case) in cases::usual().iter().enumerate() {
        for pattern in trace(&lab, &valgrind, case).context(case.name.clone())? {
            users.entry(pattern).or_default().push(number);
        }
    }
    let mut patterns: Vec<_> = users.iter().collect();
    // What most cases need comes first, and the rest is grouped by the cases that need it.
    patterns.sort_by_key(|&(_, users)| (Reverse(users.len()), users));
    let lines: String = patterns.iter().map(|(name, _)| format!("*(.text*.{name})\n")).collect();
    let script = format!(
        "/* Written by `cargo xtask order`. A line that matches nothing does no harm. */\n\
         SECTIONS {{ .text.hot : {{\n{lines}}} }} INSERT BEFORE .text;\n"
    );
    fs_err::write(workspace::hot_code_script(), script)?;
    // Cargo does not know that the program depends on the script.
    let main = fs_err::File::open(workspace::root().join("installer/src/bin/ccg-hook.rs"))?;
    Ok(main.file().set_modified(std::time::SystemTime::now())?)
}

/// A pattern for each function that the case runs.
fn trace(lab: &Lab, valgrind: &Path, case: &Case) -> Result<BTreeSet<String>> {
    let mut job = (case.job)(lab)?;
    // The first run makes the indexes.
    std::thread::sleep(super::fixtures::CLOCK_STEP);
    job.time()?;
    let profile = job.home.join("profile");
    let options = ["--tool=callgrind", "--demangle=no", "--compress-strings=no"].map(Into::into);
    let output = format!("--callgrind-out-file={}", profile.display());
    job.under(&[&[valgrind.into(), output.into()], &options[..]].concat())?;
    let profile = fs_err::read_to_string(profile)?;
    Ok(profile.lines().filter_map(|line| pattern(line.strip_prefix("fn=")?)).collect())
}

/// `symbol` without the hashes that change with every version. `None` for the C library's, whose
/// functions cannot be moved singly.
fn pattern(symbol: &str) -> Option<String> {
    // A recursive call is marked `'2`.
    let symbol = symbol.split('\'').next()?;
    if symbol.starts_with("_ZN") {
        return Some(format!("{}17h*", symbol.rsplit_once("17h")?.0));
    }
    if symbol.starts_with("_R") {
        // Each crate is written `Cs`, its hash, `_` and its name.
        let mut parts = symbol.split("Cs");
        let start = parts.next()?.to_owned();
        let unhashed = |part: &str| format!("Cs*{}", part.find('_').map_or(part, |at| &part[at..]));
        return Some(start + &parts.map(unhashed).collect::<String>());
    }
    ["main", "ts_", "tree_sitter"]
        .iter()
        .any(|ours| symbol.starts_with(ours))
        .then(|| symbol.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_become_wildcards() {
        let patterns =
            ["_ZN1a1b17h0123456789abcdefE'2", "_RNvNtCsgEmfK2I1SDS_4core3str1f", "malloc"]
                .map(pattern);
        assert_eq!(
            patterns.each_ref().map(Option::as_deref),
            [Some("_ZN1a1b17h*"), Some("_RNvNtCs*_4core3str1f"), None]
        );
    }
}
