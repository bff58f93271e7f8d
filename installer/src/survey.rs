//! Every settings file that a host reads when it is started here.

use crate::App;
use crate::disk::{Disk, real_path};
use crate::plan::parse_settings;
use crate::receipt::Target;
use crate::registration::{Host, Scope, SettingsFile};
use std::path::PathBuf;

/// One host with one user profile, in this project.
pub struct View {
    pub host: &'static Host,
    /// Lowest precedence first.
    pub files: Vec<SettingsFile>,
    pub unreadable: Vec<anyhow::Error>,
}

/// A view for each host and profile among `targets`.
pub fn views(app: &App, targets: &[Target], disk: &Disk) -> Vec<View> {
    let mut profiles: Vec<(&'static Host, PathBuf)> = Vec::new();
    for target in targets {
        let Ok(host) = target.host() else { continue };
        let user_file = if target.scope == Scope::User {
            target.settings.clone()
        } else {
            (host.user_file)(app)
        };
        if !profiles.iter().any(|(_, known)| *known == user_file) {
            profiles.push((host, user_file));
        }
    }
    profiles.into_iter().map(|(host, user_file)| view(app, host, user_file, disk)).collect()
}

pub fn view(app: &App, host: &'static Host, user_file: PathBuf, disk: &Disk) -> View {
    let mut view = View { host, files: Vec::new(), unreadable: Vec::new() };
    for (scope, path) in paths(app, host, user_file) {
        let parse = |bytes: Vec<u8>| parse_settings(app, host, &path, &bytes);
        match disk.bytes(&path).and_then(|bytes| bytes.map(parse).transpose()) {
            Ok(document) => {
                view.files.extend(document.map(|document| SettingsFile { scope, path, document }))
            }
            Err(error) => view.unreadable.push(error),
        }
    }
    view
}

pub fn paths(app: &App, host: &Host, user_file: PathBuf) -> Vec<(Scope, PathBuf)> {
    let root = app.project_root();
    let mut paths = vec![(Scope::User, user_file), (Scope::Project, root.join(host.project_file))];
    paths.extend((host.other_files)(&root));
    // In the home folder, the project's file is the user's.
    paths.dedup_by_key(|(_, path)| real_path(path));
    paths
}
