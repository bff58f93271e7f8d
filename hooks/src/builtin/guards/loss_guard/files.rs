//! Goes through the writes and deletes of a command, and tells which places matter.

use super::disposable::{is_cache, is_shared_cache};
use super::overwrites::may_overwrite;
use super::review::Review;
use crate::base::text::is_in;
use crate::effects::WriteKind;
use crate::project::{main_checkout, work_tree_top};
use crate::sys::files::real_path;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// `path` with the links in its folders resolved, but not a link that it is itself.
pub fn located(path: &Path) -> PathBuf {
    let parts = path.parent().zip(path.file_name());
    parts.map_or_else(|| path.into(), |(folder, name)| real_path(folder).join(name))
}

/// The items of one command, from a list that is in the order of the commands.
fn at_step<T>(all: &[T], step: usize, step_of: impl Fn(&T) -> usize) -> &[T] {
    &all[all.partition_point(|it| step_of(it) < step)
        ..all.partition_point(|it| step_of(it) <= step)]
}

impl Review<'_> {
    /// Judges the writes and deletes of one command.
    pub fn files(&mut self, step: usize) -> Result<()> {
        let effects = self.call.effects();
        let command = &effects.commands()[step];
        let writes = at_step(effects.writes(), step, |write| write.step);
        for write in writes.iter().filter(|write| may_overwrite(write)) {
            self.overwrite(write)?;
        }
        let deletes = at_step(effects.deletes(), step, |delete| delete.step);
        let is_listed =
            command.program == "find" || command.words.iter().any(|it| it.list.is_some());
        // `git rm` takes only tracked files, and is judged with the other git commands.
        for delete in deletes.iter().filter(|it| command.program != "git" || it.moved_to.is_some())
        {
            self.check_time()?;
            self.delete(delete, command, is_listed || delete.is_recursive && deletes.len() > 1)?;
        }
        for (_, folder) in at_step(effects.empty_searches(), step, |(step, _)| *step) {
            self.delete_unseen(&real_path(folder));
        }
        for write in writes {
            self.check_time()?;
            self.own.add(self.call, write);
            if let WriteKind::Copy { from } = &write.kind {
                self.saved.insert(located(from));
            }
        }
        // With these options, an argument need not name a file that goes into the archive.
        let obscures_files = |word: &str| {
            is_in("-C -x", word) || word.starts_with("--exclude") || word.starts_with("--directory")
        };
        let archives = (command.program == "zip" || command.program == "tar" && writes.is_empty())
            && !command.arguments().iter().any(|it| obscures_files(it.as_str()));
        let names = command.arguments().iter().filter(|_| archives);
        self.saved
            .extend(names.filter_map(|word| command.path(word.as_str())).map(|it| located(&it)));
        Ok(())
    }

    /// Whether `path` is a cache, has a copy, or is meant to be thrown away.
    pub fn is_harmless(&self, path: &Path) -> bool {
        let is_cached = match self.project.as_ref().and_then(|it| path.strip_prefix(it).ok()) {
            Some(inside) => is_cache(inside),
            None => {
                is_shared_cache(path, &self.call.places.home)
                    && !self.project.as_ref().is_some_and(|it| it.starts_with(path))
            }
        };

        is_cached || self.is_saved(path) || self.is_throwaway(path)
    }

    /// The work tree that `path` is in. A repository in the home folder itself does not count.
    pub fn work_tree(&self, path: &Path) -> Option<PathBuf> {
        work_tree_top(path).filter(|top| !self.call.places.home.starts_with(top)).map(Into::into)
    }

    /// Whether a work tree is the project's, one of its linked ones, or the one that the shell is in.
    pub fn is_near(&self, top: &Path) -> bool {
        let main = |top: &Path| main_checkout(top).unwrap_or_else(|| top.into());
        self.is_in_project(top)
            || self.project.as_ref().is_some_and(|project| main(project) == main(top))
            || real_path(&self.call.event.cwd).starts_with(top)
    }
}

/// Whether `path` is a file that is not empty.
pub fn has_content(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}
