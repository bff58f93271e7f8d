//! Hooks that stop a tool call, or have the user decide on it.

mod allowed_paths;
pub mod commit_gate;
pub mod hard_stop;
pub mod loss_guard;
mod pathspecs;
pub mod secret_scan;
