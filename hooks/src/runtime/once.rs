//! Has a hook act once on an event that reaches it through several handlers.
//!
//! Hosts give an event no id, so it is known by its payload. The first handler to claim a hook
//! acts, and each other handler passes once. A payload that comes again therefore acts again,
//! and a handler that is alone always acts.

use crate::hook::{Call, SHARED_TIMEOUT_SECONDS, Shared, Trigger};
use crate::state::session::SessionState;
use anyhow::Result;
use serde_json::Value;
use std::hash::BuildHasher;
use std::time::{SystemTime, UNIX_EPOCH};
use xxhash_rust::xxh3::{Xxh3DefaultBuilder, xxh3_64};

/// At twice this many claims, the older half is dropped.
const KEPT: usize = 16;
const ACTED: &str = "acted";

/// One handler's part in one event.
pub struct Claimant {
    /// A hash of the handler's arguments.
    handler: u64,
}

impl Claimant {
    /// Makes the claimant for the handler that was started with `arguments`.
    pub fn new(arguments: &[String]) -> Self {
        Self { handler: xxh3_64(arguments.join(" ").as_bytes()) }
    }

    /// Claims the call's hook. False if another handler has acted on this event.
    pub fn claim(&self, call: &Call, trigger: &Trigger) -> Result<bool> {
        self.claim_part(call, call.hook.name(), trigger.timeout_seconds)
    }

    /// Claims all the hooks at once, so that two handlers do not give half of the answer each.
    pub fn claim_event(&self, shared: &Shared) -> Result<bool> {
        self.claim_part(shared, "*", SHARED_TIMEOUT_SECONDS)
    }

    fn claim_part(&self, shared: &Shared, part: &str, within_seconds: u32) -> Result<bool> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs();
        let key = format!("{:x} {} {part} ", identity(shared.event.payload), shared.host.name);
        let own = format!("{:x}", self.handler);
        let mut claims = SessionState::open(shared.places, shared.event.session_id, "claims")?;
        let newest_first = claims.entries().iter().rev().filter_map(|claim| {
            let mut fields = claim.strip_prefix(&key)?.split(' ');
            Some((fields.next()?, fields.next()?, fields.next()?.parse::<u64>().ok()?))
        });
        let mut deciding = newest_first.filter(|&(handler, did, _)| handler == own || did == ACTED);
        // A host that runs handlers in turn starts the next within the timeout of the first.
        let is_done = deciding.next().is_some_and(|(handler, _, time)| {
            handler != own && now.abs_diff(time) <= within_seconds.into()
        });
        let mut entries = Vec::new();
        if claims.entries().len() >= 2 * KEPT {
            entries = claims.entries()[KEPT..].to_vec();
            claims.clear()?;
        }
        entries.push(format!("{key}{own} {} {now}", if is_done { "passed" } else { ACTED }));
        claims.extend(entries)?;
        Ok(!is_done)
    }
}

/// Hashes a payload without its time, which a host may take anew for each file of handlers.
fn identity(payload: &Value) -> u64 {
    let fields = payload.as_object().into_iter().flatten().filter(|(key, _)| *key != "timestamp");
    Xxh3DefaultBuilder.hash_one(Vec::from_iter(fields))
}
