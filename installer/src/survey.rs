//! All that decides which hooks run when a host is started here.

use crate::App;
use crate::disk::{Disk, real_path};
use crate::finding::Finding;
use crate::plan::parse_settings;
use crate::receipt::Target;
use crate::registration::{DEFAULT_HOST, HOSTS, Host, Obstacle, Scope, SettingsFile};
use crate::settings::handler;
use ccg_hooks::builtin::rules::{self, RulesFile};
use ccg_hooks::call::Call;
use ccg_hooks::catalog::Hook;
use ccg_hooks::project::Project;
use ccg_hooks::trust::Trust;
use std::path::PathBuf;

/// One host with one user profile, in this project.
pub struct View {
    pub host: &'static Host,
    pub user_file: PathBuf,
    /// Lowest precedence first.
    pub files: Vec<SettingsFile>,
    pub unreadable: Vec<anyhow::Error>,
    /// Whether the host has our hooks in other projects only.
    is_left_out: bool,
}

/// A view for each host and profile among `targets`.
pub fn views(app: &App, targets: &[Target], disk: &Disk) -> Vec<View> {
    let mut views: Vec<View> = Vec::new();
    for target in targets {
        let Ok(host) = target.host() else { continue };
        let user_file = if target.scope == Scope::User {
            target.settings.clone()
        } else {
            (host.user_file)(app)
        };
        if views.iter().all(|view| view.user_file != user_file) {
            let mut view = View::of(app, host, user_file, disk);
            let is_elsewhere = |other: &Target| {
                other.scope == Scope::Project
                    && other.settings != app.project_root().join(host.project_file)
            };
            let mut handlers = view.files.iter().flat_map(|file| handler::all(&file.document));
            view.is_left_out = targets.iter().filter(|t| t.host == target.host).all(is_elsewhere)
                && handlers.all(|handler| handler.our_hook().is_none());
            views.push(view);
        }
    }
    views
}

/// The default host's view, and that of each other host with a settings file.
pub fn views_of_present_hosts(app: &App, disk: &Disk) -> Vec<View> {
    let views = HOSTS.into_iter().map(|host| View::of(app, host, (host.user_file)(app), disk));
    views
        .filter(|view| {
            view.host.name() == DEFAULT_HOST.name()
                || !view.files.is_empty()
                || !view.unreadable.is_empty()
        })
        .collect()
}

impl View {
    fn of(app: &App, host: &'static Host, user_file: PathBuf, disk: &Disk) -> Self {
        let mut view =
            Self { host, user_file, files: Vec::new(), unreadable: Vec::new(), is_left_out: false };
        for (scope, path) in paths(app, host, view.user_file.clone()) {
            let parse = |bytes: Vec<u8>| parse_settings(app, host, &path, &bytes);
            match disk.bytes(&path).and_then(|bytes| bytes.map(parse).transpose()) {
                Ok(document) => view.files.extend(document.map(|document| SettingsFile {
                    scope,
                    path,
                    document,
                })),
                Err(error) => view.unreadable.push(error),
            }
        }
        view.files.splice(0..0, (host.further_hooks)(&view));
        view
    }

    pub fn obstacles(&self, app: &App) -> Vec<Obstacle> {
        let mut obstacles = (self.host.obstacles)(app, self);
        if self.is_left_out {
            obstacles.push(Obstacle::remark(Finding::warning(
                format!(
                    "{} has our hooks in other projects only, so none runs here",
                    self.host.title()
                ),
                "Run `ccg-install --scope project` for this one, or `--scope user` for all.",
            )));
        }
        obstacles
    }
}

pub fn paths(app: &App, host: &Host, user_file: PathBuf) -> Vec<(Scope, PathBuf)> {
    let root = app.project_root();
    let mut paths = vec![(Scope::User, user_file), (Scope::Project, root.join(host.project_file))];
    paths.extend((host.other_files)(app));
    // In the home folder, the project's file is the user's.
    paths.dedup_by_key(|(_, path)| real_path(path));
    paths
}

/// The user's rules and the project's, each with its scope.
pub fn rules_files(app: &App, project: &Project) -> Vec<(&'static str, RulesFile)> {
    let files = [
        (Scope::User, RulesFile::of_user(&app.places)),
        (Scope::Project, RulesFile::of_project(project)),
    ];
    files.into_iter().filter_map(|(scope, file)| Some((scope.name(), file?))).collect()
}

/// What would switch `hook` off if it were called here.
pub fn off_switch(app: &App, hook: &'static Hook) -> Option<&'static str> {
    // The call would log a config that cannot be read, and a survey writes nothing.
    app.config().and(ccg_hooks::config::Config::of_project(&app.project())).ok()?;
    let (dialect, payload) = (DEFAULT_HOST.dialect, serde_json::Value::Null);
    let event = dialect.decode(&payload, hook.triggers[0].event, &app.env)?;
    ccg_hooks::switches::off_switch(&Call::new(hook, dialect, &event, &app.env, &app.places))
}

pub fn trusts_project_rules(app: &App) -> bool {
    let (project, trust) = (app.project(), Trust::load(&app.places).unwrap_or_default());
    rules::grants(&project).iter().all(|grant| trust.allows(&project, grant))
}
