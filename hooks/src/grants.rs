//! Everything that a project asks the user's trust for.

use crate::builtin::{auto_format, auto_test, commit_gate, rules, secret_scan};
use crate::config::Config;
use crate::digest::sha256;
use crate::env::Env;
use crate::places::Places;
use crate::project::Project;
use crate::trust::{Grant, Trust};
use crate::{catalog, switches};
use anyhow::Result;
use std::path::Path;
use std::time::UNIX_EPOCH;

/// A larger program is known by its size and time, since it is checked on every use.
const MAX_HASHED_BYTES: u64 = 1 << 20;

/// What `project` asks for, on behalf of the hooks that `counts`. `config` is the user's.
pub fn requested(
    env: &Env,
    config: &Config,
    project: &Project,
    counts: impl Fn(&str) -> bool,
) -> Result<Vec<Grant>> {
    let shared = Config::of_project(project)?;
    let mut asked = switches::grants(&shared);
    asked.extend(secret_scan::grants(&shared));
    asked.extend(commit_gate::grants(&shared));
    asked.extend(rules::grants(project));
    if counts("auto-test") {
        asked.extend(auto_test::Suite::find(project, &shared, config).map(|suite| suite.grant));
    }
    if counts("auto-format") {
        asked.extend(auto_format::grants(env, project));
    }
    let mut distinct = Vec::new();
    for grant in asked {
        if !distinct.contains(&grant) {
            distinct.push(grant);
        }
    }
    Ok(distinct)
}

/// What the project's rules and the enabled hooks still wait for.
pub fn waiting(
    env: &Env,
    places: &Places,
    config: &Config,
    project: &Project,
) -> Result<Vec<Grant>> {
    let trust = Trust::load(places)?;
    let is_on = |name: &str| {
        catalog::find(name).is_ok_and(|hook| config.switch(name).unwrap_or(hook.default))
    };
    let mut asked = requested(env, config, project, is_on)?;
    asked.retain(|grant| !trust.allows(project, grant));
    Ok(asked)
}

/// To run the program or script at `path`, as it is now.
pub(crate) fn to_run(project: &Project, path: &Path) -> Grant {
    let identity = fingerprint(project, path).unwrap_or_else(|error| format!("{error:#}"));
    Grant::new(format!("run its own {}", project.show(path)), identity)
}

fn fingerprint(project: &Project, path: &Path) -> Result<String> {
    let (metadata, real) = (path.metadata()?, path.canonicalize()?);
    if project.resolve(path).is_err() {
        return Ok(format!("a link to {}", real.display()));
    }
    if !metadata.is_file() || metadata.len() > MAX_HASHED_BYTES {
        let written = metadata.modified()?.duration_since(UNIX_EPOCH)?;
        return Ok(format!(
            "{} bytes, written {}",
            metadata.len(),
            jiff::Timestamp::UNIX_EPOCH + written
        ));
    }
    Ok(format!("SHA-256 {}", sha256(std::fs::read(real)?)))
}
