//! Everything that one hook call may look at. Files are read only when asked for.

use crate::base::budget::Budget;
use crate::config::Config;
use crate::effects::Effects;
use crate::hook::Spec;
use crate::hosts::{Dialect, Surroundings};
use crate::project::Project;
use crate::protocol::event::Event;
use crate::state::session::SessionState;
use crate::state::trust::{Trust, TrustRequest};
use crate::sys::env::Env;
use crate::sys::git::Git;
use crate::sys::places::Places;
use anyhow::Result;
use std::cell::{OnceCell, RefCell};
use std::path::Path;

/// What the hooks of one event have in common. Each part is worked out once, when first asked for.
pub struct Shared<'a> {
    /// Hooks may ask what the host can do, never which host it is.
    pub host: &'static Dialect,
    pub event: &'a Event<'a>,
    pub env: &'a Env,
    pub places: &'a Places,
    effects: Effects<'a>,
    known: Known,
}

#[derive(Default)]
struct Known {
    config: OnceCell<Config>,
    project: OnceCell<Project>,
    project_config: OnceCell<Config>,
    trust: OnceCell<Trust>,
    looked_for_approval: OnceCell<()>,
    notices: RefCell<Vec<String>>,
    announcements: RefCell<Vec<String>>,
}

/// One hook's view of the event.
pub struct Call<'a> {
    pub hook: &'static Spec,
    room: Budget,
    shared: &'a Shared<'a>,
    is_on: fn(&Call) -> bool,
    /// The project that stands in for the session's, and its config.
    elsewhere: Option<(Project, OnceCell<Config>)>,
}

impl<'a> Shared<'a> {
    /// Prepares for the hooks of `event`, and reads nothing yet.
    pub fn new(
        host: &'static Dialect,
        event: &'a Event<'a>,
        env: &'a Env,
        places: &'a Places,
    ) -> Self {
        let effects = Effects::new(event, env, &places.home);
        Self { host, event, env, places, effects, known: Known::default() }
    }

    /// What the tool call will read, write, delete and commit.
    pub(crate) fn effects(&self) -> &Effects<'a> {
        &self.effects
    }

    /// A way to ask git about `folder`, within the deadline that the event's hooks share.
    pub fn git(&self, folder: &Path) -> Git<'a> {
        self.effects.git(folder)
    }

    /// Whether the user has the activity record on.
    pub(crate) fn keeps_activity(&self) -> bool {
        let load = || Config::load_user(self.places).unwrap_or_else(|it| Config::salvaged(&it));
        self.known.config.get().map_or_else(|| load().keeps_activity(), Config::keeps_activity)
    }

    /// Makes the call of one hook, with all of the host's budget.
    pub fn call(&self, hook: &'static Spec) -> Call<'_> {
        Call { hook, room: self.host.budget, shared: self, is_on: |_| true, elsewhere: None }
    }
}

impl<'a> std::ops::Deref for Call<'a> {
    type Target = Shared<'a>;

    fn deref(&self) -> &Shared<'a> {
        self.shared
    }
}

impl Call<'_> {
    /// The budget that earlier hooks have left for this one's context. Text that is larger, but
    /// within the host's budget, is held back for the next event.
    pub fn room(&self) -> Budget {
        self.room
    }

    /// Sets the budget that [`Self::room`] returns.
    pub(crate) fn with_room(self, room: Budget) -> Self {
        Self { room, ..self }
    }

    /// Sets the function that answers [`Self::is_on`].
    pub(crate) fn with_switch(self, is_on: fn(&Call) -> bool) -> Self {
        Self { is_on, ..self }
    }

    /// Whether the hook is switched on in this call's project.
    pub fn is_on(&self) -> bool {
        (self.is_on)(self)
    }

    /// The same call, with the project and settings of the repository that `folder` is in.
    pub(crate) fn in_folder(&self, folder: &Path) -> Call<'_> {
        let there = Project::find(folder, self.places, self.config());
        let is_other = there.checkout.is_some() && there.checkout != self.project().checkout;
        Call { elsewhere: is_other.then(|| (there, OnceCell::new())), ..*self }
    }

    /// The user's config. A broken one only switches hooks on, so that no guard is lost.
    pub fn config(&self) -> &Config {
        self.known.config.get_or_init(|| self.or_salvaged(Config::load_user(self.places)))
    }

    /// The session's project, which holds back the files that the user's Read rules cover.
    pub fn project(&self) -> &Project {
        let find = || self.host.find_project(self.env, self.places, self.config(), &self.event.cwd);
        self.elsewhere.as_ref().map_or_else(|| self.known.project.get_or_init(find), |it| &it.0)
    }

    /// The repository's config: check [`Self::trusts`] before it runs or weakens anything.
    pub(crate) fn project_config(&self) -> &Config {
        let config = self.elsewhere.as_ref().map_or(&self.known.project_config, |it| &it.1);
        config.get_or_init(|| self.or_salvaged(self.project().load_config()))
    }

    /// True only for the first hook of an event that asks, so that an approval is handled once.
    pub(super) fn is_first_to_look_for_approval(&self) -> bool {
        self.known.looked_for_approval.set(()).is_ok()
    }

    /// Keeps this event from approving a task or a plan, as a trial must not.
    pub fn approve_nothing(&self) {
        self.is_first_to_look_for_approval();
    }

    /// How the model's shell can run `ccg-install`.
    pub fn installer(&self) -> String {
        crate::sys::quoting::installer(self.env, self.places)
    }

    /// What the host's dialect needs to find the host's settings.
    pub fn surroundings(&self) -> Surroundings<'_> {
        let opened = self.host.opened_folder(self.env).unwrap_or_else(|| self.event.cwd.clone());
        let Shared { env, places, .. } = self.shared;
        Surroundings { env, places, project: self.project(), opened }
    }

    fn or_salvaged(&self, config: Result<Config>) -> Config {
        config.unwrap_or_else(|error| {
            let cause = crate::base::text::one_line(&format!("{error:#}"), 400);
            self.tell_once(format!(
                "ccg: these settings are ignored until they are fixed: {cause}"
            ));
            let salvaged = Config::salvaged(&error);
            self.or_logged::<()>(Err(error));
            salvaged
        })
    }

    /// Whether the user has allowed `request` in this project. If not, they are told once.
    pub(crate) fn trusts(&self, request: &TrustRequest) -> bool {
        let trust = self.known.trust.get_or_init(|| self.or_logged(Trust::load(self.places)));
        let trusted = trust.allows(self.project(), request);
        if !trusted {
            let summary = crate::base::text::one_line(&request.summary, 200);
            self.tell_once(format!(
                "ccg: this project asks to {summary}. To review and allow that, run `ccg-install trust`."
            ));
        }
        trusted
    }

    /// Shows the user `notice`, unless this session has had it.
    pub(crate) fn tell_once(&self, notice: String) {
        self.known.notices.borrow_mut().push(notice);
    }

    /// Shows the user one line on what this hook's answer adds, unless they asked for quiet.
    pub fn announce(&self, line: String) {
        if self.host.can.notify && !self.config().quiet && !self.project_config().quiet {
            self.known.announcements.borrow_mut().push(line);
        }
    }

    /// Takes the lines that were given to [`Self::announce`].
    pub(crate) fn take_announcements(&self) -> Vec<String> {
        self.known.announcements.take()
    }

    /// Takes the notices of [`Self::tell_once`], and those about files that were held back.
    pub(crate) fn take_notices(&self) -> Vec<String> {
        let mut notices = self.known.notices.take();
        notices.extend(self.known.project.get().into_iter().flat_map(Project::take_notices));
        notices
    }

    /// Opens this session's state for `subject`.
    pub fn state(&self, subject: &str) -> Result<SessionState> {
        SessionState::open(self.places, self.event.session_id, subject)
    }

    /// Logs a failure that should not cost the rest of the call, and goes on with a default.
    pub(crate) fn or_logged<T: Default>(&self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            crate::state::log::append(self.places, self.hook.name(), &format!("{error:#}"));
            T::default()
        })
    }
}
