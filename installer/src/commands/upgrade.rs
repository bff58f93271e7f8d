//! `ccg-install upgrade`: fetch and verify a release, then let its own installer take over.

use crate::release::{Origin, Release, Source};
use crate::{App, lifecycle};
use anyhow::{Context, Result, ensure};
use semver::Version;
use std::process::{Command, ExitCode};

#[derive(clap::Args)]
pub struct Args {
    /// Only say whether there is a newer release
    #[arg(long)]
    check: bool,
    /// Install this version, even if it is older
    #[arg(long, value_name = "VERSION", value_parser = parse_version)]
    to: Option<Version>,
    /// Take the release from a mirror, or from a folder on disk
    #[arg(long, value_name = "URL|DIR")]
    from: Option<String>,
    /// Go ahead without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(app: &App, args: Args) -> Result<ExitCode> {
    let installed = lifecycle::active_version(app)?;
    ensure!(
        installed.is_some() || args.check,
        "nothing is installed, so there is nothing to upgrade. Run `ccg-install` first"
    );
    let current = installed.map_or_else(|| env!("CARGO_PKG_VERSION").parse(), Ok)?;

    let origin = Origin::of_this_build(&app.env)?;
    let address = args.from.as_ref().or(origin.address.as_ref()).context(
        "this build has no release address. Name one with --from URL|DIR or CCG_RELEASE_URL",
    )?;
    let source = Source::at(address, &app.env)?;
    let release = match &args.to {
        Some(version) => Release::find(source, version)?,
        None => Release::latest(source)?,
    };

    let offered = &release.version;
    if *offered == current {
        app.terminal.say(format!("Version {current} is up to date."));
    } else if *offered < current && args.to.is_none() {
        app.terminal.say(format!(
            "You have {current}, which is newer than the release there ({offered}), so nothing \
             was changed. To go back, add `--to {offered}`."
        ));
    } else if args.check {
        app.terminal.say(format!(
            "Version {offered} is available; you have {current}. Leave out --check to install it."
        ));
    } else {
        return hand_over(app, &origin, &release, &current, args.yes);
    }
    Ok(ExitCode::SUCCESS)
}

fn hand_over(
    app: &App,
    origin: &Origin,
    release: &Release,
    current: &Version,
    yes: bool,
) -> Result<ExitCode> {
    let version = &release.version;
    app.terminal.say(format!("Fetching version {version}; you have {current}."));
    // Not the system's temporary folder, where programs are often forbidden to run.
    ccg_hooks::files::create_private_dirs(&app.places.state())?;
    let folder = tempfile::TempDir::with_prefix_in("upgrade-", app.places.state())?;
    let installer = release
        .unpack(origin, folder.path())
        .with_context(|| format!("version {current} stays installed"))?;
    app.terminal.say(match origin.public_key {
        Some(_) => "Its checksum and signature are good.",
        None => "Its checksum is good. This build has no key to check a signature with.",
    });

    // Ctrl-C reaches the new installer too. It undoes its work, and then the download is removed.
    ctrlc::set_handler(|| {})?;
    let status = Command::new(installer)
        .args(["install", "--refresh"])
        .args(yes.then_some("--yes"))
        .args((version < current).then_some("--downgrade"))
        .status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    let code = code.with_context(|| {
        format!("the new installer was stopped ({status}). Run this again, and it will clear up")
    })?;
    if let Some(path) = lifecycle::cargo_owned(app).filter(|_| status.success()) {
        app.terminal.say(format!(
            "cargo owns {}, so it was left alone. Update it with one of:\n  \
             cargo binstall ccg-install@{version}\n  cargo install --locked ccg-install@{version}",
            app.places.show(&path)
        ));
    }
    Ok(code.into())
}

/// A version, or its tag.
fn parse_version(text: &str) -> Result<Version, String> {
    text.trim_start_matches('v').parse().map_err(|_| "give a whole version, such as 1.2.3".into())
}
