//! Git commands that throw away changes in the work tree.

use super::{Move, Run};
use crate::base::glob::{self, below};
use crate::base::text::is_in;
use crate::builtin::guards::loss_guard::review::Review;
use crate::builtin::guards::loss_guard::work_tree::{Entry, Kind};
use crate::builtin::guards::pathspecs::Pathspecs;
use crate::project::work_tree_top;
use crate::shell::{self, Command, Word};
use crate::sys::files::real_path;
use anyhow::Result;

impl Review<'_> {
    /// Judges a command that may overwrite or remove files in the work tree.
    pub(super) fn discards(&mut self, run: &Run, command: &Command) -> Result<()> {
        let options = run.git.options("-s --source --pathspec-from-file");
        let (operands, is_forced) = (&options.operands[..], options.has("-f --force"));
        match run.git.verb {
            _ if options.has("-p --patch") => Ok(()),
            "checkout" | "switch" => self.checkout(run),
            "clean" => self.clean(run),
            "reset" if options.has("--hard") => self.discard(run, &[], Entry::is_tracked),
            "read-tree" if options.has("--reset") && options.has("-u") => {
                self.discard(run, &[], Entry::is_tracked)
            }
            "reset" if options.has("--soft --keep --merge") => Ok(()),
            "reset" | "restore"
                if run.git.verb == "reset"
                    || options.has("-S --staged") && !options.has("-W --worktree") =>
            {
                let paths: Vec<_> = operands
                    .iter()
                    .filter(|it| !it.as_str().starts_with("HEAD"))
                    .copied()
                    .collect();
                let paths = self.pathspecs(run, &paths, &run.top);
                self.repository(&run.top).pending.push(Move::Unstage(paths));
                Ok(())
            }
            "restore" if options.has("-S --staged") => {
                self.discard(run, operands, Entry::is_tracked)
            }
            "restore" if !operands.is_empty() || options.has("--pathspec-from-file") => {
                self.discard(run, operands, is_unstaged)
            }
            "checkout-index" if is_forced && !options.has("--prefix") => {
                self.discard(run, operands, is_unstaged)
            }
            "rm" if is_forced && !options.has("--cached -n --dry-run") => {
                self.discard(run, operands, Entry::is_tracked)
            }
            "apply"
                if options.has("-R --reverse")
                    && command
                        .piped_from
                        .as_ref()
                        .is_some_and(|it| it.program == "git" && it.arguments().len() == 1) =>
            {
                self.discard(run, &[], is_unstaged)
            }
            "worktree" | "submodule" if is_forced && is_in("remove deinit", options.operand(0)) => {
                let names =
                    self.call.effects().names(&operands[1..], &run.folder).unwrap_or_default();
                for path in names.iter().filter_map(|name| shell::locate(Some(&run.folder), name)) {
                    let path = real_path(&path);
                    if work_tree_top(&path) == Some(&path) && !self.is_temporary(&path) {
                        self.lose_in_work_tree(&path, &path)?;
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn checkout(&mut self, run: &Run) -> Result<()> {
        let options = run.git.options("-b -B -c -C --orphan --create --force-create");
        let operands = &options.operands[..];
        let names_a_file = |word: &Word| {
            word.text.literal().is_none_or(|name| {
                name.contains('*') || name.starts_with(':') || run.folder.join(name).exists()
            })
        };
        let new_branch = options.value("-b -B -c -C --orphan --create --force-create");
        let commits = match (options.before_dashes, operands) {
            _ if run.git.verb == "switch" || new_branch.is_some() => operands.len(),
            (Some(before), _) => before,
            // A lone unknown word is far more often a branch than a file.
            (None, [only])
                if only.text.literal().is_none() && !only.is_glob() && only.list.is_none() =>
            {
                1
            }
            (None, [first, ..]) if !names_a_file(first) || self.is_commit(run, first)? => 1,
            _ => 0,
        };
        if commits < operands.len() {
            let resolves = options.has("--ours --theirs -m --merge");
            let is_lost = |it: &Entry| {
                !(resolves && it.has_conflict)
                    && if commits > 0 { it.is_tracked() } else { is_unstaged(it) }
            };
            return self.discard(run, &operands[commits..], is_lost);
        }
        if let Some(name) = options.value("-B -C --force-create") {
            self.move_branch(
                run,
                name.as_str(),
                operands.first().map_or("HEAD", |it| it.as_str()),
            )?;
        }
        if let Some(name) = new_branch.or(operands.first().copied()) {
            self.repository(&run.top).branch = Some(name.as_str().into());
        }
        if options.has("-f --force --discard-changes") {
            self.discard(run, &[], Entry::is_tracked)?;
        }
        Ok(())
    }

    fn is_commit(&self, run: &Run, word: &Word) -> Result<bool> {
        let Some(name) = word.text.literal().filter(|it| !it.starts_with(['.', ':', '-'])) else {
            return Ok(false);
        };
        let question = ["rev-parse", "--quiet", "--verify", &format!("{name}^{{commit}}")];
        Ok(self.call.git(&run.top).run(&question)?.succeeded())
    }

    fn clean(&mut self, run: &Run) -> Result<()> {
        let options = run.git.options("-e --exclude");
        if !options.has("-f --force") || options.has("-n --dry-run -i --interactive") {
            return Ok(());
        }
        let excluded: Vec<_> = options.values("-e --exclude").filter_map(Word::pattern).collect();
        let takes_folders = options.has("-d") || !options.operands.is_empty();
        let is_lost = |entry: &Entry| {
            let inside = below(&run.top, &entry.path).unwrap_or_default();
            let is_taken = match entry.kind {
                Kind::Untracked => !options.has("-X"),
                Kind::Ignored => options.has("-x -X"),
                Kind::Changed | Kind::Added => false,
            };
            // With `-X`, a pattern adds to what is ignored, so only a negated one spares a file.
            let spares = |it: &String| {
                it.starts_with('!') == options.has("-X")
                    && glob::covers(it.trim_start_matches(['!', '/']), &inside)
            };
            is_taken && (takes_folders || !entry.path.is_dir()) && !excluded.iter().any(spares)
        };
        self.discard_in(run, &self.pathspecs(run, &options.operands, &run.folder), is_lost)
    }

    /// Loses the entries under `paths`, or in the whole tree, that `is_lost`.
    fn discard(
        &mut self,
        run: &Run,
        paths: &[&Word],
        is_lost: impl Fn(&Entry) -> bool,
    ) -> Result<()> {
        self.discard_in(run, &self.pathspecs(run, paths, &run.top), is_lost)
    }

    fn discard_in(
        &mut self,
        run: &Run,
        paths: &Pathspecs,
        is_lost: impl Fn(&Entry) -> bool,
    ) -> Result<()> {
        let entries = self.entries(&run.top)?.iter().filter(|entry| is_lost(entry));
        let lost: Vec<_> = entries.flat_map(|entry| entry.parts(paths)).collect();
        self.lose(&run.top, &lost)
    }
}

fn is_unstaged(entry: &Entry) -> bool {
    entry.is_tracked() && entry.is_unstaged
}
