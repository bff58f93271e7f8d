//! What git's own commands lose.

mod branches;
mod discards;
mod push;
mod stashes;

use super::loss::Loss;
use super::review::Review;
use super::work_tree::{self, Entry, Kind};
use crate::base::text::is_in;
use crate::builtin::guards::pathspecs::Pathspecs;
use crate::effects::GitCommand;
use crate::project::work_tree_top;
use crate::shell::{Command, Word};
use crate::sys::files::real_path;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// One repository, as the commands so far have left it.
#[derive(Default)]
pub struct Repository {
    /// `None` until a command needs them, so that git is not asked without cause.
    entries: Option<Vec<Entry>>,
    /// What has happened to the entries since, in order.
    pending: Vec<Move>,
    /// What each `git stash` on the line has put away, the latest last.
    stashed: Vec<Vec<Entry>>,
    has_applied_stash: bool,
    /// The branch that the line has switched to.
    branch: Option<String>,
    /// Branches that the line has merged, pushed or given a second name.
    kept: Vec<String>,
    deleted: Vec<String>,
}

/// A step that puts work somewhere else, and loses none.
enum Move {
    Stage {
        paths: Pathspecs,
        untracked: bool,
        ignored: bool,
    },
    Unstage(Pathspecs),
    Commit,
    /// A patch or a commit takes these paths' changes: those on disk, and perhaps the staged ones.
    Save {
        paths: Pathspecs,
        staged: bool,
    },
    Stash {
        paths: Pathspecs,
        untracked: bool,
        ignored: bool,
    },
    Unstash,
}

/// A git command, with where it works.
struct Run<'r> {
    git: &'r GitCommand<'r>,
    folder: PathBuf,
    top: PathBuf,
}

impl Review<'_> {
    /// Judges one git command.
    pub fn git(&mut self, git: &GitCommand, command: &Command) -> Result<()> {
        let folder = git.folder.as_deref().map(real_path).unwrap_or_default();
        let top = work_tree_top(&folder).filter(|_| folder.is_dir()).map(Path::to_owned);
        let is_local = top.as_ref().is_some_and(|top| !self.is_temporary(top));
        let run = &Run { git, top: top.unwrap_or_else(|| folder.clone()), folder };
        if git.verb == "push" {
            return self.push(run);
        } else if !is_local {
            return Ok(());
        }
        let options = git.options("");
        match git.verb {
            "branch" | "update-ref" | "merge" | "tag" | "cherry-pick" | "rebase" => {
                self.branches(run)?
            }
            "stash" => self.stash(run)?,
            "reflog"
                if is_in("expire delete drop", options.operand(0))
                    && !options.has("-n --dry-run") =>
            {
                self.losses.push(Loss::History(
                    "erases the reflog, which is how lost commits and stashes are found again"
                        .into(),
                ));
            }
            "filter-branch" | "filter-repo" if !options.has("--analyze --dry-run --version") => {
                self.losses.push(Loss::History("rewrites the repository's history".into()));
            }
            "add" | "stage" | "commit" => self.stage(run),
            "diff"
                if command.stdout.as_ref().is_some_and(|it| it.path.as_str() != "/dev/null")
                    && options.has_only("--binary") =>
            {
                // A patch holds the staged changes too only if it is made against `HEAD`.
                let paths: Vec<_> =
                    options.operands.iter().filter(|it| it.as_str() != "HEAD").copied().collect();
                let staged = paths.len() < options.operands.len();
                let paths = self.pathspecs(run, &paths, &run.top);
                self.repository(&run.top).pending.push(Move::Save { paths, staged });
            }
            _ => self.discards(run, command)?,
        }
        Ok(())
    }

    fn stage(&mut self, run: &Run) {
        let options = run.git.options("-m -F -C -c --message --file --author --date");
        let (commits, has_paths) = (run.git.verb == "commit", !options.operands.is_empty());
        if options.has("--dry-run -N --intent-to-add") || !commits && options.has("-n") {
            return;
        }
        let paths = self.pathspecs(run, &options.operands, &run.top);
        if commits && has_paths && !options.has("-i --include") {
            return self.repository(&run.top).pending.push(Move::Save { paths, staged: true });
        }
        let stage = Move::Stage {
            paths,
            untracked: !commits && !options.has("-u --update"),
            ignored: options.has("-f --force"),
        };
        let stages =
            has_paths || options.has("-a -A --all") || !commits && options.has("-u --update");
        let moves = [stages.then_some(stage), commits.then_some(Move::Commit)];
        self.repository(&run.top).pending.extend(moves.into_iter().flatten());
    }

    fn repository(&mut self, top: &Path) -> &mut Repository {
        self.repositories.entry(top.into()).or_default()
    }

    /// Reads the pathspecs in `words`. Pathspecs that cannot be worked out stand for all of
    /// `default`.
    fn pathspecs(&self, run: &Run, words: &[&Word], default: &Path) -> Pathspecs {
        let names = self.call.effects().names(words, &run.folder);
        // An empty list from `xargs` names nothing, not everything.
        let nothing = vec![".git".into()];
        let names =
            names.map(|names| if names.is_empty() && !words.is_empty() { nothing } else { names });
        Pathspecs::new(&names.unwrap_or_default(), &run.folder, &run.top, default)
    }

    /// What no commit holds in the work tree at `top`, at this point of the line.
    pub fn entries(&mut self, top: &Path) -> Result<&mut Vec<Entry>> {
        let git = self.call.git(top);
        let Repository { entries, pending, stashed, .. } = self.repository(top);
        let known = entries.take().map_or_else(|| work_tree::entries(&git, top), Ok)?;
        let entries = entries.insert(known);
        pending.drain(..).for_each(|step| step.apply(entries, stashed));
        Ok(entries)
    }
}

impl Move {
    fn apply(self, entries: &mut Vec<Entry>, stashed: &mut Vec<Vec<Entry>>) {
        let takes = |entry: &Entry, paths: &Pathspecs, untracked, ignored| {
            paths.cover(&entry.path)
                && match entry.kind {
                    Kind::Untracked => untracked,
                    Kind::Ignored => ignored,
                    Kind::Changed | Kind::Added => true,
                }
        };
        match self {
            Self::Stage { paths, untracked, ignored } => {
                for entry in entries.iter_mut().filter(|it| takes(it, &paths, untracked, ignored)) {
                    entry.kind = if entry.is_tracked() { entry.kind } else { Kind::Added };
                    (entry.is_staged, entry.is_unstaged) = (true, false);
                }
            }
            Self::Unstage(paths) => {
                for entry in entries.iter_mut().filter(|it| it.is_staged && paths.cover(&it.path)) {
                    entry.kind =
                        if entry.kind == Kind::Added { Kind::Untracked } else { entry.kind };
                    (entry.is_staged, entry.is_unstaged) = (false, true);
                }
            }
            Self::Commit => {
                entries.retain(|entry| entry.is_unstaged || !entry.is_staged);
                entries.iter_mut().for_each(|entry| entry.is_staged = false);
            }
            Self::Save { paths, staged } => entries.retain_mut(|entry| {
                let is_taken = takes(entry, &paths, false, false);
                entry.is_unstaged &= !is_taken;
                !is_taken || entry.is_staged && !staged
            }),
            Self::Stash { paths, untracked, ignored } => {
                let taken: Vec<_> =
                    entries.extract_if(.., |it| takes(it, &paths, untracked, ignored)).collect();
                // With nothing to put away, git makes no stash.
                stashed.extend((!taken.is_empty()).then_some(taken));
            }
            Self::Unstash => entries.extend(stashed.pop().into_iter().flatten()),
        }
    }
}
