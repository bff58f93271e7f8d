//! Finds the project, and is the only way by which a repository's text reaches a model.

mod branches;
mod git;
mod ignores;
mod named_files;
mod peers;
mod read_gate;
pub(crate) mod stack;
pub(crate) mod tree;

pub(crate) use branches::Branches;
pub(crate) use git::{common_dir, main_checkout, work_tree_top};
pub(crate) use ignores::Ignores;
pub(crate) use named_files::named_files;
pub(crate) use read_gate::{HeldBack, ReadRule};

use crate::base::text::with_slashes;
use crate::config::{self, Config};
use crate::sys::files::{self, Excerpt};
use crate::sys::places::Places;
use crate::sys::status;
use anyhow::{Context, Result, ensure};
use git::{git_dir, linked_common_dir, pointer};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

/// The folder that a session works in, with its `.ccg` and its checkout.
pub struct Project {
    /// What the project's relative paths start from.
    pub root: PathBuf,
    /// In a worktree this may be the main checkout's.
    pub ccg: Option<PathBuf>,
    /// The top of the git work tree.
    pub checkout: Option<PathBuf>,
    allowed_folders: Vec<PathBuf>,
    readable: OnceCell<Vec<PathBuf>>,
    gate: read_gate::ReadGate,
}

impl Project {
    /// Finds the project around `start`. A repository without a `.ccg` uses that of its main
    /// checkout, of a peer worktree, or of a folder above it.
    pub fn find(start: &Path, places: &Places, config: &Config) -> Self {
        let mut checkout = None;
        let mut climbed = Vec::new();
        // What lies in the home folder itself is nobody's project.
        let home = status::place(&places.home);
        let is_home =
            |dir: &Path| dir == places.home || home.is_some() && status::place(dir) == home;
        let is_foreign = |path: &Path| status::is_foreign(path, start);
        for dir in start.ancestors().take_while(|&dir| dir == start || !is_home(dir)) {
            let git = dir.join(".git");
            if let Ok(kind) = git.metadata() {
                if !is_foreign(&git) {
                    climbed.push(dir);
                    checkout = Some((dir, kind.is_file()));
                }
                break;
            }
            climbed.push(dir);
        }
        let mut found: Vec<_> = climbed.iter().map(|&dir| (dir, dir.join(".ccg"))).collect();
        if let Some((top, true)) = checkout
            && let Some(main) = main_checkout(top).filter(|main| !is_home(main))
        {
            let twin = |dir: &Path| Some(main.join(dir.strip_prefix(top).ok()?).join(".ccg"));
            found.extend(climbed.iter().filter_map(|&dir| Some((dir, twin(dir)?))));
        }
        // Outside a repository, anybody may have made a `.ccg` in a shared folder such as `/tmp`.
        found.retain(|(_, ccg)| ccg.is_dir() && (checkout.is_some() || !is_foreign(ccg)));
        if let Some((top, is_linked)) = checkout.filter(|_| found.is_empty()) {
            let above = top.ancestors().skip(1).take_while(|&dir| !is_home(top) && !is_home(dir));
            let peers = is_linked.then(|| peers::in_bare_repository(top)).into_iter().flatten();
            let peers = peers.filter(|peer| !is_home(peer)).map(|peer| (top, peer.join(".ccg")));
            let mut others = peers.chain(above.map(|dir| (dir, dir.join(".ccg"))));
            found.extend(others.find(|(_, ccg)| ccg.is_dir() && !is_foreign(ccg)));
        }
        if found.len() > 1 {
            // A stray `.ccg` in a subfolder must not hide the real one.
            let is_empty = |ccg: &Path| ccg.read_dir().is_ok_and(|mut list| list.next().is_none());
            found.sort_by_cached_key(|(_, ccg)| (!ccg.join("tasks").is_dir(), is_empty(ccg)));
        }
        let checkout = checkout.map(|(top, _)| top);
        let (root, ccg) = found.into_iter().next().unzip();
        Self {
            root: root.or(checkout).unwrap_or(start).to_owned(),
            ccg,
            checkout: checkout.map(Path::to_owned),
            allowed_folders: config
                .context
                .allow_folders
                .iter()
                .map(|f| places.expand(f))
                .collect(),
            readable: OnceCell::new(),
            gate: Default::default(),
        }
    }

    /// Finds a session's project. Its `cwd` follows `cd`, even out of the folder that the host
    /// was `opened` in.
    pub fn for_session(
        cwd: &Path,
        opened: Option<&Path>,
        places: &Places,
        config: &Config,
    ) -> Self {
        let here = Self::find(cwd, places, config);
        let Some(opened) = opened.filter(|&opened| opened != cwd) else { return here };
        if here.ccg.is_some() && cwd.starts_with(opened) {
            return here;
        }
        let there = Self::find(opened, places, config);
        let is_worktree = || here.checkout.as_deref().and_then(main_checkout).is_some();
        if there.ccg.is_none() || here.ccg.is_some() && is_worktree() { here } else { there }
    }

    /// Where `path` really leads; an error if that is outside the project, `None` if nowhere.
    pub fn resolve(&self, path: &Path) -> Result<Option<PathBuf>> {
        let Some(real) = files::follow_links(&self.root.join(path))? else { return Ok(None) };
        let is_inside = real.starts_with(&self.root)
            || self.readable().iter().any(|folder| real.starts_with(folder));
        ensure!(is_inside, "it is outside the project");
        Ok(Some(real))
    }

    /// Reads the first `limit` bytes of a regular file inside the project, for a hook's own use.
    /// Text for a model goes through [`Self::pass_on`]. Errors give only the cause.
    pub(crate) fn read_start(&self, path: &Path, limit: usize) -> Result<Option<Excerpt>> {
        self.resolve(path)?.map(|real| self.read_resolved(path, &real, limit)).transpose()
    }

    /// Reads the whole of a regular file inside the project, for a hook's own use.
    pub fn read(&self, path: &Path, limit: usize) -> Result<Option<String>> {
        let read =
            || self.read_start(path, limit)?.map(|file| file.require_whole(limit)).transpose();
        read().with_context(|| format!("cannot read {}", self.show(path)))
    }

    /// Like [`Self::pass_on`], for a file that is of use only whole. Errors name the file. One
    /// that a rule holds back counts as missing, since that is no failure.
    pub(crate) fn pass_on_whole(&self, path: &Path, limit: usize) -> Result<Option<String>> {
        let read = || match self.pass_on(path, limit) {
            Err(error) if error.is::<HeldBack>() => Ok(None),
            file => file?.map(|file| file.require_whole(limit)).transpose(),
        };
        read().with_context(|| format!("cannot read {}", self.show(path)))
    }

    /// Reads the project's `config.toml`; a missing one has no settings.
    pub fn load_config(&self) -> Result<Config> {
        let Some(ccg) = &self.ccg else { return Ok(Config::default()) };
        let path = ccg.join("config.toml");
        let Some(text) = self.read(&path, config::MAX_BYTES)? else { return Ok(Config::default()) };
        Config::parse(&text).with_context(|| path.display().to_string())
    }

    /// The top of the checkout, or the root outside git.
    pub(crate) fn top(&self) -> &Path {
        self.checkout.as_deref().unwrap_or(&self.root)
    }

    /// A path as the model should see it: from the project's root where it can be.
    pub fn show(&self, path: &Path) -> String {
        with_slashes(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// The folder with this work tree's `HEAD` and index.
    pub(crate) fn git_dir(&self) -> Option<PathBuf> {
        git_dir(self.checkout.as_ref()?)
    }

    /// The folder with the settings and branches that all of the repository's worktrees share.
    pub(crate) fn common_git_dir(&self) -> Option<PathBuf> {
        linked_common_dir(self.checkout.as_ref()?)
            .or_else(|| Some(files::real_path(&self.git_dir()?)))
    }

    /// Whether `.ccg` lies above the repository, and so may serve others too.
    pub(crate) fn spans_repositories(&self) -> bool {
        let is_below_root = |top: &&Path| !self.root.starts_with(top);
        self.checkout
            .as_deref()
            .filter(is_below_root)
            .is_some_and(|top| linked_common_dir(top).is_none())
    }

    /// The branch that is checked out.
    pub fn branch(&self) -> Option<String> {
        Some(pointer(&self.git_dir()?.join("HEAD"))?.strip_prefix("ref: refs/heads/")?.to_owned())
    }

    /// Reads `real`, which `path` leads to, unless the link makes it pass for something else.
    fn read_resolved(&self, path: &Path, real: &Path, limit: usize) -> Result<Excerpt> {
        if files::is_markdown(path) {
            // Markdown goes to the model, and a repository can link `plan.md` to the user's `.env`.
            ensure!(files::is_markdown(real), "it is a link to a file that is not Markdown");
        } else if path.file_name() != real.file_name() && self.root.join(path).is_symlink() {
            ensure!(!is_users_own(real), "it is a link to one of your private files");
        }
        Excerpt::new(files::open(real)?, limit)
    }

    fn readable(&self) -> &[PathBuf] {
        self.readable.get_or_init(|| {
            let own = [
                Some(&*self.root),
                self.checkout.as_deref(),
                self.ccg.as_deref().and_then(Path::parent),
            ];
            let allowed =
                self.allowed_folders.iter().map(|folder| &**folder).filter(|f| f.is_absolute());
            own.into_iter().flatten().chain(allowed).map(files::real_path).collect()
        })
    }
}

/// Whether `real` is a file that no repository would link to in good faith: one that git ignores
/// or keeps for itself, or a host's private settings.
fn is_users_own(real: &Path) -> bool {
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let is_in = |folder: &str| real.iter().any(|name| name == folder);
    name.starts_with(".env")
        || name.contains(".local.")
        || is_in(".git")
        || !is_in("node_modules") && Ignores::cover_on_disk(real, false)
}
