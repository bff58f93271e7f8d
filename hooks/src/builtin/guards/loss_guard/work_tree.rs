//! The files of a git work tree that no commit holds.

use crate::builtin::guards::pathspecs::Pathspecs;
use crate::sys::files::normalize;
use crate::sys::git::Git;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// How a file differs from the last commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Tracked and changed.
    Changed,
    /// In the index, but in no commit.
    Added,
    Untracked,
    Ignored,
}

/// A file, or an untracked or ignored folder, that differs from the last commit.
#[derive(Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub kind: Kind,
    /// The index differs from the commit.
    pub is_staged: bool,
    /// The file differs from the index.
    pub is_unstaged: bool,
    pub has_conflict: bool,
}

impl Entry {
    /// Whether the file is in the index.
    pub fn is_tracked(&self) -> bool {
        matches!(self.kind, Kind::Changed | Kind::Added)
    }

    /// The parts of this entry that `paths` mean: itself, or paths inside it.
    pub fn parts(&self, paths: &Pathspecs) -> Vec<Self> {
        if paths.cover(&self.path) {
            return vec![self.clone()];
        }
        paths.inside(&self.path).map(|path| Self { path: path.clone(), ..self.clone() }).collect()
    }
}

/// Asks git for the entries of the work tree at `top`. A deleted file is none, since its content
/// is in the commit.
pub fn entries(git: &Git, top: &Path) -> Result<Vec<Entry>> {
    let question =
        ["status", "--porcelain", "-z", "--untracked-files=normal", "--ignored=matching"];
    let answer = git.output(&question)?;
    let (mut lines, mut entries) = (answer.split('\0'), Vec::new());
    while let Some((code, name)) = lines.next().and_then(|line| line.split_at_checked(3)) {
        if code.contains(['R', 'C']) {
            lines.next();
        }
        let kind = match code.as_bytes() {
            b"?? " => Kind::Untracked,
            b"!! " => Kind::Ignored,
            b" D " | b"D  " | b"DD " | b"R  " => continue,
            [b'A', b' ' | b'M' | b'D', _] | b" A " => Kind::Added,
            _ => Kind::Changed,
        };
        entries.push(Entry {
            path: normalize(&top.join(name)),
            kind,
            is_staged: !code.starts_with([' ', '?', '!']),
            is_unstaged: !code[1..].starts_with([' ', 'D']),
            has_conflict: code.contains('U') || code == "AA ",
        });
    }
    Ok(entries)
}
