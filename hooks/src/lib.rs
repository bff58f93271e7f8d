//! Everything that runs inside an agent's turn.
//!
//! [`entry::main`] is the whole life of a hook call. Hooks ([`builtin`]) know no host, dialects
//! ([`hosts`]) know no hook, and the [`catalog`] ties the two together.

pub mod budget;
pub mod builtin;
mod bytes;
pub mod call;
pub mod catalog;
pub mod config;
pub mod deferred;
pub mod digest;
pub mod dispatch;
pub mod entry;
pub mod env;
pub mod event;
pub mod files;
mod glob;
pub mod grants;
pub mod hosts;
mod ignores;
pub mod json;
pub mod ledger;
pub mod log;
mod notices;
pub mod outcome;
pub mod places;
pub mod process;
pub mod project;
pub mod quoting;
pub mod router;
mod shell;
mod stack;
mod status;
mod stdin;
pub mod switches;
pub mod tasks;
pub mod text;
mod tree;
pub mod trust;
mod worker;

/// Property tests take the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
