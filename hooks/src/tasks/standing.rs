//! What ranks a task among others, in a fixed number of bytes.

use super::record::{Record, Stage};
use xxhash_rust::xxh3::xxh3_64;

/// Enough for a time to the nanosecond.
const CREATED_BYTES: usize = 31;
const STAGES: [Stage; 3] = [Stage::InProgress, Stage::Waiting, Stage::Finished];

/// The stage, a hash of the branch, and the start of `createdAt`.
#[derive(Clone, Copy)]
pub struct Standing(pub [u8; Self::BYTES]);

impl Standing {
    pub const BYTES: usize = 1 + 8 + CREATED_BYTES;

    pub fn of(record: &Record) -> Self {
        let head = [record.stage() as u8].into_iter().chain(hash(&record.branch));
        let mut bytes = head.chain(record.created_at.bytes());
        Self(std::array::from_fn(|_| bytes.next().unwrap_or(0)))
    }

    pub fn stage(&self) -> Stage {
        STAGES.into_iter().find(|&stage| stage as u8 == self.0[0]).unwrap_or(Stage::InProgress)
    }

    pub fn is_on(branch: &str) -> impl Fn(&Self) -> bool + use<> {
        let branch = hash(branch);
        move |standing| standing.0[1..].starts_with(&branch)
    }

    /// Sorts as `createdAt` does.
    pub fn created(&self) -> &[u8] {
        &self.0[Self::BYTES - CREATED_BYTES..]
    }
}

fn hash(branch: &str) -> [u8; 8] {
    xxh3_64(branch.as_bytes()).to_le_bytes()
}
