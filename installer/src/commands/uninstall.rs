//! `ccg-install uninstall`

use crate::App;
use crate::choices::Choices;
use crate::disk::Disk;
use crate::lifecycle::{self, Consent, Done};
use crate::plan::Desired;
use crate::receipt::{Receipt, Target};
use crate::registration::{self, HOSTS, Scope};
use anyhow::Result;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    consent: Consent,
    /// Also remove our config and backups. What you wrote stays
    #[arg(long, conflicts_with_all = ["host", "scope"])]
    purge: bool,
    /// Leave only these hosts, in the profile in use
    #[arg(long, value_name = "HOST,…", value_delimiter = ',')]
    host: Vec<String>,
    /// Leave only user scope, or only this project
    #[arg(long)]
    scope: Option<Scope>,
}

pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let done =
        lifecycle::converge(app, args.consent, |receipt, disk| desire(app, &args, receipt, disk))?;
    done.report(app, "Uninstalled.", "There is nothing to uninstall.");
    if let Done::Applied(plan) | Done::Unchanged(plan) = &done
        && plan.receipt.generation.is_none()
    {
        let places = &app.places;
        for kept in [places.config_file(), places.rules_file(), places.data.join("backups")]
            .iter()
            .filter(|path| path.exists())
        {
            app.terminal.say(format!("  - Kept: {}", places.show(kept)));
        }
        if let Some(program) = lifecycle::cargo_owned(app) {
            app.terminal.say(format!(
                "  - Cargo owns {}. To remove it: cargo uninstall ccg-install",
                places.show(&program)
            ));
        }
    }
    Ok(done.exit_code(args.consent))
}

fn desire(app: &App, args: &Args, receipt: &Receipt, disk: &Disk) -> Result<Desired> {
    let staying = staying(app, args, receipt)?;
    if staying.is_empty() {
        return Ok(Desired {
            purge: args.purge,
            choices: Choices::load(&app.places, disk).ok(),
            ..Desired::nothing()
        });
    }
    let mut desired = Desired::as_installed(app, receipt, disk)?;
    desired.targets.retain(|target| staying.contains(target));
    if let Some(choices) = &mut desired.choices {
        choices.choose_hosts(&Receipt::hosts_of(&desired.targets))?;
    }
    Ok(desired)
}

fn staying(app: &App, args: &Args, receipt: &Receipt) -> Result<Vec<Target>> {
    if args.host.is_empty() && args.scope.is_none() {
        return Ok(Vec::new());
    }
    let named: Vec<_> =
        args.host.iter().map(|name| registration::find(name)).collect::<Result<_>>()?;
    let hosts = if named.is_empty() { &HOSTS[..] } else { &named };
    let scopes = args.scope.map_or(vec![Scope::User, Scope::Project], |scope| vec![scope]);
    let leaving: Vec<_> = hosts
        .iter()
        .flat_map(|host| {
            scopes.iter().map(|&scope| super::install::target(app, host, scope).settings)
        })
        .collect();
    Ok(receipt
        .targets
        .iter()
        .filter(|target| !leaving.contains(&target.settings))
        .cloned()
        .collect())
}
