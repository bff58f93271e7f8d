//! Chooses specs and notes by the `paths` in their front matter.

use super::folder::{File, Listing};
use super::front_matter::Document;
use super::injection::Block;
use super::library::{Entry, Library};
use crate::base::budget::Budget;
use crate::base::glob;
use crate::project::{HeldBack, Project};
use crate::sys::files::{self, Excerpt};
use anyhow::{Context, Error, Result, ensure};
use std::path::Path;

/// A spec's front matter must end within this many bytes.
const FRONT_MATTER_BYTES: usize = 8 << 10;
/// More than any host's cap takes.
const MAX_SPEC_BYTES: usize = 64 << 10;

/// The user's notes whose `paths` are read. To read all of them would double the time of an edit.
const USER_NOTES: [&str; 4] =
    ["architecture/cloud-native", "devops/database", "devops/devsecops", "infrastructure/iac"];

/// A spec or a note that covers a file.
pub struct PathMatch {
    pub block: Block,
    /// The one of its `paths` that matched.
    pub glob: String,
}

/// The Markdown files in a project's `.ccg/spec`.
pub struct Specs<'a> {
    project: &'a Project,
    listing: Listing,
}

impl<'a> Specs<'a> {
    /// Lists the specs of `project`, and reads none yet.
    pub fn new(project: &'a Project) -> Self {
        let list = |ccg: &Path| Listing::new(ccg.join("spec"), Some(project));
        let mut listing = project.ccg.as_deref().map(list).unwrap_or_default();
        listing.files.sort_by(|a, b| a.name.cmp(&b.name));
        Self { project, listing }
    }

    /// Returns the specs that cover one of `paths`, each cut to `budget`. Those whose name
    /// `is_known` are not read.
    pub fn covering(
        &self,
        paths: &[&Path],
        budget: Budget,
        is_known: impl Fn(&str) -> bool,
        mut on_error: impl FnMut(Error),
    ) -> Vec<PathMatch> {
        let paths = below_root(self.project, paths);
        let mut matches = Vec::new();
        for file in self.listing.files.iter().filter(|_| !paths.is_empty()) {
            // What is wrong with other specs is for `doctor` to say, not for each tool call.
            let Ok(start) = self.start(file) else { continue };
            let Some(glob) = matching_glob(&Document::parse(&start), &paths) else { continue };
            if !is_known(&self.name(file)) {
                match self.block(file, &glob, budget) {
                    Ok(block) => matches.extend(block.map(|block| PathMatch { block, glob })),
                    Err(error) if error.is::<HeldBack>() => {}
                    Err(error) => on_error(error),
                }
            }
        }
        matches
    }

    /// Returns a sentence for each spec with `paths` that cannot be given whole.
    pub(super) fn problems(self, budget: Budget) -> Vec<String> {
        let check = |file: &File| {
            let (start, name) = (self.start(file)?, self.name(file));
            let Some(glob) = Document::parse(&start).paths().next().map(str::to_owned) else {
                let has_key = start.trim_start().starts_with("---") && start.contains("\npaths:");
                ensure!(!has_key, "{name} has no glob under `paths`, or no `---` line after them");
                return Ok(());
            };
            let block = self.block(file, &glob, budget)?;
            let block =
                block.with_context(|| format!("{name} has no text below its front matter"))?;
            ensure!(!block.is_cut(), "{name} is too long, so only its start is given. Split it");
            Ok(())
        };
        let checked = self.listing.files.iter().filter_map(|file| check(file).err());
        let unlisted = self.listing.failures.iter().map(|(folder, cause)| {
            format!("cannot read all of {}: {cause:#}", self.project.show(folder))
        });
        checked.map(|error: Error| format!("{error:#}")).chain(unlisted).collect()
    }

    fn name(&self, file: &File) -> String {
        self.project.show(&file.path)
    }

    /// Reads enough of `file` for its front matter. None of this text is passed on.
    fn start(&self, file: &File) -> Result<String> {
        // Its folder is inside the project, so only a link needs the slower, full check.
        let read = || match file.is_regular {
            true => Excerpt::new(files::open(&file.path)?, FRONT_MATTER_BYTES).map(Some),
            false => self.project.read_start(&file.path, FRONT_MATTER_BYTES),
        };
        let start = read().with_context(|| format!("cannot read {}", self.name(file)))?;
        Ok(start.map(|start| start.text).unwrap_or_default())
    }

    fn block(&self, file: &File, glob: &str, budget: Budget) -> Result<Option<Block>> {
        let name = self.name(file);
        let read = self.project.pass_on(&file.path, MAX_SPEC_BYTES);
        let Some(read) = read.with_context(|| format!("cannot read {name}"))? else {
            return Ok(None);
        };
        let body = Document::parse(&read.text).body;
        Ok((!body.is_empty()).then(|| Block::spec(&name, glob, body, budget)))
    }
}

impl Library<'_> {
    /// Returns the notes that cover one of `paths`, which are about to be edited.
    pub fn covering(&self, paths: &[&Path]) -> Vec<PathMatch> {
        let (paths, mut matches) = (below_root(self.project, paths), Vec::new());
        if paths.is_empty() {
            return matches;
        }
        // A file that cannot be read is reported at a prompt.
        self.visit(Some(USER_NOTES.map(|name| self.users_entry(name)).into()), &mut |file| {
            let Ok((entry, text)) = file else { return };
            let document = Document::parse(text);
            if let Some(glob) = matching_glob(&document, &paths) {
                matches.extend(self.block(entry, &document).map(|block| PathMatch { block, glob }));
            }
        });
        matches.sort_by(|a, b| a.block.name.cmp(&b.block.name));
        matches
    }
}

/// Whether the `paths` of this knowledge file have any effect.
pub(super) fn reads_paths_of(entry: &Entry) -> bool {
    entry.is_teams() || USER_NOTES.contains(&entry.name.as_str())
}

/// Returns those of `paths` that are in the project, from its root.
fn below_root(project: &Project, paths: &[&Path]) -> Vec<String> {
    // The host and the model may reach one folder by different links.
    let by_real_path =
        |path: &Path| glob::below(&files::real_path(&project.root), &files::real_path(path));
    let below = |path: &&Path| glob::below(&project.root, path).or_else(|| by_real_path(path));
    paths.iter().filter_map(below).collect()
}

/// Reads a backslash as Windows does, except before a bracket, which it makes literal.
fn with_slashes(glob: &str) -> String {
    let escapes = |at: usize| glob[at + 1..].starts_with(['[', ']', '{', '}', '(', ')']);
    glob.char_indices().map(|(at, c)| if c == '\\' && !escapes(at) { '/' } else { c }).collect()
}

/// Returns the glob by which `document` covers one of `paths`. As in `.gitignore`, the last glob
/// that matches decides, and one that starts with `!` excludes.
fn matching_glob(document: &Document, paths: &[String]) -> Option<String> {
    let deciding = |path: &String| {
        let matches = |glob: &&str| {
            let glob = &with_slashes(glob.trim_start_matches('!'));
            match glob.strip_prefix('/') {
                Some(glob) => glob::covers_from_top(glob, path),
                None => glob::covers(glob, path),
            }
        };
        document.paths().filter(matches).last().filter(|glob| !glob.starts_with('!'))
    };
    paths.iter().find_map(deciding).map(str::to_owned)
}
