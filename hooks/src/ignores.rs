//! Git's ignore rules, read without running git, whose config a repository controls.

use crate::env::Env;
use crate::glob::below;
use crate::places::Places;
use crate::{files, project};
use gix_ignore::Search;
use gix_ignore::glob::pattern::Case;
use std::path::{Path, PathBuf};

/// A larger file counts as empty.
const MAX_BYTES: usize = 256 << 10;
const CASE: Case = if cfg!(target_os = "linux") { Case::Sensitive } else { Case::Fold };

pub struct Ignores {
    /// The top of the checkout. Outside one, a `.gitignore` still says what is build output.
    top: PathBuf,
    search: Search,
    /// False before the first `git add`, when nothing can be tracked.
    pub has_index: bool,
}

impl Ignores {
    /// The rules for what is in `folder`, and whether one of them covers the folder itself.
    pub fn in_folder(env: &Env, folder: &Path) -> (Self, bool) {
        let top = top_of(folder);
        let has_index = project::git_dir(top).is_some_and(|git| git.join("index").exists());
        let mut ignores = Self { top: top.to_owned(), search: Search::default(), has_index };
        shared_lists(env, top).for_each(|list| ignores.add(&list, top));
        let way: Vec<_> = folder.ancestors().take_while(|dir| dir.starts_with(top)).collect();
        let mut is_covered = false;
        for dir in way.into_iter().rev() {
            is_covered |= dir != top && ignores.cover(dir, true);
            ignores.add(&dir.join(".gitignore"), dir);
        }
        (ignores, is_covered)
    }

    /// Runs `work` with the rules of the subfolder `folder` added.
    pub fn within<T>(&mut self, folder: &Path, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.search.patterns.len();
        self.add(&folder.join(".gitignore"), folder);
        let result = work(self);
        self.search.patterns.truncate(outer);
        result
    }

    pub fn cover(&self, path: &Path, is_folder: bool) -> bool {
        let inside = below(&self.top, path).unwrap_or_default();
        let last = self.search.pattern_matching_relative_path(
            inside.as_str().into(),
            Some(is_folder),
            CASE,
        );
        last.is_some_and(|rule| !rule.pattern.is_negative())
    }

    fn add(&mut self, list: &Path, base: &Path) {
        if let Ok(Some(rules)) = files::read(list, MAX_BYTES) {
            // Matching takes time exponential in a rule's wildcards; real ones have two or three.
            let is_quick =
                |rule: &&str| rule.matches('*').count() <= 6 && rule.matches("**").count() <= 2;
            let rules: String = rules.split_inclusive('\n').filter(is_quick).collect();
            let source = base.join(".gitignore");
            let _ = self.search.add_patterns_buffer(
                rules.as_bytes(),
                source,
                Some(&self.top),
                Default::default(),
            );
        }
    }
}

/// The files that [`Ignores::in_folder`] reads.
#[cfg(target_os = "linux")]
pub fn lists_for(env: &Env, folder: &Path) -> Vec<PathBuf> {
    let top = top_of(folder);
    let way = folder.ancestors().take_while(|dir| dir.starts_with(top));
    shared_lists(env, top).chain(way.map(|dir| dir.join(".gitignore"))).collect()
}

fn top_of(folder: &Path) -> &Path {
    folder.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(folder)
}

/// The user's list and the repository's, which are not in the work tree.
fn shared_lists(env: &Env, top: &Path) -> impl Iterator<Item = PathBuf> {
    let git = project::main_checkout(top).map(|main| main.join(".git"));
    let git = git.or_else(|| project::git_dir(top));
    git.into_iter()
        .flat_map(|git| global_list(env, &git).into_iter().chain([git.join("info/exclude")]))
}

/// `core.excludesFile`, or its default.
fn global_list(env: &Env, git: &Path) -> Option<PathBuf> {
    let places = Places::of(env).ok()?;
    let own =
        env.path("XDG_CONFIG_HOME").unwrap_or_else(|| places.home.join(".config")).join("git");
    let named_in = |config: PathBuf| {
        let text = files::read(&config, MAX_BYTES).ok()??;
        let mut settings = text.lines().rev().filter_map(|line| line.split_once('='));
        let (_, value) =
            settings.find(|(key, _)| key.trim().eq_ignore_ascii_case("excludesfile"))?;
        Some(places.expand(value.trim().trim_matches('"')))
    };
    let configs = [git.join("config"), places.home.join(".gitconfig"), own.join("config")];
    configs.into_iter().find_map(named_in).or_else(|| Some(own.join("ignore")))
}
