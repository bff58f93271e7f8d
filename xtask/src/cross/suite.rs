//! The workspace's tests, run by emulation.

use super::skipped::Reasons;
use super::wine::Wine;
use crate::dist::targets::{LINUX_ARM, WINDOWS_X86};
use crate::dist::{toolchain, tools};
use crate::workspace;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const BUILD_TESTS: [&str; 5] =
    ["test", "--workspace", "--locked", "--no-run", "--message-format=json-render-diagnostics"];
/// The modules that test the installer and not the hooks, or that measure the hook's own process.
const NOT_UNDER_QEMU: [&str; 3] = ["lifecycle::", "release::", "stress::"];
/// In these the hook starts itself in the background, which a program under qemu cannot.
const STARTS_ITSELF: [&str; 4] = [
    "rules::caveman_examples::the_count_of_failing_tests_reaches_the_model_within_the_turn",
    "rules::caveman_examples::the_formatter_gets_each_file_as_one_argument",
    "rules::events::async_rules_keep_nobody_waiting",
    "rules::events::every_event_runs_its_rule_and_its_output_reaches_the_model",
];

/// Runs the suite for Windows. A test of this machine's that it lacks must have a reason too.
pub fn under_wine(filters: &[String]) -> Result<()> {
    let programs = test_programs(toolchain::zigbuild(&BUILD_TESTS, &[WINDOWS_X86])?)?;
    let stand_in = toolchain::output().join(WINDOWS_X86.triple).join("debug/examples/stand-in.exe");
    let (reasons, is_whole) = (Reasons::load()?, filters.is_empty());
    let mut left_out = if is_whole { native_tests()? } else { BTreeSet::new() };
    let wine = Wine::boot()?;
    wine.hollow_out_libraries()?;
    let mut failed = Vec::new();
    for program in programs {
        let mut names = test_names(wine.command(&program))?;
        names.retain(|name| is_whole || filters.iter().any(|filter| name.contains(filter)));
        let (skipped, kept): (Vec<_>, _) =
            names.into_iter().partition(|name| reasons.of(name).is_some());
        left_out.retain(|name| !kept.contains(name));
        let mut test = wine.command(&program);
        test.env("CCG_TEST_STAND_IN", &stand_in).stdin(Stdio::null());
        test.args(filters).args(is_whole.then_some("--exact"));
        test.args(skipped.iter().flat_map(|name| ["--skip", name]));
        if !kept.is_empty() && !test.status()?.success() {
            failed.push(program);
        }
        left_out.extend(skipped);
    }
    let explained = reasons.report(&left_out);
    ensure!(failed.is_empty(), "tests failed in {failed:?}");
    explained?;
    if is_whole { reasons.ensure_all_used(&left_out) } else { Ok(()) }
}

/// Runs this machine's hook tests with the ARM hook in place of its own.
pub fn under_qemu() -> Result<()> {
    let qemu = tools::system("qemu-aarch64", "qemu-user")?;
    let build = ["zigbuild", "--locked", "--package=ccg-install", "--bin=ccg-hook"];
    workspace::run(&mut toolchain::zigbuild(&build, &[LINUX_ARM])?)?;
    let mut test = workspace::cargo();
    test.args(["test", "--workspace", "--locked", "--test=it", "--"]);
    test.args(NOT_UNDER_QEMU.iter().chain(&STARTS_ITSELF).flat_map(|name| ["--skip", name]));
    println!("Skipped, as the hook cannot start itself:\n    {}", STARTS_ITSELF.join("\n    "));
    test.env("CCG_TEST_EMULATOR", qemu);
    let hook = toolchain::output().join(LINUX_ARM.triple).join("debug/ccg-hook");
    workspace::run(test.env("CCG_TEST_HOOK", hook))
}

fn native_tests() -> Result<BTreeSet<String>> {
    let mut build = workspace::cargo();
    build.args(BUILD_TESTS);
    let lists = test_programs(build)?.into_iter().map(|it| test_names(Command::new(it)));
    Ok(lists.collect::<Result<Vec<_>>>()?.concat().into_iter().collect())
}

/// Runs `build`, and returns the test programs that it made.
fn test_programs(mut build: Command) -> Result<Vec<PathBuf>> {
    let messages = workspace::stdout_of(build.stderr(Stdio::inherit()))?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let tests = messages.filter(|message| message["profile"]["test"] == true);
    Ok(tests.filter_map(|test| Some(test["executable"].as_str()?.into())).collect())
}

fn test_names(mut program: Command) -> Result<Vec<String>> {
    let list = workspace::stdout_of(program.arg("--list")).context("cannot list the tests")?;
    Ok(list.lines().filter_map(|line| line.strip_suffix(": test")).map(String::from).collect())
}
