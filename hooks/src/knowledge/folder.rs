//! Lists the Markdown files below a folder, within limits.

use crate::project::Project;
use crate::sys::files;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// Files and folders of any kind, below one top folder.
const MAX_ENTRIES: usize = 1000;
const MAX_DEPTH: usize = 5;

/// What was found below a folder.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<File>,
    /// The folders that were listed, and the links in them.
    pub folders_and_links: Vec<PathBuf>,
    /// The folders that could not be read to the end, each with the cause.
    pub failures: Vec<(PathBuf, anyhow::Error)>,
    /// Still to be listed, each with the start of its files' names.
    waiting: Vec<(PathBuf, String)>,
    seen: usize,
}

/// A Markdown file.
pub struct File {
    /// The path below the top folder, without `.md`.
    pub name: String,
    pub path: PathBuf,
    /// False for a link, a pipe or a device.
    pub is_regular: bool,
}

impl Listing {
    /// Lists `top`. If it is a `project`'s, no link is followed out of that.
    pub fn new(top: PathBuf, project: Option<&Project>) -> Self {
        let mut listing = Self { waiting: vec![(top, String::new())], ..Self::default() };
        while listing.seen <= MAX_ENTRIES
            && let Some((folder, prefix)) = listing.waiting.pop()
        {
            if let Err(error) = listing.add(&folder, &prefix, project) {
                listing.failures.push((folder.clone(), error));
            }
            listing.folders_and_links.push(folder);
        }
        listing
    }

    fn add(&mut self, folder: &Path, prefix: &str, project: Option<&Project>) -> Result<()> {
        ensure!(prefix.matches('/').count() <= MAX_DEPTH, "it is over {MAX_DEPTH} folders deep");
        let Some(items) = files::if_exists(folder.read_dir())? else { return Ok(()) };
        project.map(|project| project.resolve(folder)).transpose()?;
        for item in items {
            let item = item?;
            self.seen += 1;
            ensure!(self.seen <= MAX_ENTRIES, "the limit is {MAX_ENTRIES} files and folders");
            let (file_name, kind) = (item.file_name(), item.file_type()?);
            let (name, path) = (file_name.to_string_lossy(), folder.join(&file_name));
            if name.starts_with('.') {
                continue;
            }
            self.folders_and_links.extend(kind.is_symlink().then(|| path.clone()));
            if kind.is_dir() || kind.is_symlink() && path.is_dir() {
                self.waiting.push((path, format!("{prefix}{name}/")));
            } else if let Some((stem, ending)) = name.rsplit_once('.')
                && ending.eq_ignore_ascii_case("md")
            {
                let name = [prefix, stem].concat();
                self.files.push(File { name, path, is_regular: kind.is_file() });
            }
        }
        Ok(())
    }
}
