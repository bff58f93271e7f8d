//! One module for each hook, each with a `run` that the catalog names.

pub mod auto_format;
pub mod auto_test;
pub mod caucus;
pub mod commit_gate;
pub mod hard_stop;
pub mod rules;
pub mod secret_scan;
pub mod session_start;
pub mod skill_router;
pub mod subagent_context;
pub mod workflow_state;
