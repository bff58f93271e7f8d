//! Saved choices, the user's or a team's: edits to `config.toml` that leave comments in place.

use crate::app::disk::Disk;
use crate::app::team_file;
use crate::hosts::{self, DEFAULT_HOST};
use crate::state::generation::Manifest;
use anyhow::{Context, Result, ensure};
use ccg_hooks::base::text::is_same_name;
use ccg_hooks::config::{self, Config};
use ccg_hooks::project::Project;
use ccg_hooks::sys::places::Places;
use std::path::PathBuf;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

const HEADER: &str = "# Your choices for ccg-install. Your comments and other keys are kept.\n";

const TEAM_HEADER: &str =
    "# What everyone who has ccg-install gets in this project. Commit this file.\n";

/// One `config.toml`, with the changes that a plan will save.
pub struct Choices {
    pub path: PathBuf,
    config: Config,
    /// What the file is parsed from.
    text: String,
    /// Whether some bytes were not text, so that saving `text` would destroy them.
    is_garbled: bool,
    is_changed: bool,
}

impl Choices {
    /// Reads the user's file.
    pub fn load(places: &Places, disk: &Disk) -> Result<Self> {
        Self::read(places.config_file(), HEADER, places, disk)
    }

    /// Reads a project's file.
    pub fn load_team(project: &Project, places: &Places, disk: &Disk) -> Result<Self> {
        Self::read(team_file(project, places, "config.toml")?, TEAM_HEADER, places, disk)
    }

    fn read(path: PathBuf, header: &str, places: &Places, disk: &Disk) -> Result<Self> {
        let new_file = || format!("{header}version = {}\n", config::VERSION).into_bytes();
        let bytes = disk.bytes(&path)?.unwrap_or_else(new_file);
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.into_owned();
        let fix = || format!("fix {} and try again", places.show(&path));
        let limit = config::MAX_BYTES;
        ensure!(text.len() <= limit, "{}: it is over the limit of {} KiB", fix(), limit >> 10);
        let config = Config::parse(&text).with_context(fix)?;
        // Otherwise an edit would add `[hooks]` beside `[Hooks]`.
        let text = config::respelled(&Document::parse(&*text)?).unwrap_or(text);
        Ok(Self { path, config, text, is_garbled, is_changed: false })
    }

    /// Returns the settings, with the changes made so far.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The hooks of `manifest` that are on.
    pub fn hooks(&self, manifest: &Manifest) -> Vec<String> {
        let on = manifest
            .hooks
            .iter()
            .filter(|(name, default)| self.config.switch(name).unwrap_or(*default));
        on.map(|(name, _)| name.clone()).collect()
    }

    /// Returns the saved hosts under their usual names, if the file lists any.
    pub fn hosts(&self) -> Result<Option<Vec<String>>> {
        let known =
            |name: &String| Ok(hosts::find(name).context("in config.toml")?.name().to_owned());
        self.config.hosts.as_ref().map(|names| names.iter().map(known).collect()).transpose()
    }

    /// Makes `chosen` the hooks that are on. Only differences are written, so defaults need no
    /// file.
    pub fn choose_hooks(&mut self, manifest: &Manifest, chosen: &[String]) -> Result<()> {
        let current = self.hooks(manifest);
        for (name, _) in manifest
            .hooks
            .iter()
            .filter(|(name, _)| current.contains(name) != chosen.contains(name))
        {
            self.switch(name, chosen.contains(name))?;
        }
        Ok(())
    }

    /// Writes down that a hook is on or off.
    pub fn switch(&mut self, name: &str, on: bool) -> Result<()> {
        self.edit(|document| {
            let table =
                document.entry("hooks").or_insert_with(toml_edit::table).as_table_like_mut()?;
            let written = table.iter().map(|(key, _)| key).find(|key| is_same_name(key, name));
            let key = written.unwrap_or(name).to_owned();
            set(table, &key, on.into());
            Some(())
        })
    }

    /// Saves the list of hosts, if it has changed.
    pub fn choose_hosts(&mut self, chosen: &[String]) -> Result<()> {
        let current = self.hosts()?.unwrap_or_else(|| vec![DEFAULT_HOST.name().into()]);
        if current.len() == chosen.len() && current.iter().all(|name| chosen.contains(name)) {
            return Ok(());
        }
        self.edit(|document| {
            set(document.as_table_mut(), "hosts", chosen.iter().collect());
            Some(())
        })
    }

    /// Saves whether the user wants our status line.
    pub fn choose_statusline(&mut self, on: bool) -> Result<()> {
        if self.config.statusline == Some(on) {
            return Ok(());
        }
        self.edit(|document| {
            set(document.as_table_mut(), "statusline", on.into());
            Some(())
        })
    }

    /// The file's new text, if a choice has changed it.
    pub fn changed_text(&self) -> Option<&str> {
        self.is_changed.then_some(&self.text)
    }

    /// Whether the file holds anything that we would not have written ourselves.
    pub fn has_users_writing(&self) -> bool {
        let is_ours = |key: &str| ["version", "hosts", "hooks", "statusline"].contains(&key);
        let has_only_our_keys = self
            .text
            .parse::<DocumentMut>()
            .is_ok_and(|document| document.iter().all(|(key, _)| is_ours(key)));
        !has_only_our_keys || self.text.replace(HEADER.trim_end(), "").contains('#')
    }

    fn edit(&mut self, change: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<()> {
        ensure!(
            !self.is_garbled,
            "{} is not UTF-8 text; save it as UTF-8 and try again",
            self.path.display()
        );
        let mut document: DocumentMut = self.text.parse()?;
        change(&mut document).context("[hooks] in config.toml is not a table")?;
        let text = document.to_string();
        self.text = if self.text.contains("\r\n") {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text
        };
        self.config = Config::parse(&self.text)?;
        self.is_changed = true;
        Ok(())
    }
}

/// Assigning in place keeps the comments before and after an entry.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}
