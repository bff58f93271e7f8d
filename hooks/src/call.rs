//! Everything that one hook call may look at. Files are read only when asked for.

use crate::catalog::Hook;
use crate::config::Config;
use crate::env::Env;
use crate::event::Event;
use crate::hosts::Dialect;
use crate::ledger::Ledger;
use crate::places::Places;
use crate::project::Project;
use crate::trust::{Grant, Trust};
use anyhow::Result;
use std::cell::{OnceCell, RefCell};

pub struct Call<'a> {
    pub hook: &'static Hook,
    /// Hooks may ask what the host can do, never which host it is.
    pub host: &'static Dialect,
    pub event: &'a Event<'a>,
    pub env: &'a Env,
    pub places: &'a Places,
    config: OnceCell<Config>,
    project: OnceCell<Project>,
    project_config: OnceCell<Config>,
    trust: OnceCell<Trust>,
    notices: RefCell<Vec<String>>,
}

impl<'a> Call<'a> {
    pub fn new(
        hook: &'static Hook,
        host: &'static Dialect,
        event: &'a Event<'a>,
        env: &'a Env,
        places: &'a Places,
    ) -> Self {
        let (config, project, project_config, trust, notices) = Default::default();
        Self { hook, host, event, env, places, config, project, project_config, trust, notices }
    }

    /// The user's config. A broken one counts as empty, so that guards stay on.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| self.or_no_settings(Config::of_user_for_hook(self.places)))
    }

    pub fn project(&self) -> &Project {
        self.project.get_or_init(|| {
            let opened = self.host.project_variable.and_then(|name| self.env.path(name));
            Project::of_session(&self.event.cwd, opened.as_deref(), self.places, self.config())
        })
    }

    /// The repository's config: check [`Self::trusts`] before it runs or weakens anything.
    pub fn project_config(&self) -> &Config {
        self.project_config.get_or_init(|| self.or_no_settings(Config::of_project(self.project())))
    }

    fn or_no_settings(&self, config: Result<Config>) -> Config {
        self.or_logged(config.inspect_err(|error| {
            let cause = crate::text::one_line(&format!("{error:#}"), 400);
            self.tell_once(format!(
                "ccg: these settings are ignored until they are mended: {cause}"
            ));
        }))
    }

    /// Whether the user has allowed `grant` in this project. If not, they are told once.
    pub fn trusts(&self, grant: &Grant) -> bool {
        let trust = self.trust.get_or_init(|| self.or_logged(Trust::load(self.places)));
        let trusted = trust.allows(self.project(), grant);
        if !trusted {
            let wish = crate::text::one_line(&grant.summary, 200);
            self.tell_once(format!(
                "ccg: this project asks to {wish}. To review and allow that, run `ccg-install trust`."
            ));
        }
        trusted
    }

    /// Shows the user `notice`, unless this session has had it.
    pub fn tell_once(&self, notice: String) {
        self.notices.borrow_mut().push(notice);
    }

    pub(crate) fn take_notices(&self) -> Vec<String> {
        self.notices.take()
    }

    /// This session's record of `subject`.
    pub fn ledger(&self, subject: &str) -> Result<Ledger> {
        Ledger::open(self.places, self.event.session_id, subject)
    }

    /// For a failure that should not cost the rest of the call.
    pub fn or_logged<T: Default>(&self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            crate::log::append(self.places, self.hook.name, &format!("{error:#}"));
            T::default()
        })
    }
}
