//! Commands that delete or move a branch whose commits are on no other.

use super::Run;
use crate::builtin::guards::loss_guard::loss::{Loss, count};
use crate::builtin::guards::loss_guard::review::Review;
use crate::project::Project;
use anyhow::Result;
use std::path::Path;

/// A branch that touches more files than this is not looked for as a squashed commit.
const MAX_SQUASHED_FILES: usize = 200;
/// With one of these, `git branch` and `git tag` only look.
const LISTING: &str = "-l --list --contains --no-contains --merged --no-merged --points-at";

impl Review<'_> {
    /// Judges a command that deletes, moves, merges or tags a branch.
    pub(super) fn branches(&mut self, run: &Run) -> Result<()> {
        let options = run.git.options("-u --set-upstream-to --format --sort");
        let is_forced = options.has("-f --force -D -M -C");
        let deletes = options.has("-d -D --delete");
        match run.git.verb {
            "branch" if deletes && (!is_forced || options.has("-r --remotes")) => {}
            "branch" | "update-ref" if deletes => {
                let Some(names) = self.call.effects().names(&options.operands, &run.folder) else {
                    self.losses.push(Loss::History(
                        "deletes branches that it does not name, merged or not".into(),
                    ));
                    return Ok(());
                };
                for name in names.iter().map(|name| name.trim_start_matches("refs/heads/")) {
                    if name == "refs/stash" {
                        self.losses.push(Loss::History("drops every stash".into()));
                    } else if self.current_branch(run).is_none_or(|it| it != name) {
                        self.repository(&run.top).deleted.push(name.into());
                        self.lose_branch(run, "deletes", &format!("refs/heads/{name}"), None)?;
                    }
                }
            }
            "branch" if options.has("-M -C") => {
                let name = options.operand(options.operands.len().saturating_sub(1));
                self.move_branch(
                    run,
                    name,
                    if options.operands.len() > 1 { options.operand(0) } else { "HEAD" },
                )?;
            }
            "branch" if is_forced => {
                self.move_branch(
                    run,
                    options.operand(0),
                    Some(options.operand(1)).filter(|it| !it.is_empty()).unwrap_or("HEAD"),
                )?;
            }
            _ if deletes => {}
            "branch" | "tag" if options.has(LISTING) => {}
            _ => {
                let names = options.operands.iter().map(|word| word.as_str().to_owned());
                self.repository(&run.top).kept.extend(names);
            }
        }
        Ok(())
    }

    /// The branch that is checked out at this point of the line.
    pub(super) fn current_branch(&mut self, run: &Run) -> Option<String> {
        let switched_to = self.repository(&run.top).branch.clone();
        switched_to
            .or_else(|| Project::find(&run.top, self.call.places, self.call.config()).branch())
    }

    /// Adds a loss if pointing the branch `name` at `to` leaves commits on no branch.
    pub(super) fn move_branch(&mut self, run: &Run, name: &str, to: &str) -> Result<()> {
        self.lose_branch(run, "overwrites", &format!("refs/heads/{name}"), Some(to))
    }

    /// Adds a loss if the ref `full` has commits that no other ref has, nor the commit `new_tip`.
    pub(super) fn lose_branch(
        &mut self,
        run: &Run,
        verb: &str,
        full: &str,
        new_tip: Option<&str>,
    ) -> Result<()> {
        let name = full.splitn(3, '/').last().unwrap_or(full);
        let git = self.call.git(&run.top);
        let repository = self.repository(&run.top);
        if repository.kept.iter().any(|kept| kept == name) {
            return Ok(());
        }
        let gone = || {
            repository
                .deleted
                .iter()
                .map(String::as_str)
                .chain([name])
                .map(|it| format!("--exclude={it}"))
        };
        let others: Vec<_> = gone()
            .chain(["--branches".into()])
            .chain(gone())
            .chain(["--remotes", "--tags"].map(Into::into))
            .collect();
        let others =
            || others.iter().map(String::as_str).chain(new_tip.filter(|it| !it.starts_with('-')));
        let question = ["rev-list", "--ignore-missing", "--boundary", full, "--not"]
            .into_iter()
            .chain(others());
        let commits = git.output(&question.chain(["--"]).collect::<Vec<_>>())?;
        let own = commits.lines().filter(|line| !line.starts_with('-')).count();
        if own == 0 {
            return Ok(());
        }
        // After a squash or a rebase the commits differ, but another branch has the same files.
        if let Some(base) = commits.lines().find_map(|line| line.strip_prefix('-')) {
            let changes = git.output(&[
                "diff",
                "--raw",
                "--no-abbrev",
                "--no-renames",
                "-z",
                base,
                full,
                "--",
            ])?;
            let fields: Vec<_> = changes.split_terminator('\0').collect();
            if fields.len() <= 2 * MAX_SQUASHED_FILES {
                let since = format!("^{base}");
                let question =
                    ["log", "--raw", "--no-abbrev", "--format=", "--ignore-missing", &since]
                        .into_iter()
                        .chain(others());
                let question =
                    question.chain(["--"]).chain(fields.iter().copied().skip(1).step_by(2));
                let elsewhere = git.output(&question.collect::<Vec<_>>())?;
                let mut contents = fields.iter().step_by(2).filter_map(|it| it.split(' ').nth(3));
                if !fields.is_empty() && contents.all(|blob| elsewhere.contains(blob)) {
                    return Ok(());
                }
            }
        }
        let commits = count(own, "commit");
        self.losses.push(Loss::History(format!(
            "{verb} the branch {name}, with {commits} on no other branch"
        )));
        Ok(())
    }

    /// Whether the repository at `top` has commits or stashes that no remote has.
    pub fn has_unpushed_work(&self, top: &Path) -> Result<bool> {
        let question = ["rev-list", "-1", "--branches", "--glob=refs/stash*", "--not", "--remotes"];
        Ok(!self.call.git(top).output(&question)?.is_empty())
    }
}
