//! Each way in which a release can be bad. None may change a byte of the installation.

use super::expect::{fails, succeeds};
use super::home::Home;
use super::journey::{expect_working, install_script};
use super::site::{self, Site};
use crate::dist::folder::Folder;
use crate::dist::targets;
use anyhow::Result;

pub fn run(site: &Site) -> Result<()> {
    let home = Home::new()?;
    site.offer(&site.old)?;
    succeeds(&mut install_script(&home, &site.latest_url()), "")?;
    let installed = home.contents()?;
    let upgrade_fails = |reason| fails(&mut home.installer(&["upgrade", "--yes"]), reason);

    let latest = site.offer(&site.new)?;
    let name = targets::archive_name(&site.new.version, &site.triple);
    let (archive, signature) = (latest.path.join(&name), latest.path.join(format!("{name}.sig")));
    let good = fs_err::read(&archive)?;
    let mut corrupt = good.clone();
    corrupt[good.len() / 2] ^= 1;
    for bytes in [&corrupt[..], &good[..good.len() / 2]] {
        fs_err::write(&archive, bytes)?;
        upgrade_fails("SHA-256")?;
        fails(&mut install_script(&home, &site.latest_url()), "SHA-256")?;
    }

    let stranger = site::new_key()?;
    Folder { path: latest.path.clone(), key: Some(&stranger), ..latest }.write(&name, &good)?;
    upgrade_fails("not signed by this build's release key")?;

    fs_err::remove_file(&signature)?;
    upgrade_fails("is not signed (")?;

    // The old version, with its true signature, under the new version's name.
    let old = site.archive(&site.old, &site.triple);
    fs_err::copy(&old, &archive)?;
    fs_err::copy(old.with_added_extension("sig"), &signature)?;
    latest.index()?;
    upgrade_fails("was made for")?;

    home.expect_contents(&installed)?;
    expect_working(&home, &site.old.version)
}
