//! What a tool call will read, write, delete and commit: one answer for file tools and shell
//! commands. The call is never run, and a mere mention of a command is no effect.

mod commit;
mod copies;
mod edits;
mod files;
mod find;
mod git;
mod lists;
mod precheck;
mod reads;
mod script;
#[cfg(test)]
mod tests;
mod tools;

pub use commit::{Commit, Message, Stage};
pub use git::GitCommand;
pub use precheck::words;

use crate::base::language::Language;
use crate::protocol::event::{Action, Event};
use crate::shell::{self, Command, Start, Unreadable};
use crate::sys::env::Env;
use crate::sys::files::real_path;
use crate::sys::git::Git;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// For all of an event's questions to git: well inside the host's timeout, after which the call
/// would go ahead.
const GIT_TIME: Duration = Duration::from_secs(3);
/// For all the folders that are searched on behalf of `find` and `rsync`.
const SEARCH_TIME: Duration = Duration::from_secs(2);

const TEMPORARY_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/var/folders"];

/// The effects of one event's tool call. Each is worked out when first asked for, and a command
/// is parsed only if a quick check of its text shows that it could have such an effect.
pub struct Effects<'a> {
    event: &'a Event<'a>,
    start: Start<'a>,
    commands: OnceCell<Result<Vec<Command>, Unreadable>>,
    tool_changes: Changes<'a>,
    shell_changes: OnceCell<Changes<'static>>,
    commits: OnceCell<Vec<Commit>>,
    git_deadline: OnceCell<Instant>,
    search_deadline: OnceCell<Instant>,
}

#[derive(Default)]
struct Changes<'a> {
    writes: Vec<Write<'a>>,
    deletes: Vec<Delete>,
    empty_searches: Vec<(usize, PathBuf)>,
}

/// What a write or a delete is aimed at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Absolute, with no `..`. Links are not resolved.
    Path(PathBuf),
    /// Something below this folder.
    Within(PathBuf),
    Unknown,
}

/// A write to one file.
#[derive(Debug)]
pub struct Write<'a> {
    pub target: Target,
    pub kind: WriteKind<'a>,
    /// What goes in, where the call holds it, with [`shell::Text::GAP`] for each unknown part.
    pub text: Option<Cow<'a, str>>,
    /// The index of its command in [`Effects::commands`]; 0 for a file tool.
    pub step: usize,
}

/// What a write does to the file's content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WriteKind<'a> {
    Replace,
    Append,
    /// Changes a part. Without `old`, the text is only what is put in.
    Edit {
        old: Option<&'a str>,
        is_everywhere: bool,
    },
    /// Replaces it with another file or folder.
    Copy {
        from: PathBuf,
    },
    /// Replaces it with a link.
    Link,
    /// Keeps what is there, as `touch` and `mkdir` do.
    Create,
    /// An inline script writes it. The text is the whole script.
    Script,
}

/// The removal of one file or folder.
#[derive(Debug)]
pub struct Delete {
    pub target: Target,
    /// A folder goes with all that is in it.
    pub is_recursive: bool,
    /// Where it goes, if it is only moved.
    pub moved_to: Option<PathBuf>,
    /// The index of its command in [`Effects::commands`]; 0 for a file tool.
    pub step: usize,
}

impl Target {
    /// The path, if it is known exactly.
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }
}

impl<'a> Effects<'a> {
    /// Prepares the effects of `event`, and reads nothing yet.
    pub fn new(event: &'a Event<'a>, env: &'a Env, home: &'a Path) -> Self {
        let tool_changes = tools::changes(event);
        let (commands, shell_changes, commits, git_deadline, search_deadline) = Default::default();
        let start = Start { folder: &event.cwd, home, env };
        Self {
            event,
            start,
            commands,
            tool_changes,
            shell_changes,
            commits,
            git_deadline,
            search_deadline,
        }
    }

    /// The commands that the call runs; see [`shell::follow`]. This always costs a parser.
    pub fn commands(&self) -> &[Command] {
        self.parsed().as_deref().unwrap_or_default()
    }

    /// Why the call's command has no effects here, if it could not be read.
    pub fn unreadable(&self) -> Option<Unreadable> {
        self.parsed().as_ref().err().copied()
    }

    /// The call's writes, in the order in which they happen.
    pub fn writes(&self) -> &[Write<'a>] {
        &self.changes().writes
    }

    /// What the call deletes or moves away, in order.
    pub fn deletes(&self) -> &[Delete] {
        &self.changes().deletes
    }

    /// Each step that deletes by a glob or a search which matches nothing now, with the folder
    /// that it looks in.
    pub fn empty_searches(&self) -> &[(usize, PathBuf)] {
        &self.changes().empty_searches
    }

    /// The call's commits, in order.
    pub fn commits(&self) -> &[Commit] {
        let has = |word| self.event.shell_command().is_some_and(|source| source.contains(word));
        self.commits.get_or_init(|| if has("commit") { commit::all(self) } else { Vec::new() })
    }

    /// The files that the call names in order to read them.
    pub fn reads(&self) -> Vec<PathBuf> {
        let mut paths = tools::reads(self.event);
        paths.extend(self.commands().iter().flat_map(|command| reads::paths(self, command)));
        paths
    }

    /// Whether the call is sure to leave the files of a work tree as they are. A sub-agent's
    /// start counts as that, since its calls are seen one by one.
    pub fn is_read_only(&self) -> bool {
        match self.event.tool.as_ref().map(|tool| &tool.action) {
            Some(Action::Shell { .. }) => {
                self.unreadable().is_none()
                    && self.commands().iter().all(reads::only_reads)
                    && self.writes().is_empty()
            }
            Some(Action::Edit(_) | Action::Opaque) => false,
            Some(Action::Agent { .. } | Action::Other) | None => true,
        }
    }

    /// Whether `path` is inside a folder for temporary files. The `project` and the home never
    /// are, wherever they lie, and nor is a folder that holds one of them.
    pub fn is_temporary(&self, path: &Path, project: &Path) -> bool {
        let path = real_path(path);
        let own = [self.start.env.temporary_folder()];
        let folders =
            TEMPORARY_FOLDERS.iter().map(PathBuf::from).chain(own).map(|it| real_path(&it));
        let (project, home) = (real_path(project), real_path(self.start.home));
        // Windows keeps its temporary folder in the home.
        let holds = |folder: PathBuf| {
            path.starts_with(&folder)
                && (!path.starts_with(&home) || folder.starts_with(&home) && folder != home)
        };
        !path.starts_with(&project)
            && !project.starts_with(&path)
            && !home.starts_with(&path)
            && folders.into_iter().any(holds)
    }

    /// A way to ask git about `folder`. The time for all questions starts with the first call.
    pub fn git(&self, folder: &Path) -> Git<'a> {
        let deadline = self.git_deadline.get_or_init(|| Instant::now() + GIT_TIME);
        Git::new(self.start.env, folder, *deadline)
    }

    fn is_out_of_search_time(&self) -> bool {
        Instant::now() > *self.search_deadline.get_or_init(|| Instant::now() + SEARCH_TIME)
    }

    fn parsed(&self) -> &Result<Vec<Command>, Unreadable> {
        self.commands.get_or_init(|| {
            let Some((source, language)) = self.event.shell_script() else { return Ok(Vec::new()) };
            Ok(script::with_shell_calls(shell::follow(source, language, self.start)?, self.start))
        })
    }

    fn changes(&self) -> &Changes<'a> {
        let Some((source, language)) = self.event.shell_script() else { return &self.tool_changes };
        self.shell_changes.get_or_init(|| {
            let may_change = language != Language::Bash || precheck::may_change_files(source);
            if may_change { files::changes(self) } else { Changes::default() }
        })
    }
}
