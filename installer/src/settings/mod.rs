//! Hosts' settings files: reading them strictly, and changing only what is ours.

pub mod displaced;
mod document;
pub mod handler;
mod layout;
pub mod merge;
mod splice;
pub mod view;

pub use document::{Document, Step};
