//! The builds that this machine can run only by emulation.

use super::expect::succeeds;
use super::home::{Home, call_hook};
use super::site::Site;
use crate::dist::{targets, tools};
use crate::workspace;
use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// A name that a careless command line would split.
const USER: &str = "a user's home";

pub struct Emulators {
    qemu: PathBuf,
    wine: PathBuf,
    wineserver: PathBuf,
}

impl Emulators {
    pub fn find() -> Result<Self> {
        Ok(Self {
            qemu: tools::system("qemu-aarch64", "qemu-user")?,
            wine: tools::system("wine", "wine wine64")?,
            wineserver: tools::system("wineserver", "wine wine64")?,
        })
    }

    pub fn linux_arm(&self, site: &Site) -> Result<()> {
        let home = Home::new()?;
        let archive = site.archive(&site.old, targets::LINUX_ARM.triple);
        succeeds(home.command("tar").arg("-xzf").arg(archive), "")?;
        call_hook(home.command(&self.qemu).args(["./ccg-hook", "workflow-state"]))?;
        site.offer(&site.new)?;
        let check = ["./ccg-install", "upgrade", "--check"];
        succeeds(home.command(&self.qemu).args(check), &site.new.version)
    }

    pub fn windows(&self, site: &Site) -> Result<()> {
        let wine = Wine::boot(self)?;
        let unpacked = wine.home.root.path().join("download");
        let archive = site.archive(&site.old, targets::WINDOWS_X86.triple);
        zip::ZipArchive::new(fs_err::File::open(archive)?)?.extract(&unpacked)?;
        let install = ["--yes", "--host", "claude"];
        succeeds(wine.command(unpacked.join("ccg-install.exe")).args(install), "")?;
        wine.expect_working(&site.old.version)?;

        let (hook, installer) = (wine.hook(), wine.installer());
        site.offer(&site.new)?;
        wine.while_running(&hook, || {
            succeeds(wine.command(&installer).args(["upgrade", "--yes"]), &site.new.version)
        })?;
        succeeds(wine.command(&installer).arg("--version"), &site.new.version)?;
        wine.expect_working(&site.new.version)?;

        succeeds(wine.command(&installer).args(["rollback", "--yes"]), &site.old.version)?;
        wine.expect_working(&site.old.version)?;
        succeeds(wine.command(&installer).args(["uninstall", "--yes", "--purge"]), "")?;
        wine.home.expect_as_at_first()
    }
}

/// A fresh Windows, whose user's profile is the home.
struct Wine<'a> {
    programs: &'a Emulators,
    home: Home,
}

impl<'a> Wine<'a> {
    fn boot(programs: &'a Emulators) -> Result<Self> {
        let root = tempfile::tempdir()?;
        // Without a network, in case this wine would fetch its optional parts.
        let mut boot = Command::new(tools::system("unshare", "util-linux")?);
        boot.args(["--map-current-user", "--net", "sh", "-c", r#""$0" wineboot -i && "$1" -w"#]);
        boot.args([&programs.wine, &programs.wineserver]).env_clear().env("PATH", "/usr/bin:/bin");
        succeeds(configure(&mut boot, root.path()), "")?;

        // Rust's programs import ProcessPrng, which wine 8 has only under its older name.
        let drive = root.path().join("wine/drive_c");
        let library = drive.join("windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let zig = tools::zig()?.join("python-zig");
            let mut assemble = Command::new(&zig);
            assemble.args([
                "clang",
                "--target=x86_64-windows-gnu",
                "-xassembler",
                "-c",
                "/dev/null",
            ]);
            workspace::run(assemble.args(["-o", "empty.o"]).current_dir(&root))?;
            let mut link = Command::new(zig);
            link.args(["lld-link", "/dll", "/noentry", "/noimplib", "empty.o"]);
            link.arg("/export:ProcessPrng=advapi32.SystemFunction036");
            workspace::run(link.arg(format!("/out:{}", library.display())).current_dir(&root))?;
        }
        Ok(Self { programs, home: Home::at(root, drive.join("users").join(USER))? })
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.home.command(&self.programs.wine);
        configure(&mut command, self.home.root.path()).arg(program);
        command
    }

    fn hook(&self) -> PathBuf {
        self.home.path.join("AppData/Local/ccg/bin/ccg-hook.exe")
    }

    fn installer(&self) -> PathBuf {
        self.home.path.join(".local/bin/ccg-install.exe")
    }

    fn expect_working(&self, version: &str) -> Result<()> {
        succeeds(self.command(self.installer()).arg("doctor"), "")?;
        let handler = self.home.handler()?;
        let program = handler["command"].as_str().unwrap_or_default();
        let args = handler["args"].as_array().context("the handler is not in the args form")?;
        succeeds(self.command(program).arg("--version"), version)?;
        call_hook(self.command(program).args(args.iter().filter_map(|arg| arg.as_str())))
    }

    /// Runs `work` while hook calls overlap without a gap, so that the hook's file stays locked.
    fn while_running(&self, hook: &Path, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
        let start = || {
            let mut call = self.command(hook);
            call.arg("workflow-state").stdin(Stdio::piped()).stdout(Stdio::null());
            let call = call.stderr(Stdio::null()).spawn();
            // Time for it to start. Wine's services keep the streams of whichever program is first.
            std::thread::sleep(std::time::Duration::from_millis(500));
            call
        };
        let finish = |mut call: Child| {
            call.stdin.take().context("no pipe")?.write_all(b"{}")?;
            ensure!(call.wait()?.success(), "a hook call failed during the upgrade");
            Ok(())
        };
        let mut waiting = start()?;
        std::thread::scope(|scope| {
            let work = scope.spawn(work);
            while !work.is_finished() {
                finish(std::mem::replace(&mut waiting, start()?))?;
            }
            work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        finish(waiting)
    }
}

impl Drop for Wine<'_> {
    fn drop(&mut self) {
        let mut stop = self.home.command(&self.programs.wineserver);
        let _ = configure(&mut stop, self.home.root.path()).arg("--kill").status();
    }
}

fn configure<'a>(command: &'a mut Command, root: &Path) -> &'a mut Command {
    command.env("HOME", root).env("USER", USER).env("WINEPREFIX", root.join("wine"));
    command
        .env("WINEDEBUG", "-all")
        .env("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=")
}
