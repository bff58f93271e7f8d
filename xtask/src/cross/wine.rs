//! A fresh Windows under wine, in a throw-away folder.

use crate::dist::tools;
use crate::workspace;
use anyhow::Result;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A name that a careless command line would split.
const USER: &str = "a user's home";
/// What our programs import, and no test makes them call.
const UNCALLED: [&str; 7] =
    ["ncrypt", "ole32", "oleaut32", "rpcrt4", "secur32", "shell32", "user32"];

pub struct Wine {
    root: tempfile::TempDir,
    wine: PathBuf,
    server: PathBuf,
}

impl Wine {
    pub fn boot() -> Result<Self> {
        let [wine, server] = ["wine", "wineserver"].map(|name| tools::system(name, "wine wine64"));
        let this = Self { root: tempfile::tempdir()?, wine: wine?, server: server? };
        // Without a network, in case this wine would fetch its optional parts.
        let mut boot = this.native(tools::system("unshare", "util-linux")?);
        boot.args(["--map-current-user", "--net", "sh", "-c", r#""$0" wineboot -i && "$1" -w"#]);
        workspace::stdout_of(boot.args([&this.wine, &this.server]))?;

        // Rust's programs import ProcessPrng, which wine 8 has only under its older name.
        if !this.library("bcryptprimitives").exists() {
            this.forward(&["bcryptprimitives"], &["ProcessPrng=advapi32.SystemFunction036"])?;
        }

        // Wine's services keep the streams of the program that starts them, so this one has none.
        for start in [this.native(&this.server).arg("--persistent"), &mut this.command("wineboot")]
        {
            workspace::run(start.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))?;
        }
        Ok(this)
    }

    /// Halves the time that our programs take to start. Their debug builds import from libraries
    /// that they never call, which are slow to load, so they get hollow ones. A call would abort.
    pub fn hollow_out_libraries(&self) -> Result<()> {
        let mut settings = String::from("REGEDIT4\n");
        for (scope, kind) in [
            ("", "builtin"),
            (r"AppDefaults\ccg-hook.exe\", "native"),
            (r"AppDefaults\ccg-install.exe\", "native"),
        ] {
            settings += &format!("[HKEY_CURRENT_USER\\Software\\Wine\\{scope}DllOverrides]\n");
            settings.extend(UNCALLED.map(|name| format!("\"{name}\"=\"{kind}\"\n")));
        }
        fs_err::write(self.root.path().join("libraries.reg"), settings)?;
        workspace::stdout_of(self.command("reg").args(["import", "libraries.reg"]))?;
        // The library for certificates calls these two.
        self.forward(&UNCALLED, &["LoadStringW=kernelbase.LoadStringW", "wsprintfW=ntdll.swprintf"])
    }

    fn library(&self, name: &str) -> PathBuf {
        self.root.path().join(format!("wine/drive_c/windows/system32/{name}.dll"))
    }

    /// Makes system libraries that hold nothing but `exports`, which lead to others' functions.
    fn forward(&self, names: &[&str], exports: &[&str]) -> Result<()> {
        let (zig, root) = (tools::zig()?.join("python-zig"), self.root.path());
        let mut assemble = Command::new(&zig);
        assemble.args(["clang", "--target=x86_64-windows-gnu", "-xassembler", "-c", "/dev/null"]);
        workspace::run(assemble.args(["-o", "empty.o"]).current_dir(root))?;
        let mut link = Command::new(zig);
        link.args(["lld-link", "/dll", "/noentry", "/noimplib", "/out:forward.dll", "empty.o"]);
        link.args(exports.iter().map(|export| format!("/export:{export}")));
        workspace::run(link.current_dir(root))?;
        for name in names {
            // By a rename, because wine's services may have the old file mapped.
            fs_err::copy(root.join("forward.dll"), root.join("staged.dll"))?;
            fs_err::rename(root.join("staged.dll"), self.library(name))?;
        }
        Ok(())
    }

    /// The Windows user's profile.
    pub fn profile(&self) -> PathBuf {
        self.root.path().join("wine/drive_c/users").join(USER)
    }

    /// A Windows program, with nothing of the real environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.native(&self.wine);
        command.arg(program);
        command
    }

    fn native(&self, program: impl AsRef<OsStr>) -> Command {
        // At a random address, the heap of one wine process in 5,000 lies where Windows keeps its
        // shared data, and that process fails to start with error 1359.
        let (mut command, root) = (Command::new("setarch"), self.root.path());
        command.arg("--addr-no-randomize").arg(program);
        command.env_clear().current_dir(root).env("PATH", "/usr/bin:/bin").env("LANG", "C.UTF-8");
        command.env("HOME", root).env("USER", USER).env("WINEPREFIX", root.join("wine"));
        command.env("WINEDEBUG", "-all");
        command.env("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=");
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        let _ = self.native(&self.server).arg("--kill").status();
    }
}
