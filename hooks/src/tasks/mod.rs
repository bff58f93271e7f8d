//! A project's tasks: one folder each under `.ccg/tasks`, written by people, models or us.

pub mod binding;
pub mod briefing;
pub mod choice;
mod index;
mod outline;
pub mod plan;
pub mod record;
pub mod rows;
mod standing;
mod store;
pub mod summary;

pub use store::{ARCHIVE, MAX_RECORD_BYTES, RECORD, Store, Task, Unreadable, unreadable};
