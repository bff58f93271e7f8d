//! All that decides which hooks run when a host is started here.

use crate::app::App;
use crate::app::disk::Disk;
use crate::hosts::hook_file::handler::Handler;
use crate::hosts::{DEFAULT_HOST, HOSTS, Host, Scope, SettingsFile, View};
use crate::plan::parse_settings;
use crate::state::receipt::Target;
use ccg_hooks::builtin::rules::{self, RulesFile};
use ccg_hooks::hook::Spec;
use ccg_hooks::hook::{Call, Shared};
use ccg_hooks::project::Project;
use ccg_hooks::runtime::switches;
use ccg_hooks::state::trust::Trust;
use ccg_hooks::sys::files::real_path;
use std::path::PathBuf;

/// Loads a view for each host and profile among `targets`.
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
            let mut view = load_view(app, host, user_file, disk);
            let has_user_scope =
                targets.iter().any(|t| t.host == target.host && t.scope == Scope::User);
            view.is_left_out =
                !has_user_scope && view.handlers().all(|(_, it)| it.our_name().is_none());
            views.push(view);
        }
    }
    views
}

/// Loads the default host's view, and that of each other host with a settings file.
pub fn views_of_present_hosts(app: &App, disk: &Disk) -> Vec<View> {
    // One host reads the files of another, which are no sign that it is here.
    let hosts = HOSTS.into_iter().filter(|host| !host.has_own_file() || host.is_present(app));
    let views = hosts.map(|host| load_view(app, host, (host.user_file)(app), disk));
    views
        .filter(|view| {
            view.host.name() == DEFAULT_HOST.name()
                || !view.files.is_empty()
                || !view.unreadable.is_empty()
        })
        .collect()
}

fn load_view(app: &App, host: &'static Host, user_file: PathBuf, disk: &Disk) -> View {
    let mut view =
        View { host, user_file, files: Vec::new(), unreadable: Vec::new(), is_left_out: false };
    for (scope, path) in paths(app, host, view.user_file.clone()) {
        let parse = |bytes: Vec<u8>| parse_settings(app, host, &path, &bytes);
        match disk.bytes(&path).and_then(|bytes| bytes.map(parse).transpose()) {
            Ok(document) => {
                view.files.extend(document.map(|document| SettingsFile { scope, path, document }))
            }
            Err(error) => view.unreadable.push(error),
        }
    }
    view.files.splice(0..0, (host.further_hooks)(&view));
    view
}

/// Lists the settings files that `host` reads here, lowest precedence first.
pub fn paths(app: &App, host: &Host, user_file: PathBuf) -> Vec<(Scope, PathBuf)> {
    let mut paths = vec![(Scope::User, user_file)];
    paths.extend(host.project_file(app).map(|path| (Scope::Project, path)));
    paths.extend((host.other_files)(app));
    // In the home folder, the project's file is the user's.
    paths.dedup_by_key(|(_, path)| real_path(path));
    paths
}

/// Loads the user's rules and the project's, each with its scope.
pub fn rules_files(app: &App, project: &Project) -> Vec<(&'static str, RulesFile)> {
    let files = [
        (Scope::User, RulesFile::load_user(&app.places)),
        (Scope::Project, RulesFile::load_project(project)),
    ];
    files.into_iter().filter_map(|(scope, file)| Some((scope.name(), file?))).collect()
}

/// Names what would switch `hook` off if it were called here.
pub fn off_switch(app: &App, hook: &'static Spec) -> Option<&'static str> {
    as_if_called(app, hook, switches::off_switch)?
}

/// Whether `handler` would run `hook` here, as far as choices, switches and trust go.
pub fn runs(app: &App, handler: &Handler, hook: &'static Spec) -> bool {
    if !handler.reads_choices() {
        return off_switch(app, hook).is_none();
    }
    as_if_called(app, hook, switches::is_on).unwrap_or_else(|| app.is_chosen(hook.id))
}

/// Whether any handler that `view`'s host reads would run `hook` here.
pub fn runs_in(app: &App, view: &View, hook: &'static Spec) -> bool {
    view.handlers().any(|(_, handler)| {
        handler.hooks(view.host.dialect).iter().any(|(served, _)| served.id == hook.id)
            && runs(app, &handler, hook)
    })
}

/// Whether the user has chosen `hook`, or this project asks for it.
pub fn is_wanted(app: &App, hook: &Spec) -> bool {
    app.is_chosen(hook.id) || team_asks_for(app, hook)
}

/// Whether this project's config switches `hook` on, and may.
pub fn team_asks_for(app: &App, hook: &Spec) -> bool {
    let configs = app.config().ok().zip(app.project().load_config().ok());
    configs.is_some_and(|(own, team)| switches::team_asks_for(hook, &own, &team))
}

fn as_if_called<T>(app: &App, hook: &'static Spec, ask: fn(&Call) -> T) -> Option<T> {
    // The call would log a file that cannot be read, and an inspection writes nothing.
    app.config().and(app.project().load_config()).and(Trust::load(&app.places)).ok()?;
    let (dialect, payload) = (DEFAULT_HOST.dialect, serde_json::Value::Null);
    let event = dialect.decode(&payload, hook.triggers[0].event, &app.env)?;
    Some(ask(&Shared::new(dialect, &event, &app.env, &app.places).call(hook)))
}

/// Whether the user has trusted all of this project's rules.
pub fn trusts_project_rules(app: &App) -> bool {
    let (project, trust) = (app.project(), Trust::load(&app.places).unwrap_or_default());
    rules::trust_requests(&project).iter().all(|request| trust.allows(&project, request))
}
