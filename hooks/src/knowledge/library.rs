//! Finds and reads the knowledge files: the team's, then the user's.

use super::folder::Listing;
use crate::base::text;
use crate::config::KnowledgeConfig;
use crate::project::Project;
use crate::sys::files;
use crate::sys::places::Places;
use anyhow::Result;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: usize = 64 << 10;

/// The knowledge files that apply in a project.
pub struct Library<'a> {
    pub(super) places: &'a Places,
    pub(super) project: &'a Project,
    settings: Settings<'a>,
}

/// Gives the user's and the project's `[knowledge]` tables. Most calls never need them.
type Settings<'a> = &'a dyn Fn() -> Vec<&'a KnowledgeConfig>;

/// One knowledge file.
pub(super) struct Entry {
    /// The topic: the path below the domains folder, without `.md`.
    pub name: String,
    pub path: PathBuf,
    owner: Owner,
}

impl Entry {
    pub fn from_user(name: String, path: PathBuf) -> Self {
        Self { name, path, owner: Owner::User }
    }

    pub fn is_teams(&self) -> bool {
        self.owner == Owner::Team
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Team,
    User,
}

type Visitor<'a> = dyn FnMut(Result<(&Entry, &str)>) + 'a;

impl<'a> Library<'a> {
    /// Makes a library in which no topic is switched off.
    pub fn new(places: &'a Places, project: &'a Project) -> Self {
        Self { places, project, settings: &Vec::new }
    }

    /// Leaves out the topics that one of these `settings` switches off.
    pub fn with_settings(self, settings: Settings<'a>) -> Self {
        Self { settings, ..self }
    }

    /// Returns each name under `off` that is neither a topic nor a folder of topics.
    pub fn unknown_names(&self) -> Vec<&'a str> {
        let mut names = Vec::from_iter(self.names_off());
        self.visit(None, &mut |file| {
            names.retain(|name| !file.as_ref().is_ok_and(|(entry, _)| covers(name, &entry.name)));
        });
        names
    }

    pub(super) fn is_off(&self, topic: &str) -> bool {
        self.names_off().any(|name| covers(name, topic))
    }

    fn names_off(&self) -> impl Iterator<Item = &'a str> {
        (self.settings)().into_iter().flat_map(|settings| &settings.off).map(String::as_str)
    }

    /// Hands over each file's text in turn. A team's file replaces the user's of the same name.
    /// Of the user's files, only those of the `shortlist` are read, if there is one.
    pub(super) fn visit(&self, mut shortlist: Option<Vec<Entry>>, visitor: &mut Visitor) {
        let team = self.project.ccg.as_ref().map(|ccg| (ccg.join("domains"), Owner::Team));
        let mut taken = Vec::new();
        for (root, owner) in team.into_iter().chain([(self.places.domains(), Owner::User)]) {
            let known = shortlist.take_if(|_| owner == Owner::User);
            for entry in known.unwrap_or_else(|| self.list(root, owner, visitor)) {
                if owner == Owner::User && taken.contains(&entry.name) {
                    continue;
                }
                match self.read(&entry) {
                    Ok(Some(text)) => visitor(Ok((&entry, &text))),
                    Ok(None) => {}
                    Err(error) => visitor(Err(error)),
                }
                if owner == Owner::Team {
                    taken.push(entry.name);
                }
            }
        }
    }

    /// Returns the user's file for `topic`, which need not exist.
    pub(super) fn users_entry(&self, topic: &str) -> Entry {
        Entry::from_user(topic.into(), self.places.domains().join(format!("{topic}.md")))
    }

    pub(super) fn show(&self, entry: &Entry) -> String {
        self.show_path(&entry.path, entry.owner)
    }

    fn show_path(&self, path: &Path, owner: Owner) -> String {
        let shown = match owner {
            Owner::Team => self.project.show(path),
            Owner::User => self.places.show(path),
        };
        text::one_line(&shown, 300)
    }

    pub(super) fn read(&self, entry: &Entry) -> Result<Option<String>> {
        match entry.owner {
            Owner::Team => self.project.pass_on_whole(&entry.path, MAX_FILE_BYTES),
            Owner::User => files::read_utf8(&entry.path, MAX_FILE_BYTES),
        }
    }

    fn list(&self, top: PathBuf, owner: Owner, visitor: &mut Visitor) -> Vec<Entry> {
        let listing = Listing::new(top, (owner == Owner::Team).then_some(self.project));
        for (folder, cause) in listing.failures {
            let folder = self.show_path(&folder, owner);
            visitor(Err(cause.context(format!("cannot read all of {folder}"))));
        }
        let files = listing.files.into_iter();
        files.map(|file| Entry { name: file.name, path: file.path, owner }).collect()
    }
}

/// Whether `name` is `topic`, a folder above it, or its file's name alone.
fn covers(name: &str, topic: &str) -> bool {
    let plain = |text: &str| text.trim().replace('\\', "/").replace('_', "-").to_lowercase();
    let name = plain(name);
    let name = name.trim_start_matches("domains/").trim_end_matches(".md");
    let name = name.trim_end_matches('*').trim_matches('/');
    format!("/{}/", plain(topic)).contains(&format!("/{name}/"))
}
