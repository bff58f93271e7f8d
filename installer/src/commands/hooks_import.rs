//! `ccg-install hooks import FILE`

use super::switch;
use crate::App;
use crate::disk::{Disk, real_path};
use crate::lifecycle::{self, Consent, Done};
use crate::plan::{Desired, Import};
use crate::receipt::Receipt;
use crate::registration::{DEFAULT_HOST, HOSTS, Host, Scope};
use crate::settings::displaced::Displaced;
use crate::settings::handler::{self, Owner};
use crate::settings::{Document, view};
use anyhow::{Context, Result, bail, ensure};
use ccg_hooks::builtin::rules::RulesFile;
use ccg_hooks::catalog;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// A settings file with hooks, flat or nested
    file: PathBuf,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let file = ccg_hooks::files::normalize(&app.env.cwd.join(&args.file));
    let disk = Disk::default();
    let source = Source::of(app, &file, &Receipt::load(&app.places, &disk)?)?;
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
            None => super::install::desire_with(
                app,
                source.reader.unwrap_or(DEFAULT_HOST),
                receipt,
                disk,
            )?,
        };
        switch::set(&mut desired, "rules", true)?;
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

struct Source<'a> {
    file: &'a Path,
    /// The host that runs the file's hooks, so that they would run twice if they stayed.
    reader: Option<&'static Host>,
    rules: PathBuf,
}

impl<'a> Source<'a> {
    fn of(app: &App, file: &'a Path, receipt: &Receipt) -> Result<Self> {
        let mut known: Vec<_> = receipt
            .targets
            .iter()
            .filter(|t| t.scope == Scope::User)
            .map(|t| Ok((t.host()?, t.scope, t.settings.clone())))
            .collect::<Result<_>>()?;
        for host in HOSTS {
            known.extend(
                crate::survey::paths(app, host, (host.user_file)(app))
                    .into_iter()
                    .map(|(scope, path)| (host, scope, path)),
            );
        }
        let found = known.into_iter().find(|(.., path)| real_path(path) == real_path(file));
        let rules = match found {
            Some((_, Scope::Managed, _)) => {
                bail!("managed settings belong to whoever manages this machine")
            }
            // A project's hooks must not start running in every other project.
            Some((_, Scope::Project | Scope::Local, _)) => {
                let project = app.project();
                project.ccg.unwrap_or_else(|| project.root.join(".ccg")).join("rules.json")
            }
            _ => app.places.rules_file(),
        };
        let reader = found.map(|(host, ..)| host);
        if let Some(host) = reader {
            let is_served = receipt.generation.is_none()
                || receipt.hosts().iter().any(|name| name == host.name());
            ensure!(
                is_served,
                "nothing would run these hooks in {}: first run `ccg-install install --host {}`",
                host.title(),
                host.name()
            );
        }
        Ok(Self { file, reader, rules })
    }

    /// The handlers that work as rules, and a sentence for each that does not.
    fn read(&self, app: &App, disk: &Disk) -> Result<(Vec<Displaced>, Vec<String>)> {
        let shown = app.places.show(self.file);
        let bytes = disk.bytes(self.file)?.with_context(|| format!("{shown} does not exist"))?;
        let document =
            Document::parse(&bytes, true).with_context(|| format!("mend {shown} first"))?;
        let (mut handlers, mut left) = (Vec::new(), Vec::new());
        for handler in
            handler::all(&document).iter().filter(|handler| handler.owner == Owner::Other)
        {
            let moved = Displaced::of(handler, Some(self.rules.clone()));
            match self.objection(&moved)? {
                None => handlers.push(moved),
                Some(cause) => left.push(format!(
                    "The {} hook {} stays where it is: {cause}.",
                    handler.event,
                    view::program(&handler.value)
                )),
            }
        }
        Ok((handlers, left))
    }

    fn objection(&self, moved: &Displaced) -> Result<Option<String>> {
        let trial = RulesFile::parse(
            String::new(),
            json!({ "hooks": { &moved.event: [moved.entry()] } }).to_string(),
        );
        if let Some(mistake) = trial.mistakes().into_iter().next() {
            return Ok(Some(mistake.cause));
        }
        let Some(dialect) = self.reader.map(|host| host.dialect) else { return Ok(None) };
        let is_carried = catalog::find("rules")?
            .triggers_in(dialect)
            .any(|on| dialect.event_name(on.event) == Some(&moved.event));
        Ok((!is_carried).then(|| format!("rules do not get that event in {}", dialect.title)))
    }
}
