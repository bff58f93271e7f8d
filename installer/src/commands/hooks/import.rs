//! `ccg-install hooks import FILE`

use super::switch;
use crate::app::disk::Disk;
use crate::app::{App, team_file};
use crate::hosts::hook_file::displaced::Displaced;
use crate::hosts::hook_file::handler::{self, Owner};
use crate::hosts::hook_file::outline;
use crate::hosts::{DEFAULT_HOST, HOSTS, Host, Scope};
use crate::lifecycle::{self, Consent, Done};
use crate::plan::{Desired, Import, Team};
use crate::settings::Document;
use crate::state::receipt::{Receipt, Target};
use anyhow::{Context, Result, bail, ensure};
use ccg_hooks::base::text;
use ccg_hooks::builtin::rules::{self, RulesFile};
use ccg_hooks::runtime::catalog;
use ccg_hooks::sys::files::real_path;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The arguments of `hooks import`.
#[derive(clap::Args)]
pub struct Args {
    /// A settings file with hooks, flat or nested
    file: PathBuf,
    #[command(flatten)]
    consent: Consent,
}

/// Moves or copies a settings file's hooks into a rules file, and enables `rules`.
pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let file = ccg_hooks::sys::files::normalize(&app.env.cwd.join(&args.file));
    let disk = Disk::default();
    let source = ImportFile::new(app, &file, &Receipt::load(&app.places, &disk)?)?;
    let (handlers, left) = source.read(app, &disk)?;
    left.iter().for_each(|reason| app.terminal.say(reason));
    let (from, to) = (app.places.show(&file), app.places.show(&source.rules));
    if handlers.is_empty() {
        app.terminal.say(format!("{from} has no hooks to import."));
        return Ok(ExitCode::SUCCESS);
    }
    let verb = if source.reader.is_some() { "move" } else { "are copied" };
    app.terminal.say(format!(
        "{} hook(s) {verb} from {from} to {to}, and the `rules` hook is enabled to run them.\n",
        handlers.len()
    ));
    let done = lifecycle::converge(app, args.consent, |receipt, disk| {
        // A flat rule can be the very thing that has kept the first install from going through.
        let mut desired = match receipt.generation {
            Some(_) => Desired::as_installed(app, receipt, disk)?,
            None => crate::commands::install::desired_with_host(
                app,
                source.reader.unwrap_or(DEFAULT_HOST),
                receipt,
                disk,
            )?,
        };
        switch::set(&mut desired, "rules", true)?;
        if let Some(host) = source.reader.filter(|_| source.rules != app.places.rules_file()) {
            let file = Target::new(app, host, Scope::Project);
            desired.team = Team::importing(app, file, &desired, disk)?;
        }
        let from = source.reader.map(|host| (host, file.clone()));
        Ok(Desired {
            import: Some(Import { from, handlers: source.read(app, disk)?.0 }),
            ..desired
        })
    })?;
    done.report(app, &format!("Imported into {to}."), &format!("{to} has them already."));
    if matches!(done, Done::Applied(_)) && source.rules != app.places.rules_file() {
        app.terminal.say("  - A project's rules wait for your trust: run `ccg-install trust`.");
    }
    Ok(done.exit_code(args.consent))
}

struct ImportFile<'a> {
    file: &'a Path,
    /// The host that runs the file's hooks, so that they would run twice if they stayed.
    reader: Option<&'static Host>,
    rules: PathBuf,
}

impl<'a> ImportFile<'a> {
    fn new(app: &App, file: &'a Path, receipt: &Receipt) -> Result<Self> {
        let mut known: Vec<_> = receipt
            .targets
            .iter()
            .filter(|t| t.scope == Scope::User && !t.host().is_ok_and(Host::has_own_file))
            .map(|t| Ok((t.host()?, t.scope, t.settings.clone())))
            .collect::<Result<_>>()?;
        for host in HOSTS.into_iter().filter(|host| !host.has_own_file()) {
            known.extend(
                crate::doctor::inspect::paths(app, host, (host.user_file)(app))
                    .into_iter()
                    .map(|(scope, path)| (host, scope, path)),
            );
        }
        let shown = app.places.show(file);
        let Some((host, scope, _)) =
            known.into_iter().find(|(.., path)| real_path(path) == real_path(file))
        else {
            // As the user's own rules, they would run twice there, and untrusted everywhere else.
            ensure!(
                !is_read_elsewhere(app, file),
                "{shown} belongs to another project or profile: run this from there. \
                 To have its hooks everywhere, import a copy of the file"
            );
            return Ok(Self { file, reader: None, rules: app.places.rules_file() });
        };
        let (rules, carriers) = match scope {
            Scope::User => (app.places.rules_file(), vec![file.to_owned()]),
            // A project's hooks must not start running in every other project.
            Scope::Project => {
                let rules = team_file(&app.project(), &app.places, "rules.json")?;
                (rules, vec![file.to_owned(), (host.user_file)(app)])
            }
            Scope::Local => bail!(
                "{shown} is private, and a project's rules are shared with it. Move these hooks \
                 to {} by hand, with a `cwd` matcher",
                app.places.show(&app.places.rules_file())
            ),
            Scope::Managed | Scope::Plugin => {
                bail!("managed settings belong to whoever manages this machine")
            }
        };
        let is_carrier = |target: &Target| {
            carriers.iter().any(|carrier| real_path(carrier) == real_path(&target.settings))
        };
        ensure!(
            receipt.generation.is_none() || receipt.targets.iter().any(is_carrier),
            "nothing would run these hooks in {}: first run `ccg-install install --host {} --scope user`",
            host.title(),
            host.name()
        );
        Ok(Self { file, reader: Some(host), rules })
    }

    /// The handlers that work as rules, and a sentence for each that does not.
    fn read(&self, app: &App, disk: &Disk) -> Result<(Vec<Displaced>, Vec<String>)> {
        let shown = app.places.show(self.file);
        let bytes = disk.bytes(self.file)?.with_context(|| format!("{shown} does not exist"))?;
        let document =
            Document::parse_loosely(&bytes).with_context(|| format!("fix {shown} first"))?;
        let (mut handlers, mut left) = (Vec::new(), Vec::new());
        for handler in
            handler::all(&document).iter().filter(|handler| handler.owner == Owner::Other)
        {
            let moved = Displaced::new(handler, Some(self.rules.clone()));
            let is_off = document.value()["disableAllHooks"] == true;
            let off =
                is_off.then(|| "this file's disableAllHooks keeps it from running".to_owned());
            match off.or(self.reason_to_stay(app, &moved)?) {
                None => handlers.push(moved),
                Some(cause) => left.push(format!(
                    "The {} hook {} stays where it is: {cause}.",
                    text::one_line(&handler.event, 40),
                    outline::program(&handler.value)
                )),
            }
        }
        Ok((handlers, left))
    }

    /// Why `moved` would not work as a rule, or not as it does now.
    fn reason_to_stay(&self, app: &App, moved: &Displaced) -> Result<Option<String>> {
        let trial = RulesFile::parse(
            String::new(),
            json!({ "hooks": { &moved.event: [moved.entry()] } }).to_string(),
        );
        if let Some(mistake) = trial.mistakes().into_iter().next() {
            return Ok(Some(mistake.cause));
        }
        if self.reader.is_some_and(Host::counts_milliseconds)
            && moved.handler.get("timeout").is_some()
        {
            return Ok(Some("its timeout is in milliseconds, and a rule's is in seconds".into()));
        }
        let folders = [&*app.project_root(), &app.places.home];
        let change = |rule| rules::change_of_meaning(rule, &moved.handler, &folders);
        if let Some(cause) = trial.rules.first().and_then(change) {
            return Ok(Some(cause));
        }
        let Some(dialect) = self.reader.map(|host| host.dialect) else { return Ok(None) };
        let is_carried = catalog::find("rules")?
            .triggers_in(dialect)
            .any(|on| dialect.event_name(on.event) == Some(&moved.event));
        Ok((!is_carried).then(|| format!("rules do not get that event in {}", dialect.title)))
    }
}

/// Whether a host started in another folder, or with another profile, would read `file`.
fn is_read_elsewhere(app: &App, file: &Path) -> bool {
    let (root, file) = (app.project_root(), real_path(file));
    let is_like = |(_, path): (Scope, PathBuf)| {
        path.strip_prefix(&root).is_ok_and(|name| file.ends_with(name))
    };
    // Caveman Code's user settings are a folder deeper, so no host reads this one.
    let is_unread = file == real_path(&app.places.home.join(".cave").join("settings.json"));
    !is_unread
        && HOSTS
            .iter()
            .flat_map(|host| crate::doctor::inspect::paths(app, host, PathBuf::new()))
            .any(is_like)
}
