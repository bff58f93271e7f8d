//! What the user has allowed each project to do.

use crate::places::Places;
use crate::project::Project;
use crate::{files, json};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

const VERSION: u32 = 1;
const MAX_BYTES: usize = 16 << 20;

/// One thing that a repository asks for. It is stored whole, so any change needs trust again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// Completes "this project asks to …".
    pub summary: String,
    /// The repository's own text that decides what will run.
    pub detail: String,
}

impl Grant {
    pub fn new(summary: String, detail: String) -> Self {
        Self { summary, detail }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Trust {
    version: u32,
    projects: BTreeMap<String, Vec<Grant>>,
}

impl Default for Trust {
    fn default() -> Self {
        Self { version: VERSION, projects: BTreeMap::new() }
    }
}

impl Trust {
    pub fn load(places: &Places) -> Result<Self> {
        let path = path(places);
        let Some(text) = files::read(&path, MAX_BYTES)? else { return Ok(Self::default()) };
        let trust: Self = json::parse(&text).with_context(|| {
            format!("{} is damaged; delete it and run `ccg-install trust`", path.display())
        })?;
        ensure!(trust.version <= VERSION, "{} is from a newer ccg-install", path.display());
        Ok(trust)
    }

    pub fn allows(&self, project: &Project, grant: &Grant) -> bool {
        self.projects.get(&key(project)).is_some_and(|grants| grants.contains(grant))
    }

    /// Replaces all that `project` is allowed.
    pub fn save(mut self, places: &Places, project: &Project, grants: Vec<Grant>) -> Result<()> {
        self.projects.insert(key(project), grants);
        self.projects.retain(|_, grants| !grants.is_empty());
        files::write_private(&path(places), &serde_json::to_vec_pretty(&self)?)
    }
}

/// Has other places, such as those of a trial, allow what `from` does.
pub fn copy(from: &Places, to: &Places) -> Result<()> {
    files::write_private(&path(to), &serde_json::to_vec(&Trust::load(from)?)?)
}

fn path(places: &Places) -> PathBuf {
    places.state().join("trust.json")
}

fn key(project: &Project) -> String {
    let real = files::follow_links(&project.root).ok().flatten();
    real.as_ref().unwrap_or(&project.root).display().to_string()
}
