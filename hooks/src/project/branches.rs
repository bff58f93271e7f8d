//! Reads which branches a repository has, without running git.

use super::Project;
use crate::sys::files;
use std::path::PathBuf;

/// The branches that a repository has, its remotes' included.
pub(crate) struct Branches {
    folders: Vec<PathBuf>,
    packed: String,
}

impl Branches {
    /// Reads the branches of `project`. Outside git there are none.
    pub fn load(project: &Project) -> Self {
        const MAX_BYTES: usize = 16 << 20;
        let Some(git) = project.common_git_dir() else {
            return Self { folders: Vec::new(), packed: String::new() };
        };
        let remotes = git.join("refs/remotes").read_dir().into_iter().flatten().flatten();
        Self {
            folders: remotes.map(|remote| remote.path()).chain([git.join("refs/heads")]).collect(),
            packed: files::read(&git.join("packed-refs"), MAX_BYTES)
                .ok()
                .flatten()
                .unwrap_or_default(),
        }
    }

    /// Whether there is a branch of this name, here or on a remote.
    pub fn has(&self, branch: &str) -> bool {
        self.folders.iter().any(|folder| folder.join(branch).is_file())
            || self.packed.lines().any(|line| packed_name(line) == Some(branch))
    }
}

/// The branch that a line of `packed-refs` names, without its remote.
fn packed_name(line: &str) -> Option<&str> {
    let name = line.split_once(" refs/")?.1;
    name.strip_prefix("heads/").or_else(|| Some(name.strip_prefix("remotes/")?.split_once('/')?.1))
}
