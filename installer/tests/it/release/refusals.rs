//! Releases that `upgrade` must not run.

use super::*;
use crate::support::read;

#[test]
fn a_corrupt_cut_short_or_missing_archive() {
    let world = World::installed();
    let good = std::fs::read(world.archive()).unwrap();
    for bytes in [&[&good[..], b"x"].concat()[..], &good[..good.len() / 2], b""] {
        write(world.archive(), bytes);
        let mut keyless = world.upgrade(&["--yes"]);
        let said = world.assert_refused(keyless.env_remove("CCG_FAULT_RELEASE_KEY"), "SHA-256");
        assert_has(&said, &format!("version {CURRENT} stays installed"));
    }
    std::fs::remove_file(world.archive()).unwrap();
    world.assert_refused(&mut world.upgrade(&["--yes"]), "there is no ccg-install-99.0.0-");
}

#[test]
fn a_wrong_damaged_or_missing_signature() {
    let world = World::installed();
    let (name, good) = (archive_name(NEW), std::fs::read(world.archive()).unwrap());
    let file = world.archive().with_added_extension("sig");
    let of_old = signature(&world.key, &archive_name(OLD), &good);
    for (content, reason) in [
        (signature(&new_key(), &name, &good), "not signed by this build's release key"),
        (signature(&world.key, &name, b"other bytes"), "not signed by this build's release key"),
        (of_old.replace(&archive_name(OLD), &name), "not signed by this build's release key"),
        (of_old, "was made for ccg-install-0.0.1-"),
        ("<html>".into(), "is not a minisign signature"),
    ] {
        write(&file, content);
        world.assert_refused(&mut world.upgrade(&["--yes"]), reason);
    }
    std::fs::remove_file(file).unwrap();
    world.assert_refused(&mut world.upgrade(&["--yes"]), "takes only signed releases");
}

#[test]
fn a_manifest_that_is_broken_or_points_elsewhere() {
    let world = World::installed();
    let manifest = world.site.join("manifest.json");
    let good = read(&manifest);
    for (from, to, reason) in [
        ("{", "<html>", "does not describe a release"),
        ("\"schema\":1", "\"schema\":2", "schema version 2"),
        ("\"digest\"", "\"other\"", "has no SHA-256"),
        (ARCH, "riscv64", "has no build for"),
        (".tar.gz", "/../../x.tar.gz", "has no build for"),
        // A true archive of one version, offered as a later one.
        ("\"99.0.0\"", "\"100.0.0\"", "release 100.0.0 has no build for"),
    ] {
        write(&manifest, good.replace(from, to));
        world.assert_refused(&mut world.upgrade(&["--yes"]), reason);
    }
}

#[test]
fn an_archive_that_lacks_a_program_or_does_not_run() {
    let world = World::installed();
    for (archive, reason) in [
        (b"not an archive".to_vec(), "cannot unpack ccg-install"),
        (tar_gz(&[("ccg-install", &stand_in(NEW, ""))]), "cannot unpack ccg-hook"),
        (archive_of("#!/no/such/loader"), "does not run on this machine"),
    ] {
        world.publish("", NEW, &archive);
        world.assert_refused(&mut world.upgrade(&["--yes"]), reason);
    }
}

#[cfg(unix)]
#[test]
fn an_archive_of_another_version_or_with_a_link() {
    let world = World::installed();
    for (installer, reason) in
        [(&stand_in(OLD, "")[..], "holds ccg-install 0.0.1"), ("->/bin/echo", "not a regular file")]
    {
        world.publish("", NEW, &archive_of(installer));
        world.assert_refused(&mut world.upgrade(&["--yes"]), reason);
    }
}

#[cfg(unix)]
#[test]
fn no_entry_leaves_its_folder() {
    let world = World::installed();
    let (before, outside) = (world.files(), world.sandbox.root.join("out"));
    let archive = tar_gz(&[
        ("../ccg-install", "x"),
        ("up", "->.."),
        ("up/escaped", "x"),
        (outside.to_str().unwrap(), "x"),
        ("ccg-install", &stand_in(NEW, "")),
        ("ccg-hook", ""),
    ]);
    world.publish("", NEW, &archive);
    assert_has(&run(&mut world.upgrade(&["--yes"]), "").ok(), RAN);
    assert_eq!(world.files(), before);
    assert!(!outside.exists());
}
